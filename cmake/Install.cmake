# What is installed, the CMake package that describes it, and the .deb and archive that CPack makes of it.

# Not lib/<architecture>: the layout is the same under every prefix, so an installation can be moved.
set(CMAKE_INSTALL_LIBDIR lib)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
set(built_package ${PROJECT_BINARY_DIR}/${package_folder})

install(TARGETS weft weft_library weft_tasks EXPORT weftTargets)
install(DIRECTORY libweft/include/ TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/generated/weft.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(EXPORT weftTargets NAMESPACE weft:: DESTINATION ${package_folder})

# The build folder is a prefix for find_package(weft) too.
export(EXPORT weftTargets NAMESPACE weft:: FILE ${built_package}/weftTargets.cmake)
foreach(name IN ITEMS weftConfig weftSources ispcConfig)
    configure_file(cmake/${name}.cmake ${built_package}/${name}.cmake COPYONLY)
endforeach()
write_basic_package_version_file(${built_package}/weftConfigVersion.cmake COMPATIBILITY SameMinorVersion)
write_basic_package_version_file(${built_package}/ispcConfigVersion.cmake VERSION 1.31.0 COMPATIBILITY SameMajorVersion)
foreach(name IN ITEMS weftConfig weftConfigVersion weftSources ispcConfig ispcConfigVersion)
    install(FILES ${built_package}/${name}.cmake DESTINATION ${package_folder})
endforeach()

# For tools that insist on the name `ispc`. In a folder of its own, it hides no real ISPC until it is put on the path.
set(link_folder ${CMAKE_INSTALL_LIBEXECDIR}/weft)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${link_folder})
file(CREATE_LINK ../../bin/weft ${PROJECT_BINARY_DIR}/${link_folder}/ispc SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/${link_folder}/ispc DESTINATION ${link_folder})

set(man_page ${PROJECT_BINARY_DIR}/weft.1)
add_custom_command(OUTPUT ${man_page}
    COMMAND ${CMAKE_COMMAND} -DWEFT=$<TARGET_FILE:weft> -DVERSION=${PROJECT_VERSION}
            -DTEMPLATE=${PROJECT_SOURCE_DIR}/driver/weft.1.in -DOUTPUT=${man_page}
            -P ${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake
    DEPENDS weft driver/weft.1.in cmake/ManPage.cmake VERBATIM)
add_custom_target(man-page ALL DEPENDS ${man_page})
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES driver/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME weft)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs editors examples TYPE DOC REGEX "/(__pycache__|node_modules)$" EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_PACKAGE_CONTACT "The weft project")
    set(CPACK_PACKAGE_FILE_NAME weft-${PROJECT_VERSION}-x86_64-linux)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "weft compiles ISPC sources, unchanged, to objects and C headers, or into a running process.")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    include(CPack)
endif()
