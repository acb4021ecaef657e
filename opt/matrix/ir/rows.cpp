#include "opt/matrix/ir/rows.h"

#include "opt/ir/vectors.h"
#include "opt/matrix/ir/control_flow.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::matrix {
namespace {

using namespace llvm;

Type *typeOf(Type *element, unsigned lanes) {
    return lanes == 1 ? element : FixedVectorType::get(element, lanes);
}

/// A piece that is lower than a group, which is at most four bytes.
Value *readPartOfGroups(IRBuilderBase &builder, const View &view, const Piece &piece) {
    const unsigned bits = 8 * view.elementBytes();
    const unsigned width = piece.columns.size;
    Type *groupsType = typeOf(builder.getIntNTy(view.group * bits), width);
    Value *groups = builder.CreateAlignedLoad(groupsType, view.address(builder, piece), Align(1));
    Value *row = piece.rows.step % view.group == 0 ? builder.getInt64(piece.rows.offset) : piece.rows.start(builder);
    Value *shift = builder.CreateMul(builder.CreateAnd(row, view.group - 1), builder.getInt64(bits));
    shift = builder.CreateTrunc(shift, groupsType->getScalarType());
    groups = builder.CreateLShr(groups, width == 1 ? shift : builder.CreateVectorSplat(width, shift));
    return builder.CreateBitCast(builder.CreateTrunc(groups, groupsType->getWithNewBitWidth(piece.rows.size * bits)),
                                 typeOf(view.element, piece.lanes()));
}

} // namespace

Extent Rows::extent(IRBuilderBase &builder, Value *count, Value *bytes) const {
    Value *top = builder.CreatePtrToInt(first, builder.getInt64Ty());
    Value *bottom = builder.CreateAdd(top, builder.CreateMul(builder.CreateSub(count, builder.getInt64(1)), stride));
    return {builder.CreateBinaryIntrinsic(Intrinsic::smin, top, bottom),
            builder.CreateAdd(builder.CreateBinaryIntrinsic(Intrinsic::smax, top, bottom), bytes)};
}

void forEachSpan(IRBuilderBase &builder, unsigned total, unsigned size, unsigned unrolled,
                 function_ref<void(ArrayRef<Span>)> body, MutableArrayRef<Value *> carried) {
    const auto cut = [&](Span all) {
        SmallVector<Span, 8> spans;
        for (unsigned done = 0; done < all.size; done += spans.back().size)
            spans.push_back(all.part(done, std::min(size, bit_floor(all.size - done))));
        body(spans);
    };
    const unsigned step = size * unrolled;
    if (total / step == 1)
        cut(Span::at(builder, 0, step));
    else if (total / step > 1)
        emitLoop(builder, builder.getInt64(total / step), carried,
                 [&](Value *index) { cut({builder.CreateNSWMul(index, builder.getInt64(step)), step, 0, step}); });
    if (const unsigned rest = total % step)
        cut(Span::at(builder, total - rest, rest));
}

void forEachPart(IRBuilderBase &builder, unsigned total, unsigned size, function_ref<void(Span)> body) {
    forEachSpan(builder, total, 1, size, [&](ArrayRef<Span> spans) { body(spans.front().part(0, spans.size())); });
}

std::array<RowBlocks, 2> divideRows(unsigned total, unsigned most) {
    const unsigned count = divideCeil(total, most);
    const unsigned rows = divideCeil(total, count);
    const unsigned lower = count * rows - total;
    return {{{count - lower, rows}, {lower, rows - 1}}};
}

