// report-gathers: warns of the gathers and scatters that no pass could remove.
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/access.h"
#include "opt/ir/access_log.h"
#include "opt/ir/masks.h"
#include "opt/transform/memory/passes.h"

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(LaneByLaneAccess, Performance, "this {0} goes lane by lane, as a {1}: {2}", StringRef, StringRef,
                std::string);

std::string reasonFor(const LaneShape &shape, const Symbols &symbols) {
    if (!symbols.pointerOf(shape))
        return "each program instance has a pointer of its own";
    if (!shape.isKnown())
        return "the index varies in a way that is not known until run time";
    if (!shape.hasUniformBase())
        return "the distance between program instances is not a constant";
    if (const std::optional<std::int64_t> stride = shape.stride())
        return formatv("program instances are {0} bytes apart", AbsoluteValue(*stride));
    return "the elements are too far apart for vector accesses";
}

} // namespace

bool reportGathers(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const SmallVector<Access> accesses = indexedAccessesOf(function);
    if (accesses.empty())
        return false;
    ShapeAnalysis &shapes = get<ShapeAnalysis>(function, analyses);
    // The tail of a `foreach` runs once; its main body speaks for it.
    for (const Access &access : accesses) {
        logAccess(access, access.noun());
        if (!access.isRare() && !prefixLength(access.mask()))
            context.report(*access.call, LaneByLaneAccess, access.isStore() ? "store" : "load", access.noun(),
                           reasonFor(shapes.of(access.address()).shape, shapes.symbols));
    }
    return false;
}

} // namespace weft::transform::memory
