// Statements.
#include "frontend/check/arithmetic.h"
#include "frontend/check/checker.h"
#include "frontend/check/launched_body.h"
#include "frontend/check/matrix_values.h"

namespace weft::checking {

namespace {

constexpr std::int64_t kLargestUnrolling = 65536;

WEFT_DIAGNOSTIC(ReturnWithoutValue, Error, "'{0}' must return a '{1}'", StringRef, const Type *);
WEFT_DIAGNOSTIC(ReturnFromVoid, Error, "'{0}' returns 'void', so it cannot return a value", StringRef);
WEFT_DIAGNOSTIC(ReturnsTemporary, Error, "the reference that '{0}' returns would refer to a temporary value",
                StringRef);
WEFT_DIAGNOSTIC(NotASimpleValue, Error, "'{0}' takes numbers, enums and pointers, not '{1}'", StringRef, const Type *);
WEFT_DIAGNOSTIC(PrintArgumentCount, Error, "the format has {0} '%' to fill, but the number of values is {1}",
                std::size_t, std::size_t);
WEFT_DIAGNOSTIC(ForeachIndexType, Error, "the index of a foreach loop is a varying int32 or int64, not a '{0}'",
                const Type *);
WEFT_DIAGNOSTIC(ForeachBoundTooWide, Error,
                "the bound {0} does not fit in the 32-bit index '{1}'; write 'foreach (int64 {1} = ...)'", std::int64_t,
                StringRef);
WEFT_DIAGNOSTIC(LabelInConstantBranch, Error, "a branch of 'if constexpr' cannot have a label that leads into it");
WEFT_DIAGNOSTIC(DeleteOfNonPointer, Error, "'delete' needs a pointer, not a '{0}'", const Type *);

class StatementChecker {
public:
    explicit StatementChecker(Checker &checker)
        : checker(checker), types(checker.types), jumps(checker.body->jumps), unset(checker.body->unset) {}

    const Block *block(const syntax::Block &written) {
        NestedScope scope(checker, written.end);
        auto *result = make<Block>(written);
        result->end = written.end;
        for (const syntax::Stmt *each : written.statements)
            result->statements.push_back(statement(*each));
        return result;
    }

private:
    template <typename T> T *make(const syntax::Stmt &written) { return checker.program->make<T>(written.location); }

    /// The brace that ends the scope of what a loop with this body declares, as nearly as is known.
    SourceLocation endOf(const syntax::Stmt &body) const {
        const auto *braced = dyn_cast<syntax::Block>(&body);
        return braced ? braced->end : checker.names.scope->end;
    }

    Block *group(const syntax::Stmt &written) {
        auto *result = make<Block>(written);
        result->opensScope = false;
        return result;
    }

    const Stmt *statement(const syntax::Stmt &written) {
        using Kind = syntax::StmtKind;
        switch (written.kind) {
        case Kind::Empty:
            return group(written);
        case Kind::Block:
            return block(cast<syntax::Block>(written));
        case Kind::Declare: {
            Block *declarators = group(written);
            checker.checkDeclaration(*cast<syntax::Declare>(written).declaration, declarators->statements);
            return declarators;
        }
        case Kind::Evaluate:
            return evaluate(written, checker.discard(checker.checkExpr(*cast<syntax::Evaluate>(written).expr)));
        case Kind::If:
            return branch(cast<syntax::If>(written));
        case Kind::Loop:
            return loop(cast<syntax::Loop>(written));
        case Kind::Foreach:
            return foreachRange(cast<syntax::Foreach>(written));
        case Kind::ForeachActive:
            return foreachActive(cast<syntax::ForeachActive>(written));
        case Kind::ForeachUnique:
            return foreachUnique(cast<syntax::ForeachUnique>(written));
        case Kind::Switch:
            return selection(cast<syntax::Switch>(written));
        case Kind::Case:
            return caseLabel(cast<syntax::Case>(written));
        case Kind::Label: {
            auto *label = make<Label>(written);
            label->name = cast<syntax::Label>(written).name;
            jumps.addLabel(*label);
            return label;
        }
        case Kind::Goto: {
            auto *jump = make<Goto>(written);
            const syntax::Identifier &label = cast<syntax::Goto>(written).label;
            jumps.addGoto(*jump, label.text, label.location);
            return jump;
        }
        case Kind::Break:
            jumps.addBreak(written.location);
            return make<Break>(written);
        case Kind::Continue:
            jumps.addContinue(written.location);
            return make<Continue>(written);
        case Kind::Return:
            return returnFrom(cast<syntax::Return>(written));
        case Kind::Unmasked:
            return unmasked(cast<syntax::Unmasked>(written));
        case Kind::Print:
            return print(cast<syntax::Print>(written));
        case Kind::Assert: {
            auto *result = make<Assert>(written);
            result->condition = condition(*cast<syntax::Assert>(written).condition);
            result->text = cast<syntax::Assert>(written).text;
            return result;
        }
        case Kind::Sync:
            return evaluate(written, checker.make<Sync>(written.location, types.voidType()));
        case Kind::Delete:
            return deletion(cast<syntax::Delete>(written));
        }
        llvm_unreachable("unknown kind of statement");
    }

