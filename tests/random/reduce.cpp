// Shrinks a failing program: it makes one small change at a time, and keeps it if the program is still well defined
// and still fails.
#include "tests/random/expressions.h"
#include "tests/random/trial.h"

#include <llvm/ADT/STLExtras.h>

namespace weft::random {
namespace {

class Reducer {
public:
    Reducer(Case failing, Verdict::Kind kind, const Tools &tools, const Configuration &configuration)
        : test(std::move(failing)), kind(kind), tools(tools), configuration(configuration) {}

    Case run() {
        Program &program = test.program;
        for (size_t before = 0; before != print(program).size();) {
            before = print(program).size();
            removeItems(program.phases);
            if (program.linkage != Linkage::Exported)
                replace(program.linkage, Linkage::Exported);
            for (const bool withExpressions : {false, true}) {
                shrinksExpressions = withExpressions;
                for (Phase &phase : program.phases)
                    shrink(phase.body);
                for (unsigned id = program.helpers.size(); id-- > 0;)
                    if (print(program).find("_f" + std::to_string(id) + "(") != std::string::npos)
                        shrink(program.helpers[id]);
            }
        }
        test.expected = *interpret(program);
        return std::move(test);
    }

private:
    bool stillFails() {
        std::optional<std::vector<Outcome>> expected = interpret(test.program);
        if (!expected)
            return false;
        test.expected = std::move(*expected);
        return tryCases(test, tools, configuration).front().kind == kind;
    }

    /// Keeps the replacement if the program still fails with it.
    template <typename T> bool replace(T &part, T replacement) {
        std::swap(part, replacement);
        if (stillFails())
            return true;
        std::swap(part, replacement);
        return false;
    }

    template <typename T> bool replaceItem(std::vector<T> &items, size_t index, const std::vector<T> &replacement) {
        std::vector<T> changed = items;
        changed.insert(changed.erase(changed.begin() + index), replacement.begin(), replacement.end());
        return replace(items, std::move(changed));
    }

    template <typename T> void removeItems(std::vector<T> &items) {
        for (size_t index = items.size(); index-- > 0;)
            replaceItem(items, index, {});
    }

    void shrink(Helper &helper) {
        shrink(helper.body);
        if (shrinksExpressions)
            shrink(helper.result);
    }

    void shrink(Block &block) {
        // From the end, so that a declaration goes after its uses. One that is still used makes a different failure.
        removeItems(block);
        for (size_t index = block.size(); index-- > 0;) {
            const bool isBranch = block[index].kind == Stmt::If || block[index].kind == Stmt::SplitLanes;
            const std::vector<Block> branches = isBranch ? block[index].blocks : std::vector<Block>();
            if (llvm::none_of(branches, [&](const Block &branch) { return replaceItem(block, index, branch); }))
                shrink(block[index]);
        }
    }

    void shrink(Stmt &stmt) {
        for (Block &block : stmt.blocks)
            shrink(block);
        if (!shrinksExpressions)
            return;
        if (stmt.style != Stmt::Plain)
            replace(stmt.style, Stmt::Plain);
        const bool startsWithPlace = llvm::is_contained(
            {Stmt::Assign, Stmt::LoadStruct, Stmt::StoreStruct, Stmt::MatrixLoad, Stmt::MatrixStore}, stmt.kind);
        for (const auto [index, expr] : llvm::enumerate(stmt.exprs))
            index == 0 && startsWithPlace ? shrinkOperands(expr) : shrink(expr);
    }

    void shrink(Expr &expr) {
        if (expr.operands.empty() || replace(expr, constant(1, expr.type)))
            return;
        for (size_t index = 0; index < expr.operands.size(); ++index) {
            const Expr operand = expr.operands[index];
            const bool isShorter = expr.op != Op::Cast || operand.type == expr.type;
            if (isShorter && operand.op != Op::Constant && (operand.type == Type::Bool) == (expr.type == Type::Bool) &&
                replace(expr, cast(operand, expr.type)))
                return shrink(expr);
        }
        shrinkOperands(expr);
    }

    void shrinkOperands(Expr &expr) {
        for (Expr &operand : expr.operands)
            shrink(operand);
    }

    Case test;
    Verdict::Kind kind;
    const Tools &tools;
    const Configuration &configuration;
    bool shrinksExpressions = false;
};

} // namespace

Case reduce(Case failing, Verdict::Kind kind, const Tools &tools, const Configuration &configuration) {
    return Reducer(std::move(failing), kind, tools, configuration).run();
}

} // namespace weft::random
