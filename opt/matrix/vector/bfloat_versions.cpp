#include "opt/matrix/vector/bfloat_versions.h"

#include "opt/ir/signatures.h"
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/ir/routines.h"
#include "target/libc_calls.h"
#include "target/x86/cpuid.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::matrix {
namespace {

using namespace llvm;

constexpr StringLiteral kFeature = "avx512bf16";

enum Answer : std::uint8_t { NotAsked, Absent, Present };

Value *emitCpuHasFeature(IRBuilderBase &builder) {
    Type *word = builder.getInt32Ty();
    auto *type = FunctionType::get(StructType::get(word, word, word, word), {word, word}, /*isVarArg=*/false);
    const auto eaxOfLeaf7 = [&](unsigned subleaf) {
        Value *words = builder.CreateCall(
            InlineAsm::get(type, "cpuid", "={ax},={bx},={cx},={dx},{ax},{cx}", /*hasSideEffects=*/true),
            {builder.getInt32(7), builder.getInt32(subleaf)});
        return builder.CreateExtractValue(words, 0);
    };
    // Every CPU with AVX-512 has leaf 7, whose first subleaf gives the last.
    Value *hasSubleaf = builder.CreateIsNotNull(eaxOfLeaf7(0));
    const auto *row = find_if(x86::kRequirements, [](const x86::Requirement &row) { return row.feature == kFeature; });
    return builder.CreateAnd(hasSubleaf, builder.CreateIsNotNull(builder.CreateAnd(eaxOfLeaf7(1), row->bits)));
}

/// WEFT_MAX_ISA may name an instruction set that lacks the feature.
Value *emitUserAllowsFeature(IRBuilderBase &builder) {
    Value *limit = callC(builder, "getenv", builder.getPtrTy(), builder.CreateGlobalString("WEFT_MAX_ISA"));
    Value *allows = builder.getTrue();
    const auto compare = [&] {
        for (const InstructionSet &set : instructionSets())
            if (set.isa >= Isa::Avx512Skx && set.isa < Isa::Avx512Spr)
                allows = builder.CreateAnd(
                    allows, builder.CreateIsNotNull(callC(builder, "strcmp", builder.getInt32Ty(),
                                                          {limit, builder.CreateGlobalString(set.name)})));
    };
    emitIf(builder, builder.CreateIsNotNull(limit), compare, nullptr, allows);
    return allows;
}

/// Threads that race here work out the same answer, so they need no lock.
Value *emitMayUseFeature(IRBuilderBase &builder) {
    Module &module = *builder.GetInsertBlock()->getModule();
    constexpr StringLiteral kName = "weft.matrix.has_bf16";
    GlobalVariable *saved = module.getOrInsertGlobal(kName, builder.getInt8Ty(), [&] {
        return new GlobalVariable(module, builder.getInt8Ty(), /*isConstant=*/false, GlobalValue::InternalLinkage,
                                  builder.getInt8(NotAsked), kName);
    });
    const auto read = [&] {
        LoadInst *answer = builder.CreateLoad(builder.getInt8Ty(), saved);
        answer->setAtomic(AtomicOrdering::Monotonic);
        return answer;
    };
    emitIf(builder, builder.CreateICmpEQ(read(), builder.getInt8(NotAsked)), [&] {
        callRoutine(builder, "weft.matrix.find_bf16", {}, [&](IRBuilderBase &inside, ArrayRef<Value *>) {
            Value *has = emitCpuHasFeature(inside);
            has = inside.CreateAnd(has, emitUserAllowsFeature(inside));
            inside.CreateStore(inside.CreateSelect(has, inside.getInt8(Present), inside.getInt8(Absent)), saved)
                ->setAtomic(AtomicOrdering::Monotonic);
        });
    });
    return builder.CreateICmpEQ(read(), builder.getInt8(Present));
}

} // namespace

std::optional<Target> withBFloatDot(const PassContext &context) {
    const Settings &settings = context.settings;
    if (settings.symbolSuffix.empty() || settings.optLevel == 0 || settings.reproducible ||
        !context.target.has("avx512vl") || context.target.has(kFeature))
        return std::nullopt;
    Target target = context.target;
    target.features[kFeature] = true;
    return target;
}

Function *addBFloatVersion(Function &function, const Target &target) {
    ValueToValueMapTy copies;
    Function *copy = CloneFunction(&function, copies);
    copy->setName(function.getName() + ".bf16");
    copy->setLinkage(GlobalValue::InternalLinkage);
    copy->addFnAttr("target-features", target.featureString());

    BasicBlock &entry = function.getEntryBlock();
    // Whatever is left after the test would be allocated anew by each call.
    for (Instruction &local : make_early_inc_range(entry))
        if (isa<AllocaInst>(local) && cast<AllocaInst>(local).isStaticAlloca())
            local.moveBefore(entry.begin());
    IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    DebugLoc position;
    if (DISubprogram *scope = function.getSubprogram())
        position = DILocation::get(function.getContext(), scope->getLine(), 0, scope);
    builder.SetCurrentDebugLocation(position);
    Value *mayUse = emitMayUseFeature(builder);
    Instruction *end = SplitBlockAndInsertIfThen(mayUse, builder.GetInsertPoint(), /*Unreachable=*/true);
    builder.SetInsertPoint(end);
    builder.SetCurrentDebugLocation(position);
    ir::returnFromCopy(builder, *copy);
    end->eraseFromParent();
    return copy;
}

} // namespace weft::matrix