void forEachBlockOfRows(IRBuilderBase &builder, unsigned total, unsigned most, Value *needed,
                        function_ref<void(ArrayRef<Span>)> body) {
    unsigned first = 0;
    for (const auto [count, rows] : divideRows(total, most)) {
        const auto emitBlock = [&](Value *index) {
            const Span all{builder.CreateNSWMul(index, builder.getInt64(rows)), isa<Constant>(index) ? 0 : rows, first};
            body(map_to_vector<8>(seq(rows), [&](unsigned row) { return all.part(row); }));
        };
        if (!needed || count == 0) {
            emitLoop(builder, count, emitBlock);
        } else {
            emitIf(
                builder, first == 0 ? builder.getTrue() : builder.CreateICmpUGT(needed, builder.getInt64(first)), [&] {
                    if (count == 1)
                        return emitBlock(builder.getInt64(0));
                    Value *blocks =
                        builder.CreateUDiv(builder.CreateSub(builder.CreateAdd(needed, builder.getInt64(rows - 1)),
                                                             builder.getInt64(first)),
                                           builder.getInt64(rows));
                    emitLoop(builder, builder.CreateBinaryIntrinsic(Intrinsic::umin, blocks, builder.getInt64(count)),
                             {}, emitBlock);
                });
        }
        first += count * rows;
    }
}

View View::dense(Value *first, Type *element, BlockShape shape, unsigned group) {
    View view{{first}, element, shape, group};
    view.lines.stride = ConstantInt::get(Type::getInt64Ty(first->getContext()), view.lineBytes());
    return view;
}

bool View::isDense() const {
    return shape.rows == group || PatternMatch::match(lines.stride, PatternMatch::m_SpecificInt(lineBytes()));
}

unsigned View::elementBytes() const {
    return element->isPointerTy() ? sizeof(std::uint64_t) : element->getScalarSizeInBits() / 8;
}

Value *View::address(IRBuilderBase &builder, const Piece &piece) const {
    // The constant parts come last, so that the pieces of one iteration share the rest.
    const bool isAligned = piece.rows.step % group == 0 && !existingRows;
    Value *row = isAligned ? piece.rows.base : piece.rows.start(builder);
    if (existingRows)
        row = builder.CreateBinaryIntrinsic(Intrinsic::umin, row, builder.CreateSub(existingRows, builder.getInt64(1)));
    const unsigned columnBytes = group * elementBytes();
    Rows at = lines.below(builder, group == 1 ? row : builder.CreateLShr(row, Log2_32(group)))
                  .after(builder, builder.CreateMul(piece.columns.base, builder.getInt64(columnBytes)));
    if (isAligned && piece.rows.offset >= group)
        at = at.below(builder, builder.getInt64(piece.rows.offset / group));
    return ir::offsetBy(builder, at.first, piece.columns.offset * columnBytes);
}

Value *View::read(IRBuilderBase &builder, const Piece &piece) const {
    const unsigned height = piece.rows.size, width = piece.columns.size;
    if (height < group)
        return readPartOfGroups(builder, *this, piece);
    if (height == group || (shape.columns == 1 && isDense()))
        return builder.CreateAlignedLoad(typeOf(element, piece.lanes()), address(builder, piece), Align(1));

    SmallVector<Value *, 16> parts;
    for (unsigned row = 0; row < height; row += group)
        parts.push_back(builder.CreateAlignedLoad(FixedVectorType::get(element, group * width),
                                                  address(builder, {piece.rows.part(row, group), piece.columns}),
                                                  Align(1)));
    SmallVector<int, 64> picks;
    for (unsigned column = 0; column < width; ++column)
        for (unsigned row = 0; row < height; ++row)
            picks.push_back((row / group * width + column) * group + row % group);
    return builder.CreateShuffleVector(ir::joinLanes(builder, parts), picks);
}

void View::write(IRBuilderBase &builder, const Piece &piece, Value *value) const {
    builder.CreateAlignedStore(value, address(builder, piece), Align(1));
}

void emitPrefetch(IRBuilderBase &builder, Value *address, Prefetch purpose) {
    constexpr unsigned kFirstLevel = 3;
    constexpr unsigned kSecondLevel = 2;
    constexpr unsigned kDataCache = 1;
    builder.CreateIntrinsic(Intrinsic::prefetch, {address->getType()},
                            {address, builder.getInt32(purpose == Prefetch::ForWriting),
                             builder.getInt32(purpose == Prefetch::ForReadingLater ? kSecondLevel : kFirstLevel),
                             builder.getInt32(kDataCache)});
}

} // namespace weft::matrix
