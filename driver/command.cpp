#include "driver/command.h"

#include "compiler/compilation.h"
#include "driver/invocation.h"
#include "driver/outputs.h"
#include "driver/words.h"

#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/TimeProfiler.h>

#include <mutex>

namespace weft {
namespace {

/// While it lives, LLVM records the time of this thread and of the compilation's.
class TimeTrace {
public:
    explicit TimeTrace(const Invocation &invocation) : path(invocation.timeTrace) {
        llvm::timeTraceProfilerInitialize(invocation.timeTraceGranularity, "weft");
    }
    ~TimeTrace() { llvm::timeTraceProfilerCleanup(); }

    OutputFile file() const {
        OutputFile trace{path};
        llvm::raw_svector_ostream out(trace.contents);
        llvm::timeTraceProfilerWrite(out);
        return trace;
    }

private:
    /// LLVM has one list of traced threads for the whole process.
    static inline std::mutex oneAtATime;
    std::lock_guard<std::mutex> lock{oneAtATime};
    std::string path;
};

/// `inputs` are the files that have been read so far.
bool compileAndWrite(const Invocation &invocation, std::vector<std::string> inputs, bool ownsProcess,
                     Diagnostics &diagnostics, llvm::raw_ostream &messages) {
    std::optional<TimeTrace> trace;
    if (!invocation.timeTrace.empty())
        trace.emplace(invocation);
    auto compilation = std::make_unique<Compilation>(invocation);
    const bool hasCompiled = compilation->run();
    for (const Message &message : compilation->messages())
        messages << message.rendered;
    if (hasCompiled) {
        std::vector<OutputFile> outputs = compilation->outputs();
        if (trace)
            outputs.push_back(trace->file());
        llvm::append_range(inputs, compilation->filesRead());
        if (llvm::is_contained(invocation.inputs, kStandardStream))
            inputs.emplace_back("/dev/stdin");
        writeOutputs(outputs, inputs, /*handlesSignals=*/ownsProcess, diagnostics);
    }
    if (ownsProcess)
        llvm::BuryPointer(std::move(compilation));
    return hasCompiled && !diagnostics.hasErrors();
}

} // namespace

bool runCommand(llvm::ArrayRef<const char *> words, bool ownsProcess) {
    llvm::BumpPtrAllocator allocator;
    llvm::StringSaver saver(allocator);
    llvm::SmallVector<const char *, 32> allWords(words);
    if (const char *more = std::getenv("ISPC_ARGS"))
        llvm::cl::TokenizeGNUCommandLine(more, saver, allWords);

    const ParsedWords parsed(allWords);
    llvm::raw_null_ostream discarded;
    llvm::raw_ostream &messages =
        parsed.arguments.hasArg(option::Quiet) ? static_cast<llvm::raw_ostream &>(discarded) : llvm::errs();
    Diagnostics diagnostics(readDiagnosticOptions(parsed.arguments), messages);
    if (!parsed.check(diagnostics))
        return false;

    OutputFile answer{kStandardStream.str()};
    if (llvm::raw_svector_ostream out(answer.contents); parsed.table.answerQuery(parsed.arguments, out)) {
        writeOutputs(answer, {}, /*handlesSignals=*/ownsProcess, diagnostics);
        return !diagnostics.hasErrors();
    }
    const std::optional<Invocation> invocation = readInvocation(parsed, diagnostics);
    return invocation && compileAndWrite(*invocation, parsed.responseFiles, ownsProcess, diagnostics, messages);
}

} // namespace weft
