// Expands `@file`, and parses the words with the table of options.
#include "driver/words.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace weft {
namespace {

using llvm::StringRef;

WEFT_DIAGNOSTIC(BadResponseFile, Error, "{0}", std::string);
WEFT_DIAGNOSTIC(MissingOptionValue, Error, "the option '{0}' needs a value after it", StringRef);

/// The real files, with a record of those that are opened.
struct RecordingFileSystem : llvm::vfs::ProxyFileSystem {
    RecordingFileSystem() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override {
        opened.push_back(path.str());
        return ProxyFileSystem::openFileForRead(path);
    }

    std::vector<std::string> opened;
};

} // namespace

ParsedWords::ParsedWords(llvm::ArrayRef<const char *> given) : words(given) {
    RecordingFileSystem files;
    if (llvm::Error error =
            llvm::cl::ExpansionContext(allocator, llvm::cl::TokenizeGNUCommandLine, &files).expandResponseFiles(words))
        expansionError = llvm::toString(std::move(error));
    for (const StringRef word : words)
        if (word.starts_with("@") && expansionError.empty())
            expansionError = ("cannot find the file of options '" + word.drop_front() + "'").str();
    responseFiles = std::move(files.opened);
    arguments = table.ParseArgs(words, missingIndex, missingCount);
}

bool ParsedWords::check(Diagnostics &diagnostics) const {
    if (!expansionError.empty())
        diagnostics.report({}, BadResponseFile, expansionError);
    if (missingCount != 0)
        diagnostics.report({}, MissingOptionValue, words[missingIndex]);
    return !diagnostics.hasErrors();
}

} // namespace weft
