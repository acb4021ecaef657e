// Each program runs in a process of its own, with every buffer cut to what it touches and put against a page that
// faults: first the page after it, then the page before. A buffer that it does not write is read-only.
#include "tests/random/trial.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace weft::random {
namespace {

using Kernel = void (*)(void *, void *, void *, void *, void *, void *, int, int, int, int);

constexpr size_t kPage = 4096;
constexpr size_t kGuard = 256 * kPage;
constexpr std::uint8_t kFiller = 0xa5;
constexpr unsigned kSecondsToRun = 10;
constexpr unsigned kSecondsToCompile = 300;

/// A copy of an image between guards. It lasts until the process ends.
class Placement {
public:
    Placement(const Image &image, bool isAtEnd) : image(image), size(llvm::alignTo(image.before.size(), kPage)) {
        pages = static_cast<std::uint8_t *>(
                    mmap(nullptr, size + 2 * kGuard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) +
                kGuard;
        data = isAtEnd ? pages + size - image.before.size() : pages;
        mprotect(pages, size, PROT_READ | PROT_WRITE);
        std::memset(pages, kFiller, size);
        llvm::copy(image.before, data);
        if (!image.isWritten)
            mprotect(pages, size, PROT_READ);
    }

    void *pointer() const { return data - image.start; }

    /// The first byte that is not as it should be, in words, or nothing.
    std::string findDifference(const Buffer &buffer) const {
        for (const std::uint8_t *byte = pages; byte != pages + size; ++byte) {
            const size_t index = byte - data;
            const std::uint8_t expected = index < image.after.size() ? image.after[index] : kFiller;
            if (*byte != expected && !(*byte == 0x80 && expected == 0 && isSignOfFloat(buffer, index)))
                return llvm::formatv("byte {0} (elements have {1}) is {2:x2}, not {3:x2}", byte - data + image.start,
                                     buffer.elementSize(), *byte, expected);
        }
        return "";
    }

private:
    /// The oracle has only one zero.
    static bool isSignOfFloat(const Buffer &buffer, size_t index) {
        for (const auto [field, type] : llvm::enumerate(buffer.fields))
            if (isFloating(type) && index % buffer.elementSize() + 1 == buffer.offsetOf(field + 1))
                return true;
        return false;
    }

    const Image &image;
    size_t size;
    std::uint8_t *pages = nullptr;
    std::uint8_t *data = nullptr;
};

/// Returns whether all is right. It keeps in `report` what it is doing, for when it crashes, or what is wrong.
bool runCalls(Kernel kernel, const Case &test, char *report) {
    const auto say = [&](const std::string &text) { report[text.copy(report, kPage - 1)] = 0; };
    for (const auto &[call, outcome] : llvm::zip_equal(test.program.calls, test.expected)) {
        for (const bool isAtEnd : {true, false}) {
            const std::string where = llvm::formatv("n={0} h={1} u={2} d={3}, buffers at the {4} of a page", call[0],
                                                    call[1], call[2], call[3], isAtEnd ? "end" : "start");
            say(where);
            llvm::SmallVector<Placement, kBuffers> buffers;
            for (const Image &image : outcome)
                buffers.emplace_back(image, isAtEnd);
            kernel(buffers[0].pointer(), buffers[1].pointer(), buffers[2].pointer(), buffers[3].pointer(),
                   buffers[4].pointer(), buffers[5].pointer(), call[0], call[1], call[2], call[3]);
            for (const auto [id, buffer] : llvm::enumerate(buffers)) {
                const std::string difference = buffer.findDifference(test.program.buffers[id]);
                if (!difference.empty()) {
                    say(llvm::formatv("b{0}: {1}, with {2}", id, difference, where));
                    return false;
                }
            }
        }
    }
    return true;
}

Verdict run(Kernel kernel, const Case &test) {
    auto *report = static_cast<char *>(mmap(nullptr, kPage, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    const pid_t child = fork();
    if (child < 0)
        llvm::reportFatalUsageError("cannot start a process");
    if (child == 0) {
        // A sanitizer would catch the fault, and exit.
        std::signal(SIGSEGV, SIG_DFL);
        alarm(kSecondsToRun);
        _exit(runCalls(kernel, test, report) ? 0 : 1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    Verdict verdict;
    if (WIFSIGNALED(status))
        verdict = {Verdict::Crashed, std::string(strsignal(WTERMSIG(status))) + ", with " + report};
    else if (status != 0)
        verdict = {Verdict::Wrong, report};
    munmap(report, kPage);
    return verdict;
}

/// Runs a compiler or a linker.
Verdict execute(std::vector<llvm::StringRef> command, const Build &build) {
    const std::string log = build.folder + "/log";
    if (llvm::sys::fs::remove(log))
        llvm::reportFatalUsageError("cannot replace " + llvm::Twine(log));
    const int status =
        llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt, {std::nullopt, log, log}, kSecondsToCompile);
    if (status == 0)
        return {};
    const auto output = llvm::MemoryBuffer::getFile(log);
    return {status == 1 ? Verdict::Refused : Verdict::CompilerCrashed,
            llvm::formatv("{0} failed: {1}", command.front(), output ? (*output)->getBuffer().split('\n').first : "")};
}

Verdict compile(llvm::ArrayRef<Case> cases, const Build &build, const std::string &library) {
    const std::string source = build.folder + "/programs.ispc";
    const std::string object = build.folder + "/programs.o";
    llvm::cantFail(llvm::writeToOutput(source, [&](llvm::raw_ostream &out) {
        for (const Case &test : cases)
            out << print(test.program);
        return llvm::Error::success();
    }));
    std::vector<llvm::StringRef> command = {build.compiler, source, "--pic", "--woff", "-o", object};
    llvm::append_range(command, build.flags);
    const Verdict verdict = execute(command, build);
    return verdict.kind != Verdict::Right ? verdict : execute({build.linker, "-shared", object, "-o", library}, build);
}

} // namespace

std::vector<Verdict> tryCases(llvm::ArrayRef<Case> cases, const Build &build) {
    const std::string path = build.folder + "/programs.so";
    Verdict whole = compile(cases, build, path);
    void *library = whole.kind == Verdict::Right ? dlopen(path.c_str(), RTLD_NOW) : nullptr;
    if (whole.kind == Verdict::Right && !library)
        whole = {Verdict::Refused, dlerror()};

    std::vector<Verdict> verdicts;
    for (const Case &test : cases) {
        if (library)
            verdicts.push_back(run(reinterpret_cast<Kernel>(dlsym(library, test.program.name().c_str())), test));
        else
            verdicts.push_back(cases.size() == 1 ? whole : tryCases(test, build).front());
    }
    if (library)
        dlclose(library);
    else if (llvm::all_of(verdicts, [](const Verdict &verdict) { return verdict.kind == Verdict::Right; }))
        verdicts.front() = {whole.kind, "only together with the next programs, " + whole.detail};
    return verdicts;
}

} // namespace weft::random
