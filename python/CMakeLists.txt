# The Python package, in python/ of the build folder. As a project of its own, it packages a libweft that is built already.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET weft::library)
    project(weft_python LANGUAGES CXX)
    find_package(weft REQUIRED)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
set(WEFT_PYTHON_INTERPRETER ${Python_EXECUTABLE} CACHE INTERNAL "The Python that can import the package")
set(PYBIND11_NOPYTHON ON)
find_package(pybind11 2.10 REQUIRED CONFIG)
find_package(dlpack REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/weft)
Python_add_library(weft_python MODULE WITH_SOABI arrays.cpp kernel.cpp module.cpp values.cpp)
target_compile_features(weft_python PRIVATE cxx_std_20)
target_link_libraries(weft_python PRIVATE
    weft::library pybind11::pybind11_headers dlpack::dlpack $<TARGET_NAME_IF_EXISTS:weft_warnings>)
set_target_properties(weft_python PROPERTIES
    OUTPUT_NAME _native
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${package}
    BUILD_RPATH_USE_ORIGIN ON
    INSTALL_RPATH $ORIGIN)

file(GLOB files CONFIGURE_DEPENDS weft/*.py weft/*.pyi weft/py.typed)
file(COPY ${files} DESTINATION ${package})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

# A wheel cannot hold links, so each library is there once, under the name that the dynamic linker asks for.
install(TARGETS weft_python DESTINATION weft COMPONENT python EXCLUDE_FROM_ALL)
foreach(library IN ITEMS weft::library weft::tasks)
    install(PROGRAMS $<TARGET_FILE:${library}> RENAME $<TARGET_SONAME_FILE_NAME:${library}>
        DESTINATION weft COMPONENT python EXCLUDE_FROM_ALL)
endforeach()
