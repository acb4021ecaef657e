// What the standard library offers to a program. A snapshot has only the parts that the program uses.
#pragma once

#include "lsp/snapshot.h"

namespace weft::lsp {

struct LibraryName {
    std::string text;
    protocol::CompletionItemKind kind;
};

/// With those that the headers of `program` switch on, and without the library's private ones.
std::vector<LibraryName> libraryNames(const Snapshot &program);

/// The signature of each overload of `name`, as `describe` writes it. If the program `hasOwn` function of that name, it
/// leaves out those that this hides.
std::vector<std::string> librarySignatures(const Snapshot &program, StringRef name, bool hasOwn);

} // namespace weft::lsp
