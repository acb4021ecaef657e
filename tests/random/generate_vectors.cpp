// Random code on short vectors. While the scope has a width, the usual expressions may have whole vectors as leaves.
#include "tests/random/generator.h"

#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {

Expr Generator::wholeVector() {
    Expr result = read(*pickVariable(
        [&](const Variable &each) { return each.shape == Variable::Vector && each.length == scope.width; }));
    result.width = scope.width;
    if (scope.width <= 4 && chance(20)) {
        result.op = Op::Swizzle;
        for (unsigned element = 0; element < scope.width; ++element)
            result.value |= static_cast<Value>(next() % scope.width) << (2 * element);
    }
    return result;
}

Stmt Generator::copyVector(unsigned vector, unsigned view, bool isStore) {
    const unsigned length = program.variables[vector].length;
    const unsigned counter = addVariable({.name = "k", .isVarying = false, .bits = 4});
    Expr element = read(vector);
    element.operands = {read(counter)};
    const Expr place = access(view, operation(Op::Add, {with(Op::Multiply, position(), length), read(counter)}));
    const Expr &to = isStore ? place : element;
    const Stmt copy{.kind = Stmt::Assign, .exprs = {to, fit(isStore ? element : place, to.type, to.bits)}};
    return {.kind = Stmt::Loop,
            .exprs = {constant(length), constant(1, Type::Bool)},
            .blocks = {{copy}},
            .variable = counter};
}

/// Declares one, from others if the scope has a width, and otherwise from scalars.
void Generator::addVector(Block &block) {
    unsigned length = scope.width;
    if (length == 0)
        length = scope.isUniform ? pick({2U, 3U, 4U, 5U, 6U, 8U, 12U, 16U}) : pick({2U, 2U, 3U, 3U, 4U});
    const Type type = anyType();
    const unsigned vector = addVariable({.name = "e",
                                         .type = type,
                                         .isVarying = !scope.isUniform,
                                         .isAssignable = true,
                                         .shape = Variable::Vector,
                                         .length = length});
    const unsigned bits = program.variables[vector].bits;
    block.push_back({.kind = Stmt::Declare, .variable = vector});
    if (scope.width != 0) {
        block.back().exprs = {fit(value(type, scope.isUniform ? 2 : 1), type, bits)};
    } else if (scope.isUniform) {
        block.push_back(copyVector(vector, pick(scope.views), /*isStore=*/false));
    } else {
        for (unsigned element = 0; element < length; ++element)
            block.back().exprs.push_back(fit(leaf(), type, bits));
    }
    scope.variables.push_back(vector);
}

void Generator::addVectors(Block &block) {
    budget -= 2;
    addVector(block);
    {
        const llvm::SaveAndRestore vectors(scope.width, program.variables[scope.variables.back()].length);
        if (chance(60))
            addVector(block);
        Expr place = read(scope.variables.back());
        place.width = scope.width;
        block.push_back(assign(place, place.bits));
    }
    if (chance(25))
        block.back() = onlyIf(block.back());
    const std::optional<unsigned> view = writableView();
    if (view && scope.isUniform)
        block.push_back(copyVector(scope.variables.back(), *view, /*isStore=*/true));
}

} // namespace weft::random
