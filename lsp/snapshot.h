// What the front end makes of one source file and its headers, at one moment.
#pragma once

#include "compiler/invocation.h"
#include "diagnostics/message.h"
#include "lsp/source_file.h"

namespace weft::lsp {

/// False for a macro, after a mistake, and where the type depends on the parameters of a template.
inline bool hasType(const Occurrence &occurrence) {
    return occurrence.type && occurrence.type->kind != Type::Error;
}

/// Where a name is written.
struct Spelling {
    const SourceFile *file = nullptr;
    StringRef token;

    explicit operator bool() const { return file != nullptr; }
};

/// A token, and what it means: several things in a template, in a macro, or in a call that fits no overload.
struct Name : Spelling {
    llvm::SmallVector<const Occurrence *, 1> meanings;
};

class Snapshot {
public:
    /// Checks the invocation's one input for its one target.
    explicit Snapshot(Invocation invocation);
    ~Snapshot();

    const Invocation invocation;
    std::vector<Message> messages;

    bool hasErrors() const;
    const SourceIndex &index() const;
    TypeTable &types() const;

    /// The input, the headers that it includes, and the parts of the library that it uses.
    const std::deque<SourceFile> &files() const { return allFiles; }
    /// Null unless it is one of those.
    const SourceFile *file(StringRef path) const;
    const SourceFile &mainFile() const { return allFiles.front(); }

    /// The token at `location`. It is in the body of a macro if it was written there.
    Spelling spellingOf(SourceLocation location) const;
    /// Where `location` comes to stand in a file, once macros are expanded.
    Spelling expansionOf(SourceLocation location) const;

    /// In the order of the text.
    ArrayRef<Name> namesIn(const SourceFile &file) const;
    /// The name that `place` is in or at the end of, or null.
    const Name *nameAt(const SourceFile &file, const char *place) const;

private:
    void readFiles();
    void findNames();

    struct FrontEnd;
    std::unique_ptr<FrontEnd> frontEnd;
    std::deque<SourceFile> allFiles;
    llvm::StringMap<const SourceFile *> byPath;
    llvm::DenseMap<clang::FileID, const SourceFile *> byId;
    llvm::DenseMap<const SourceFile *, std::vector<Name>> names;
};

/// A place in a file of a snapshot.
struct Cursor {
    const Snapshot &snapshot;
    const SourceFile &file;
    const char *place;
};

} // namespace weft::lsp
