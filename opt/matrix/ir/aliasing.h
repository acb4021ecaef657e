// Which memory the operations on matrices touch. LLVM knows neither the size of their operands nor which they write.
#pragma once

#include "opt/matrix/ir/operands.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AliasAnalysis.h>

namespace weft::matrix {

/// The local matrices of a function that nothing but operations on them, and whole copies, refer to. No pointer can
/// reach one, however little is known about where it came from.
using Variables = llvm::MapVector<llvm::Value *, MatrixShape>;
Variables findVariables(llvm::Function &function);

/// A matrix's home, or whatever lies around a pointer.
struct Memory {
    llvm::MemoryLocation location;
    std::optional<MatrixShape> shape;
};

Memory memoryOf(const Matrix &matrix);
Memory memoryAround(const llvm::Value *pointer);

class Aliasing {
public:
    Aliasing(llvm::AAResults &results, const Variables &variables) : variables(variables), results(results) {
        this->results.enableCrossIterationMode();
    }

    bool mayOverlap(const Memory &first, const Memory &second);
    llvm::ModRefInfo effectOn(llvm::Instruction &instruction, const Memory &memory);
    bool writes(llvm::Instruction &instruction, const Memory &memory) {
        return isModSet(effectOn(instruction, memory));
    }

    /// The matrices that an operation, or a copy to or from a variable, reads and writes. One that is written is first.
    llvm::SmallVector<MatrixAccess, 4> accessesOf(llvm::Instruction &instruction) const;

    bool isVariable(const llvm::Value *home) const { return variables.contains(const_cast<llvm::Value *>(home)); }

    const Variables &variables;

private:
    llvm::BatchAAResults results;
};

} // namespace weft::matrix
