# Writes to OUTPUT the definition of embeddedFiles(), with each source file under this folder as a raw string.

file(GLOB_RECURSE paths RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/*.ispc ${CMAKE_CURRENT_LIST_DIR}/*.isph
    ${CMAKE_CURRENT_LIST_DIR}/include/*.h)
set(rows "")
foreach(path IN LISTS paths)
    file(READ ${CMAKE_CURRENT_LIST_DIR}/${path} text)
    string(APPEND rows "{\"${path}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"stdlib/embedded.h\"
std::span<const weft::EmbeddedFile> weft::embeddedFiles() {
using namespace std::string_view_literals;
static constexpr EmbeddedFile kFiles[] = {
${rows}};
return kFiles;
}
")
