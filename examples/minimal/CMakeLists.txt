cmake_minimum_required(VERSION 3.25)
project(minimal LANGUAGES CXX ISPC)

add_executable(minimal main.cpp saxpy.ispc)
set_target_properties(minimal PROPERTIES ISPC_INSTRUCTION_SETS host)

enable_testing()
add_test(NAME minimal COMMAND minimal)
set_tests_properties(minimal PROPERTIES PASS_REGULAR_EXPRESSION "^1 3 5 7 9 11 13 15 17 19 \n")
