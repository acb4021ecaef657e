// Random indices, and the loads and places that use them.
#include "tests/random/generator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {

Expr Generator::position() {
    if (!hasRows)
        return read(scope.x);
    const Expr rowLength = columns != 0 ? constant(columns) : parameter(kLength);
    return operation(Op::Add, {operation(Op::Multiply, {plus(read(scope.y), rowShift), rowLength}), read(scope.x)});
}

Expr Generator::ownedIndex(const Ownership &ownership, int cell) {
    Expr index = position();
    switch (ownership.order) {
    case Ownership::Swapped:
        index = with(Op::Xor, index, 3);
        break;
    case Ownership::Transposed:
        if (hasRows)
            index = operation(Op::Add, {operation(Op::Multiply, {read(scope.x), parameter(kHeight)}), read(scope.y)});
        break;
    case Ownership::WrapsUnsigned:
    case Ownership::WrapsSigned:
        index = ownership.order == Ownership::WrapsSigned ? cast(plus(index, 122), Type::Int8)
                                                          : plus(cast(index, Type::UInt8), 251);
        if (ownership.stride != 1 || cell != 0 || ownership.offset.op != Op::Constant || ownership.offset.value != 0)
            index = cast(index, Type::Int32);
        break;
    case Ownership::Wide:
        index = cast(index, Type::Int64);
        break;
    case Ownership::Unsigned:
        index = cast(index, Type::UInt32);
        break;
    case Ownership::RunTimeStride:
        index = operation(Op::Multiply, {index, parameter(kHeight)});
        break;
    case Ownership::ByColumn:
        index = read(scope.x);
        break;
    case Ownership::Plain:
        break;
    }
    if (std::abs(ownership.stride) != 1)
        index = with(Op::Multiply, index, std::abs(ownership.stride));
    const Expr offset = ownership.offset.op == Op::Constant
                            ? constant(ownership.offset.value, index.type)
                            : cast(parameter(Parameter(ownership.offset.id)), index.type);
    if (ownership.stride < 0)
        index = operation(Op::Subtract, {offset, index});
    else if (offset.op != Op::Constant || offset.value != 0)
        index = operation(Op::Add, {index, offset});
    return plus(index, cell);
}

Expr Generator::hiddenZero() {
    const Expr giant = chance(40) ? operation(Op::ShiftRight, {parameter(kGiant), with(Op::And, read(scope.x), 3)})
                                  : parameter(kGiant);
    const int small = between(0, 3);
    const Expr hidden = with(Op::And, plus(giant, small), 15);
    return chance(50) ? plus(hidden, -small) : operation(Op::Subtract, {constant(small), hidden});
}

Expr Generator::clampedIndex() {
    const Expr near = plus(read(scope.x), between(-2, 2));
    const Expr last = plus(parameter(kLength), -1);
    const Expr counter = scope.counters.empty() ? parameter(kSmall) : read(pick(scope.counters));
    switch (between(0, 5)) {
    case 0:
        return operation(Op::Clamp, {near, constant(0), operation(Op::Max, {last, constant(0)})});
    case 1:
        return operation(Op::Clamp, {operation(Op::Add, {read(scope.x), plus(counter, -1)}), constant(0), last});
    case 2:
        return operation(Op::Max, {plus(position(), between(-2, 2)), constant(0)});
    case 3:
        return operation(Op::Select, {operation(Op::Less, {near, last}), near, chance(50) ? last : constant(0)});
    default:
        return operation(Op::Min, {chance(50) ? near : plus(position(), between(-2, 2)), last});
    }
}

