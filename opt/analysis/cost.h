// The price of operations on a target, from its row of the CPU model. Every pass that chooses by cost asks here.
//
// LLVM's own cost model knows nothing of the builtins, and gives nearly every vector operation a latency of 1.
#pragma once

#include "builtins/calls.h"
#include "opt/context.h"
#include "opt/ir/access.h"

#include <cmath>

namespace weft::analysis {

struct Timing {
    /// Cycles from the operands to the result.
    double latency;
    /// Issue slots, as target/cpu_model.h defines them.
    double cost;
};

/// How a gather or scatter is done.
struct IndexedMethod {
    /// Otherwise by scalar accesses.
    bool byInstruction = false;
    /// Whether the last run of fields is read up to a power of two of bytes, after a test that this stays in the page.
    bool readsPast = false;
    double cost = 0;
};

/// The bytes that are moved for `run` in each lane. More than it has are read if they lie before the last field's end,
/// or if the method `readsPast` that.
unsigned bytesMoved(const IndexedForm &form, FieldRun run, bool readsPast);

class Costs {
public:
    explicit Costs(const PassContext &context)
        : model(*context.target.model), can(context.target.capabilities()), context(context) {}

    /// For one register's worth of lanes.
    Timing of(Builtin builtin) const;
    Timing of(const llvm::Instruction &instruction) const;
    /// The cost of running `instruction` where its mask may be empty, in place of a branch around it.
    double ofSpeculating(const llvm::Instruction &instruction) const;

    /// A load or store of consecutive elements under a mask, for each register.
    double ofMasked(bool isStore, unsigned elementBytes) const;
    IndexedMethod cheapest(const IndexedForm &form) const;
    /// A scalar load, operation and store for each of `lanes`, whose other operand may have to leave a vector.
    double ofUpdatingEach(unsigned lanes, bool hasVectorOperand) const {
        return model.scalarGather / 8 * lanes * (hasVectorOperand ? 1.5 : 1);
    }
    /// Moving a constant choice of elements within `spanBytes`, out of `sources` registers into one.
    double ofShuffle(unsigned elementBytes, unsigned spanBytes, unsigned sources) const;
    /// A comparison, and a blend of two values of `type` by its result.
    double ofChoice(llvm::Type *type) const {
        return (context.target.hasMaskRegisters() ? 2 : 2.5) * registersFor(type);
    }

    /// The vector registers that a value of `type` fills: none for a scalar integer, or for a mask in a mask register.
    unsigned registersFor(llvm::Type *type) const;

    const CpuModel &model;
    const Capabilities can;

private:
    Timing ofOneRegister(const llvm::Instruction &instruction) const;
    double byInstruction(const IndexedForm &form, bool readsPast) const;
    double byScalars(const IndexedForm &form, bool readsPast) const;

    const PassContext &context;
};

} // namespace weft::analysis
