// Writes each output beside its destination, and renames them all once every write has succeeded.
#include "driver/outputs.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Signals.h>

#include <csignal>
#include <filesystem>

namespace weft {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

WEFT_DIAGNOSTIC(CannotWrite, Error, "cannot write '{0}': {1}", StringRef, std::string);
WEFT_DIAGNOSTIC(OutputIsInput, Error, "the output '{0}' would overwrite the input '{1}'", StringRef, StringRef);
WEFT_DIAGNOSTIC(OutputNamedTwice, Error, "two outputs would both be written to '{0}'", StringRef);

/// Whether `path` is something that cannot be replaced by renaming, such as a pipe, /dev/null or a loop of links.
bool isStream(StringRef path) {
    fs::file_status status;
    const bool isAbsent = fs::status(path, status) == std::errc::no_such_file_or_directory;
    return path == kStandardStream || !(isAbsent || fs::is_regular_file(status));
}

/// The file that writing to `path` would change or create, with links followed.
std::string destinationOf(StringRef path) {
    std::error_code error;
    std::filesystem::path place = std::filesystem::absolute(path.str(), error);
    while (is_symlink(place, error) && status(place, error).type() == std::filesystem::file_type::not_found)
        place = place.parent_path() / read_symlink(place, error);
    const std::filesystem::path real = weakly_canonical(place, error);
    return error ? place : real;
}

/// LLVM's TempFile will not do: it takes each '%' in the folder's name for a random digit too.
std::string temporaryBeside(StringRef destination) {
    llvm::SmallString<32> name;
    fs::createUniquePath(".weft-%%%%%%%%%%%%%%%%.tmp", name, /*MakeAbsolute=*/false);
    llvm::SmallString<256> path = llvm::sys::path::parent_path(destination);
    llvm::sys::path::append(path, name);
    return path.str().str();
}

std::error_code writeFile(StringRef path, StringRef contents) {
    std::error_code error;
    llvm::raw_fd_ostream out(path, error);
    if (error)
        return error;
    out << contents;
    if (path == kStandardStream)
        out.flush();
    else
        out.close();
    error = out.error();
    out.clear_error();
    return error;
}

/// While it lives, signals wait.
class HeldSignals {
public:
    HeldSignals() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &before);
    }
    ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

private:
    sigset_t before;
};

class Transaction {
public:
    Transaction(bool handlesSignals, Diagnostics &diagnostics)
        : handlesSignals(handlesSignals), diagnostics(diagnostics) {}

    void stage(const OutputFile &output, llvm::ArrayRef<std::string> inputs) {
        for (const std::string &input : inputs)
            if (fs::equivalent(output.path, input))
                return diagnostics.report({}, OutputIsInput, output.path, input);
        std::string destination = destinationOf(output.path);
        if (llvm::any_of(staged, [&](const Staged &other) { return other.destination == destination; }))
            return diagnostics.report({}, OutputNamedTwice, output.path);

        std::string temporary = temporaryBeside(destination);
        if (handlesSignals)
            llvm::sys::RemoveFileOnSignal(temporary);
        check(output.path, writeFile(temporary, output.contents));
        staged.push_back({output.path, std::move(destination), std::move(temporary)});
    }

    void writeStream(const OutputFile &output) { check(output.path, writeFile(output.path, output.contents)); }

    /// Keeps the staged files unless there have been errors.
    void finish() {
        const HeldSignals held;
        for (const Staged &entry : staged) {
            if (!diagnostics.hasErrors())
                check(entry.path, fs::rename(entry.temporary, entry.destination));
            if (diagnostics.hasErrors())
                std::ignore = fs::remove(entry.temporary);
        }
    }

private:
    struct Staged {
        StringRef path;
        std::string destination;
        std::string temporary;
    };

    void check(StringRef path, std::error_code error) {
        if (error)
            diagnostics.report({}, CannotWrite, path, error.message());
    }

    bool handlesSignals;
    Diagnostics &diagnostics;
    std::vector<Staged> staged;
};

} // namespace

void writeOutputs(llvm::ArrayRef<OutputFile> outputs, llvm::ArrayRef<std::string> inputs, bool handlesSignals,
                  Diagnostics &diagnostics) {
    Transaction transaction(handlesSignals, diagnostics);
    for (const OutputFile &output : outputs)
        if (!isStream(output.path))
            transaction.stage(output, inputs);
    for (const OutputFile &output : outputs)
        if (isStream(output.path) && !diagnostics.hasErrors())
            transaction.writeStream(output);
    transaction.finish();
}

} // namespace weft
