// LLVM's types for the Language Server Protocol, under the names that this folder uses.
#pragma once

#include <llvm/Support/JSON.h>
#include <llvm/Support/LSP/Protocol.h>

namespace weft::lsp {

namespace json = llvm::json;
namespace protocol = llvm::lsp;

using llvm::ArrayRef;
using llvm::StringRef;

/// JSON takes only UTF-8, and a file on disk may hold anything.
inline std::string asUtf8(StringRef text) {
    return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

/// LLVM's JSON for anything that holds a URI only borrows its text. This may outlive `value`.
inline json::Value owned(const json::Value &value) {
    return llvm::cantFail(json::parse(llvm::formatv("{0}", value).str()));
}

} // namespace weft::lsp
