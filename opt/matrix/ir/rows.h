// Rectangles of elements in memory, and the vectors that are read from them.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::matrix {

constexpr unsigned kCacheLineBytes = 64;

struct BlockShape {
    unsigned rows = 0;
    unsigned columns = 0;

    unsigned elements() const { return rows * columns; }
    bool operator==(const BlockShape &) const = default;
};

/// Addresses, as i64 values.
struct Extent {
    llvm::Value *first = nullptr;
    llvm::Value *end = nullptr;
};

/// Rows in memory: the address of the first, and the i64 distance between them in bytes.
struct Rows {
    llvm::Value *first = nullptr;
    llvm::Value *stride = nullptr;

    /// The rows from row `index` (an i64) on, or from `bytes` into each.
    Rows below(llvm::IRBuilderBase &builder, llvm::Value *index) const {
        return {builder.CreatePtrAdd(first, builder.CreateMul(index, stride)), stride};
    }
    Rows after(llvm::IRBuilderBase &builder, llvm::Value *bytes) const {
        return {builder.CreatePtrAdd(first, bytes), stride};
    }
    /// What covers `count` rows of `bytes` each, which are i64 values.
    Extent extent(llvm::IRBuilderBase &builder, llvm::Value *count, llvm::Value *bytes) const;
    static Rows select(llvm::IRBuilderBase &builder, llvm::Value *condition, Rows whenTrue, Rows whenFalse) {
        return {builder.CreateSelect(condition, whenTrue.first, whenFalse.first),
                builder.CreateSelect(condition, whenTrue.stride, whenFalse.stride)};
    }
};

/// `size` rows or columns from number `base + offset` on. For a vector, the size is a power of two that divides that
/// number. The base is an i64, which is shared by the spans of one iteration of a loop and is a multiple of `step`.
struct Span {
    llvm::Value *base = nullptr;
    unsigned step = 1;
    unsigned offset = 0;
    unsigned size = 1;

    /// Those from a constant number on.
    static Span at(llvm::IRBuilderBase &builder, unsigned first, unsigned size = 1) {
        return {builder.getInt64(0), 0, first, size};
    }
    /// `count` of them, from `skipped` after the first of these on.
    Span part(unsigned skipped, unsigned count = 1) const { return {base, step, offset + skipped, count}; }
    llvm::Value *start(llvm::IRBuilderBase &builder) const {
        return offset == 0 ? base : builder.CreateNSWAdd(base, builder.getInt64(offset));
    }
    bool operator==(const Span &) const = default;
};

/// The elements that one vector holds, a column after another. A single element is a scalar.
struct Piece {
    Span rows;
    Span columns;

    unsigned lanes() const { return rows.size * columns.size; }
};

/// Calls `body` for all of `total` rows or columns, on up to `unrolled` spans at a time. They have `size`, but for the
/// last few, which may be shorter. The body may replace the values in `carried`.
void forEachSpan(llvm::IRBuilderBase &builder, unsigned total, unsigned size, unsigned unrolled,
                 llvm::function_ref<void(llvm::ArrayRef<Span>)> body,
                 llvm::MutableArrayRef<llvm::Value *> carried = {});

/// Calls `body` for parts of `size`, and for a shorter one if some are left over. These need not be powers of two.
void forEachPart(llvm::IRBuilderBase &builder, unsigned total, unsigned size, llvm::function_ref<void(Span)> body);

/// Calls `body` for the blocks that `total` rows make if none has more than `most` and all have nearly the same. It may
/// leave out those from row `needed` on, which is an i64 of at least 1 or is null.
void forEachBlockOfRows(llvm::IRBuilderBase &builder, unsigned total, unsigned most, llvm::Value *needed,
                        llvm::function_ref<void(llvm::ArrayRef<Span>)> body);

/// The number and the rows of those blocks: the higher ones, and then the lower ones.
struct RowBlocks {
    unsigned count;
    unsigned rows;
};
std::array<RowBlocks, 2> divideRows(unsigned total, unsigned most);

/// A matrix in memory. Each line interleaves `group` rows, so it is row-major if that is 1, and otherwise packed.
struct View {
    Rows lines;
    llvm::Type *element = nullptr;
    BlockShape shape;
    unsigned group = 1;
    /// Null, or an i64 of at least 1: only so many rows of a row-major matrix are there, and the last stands for the
    /// others.
    llvm::Value *existingRows = nullptr;

    /// One whose lines have no gaps between them.
    static View dense(llvm::Value *first, llvm::Type *element, BlockShape shape, unsigned group = 1);
    bool isDense() const;
    unsigned elementBytes() const;
    unsigned lineBytes() const { return shape.columns * group * elementBytes(); }

    /// Of the group that holds the first element of `piece`.
    llvm::Value *address(llvm::IRBuilderBase &builder, const Piece &piece) const;
    llvm::Value *read(llvm::IRBuilderBase &builder, const Piece &piece) const;
    /// The piece is as high as a group, or else the view is one dense column.
    void write(llvm::IRBuilderBase &builder, const Piece &piece, llvm::Value *value) const;
};

enum class Prefetch : std::uint8_t { ForReading, ForReadingLater, ForWriting };
void emitPrefetch(llvm::IRBuilderBase &builder, llvm::Value *address, Prefetch purpose);

} // namespace weft::matrix
