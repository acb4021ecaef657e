// How a project compiles its ISPC sources, as far as compile_commands.json or compile_flags.txt says.
#pragma once

#include "compiler/invocation.h"
#include "lsp/protocol.h"

#include <llvm/Support/Chrono.h>

namespace weft::lsp {

struct CompileCommand {
    /// Empty for options that hold for any source.
    std::string source;
    /// Relative paths start here.
    std::string folder;
    /// Without the compiler's name.
    std::vector<std::string> words;
};

class CompileCommands {
public:
    /// `fallback` are the options for a file that belongs to no project.
    explicit CompileCommands(std::vector<std::string> fallback) : fallback(std::move(fallback)) {}

    /// Those of the nearest project around `path`, with the sources that are nearest to it first. There is at least
    /// one.
    std::vector<CompileCommand> around(StringRef path);

private:
    /// It is empty if the file is missing or damaged, and is read again when the file changes.
    ArrayRef<CompileCommand> read(const std::string &path);

    struct Database {
        llvm::sys::TimePoint<> modified;
        std::vector<CompileCommand> commands;
    };
    std::vector<std::string> fallback;
    llvm::StringMap<Database> databases;
};

/// A compilation of `source` alone, for one target, with the options of `command`. If weft refuses those, it has the
/// defaults, and `complaint` says why.
Invocation invocationFor(const std::string &source, const CompileCommand &command, std::string &complaint);

/// Any other file is taken for a header.
inline bool isSourcePath(StringRef path) {
    return path.ends_with(".ispc");
}

} // namespace weft::lsp
