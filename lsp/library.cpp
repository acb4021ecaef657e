#include "lsp/library.h"

#include "frontend/check/matrix_operations.h"
#include "frontend/syntax/library.h"
#include "frontend/syntax/names.h"
#include "lsp/declarations.h"

#include <llvm/Support/Path.h>

namespace weft::lsp {
namespace {

/// Such as "short_vec.isph".
std::vector<StringRef> builtInHeadersOf(const Snapshot &program) {
    std::vector<StringRef> headers;
    for (const SourceFile &file : program.files())
        if (file.isBuiltIn() && file.path.ends_with(".isph"))
            headers.push_back(llvm::sys::path::filename(file.path));
    return headers;
}

std::vector<std::string> matrixSignaturesOf(const Snapshot &program) {
    return llvm::is_contained(builtInHeadersOf(program), "matrix.isph") ? matrixSignatures()
                                                                        : std::vector<std::string>();
}

bool isFallback(const Snapshot &snapshot, const Occurrence &function) {
    const Spelling name = declarationOf(snapshot, function);
    return name && extentOf(name).contains("__attribute__((fallback))");
}

} // namespace

std::vector<LibraryName> libraryNames(const Snapshot &program) {
    llvm::raw_null_ostream discarded;
    Diagnostics diagnostics({}, discarded);
    syntax::Library library(program.invocation.settings.standardLibrary, diagnostics);
    for (const StringRef header : builtInHeadersOf(program))
        library.enable(llvm::sys::path::stem(header));

    std::vector<LibraryName> names;
    for (const StringRef name : library.names()) {
        using enum protocol::CompletionItemKind;
        const syntax::NameKind kind = library.kindOf(name);
        if (!name.starts_with("__") && isIdentifier(name) && kind != syntax::NameKind::TypeSet)
            names.push_back({name.str(), kind == syntax::NameKind::Function ? Function
                                         : kind == syntax::NameKind::Value  ? Constant
                                                                            : Struct});
    }
    for (const StringRef signature : matrixSignaturesOf(program))
        names.push_back({signature.split('(').first.str(), protocol::CompletionItemKind::Function});
    return names;
}

/// The checker lists every overload for a call that fits none, so this checks such a call.
std::vector<std::string> librarySignatures(const Snapshot &program, StringRef name, bool hasOwn) {
    std::string text;
    for (const StringRef header : builtInHeadersOf(program))
        text += ("#include <" + header + ">\n").str();
    text += ("struct __None { int x; }; void __call(__None __n) { " + name + "(__n, __n, __n, __n, __n, __n); }").str();
    Invocation call{
        .inputs = {"/call.ispc"}, .targets = program.invocation.targets, .settings = program.invocation.settings};
    call.filesInMemory[call.inputs.front()] = text;

    const Snapshot snapshot(std::move(call));
    std::vector<std::string> signatures = matrixSignaturesOf(program);
    llvm::erase_if(signatures, [&](StringRef signature) { return signature.split('(').first != name; });
    for (const Occurrence &occurrence : snapshot.index().occurrences)
        if (occurrence.kind == Occurrence::Function && !occurrence.isDeclaration && occurrence.name == name &&
            !(hasOwn && isFallback(snapshot, occurrence)))
            signatures.push_back(describe(snapshot, occurrence));
    return signatures;
}

} // namespace weft::lsp
