// Choices: `if`, `switch`, `?:`, `&&` and `||`.

#include "builtins/calls.h"
#include "codegen/body/function_emitter.h"

namespace weft {
namespace {

/// A budget for compile time: the operands of `&&` or `||` whose branches nest.
constexpr std::size_t kLongestChain = 16;

/// The statements of a switch in a row, with the blocks around its labels opened up.
void flatten(const Stmt &stmt, std::vector<const Stmt *> &statements) {
    const auto *block = llvm::dyn_cast<Block>(&stmt);
    if (!block) {
        statements.push_back(&stmt);
        return;
    }
    const std::size_t start = statements.size();
    for (const Stmt *inner : block->statements)
        flatten(*inner, statements);
    if (llvm::none_of(llvm::drop_begin(statements, start), llvm::IsaPred<Case>)) {
        statements.resize(start);
        statements.push_back(block);
    }
}

} // namespace

/// Runs `body` under `lanes`. If none is on and `needsTest`, it is skipped. Its value is then poison, as that of a lane
/// that is off may be, so that nothing remains of the test if the body turns out to be cheap.
llvm::Value *FunctionEmitter::emitUnder(llvm::Value *lanes, bool needsTest, llvm::function_ref<llvm::Value *()> body) {
    llvm::Value *outer = mask;
    const auto run = [&] {
        setMask(lanes);
        return body();
    };
    llvm::Value *value = nullptr;
    if (needsTest)
        value = emitEither(anyOn(lanes), [&](bool isAnyOn) -> llvm::Value * {
            if (isAnyOn)
                return value = run();
            return value ? llvm::PoisonValue::get(value->getType()) : nullptr;
        });
    else
        value = run();
    setMask(outer);
    return value;
}

/// Branches on a uniform condition, and joins the values of the two arms, if they have any.
llvm::Value *FunctionEmitter::emitEither(llvm::Value *condition, llvm::function_ref<llvm::Value *(bool which)> arm) {
    llvm::BasicBlock *whenTrue = newBlock("then");
    llvm::BasicBlock *whenFalse = newBlock("else");
    llvm::BasicBlock *join = newBlock("join");
    builder.CreateCondBr(condition, whenTrue, whenFalse);

    enter(whenTrue);
    llvm::Value *trueValue = arm(true);
    whenTrue = builder.GetInsertBlock();
    builder.CreateBr(join);
    enter(whenFalse);
    llvm::Value *falseValue = arm(false);
    const bool hasBranched = builder.GetInsertBlock() != whenFalse;
    whenFalse = builder.GetInsertBlock();
    // The arms of an `else if` chain share one join. LLVM would take quadratic time to merge a row of them.
    if (!trueValue && hasBranched && whenFalse->empty()) {
        join->replaceAllUsesWith(whenFalse);
        join->eraseFromParent();
        return nullptr;
    }
    enter(join);
    if (!trueValue)
        return nullptr;
    llvm::PHINode *value = builder.CreatePHI(trueValue->getType(), 2);
    value->addIncoming(trueValue, whenTrue);
    value->addIncoming(falseValue, whenFalse);
    return value;
}

llvm::Value *FunctionEmitter::emitLogical(const Logical &logical) {
    if (logical.left->type->isUniform())
        return emitEither(emitValue(*logical.left), [&](bool which) {
            return which == logical.isAnd ? emitValue(*logical.right)
                                          : llvm::ConstantInt::getBool(representation.valueType(logical.type), which);
        });
    llvm::SmallVector<const Expr *, 4> operands;
    const Expr *rest = &logical;
    for (const Logical *link = &logical;
         link && operands.size() < kLongestChain && link->isAnd == logical.isAnd && link->left->type->isVarying();
         link = llvm::dyn_cast<Logical>(rest)) {
        operands.push_back(link->right);
        rest = link->left;
    }
    operands.push_back(rest);
    std::ranges::reverse(operands);
    return emitChain(operands, logical.isAnd);
}

/// `a && b && c` as `a && (b && c)`, so that one test skips all that follows an operand which decides every lane.
llvm::Value *FunctionEmitter::emitChain(llvm::ArrayRef<const Expr *> operands, bool isAnd) {
    llvm::Value *left = emitValue(*operands.front());
    if (operands.size() == 1)
        return left;
    llvm::Value *undecided = lanesWhere(isAnd ? left : builder.CreateNot(left));
    llvm::Value *right =
        emitUnder(undecided, !isCheap(*operands[1]), [&] { return emitChain(operands.drop_front(), isAnd); });
    return isAnd ? builder.CreateLogicalAnd(left, right) : builder.CreateLogicalOr(left, right);
}

llvm::Value *FunctionEmitter::emitConditional(const Conditional &choice) {
    llvm::Value *condition = emitValue(*choice.condition);
    const Type *conditionType = choice.condition->type;
    const auto armOf = [&](bool which) -> const Expr & { return which ? *choice.whenTrue : *choice.whenFalse; };
    if (livesInMemory(choice.type))
        return emitConditionalInMemory(choice, condition);
    if (conditionType->isBool() && conditionType->isUniform())
        return emitEither(condition, [&](bool which) { return emitValue(armOf(which)); });

    const bool isPerElement = conditionType->kind == Type::Vector;
    const auto emitArm = [&](bool which) {
        if (isPerElement)
            return emitValue(armOf(which));
        return emitUnder(lanesWhere(which ? condition : builder.CreateNot(condition)), !isCheap(armOf(which)),
                         [&] { return emitValue(armOf(which)); });
    };
    llvm::Value *whenTrue = emitArm(true);
    llvm::Value *whenFalse = emitArm(false);
    if (!whenTrue)
        return nullptr;
    if (!isVaryingShortVector(choice.type))
        return builder.CreateSelect(condition, whenTrue, whenFalse);
    return makeShortVector(choice.type, [&](unsigned index) {
        llvm::Value *test = isPerElement ? shortVectorElement(condition, index) : condition;
        llvm::Value *trueElement = shortVectorElement(whenTrue, index);
        return builder.CreateSelect(test, trueElement, shortVectorElement(whenFalse, index));
    });
}

llvm::Value *FunctionEmitter::emitConditionalInMemory(const Conditional &choice, llvm::Value *condition) {
    const Address object = allocate(choice.type, "chosen");
    const auto emitArm = [&](bool which) -> llvm::Value * {
        const Expr &arm = which ? *choice.whenTrue : *choice.whenFalse;
        store(object, emitValue(arm), arm.type);
        return nullptr;
    };
    if (choice.condition->type->isUniform()) {
        emitEither(condition, emitArm);
    } else {
        emitUnder(lanesWhere(condition), /*needsTest=*/true, [&] { return emitArm(true); });
        emitUnder(lanesWhere(builder.CreateNot(condition)), /*needsTest=*/true, [&] { return emitArm(false); });
    }
    return object.pointer;
}

void FunctionEmitter::emitIf(const If &branch) {
    llvm::Value *before = mask;
    llvm::Value *condition = emitValue(*branch.condition);
    if (branch.condition->type->isUniform()) {
        emitEither(condition, [&](bool which) {
            mask = before;
            if (const Stmt *arm = which ? branch.whenTrue : branch.whenFalse)
                emitStatement(*arm);
            return nullptr;
        });
    } else {
        llvm::Value *trueLanes = lanesWhere(condition);
        llvm::Value *falseLanes = branch.whenFalse ? lanesWhere(builder.CreateNot(condition)) : nullptr;
        emitArm(trueLanes, *branch.whenTrue, branch.isCoherent);
        if (branch.whenFalse)
            emitArm(falseLanes, *branch.whenFalse, branch.isCoherent);
    }
    rejoin(before, divergence.jumpsOutOf(branch).divergent != 0);
}

void FunctionEmitter::emitArm(llvm::Value *lanes, const Stmt &arm, bool isCoherent) {
    llvm::BasicBlock *end = nullptr;
    if (isCoherent || !isCheap(arm)) {
        llvm::BasicBlock *start = newBlock("arm");
        end = newBlock("arm.end");
        llvm::Value *bits = laneBits(lanes);
        if (isCoherent)
            llvm::cast<llvm::CallInst>(bits)->addFnAttr(llvm::Attribute::get(module.context, kCoherent));
        builder.CreateCondBr(builder.CreateIsNotNull(bits, "any"), start, end);
        enter(start);
    }
    // Nothing follows the next `if` of a chain, so nothing asks which lanes remain after it.
    const auto *next = llvm::dyn_cast<If>(&arm);
    const bool isChain = next && next->condition->type->isVarying();
    emitRegion(lanes, !isChain && divergence.jumpsOutOf(arm).divergent != 0, end, [&] { emitStatement(arm); });
}

void FunctionEmitter::emitSwitch(const Switch &choice) {
    llvm::Value *before = mask;
    llvm::Value *selector = emitValue(*choice.selector);
    if (divergence.diverges(choice)) {
        emitDivergentSwitch(choice, splat(selector));
    } else {
        llvm::BasicBlock *end = newBlock("switch.end");
        llvm::SwitchInst *dispatch = builder.CreateSwitch(selector, end, choice.cases.size());
        for (const Case *label : choice.cases) {
            llvm::BasicBlock *block = labels[label] = newBlock("case");
            if (label->value)
                dispatch->addCase(
                    llvm::cast<llvm::ConstantInt>(representation.constant(choice.selector->type, *label->value)),
                    block);
            else
                dispatch->setDefaultDest(block);
        }
        enter(newBlock("unreachable"));
        jumpTargets.push_back({.onBreak = {{.block = end}}});
        emitStatement(*choice.body);
        jumpTargets.pop_back();
        enter(end);
    }
    rejoin(before, divergence.jumpsOutOf(choice).divergent != 0);
}

/// The statements from one label to the next run under the lanes that match it, with those that fall into it.
void FunctionEmitter::emitDivergentSwitch(const Switch &choice, llvm::Value *selector) {
    llvm::Value *none = llvm::Constant::getNullValue(representation.maskType());
    const Type *selectorType = types.withVariability(choice.selector->type, Variability::Varying);
    llvm::DenseMap<const Stmt *, llvm::Value *> matching;
    llvm::Value *matched = none;
    for (const Case *label : choice.cases)
        if (label->value) {
            matching[label] =
                lanesWhere(builder.CreateICmpEQ(selector, representation.constant(selectorType, *label->value)));
            matched = builder.CreateOr(matching[label], matched);
        }
    llvm::Value *unmatched = lanesWhere(builder.CreateNot(matched));

    std::vector<const Stmt *> statements;
    flatten(*choice.body, statements);
    jumpTargets.push_back({.onBreak = {{.region = static_cast<unsigned>(regions.size())}}});
    llvm::Value *lanes = none;
    for (llvm::ArrayRef<const Stmt *> rest = statements; !rest.empty();) {
        for (; !rest.empty() && llvm::isa<Case>(rest.front()); rest = rest.drop_front())
            lanes = builder.CreateOr(matching.lookup_or(rest.front(), unmatched), lanes);
        const llvm::ArrayRef<const Stmt *> section = rest.take_until(llvm::IsaPred<Case>);
        rest = rest.drop_front(section.size());

        llvm::BasicBlock *start = newBlock("case");
        llvm::BasicBlock *end = newBlock("case.end");
        llvm::Value *remaining = allocate(representation.maskType(), "remaining");
        builder.CreateStore(lanes, remaining);
        builder.CreateCondBr(anyOn(lanes), start, end);
        enter(start);
        regions.push_back({lanes, remaining, end});
        setMask(lanes);
        for (const Stmt *stmt : section)
            emitStatement(*stmt);
        regions.pop_back();
        enter(end);
        const bool fallsThrough = section.empty() || !llvm::isa<Break, Continue, Return>(section.back());
        lanes = fallsThrough ? builder.CreateLoad(representation.maskType(), remaining) : none;
    }
    jumpTargets.pop_back();
}

} // namespace weft
