#include "codegen/body/divergence.h"

#include <llvm/Support/SaveAndRestore.h>

namespace weft {
namespace {

Jumps merge(Jumps left, Jumps right) {
    return {left.all | right.all, left.divergent | right.divergent};
}

/// The jumps that leave a statement that catches `caught` and, if `splitsLanes`, runs under a mask of its own.
Jumps passThrough(Jumps inner, unsigned caught, bool splitsLanes) {
    return {inner.all & ~caught, (splitsLanes ? inner.all : inner.divergent) & ~caught};
}

/// Spends a budget on the operations that it visits, and refuses any that could trap, touch memory other than a
/// local's, or have an effect that the mask does not govern.
class Speculation {
public:
    bool allows(const Expr &expr) {
        if (expr.type->kind != Type::Void && !expr.type->isSimple())
            return false;
        switch (expr.kind) {
        case ExprKind::Constant:
        case ExprKind::GangValue:
        case ExprKind::UpdateInput:
            return true;
        case ExprKind::Load:
            return isLocal(*llvm::cast<Load>(expr).place);
        case ExprKind::Convert:
            return allowsConversion(llvm::cast<Convert>(expr));
        case ExprKind::Unary:
            return spend(1) && allows(*llvm::cast<Unary>(expr).operand);
        case ExprKind::Binary:
            return allowsBinary(llvm::cast<Binary>(expr));
        case ExprKind::Logical: {
            const auto &logical = llvm::cast<Logical>(expr);
            return logical.left->type->isVarying() && spend(1) && allows(*logical.left) && allows(*logical.right);
        }
        case ExprKind::Conditional: {
            const auto &choice = llvm::cast<Conditional>(expr);
            return choice.condition->type->isVarying() && spend(1) && allows(*choice.condition) &&
                   allows(*choice.whenTrue) && allows(*choice.whenFalse);
        }
        case ExprKind::Assign:
            return allowsStore(*llvm::cast<Assign>(expr).target) && allows(*llvm::cast<Assign>(expr).value);
        case ExprKind::Update: {
            const auto &update = llvm::cast<Update>(expr);
            return allowsStore(*update.target) && (!update.operand || allows(*update.operand)) &&
                   allows(*update.newValue);
        }
        default:
            return false;
        }
    }

    /// A jump is allowed only as the last thing that the whole branch does.
    bool allows(const Stmt &stmt, bool isLast) {
        switch (stmt.kind) {
        case StmtKind::Block: {
            const auto &statements = llvm::cast<Block>(stmt).statements;
            return llvm::all_of(
                statements, [&](const Stmt *inner) { return allows(*inner, isLast && inner == statements.back()); });
        }
        case StmtKind::Declare: {
            const Variable &variable = *llvm::cast<Declare>(stmt).variable;
            return variable.type->isSimple() && (!variable.initializer || allows(*variable.initializer));
        }
        case StmtKind::Evaluate:
            return allows(*llvm::cast<Evaluate>(stmt).expr);
        case StmtKind::If: {
            const auto &branch = llvm::cast<If>(stmt);
            return branch.condition->type->isVarying() && !branch.isCoherent && spend(1) && allows(*branch.condition) &&
                   allows(*branch.whenTrue, false) && (!branch.whenFalse || allows(*branch.whenFalse, false));
        }
        case StmtKind::Break:
        case StmtKind::Continue:
            return isLast;
        case StmtKind::Return: {
            const Expr *value = llvm::cast<Return>(stmt).value;
            return isLast && (!value || (value->type->isVarying() && allows(*value)));
        }
        default:
            return false;
        }
    }

private:
    bool spend(int cost) { return (budget -= cost) >= 0; }

    /// Whether the index is a constant within the bounds, and small enough to be positive in any integer type.
    static bool isWithinBounds(const Index &element) {
        const auto *index = llvm::dyn_cast<Constant>(element.index);
        return index && index->type->isUniform() && index->lanes.front() < element.base->type->count &&
               llvm::isUInt<7>(index->lanes.front());
    }

    static bool isLocal(const Place &place) {
        if (const auto *member = llvm::dyn_cast<Member>(&place))
            return isLocal(*member->base);
        if (const auto *element = llvm::dyn_cast<Index>(&place))
            return isWithinBounds(*element) && isLocal(*element->base);
        const auto *name = llvm::dyn_cast<VariableRef>(&place);
        return name && name->variable->storage == Variable::Automatic;
    }

