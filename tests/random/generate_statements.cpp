// Random statements.
#include "tests/random/generator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {
namespace {

constexpr unsigned kMaxDepth = 4;

} // namespace

unsigned Generator::addVariable(Variable variable) {
    const unsigned id = program.variables.size();
    variable.name += std::to_string(id);
    if (variable.bits == 0)
        variable.bits = isFloating(variable.type) && variable.isAssignable ? theme.floatBits : bitsOf(variable.type);
    program.variables.push_back(std::move(variable));
    return id;
}

Block Generator::block(int count) {
    Block result;
    for (; count > 0 && (budget > 0 || result.empty()); --count)
        addStatement(result);
    return result;
}

Block Generator::nested(llvm::function_ref<void()> adjust) {
    const llvm::SaveAndRestore outer(scope);
    if (adjust)
        adjust();
    return enclosed([&](Block &inner) { inner = block(pick({1, 1, 2, 3})); });
}

Block Generator::enclosed(llvm::function_ref<void(Block &)> fill) {
    const llvm::SaveAndRestore outer(scope);
    ++scope.depth;
    const size_t firstLocal = scope.variables.size();
    Block result;
    fill(result);
    if (scope.variables.size() == firstLocal)
        return result;

    // What the block has computed must show, or the compiler would drop it.
    const Expr sum = digest(partOf(scope.variables.back()), firstLocal, scope.variables.size() - 1);
    scope.variables.resize(firstLocal);
    const auto isInteger = [](const Variable &each) {
        return each.isAssignable && each.shape != Variable::Struct && each.type <= Type::UInt64;
    };
    if (const std::optional<unsigned> sink = pickVariable(isInteger)) {
        result.push_back(mixInto(partOf(*sink), sum));
    } else if (const std::optional<unsigned> view = writableView()) {
        result.push_back(mixInto(ownedPlace(*view), sum));
    }
    return result;
}

Expr Generator::digest(const Expr &start, size_t first, size_t end) {
    Expr sum = fit(start, Type::UInt32, 32);
    for (size_t index = first; index < end; ++index)
        sum = operation(Op::Add, {sum, fit(partOf(scope.variables[index]), Type::UInt32, 32)});
    return sum;
}

Stmt Generator::mixInto(const Expr &place, const Expr &value) {
    return {.kind = Stmt::Assign,
            .exprs = {place, fit(value, place.type, isFloating(place.type) ? theme.floatBits : 64)},
            .op = isFloating(place.type) ? Op::Add : Op::Xor};
}

Stmt Generator::declare(Variable variable) {
    Stmt result{.kind = Stmt::Declare, .variable = addVariable(variable)};
    variable.bits = program.variables[result.variable].bits;
    for (unsigned index = 0; index < variable.length; ++index)
        result.exprs.push_back(
            variable.isAssignable
                ? fit(value(variable.type, variable.length == 1 ? between(0, 2) : 0), variable.type, variable.bits)
                : uniformValue(variable.type));
    scope.variables.push_back(result.variable);
    return result;
}

Stmt Generator::declare() {
    if (chance(15)) {
        const Expr test = condition(1);
        scope.variables.push_back(
            addVariable({.name = "c", .type = Type::Bool, .isVarying = !scope.isUniform, .isAssignable = true}));
        return {.kind = Stmt::Declare, .exprs = {test}, .variable = scope.variables.back()};
    }
    Variable variable{.name = "v", .type = anyType(), .isVarying = !scope.isUniform && chance(88)};
    variable.isAssignable = variable.isVarying || scope.isUniform;
    if (variable.isAssignable && chance(8)) {
        variable.shape = Variable::Array;
        variable.length = pick({2U, 2U, 3U, 4U, 4U, 5U, 16U});
    }
    return declare(variable);
}

