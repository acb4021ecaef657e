#include "opt/analysis/registry.h"

#include "opt/analysis/cost.h"
#include "opt/analysis/demanded_lanes.h"
#include "opt/analysis/dependence.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"

#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/Support/FormattedStream.h>

namespace weft::analysis {

using namespace llvm;

namespace {

template <typename Analysis> struct Registered : AnalysisInfoMixin<Registered<Analysis>> {
    using Result = std::unique_ptr<Analysis>;
    /// LLVM knows an analysis by the address of this.
    static inline AnalysisKey Key;

    Result run(Function &function, FunctionAnalysisManager &analyses) {
        const DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
        if constexpr (std::is_same_v<Analysis, KnownMasks>)
            return std::make_unique<Analysis>(function, dominators);
        else if constexpr (std::is_same_v<Analysis, DemandedLanes>)
            return std::make_unique<Analysis>(get<KnownMasks>(function, analyses), dominators);
        else if constexpr (std::is_same_v<Analysis, Dependences>)
            return std::make_unique<Analysis>(get<ShapeAnalysis>(function, analyses),
                                              analyses.getResult<AAManager>(function));
        else if constexpr (std::is_same_v<Analysis, Ranges>)
            return std::make_unique<Analysis>();
        else
            return std::make_unique<Analysis>(dominators);
    }
};

class Printer : public AssemblyAnnotationWriter {
public:
    using Describe = void (Printer::*)(Instruction &, raw_ostream &);

    Printer(Function &function, FunctionAnalysisManager &analyses, const PassContext &context, Describe describe)
        : function(function), analyses(analyses), context(context), describe(describe) {}

    void printInfoComment(const Value &value, formatted_raw_ostream &out) override {
        std::string text;
        raw_string_ostream words(text);
        if (auto *instruction = dyn_cast<Instruction>(const_cast<Value *>(&value)))
            (this->*describe)(*instruction, words);
        if (!text.empty())
            out.PadToColumn(80) << " ; " << text;
    }

    void knownMask(Instruction &mask, raw_ostream &out) {
        if (!isMaskType(mask.getType()))
            return;
        const MaskFacts facts = get<KnownMasks>(function, analyses).factsOf(&mask, mask);
        for (const unsigned lane : seq(lanesOf(&mask)))
            out << (facts.lanesOn() >> lane & 1 ? '1' : facts.lanesOff() >> lane & 1 ? '0' : '?');
        out << (facts.anyOn() ? ", some on" : "") << (facts.anyOff() ? ", some off" : "");
    }

    void demandedLanes(Instruction &instruction, raw_ostream &out) {
        if (const std::optional<Blend> blend = matchBlend(&instruction))
            out << (get<DemandedLanes>(function, analyses).areOnlyIn(&instruction, blend->mask) ? "its mask's" : "any");
    }

    void range(Instruction &instruction, raw_ostream &out) {
        if (instruction.getType()->isIntOrIntVectorTy())
            out << get<Ranges>(function, analyses).of(&instruction);
    }

    template <typename Shapes> void shape(Instruction &instruction, raw_ostream &out) {
        const Type *type = instruction.getType()->getScalarType();
        if (!type->isIntOrPtrTy() || isMaskType(instruction.getType()))
            return;
        const LikelyShape likely = get<Shapes>(function, analyses).of(&instruction);
        out << likely.shape.str();
        for (const Condition &condition : likely.conditions)
            out << ", if " << condition.lowest << " <= " << condition.value.str() << " <= " << condition.highest;
    }

    /// Counts back through the earlier accesses of the block.
    void dependences(Instruction &instruction, raw_ostream &out) {
        Dependences &analysis = get<Dependences>(function, analyses);
        const std::optional<Footprint> footprint = analysis.footprintOf(instruction);
        unsigned distance = 0;
        ListSeparator comma;
        for (Instruction *earlier = instruction.getPrevNode(); footprint && earlier; earlier = earlier->getPrevNode())
            if (earlier->mayReadOrWriteMemory() && ++distance && analysis.mayTouch(*earlier, *footprint))
                out << comma << "may overlap access -" << distance;
    }

    void cost(Instruction &instruction, raw_ostream &out) {
        const Timing timing = Costs(context).of(instruction);
        out << formatv("{0:f1} slots, {1:f1} cycles", timing.cost, timing.latency);
    }

private:
    Function &function;
    FunctionAnalysisManager &analyses;
    const PassContext &context;
    const Describe describe;
};

} // namespace

template <typename Analysis> Analysis &get(Function &function, FunctionAnalysisManager &analyses) {
    return *analyses.getResult<Registered<Analysis>>(function);
}

template KnownMasks &get(Function &, FunctionAnalysisManager &);
template DemandedLanes &get(Function &, FunctionAnalysisManager &);
template Ranges &get(Function &, FunctionAnalysisManager &);
template ShapeAnalysis &get(Function &, FunctionAnalysisManager &);
template LikelyShapes &get(Function &, FunctionAnalysisManager &);
template Dependences &get(Function &, FunctionAnalysisManager &);

void registerAnalyses(FunctionAnalysisManager &analyses) {
    const auto add = [&]<typename... Analysis> { (analyses.registerPass([] { return Registered<Analysis>(); }), ...); };
    add.operator()<KnownMasks, DemandedLanes, Ranges, ShapeAnalysis, LikelyShapes, Dependences>();
}

std::function<FunctionPass> findPrinter(StringRef name) {
    const auto describe = StringSwitch<void (Printer::*)(Instruction &, raw_ostream &)>(name)
                              .Case("known-masks", &Printer::knownMask)
                              .Case("demanded-lanes", &Printer::demandedLanes)
                              .Case("ranges", &Printer::range)
                              .Case("shapes", &Printer::shape<ShapeAnalysis>)
                              .Case("likely-shapes", &Printer::shape<LikelyShapes>)
                              .Case("dependences", &Printer::dependences)
                              .Case("costs", &Printer::cost)
                              .Default(nullptr);
    if (!describe)
        return nullptr;
    return [=](Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
        Printer printer(function, analyses, context, describe);
        function.print(errs(), &printer);
        return false;
    };
}

} // namespace weft::analysis
