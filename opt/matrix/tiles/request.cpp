#include "opt/matrix/tiles/request.h"

#include "builtins/calls.h"
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/tiles/instructions.h"

namespace weft::matrix {
namespace {

using namespace llvm;

/// A product of more tiles than this becomes loops over blocks of two by two.
constexpr unsigned kMostUnrolledProducts = 64;
constexpr unsigned kBlockTiles = 4;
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

/// An i1: whether an operand is loaded with the `t1` hint.
Value *emitIsStreamed(IRBuilderBase &builder, const ProductRequest &product, Operand which) {
    // The rows of the left operand are most likely as long as the whole depth.
    return product.streamed == which
               ? builder.CreateICmpSGE(product.left.lines.stride, builder.getInt64(kLongestCachedRow))
               : builder.getFalse();
}

/// For one block of the sum.
void requestBlock(IRBuilderBase &builder, const View &sum, bool startsAtZero, const ProductRequest &product,
                  const Piece &corner) {
    const BlockShape size{corner.rows.size, corner.columns.size};
    const auto at = [&](const View &view, const Piece &piece) {
        return size == sum.shape ? view.lines.first : view.address(builder, piece);
    };
    const Span start = Span::at(builder, 0);
    builder.SetCurrentDebugLocation(product.position);
    callBuiltin(builder, Builtin::MatrixProduct, builder.getVoidTy(),
                {builder.getInt32(static_cast<unsigned>(product.kind)), builder.getInt32(size.rows),
                 builder.getInt32(size.columns), builder.getInt32(product.left.lineBytes()), at(sum, corner),
                 sum.lines.stride, at(product.left, {corner.rows, start}), product.left.lines.stride,
                 at(product.right, {start, corner.columns}), product.right.lines.stride, builder.getInt1(startsAtZero),
                 product.left.existingRows ? product.left.existingRows : builder.getInt64(size.rows),
                 emitIsStreamed(builder, product, Operand::Left), emitIsStreamed(builder, product, Operand::Right)});
}

} // namespace

void requestProducts(IRBuilderBase &builder, const View &sum, bool startsAtZero, ArrayRef<ProductRequest> products) {
    const unsigned tiles = tilesIn(sum.shape.rows, sum.lineBytes());
    unsigned steps = 0;
    for (const ProductRequest &product : products) {
        steps += tiles * divideCeil(product.left.lineBytes(), kTileRowBytes);
        if (product.right.isDense())
            emitIf(builder, emitIsStreamed(builder, product, Operand::Right),
                   [&] { prefetchFollowing(builder, product.right); });
    }
    // A sum that cannot stay in tiles as a whole takes all its products a block at a time.
    const bool loops = tiles > kBlockTiles && (steps > kMostUnrolledProducts || products.size() > 1);
    const BlockShape block = loops ? kTileBlock : sum.shape;
    forEachPart(builder, sum.shape.columns, block.columns, [&](Span columns) {
        forEachPart(builder, sum.shape.rows, block.rows, [&](Span rows) {
            for (const auto [index, product] : enumerate(products))
                requestBlock(builder, sum, startsAtZero && index == 0, product, {rows, columns});
        });
    });
}

CallInst *requestCopy(IRBuilderBase &builder, const View &to, const View &from, bool isLastUse) {
    return callBuiltin(builder, Builtin::MatrixCopyRows, builder.getVoidTy(),
                       {to.lines.first, to.lines.stride, from.lines.first, from.lines.stride,
                        builder.getInt32(to.shape.rows), builder.getInt32(to.lineBytes()), builder.getInt1(isLastUse)});
}

} // namespace weft::matrix
