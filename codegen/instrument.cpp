// Reports the entry to each masked function, each test of a mask, and each access through a varying address. The
// library is left alone: its code has no source positions.
#include "codegen/instrument.h"

#include "builtins/calls.h"
#include "target/libc_calls.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

namespace weft {
namespace {

/// What to say of a builtin whose last operand is a mask, or nothing if it is of no interest.
llvm::StringRef noteFor(std::optional<Builtin> builtin) {
    if (builtin == Builtin::Movmsk)
        return "varying control flow";
    if (builtin == Builtin::Gather)
        return "load from a varying address";
    return builtin == Builtin::Scatter ? "store to a varying address" : "";
}

class Instrumenter {
public:
    explicit Instrumenter(llvm::Module &module) : module(module), builder(module.getContext()) {}

    void instrument(llvm::Function &function) {
        llvm::DISubprogram *subprogram = function.getSubprogram();
        if (!subprogram || subprogram->isArtificial())
            return;
        for (llvm::Instruction &instruction : llvm::instructions(function)) {
            const llvm::StringRef note = noteFor(builtinOf(&instruction));
            if (note.empty() || !instruction.getDebugLoc())
                continue;
            builder.SetInsertPoint(&instruction);
            report(note, *std::prev(llvm::cast<llvm::CallInst>(instruction).arg_end()));
        }
        if (function.arg_empty() || !function.hasParamAttribute(function.arg_size() - 1, kMaskParameter))
            return;
        builder.SetInsertPointPastAllocas(&function);
        builder.SetCurrentDebugLocation(
            llvm::DILocation::get(module.getContext(), subprogram->getLine(), 0, subprogram));
        report("function entry", function.getArg(function.arg_size() - 1));
    }

private:
    llvm::Constant *text(llvm::StringRef value) {
        llvm::Constant *&constant = texts[value];
        if (!constant)
            constant = builder.CreateGlobalString(value);
        return constant;
    }

    void report(llvm::StringRef note, llvm::Value *mask) {
        const llvm::DebugLoc place = builder.getCurrentDebugLocation();
        llvm::Value *lanes = callBuiltin(builder, Builtin::Movmsk, builder.getInt64Ty(), mask);
        callC(builder, "ISPCInstrument", builder.getVoidTy(),
              {text(place->getFilename()), text(note), builder.getInt32(place.getLine()), lanes});
    }

    llvm::Module &module;
    llvm::IRBuilder<> builder;
    llvm::StringMap<llvm::Constant *> texts;
};

} // namespace

void instrument(llvm::Module &module) {
    Instrumenter instrumenter(module);
    for (llvm::Function &function : module)
        instrumenter.instrument(function);
}

} // namespace weft
