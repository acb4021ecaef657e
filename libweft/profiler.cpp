#include "libweft/profiler.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/ExecutionEngine/Orc/Debugging/DebugInfoSupport.h>
#include <llvm/ExecutionEngine/Orc/Debugging/PerfSupportPlugin.h>
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>
#include <llvm/ExecutionEngine/Orc/Shared/PerfSharedStructs.h>
#include <llvm/ExecutionEngine/Orc/TargetProcess/JITLoaderPerf.h>
#include <llvm/Support/FormatVariadic.h>

#include <fcntl.h>
#include <unistd.h>

namespace weft::library {
namespace {

namespace orc = llvm::orc;

bool isWanted(llvm::StringRef form) {
    return form == secure_getenv("WEFT_PERF");
}

/// LLVM adds the size of an ELF header to each line's address, and then perf does so too.
orc::PerfJITDebugInfoRecord withoutHeaderOffset(orc::PerfJITDebugInfoRecord lines) {
    for (orc::PerfJITDebugEntry &entry : lines.Entries)
        entry.Addr -= sizeof(llvm::ELF::Elf64_Ehdr);
    return lines;
}

/// perf gives a table of lines to the function that follows it, and LLVM 22 writes all of an object's tables first. So
/// this takes the plug-in's records in place of LLVM's writer, and passes them on one function at a time.
orc::shared::CWrapperFunctionBuffer writeEachFunction(const char *data, size_t size) {
    using Writer = orc::shared::WrapperFunction<orc::shared::SPSError(orc::shared::SPSPerfJITRecordBatch)>;
    const auto write = [](const char *data, size_t size) {
        return orc::shared::WrapperFunctionBuffer(llvm_orc_registerJITLoaderPerfImpl(data, size));
    };
    const auto split = [&](const orc::PerfJITRecordBatch &batch) {
        for (const orc::PerfJITCodeLoadRecord &function : batch.CodeLoadRecords) {
            orc::PerfJITRecordBatch single{.CodeLoadRecords = {function}};
            for (const orc::PerfJITDebugInfoRecord &lines : batch.DebugInfoRecords)
                if (lines.CodeAddr == function.CodeAddr && !lines.Entries.empty())
                    single.DebugInfoRecords = {withoutHeaderOffset(lines)};
            // The program runs whether or not it can be profiled.
            llvm::Error failure = llvm::Error::success();
            llvm::cantFail(Writer::call(write, failure, single));
            llvm::consumeError(std::move(failure));
        }
        return llvm::Error::success();
    };
    return Writer::handle(data, size, split).release();
}

/// A process has one dump, which is open until the process ends.
struct Jitdump {
    orc::ExecutionSession session{llvm::cantFail(orc::SelfExecutorProcessControl::Create())};
    std::shared_ptr<orc::PerfSupportPlugin> plugin = std::make_shared<orc::PerfSupportPlugin>(
        session.getExecutorProcessControl(), orc::ExecutorAddr::fromPtr(llvm_orc_registerJITLoaderPerfStart),
        orc::ExecutorAddr::fromPtr(llvm_orc_registerJITLoaderPerfEnd), orc::ExecutorAddr::fromPtr(writeEachFunction),
        /*EmitDebugInfo=*/true,
        /*EmitUnwindInfo=*/false);
};

} // namespace

void writePerfMap(llvm::jitlink::LinkGraph &graph) {
    if (!isWanted("map"))
        return;
    std::string lines;
    for (const llvm::jitlink::Symbol *symbol : graph.defined_symbols())
        if (symbol->isCallable() && symbol->hasName())
            lines += llvm::formatv("{0:x-} {1:x-} {2}\n", symbol->getAddress().getValue(), symbol->getSize(),
                                   *symbol->getName());
    // Other threads and other JITs append to the same file, so the lines go in one write.
    const std::string path = llvm::formatv("/tmp/perf-{0}.map", getpid());
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    std::ignore = write(file, lines.data(), lines.size());
    close(file);
}

void addJitdumpPlugins(orc::ObjectLinkingLayer &linker) {
    if (!isWanted("jitdump"))
        return;
    static const Jitdump *const dump = new Jitdump;
    linker.addPlugin(std::make_shared<orc::DebugInfoPreservationPlugin>());
    linker.addPlugin(dump->plugin);
}

} // namespace weft::library
