// Each program runs in a process of its own. Each call is made twice: with the buffers against the page after them, and
// against the page before.
#include "tests/random/trial.h"

#include "tests/random/compare.h"
#include "tests/random/placement.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xmmintrin.h>

namespace weft::random {
namespace {

using Kernel = void (*)(void *, void *, void *, void *, void *, void *, void *, void *, int, int, int, int, int);
using Placements = llvm::SmallVector<Placement, kBuffers>;

constexpr unsigned kSecondsToRun = 30;

/// Values of MXCSR. In each, every exception is masked and no flag is raised.
constexpr unsigned kUsualEnvironment = _MM_MASK_MASK;
constexpr unsigned kOtherEnvironments[] = {_MM_MASK_MASK | _MM_ROUND_UP, _MM_MASK_MASK | _MM_ROUND_DOWN,
                                           _MM_MASK_MASK | _MM_ROUND_TOWARD_ZERO | _MM_FLUSH_ZERO_ON};

/// Memory that the child shares with its parent, which holds what the child is doing in case it crashes, and at the end
/// what was wrong.
struct Report {
    Verdict::Kind kind;
    char detail[512];

    void set(const Verdict &verdict) {
        kind = verdict.kind;
        detail[verdict.detail.copy(detail, sizeof detail - 1)] = 0;
    }
};

/// Returns MXCSR as the kernel leaves it.
unsigned invoke(Kernel kernel, const Program &program, const Call &call, const Placements &buffers,
                unsigned environment) {
    const auto view = [&](unsigned id) { return buffers[program.views[id].buffer].pointer(); };
    const auto [length, height, small, divisor, giant] = call.arguments;
    _mm_setcsr(environment);
    kernel(view(0), view(1), view(2), view(3), view(4), view(5), view(6), view(7), length, height, small, divisor,
           giant);
    const unsigned after = _mm_getcsr();
    _mm_setcsr(kUsualEnvironment);
    return after;
}

/// `earlier` is what another back end's code left in the buffer, if there is one.
Verdict checkBuffer(const Buffer &buffer, const Image &image, const Placement &actual, const Placement *earlier,
                    bool mayFuse) {
    if (const std::optional<std::int64_t> offset = actual.findDeadCanary())
        return {Verdict::Wrong, llvm::formatv("byte {0}, outside the buffer, was written", *offset)};
    if (std::string fault = findWrongByte(buffer, image, actual.bytes(), mayFuse); !fault.empty())
        return {Verdict::Wrong, fault};
    if (std::string fault = findUnevenValues(image, actual.bytes()); !fault.empty())
        return {Verdict::Uneven, fault};
    if (std::string fault = earlier ? findDifferentValues(image, earlier->bytes(), actual.bytes()) : ""; !fault.empty())
        return {Verdict::BackEndsDiffer, fault};
    return {};
}

Verdict runCall(llvm::ArrayRef<Kernel> kernels, const Case &test, unsigned index, bool isAtEnd, bool mayFuse,
                Report &report) {
    const Program &program = test.program;
    const Call &call = program.calls[index];
    const unsigned environment = program.isIntegerOnly && isAtEnd
                                     ? kOtherEnvironments[(program.seed + index) % std::size(kOtherEnvironments)]
                                     : kUsualEnvironment;
    Placements earlier;
    for (const Kernel kernel : kernels) {
        const auto [length, height, small, divisor, giant] = call.arguments;
        const std::string where =
            llvm::formatv(", with n={0} h={1} u={2} d={3} g={4}, MXCSR {5:x}, {6}buffers at the {7} of a page{8}",
                          length, height, small, divisor, giant, environment, call.isFlat ? "flat " : "",
                          isAtEnd ? "end" : "start", earlier.empty() ? "" : ", through the back end of -O0");
        report.set({Verdict::Crashed, where});

        Placements buffers;
        for (const Image &image : test.expected[index])
            buffers.emplace_back(image, isAtEnd);
        const unsigned after = invoke(kernel, program, call, buffers, environment);
        for (unsigned id = 0; id < kBuffers; ++id) {
            const Verdict verdict = checkBuffer(program.buffers[id], test.expected[index][id], buffers[id],
                                                earlier.empty() ? nullptr : &earlier[id], mayFuse);
            if (verdict.failed())
                return {verdict.kind, llvm::formatv("b{0}: {1}{2}", id, verdict.detail, where)};
        }
        if (program.isIntegerOnly && after != environment)
            return {Verdict::ChangedEnvironment, llvm::formatv("integer code left MXCSR at {0:x}{1}", after, where)};
        earlier = std::move(buffers);
    }
    return {};
}

Verdict runCalls(llvm::ArrayRef<Kernel> kernels, const Case &test, bool mayFuse, Report &report) {
    for (unsigned index = 0; index < test.program.calls.size(); ++index)
        for (const bool isAtEnd : {true, false})
            if (Verdict verdict = runCall(kernels, test, index, isAtEnd, mayFuse, report); verdict.failed())
                return verdict;
    return {};
}

Verdict runInChild(llvm::ArrayRef<Kernel> kernels, const Case &test, bool mayFuse) {
    auto *report =
        static_cast<Report *>(mmap(nullptr, sizeof(Report), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    const pid_t child = report == MAP_FAILED ? -1 : fork();
    if (child < 0)
        llvm::reportFatalUsageError("cannot start a process");
    if (child == 0) {
        // A sanitizer would catch the fault, and exit.
        std::signal(SIGSEGV, SIG_DFL);
        alarm(kSecondsToRun);
        report->set(runCalls(kernels, test, mayFuse, *report));
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    Verdict verdict{report->kind, report->detail};
    if (status != 0)
        verdict = {Verdict::Crashed, (WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "Exited") + verdict.detail};
    munmap(report, sizeof(Report));
    return verdict;
}

} // namespace

std::vector<Verdict> tryCases(llvm::ArrayRef<Case> cases, const Tools &tools, const Configuration &configuration) {
    std::vector<std::string> paths;
    Verdict whole = compile(cases, tools, configuration, paths);
    std::vector<void *> libraries;
    for (const std::string &path : paths) {
        if (void *library = whole.failed() ? nullptr : dlopen(path.c_str(), RTLD_NOW))
            libraries.push_back(library);
        else if (!whole.failed())
            whole = {Verdict::Refused, dlerror()};
    }

    std::vector<Verdict> verdicts;
    for (const Case &test : whole.failed() ? llvm::ArrayRef<Case>() : cases) {
        const auto kernels = llvm::map_to_vector(libraries, [&](void *library) {
            return reinterpret_cast<Kernel>(dlsym(library, test.program.name().c_str()));
        });
        verdicts.push_back(runInChild(kernels, test, configuration.mayFuse()));
    }
    llvm::for_each(libraries, dlclose);
    if (!whole.failed())
        return verdicts;

    for (const Case &test : cases)
        verdicts.push_back(cases.size() == 1 ? whole : tryCases(test, tools, configuration).front());
    if (llvm::none_of(verdicts, [](const Verdict &verdict) { return verdict.failed(); }))
        verdicts.front() = {whole.kind, "only together with the next programs, " + whole.detail};
    return verdicts;
}

} // namespace weft::random
