#include "lsp/source_file.h"

#include "frontend/syntax/token.h"

#include <clang/Basic/CharInfo.h>
#include <llvm/Support/Path.h>

namespace weft::lsp {
namespace {

constexpr StringRef kOpeners = "([{";
constexpr StringRef kClosers = ")]}";

/// The UTF-16 code units of the character that starts with `byte`, or 0 if it only continues one.
int unitsOf(unsigned char byte) {
    return byte >= 0xf0 ? 2 : (byte & 0xc0) != 0x80;
}

/// An editor does not show it, and so does not count it.
StringRef withoutByteOrderMark(StringRef text) {
    text.consume_front("\xEF\xBB\xBF");
    return text;
}

} // namespace

SourceFile::SourceFile(std::string path, std::string text)
    : path(std::move(path)), text(std::move(text)),
      lineStarts(clang::SrcMgr::LineOffsetMapping::get({this->text, this->path}, arena)) {}

bool SourceFile::isBuiltIn() const {
    return StringRef(path).ltrim('/').starts_with("<");
}

StringRef SourceFile::line(std::size_t index) const {
    const std::size_t end = index + 1 < lineStarts.size() ? lineStarts[index + 1] : text.size();
    return StringRef(text).slice(index < lineStarts.size() ? lineStarts[index] : end, end).rtrim("\r\n");
}

std::size_t SourceFile::lineIndexOf(const char *place) const {
    return llvm::upper_bound(lineStarts.getLines(), place - text.data()) - lineStarts.begin() - 1;
}

const char *SourceFile::at(protocol::Position position) const {
    int left = position.character;
    return withoutByteOrderMark(line(std::max(position.line, 0)))
        .drop_while([&](char byte) { return (left -= unitsOf(byte)) >= 0; })
        .data();
}

const char *SourceFile::at(unsigned number, unsigned column) const {
    return line(std::max(number, 1U) - 1).substr(std::max(column, 1U) - 1).data();
}

protocol::Position SourceFile::positionOf(const char *place) const {
    const std::size_t index = lineIndexOf(place);
    int character = 0;
    for (const char byte : withoutByteOrderMark(StringRef(text).slice(lineStarts[index], place - text.data())))
        character += unitsOf(byte);
    return {static_cast<int>(index), character};
}

protocol::Location SourceFile::locationOf(StringRef part) const {
    return {llvm::cantFail(protocol::URIForFile::fromFile(path)), rangeOf(part)};
}

StringRef SourceFile::lineAround(const char *place) const {
    return line(lineIndexOf(place));
}

StringRef SourceFile::restOfDirective(const char *place) const {
    std::size_t last = lineIndexOf(place);
    while (line(last).ends_with("\\"))
        ++last;
    return {place, static_cast<std::size_t>(std::max(line(last).end(), place) - place)};
}

ArrayRef<StringRef> SourceFile::tokens() const {
    if (scanned)
        return *scanned;
    scanned.emplace();
    StringRef rest = text;
    for (syntax::Token token = syntax::scan(rest); token.kind != 0; token = syntax::scan(rest)) {
        if (token.text.starts_with("#"))
            rest = StringRef(text).substr(restOfDirective(token.text.begin()).end() - text.data());
        else
            scanned->push_back(token.text);
    }
    return *scanned;
}

std::size_t SourceFile::tokensBefore(const char *place) const {
    const ArrayRef<StringRef> all = tokens();
    return std::ranges::lower_bound(all, place, {}, &StringRef::begin) - all.begin();
}

std::optional<std::size_t> SourceFile::partnerOf(std::size_t index) const {
    const ArrayRef<StringRef> all = tokens();
    const char bracket = all[index].front();
    const bool opens = kOpeners.contains(bracket);
    if (!opens && !kClosers.contains(bracket))
        return std::nullopt;
    const char partner = opens ? kClosers[kOpeners.find(bracket)] : kOpeners[kClosers.find(bracket)];
    // Going back from the first token wraps round, which also ends the loop.
    for (int depth = 0; index < all.size(); opens ? ++index : --index) {
        depth += (all[index].front() == bracket) - (all[index].front() == partner);
        if (depth == 0)
            return index;
    }
    return std::nullopt;
}

bool isIdentifier(StringRef token) {
    return clang::isValidAsciiIdentifier(token);
}

bool isMemberOperator(StringRef token) {
    return token == "." || token == "->";
}

std::string normalPath(StringRef path, StringRef folder) {
    llvm::SmallString<128> result(path);
    if (folder.empty())
        std::ignore = llvm::sys::fs::make_absolute(result);
    else
        llvm::sys::path::make_absolute(folder, result);
    llvm::sys::path::remove_dots(result, /*remove_dot_dot=*/true);
    return std::string(result);
}

} // namespace weft::lsp
