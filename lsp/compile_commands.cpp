#include "lsp/compile_commands.h"

#include "diagnostics/message.h"
#include "driver/invocation.h"
#include "lsp/source_file.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace weft::lsp {
namespace {

namespace path = llvm::sys::path;

/// Where clangd looks, in each folder from the file's own upwards.
constexpr StringRef kDatabases[] = {"compile_commands.json", "build/compile_commands.json", "compile_flags.txt"};

std::vector<std::string> splitCommand(StringRef command) {
    llvm::BumpPtrAllocator arena;
    llvm::StringSaver saver(arena);
    llvm::SmallVector<const char *> words;
    llvm::cl::TokenizeGNUCommandLine(command, saver, words);
    return {words.begin(), words.end()};
}

std::optional<CompileCommand> readEntry(const json::Value &entry, StringRef databaseFolder) {
    CompileCommand result;
    std::string command;
    json::Path::Root ignored;
    json::ObjectMapper fields(entry, ignored);
    if (!fields || !fields.map("file", result.source) || !isSourcePath(result.source) ||
        !fields.map("directory", result.folder) || !fields.mapOptional("arguments", result.words) ||
        !fields.mapOptional("command", command))
        return std::nullopt;
    if (result.words.empty())
        result.words = splitCommand(command);
    if (result.words.empty())
        return std::nullopt;
    result.words.erase(result.words.begin());
    result.folder = normalPath(result.folder, databaseFolder);
    result.source = normalPath(result.source, result.folder);
    return result;
}

std::vector<CompileCommand> parse(StringRef file, StringRef text) {
    std::vector<CompileCommand> commands;
    if (file.ends_with(".txt")) {
        CompileCommand &all = commands.emplace_back(CompileCommand{.folder = path::parent_path(file).str()});
        for (const StringRef line : llvm::split(text, '\n'))
            if (!line.trim().empty())
                all.words.push_back(line.trim().str());
    } else if (const std::optional<json::Value> entries = llvm::expectedToOptional(json::parse(text));
               entries && entries->getAsArray()) {
        for (const json::Value &entry : *entries->getAsArray())
            if (std::optional<CompileCommand> command = readEntry(entry, path::parent_path(file)))
                commands.push_back(std::move(*command));
    }
    return commands;
}

std::ptrdiff_t sharedLength(StringRef a, StringRef b) {
    return std::ranges::mismatch(a, b).in1 - a.begin();
}

/// The best of several that this machine runs, since that is the one whose speed the user sees.
Target chooseTarget(ArrayRef<Target> targets) {
    const Isa host = llvm::cantFail(defaultTarget()).isa;
    const Target *beyond = llvm::find_if(targets, [&](const Target &target) { return target.isa > host; });
    return beyond == targets.begin() ? *beyond : beyond[-1];
}

} // namespace

ArrayRef<CompileCommand> CompileCommands::read(const std::string &file) {
    llvm::sys::fs::file_status status;
    if (llvm::sys::fs::status(file, status))
        return {};
    Database &database = databases[file];
    if (std::exchange(database.modified, status.getLastModificationTime()) != status.getLastModificationTime()) {
        const auto buffer = llvm::MemoryBuffer::getFileAsStream(file);
        StringRef text = buffer ? (*buffer)->getBuffer() : "";
        text.consume_front("\xEF\xBB\xBF");
        database.commands = parse(file, text);
    }
    return database.commands;
}

std::vector<CompileCommand> CompileCommands::around(StringRef file) {
    for (StringRef folder = path::parent_path(file); !folder.empty(); folder = path::parent_path(folder)) {
        for (const StringRef name : kDatabases) {
            std::vector<CompileCommand> commands = read(normalPath(name, folder));
            std::ranges::sort(commands, {}, [&](const CompileCommand &command) {
                return std::pair(-sharedLength(command.source, file), std::tie(command.source, command.words));
            });
            if (!commands.empty())
                return commands;
        }
    }
    return {{.folder = normalPath("."), .words = fallback}};
}

Invocation invocationFor(const std::string &source, const CompileCommand &command, std::string &complaint) {
    std::vector<std::string> words = command.words;
    for (std::string &word : words)
        if (word.starts_with('@'))
            word = "@" + normalPath(word.substr(1), command.folder);
    llvm::raw_null_ostream discarded;
    Diagnostics diagnostics({}, discarded), ofDefaults({}, discarded);
    // The command's own sources are replaced below. This one only makes sure that there is any.
    const std::string placeholder = "<source>";
    std::optional<Invocation> invocation = readOptions(
        llvm::map_to_vector(words, [](const std::string &word) { return word.c_str(); }), placeholder, diagnostics);
    if (!invocation) {
        complaint = "the project's options for this file are ignored: " + messagesOf(diagnostics).front().text;
        invocation = readOptions({}, placeholder, ofDefaults);
    }
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the defaults are valid.
    Invocation result = std::move(*invocation);
    result.inputs = {source};
    result.targets = {chooseTarget(result.targets)};
    for (std::string &folder : result.includeDirectories)
        folder = normalPath(folder, command.folder);
    return result;
}

} // namespace weft::lsp
