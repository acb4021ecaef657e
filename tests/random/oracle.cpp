// The interpreter. It knows nothing of gangs or masks.
#include "tests/random/oracle.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <bit>

namespace weft::random {
namespace {

/// Wide enough for the exact result of any operation.
using Exact = __int128;

constexpr Value kMaxIndex = 70'000;

Exact exact(Value value, Type type) {
    return isUnsigned(type) ? Exact(static_cast<std::uint64_t>(value)) : Exact(value);
}

std::uint64_t encode(Value value, Type type) {
    if (type == Type::Float)
        return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    return type == Type::Double ? std::bit_cast<std::uint64_t>(static_cast<double>(value)) : value;
}

Value decode(std::uint64_t bits, Type type) {
    if (type == Type::Float)
        return static_cast<Value>(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    return type == Type::Double ? static_cast<Value>(std::bit_cast<double>(bits))
                                : wrap(static_cast<Value>(bits), type);
}

/// A buffer without ends, which notices races.
class Memory {
public:
    Memory(const Buffer &buffer, std::uint64_t seed) : buffer(buffer), seed(seed) {}

    /// Positions are numbered from 1, across all the loops of a call.
    struct Position {
        unsigned number = 0;
        unsigned firstOfLoop = 0;
    };

    /// Reads a value, or writes one if it is given. Returns nothing on a race.
    std::optional<Value> access(std::int64_t offset, Type type, Position position, std::optional<Value> written) {
        const auto isAnother = [&](unsigned other) {
            return other >= position.firstOfLoop && other != position.number;
        };
        std::uint64_t bits = written ? encode(*written, type) : 0;
        for (unsigned index = 0; index < bytesOf(type); ++index) {
            const auto [entry, isNew] = bytes.try_emplace(offset + index);
            Byte &byte = entry->second;
            if (isNew)
                byte.value = initialByte(offset + index);
            if (isAnother(byte.writer) || (written && isAnother(byte.firstReader)))
                return std::nullopt;
            if (written) {
                byte.value = bits >> (8 * index);
                byte.writer = position.number;
            } else {
                bits |= std::uint64_t{byte.value} << (8 * index);
                if (byte.firstReader < position.firstOfLoop)
                    byte.firstReader = position.number;
            }
        }
        return decode(bits, type);
    }

    Image image() const {
        Image result;
        if (bytes.empty())
            return result;
        const std::int64_t size = buffer.elementSize();
        result.start = elementAt(*llvm::min_element(bytes.keys())) * size;
        const std::int64_t end = (elementAt(*llvm::max_element(bytes.keys())) + 1) * size;
        for (std::int64_t offset = result.start; offset < end; ++offset)
            result.before.push_back(initialByte(offset));
        result.after = result.before;
        for (const auto &[offset, byte] : bytes) {
            result.after[offset - result.start] = byte.value;
            result.isWritten |= byte.writer != 0;
        }
        return result;
    }

private:
    struct Byte {
        std::uint8_t value = 0;
        unsigned writer = 0;
        unsigned firstReader = 0;
    };

    std::int64_t elementAt(std::int64_t offset) const {
        return llvm::divideFloorSigned(offset, std::int64_t{buffer.elementSize()});
    }

    std::uint8_t initialByte(std::int64_t offset) const {
        unsigned within = offset - elementAt(offset) * buffer.elementSize();
        const Type *type = buffer.fields.data();
        for (; within >= bytesOf(*type); ++type)
            within -= bytesOf(*type);

        const std::uint64_t hash = mix(seed + offset - within);
        const unsigned bits = std::min(buffer.bits, bitsOf(*type));
        // Zero and the extremes are common, since they are where operations go wrong.
        const std::uint64_t extremes[] = {0, ~0ULL, 1ULL << 63, ~0ULL >> 1};
        const std::uint64_t pattern = hash % 16 < 4 ? extremes[hash % 16] : mix(hash);
        const Value value =
            isUnsigned(*type) ? static_cast<Value>(pattern >> (64 - bits)) : static_cast<Value>(pattern) >> (63 - bits);
        return encode(value, *type) >> (8 * within);
    }

    const Buffer &buffer;
    std::uint64_t seed;
    llvm::DenseMap<std::int64_t, Byte> bytes;
};

class Interpreter {
public:
    Interpreter(const Program &program, unsigned call) : program(program), magnitudes(program.variables.size()) {
        for (const auto [index, buffer] : llvm::enumerate(program.buffers))
            memories.emplace_back(buffer, mix(mix(program.seed + call) + index));
        for (const Variable &variable : program.variables)
            slots.emplace_back(variable.values).resize(std::max(variable.length, 4U));
        for (const auto [index, argument] : llvm::enumerate(program.calls[call]))
            slots[index][0] = argument;
    }

    std::optional<Outcome> run() {
        for (const Phase &phase : program.phases)
            runPhase(phase);
        position.firstOfLoop = ++position.number;
        access(kResultBuffer, 0, Type::Int64, packed);
        for (const auto [index, id] : llvm::enumerate(program.accumulators))
            access(kResultBuffer, 8 * (static_cast<Value>(index) + 1), Type::Int64, slots[id][0]);
        if (!isDefined)
            return std::nullopt;
        Outcome outcome;
        llvm::transform(memories, outcome.begin(), [](const Memory &memory) { return memory.image(); });
        return outcome;
    }

private:
    enum class Flow : std::uint8_t { Next, Break, Continue, Return };

    void runPhase(const Phase &phase) {
        position.firstOfLoop = position.number + 1;
        const Value begin = evaluate(phase.begin);
        for (Value y = 0; y < (phase.hasRows() ? slots[kHeight][0] : 1); ++y) {
            if (phase.form == Phase::Rows)
                position.firstOfLoop = position.number + 1;
            for (Value x = begin; x < slots[kLength][0] && isDefined; ++x) {
                ++position.number;
                slots[phase.x][0] = x;
                slots[phase.y][0] = y;
                execute(phase.body);
            }
        }
    }

    bool require(bool condition) {
        isDefined &= condition;
        return condition;
    }

    /// An exact result as a value of its type. Only unsigned types may wrap.
    Value fit(Exact result, Type type) {
        const Exact limit = Exact(1) << bitsOf(type);
        if (!isUnsigned(type) && !require(result >= -limit && result < limit))
            return 0;
        return isFloating(type) ? static_cast<Value>(result) : wrap(static_cast<Value>(result), type);
    }

    Value apply(Op op, Type type, Value leftBits, Value rightBits) {
        const Exact left = exact(leftBits, type);
        const Exact right = exact(rightBits, type);
        const auto isShiftInRange = [&] { return require(right >= 0 && right < bytesOf(type) * 8); };
        switch (op) {
        case Op::Add:
            return fit(left + right, type);
        case Op::Subtract:
            return fit(left - right, type);
        case Op::Multiply:
            return fit(static_cast<Exact>(static_cast<unsigned __int128>(left) * right), type);
        case Op::Divide:
            return require(right != 0) ? fit(left / right, type) : 0;
        case Op::Remainder:
            return require(right != 0) ? fit(left - exact(fit(left / right, type), type) * right, type) : 0;
        case Op::ShiftLeft:
            return isShiftInRange() && require(left >= 0) ? fit(left << right, type) : 0;
        case Op::ShiftRight:
            return isShiftInRange() ? fit(left >> right, type) : 0;
        case Op::And:
            return leftBits & rightBits;
        case Op::Or:
            return leftBits | rightBits;
        case Op::Xor:
            return leftBits ^ rightBits;
        case Op::Equal:
            return left == right;
        case Op::NotEqual:
            return left != right;
        case Op::Less:
            return left < right;
        case Op::LessEqual:
            return left <= right;
        case Op::Greater:
            return left > right;
        case Op::GreaterEqual:
            return left >= right;
        case Op::Min:
            return left < right ? leftBits : rightBits;
        case Op::Max:
            return left > right ? leftBits : rightBits;
        default:
            llvm_unreachable("not a binary operation");
        }
    }

    Value convert(Value value, Type from, Type to) {
        if (!isFloating(from) && !isFloating(to))
            return wrap(value, to);
        require(!isUnsigned(to) || (value >= 0 && wrap(value, to) == value));
        return fit(exact(value, from), to);
    }

    Value access(unsigned buffer, std::int64_t offset, Type type, std::optional<Value> written) {
        const std::optional<Value> value = memories[buffer].access(offset, type, position, written);
        require(value.has_value());
        return value.value_or(0);
    }

    /// Reads a variable or memory, or writes it if a value is given.
    Value access(const Expr &place, std::optional<Value> written = {}) {
        const Exact index = place.operands.empty() ? 0 : exact(evaluate(place.operands[0]), place.operands[0].type);
        if (place.op == Op::Variable) {
            if (!require(index >= 0 && index < program.variables[place.id].length))
                return 0;
            Value &slot = slots[place.id][static_cast<size_t>(index) + place.field];
            return slot = written.value_or(slot);
        }
        if (!require(index > -kMaxIndex && index < kMaxIndex))
            return 0;
        const View &view = program.views[place.id];
        const Buffer &buffer = program.buffers[view.buffer];
        const Value element = static_cast<Value>(index) + view.shift;
        return access(view.buffer,
                      view.isBytes ? element : element * buffer.elementSize() + buffer.offsetOf(place.field),
                      place.type, written);
    }

    Value call(const Expr &expr) {
        const Helper &helper = program.helpers[expr.id];
        const auto arguments = llvm::map_to_vector(expr.operands, [&](const Expr &each) { return evaluate(each); });
        for (const auto [parameter, argument] : llvm::zip_equal(helper.parameters, arguments))
            slots[parameter][0] = argument;
        const Value result = execute(helper.body) == Flow::Return ? returned : evaluate(helper.result);
        // Nothing else names a variable while a helper has a reference to it, so copying it back is enough.
        for (const auto [parameter, argument] : llvm::zip_equal(helper.parameters, expr.operands))
            if (program.variables[parameter].shape == Variable::Reference)
                access(argument, slots[parameter][0]);
        return result;
    }

    Value evaluate(const Expr &expr) {
        const auto operand = [&](unsigned index) { return evaluate(expr.operands[index]); };
        switch (expr.op) {
        case Op::Constant:
            return expr.value;
        case Op::Variable:
        case Op::Memory:
            return access(expr);
        case Op::Call:
            return call(expr);
        case Op::Cast:
            return convert(operand(0), expr.operands[0].type, expr.type);
        case Op::Select:
            return operand(operand(0) ? 1 : 2);
        case Op::LogicalAnd:
            return operand(0) && operand(1);
        case Op::LogicalOr:
            return operand(0) || operand(1);
        case Op::Not:
            return !operand(0);
        case Op::Negate:
            return apply(Op::Subtract, expr.type, 0, operand(0));
        case Op::Complement:
            return wrap(~operand(0), expr.type);
        case Op::Abs: {
            const Value value = operand(0);
            return value < 0 ? apply(Op::Subtract, expr.type, 0, value) : value;
        }
        case Op::Clamp: {
            const Value low = operand(1);
            const Value high = operand(2);
            require(apply(Op::LessEqual, expr.type, low, high));
            return apply(Op::Min, expr.type, apply(Op::Max, expr.type, operand(0), low), high);
        }
        default:
            return apply(expr.op, expr.operands[0].type, operand(0), operand(1));
        }
    }

    void copyStruct(const Stmt &stmt) {
        Expr place = stmt.exprs[0];
        for (const auto [field, type] : llvm::enumerate(program.buffers[program.views[place.id].buffer].fields)) {
            place.field = field;
            place.type = type;
            Value &slot = slots[stmt.variable][field];
            slot = stmt.kind == Stmt::LoadStruct ? access(place) : access(place, slot);
        }
    }

    /// The lanes add in any order, so no part of a sum may overflow.
    void accumulate(const Stmt &stmt) {
        const Variable &accumulator = program.variables[stmt.variable];
        const Value value = evaluate(stmt.exprs[0]);
        if (accumulator.fold == Op::Add)
            fit(magnitudes[stmt.variable] += value < 0 ? -Exact(value) : Exact(value), accumulator.type);
        slots[stmt.variable][0] = apply(accumulator.fold, accumulator.type, slots[stmt.variable][0], value);
    }

    Flow runLoop(const Stmt &stmt) {
        Value &counter = slots[stmt.variable][0];
        for (counter = 0; require(counter < 20); ++counter) {
            const bool isTested = counter != 0 || stmt.style != Stmt::DoWhile;
            if (isTested && !(counter < evaluate(stmt.exprs[0]) && evaluate(stmt.exprs[1])))
                break;
            const Flow flow = execute(stmt.blocks[0]);
            if (flow == Flow::Return)
                return flow;
            if (flow == Flow::Break)
                break;
        }
        return Flow::Next;
    }

    Flow runSwitch(const Stmt &stmt) {
        const Value selector = evaluate(stmt.exprs[0]);
        auto label = llvm::find(stmt.labels, selector);
        if (label == stmt.labels.end())
            label = llvm::find(stmt.labels, -1);
        for (const Block &block : llvm::drop_begin(stmt.blocks, label - stmt.labels.begin()))
            if (const Flow flow = execute(block); flow != Flow::Next)
                return flow == Flow::Break ? Flow::Next : flow;
        return Flow::Next;
    }

    Flow execute(const Stmt &stmt) {
        switch (stmt.kind) {
        case Stmt::Declare:
            for (const auto [index, value] : llvm::enumerate(stmt.exprs))
                slots[stmt.variable][index] = evaluate(value);
            break;
        case Stmt::Assign: {
            const Value value = evaluate(stmt.exprs[1]);
            const Expr &place = stmt.exprs[0];
            access(place, stmt.op == Op::Cast ? value : apply(stmt.op, place.type, access(place), value));
            break;
        }
        case Stmt::LoadStruct:
        case Stmt::StoreStruct:
            copyStruct(stmt);
            break;
        case Stmt::If:
            return execute(stmt.blocks[evaluate(stmt.exprs[0]) ? 0 : 1]);
        case Stmt::Loop:
            return runLoop(stmt);
        case Stmt::Switch:
            return runSwitch(stmt);
        case Stmt::ForeachUnique:
            slots[stmt.variable][0] = evaluate(stmt.exprs[0]);
            [[fallthrough]];
        case Stmt::ForeachActive:
            execute(stmt.blocks[0]);
            break;
        case Stmt::Break:
            return Flow::Break;
        case Stmt::Continue:
            return Flow::Continue;
        case Stmt::Return:
            returned = evaluate(stmt.exprs[0]);
            return Flow::Return;
        case Stmt::Accumulate:
            accumulate(stmt);
            break;
        case Stmt::Pack:
            access(kPackedBuffer, 4 * packed++, Type::Int32, evaluate(stmt.exprs[0]));
            break;
        }
        return Flow::Next;
    }

    Flow execute(const Block &block) {
        for (const Stmt &stmt : block)
            if (const Flow flow = execute(stmt); flow != Flow::Next)
                return flow;
        return Flow::Next;
    }

    const Program &program;
    std::vector<Memory> memories;
    /// The elements or members of each variable. No helper is recursive.
    std::vector<std::vector<Value>> slots;
    std::vector<Exact> magnitudes;
    Memory::Position position;
    Value packed = 0;
    Value returned = 0;
    bool isDefined = true;
};

} // namespace

std::optional<std::vector<Outcome>> interpret(const Program &program) {
    std::vector<Outcome> outcomes;
    for (unsigned call = 0; call < program.calls.size(); ++call) {
        std::optional<Outcome> outcome = Interpreter(program, call).run();
        if (!outcome)
            return std::nullopt;
        outcomes.push_back(std::move(*outcome));
    }
    return outcomes;
}

} // namespace weft::random