Expr Generator::freeIndex() {
    if (theme.clampsIndices && chance(70))
        return clampedIndex();
    const Expr near = plus(position(), pick({0, 0, 0, 1, -1, 2, -3}));
    const Expr last = plus(parameter(kLength), -1);
    const Expr counter = scope.counters.empty() ? parameter(kSmall) : read(pick(scope.counters));
    switch (between(0, 21)) {
    case 0:
        return with(pick({Op::Divide, Op::Remainder}), near, pick({2, 2, 3, 4, 4, 8, 32}));
    case 1:
        return chance(50) ? with(Op::ShiftRight, near, pick({1, 2, 4, 5}))
                          : with(Op::And, near, pick({1, 3, 7, 15, 63, ~1, ~31}));
    case 2:
    case 3:
    case 4:
    case 17:
        return clampedIndex();
    case 5:
        return operation(Op::Subtract, {last, near});
    case 6:
        return chance(50) ? smallInt(pick({3, 7, 15, 31, 63})) : fit(leaf(), pick({Type::UInt8, Type::Int8}), 8);
    case 7:
        return chance(50) ? counter : constant(between(0, 5));
    case 8:
        return operation(Op::Add, {near, counter});
    case 9:
        return operation(Op::Add, {operation(Op::Multiply, {counter, parameter(kLength)}), near});
    case 10:
        return operation(
            Op::Add,
            {operation(Op::Multiply, {near, chance(50) ? parameter(kHeight) : constant(between(2, 4))}), counter});
    case 11:
        // It wraps within a gang: to a small number, to a negative one, or past the end of 32 bits and back.
        if (chance(25))
            return operation(Op::Add, {with(Op::Add, cast(position(), Type::UInt32), 0xffff'fffb),
                                       cast(with(Op::Add, with(Op::And, parameter(kSmall), 3), 8), Type::UInt32)});
        return chance(10) ? cast(plus(near, -5), Type::UInt16)
                          : cast(plus(near, pick({120, 250})), pick({Type::Int8, Type::UInt8}));
    case 12:
        return operation(Op::Remainder, {near, parameter(chance(50) ? kHeight : kDivisor)});
    case 13:
    case 14:
    case 15:
        return plus(with(Op::Multiply, position(), pick({2, 2, 3, 3, 4, 4, 5, 8, -2})), between(0, 3));
    case 16:
        // The parts are too large for a 32-bit byte offset, and only their sum is small.
        return operation(Op::Subtract, {chance(50) ? operation(Op::Xor, {smallInt(63), parameter(kGiant)})
                                                   : operation(Op::Add, {near, parameter(kGiant)}),
                                        parameter(kGiant)});
    default:
        return chance(15) ? cast(near, Type::Int64) : near;
    }
}

Expr Generator::access(unsigned view, Expr index) {
    const Buffer &buffer = program.buffers[program.views[view].buffer];
    Expr result{.op = Op::Memory, .type = Type::UInt8, .id = view, .isVarying = index.isVarying, .bits = 8};
    result.operands = {std::move(index)};
    if (!program.views[view].isBytes) {
        result.field = next() % buffer.fields.size();
        result.type = buffer.fields[result.field];
        result.bits = buffer.bitsIn(result.field);
    }
    return result;
}

Expr Generator::ownedPlace(unsigned view, std::optional<int> cell) {
    const Ownership &ownership = ownershipOf(view);
    const View &through = program.views[view];
    const int cells = std::abs(ownership.stride);
    const bool walksCells = !cell && cells > 1 && !scope.counters.empty() && chance(50);
    Expr index = ownedIndex(ownership, walksCells ? 0 : cell.value_or(between(0, cells - 1)));
    if (walksCells)
        index = operation(Op::Add, {index, cast(with(Op::Remainder, read(scope.counters.back()), cells), index.type)});
    if (theme.hidesIndices && chance(40))
        index = operation(Op::Add, {cast(index, Type::Int32), with(Op::Multiply, hiddenZero(), cells)});
    if (through.isBytes) {
        const int size = static_cast<int>(program.buffers[through.buffer].elementSize());
        index = plus(with(Op::Multiply, cast(index, Type::Int32), size), between(0, size - 1));
    }
    // Uniform code runs in order, so its iterations may depend on each other.
    if (scope.isUniform && !cell && chance(30))
        index = chance(30) ? operation(Op::Add, {cast(index, Type::Int32), parameter(kSmall)})
                           : plus(cast(index, Type::Int32), pick({-1, -1, 1, 1, 2, -3, -4, 8, -17}));
    if (scope.isUniform)
        return access(view, index);
    if (through.hasRunTimeShift)
        index = operation(Op::Subtract, {cast(index, Type::Int32), parameter(kSmall)});
    return access(view, through.shift == 0 ? index : plus(cast(index, Type::Int32), -through.shift));
}

Expr Generator::load() {
    const llvm::SaveAndRestore scalar(scope.width, 0U);
    const unsigned view = pick(scope.views);
    if (scope.isUniform)
        return chance(85) ? ownedPlace(view) : access(view, freeIndex());
    if (const std::vector<unsigned> tables = scope.link ? readOnlyViews() : std::vector<unsigned>(); !tables.empty())
        return access(pick(tables), with(Op::And, cast(read(*scope.link), Type::Int32), pick({7, 255})));
    // The first few channels of a pixel.
    if (hasRows && columns != 0 && !ownershipOf(view).isWritable && chance(50))
        return access(view, operation(Op::Add, {with(Op::Multiply, read(scope.y), between(1, 4)), read(scope.x)}));
    if (hasOrderedRows && ownershipOf(view).isWritable && chance(30)) {
        // What another row has written, or has yet to.
        const llvm::SaveAndRestore rows(rowShift, pick({-1, -1, 1}));
        return ownedPlace(view);
    }
    // What is only read has a usual stride too, so that neighbouring loads form groups.
    return ownershipOf(view).isWritable || chance(theme.isContiguous && !theme.clampsIndices ? 85 : 35)
               ? ownedPlace(view)
               : access(view, freeIndex());
}

std::optional<unsigned> Generator::writableView() {
    std::vector<unsigned> found;
    llvm::copy_if(scope.views, std::back_inserter(found), [&](unsigned view) { return ownershipOf(view).isWritable; });
    return found.empty() || !scope.mayStore ? std::nullopt : std::optional(pick(found));
}

} // namespace weft::random