Stmt Generator::assign(Expr place, unsigned bits) {
    const Type type = place.type;
    if (type == Type::Bool)
        return {.kind = Stmt::Assign,
                .exprs = {std::move(place), chance(40) ? constant(between(0, 1), type) : condition(1)}};
    Stmt result{.kind = Stmt::Assign};
    if (!isFloating(type) && chance(theme.bitwisePercent)) {
        result.exprs = {place, bitwise({place, value(type, 0), value(type, 0)}, pick({1, 1, 2, 3}))};
        return result;
    }
    if (chance(35) && !isFloating(type))
        result.op = isUnsigned(type) ? pick({Op::Add, Op::Add, Op::Subtract, Op::Multiply, Op::Xor})
                                     : pick({Op::Xor, Op::Xor, Op::Or, Op::And});
    else if (chance(35) && bits + 6 < bitsOf(type))
        result.op = pick({Op::Add, Op::Subtract});
    else if (chance(25) && bits == kAnyReal)
        result.op = pick({Op::Add, Op::Add, Op::Subtract, Op::Multiply});
    if (chance(theme.conversionPercent)) {
        // It is computed in the type of its data, and converted only at the end.
        Expr datum = leaf();
        if (chance(60))
            datum = operation(isFloating(datum.type) ? Op::Max : pick({Op::Xor, Op::And, Op::Min}),
                              {datum, value(datum.type, chance(40))});
        return {.kind = Stmt::Assign, .exprs = {std::move(place), fit(std::move(datum), type, bits)}};
    }
    result.exprs = {std::move(place), chance(8) ? literal(type) : fit(value(type, pick({0, 1, 1, 2})), type, bits)};
    return result;
}

/// One store, or one to each element or member that the position owns.
void Generator::addStores(Block &block, unsigned view) {
    const Buffer &buffer = program.buffers[program.views[view].buffer];
    const auto store = [&](Expr place) {
        const unsigned bits = place.bits;
        block.push_back(assign(std::move(place), bits));
    };
    if (chance(60) || program.views[view].isBytes)
        return store(ownedPlace(view));
    const bool isStruct = buffer.fields.size() > 1;
    const int parts = isStruct ? static_cast<int>(buffer.fields.size()) : std::abs(ownershipOf(view).stride);
    const int first = between(0, parts - 1);
    for (int part = 0; part < parts; ++part, --budget) {
        const int chosen = (first + part) % parts;
        Expr place = ownedPlace(view, isStruct ? 0 : chosen);
        place.field = isStruct ? chosen : 0;
        place.type = buffer.fields[place.field];
        place.bits = buffer.bitsIn(place.field);
        store(std::move(place));
    }
}

bool Generator::addStructCopy(Block &block) {
    Expr source = load();
    const View &view = program.views[source.id];
    if (view.isBytes || program.buffers[view.buffer].fields.size() == 1)
        return false;
    const unsigned copy = addVariable({.name = "s",
                                       .isVarying = !scope.isUniform,
                                       .bits = program.buffers[view.buffer].bits,
                                       .isAssignable = true,
                                       .shape = Variable::Struct,
                                       .buffer = view.buffer});
    const unsigned through = source.id;
    block.push_back({.kind = Stmt::LoadStruct, .exprs = {std::move(source)}, .variable = copy});
    scope.variables.push_back(copy);
    if (ownershipOf(through).isWritable && scope.mayStore) {
        const Expr member = partOf(copy);
        block.push_back(assign(member, member.bits));
        block.push_back({.kind = Stmt::StoreStruct, .exprs = {ownedPlace(through)}, .variable = copy});
    }
    return true;
}

Stmt Generator::onlyIf(Stmt stmt) {
    return {.kind = Stmt::If, .exprs = {condition(chance(25))}, .blocks = {{std::move(stmt)}, {}}};
}

Stmt Generator::branch() {
    Stmt result{.kind = Stmt::If, .exprs = {condition(1)}, .blocks = {nested(), chance(40) ? nested() : Block()}};
    if (chance(30))
        result.style = pick({Stmt::Coherent, Stmt::GuardedByAny, Stmt::SplitOnAll});
    if (const std::optional<Stmt> exit = chance(25) ? jump() : std::nullopt)
        result.blocks[next() % 2].push_back(*exit);
    return result;
}

Stmt Generator::splitLanes() {
    const auto test = static_cast<Stmt::LaneTest>(between(Stmt::OneLane, Stmt::Pattern));
    const int number = test == Stmt::Pattern ? static_cast<int>(next() >> 33) : pick({0, 1, 1, 2, 3, 4, 7, 8, 15});
    return {.kind = Stmt::SplitLanes,
            .blocks = {nested([&] { scope.isOrdered = false; })},
            .style = chance(50) ? Stmt::Plain : Stmt::TwoTests,
            .labels = {test, number}};
}

std::optional<Stmt> Generator::jump() {
    std::vector<Stmt::Kind> kinds;
    if (scope.mayBreak)
        kinds.insert(kinds.end(), 2, Stmt::Break);
    if (scope.mayContinue)
        kinds.push_back(Stmt::Continue);
    if (scope.mayReturn)
        kinds.push_back(Stmt::Return);
    if (kinds.empty())
        return std::nullopt;
    Stmt result{.kind = pick(kinds)};
    if (result.kind == Stmt::Return)
        result.exprs = {chance(30) ? literal(*scope.result) : value(*scope.result, 1)};
    return result;
}

