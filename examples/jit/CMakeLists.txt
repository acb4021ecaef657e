cmake_minimum_required(VERSION 3.25)
project(integrate LANGUAGES CXX)

find_package(weft REQUIRED)
add_executable(integrate main.cpp)
target_compile_features(integrate PRIVATE cxx_std_20)
target_link_libraries(integrate PRIVATE weft::library)

enable_testing()
add_test(NAME integrate COMMAND integrate "4 / (1 + x * x)")
set_tests_properties(integrate PROPERTIES PASS_REGULAR_EXPRESSION "3\\.14159")
