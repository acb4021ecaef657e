// version-strides: gives a loop a copy for when the strides that it learns at run time leave no gaps.
//
//     for (i...) { out[i*s] = x;  out[i*s + 1] = y; }    =>    if (s == 2)  the loop, with lanes 8 bytes apart
//                                                              else         the loop as it was
//
// The guess is that a record has just the fields that the loop uses. One field alone is more often a column of a table,
// so it counts only where nothing but the stride moves its address, as in a vector with an increment.
#include "opt/analysis/cost.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/masks.h"
#include "opt/transform/memory/passes.h"
#include "opt/transform/versioning.h"

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(StrideGuessed, Remark, "this loop has a faster copy for when program instances are {0} bytes apart",
                std::int64_t);

/// Longer records gain little from shuffles.
constexpr std::int64_t kMostFields = 4;
/// The least share of an iteration that the accesses must take.
constexpr double kLeastShare = 0.2;

/// Accesses to the fields of one record in each lane.
struct Record {
    /// The address of the record, without any constant, and the bytes from one lane's to the next.
    LaneShape base, stride;
    SmallVector<std::pair<Access, LaneShape>, 4> members;
    /// The extent of the fields, in bytes from `base`.
    std::int64_t begin = INT64_MAX, end = INT64_MIN;

    std::int64_t bytes() const { return end - begin; }
};

LaneShape laneNumbers(unsigned lanes) {
    return LaneConstants(to_vector(seq<std::int64_t>(lanes)));
}

void addAccess(SmallVectorImpl<Record> &records, const Access &access, ShapeAnalysis &shapes) {
    const LaneShape shape = shapes.of(access.address()).shape;
    if (access.isRare() || prefixLength(access.mask()) || access.lanes() < 2 || !shape.isKnown() ||
        shape.hasUniformBase() || !shapes.symbols.pointerOf(shape) || !isInt<32>(shape.offsets()[0]))
        return;
    const std::int64_t offset = shape.offsets()[0];
    const LaneShape stride = shape.lane(1) - shape.lane(0);
    if (shape.spread() != stride * laneNumbers(access.lanes()))
        return;
    Record *record = find_if(records, [&](const Record &other) { return other.base == shape - offset; });
    if (record == records.end())
        record = &records.emplace_back(Record{shape - offset, stride});
    record->members.emplace_back(access, shape.lane(0));
    record->begin = std::min(record->begin, offset);
    record->end = std::max(record->end, offset + access.elementBytes());
}

bool isLikelyDense(const Record &record) {
    const std::int64_t element = record.members.front().first.elementBytes();
    if (record.stride.terms().size() != 1 || !record.stride.offsets().isZero() ||
        record.bytes() > kMostFields * element)
        return false;
    const LaneShape::Term &step = record.stride.terms().front();
    const auto isOther = [&](const LaneShape::Term &term) { return !std::ranges::includes(term.product, step.product); };
    // The one other term is the pointer.
    return step.coefficient[0] > 0 && record.bytes() % step.coefficient[0] == 0 &&
           (record.bytes() > element || count_if(record.base.terms(), isOther) == 1);
}

/// The records of `loop` that are worth a copy of it.
SmallVector<Record, 0> findRecords(const Loop &loop, ArrayRef<Access> accesses, ShapeAnalysis &shapes,
                                   const Costs &costs) {
    SmallVector<Record, 0> records;
    for (const Access &access : accesses)
        if (loop.contains(access.call))
            addAccess(records, access, shapes);
    // One stride cannot fit two sizes of record. The larger is the better guess.
    const auto isOutgrown = [all = records](const Record &record) {
        return any_of(all, [&](const Record &other) {
            return other.stride == record.stride && other.bytes() > record.bytes();
        });
    };
    erase_if(records, [&](const Record &record) {
        return !isLikelyDense(record) || isOutgrown(record) ||
               !shapes.symbols.isAvailableAt(record.stride, loop.getLoopPredecessor()->getTerminator());
    });
    double accessing = 0, iteration = 0;
    for (const Record &record : records)
        for (const Access &access : make_first_range(record.members))
            accessing += costs.of(*access.call).cost;
    if (!records.empty())
        for (const BasicBlock *block : loop.blocks())
            for (const Instruction &instruction : *block)
                iteration += costs.of(instruction).cost;
    return accessing >= kLeastShare * iteration ? records : SmallVector<Record, 0>();
}

struct Version {
    Loop *loop;
    Value *test;
    /// Each access, with its addresses under the test.
    SmallVector<std::pair<Access, Value *>> members;
};

Version plan(Loop &loop, ArrayRef<Record> records, Symbols &symbols, const PassContext &context) {
    IRBuilder<> builder(loop.getLoopPredecessor()->getTerminator());
    Value *holds = builder.getTrue();
    for (const Record &record : records)
        holds = builder.CreateAnd(
            builder.CreateICmpEQ(symbols.emit(builder, record.stride), builder.getInt64(record.bytes())), holds);
    Version version{&loop, builder.CreateFreeze(holds)};
    for (const Record &record : records) {
        context.remark(*record.members.front().first.call, StrideGuessed, record.bytes());
        for (const auto &[access, first] : record.members) {
            builder.SetInsertPoint(access.call);
            const LaneShape dense = first + laneNumbers(access.lanes()) * record.bytes();
            version.members.emplace_back(access, symbols.emitAddresses(builder, dense, access.lanes()));
        }
    }
    return version;
}

} // namespace

bool versionStrides(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const SmallVector<Access> accesses = indexedAccessesOf(function);
    if (accesses.empty() || function.hasOptSize())
        return false;
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    ShapeAnalysis &shapes = get<ShapeAnalysis>(function, analyses);
    SmallVector<Version, 0> versions;
    for (Loop *loop : loops.getLoopsInPreorder()) {
        if (!loop->isInnermost() || !loop->getLoopPredecessor() || !canVersion(*loop))
            continue;
        if (const auto records = findRecords(*loop, accesses, shapes, Costs(context)); !records.empty())
            versions.push_back(plan(*loop, records, shapes.symbols, context));
    }
    DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    for (const Version &version : versions) {
        prepareForVersioning(*version.loop, loops, dominators);
        ValueToValueMapTy copies;
        versionLoop(*version.loop, version.test, copies, loops, dominators);
        for (const auto &[access, addresses] : version.members)
            access.call->setArgOperand(0, addresses);
    }
    return !versions.empty();
}

} // namespace weft::transform::memory
