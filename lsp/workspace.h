// The files that the editor has open, and the projects that they belong to.
#pragma once

#include "lsp/compile_commands.h"
#include "lsp/snapshot.h"

namespace weft::lsp {

class Workspace {
public:
    explicit Workspace(std::vector<std::string> fallbackOptions) : commands(std::move(fallbackOptions)) {}

    /// The editor's text of each open file, by its normal path.
    llvm::StringMap<std::string> texts;

    /// A snapshot that has the open file `path`. A header is seen through a source that includes it, if there is one.
    std::unique_ptr<Snapshot> check(const std::string &path);

    /// Checks each open file, and each source of the project around `path`, if its own text has `word` in any case.
    void checkEachWith(StringRef word, StringRef path, llvm::function_ref<void(const Snapshot &)> visit);

private:
    std::unique_ptr<Snapshot> checkAsSource(const std::string &path, std::string text);
    /// The open files first.
    std::vector<std::string> filesAround(StringRef path);
    std::string textOf(const std::string &path) const;

    CompileCommands commands;
};

} // namespace weft::lsp