    /// The body of another statement. A declaration there has a scope of its own.
    const Stmt *substatement(const syntax::Stmt &written) {
        if (!isa<syntax::Declare>(written))
            return statement(written);
        NestedScope scope(checker);
        auto *result = make<Block>(written);
        result->statements = {statement(written)};
        return result;
    }

    const Stmt *region(Jumps::Construct construct, bool isVarying, const syntax::Stmt &owner,
                       const syntax::Stmt &body) {
        jumps.enter(construct, isVarying, owner.location);
        const Stmt *result = substatement(body);
        jumps.leave();
        return result;
    }

    const Stmt *foreachBody(Jumps::Construct construct, const syntax::Stmt &owner, const syntax::Stmt &body) {
        checker.body->isHeavy |= construct == Jumps::SerialForeach;
        unset.enterLoop();
        const Stmt *result = region(construct, true, owner, body);
        unset.leaveLoop();
        return result;
    }

    const Expr *condition(const syntax::Expr &written) { return checker.condition(checker.checkExpr(written)); }

    const Stmt *evaluate(const syntax::Stmt &written, const Expr *expr) {
        auto *result = make<Evaluate>(written);
        result->expr = expr;
        return result;
    }

    /// As in C++, the other branch is checked too unless it is in a template.
    const Stmt *constantBranch(const syntax::If &written) {
        const std::optional<bool> holds = checker.constantCondition(*written.condition, "if constexpr");
        const Callee *user = checker.user;
        const bool isInTemplate = user && user->origin && !user->isSpecialization;
        const auto arm = [&](const syntax::Stmt *each, bool which) {
            return each && (!isInTemplate || holds == which) ? substatement(*each) : group(written);
        };
        const std::size_t entrances = jumps.entranceCount();
        auto *result = make<If>(written);
        result->whenTrue = arm(written.whenTrue, true);
        result->whenFalse = arm(written.whenFalse, false);
        if (jumps.entranceCount() != entrances)
            checker.report(written.location, LabelInConstantBranch);
        if (holds)
            return *holds ? result->whenTrue : result->whenFalse;
        result->condition = checker.invalid();
        return result;
    }

    const Stmt *branch(const syntax::If &written) {
        if (written.form == syntax::If::Constexpr)
            return constantBranch(written);
        const Expr *test = condition(*written.condition);
        // The library's code for other types and targets need not make sense for this one.
        if (const auto *known = dyn_cast<Constant>(test);
            known && test->type->isUniform() && checker.names.isInLibrary()) {
            const syntax::Stmt *taken = known->lanes.front() ? written.whenTrue : written.whenFalse;
            return taken ? substatement(*taken) : group(written);
        }
        auto *result = make<If>(written);
        result->condition = test;
        result->isCoherent = written.form == syntax::If::Coherent;
        jumps.enter(Jumps::Branch, test->type->isVarying(), written.location);
        result->whenTrue = substatement(*written.whenTrue);
        result->whenFalse = written.whenFalse ? substatement(*written.whenFalse) : nullptr;
        jumps.leave();
        return result;
    }

    /// ISPC gives the block no scope, and programs use its variables afterwards. They stay visible unless they hide
    /// one.
    const Stmt *unmasked(const syntax::Unmasked &written) {
        Block *body = group(*written.body);
        Scope *outside = checker.names.scope;
        Scope inner{.parent = outside, .isLibrary = outside->isLibrary, .end = outside->end};
        {
            llvm::SaveAndRestore enter(checker.names.scope, &inner);
            jumps.enter(Jumps::Unmasked, false, written.location);
            for (const syntax::Stmt *each : written.body->statements)
                body->statements.push_back(statement(*each));
            jumps.leave();
        }
        for (const auto &[name, declared] : inner.names) {
            const Binding *outer = declared.variable ? checker.names.lookup(name, &Binding::isValue) : nullptr;
            if (!declared.variable || (outer && !outer->isLeftOver && !outer->overloads))
                continue;
            Binding &kept = checker.names.local(name);
            kept.variable = declared.variable;
            kept.location = declared.location;
            kept.isLeftOver = true;
        }
        auto *result = make<Unmasked>(written);
        result->body = body;
        return result;
    }

