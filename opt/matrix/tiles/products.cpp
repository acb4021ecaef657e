// Cuts matrices into tiles. Rows and depth each come in at most two sizes, so a product has at most two shapes of sum,
// four of left operand and two of right operand: it always fits one configuration.
#include "opt/matrix/tiles/products.h"

namespace weft::matrix {
namespace {

using namespace llvm;

struct Cut {
    unsigned first;
    unsigned size;
};

/// Cuts `total` into parts of at most 16: equal parts where that is possible, as they need fewer shapes.
SmallVector<Cut, 4> cut(unsigned total) {
    const unsigned parts = divideCeil(total, kTileRows);
    const unsigned size = total % parts == 0 ? total / parts : kTileRows;
    SmallVector<Cut, 4> spans;
    for (unsigned first = 0; first < total; first += size)
        spans.push_back({first, std::min(size, total - first)});
    return spans;
}

/// `groups` counts units of 4 bytes.
Patch partOf(const Patch &matrix, Cut rows, Cut groups) {
    Patch part = matrix;
    part.firstRow = rows.first;
    part.firstByte = 4 * groups.first;
    part.shape = {{rows.size, 4 * groups.size}, matrix.shape.limitedFrom ? std::optional(rows.first) : std::nullopt};
    return part;
}

Patch matrixAt(const CallInst &call, unsigned index, TileShape shape) {
    return {.whole = {call.getArgOperand(index), call.getArgOperand(index + 1)}, .shape = {shape}};
}

} // namespace

MemoryLocation Patch::location() const {
    const auto *stride = dyn_cast<ConstantInt>(whole.stride);
    if (!stride || stride->isNegative())
        return MemoryLocation::getBeforeOrAfter(whole.first);
    return MemoryLocation(whole.first,
                          LocationSize::upperBound((shape.rows - 1) * stride->getZExtValue() + shape.rowBytes));
}

SmallVector<Patch> tilesOfSum(const Patch &sum) {
    SmallVector<Patch> tiles;
    for (const Cut rows : cut(sum.shape.rows))
        for (const Cut columns : cut(sum.shape.rowBytes / 4))
            tiles.push_back(partOf(sum, rows, columns));
    return tiles;
}

Product::Product(CallInst &call)
    : call(&call), kind(static_cast<ProductKind>(constantOperand(call, 0))),
      startsAtZero(constantOperand(call, 10) != 0) {
    const unsigned height = constantOperand(call, 1), width = constantOperand(call, 2),
                   depthBytes = constantOperand(call, 3);
    sum = matrixAt(call, 4, {height, 4 * width});
    left = matrixAt(call, 6, {height, depthBytes});
    right = matrixAt(call, 8, {depthBytes / 4, 4 * width});
    left.isStreamed = call.getArgOperand(12);
    right.isStreamed = call.getArgOperand(13);
    if (Value *rows = call.getArgOperand(11); !isa<ConstantInt>(rows) || constantOperand(call, 11) != height) {
        rowLimit = left.existingRows = rows;
        sum.shape.limitedFrom = left.shape.limitedFrom = 0;
    }

    const auto rowSpans = cut(height), columnSpans = cut(width);
    for (unsigned top = 0; top < rowSpans.size(); top += 2)
        for (unsigned side = 0; side < columnSpans.size(); side += 2)
            for (const Cut depth : cut(depthBytes / 4)) {
                auto &group = groups.emplace_back();
                for (const Cut rows : ArrayRef(rowSpans).drop_front(top).take_front(2))
                    for (const Cut columns : ArrayRef(columnSpans).drop_front(side).take_front(2))
                        group.push_back(
                            {partOf(sum, rows, columns), partOf(left, rows, depth), partOf(right, depth, columns)});
            }
}

Copy::Copy(CallInst &call) : isLastUse(constantOperand(call, 6) != 0) {
    const TileShape shape = {constantOperand(call, 4), constantOperand(call, 5)};
    to = matrixAt(call, 0, shape);
    from = matrixAt(call, 2, shape);
}

} // namespace weft::matrix
