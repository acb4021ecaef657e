// The oracle's statements, phases and calls.
#include "tests/random/arithmetic.h"
#include "tests/random/interpreter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace weft::random {
namespace {

constexpr Value kMaxIterations = 256;

} // namespace

Interpreter::Interpreter(const Program &program, unsigned call)
    : program(program), arguments(program.calls[call]), magnitudes(program.variables.size()) {
    for (const auto [index, buffer] : llvm::enumerate(program.buffers))
        memories.emplace_back(buffer, mix(mix(mix(program.seed) + call) + index), arguments.isFlat);
    for (const Variable &variable : program.variables) {
        auto &slot =
            slots.emplace_back(variable.shape == Variable::Struct ? program.buffers[variable.buffer].fields.size()
                                                                  : variable.length * variable.rows);
        llvm::transform(variable.values, slot.begin(), [](Value value) { return Scalar{value}; });
    }
    for (const auto [index, argument] : llvm::enumerate(arguments.arguments))
        slots[index][0] = Scalar{argument};
}

void Interpreter::declare(const Stmt &stmt) {
    const llvm::SaveAndRestore outer(component);
    for (const auto [index, slot] : llvm::enumerate(slots[stmt.variable])) {
        component = index;
        slot = stmt.exprs.empty() ? std::nullopt : std::optional(evaluate(stmt.exprs[index % stmt.exprs.size()]));
    }
}

void Interpreter::assign(const Stmt &stmt) {
    const llvm::SaveAndRestore outer(component);
    const Expr &place = stmt.exprs[0];
    // All the elements of a short vector are read before any is written.
    Scalars values(std::max(place.width, 1U));
    for (component = 0; component < values.size(); ++component) {
        const Scalar value = evaluate(stmt.exprs[1]);
        values[component] = stmt.op == Op::Cast ? value : compute(&stmt, stmt.op, place.type, access(place), value);
    }
    for (component = 0; component < values.size(); ++component)
        access(place, values[component].through(&stmt));
}

/// The lanes fold in any order. So no part of a sum may overflow or be rounded, and a NaN must be passed over.
void Interpreter::accumulate(const Stmt &stmt) {
    const Variable &accumulator = program.variables[stmt.variable];
    const Type type = accumulator.type;
    const Scalar term = evaluate(stmt.exprs[0]);
    require(term.certainty == Scalar::Fixed);
    if (isNan(term.bits, type)) {
        require(accumulator.isSearch() || stmt.style >= Stmt::TermFirst);
        return;
    }
    if (accumulator.fold == Op::Add && !isUnsigned(type)) {
        Value &magnitude = magnitudes[stmt.variable];
        magnitude = require(apply(Op::Add, type, magnitude, require(apply(Op::Abs, type, term.bits))));
        if (isFloating(type))
            require(toReal(magnitude, type) < 0x1p24 && std::fmod(toReal(term.bits, type), 1) == 0);
    }
    Value &total = slots[stmt.variable][0]->bits;
    if (!accumulator.isSearch()) {
        const Value weighted =
            accumulator.weighsLanes ? require(apply(Op::Multiply, type, term.bits, lane & 3)) : term.bits;
        total = require(apply(accumulator.fold, type, total, weighted));
        return;
    }
    // Of two lanes that tie, the position tells which came first. So it must never fall.
    const Value where = known(stmt.exprs[1]);
    require(where >= slots[stmt.variable][1]->bits);
    if (require(apply(accumulator.fold, type, term.bits, total))) {
        total = term.bits;
        slots[stmt.variable][1] = Scalar{where};
    }
}

