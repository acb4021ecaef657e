#include "opt/matrix/memory/copies.h"

#include "opt/ir/vectors.h"
#include "opt/matrix/ir/control_flow.h"

#include <llvm/Analysis/VectorUtils.h>

#include <numeric>

namespace weft::matrix {
namespace {

using namespace llvm;

using Vectors = SmallVector<Value *, 8>;

Value *loadUnits(IRBuilderBase &builder, Value *address, unsigned units, unsigned unitBytes) {
    return builder.CreateAlignedLoad(FixedVectorType::get(builder.getIntNTy(8 * unitBytes), units), address, Align(1));
}

/// Reorders a power of two of vectors so that, end to end, they hold element 0 of each, then element 1, and so on. That
/// is done within each block of `length` elements. Every round is a perfect shuffle, made of shuffles of two vectors.
Vectors interleave(IRBuilderBase &builder, Vectors vectors, unsigned length) {
    const unsigned lanes = ir::lanesOf(vectors.front());
    std::array<SmallVector<int, 64>, 2> halves;
    for (unsigned block = 0; block < lanes; block += length)
        for (unsigned index = 0; index < 2 * length; ++index)
            halves[index / length].push_back(index % 2 * lanes + block + index / 2);
    const size_t half = vectors.size() / 2;
    for (size_t reach = 1; reach < vectors.size(); reach *= 2) {
        Vectors next;
        for (size_t i = 0; i < half; ++i)
            for (const auto &picks : halves)
                next.push_back(builder.CreateShuffleVector(vectors[i], vectors[half + i], picks));
        vectors = std::move(next);
    }
    return vectors;
}

/// Each register is filled from several lines, a square of 16 bytes a side from each. All the squares are then
/// transposed at once, by the cheap shuffles that stay within 16 bytes, and give whole registers of the result.
void transposeInRegisters(const MatrixEmitter &out, Rows to, Rows from, unsigned lines, unsigned units,
                          unsigned unitBytes) {
    IRBuilderBase &builder = out.builder;
    const unsigned side = kShuffleBlockBytes / unitBytes;
    const unsigned registerBits = unitBytes == kGroupBytes ? out.target.vectorBits() : out.target.integerVectorBits();
    const unsigned height = std::gcd(lines, registerBits / 8 / unitBytes);
    emitLoop(builder, lines / height, [&](Value *down) {
        const Rows source = from.below(builder, out.times(down, height));
        const Rows target = to.after(builder, out.times(down, height * unitBytes));
        emitLoop(builder, units / side, [&](Value *across) {
            Vectors registers;
            for (unsigned first = 0; first < side; ++first) {
                Vectors parts;
                for (unsigned line = first; line < height; line += side) {
                    const Rows part =
                        source.below(builder, out.number(line)).after(builder, out.times(across, kShuffleBlockBytes));
                    parts.push_back(loadUnits(builder, part.first, side, unitBytes));
                }
                registers.push_back(ir::joinLanes(builder, parts));
            }
            const Rows result = target.below(builder, out.times(across, side));
            for (const auto [line, vector] : enumerate(interleave(builder, registers, side)))
                builder.CreateAlignedStore(vector, result.below(builder, out.number(line)).first, Align(1));
        });
    });
}

/// With AVX-512 a strip as wide as a register is copied under one mask.
void copyInMaskedStrips(const MatrixEmitter &out, Rows to, Rows from, Value *lines, Value *lineBytes) {
    IRBuilderBase &builder = out.builder;
    const unsigned stripBytes = out.target.vectorBits() / 8;
    auto *type = FixedVectorType::get(builder.getInt8Ty(), stripBytes);
    emitLoop(builder, out.partsOf(lineBytes, stripBytes), {}, [&](Value *strip) {
        Value *offset = out.times(strip, stripBytes);
        Value *width = out.smaller(builder.CreateSub(lineBytes, offset), out.number(stripBytes));
        Value *widths = builder.CreateVectorSplat(stripBytes, builder.CreateTrunc(width, builder.getInt8Ty()));
        Value *mask = builder.CreateICmpULT(builder.CreateStepVector(type), widths);
        const Rows target = to.after(builder, offset);
        const Rows source = from.after(builder, offset);
        emitLoop(builder, lines, {}, [&](Value *line) {
            Value *bytes = builder.CreateMaskedLoad(type, source.below(builder, line).first, Align(1), mask);
            builder.CreateMaskedStore(bytes, target.below(builder, line).first, Align(1), mask);
        });
    });
}

} // namespace

void copyLine(const MatrixEmitter &out, Rows to, Rows from, Value *line, unsigned lineBytes) {
    IRBuilderBase &builder = out.builder;
    const unsigned unitBytes = std::gcd(lineBytes, kGroupBytes);
    Value *words = loadUnits(builder, from.below(builder, line).first, lineBytes / unitBytes, unitBytes);
    builder.CreateAlignedStore(words, to.below(builder, line).first, Align(1));
}

void copyLines(const MatrixEmitter &out, Rows to, Rows from, unsigned lines, unsigned lineBytes) {
    emitLoop(out.builder, lines, [&](Value *line) { copyLine(out, to, from, line, lineBytes); });
}

void copyLines(const MatrixEmitter &caller, Rows toRows, Rows fromRows, Value *lineCount, Value *byteCount) {
    const auto body = [](const MatrixEmitter &out, ArrayRef<Value *> parameters) {
        IRBuilderBase &builder = out.builder;
        const Rows to{parameters[0], parameters[1]};
        const Rows from{parameters[2], parameters[3]};
        Value *lines = parameters[4];
        Value *lineBytes = parameters[5];
        emitIf(builder, builder.CreateIsNotNull(builder.CreateMul(lines, lineBytes)), [&] {
            if (out.target.has("avx512bw"))
                return copyInMaskedStrips(out, to, from, lines, lineBytes);
            emitLoop(builder, lines, {}, [&](Value *line) {
                Value *source = from.below(builder, line).first;
                builder.CreateMemCpy(to.below(builder, line).first, Align(1), source, Align(1), lineBytes);
            });
        });
    };
    caller.call("copy", {toRows.first, toRows.stride, fromRows.first, fromRows.stride, lineCount, byteCount}, body);
}

void transposeLines(const MatrixEmitter &out, Rows to, Rows from, unsigned lines, unsigned units, unsigned unitBytes) {
    IRBuilderBase &builder = out.builder;
    if (std::gcd(lines, units) * unitBytes % kShuffleBlockBytes == 0)
        return transposeInRegisters(out, to, from, lines, units, unitBytes);
    const unsigned side = out.target.has("avx2") || unitBytes < kGroupBytes ? 8 : 4;
    const unsigned height = std::gcd(lines, side);
    const unsigned width = std::gcd(units, side);
    emitLoop(builder, lines / height, [&](Value *down) {
        emitLoop(builder, units / width, [&](Value *across) {
            const Rows source =
                from.below(builder, out.times(down, height)).after(builder, out.times(across, width * unitBytes));
            const Rows target =
                to.below(builder, out.times(across, width)).after(builder, out.times(down, height * unitBytes));
            Vectors tile;
            for (unsigned line = 0; line < height; ++line)
                tile.push_back(loadUnits(builder, source.below(builder, out.number(line)).first, width, unitBytes));
            tile = interleave(builder, tile, width);

            // A line of the result is part of one vector, or several whole ones.
            const unsigned piece = std::min(height, width);
            for (unsigned at = 0; at < height * width; at += piece) {
                Value *part = builder.CreateShuffleVector(tile[at / width], createSequentialMask(at % width, piece, 0));
                const Rows line = target.below(builder, out.number(at / height));
                builder.CreateAlignedStore(part, line.after(builder, out.number(at % height * unitBytes)).first,
                                           Align(1));
            }
        });
    });
}

void regroup(const MatrixEmitter &out, const View &to, const View &from) {
    const unsigned width = std::min(out.target.vectorBits() / 8 / to.elementBytes(), bit_floor(to.shape.columns));
    forEachSpan(out.builder, to.shape.rows, to.group, from.group, [&](ArrayRef<Span> rows) {
        forEachSpan(out.builder, to.shape.columns, width, 2, [&](ArrayRef<Span> columns) {
            for (const Span &column : columns)
                for (const Span &row : rows)
                    to.write(out.builder, {row, column}, from.read(out.builder, {row, column}));
        });
    });
}

} // namespace weft::matrix
