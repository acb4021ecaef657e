cmake_minimum_required(VERSION 3.25)
project(matmul LANGUAGES CXX ISPC)

find_package(weft REQUIRED)
find_package(dnnl 3 CONFIG QUIET)

add_executable(matmul main.cpp chart.cpp kernels.cpp peak.cpp problem.cpp)
target_compile_features(matmul PRIVATE cxx_std_20)
target_link_libraries(matmul PRIVATE weft::tasks)

# The kernels are built twice: for all that this CPU has, and for AVX2 alone.
foreach(variant IN ITEMS host avx2)
    add_library(matmul_${variant} OBJECT matrix.ispc tiles.ispc)
    set_target_properties(matmul_${variant} PROPERTIES
        ISPC_INSTRUCTION_SETS ${variant}
        ISPC_HEADER_SUFFIX _${variant}.h
        POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(matmul_${variant} PRIVATE VARIANT=${variant})
    target_link_libraries(matmul PRIVATE matmul_${variant})
endforeach()

if(dnnl_FOUND)
    target_sources(matmul PRIVATE onednn.cpp)
    target_compile_definitions(matmul PRIVATE HAS_ONEDNN)
    target_link_libraries(matmul PRIVATE DNNL::dnnl ${CMAKE_DL_LIBS})
    # A packaged oneDNN may need the newer C++ library that lies beside it.
    target_link_directories(matmul PRIVATE $<TARGET_FILE_DIR:DNNL::dnnl>)
endif()

enable_testing()
add_test(NAME matmul COMMAND matmul --check --shape=64 --shape=37x45x131)
