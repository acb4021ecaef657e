// fill-byte-gaps: puts zeros in a shuffle of bytes that leaves every second one undefined.
//
//   shufflevector <64 x i8> %v, poison, <32, poison, 33, poison, ...>     before
//   shufflevector <64 x i8> %that, zeroinitializer, <0, 64, 2, 64, ...>   added after it
//
// On AVX-512, LLVM 22's back end never finishes legalising the first form alone, which a store to every second byte
// needs. Zero is one of the values that poison may take, so no result changes.
#include "opt/lower/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft {
namespace {

using namespace llvm;

constexpr unsigned kRegisterBytes = 64;

/// Whether some register of the result has values in even bytes only.
bool leavesOddBytes(const ShuffleVectorInst &shuffle) {
    if (!shuffle.getType()->isIntOrIntVectorTy(8))
        return false;
    for (ArrayRef<int> mask = shuffle.getShuffleMask(); mask.size() >= kRegisterBytes;
         mask = mask.drop_front(kRegisterBytes)) {
        const auto isUndefined = [&](unsigned parity) {
            return all_of(seq(kRegisterBytes / 2), [&](unsigned pair) { return mask[2 * pair + parity] < 0; });
        };
        if (isUndefined(1) && !isUndefined(0))
            return true;
    }
    return false;
}

} // namespace

bool fillByteGaps(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    if (!context.target.has("avx512bw"))
        return false;
    SmallVector<ShuffleVectorInst *> shuffles;
    for (Instruction &instruction : instructions(function))
        if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction); shuffle && leavesOddBytes(*shuffle))
            shuffles.push_back(shuffle);

    for (ShuffleVectorInst *shuffle : shuffles) {
        const ArrayRef<int> mask = shuffle->getShuffleMask();
        SmallVector<int> picks;
        for (const auto [lane, source] : enumerate(mask))
            picks.push_back(source < 0 ? mask.size() : lane);
        Value *filled = IRBuilder<>(shuffle->getNextNode())
                            .CreateShuffleVector(shuffle, Constant::getNullValue(shuffle->getType()), picks);
        shuffle->replaceUsesWithIf(filled, [&](const Use &use) { return use.getUser() != filled; });
    }
    return !shuffles.empty();
}

} // namespace weft