Stmt Generator::loop() {
    Stmt result{.kind = Stmt::Loop,
                .variable = addVariable({.name = "k", .isVarying = !scope.isUniform && chance(45), .bits = 3})};
    result.style = pick({Stmt::Plain, Stmt::Plain, Stmt::Plain, Stmt::Coherent, Stmt::While, Stmt::DoWhile});
    if (program.variables[result.variable].isVarying && chance(30))
        result.style = Stmt::SharedCounter;
    const int bound = between(0, 3);
    result.exprs = {bound == 0   ? constant(between(1, 4))
                    : bound == 1 ? parameter(kHeight)
                                 : smallInt(pick({3, 3, 7})),
                    chance(25) ? condition(0) : constant(1, Type::Bool)};
    result.blocks = {nested([&] {
        scope.variables.push_back(result.variable);
        scope.counters.push_back(result.variable);
        scope.mayBreak = scope.mayContinue = true;
        scope.isOrdered = false;
    })};
    return result;
}

Stmt Generator::switchStatement() {
    Stmt result{.kind = Stmt::Switch};
    result.exprs = {chance(20) ? operation(Op::And, {uniformValue(Type::Int32), constant(3)}) : smallInt(pick({3, 7}))};
    for (int cases = between(2, 4); cases > 0; --cases) {
        const int label = between(-1, 4);
        if (llvm::is_contained(result.labels, label))
            continue;
        result.labels.push_back(label);
        result.blocks.push_back(chance(15) ? Block() : nested([&] { scope.mayBreak = true; }));
        if (chance(65))
            result.blocks.back().push_back({.kind = Stmt::Break});
    }
    return result;
}

Stmt Generator::overLanes() {
    Stmt result{.kind = pick({Stmt::ForeachActive, Stmt::ForeachUnique})};
    if (result.kind == Stmt::ForeachUnique) {
        result.exprs = {smallInt(3)};
        result.variable = addVariable({.name = "q", .isVarying = false, .bits = 2});
    }
    result.blocks = {nested([&] {
        if (result.kind == Stmt::ForeachUnique)
            scope.variables.push_back(result.variable);
        scope.mayContinue = true;
        scope.mayBreak = scope.mayReturn = scope.isOrdered = false;
    })};
    return result;
}

Stmt Generator::controlFlow() {
    const int roll = between(0, scope.isUniform ? 33 : 41);
    if (roll < 19)
        return branch();
    if (roll < 29)
        return loop();
    if (roll < 34)
        return switchStatement();
    return roll < 38 ? overLanes() : splitLanes();
}

void Generator::addStatement(Block &block) {
    --budget;
    for (const size_t before = block.size(); block.size() == before;) {
        const int roll = between(scope.depth < kMaxDepth && budget > 0 ? 0 : 36, 116);
        const std::optional<unsigned> view = writableView();
        const std::optional<unsigned> variable = pickVariable([](const Variable &each) { return each.isAssignable; });
        if (variable && chance(theme.updatePercent)) {
            const Expr place = partOf(*variable);
            block.push_back(onlyIf(assign(place, place.bits)));
        } else if (!scope.isUniform && scope.depth < 2 && chance(theme.constantMaskPercent)) {
            block.push_back(splitLanes());
        } else if (roll < 36) {
            block.push_back(controlFlow());
        } else if (roll < 43) {
            if (const std::optional<Stmt> exit = scope.depth > 0 || scope.result ? jump() : std::nullopt)
                block.push_back(onlyIf(*exit));
        } else if (roll < 49) {
            block.push_back(declare());
        } else if (roll < 69) {
            if (!variable)
                continue;
            const Expr place = partOf(*variable);
            block.push_back(assign(place, place.bits));
        } else if (roll < 90) {
            if (view && chance(30)) {
                const Expr place = ownedPlace(*view);
                block.push_back(onlyIf(assign(place, place.bits)));
            } else if (view) {
                addStores(block, *view);
            }
        } else if (roll < 95) {
            addStructCopy(block);
        } else if (roll < 98) {
            addVectors(block);
        } else if (roll < 107) {
            addCall(block);
        } else if (roll < 114) {
            if (!scope.result && !scope.isUniform && scope.mayReduce)
                block.push_back(accumulate());
        } else if (scope.isOrdered && scope.mayReduce && std::exchange(mayPack, false)) {
            block.push_back(onlyIf({.kind = Stmt::Pack, .exprs = {value(Type::Int32, 1)}}));
        }
    }
}

} // namespace weft::random
