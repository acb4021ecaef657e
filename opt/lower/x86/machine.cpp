// LLVM's X86 back end.
#include "opt/analysis/registry.h"
#include "opt/lower/x86/passes.h"
#include "opt/pipeline.h"

#include <llvm-c/Target.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/TimeProfiler.h>

namespace weft {
namespace {

using namespace lower::x86;

const llvm::Target &registerBackEnd() {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    std::string error;
    return *llvm::TargetRegistry::lookupTarget(llvm::Triple(kTriple), error);
}

/// A pass of weft's on machine instructions.
struct MachinePassRow {
    llvm::StringLiteral name;
    /// The pass of LLVM's that it runs just before.
    llvm::StringLiteral before;
    MachinePass *run;
};

constexpr MachinePassRow kMachinePasses[] = {
    {"correct-ternary-logic", "finalize-isel", correctTernaryLogic},
    {"keep-mask-extensions", "finalize-isel", keepMaskExtensions},
    {"widen-constants", "finalize-isel", widenConstants},
    {"keep-masked-loads", "peephole-opt", keepMaskedLoads},
    {"keep-probes-at-entry", "prologepilog", keepProbesAtEntry},
    {"probe-by-loads", "postrapseudos", probeByLoads},
    {"keep-live-masks", "x86-compress-evex", keepLiveMasks},
    {"align-loops", "stack-frame-layout", alignLoops},
};

/// A row in the form that LLVM's pass manager takes.
class MachinePassAdaptor : public llvm::MachineFunctionPass {
public:
    explicit MachinePassAdaptor(const MachinePassRow &row) : MachineFunctionPass(identity), row(row) {}

    llvm::StringRef getPassName() const override { return row.name; }

protected:
    bool runOnMachineFunction(llvm::MachineFunction &function) override { return row.run(function); }

    void getAnalysisUsage(llvm::AnalysisUsage &usage) const override {
        usage.setPreservesCFG();
        MachineFunctionPass::getAnalysisUsage(usage);
    }

private:
    /// LLVM tells passes apart by the address of such a variable.
    char identity = 0;
    const MachinePassRow &row;
};

/// The back end's passes with weft's among them.
///
/// Constants are not hoisted if a function is huge. Each would then be live in each block of its loop, which takes
/// quadratic time, and there would be no registers to keep them in.
class BackEndPasses : public llvm::legacy::PassManager {
public:
    explicit BackEndPasses(const llvm::Module &module)
        : hoists(llvm::all_of(module, [](const llvm::Function &function) { return function.size() <= kMostBlocks; })) {}

    void add(llvm::Pass *pass) override {
        if (const llvm::PassInfo *info = llvm::Pass::lookupPassInfo(pass->getPassID()))
            for (const MachinePassRow &row : kMachinePasses)
                if (row.before == info->getPassArgument())
                    PassManager::add(new MachinePassAdaptor(row));
        if (hoists || pass->getPassID() != &llvm::EarlyMachineLICMID)
            PassManager::add(pass);
        else
            delete pass;
    }

private:
    static constexpr size_t kMostBlocks = 2000;
    bool hoists;
};

/// With AVX-512, the instruction selector of -O0 cannot pass a `<1 x i1>`.
bool passesVectorOfOneBool(const llvm::Module &module) {
    llvm::Type *type = llvm::FixedVectorType::get(llvm::Type::getInt1Ty(module.getContext()), 1);
    return llvm::any_of(module, [&](const llvm::Function &function) {
        return llvm::is_contained(function.getFunctionType()->params(), type);
    });
}

} // namespace

MachineDescription describeMachine(const Target &target, const Settings &settings) {
    llvm::TargetOptions options;
    options.AllowFPOpFusion = settings.fusedMultiplyAdd ? llvm::FPOpFusion::Standard : llvm::FPOpFusion::Strict;
    options.FunctionSections = settings.functionSections;
    options.UseInitArray = true;
    options.MCOptions.AsmVerbose = true;
    const auto level = settings.optLevel == 0 ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Default;
    return {target.cpu, target.featureString(), level, llvm::CodeModel::Small, options};
}

std::unique_ptr<llvm::TargetMachine> createMachine(const MachineDescription &description) {
    static const llvm::Target &backEnd = registerBackEnd();
    const auto &[cpu, features, level, codeModel, options] = description;
    return std::unique_ptr<llvm::TargetMachine>(backEnd.createTargetMachine(
        llvm::Triple(kTriple), cpu, features, options, llvm::Reloc::PIC_, codeModel, level));
}

void emitMachineCode(llvm::Module &module, llvm::TargetMachine &machine, llvm::CodeGenFileType kind,
                     llvm::raw_pwrite_stream &out) {
    const llvm::TimeTraceScope scope("Back end");
    if (machine.getOptLevel() == llvm::CodeGenOptLevel::None && passesVectorOfOneBool(module))
        machine.setOptLevel(llvm::CodeGenOptLevel::Less);
    BackEndPasses passes(module);
    passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
    machine.addPassesToEmitFile(passes, out, /*DwoOut=*/nullptr, kind);
    passes.run(module);
}

} // namespace weft
