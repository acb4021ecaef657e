#include "lsp/workspace.h"

#include <llvm/Support/Path.h>

namespace weft::lsp {

std::unique_ptr<Snapshot> Workspace::check(const std::string &path) {
    if (!isSourcePath(path)) {
        for (const std::string &source : filesAround(path)) {
            std::string text = isSourcePath(source) ? textOf(source) : "";
            if (!StringRef(text).contains(llvm::sys::path::filename(path)))
                continue;
            if (std::unique_ptr<Snapshot> snapshot = checkAsSource(source, std::move(text)); snapshot->file(path))
                return snapshot;
        }
    }
    return checkAsSource(path, textOf(path));
}

void Workspace::checkEachWith(StringRef word, StringRef path, llvm::function_ref<void(const Snapshot &)> visit) {
    for (const std::string &file : filesAround(path))
        if (std::string text = textOf(file); StringRef(text).contains_insensitive(word))
            visit(*checkAsSource(file, std::move(text)));
}

std::unique_ptr<Snapshot> Workspace::checkAsSource(const std::string &path, std::string text) {
    std::string complaint;
    Invocation invocation = invocationFor(path, commands.around(path).front(), complaint);
    invocation.filesInMemory = texts;
    invocation.filesInMemory[path] = std::move(text);
    auto snapshot = std::make_unique<Snapshot>(std::move(invocation));
    if (!complaint.empty())
        snapshot->messages.insert(snapshot->messages.begin(), {.severity = Severity::Warning, .text = complaint});
    return snapshot;
}

std::vector<std::string> Workspace::filesAround(StringRef path) {
    std::vector<std::string> files(texts.keys().begin(), texts.keys().end());
    llvm::sort(files);
    llvm::StringSet<> seen(llvm::from_range, files);
    for (const CompileCommand &command : commands.around(path))
        if (!command.source.empty() && seen.insert(command.source).second)
            files.push_back(command.source);
    return files;
}

std::string Workspace::textOf(const std::string &path) const {
    if (const auto open = texts.find(path); open != texts.end())
        return open->second;
    const auto buffer = llvm::MemoryBuffer::getFileAsStream(path);
    return buffer ? (*buffer)->getBuffer().str() : "";
}

} // namespace weft::lsp