    Unrolling unrolling(const syntax::UnrollPragma &pragma) {
        Unrolling result{.kind = static_cast<Unrolling::Kind>(pragma.kind)};
        if (pragma.count)
            result.count = checker.integerBetween(*pragma.count, 1, kLargestUnrolling, "an unroll count").value_or(1);
        return result;
    }

    const Stmt *loop(const syntax::Loop &written) {
        NestedScope scope(checker, endOf(*written.body));
        const Stmt *init = written.init ? statement(*written.init) : nullptr;
        auto *result = make<Loop>(written);
        checker.body->isHeavy = true;
        result->testsFirst = written.testsFirst;
        result->unrolling = unrolling(written.unroll);

        // A `do` loop's condition cannot see the body's names, so it may be checked first too.
        unset.enterLoop();
        result->condition = written.condition ? condition(*written.condition) : nullptr;
        result->body =
            region(Jumps::Loop, result->condition && result->condition->type->isVarying(), written, *written.body);
        result->step = written.step ? checker.discard(checker.checkExpr(*written.step)) : nullptr;
        unset.leaveLoop();
        if (!init)
            return result;
        auto *both = make<Block>(written);
        both->statements = {init, result};
        return both;
    }

    Scalar indexScalar(const syntax::ForeachDimension &dimension) {
        if (!dimension.type)
            return Scalar::Int32;
        const Type *type = checker.bindVariability(checker.resolveType(*dimension.type));
        checker.checkSpecifiers(dimension.type->specifiers, Declared::Index, type);
        if (type->kind == Type::Number && type->isVarying() &&
            (type->scalar == Scalar::Int32 || type->scalar == Scalar::Int64))
            return type->scalar;
        if (!isError(type))
            checker.report(dimension.type->specifiers.location, ForeachIndexType, type);
        return Scalar::Int64;
    }

    /// A 64-bit bound of a 32-bit index is taken as signed. It stays 64 bits wide unless it is a constant.
    const Expr *foreachBound(const syntax::Expr &written, Scalar index, StringRef indexName) {
        const Expr *bound = checker.checkValue(written);
        if (index == Scalar::Int32 && isIntegral(bound->type) && bytesOf(bound->type->scalar) == 8) {
            bound = checker.convert(bound, checker.uniformOf(Scalar::Int64));
            const auto *known = dyn_cast<Constant>(bound);
            if (!known || isError(bound))
                return bound;
            if (const auto value = static_cast<std::int64_t>(known->lanes.front()); !llvm::isInt<32>(value))
                return checker.fail({written.location, written.range}, ForeachBoundTooWide, value, indexName);
        }
        return checker.convert(bound, checker.uniformOf(index));
    }

    const Stmt *foreachRange(const syntax::Foreach &written) {
        auto *result = make<Foreach>(written);
        result->isTiled = written.isTiled;
        result->unrolling = unrolling(written.unroll);
        llvm::SmallVector<const Type *> indexTypes;
        for (const syntax::ForeachDimension &dimension : written.dimensions) {
            const Scalar index = indexScalar(dimension);
            indexTypes.push_back(types.withConst(types.number(index, Variability::Varying), true));
            result->dimensions.push_back({.begin = foreachBound(*dimension.begin, index, dimension.index.text),
                                          .end = foreachBound(*dimension.end, index, dimension.index.text)});
        }
        checker.body->isHeavy = true;
        if (!written.isLaunched)
            return foreachLoop(*result, written, indexTypes);

        jumps.enter(Jumps::Foreach, true, written.location);
        jumps.leave();
        LaunchedBody launched(checker, *result, indexTypes);
        StatementChecker(checker).foreachLoop(*result, written, indexTypes);
        return launched.finish();
    }

    const Stmt *foreachLoop(Foreach &loop, const syntax::Foreach &written, ArrayRef<const Type *> indexTypes) {
        NestedScope scope(checker, endOf(*written.body));
        for (auto [dimension, named, type] : llvm::zip_equal(loop.dimensions, written.dimensions, indexTypes))
            dimension.index = checker.declareAutomatic(named.index, type);
        loop.body = foreachBody(Jumps::Foreach, written, *written.body);
        return &loop;
    }

