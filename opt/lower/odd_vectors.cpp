// fence-odd-vectors: takes lanes out of a long vector only after padding it to a power of two.
//
//     extractelement <12 x i64> v, 6   =>   extractelement <16 x i64> (fence (v, poison)), 6
//
// LLVM 22 joins two neighbouring 128-bit parts of a vector into one 256-bit part if the first starts at the middle
// lane, and then rounds that start down to a multiple of 256 bits (`combineConcatVectorOps`). So lanes 6 to 9 of twelve
// come out as lanes 4 to 7. The parts come from shuffles, and from the merging of stores of single lanes. The middle of
// a vector is aligned if its length is a power of two, and has too little after it if the vector has 512 bits or fewer.
#include "opt/lower/fence.h"
#include "opt/lower/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>

namespace weft {
namespace {

using namespace llvm;

constexpr unsigned kMostSafeBits = 512;

unsigned laneCount(const Value *vector) {
    return cast<FixedVectorType>(vector->getType())->getNumElements();
}

bool readsOddVector(const Instruction &instruction) {
    if (!isa<ExtractElementInst, ShuffleVectorInst>(instruction))
        return false;
    const Value *source = instruction.getOperand(0);
    return !isPowerOf2_32(laneCount(source)) &&
           instruction.getDataLayout().getTypeSizeInBits(source->getType()) > kMostSafeBits;
}

} // namespace

bool fenceOddVectors(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    if (!context.target.has("avx"))
        return false;
    const SmallVector<Instruction *> readers(
        make_pointer_range(make_filter_range(instructions(function), readsOddVector)));

    // The readers of a block share one padded copy, so that their stores can still be merged.
    DenseMap<std::pair<BasicBlock *, Value *>, Value *> copies;
    SmallVector<std::pair<Instruction *, Value *>> replacements;
    for (Instruction *reader : readers) {
        IRBuilder<> builder(reader);
        const auto padded = [&](unsigned operand) {
            Value *&copy = copies[{reader->getParent(), reader->getOperand(operand)}];
            if (!copy)
                copy = padAndFence(builder, reader->getOperand(operand));
            return copy;
        };
        Value *first = padded(0);
        const auto *shuffle = dyn_cast<ShuffleVectorInst>(reader);
        if (!shuffle) {
            reader->setOperand(0, first);
            continue;
        }
        const int lanes = static_cast<int>(laneCount(shuffle->getOperand(0)));
        const int padding = static_cast<int>(laneCount(first)) - lanes;
        const auto picks =
            map_to_vector(shuffle->getShuffleMask(), [&](int pick) { return pick < lanes ? pick : pick + padding; });
        replacements.emplace_back(reader, builder.CreateShuffleVector(first, padded(1), picks));
    }
    for (const auto &[shuffle, replacement] : replacements) {
        shuffle->replaceAllUsesWith(replacement);
        shuffle->eraseFromParent();
    }
    return !readers.empty();
}

} // namespace weft
