// What operations cost on a family of processors.
//
// The one unit of cost is the issue slot: the time that a simple vector operation takes when the core is busy with
// nothing else. Latencies are in cycles. Figures are for one register, and for data in the first-level cache.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace weft {

struct CpuModel {
    /// Its name for `--tune`.
    llvm::StringLiteral name;
    /// LLVM's names for the processors of the family, with commas between.
    llvm::StringLiteral processors;

    double slotsPerCycle;
    /// Of an integer addition or a logical operation on vectors.
    double simpleLatency;
    double floatLatency;
    double divisionLatency;
    double division;
    /// A shuffle that moves lanes anywhere in a register.
    double permutation;
    /// Under a mask in a vector register. With a mask register, both cost what `maskedLoad` does.
    double maskedLoad;
    double maskedStore;
    /// For eight lanes: the two instructions, and scalar loads whose indices are taken out of a vector.
    double gather;
    double scatter;
    double scalarGather;

    // Round figures, in which the families differ too little to change a decision.
    double loadLatency = 6;
    /// Of a floating-point minimum or maximum, on the cores where it is least.
    double leastMinimumLatency = 2;
    /// A branch on a mask: the test, and a misprediction now and then.
    double branch = 11;
    /// A branch on a mask that nearly always goes one way.
    double biasedBranch = 3;
    /// The cycles from a mispredicted branch to the first instruction of the right path.
    double misprediction = 16;
    double call = 60;
    /// The slots of work that a core looks ahead through for something that is ready to run.
    double lookAhead = 80;
};

/// The first is the default, whose choices lose little on any of the others.
llvm::ArrayRef<CpuModel> cpuModels();

} // namespace weft
