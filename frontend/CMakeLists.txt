find_package(BISON 3.8 REQUIRED)
find_program(WEFT_RE2C re2c REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated/frontend/syntax)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/grammar.cpp ${generated}/grammar.h
    COMMAND ${BISON_EXECUTABLE} -Wall -Wno-precedence -Werror --no-lines --header=grammar.h -o grammar.cpp
            ${CMAKE_CURRENT_SOURCE_DIR}/syntax/grammar.y
    DEPENDS syntax/grammar.y
    WORKING_DIRECTORY ${generated}
    VERBATIM)
add_custom_command(OUTPUT ${generated}/lexer.cpp
    COMMAND ${WEFT_RE2C} -W -Werror --no-debug-info --no-generation-date -o lexer.cpp
            ${CMAKE_CURRENT_SOURCE_DIR}/syntax/lexer.re
    DEPENDS syntax/lexer.re
    WORKING_DIRECTORY ${generated}
    VERBATIM)

weft_library(weft_frontend HEADERS support USES weft_builtins weft_diagnostics weft_stdlib)
target_sources(weft_frontend PRIVATE ${generated}/grammar.cpp ${generated}/grammar.h ${generated}/lexer.cpp)
target_include_directories(weft_frontend PRIVATE ${PROJECT_BINARY_DIR}/generated)
# Bison's skeleton counts errors and never reads the count.
set_source_files_properties(${generated}/grammar.cpp PROPERTIES COMPILE_OPTIONS -Wno-unused-but-set-variable)