Interpreter::Flow Interpreter::runLoop(const Stmt &stmt) {
    const bool isDownward = stmt.style == Stmt::Downward;
    const Value first = isDownward ? known(stmt.exprs[0]) - 1 : 0;
    for (Value done = 0; require(done < kMaxIterations) && isDefined; ++done) {
        const Value counter = isDownward ? first - done : done;
        slots[stmt.variable][0] = Scalar{counter};
        const bool isTested = done != 0 || stmt.style != Stmt::DoWhile;
        if (isTested && !((isDownward ? counter >= 0 : counter < known(stmt.exprs[0])) && known(stmt.exprs[1])))
            break;
        const Flow flow = execute(stmt.blocks[0]);
        if (flow == Flow::Return)
            return flow;
        if (flow == Flow::Break)
            break;
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::runSwitch(const Stmt &stmt) {
    auto label = llvm::find(stmt.labels, known(stmt.exprs[0]));
    if (label == stmt.labels.end())
        label = llvm::find(stmt.labels, -1);
    for (const Block &block : llvm::drop_begin(stmt.blocks, label - stmt.labels.begin()))
        if (const Flow flow = execute(block); flow != Flow::Next)
            return flow == Flow::Break ? Flow::Next : flow;
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute(const Stmt &stmt) {
    switch (stmt.kind) {
    case Stmt::Declare:
        declare(stmt);
        break;
    case Stmt::Assign:
        assign(stmt);
        break;
    case Stmt::LoadStruct:
        llvm::copy(loadStruct(stmt.exprs[0]), slots[stmt.variable].begin());
        break;
    case Stmt::StoreStruct:
        storeStruct(stmt.exprs[0], elementsOf(stmt.variable));
        break;
    case Stmt::If:
        return execute(stmt.blocks[known(stmt.exprs[0]) ? 0 : 1]);
    case Stmt::SplitLanes:
        return execute(stmt.blocks[0]);
    case Stmt::Loop:
        return runLoop(stmt);
    case Stmt::Switch:
        return runSwitch(stmt);
    case Stmt::ForeachUnique:
        slots[stmt.variable][0] = Scalar{known(stmt.exprs[0])};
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
    default:
        executeOnMatrix(stmt);
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute(const Block &block) {
    for (const Stmt &stmt : block)
        if (const Flow flow = execute(stmt); flow != Flow::Next)
            return flow;
    return Flow::Next;
}

void Interpreter::runPhase(const Phase &phase) {
    position.firstOfLoop = ++position.number;
    if (phase.form == Phase::Uniform) {
        execute(phase.body);
        return;
    }
    const Value begin = known(phase.begin);
    const Value rows = phase.hasRows() ? arguments.arguments[phase.columns != 0 ? kLength : kHeight] : 1;
    const Value end = phase.columns != 0 ? phase.columns : arguments.arguments[kLength];
    for (Value y = 0; y < rows; ++y) {
        if (phase.form == Phase::Rows)
            position.firstOfLoop = position.number + 1;
        for (Value x = begin; x < end && isDefined; ++x) {
            ++position.number;
            lane = x - begin;
            slots[phase.x][0] = Scalar{x};
            slots[phase.y][0] = Scalar{y};
            execute(phase.body);
        }
    }
}

std::optional<Outcome> Interpreter::run() {
    for (const Phase &phase : program.phases)
        runPhase(phase);
    position.firstOfLoop = ++position.number;
    access(kResultBuffer, 0, Type::Int64, Scalar{packed});
    for (const auto [index, id] : llvm::enumerate(program.accumulators)) {
        // The sign of a zero depends on the order of the lanes.
        const Type type = program.variables[id].type;
        const Value total = isFloating(type) && toReal(slots[id][0]->bits, type) == 0 ? 0 : slots[id][0]->bits;
        const Value offset = 8 * (2 * static_cast<Value>(index) + 1);
        access(kResultBuffer, offset, Type::Int64, Scalar{total});
        if (program.variables[id].isSearch())
            access(kResultBuffer, offset + 8, Type::Int64, slots[id][1]);
    }
    if (!isDefined)
        return std::nullopt;
    Outcome outcome;
    llvm::transform(memories, outcome.begin(), [](const Memory &memory) { return memory.image(); });
    return outcome;
}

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
