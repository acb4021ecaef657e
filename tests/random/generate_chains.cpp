// Random loops that wait on long chains, with ordinary statements and local arrays around them and inside.
#include "tests/random/generator.h"

#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {

Stmt Generator::slowStep(unsigned link) {
    Expr chain = read(link);
    for (int count = between(3, 6); count > 0; --count)
        chain = operation(Op::Multiply, {chain, with(Op::Or, with(Op::ShiftRight, chain, between(1, 9)), 1)});
    return {.kind = Stmt::Assign, .exprs = {read(link), operation(Op::Xor, {chain, value(Type::UInt32, 0)})}};
}

void Generator::addChains(Block &block) {
    // A store in the middle would mostly keep the gangs in their order.
    const llvm::SaveAndRestore stores(scope.mayStore, chance(25));
    block.push_back(declare({.name = "v", .type = Type::UInt32, .isAssignable = true}));
    const unsigned link = scope.variables.back();
    const auto addOrdinary = [&](Block &into) {
        if (chance(25))
            into.push_back(declare({.name = "v",
                                    .type = anyType(),
                                    .isAssignable = true,
                                    .shape = Variable::Array,
                                    .length = pick({2U, 4U, 8U, 16U})}));
        for (budget = pick({0, 1, 2, 4}); budget > 0;)
            addStatement(into);
    };
    const auto addLoop = [&](Block &into) {
        budget = between(1, 4);
        Stmt repeated = loop();
        Block &body = repeated.blocks[0];
        body.insert(body.begin(), slowStep(link));
        into.push_back(std::move(repeated));
        addOrdinary(into);
    };
    addOrdinary(block);
    for (int count = between(1, 2); count > 0; --count) {
        if (chance(60)) {
            addLoop(block);
        } else {
            const auto fill = [&](Block &inner) {
                addOrdinary(inner);
                addLoop(inner);
            };
            block.push_back({.kind = Stmt::If, .exprs = {condition(0)}, .blocks = {enclosed(fill), {}}});
        }
    }
}

} // namespace weft::random
