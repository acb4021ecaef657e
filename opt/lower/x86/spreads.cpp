// fence-spreads: on AVX-512, hides a shuffle that spreads lanes apart from the shuffles that use it.
//
//     s = shufflevector <16 x i32> v, <0, poison, 1, poison, ...>
//     shufflevector s, ...                                            =>   shufflevector (fence s), ...
//
// LLVM 22 turns the first shuffle into an extension to lanes of twice the size. If lowering the second leaves only the
// lower half of that in use, it narrows the extension to a form that it has no instruction for, and stops with "Cannot
// select: zero_extend_vector_inreg".
#include "opt/lower/x86/fence.h"
#include "opt/lower/x86/passes.h"

#include <llvm/IR/InstIterator.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;

constexpr unsigned kRegisterBits = 512;

bool isShuffled(const Value *value) {
    return any_of(value->users(), [](const User *user) {
        return isa<ShuffleVectorInst>(user) || (isa<BitCastInst, FreezeInst>(user) && isShuffled(user));
    });
}

/// Whether `picks` has several values, all in even lanes, and further apart than they were in the source.
bool spreadsApart(ArrayRef<int> picks) {
    SmallVector<int> used;
    for (const auto [lane, pick] : enumerate(picks))
        if (pick >= 0)
            used.push_back(static_cast<int>(lane));
    return used.size() > 1 && all_of(used, [](int lane) { return lane % 2 == 0; }) &&
           picks[used[1]] - picks[used[0]] < used[1] - used[0];
}

bool isSpread(const Instruction &instruction) {
    const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
    const unsigned laneBits = instruction.getType()->getScalarSizeInBits();
    if (!shuffle || !is_contained({8U, 16U, 32U}, laneBits))
        return false;
    const unsigned lanes = kRegisterBits / laneBits;
    for (ArrayRef<int> mask = shuffle->getShuffleMask(); mask.size() >= lanes; mask = mask.drop_front(lanes))
        if (spreadsApart(mask.take_front(lanes)))
            return true;
    return false;
}

} // namespace

bool fenceSpreads(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    if (context.target.vectorBits() < kRegisterBits)
        return false;
    SmallVector<Instruction *> spreads;
    for (Instruction &instruction : instructions(function))
        if (isSpread(instruction) && isShuffled(&instruction))
            spreads.push_back(&instruction);
    for (Instruction *spread : spreads)
        fenceResult(*spread);
    return !spreads.empty();
}

} // namespace weft::lower::x86
