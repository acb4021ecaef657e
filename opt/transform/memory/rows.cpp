// A gather or scatter in a few rows of an array of varying values, as a blend for each row.
//
//   gather(array + 16*k + <0,4,8,12>, m)   =>   k == 0 ? array[0] : k == 1 ? array[1] : ...
//
// The rows are those that the range of k allows. If they are also known to lie in a variable, they may be read whatever
// the mask, and the array can then live in registers. Otherwise each is read under the mask of the lanes that want it.
#include "opt/analysis/locals.h"
#include "opt/ir/access_log.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/plan.h"

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(SelectedRow, Remark, "{0} in an array of {1} varying values became blends", StringRef, std::int64_t);

/// Lane l wants the row at `start + bytes * index[l]`, and its index is from `lowest` to `highest`.
struct Rows {
    LaneShape start;
    std::int64_t bytes;
    Value *index;
    std::int64_t lowest;
    std::int64_t highest;
    /// The variable that they all lie in, if there is one.
    Value *variable = nullptr;
};

std::optional<Rows> findRows(const Member &member, ShapeAnalysis &shapes) {
    const auto &[access, shape] = member;
    const std::optional<Symbol> pointer = shapes.symbols.pointerOf(shape);
    const auto term = find_if_not(shape.terms(), std::mem_fn(&LaneShape::Term::isUniform));
    const std::int64_t vectorBytes = std::int64_t{access.lanes()} * access.elementBytes();
    if (!pointer || shape.offsets().stride() != access.elementBytes() || term == shape.terms().end() ||
        !std::all_of(std::next(term), shape.terms().end(), std::mem_fn(&LaneShape::Term::isUniform)) ||
        term->product.size() != 1 || !term->coefficient.isUniform() || term->coefficient[0] < vectorBytes ||
        !isInt<32>(term->coefficient[0]) || !isInt<32>(shape.offsets()[0]))
        return std::nullopt;
    const ConstantRange range = shapes.rangeOf(term->product[0]);
    Rows rows{shape.lane(0), term->coefficient[0], shapes.symbols.valueOf(term->product[0]),
              range.getSignedMin().getSExtValue(), range.getSignedMax().getSExtValue()};
    Value *variable = shapes.symbols.valueOf(*pointer);
    if (const std::int64_t size = variableBytes(variable).value_or(0); size != 0 && shape.terms().size() == 2) {
        // A row that lies in the variable only in part keeps the mask.
        const std::int64_t offset = shape.offsets()[0];
        rows.lowest = std::max(rows.lowest, divideFloorSigned(-offset - vectorBytes, rows.bytes) + 1);
        rows.highest = std::min(rows.highest, divideCeilSigned(size - offset, rows.bytes) - 1);
        if (rows.lowest <= rows.highest && offset + rows.lowest * rows.bytes >= 0 &&
            offset + rows.highest * rows.bytes + vectorBytes <= size)
            rows.variable = variable;
    }
    return isInt<32>(rows.lowest) && isInt<32>(rows.highest) && rows.lowest <= rows.highest ? std::optional(rows)
                                                                                            : std::nullopt;
}

Value *emitRows(const Access &access, const Rows &rows, Symbols &symbols) {
    IRBuilder<> builder(access.call);
    Value *chosen = builder.CreateFreeze(rows.index);
    Value *start = symbols.emit(builder, rows.start);
    Value *result = nullptr;
    for (const std::int64_t row : seq_inclusive(rows.lowest, rows.highest)) {
        Value *isRow =
            builder.CreateICmpEQ(chosen, ConstantInt::getSigned(chosen->getType(), row, /*ImplicitTrunc=*/true));
        Value *address = offsetBy(builder, start, row * rows.bytes);
        Value *mask = rows.variable && !access.isStore() ? Constant::getAllOnesValue(isRow->getType())
                      : access.isAllOn()                 ? isRow
                                                         : builder.CreateLogicalAnd(access.mask(), isRow);
        if (access.isStore()) {
            storeLanes(builder, access.stored(), address, mask);
            continue;
        }
        Value *values = loadLanes(builder, access.type(), address, mask, Align(access.elementBytes()));
        result = result ? builder.CreateSelect(isRow, values, result) : values;
    }
    return result ? builder.CreateFreeze(result) : nullptr;
}

} // namespace

std::optional<Plan> planRows(const Member &member, Planning &planning) {
    const Access access = member.access;
    const std::optional<Rows> rows = findRows(member, planning.shapes);
    if (!rows)
        return std::nullopt;
    const Costs &costs = planning.costs;
    const std::int64_t count = rows->highest - rows->lowest + 1;
    double each = costs.ofChoice(access.type());
    if (!rows->variable || (access.isStore() && !localBehind(rows->variable)))
        each += costs.registersFor(access.type()) * costs.ofMasked(access.isStore(), access.elementBytes());
    return Plan{count * each, [=, &planning] {
                    planning.context.remark(*access.call, SelectedRow, access.noun(), count);
                    logAccess(access, "blend");
                    planning.replacements.replace(access, emitRows(access, *rows, planning.shapes.symbols));
                }};
}

} // namespace weft::transform::memory
