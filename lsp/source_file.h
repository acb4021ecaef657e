// The text of one file, its tokens, and the protocol's positions in it.
#pragma once

#include "lsp/protocol.h"

#include <clang/Basic/SourceManager.h>

namespace weft::lsp {

/// A stretch of the file is a `StringRef` into `text`.
class SourceFile {
public:
    SourceFile(std::string path, std::string text);
    SourceFile(const SourceFile &) = delete;

    /// Absolute, or else the name of text that is built into the compiler.
    const std::string path;
    const std::string text;

    bool isBuiltIn() const;

    /// The protocol counts columns in UTF-16. A position past the end of its line, or of the file, stands for that end.
    const char *at(protocol::Position position) const;
    /// The compiler counts them in bytes, and both them and lines from 1.
    const char *at(unsigned line, unsigned column) const;
    protocol::Position positionOf(const char *place) const;
    protocol::Range rangeOf(StringRef part) const { return {positionOf(part.begin()), positionOf(part.end())}; }
    /// Only for a file that is not built in.
    protocol::Location locationOf(StringRef part) const;

    /// Without its line break.
    StringRef lineAround(const char *place) const;
    /// From `place` to the first line break that has no backslash before it.
    StringRef restOfDirective(const char *place) const;

    /// As they are written, with no macro expanded and no directives. They serve where the text does not parse.
    ArrayRef<StringRef> tokens() const;
    /// How many tokens begin before `place`, which is also the index of one that begins there.
    std::size_t tokensBefore(const char *place) const;
    /// The index of the bracket that pairs with the token at `index`, if that is a bracket and has one.
    std::optional<std::size_t> partnerOf(std::size_t index) const;

private:
    StringRef line(std::size_t index) const;
    std::size_t lineIndexOf(const char *place) const;

    llvm::BumpPtrAllocator arena;
    clang::SrcMgr::LineOffsetMapping lineStarts;
    mutable std::optional<std::vector<StringRef>> scanned;
};

bool isIdentifier(StringRef token);
bool isMemberOperator(StringRef token);

/// The form in which paths are compared: absolute, from `folder` if that is given, and without dots.
std::string normalPath(StringRef path, StringRef folder = {});

} // namespace weft::lsp