    const Stmt *foreachActive(const syntax::ForeachActive &written) {
        NestedScope scope(checker, endOf(*written.body));
        auto *result = make<ForeachActive>(written);
        result->lane = checker.declareAutomatic(written.lane, types.withConst(checker.uniformOf(Scalar::Int64), true));
        result->body = foreachBody(Jumps::SerialForeach, written, *written.body);
        return result;
    }

    const Stmt *foreachUnique(const syntax::ForeachUnique &written) {
        const Expr *values = simpleValue(*written.values, "foreach_unique");
        NestedScope scope(checker, endOf(*written.body));
        auto *result = make<ForeachUnique>(written);
        result->values = checker.fold.convert(values, types.withVariability(values->type, Variability::Varying));
        result->value = checker.declareAutomatic(
            written.value, types.withConst(types.withVariability(values->type, Variability::Uniform), true));
        result->body = foreachBody(Jumps::SerialForeach, written, *written.body);
        return result;
    }

    const Stmt *selection(const syntax::Switch &written) {
        auto *result = make<Switch>(written);
        const Expr *selector = checker.checkValue(*written.selector);
        bool isWideEnough = isIntegral(selector->type) && bytesOf(selector->type->scalar) >= 4;
        result->selector = isWideEnough ? selector : checker.convertKeepingVariability(selector, Scalar::Int32);
        jumps.enterSwitch(*result);
        result->body = substatement(*written.body);
        jumps.leave();
        return result;
    }

    const Stmt *caseLabel(const syntax::Case &written) {
        auto *label = make<Case>(written);
        const Switch *owner = jumps.switchFor(written.location);
        const Constant *known = written.value ? checker.integralConstant(*written.value, "a case value") : nullptr;
        if (!owner || isError(owner->selector) || (written.value && !known))
            return label;
        if (known)
            label->value = convertBits(known->lanes.front(), known->type->scalar, owner->selector->type->scalar);
        jumps.addCase(*label);
        return label;
    }

    const Stmt *returnFrom(const syntax::Return &written) {
        jumps.addReturn(written.location);
        auto *result = make<Return>(written);
        const Function &function = checker.body->function;
        const Type *type = function.type->element;
        if (!written.value) {
            if (type->kind != Type::Void && !isError(type))
                checker.report(written.location, ReturnWithoutValue, function.name, type);
            return result;
        }
        const Expr *given = checker.checkExpr(*written.value);
        result->value = type->kind == Type::Void ? given : checker.convert(given, type);
        if (type->kind == Type::Void && given->type->kind != Type::Void && !isError(given))
            checker.report({written.value->location, written.value->range}, ReturnFromVoid, function.name);
        if (const auto *address = dyn_cast<AddressOf>(result->value);
            address && type->kind == Type::Reference && isa<Temporary>(wholeObject(*address->place)))
            checker.report({written.value->location, written.value->range}, ReturnsTemporary, function.name);
        return result;
    }

    const Expr *simpleValue(const syntax::Expr &written, StringRef statement) {
        const Expr *result = checker.checkValue(written);
        if (isMatrix(result) && statement == "print")
            return printableMatrix(checker, result);
        if (result->type->isSimple() || isError(result))
            return result;
        return checker.fail({written.location, written.range}, NotASimpleValue, statement, result->type);
    }

    const Stmt *print(const syntax::Print &written) {
        auto *result = make<Print>(written);
        result->format = written.format;
        for (const syntax::Expr *each : written.arguments) {
            const Expr *argument = simpleValue(*each, "print");
            bool widens = argument->type->scalar == Scalar::BFloat16;
            result->arguments.push_back(widens ? checker.convertKeepingVariability(argument, Scalar::Float) : argument);
        }
        if (std::size_t places = written.format.count('%');
            !written.arguments.empty() && places != written.arguments.size())
            checker.report(written.location, PrintArgumentCount, places, written.arguments.size());
        return result;
    }

    const Stmt *deletion(const syntax::Delete &written) {
        auto *result = checker.make<Delete>(written.location, types.voidType());
        result->pointer = checker.checkValue(*written.pointer);
        if (result->pointer->type->kind != Type::Pointer && !isError(result->pointer))
            checker.report({written.pointer->location, written.pointer->range}, DeleteOfNonPointer,
                           result->pointer->type);
        return evaluate(written, result);
    }

    Checker &checker;
    TypeTable &types;
    Jumps &jumps;
    UnsetVariables &unset;
};

} // namespace

const Block *Checker::checkBlock(const syntax::Block &block) {
    return StatementChecker(*this).block(block);
}

} // namespace weft::checking
