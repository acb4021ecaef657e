// A gather or scatter in a small array of varying values, as a blend for each of them.
//
//   gather(array + 16*k + <0,4,8,12>, m)   =>   k == 0 ? array[0] : k == 1 ? array[1] : ...
//
// Every row lies in the variable, so it may be read whatever the mask. The array can then live in registers.
#include "opt/analysis/locals.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/plan.h"

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(SelectedRow, Remark, "{0} in an array of {1} varying values became blends", StringRef, std::int64_t);

} // namespace

std::optional<Plan> planRows(const Member &member, Planning &planning) {
    const auto &[access, shape] = member;
    const Symbols &symbols = planning.shapes.symbols;
    const std::optional<Symbol> pointer = symbols.pointerOf(shape);
    if (!pointer || shape.terms().size() != 2 || shape.offsets().stride() != access.elementBytes())
        return std::nullopt;
    const LaneShape::Term &rowTerm = shape.terms()[shape.terms()[0].product[0] == pointer ? 1 : 0];
    Value *variable = symbols.valueOf(*pointer);
    const std::int64_t size = variableBytes(variable).value_or(0);
    const std::int64_t rowBytes = rowTerm.coefficient[0];
    const std::int64_t vectorBytes = std::int64_t{access.lanes()} * access.elementBytes();
    if (size == 0 || rowTerm.product.size() != 1 || !rowTerm.hasVaryingSymbol() || !rowTerm.coefficient.isUniform() ||
        rowBytes < vectorBytes || size % rowBytes != 0)
        return std::nullopt;
    const std::int64_t inRow = mod(shape.offsets()[0], rowBytes);
    const std::int64_t firstRow = -divideFloorSigned(shape.offsets()[0], rowBytes);
    const std::int64_t rows = size / rowBytes;
    // The bits of k, which may be a bool, must tell the rows apart whichever way it is extended.
    const Symbol index = rowTerm.product[0];
    if (inRow + vectorBytes > rowBytes || !isUIntN(symbols.valueOf(index)->getType()->getScalarSizeInBits(), rows - 1))
        return std::nullopt;

    double each = planning.costs.ofChoice(access.type());
    if (access.isStore() && !localBehind(variable))
        each += planning.costs.ofMasked(/*isStore=*/true, access.elementBytes());
    return Plan{rows * each, [=, &planning, &symbols] {
                    planning.context.remark(*access.call, SelectedRow, access.noun(), rows);
                    IRBuilder<> builder(access.call);
                    Value *chosen = builder.CreateFreeze(symbols.valueOf(index));
                    Value *result = nullptr;
                    for (std::int64_t row = 0; row < rows; ++row) {
                        Value *isRow = builder.CreateICmpEQ(
                            chosen, ConstantInt::getSigned(chosen->getType(), firstRow + row, /*ImplicitTrunc=*/true));
                        Value *address = offsetBy(builder, variable, row * rowBytes + inRow);
                        if (access.isStore()) {
                            storeLanes(builder, access.stored(), address,
                                       builder.CreateLogicalAnd(access.mask(), isRow));
                            continue;
                        }
                        Value *values = builder.CreateAlignedLoad(access.type(), address, Align(access.elementBytes()));
                        result = result ? builder.CreateSelect(isRow, values, result) : values;
                    }
                    planning.replacements.replace(access, result ? builder.CreateFreeze(result) : nullptr);
                }};
}

} // namespace weft::transform::memory
