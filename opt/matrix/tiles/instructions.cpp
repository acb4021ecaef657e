// The table of tile instructions, and calls to their builtins.
#include "opt/matrix/tiles/instructions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>

namespace weft::matrix {
namespace {

using namespace llvm;
using enum TileAction;

constexpr TileInstruction kInstructions[] = {
    {Builtin::AmxLoadConfig, LoadConfig, Intrinsic::x86_ldtilecfg, "amx-tile"},
    {Builtin::AmxStoreConfig, StoreConfig, Intrinsic::x86_sttilecfg, "amx-tile"},
    {Builtin::AmxRelease, Release, Intrinsic::x86_tilerelease, "amx-tile"},
    {Builtin::AmxZero, Zero, Intrinsic::x86_tilezero, "amx-tile"},
    {Builtin::AmxLoad, Load, Intrinsic::x86_tileloadd64, "amx-tile"},
    {Builtin::AmxLoadT1, Load, Intrinsic::x86_tileloaddt164, "amx-tile"},
    {Builtin::AmxStore, Store, Intrinsic::x86_tilestored64, "amx-tile"},
    {Builtin::AmxDpbssd, Multiply, Intrinsic::x86_tdpbssd, "amx-int8", ProductKind::S8S8},
    {Builtin::AmxDpbsud, Multiply, Intrinsic::x86_tdpbsud, "amx-int8", ProductKind::S8U8},
    {Builtin::AmxDpbusd, Multiply, Intrinsic::x86_tdpbusd, "amx-int8", ProductKind::U8S8},
    {Builtin::AmxDpbuud, Multiply, Intrinsic::x86_tdpbuud, "amx-int8", ProductKind::U8U8},
    {Builtin::AmxDpbf16ps, Multiply, Intrinsic::x86_tdpbf16ps, "amx-bf16", ProductKind::BFloat16},
    {Builtin::AmxDpfp16ps, Multiply, Intrinsic::x86_tdpfp16ps, "amx-fp16", ProductKind::Float16},
};

const TileInstruction *instructionOf(const Value &callOrDeclaration) {
    const std::optional<Builtin> builtin = builtinOf(&callOrDeclaration);
    const auto *found = find_if(kInstructions, [&](const TileInstruction &row) { return row.builtin == builtin; });
    return found == std::end(kInstructions) ? nullptr : found;
}

/// What the language's own statements call in the C library.
constexpr StringLiteral kPlainFunctions[] = {"printf",  "fflush", "flockfile",      "funlockfile",
                                             "dprintf", "abort",  "posix_memalign", "free"};

/// False if `instruction` calls code that cannot be seen and may use the tiles. Code that can be is added to `callees`.
bool isSafeOrFollowed(const Instruction &instruction, SmallSetVector<const Function *, 4> &callees) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (call && call->getIntrinsicID() != Intrinsic::not_intrinsic)
        return none_of(kInstructions,
                       [&](const TileInstruction &row) { return row.intrinsic == call->getIntrinsicID(); });
    if (!call || builtinOf(call) || isNoModRef(call->getMemoryEffects().getModRef(IRMemLocation::InaccessibleMem)))
        return true;
    const Function *callee = call->getCalledFunction();
    if (callee && callee->isDeclaration())
        return is_contained(kPlainFunctions, callee->getName());
    if (callee)
        callees.insert(callee);
    return callee != nullptr;
}

} // namespace

unsigned TileInstruction::tileOperands() const {
    if (action == Multiply)
        return 3;
    return action == Zero || action == Load || action == Store ? 1 : 0;
}

bool TileInstruction::runsInHardware(const PassContext &context) const {
    return hasHardwareTiles(context) && context.target.has(feature);
}

ArrayRef<TileInstruction> tileInstructions() {
    return kInstructions;
}

bool hasHardwareTiles(const PassContext &context) {
    return context.settings.amx != AmxMode::Vector && context.target.has("amx-tile");
}

bool matricesUseTiles(const Module &module, const PassContext &context, ProductKind kind) {
    const auto runsKind = [&](const TileInstruction &row) {
        return row.product == kind && row.runsInHardware(context);
    };
    const auto isCalledTileBuiltin = [](const Function &function) {
        return !function.use_empty() && instructionOf(function);
    };
    return (hasIntegerSums(kind) || !context.settings.reproducible) && any_of(kInstructions, runsKind) &&
           none_of(module, isCalledTileBuiltin);
}

SmallVector<unsigned, 3> TileCall::tiles() const {
    SmallVector<unsigned, 3> numbers;
    for (Value *operand : tileOperands())
        numbers.push_back(cast<ConstantInt>(operand)->getZExtValue());
    return numbers;
}

std::optional<TileCall> asTileCall(Instruction &instruction) {
    if (auto *call = dyn_cast<CallInst>(&instruction))
        if (const TileInstruction *row = instructionOf(*call))
            return TileCall{call, row};
    return std::nullopt;
}

SmallVector<TileCall> tileCallsIn(Function &function) {
    SmallVector<TileCall> calls;
    for (Instruction &instruction : instructions(function))
        if (const std::optional<TileCall> call = asTileCall(instruction))
            calls.push_back(*call);
    return calls;
}

SmallVector<Function *> functionsWithTileCalls(Module &module) {
    SmallPtrSet<Function *, 8> callers;
    for (Function &declaration : module)
        if (instructionOf(declaration))
            for (User *user : declaration.users())
                callers.insert(cast<Instruction>(user)->getFunction());
    SmallVector<Function *> ordered;
    for (Function &function : module)
        if (callers.contains(&function))
            ordered.push_back(&function);
    return ordered;
}

bool mayCallTileCode(const Instruction &instruction) {
    // So that a large program takes linear time.
    constexpr unsigned kMostInstructions = 5000;
    SmallSetVector<const Function *, 4> callees;
    if (!isSafeOrFollowed(instruction, callees))
        return true;
    unsigned seen = 0;
    for (size_t next = 0; next < callees.size(); ++next)
        for (const Instruction &inner : instructions(*callees[next])) {
            const std::optional<Builtin> builtin = builtinOf(&inner);
            const bool usesTiles =
                builtin && (infoOf(*builtin).family == Family::Tile || builtin == Builtin::MatrixProduct);
            if (usesTiles || ++seen > kMostInstructions || !isSafeOrFollowed(inner, callees))
                return true;
        }
    return false;
}

} // namespace weft::matrix
