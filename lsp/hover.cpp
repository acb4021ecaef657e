// The full type of the name under the pointer, and the comment on its declaration.
#include "lsp/declarations.h"
#include "lsp/features.h"

namespace weft::lsp {
namespace {

/// A template may have any number of instances.
constexpr std::size_t kMostLines = 8;

/// The `//` comment at the end of the declaration's line, or else those on the lines before it.
std::string commentOn(const Spelling &name) {
    const SourceFile &file = *name.file;
    const auto textOf = [](StringRef comment) { return comment.ltrim('/').trim(); };
    const StringRef line = file.lineAround(name.token.begin());
    if (const std::size_t start = line.find("//", name.token.end() - line.begin()); start != StringRef::npos)
        return textOf(line.substr(start)).str();
    llvm::SmallVector<StringRef> lines;
    for (StringRef above = file.lineAround(extentOf(name).begin()); above.begin() != file.text.data();) {
        above = file.lineAround(above.begin() - 1);
        if (!above.ltrim().starts_with("//"))
            break;
        lines.push_back(textOf(above.ltrim()));
    }
    return llvm::join(llvm::reverse(lines), "\n");
}

} // namespace

std::optional<protocol::Hover> hover(const Cursor &cursor) {
    const Name *name = cursor.snapshot.nameAt(cursor.file, cursor.place);
    if (!name)
        return std::nullopt;
    llvm::SetVector<std::string, std::vector<std::string>, llvm::StringSet<>> lines;
    for (const Occurrence *meaning : name->meanings)
        if (lines.size() < kMostLines)
            lines.insert(describe(cursor.snapshot, *meaning));

    protocol::Hover result(cursor.file.rangeOf(name->token));
    result.contents.value = "```ispc\n" + llvm::join(lines, "\n") + "\n```";
    const Occurrence &first = *name->meanings.front();
    if (const Spelling declared = declarationOf(cursor.snapshot, first);
        declared && !declared.file->isBuiltIn() && first.kind != Occurrence::Parameter)
        if (const std::string comment = commentOn(declared); !comment.empty())
            result.contents.value += "\n" + asUtf8(comment);
    return result;
}

} // namespace weft::lsp
