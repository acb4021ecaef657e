// fence-byte-shuffles: on AVX-512, hides the source of a shuffle of the bytes of one register.
//
//     shufflevector <64 x i8> v, <0, 0, 0, 1, 1, 1, ...>   =>   shufflevector (fence v), <0, 0, 0, 1, 1, 1, ...>
//
// LLVM 22 splits such a shuffle into one across the register's 16-byte blocks and one within them
// (`lowerShuffleAsLanePermuteAndPermute`). If the source is the result of arithmetic, splitting the first again can
// lead back to where it began, so that the back end never finishes (llvm/llvm-project#224266).
#include "opt/ir/vectors.h"
#include "opt/lower/x86/fence.h"
#include "opt/lower/x86/passes.h"

#include <llvm/ADT/SmallSet.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;

constexpr int kRegisterBytes = 64;
constexpr int kBlockBytes = 16;

/// Whether the back end treats one register's `picks` as a general shuffle of bytes. Broadcasts, shuffles of whole
/// words, and shuffles within blocks each have a lowering of their own.
bool movesBytesAcrossBlocks(ArrayRef<int> picks, int sourceBytes) {
    SmallVector<int> words;
    if (getSplatIndex(picks) >= 0 || widenShuffleMaskElts(2, picks, words))
        return false;
    return any_of(seq(kRegisterBytes), [&](int lane) {
        return picks[lane] >= 0 && picks[lane] % sourceBytes % kRegisterBytes / kBlockBytes != lane / kBlockBytes;
    });
}

bool readsOneRegister(ArrayRef<int> picks, int sourceBytes) {
    // Which source, and which register of it.
    SmallSet<std::pair<int, int>, 2> registers;
    for (const int pick : picks)
        if (pick >= 0)
            registers.insert({pick / sourceBytes, pick % sourceBytes / kRegisterBytes});
    return registers.size() == 1;
}

bool mayHang(const ShuffleVectorInst &shuffle) {
    if (!shuffle.getType()->isIntOrIntVectorTy(8))
        return false;
    const auto sourceBytes = static_cast<int>(lanesOf(shuffle.getOperand(0)));
    for (ArrayRef<int> mask = shuffle.getShuffleMask(); mask.size() >= kRegisterBytes;
         mask = mask.drop_front(kRegisterBytes)) {
        const ArrayRef<int> picks = mask.take_front(kRegisterBytes);
        if (movesBytesAcrossBlocks(picks, sourceBytes) && readsOneRegister(picks, sourceBytes))
            return true;
    }
    return false;
}

} // namespace

bool fenceByteShuffles(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    if (context.target.vectorBits() < 8 * kRegisterBytes)
        return false;
    SmallVector<ShuffleVectorInst *> shuffles;
    for (Instruction &instruction : instructions(function))
        if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction); shuffle && mayHang(*shuffle))
            shuffles.push_back(shuffle);
    for (ShuffleVectorInst *shuffle : shuffles)
        fenceSources(*shuffle, 8 * kRegisterBytes);
    return !shuffles.empty();
}

} // namespace weft::lower::x86
