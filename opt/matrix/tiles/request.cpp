#include "opt/matrix/tiles/request.h"

#include "builtins/calls.h"
#include "opt/matrix/tiles/instructions.h"

namespace weft::matrix {
namespace {

using namespace llvm;

/// A product of more tiles than this becomes loops over blocks of two by two.
constexpr unsigned kMostUnrolledProducts = 64;

} // namespace

void requestProduct(IRBuilderBase &builder, ProductKind kind, const View &sum, const View &left, const View &right,
                    bool startsAtZero) {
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
                         builder.getInt1(startsAtZero)});
        });
    });
}

void requestCopy(IRBuilderBase &builder, const View &to, const View &from) {
    callBuiltin(builder, Builtin::MatrixCopyRows, builder.getVoidTy(),
                {to.lines.first, to.lines.stride, from.lines.first, from.lines.stride, builder.getInt32(to.shape.rows),
                 builder.getInt32(to.lineBytes())});
}

} // namespace weft::matrix
