file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(weft_library SHARED ${sources})
add_library(weft::library ALIAS weft_library)
target_precompile_headers(weft_library REUSE_FROM weft_ir_headers)
target_link_libraries(weft_library PRIVATE weft_driver weft_tasks LLVMOrcDebugging LLVMOrcJIT)
target_include_directories(weft_library INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include/weft> $<INSTALL_INTERFACE:include/weft>)
target_link_options(weft_library PRIVATE -static-libstdc++
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--gc-sections,--as-needed,-z,pack-relative-relocs
    # It stays until the process ends, and even then destroys nothing; api.cpp says why.
    LINKER:-z,nodelete,--wrap=__cxa_atexit)
# One of Debian's LLVM libraries has 11 MB of debug information, on which its Valgrind gives up.
if(NOT WEFT_SANITIZERS)
    target_link_options(weft_library PRIVATE $<$<CONFIG:Release>:LINKER:--strip-debug>)
endif()
set_target_properties(weft_library PROPERTIES
    OUTPUT_NAME weft
    EXPORT_NAME library
    DEFINE_SYMBOL ""
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH $ORIGIN)
# A debugger finds loaded code through two symbols that are not exported, so the packages keep the symbol table.
set(CMAKE_STRIP "")

configure_file(weft.pc.in ${PROJECT_BINARY_DIR}/generated/weft.pc @ONLY)
