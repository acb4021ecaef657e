// narrow-gathers: loads each address only once, where the lanes of a gather repeat.
//
//     gather(<a,b,a,b>, <m,n,m,n>)   =>   shuffle gather(<a,b>, <m,n>), <0,1,0,1>
#include "opt/analysis/cost.h"
#include "opt/analysis/indexing.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/repeated_lanes.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(GatherNarrowed, Remark, "the lanes of this gather repeat, so it loads only {0} of them", std::size_t);

/// Whether `instruction` is a shuffle, other than a splat, that takes a lane twice. Without one, few gathers repeat.
bool startsRepeats(const Instruction &instruction) {
    const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
    if (!shuffle)
        return false;
    const ArrayRef<int> mask = shuffle->getShuffleMask();
    return !all_equal(mask) && mask[0] >= 0 && count(mask, mask[0]) > 1;
}

Value *emitNarrow(const Access &access, ArrayRef<int> distinct, const Repeats &repeats, Ranges &ranges) {
    IRBuilder<> builder(access.call);
    const Indexing indexing = emitIndexing(builder, access.address(), ranges, /*machineScale=*/false);
    SmallVector<Value *> arguments(access.call->args());
    arguments[0] =
        stepBy(builder, indexing.scale, indexing.base, builder.CreateShuffleVector(indexing.index, distinct));
    arguments[1] = builder.CreateShuffleVector(access.mask(), distinct);
    const auto spread =
        map_to_vector(repeats, [&](int first) -> int { return find(distinct, first) - distinct.begin(); });
    Type *type = FixedVectorType::get(access.type()->getElementType(), distinct.size());
    if (!access.hasFields())
        return builder.CreateShuffleVector(callBuiltin(builder, Builtin::Gather, type, arguments), spread);
    const unsigned fields = access.call->getType()->getArrayNumElements();
    Value *narrow = callBuiltin(builder, Builtin::Gather, ArrayType::get(type, fields), arguments);
    Value *result = PoisonValue::get(access.call->getType());
    for (const unsigned field : seq(fields))
        result = builder.CreateInsertValue(
            result, builder.CreateShuffleVector(builder.CreateExtractValue(narrow, field), spread), field);
    return result;
}

} // namespace

bool narrowGathers(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallVector<Access> gathers = indexedAccessesOf(function);
    erase_if(gathers, [](const Access &access) { return access.isStore() || access.isRare(); });
    if (gathers.empty() || none_of(instructions(function), startsRepeats))
        return false;
    const RepeatedLanes repeated(function);
    const Costs costs(context);
    Replacements replacements;
    for (const Access &access : gathers) {
        const Repeats repeats = repeated.of(access.call);
        const auto distinct =
            filter_to_vector(seq<int>(repeats.size()), [&](int lane) { return repeats[lane] == lane; });
        IndexedForm form = access.form();
        const double before = costs.cheapest(form).cost;
        form.lanes = distinct.size();
        // Fields are transposed four lanes at a time.
        if (!has_single_bit(form.lanes) || form.lanes < (access.hasFields() ? 4 : 2) ||
            costs.cheapest(form).cost + popcount(form.fields) * costs.model.permutation >= before)
            continue;
        context.remark(*access.call, GatherNarrowed, distinct.size());
        replacements.replace(access, emitNarrow(access, distinct, repeats, get<Ranges>(function, analyses)));
    }
    return replacements.any();
}

} // namespace weft::transform::memory
