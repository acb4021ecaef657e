# Embeds the library's text in the compiler.

file(GLOB_RECURSE texts CONFIGURE_DEPENDS *.ispc *.isph include/*.h)
set(embedded ${PROJECT_BINARY_DIR}/generated/stdlib/embedded.cpp)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS ${texts} embed.cmake
    COMMENT "Embedding the standard library"
    VERBATIM)

add_library(weft_stdlib STATIC ${embedded})
target_link_libraries(weft_stdlib PUBLIC weft_settings)
