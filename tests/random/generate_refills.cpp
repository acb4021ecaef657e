// Random loops that are long and that lanes leave at different times, so that idle lanes take up later positions.
#include "tests/random/generator.h"

#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {

void Generator::addRefilled(Block &block) {
    const llvm::SaveAndRestore stores(scope.mayStore, chance(4));
    const llvm::SaveAndRestore reductions(scope.mayReduce, chance(4));
    const unsigned link = addVariable({.name = "v", .type = Type::UInt32, .isAssignable = true});
    block.push_back({.kind = Stmt::Declare, .exprs = {fit(load(), Type::UInt32, 32)}, .variable = link});
    scope.variables.push_back(link);
    const auto addLoop = [&](Block &into) {
        for (budget = pick({0, 0, 1, 2}); budget > 0;)
            addStatement(into);
        for (int count = between(0, 2); count > 0; --count)
            into.push_back(declare());
        const Expr trips = keep(into, with(Op::And, cast(read(link), Type::Int32), 7));

        const llvm::SaveAndRestore follows(scope.link, chance(90) ? std::optional(link) : std::nullopt);
        budget = between(1, 5);
        Stmt repeated = loop();
        Block &body = repeated.blocks[0];
        if (chance(70)) {
            repeated.exprs[0] = trips;
        } else {
            const Expr isLast = operation(Op::Equal, {with(Op::And, cast(read(link), Type::Int32), 3), constant(0)});
            repeated.exprs[0] = constant(between(3, 7));
            body.push_back({.kind = Stmt::If, .exprs = {isLast}, .blocks = {{{.kind = Stmt::Break}}, {}}});
        }
        for (int count = between(45, 55); count > 0; --count)
            body.insert(body.begin(), slowStep(link));
        into.push_back(std::move(repeated));
    };
    if (chance(70))
        addLoop(block);
    else
        block.push_back({.kind = Stmt::If, .exprs = {condition(0)}, .blocks = {enclosed(addLoop), {}}});
}

} // namespace weft::random