    bool allowsStore(const Place &target) { return target.type->isVarying() && isLocal(target) && spend(1); }

    bool allowsConversion(const Convert &convert) {
        const Type *from = convert.operand->type;
        const auto isSlow = [](const Type *integer, const Type *other) {
            return llvm::is_contained({Scalar::Int64, Scalar::UInt64}, integer->scalar) && isFloating(other->scalar);
        };
        return (from->isUniform() || (!isSlow(from, convert.type) && !isSlow(convert.type, from) && spend(1))) &&
               allows(*convert.operand);
    }

    bool allowsBinary(const Binary &binary) {
        const bool divides = binary.op == BinaryOp::Divide || binary.op == BinaryOp::Remainder;
        if (divides && (!isFloating(binary.type->scalar) || binary.type->scalar == Scalar::Double))
            return false;
        return spend(divides ? 6 : 1) && allows(*binary.left) && allows(*binary.right);
    }

    int budget = 10;
};

} // namespace

Jumps Divergence::jumpsOutOf(const Stmt &stmt) {
    if (auto found = known.find(&stmt); found != known.end())
        return found->second;
    const bool keepsContext = llvm::isa<Block, Case>(stmt);
    const llvm::SaveAndRestore context(directlyInSwitch, keepsContext ? directlyInSwitch : llvm::isa<Switch>(stmt));
    const Jumps jumps = compute(stmt);
    known[&stmt] = jumps;
    return jumps;
}

bool Divergence::diverges(const Loop &loop) {
    const bool jumpsDiverge = (jumpsOutOf(*loop.body).divergent & (kBreaks | kContinues)) != 0;
    return jumpsDiverge || (loop.condition && loop.condition->type->isVarying());
}

bool Divergence::diverges(const Switch &stmt) {
    return (jumpsOutOf(*stmt.body).divergent & kBreaks) != 0 || stmt.selector->type->isVarying();
}

Jumps Divergence::compute(const Stmt &stmt) {
    switch (stmt.kind) {
    case StmtKind::Block: {
        Jumps jumps;
        for (const Stmt *inner : llvm::cast<Block>(stmt).statements)
            jumps = merge(jumps, jumpsOutOf(*inner));
        return jumps;
    }
    case StmtKind::If: {
        const auto &branch = llvm::cast<If>(stmt);
        const Jumps inner =
            merge(jumpsOutOf(*branch.whenTrue), branch.whenFalse ? jumpsOutOf(*branch.whenFalse) : Jumps());
        return passThrough(inner, 0, branch.condition->type->isVarying());
    }
    case StmtKind::Loop: {
        const auto &loop = llvm::cast<Loop>(stmt);
        return passThrough(jumpsOutOf(*loop.body), kBreaks | kContinues, diverges(loop));
    }
    case StmtKind::Switch: {
        const auto &choice = llvm::cast<Switch>(stmt);
        return passThrough(jumpsOutOf(*choice.body), kBreaks, diverges(choice));
    }
    case StmtKind::Foreach:
        return passThrough(jumpsOutOf(*llvm::cast<Foreach>(stmt).body), kContinues, true);
    case StmtKind::ForeachActive:
        return passThrough(jumpsOutOf(*llvm::cast<ForeachActive>(stmt).body), kContinues, true);
    case StmtKind::ForeachUnique:
        return passThrough(jumpsOutOf(*llvm::cast<ForeachUnique>(stmt).body), kContinues, true);
    case StmtKind::Unmasked:
        return passThrough(jumpsOutOf(*llvm::cast<Unmasked>(stmt).body), 0, true);
    case StmtKind::Break:
        return {kBreaks, 0};
    case StmtKind::Continue:
        return {kContinues, 0};
    case StmtKind::Return:
        return {kReturns, 0};
    case StmtKind::Label:
    case StmtKind::Case:
        sideEntrances |= !directlyInSwitch;
        return {};
    default:
        return {};
    }
}

bool isCheap(const Expr &expr) {
    return Speculation().allows(expr);
}

bool isCheap(const Stmt &stmt) {
    return Speculation().allows(stmt, /*isLast=*/true);
}

} // namespace weft
