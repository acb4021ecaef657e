// The index of the embedded library, and the parsing of its declarations one at a time.
#include "frontend/syntax/library.h"

#include "frontend/syntax/outline.h"
#include "frontend/syntax/parser.h"
#include "stdlib/embedded.h"

#include <clang/Basic/SourceManager.h>

namespace weft::syntax {
namespace {

struct File {
    const EmbeddedFile *embedded = nullptr;
    /// Invalid until a declaration in it is parsed.
    SourceLocation start;
};

/// The text of one top-level declaration.
struct Piece {
    File *file = nullptr;
    llvm::StringRef text;
    std::optional<llvm::ArrayRef<const Declaration *>> parsed;
};

struct Entry {
    NameKind kind = NameKind::Undeclared;
    llvm::SmallVector<Piece *, 2> pieces;
    std::optional<llvm::ArrayRef<const Declaration *>> declarations;
};

} // namespace

struct Library::State {
    explicit State(Diagnostics &diagnostics) : diagnostics(diagnostics) {}

    void index(const EmbeddedFile &embedded) {
        File *file = new (arena) File{&embedded};
        for (llvm::StringRef text = embedded.text; !text.empty();) {
            const Outline outline = takeOutline(text, arena);
            auto *piece = new (arena) Piece{file, outline.text};
            for (const auto &[name, kind] : outline.names) {
                Entry &entry = entries[name];
                entry.kind = kind;
                if (entry.pieces.empty() || entry.pieces.back() != piece)
                    entry.pieces.push_back(piece);
            }
        }
    }

    SourceLocation startOf(File &file) {
        if (file.start.isInvalid()) {
            const llvm::StringRef name = llvm::StringSaver(arena).save(llvm::Twine("<weft>/") + file.embedded->path);
            clang::SourceManager &sources = diagnostics.sources();
            file.start = sources.getLocForStartOfFile(
                sources.createFileID(llvm::MemoryBuffer::getMemBuffer(file.embedded->text, name)));
        }
        return file.start;
    }

    llvm::ArrayRef<const Declaration *> parse(Piece &piece, const Library &library) {
        if (piece.parsed)
            return *piece.parsed;
        const SourceLocation start = startOf(*piece.file);
        llvm::StringRef text = piece.text;
        const auto nextToken = [&] {
            Token token = scan(text);
            token.location = start.getLocWithOffset(token.text.data() - piece.file->embedded->text.data());
            return token;
        };
        const unsigned errors = diagnostics.errorCount();
        piece.parsed = syntax::parse({nextToken, /*isLibraryCode=*/true, library, arena, diagnostics}).declarations;
        if (diagnostics.errorCount() != errors)
            piece.parsed.emplace();
        return *piece.parsed;
    }

    Diagnostics &diagnostics;
    llvm::BumpPtrAllocator arena;
    llvm::StringMap<Entry, llvm::BumpPtrAllocator> entries;
    llvm::StringSet<> enabled;
};

Library::Library(bool withStandardParts, Diagnostics &diagnostics) : state(std::make_unique<State>(diagnostics)) {
    for (const EmbeddedFile &file : embeddedFiles())
        if (withStandardParts && !file.path.starts_with("optional/") && !file.path.starts_with("include/"))
            state->index(file);
}

Library::~Library() = default;

llvm::ArrayRef<const Declaration *> Library::lookup(llvm::StringRef name) {
    const auto found = state->entries.find(name);
    if (found == state->entries.end())
        return {};
    Entry &entry = found->second;
    if (!entry.declarations) {
        llvm::SmallVector<const Declaration *> declarations;
        for (Piece *piece : entry.pieces)
            llvm::append_range(declarations, state->parse(*piece, *this));
        entry.declarations = llvm::ArrayRef(declarations).copy(state->arena);
    }
    return *entry.declarations;
}

std::vector<llvm::StringRef> Library::names() const {
    std::vector<llvm::StringRef> result;
    llvm::append_range(result, state->entries.keys());
    llvm::sort(result);
    return result;
}

bool Library::isEnabled(llvm::StringRef name) const {
    return state->enabled.contains(name);
}

bool Library::enable(llvm::StringRef name) {
    const std::string path = ("optional/" + name + ".ispc").str();
    const std::span<const EmbeddedFile> files = embeddedFiles();
    const auto file = std::ranges::find(files, path, &EmbeddedFile::path);
    if (file == files.end())
        return false;
    if (state->enabled.insert(name).second)
        state->index(*file);
    return true;
}

NameKind Library::kindOf(llvm::StringRef name) const {
    const auto found = state->entries.find(name);
    return found == state->entries.end() ? NameKind::Undeclared : found->second.kind;
}

} // namespace weft::syntax
