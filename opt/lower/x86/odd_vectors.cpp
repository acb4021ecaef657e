// fence-odd-vectors: takes lanes out of a long vector only after padding it to a power of two.
//
//     extractelement <12 x i64> v, 6   =>   extractelement <16 x i64> (fence (v, poison)), 6
//
// LLVM 22 joins two neighbouring 128-bit parts of a vector into one 256-bit part if the first starts at the middle
// lane, and then rounds that start down to a multiple of 256 bits (`combineConcatVectorOps`). So lanes 6 to 9 of twelve
// come out as lanes 4 to 7. The parts come from shuffles, and from the merging of stores of single lanes. The middle of
// a vector is aligned if its length is a power of two, and has too little after it if the vector has 512 bits or fewer.
#include "opt/lower/x86/fence.h"
#include "opt/lower/x86/passes.h"

#include <llvm/IR/InstIterator.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;

constexpr unsigned kMostSafeBits = 512;

bool readsOddVector(const Instruction &instruction) {
    if (!isa<ExtractElementInst, ShuffleVectorInst>(instruction))
        return false;
    auto *source = cast<FixedVectorType>(instruction.getOperand(0)->getType());
    return !isPowerOf2_32(source->getNumElements()) &&
           instruction.getDataLayout().getTypeSizeInBits(source) > kMostSafeBits;
}

} // namespace

bool fenceOddVectors(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    if (!context.target.has("avx"))
        return false;
    const SmallVector<Instruction *> demanded(
        make_pointer_range(make_filter_range(instructions(function), readsOddVector)));
    for (Instruction *reader : demanded) {
        if (auto *shuffle = dyn_cast<ShuffleVectorInst>(reader)) {
            fenceSources(*shuffle);
        } else {
            IRBuilder<> builder(reader);
            reader->setOperand(0, padAndFence(builder, reader->getOperand(0)));
        }
    }
    return !demanded.empty();
}

} // namespace weft::lower::x86
