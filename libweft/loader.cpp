// Each object has an ORC session of its own. So objects share no names and no locks, and ending the session frees all
// that the object had.
#include "libweft/loader.h"

#include "libweft/debugger.h"
#include "libweft/profiler.h"

#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/EHFrameRegistrationPlugin.h>
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>

namespace weft::library {
namespace {

namespace orc = llvm::orc;
using llvm::object::SymbolRef;

/// Runs a function once the sections have their addresses.
class AfterAllocation : public orc::ObjectLinkingLayer::Plugin {
public:
    explicit AfterAllocation(std::function<void(llvm::jitlink::LinkGraph &)> run) : run(std::move(run)) {}

    void modifyPassConfig(orc::MaterializationResponsibility &, llvm::jitlink::LinkGraph &,
                          llvm::jitlink::PassConfiguration &passes) override {
        passes.PostAllocationPasses.emplace_back([this](llvm::jitlink::LinkGraph &graph) {
            run(graph);
            return llvm::Error::success();
        });
    }
    llvm::Error notifyFailed(orc::MaterializationResponsibility &) override { return llvm::Error::success(); }
    llvm::Error notifyRemovingResources(orc::JITDylib &, orc::ResourceKey) override { return llvm::Error::success(); }
    void notifyTransferringResources(orc::JITDylib &, orc::ResourceKey, orc::ResourceKey) override {}

private:
    std::function<void(llvm::jitlink::LinkGraph &)> run;
};

class Session : public LoadedObject {
public:
    explicit Session(std::unique_ptr<orc::ExecutorProcessControl> process) : session(std::move(process)) {
        session.setErrorReporter([this](llvm::Error error) { cause = llvm::toString(std::move(error)); });
    }

    ~Session() override {
        debugged.reset();
        llvm::consumeError(session.endSession());
    }

    llvm::Error link(const Object &object, const Symbols &imports) {
        auto unwinding = orc::EHFrameRegistrationPlugin::Create(session);
        if (!unwinding)
            return unwinding.takeError();
        linker.addPlugin(std::move(*unwinding));
        Symbols sections;
        const auto placement = std::make_shared<AfterAllocation>([&](llvm::jitlink::LinkGraph &graph) {
            for (const llvm::jitlink::Section &section : graph.sections())
                sections[section.getName()] = llvm::jitlink::SectionRange(section).getStart().toPtr<void *>();
            writePerfMap(graph);
        });
        linker.addPlugin(placement);
        addJitdumpPlugins(linker);
        llvm::Error error = materialise(object, imports);
        linker.removePlugin(*placement);
        if (error) {
            // The look-up only says that it failed.
            const std::string failure = llvm::toString(std::move(error));
            return llvm::createStringError(cause.empty() ? failure : cause);
        }
        debugged.emplace(object, sections);
        return llvm::Error::success();
    }

private:
    llvm::Error materialise(const Object &object, const Symbols &imports) {
        orc::JITDylib &library = session.createBareJITDylib("program");
        orc::SymbolMap outside;
        for (const auto &[name, address] : imports)
            outside[session.intern(name)] = orc::ExecutorSymbolDef::fromPtr(address, llvm::JITSymbolFlags::Exported);
        if (llvm::Error error = library.define(orc::absoluteSymbols(std::move(outside))))
            return error;
        if (llvm::Error error =
                linker.add(library, llvm::MemoryBuffer::getMemBufferCopy(object.getData(), object.getFileName())))
            return error;

        orc::SymbolLookupSet defined;
        for (const SymbolRef &symbol : object.symbols())
            if ((llvm::cantFail(symbol.getFlags()) & (SymbolRef::SF_Global | SymbolRef::SF_Undefined)) ==
                SymbolRef::SF_Global)
                defined.add(session.intern(llvm::cantFail(symbol.getName())));
        llvm::Expected<orc::SymbolMap> found =
            session.lookup({{&library, orc::JITDylibLookupFlags::MatchAllSymbols}}, std::move(defined));
        if (!found)
            return found.takeError();
        for (const auto &[name, definition] : *found)
            symbols[*name] = definition.getAddress().toPtr<void *>();
        return llvm::Error::success();
    }

    std::string cause;
    orc::ExecutionSession session;
    orc::ObjectLinkingLayer linker{session};
    std::optional<DebuggedObject> debugged;
};

} // namespace

llvm::Expected<std::unique_ptr<LoadedObject>> LoadedObject::load(const Object &object, const Symbols &imports) {
    auto process = orc::SelfExecutorProcessControl::Create();
    if (!process)
        return process.takeError();
    auto session = std::make_unique<Session>(std::move(*process));
    if (llvm::Error error = session->link(object, imports))
        return error;
    return session;
}

} // namespace weft::library
