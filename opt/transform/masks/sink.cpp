// sink-values: LLVM's Sink, which moves a value into the one arm that reads it. A maths call can move only while it is
// a single operation.
//
// LLVM 22 would move an `alloca` of dynamic size past the point that the stack is later cut back to.
#include "opt/transform/masks/passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/Sink.h>

namespace weft::transform::masks {

using namespace llvm;

/// A budget for compile time, which grows with the square of this.
constexpr unsigned kMostInstructions = 6000;

bool sinkValues(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    const auto growsStack = [](const Instruction &step) {
        return isa<AllocaInst>(step) && !cast<AllocaInst>(step).isStaticAlloca();
    };
    return function.getInstructionCount() <= kMostInstructions && none_of(instructions(function), growsStack) &&
           !SinkingPass().run(function, analyses).areAllPreserved();
}

} // namespace weft::transform::masks
