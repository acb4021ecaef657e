#include "opt/matrix/tiles/request.h"

#include "builtins/calls.h"
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/tiles/instructions.h"

namespace weft::matrix {
namespace {

using namespace llvm;

/// A product of more tiles than this becomes loops over blocks of two by two.
constexpr unsigned kMostUnrolledProducts = 64;
/// From this many bytes of depth on, 32 rows and 32 columns no longer fit the first-level cache together. Below it the
/// `t1` hint would only slow the loads.
constexpr unsigned kLongestCachedRow = 768;

/// Blocks with no gaps most likely follow one another. This fetches a later one into the second-level cache.
void prefetchFollowing(IRBuilderBase &builder, const View &block) {
    constexpr unsigned kDistance = 8 * 1024, kMostBytes = 4 * 1024;
    const unsigned bytes = block.shape.elements() * block.elementBytes();
    for (unsigned offset = 0; bytes <= kMostBytes && offset < bytes; offset += kCacheLineBytes)
        emitPrefetch(builder, builder.CreatePtrAdd(block.lines.first, builder.getInt64(kDistance + offset)),
                     Prefetch::ForReadingLater);
}

} // namespace

void requestProduct(IRBuilderBase &builder, const ProductRequest &request) {
    const auto &[kind, sum, left, right, startsAtZero, leftRows, streamed] = request;
    // The rows of the left operand are most likely as long as the whole depth.
    Value *isDeep = builder.CreateICmpSGE(left.lines.stride, builder.getInt64(kLongestCachedRow));
    const auto isStreamed = [&](Operand which) { return streamed == which ? isDeep : builder.getFalse(); };
    if (right.isDense())
        emitIf(builder, isStreamed(Operand::Right), [&] { prefetchFollowing(builder, right); });
    const unsigned products = divideCeil(sum.shape.rows, kTileRows) * divideCeil(sum.lineBytes(), kTileRowBytes) *
                              divideCeil(left.lineBytes(), kTileRowBytes);
    const bool loops = products > kMostUnrolledProducts;
    const Span start = Span::at(builder, 0);
    forEachSpan(builder, sum.shape.columns, 1, loops ? 2 * kTileRows : sum.shape.columns, [&](ArrayRef<Span> columns) {
        forEachSpan(builder, sum.shape.rows, 1, loops ? 2 * kTileRows : sum.shape.rows, [&](ArrayRef<Span> rows) {
            const auto at = [&](const View &view, const Piece &piece) {
                return loops ? view.address(builder, piece) : view.lines.first;
            };
            callBuiltin(builder, Builtin::MatrixProduct, builder.getVoidTy(),
                        {builder.getInt32(static_cast<unsigned>(kind)), builder.getInt32(rows.size()),
                         builder.getInt32(columns.size()), builder.getInt32(left.lineBytes()),
                         at(sum, {rows.front(), columns.front()}), sum.lines.stride, at(left, {rows.front(), start}),
                         left.lines.stride, at(right, {start, columns.front()}), right.lines.stride,
                         builder.getInt1(startsAtZero), leftRows ? leftRows : builder.getInt64(rows.size()),
                         isStreamed(Operand::Left), isStreamed(Operand::Right)});
        });
    });
}

void requestCopy(IRBuilderBase &builder, const View &to, const View &from) {
    callBuiltin(builder, Builtin::MatrixCopyRows, builder.getVoidTy(),
                {to.lines.first, to.lines.stride, from.lines.first, from.lines.stride, builder.getInt32(to.shape.rows),
                 builder.getInt32(to.lineBytes())});
}

} // namespace weft::matrix
