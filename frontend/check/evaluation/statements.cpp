// Calls and statements.
#include "frontend/check/evaluation/interpreter.h"

#include <llvm/Support/SaveAndRestore.h>

namespace weft::checking {

using llvm::cast;

namespace {

WEFT_DIAGNOSTIC(CalleeNotConstexpr, Note, "'{0}' is not a 'constexpr' function", llvm::StringRef);
WEFT_DIAGNOSTIC(CalleeNotDefined, Note, "'{0}' cannot run before the end of its definition", llvm::StringRef);
WEFT_DIAGNOSTIC(NoResult, Note, "the function ends here without returning a value");
WEFT_DIAGNOSTIC(AssertionFails, Note, "the assertion '{0}' does not hold", llvm::StringRef);

} // namespace

Interpreter::Value Interpreter::call(const Expr &site, const Function &callee, llvm::ArrayRef<const Expr *> arguments) {
    // The library's `constexpr` functions may use its other ones.
    const Function *caller = frames.back().function;
    if (!callee.isConstexpr && !(caller && caller->isFromLibrary))
        fail(CalleeNotConstexpr, callee.name);
    bool hasErrors = false;
    const Block *body = failure ? nullptr : evaluator.bodyOf(callee, hasErrors);
    if (hasErrors)
        failSilently();
    else if (!body)
        fail(CalleeNotDefined, callee.name);
    if (failure)
        return {};

    const Type *resultType = callee.type->element;
    Frame frame;
    frame.function = &callee;
    frame.site = site.location;
    if (resultType->kind == Type::Struct)
        frame.resultObject = allocateInFrame(site, resultType).pointer;
    for (const auto [parameter, argument] : llvm::zip_equal(callee.parameters, arguments)) {
        const Location object = allocate(parameter->type);
        frame.objects[parameter] = object.pointer;
        store(object, frame.arguments.emplace_back(value(*argument)), argument->type);
    }
    frames.push_back(std::move(frame));
    if (execute(*body) != Flow::Return && resultType->kind != Type::Void) {
        position = body->end;
        fail(NoResult);
    }
    Value result = std::move(frames.back().result);
    for (const Pointer object : llvm::make_second_range(frames.back().objects))
        release(object);
    frames.pop_back();
    return result;
}

Interpreter::Flow Interpreter::execute(const Stmt &statement) {
    const llvm::SaveAndRestore deeper(nesting, nesting + 1);
    const llvm::SaveAndRestore here(position, statement.location);
    if (!spend(1))
        return Flow::Return;
    const Case *&sought = frames.back().sought;
    if (!sought || llvm::isa<Block>(statement))
        return perform(statement);
    if (const auto *skipped = llvm::dyn_cast<Declare>(&statement))
        allocateInFrame(*skipped->variable, skipped->variable->type);
    else if (&statement == sought)
        sought = nullptr;
    return Flow::Next;
}

Interpreter::Flow Interpreter::perform(const Stmt &statement) {
    switch (statement.kind) {
    case StmtKind::Block:
        for (const Stmt *inner : cast<Block>(statement).statements)
            if (const Flow flow = execute(*inner); flow != Flow::Next)
                return flow;
        break;
    case StmtKind::Declare: {
        const Variable &variable = *cast<Declare>(statement).variable;
        const Location object = allocateInFrame(variable, variable.type);
        if (variable.initializer)
            initialise(object, *variable.initializer);
        break;
    }
    case StmtKind::Evaluate:
        discard(*cast<Evaluate>(statement).expr);
        break;
    case StmtKind::If: {
        const auto &branch = cast<If>(statement);
        const Stmt *taken = simple(*branch.condition) ? branch.whenTrue : branch.whenFalse;
        return taken ? execute(*taken) : Flow::Next;
    }
    case StmtKind::Loop:
        return loop(cast<Loop>(statement));
    case StmtKind::Switch:
        return select(cast<Switch>(statement));
    case StmtKind::Case:
    case StmtKind::Label:
        break;
    case StmtKind::Break:
        return Flow::Break;
    case StmtKind::Continue:
        return Flow::Continue;
    case StmtKind::Return:
        if (const Expr *returned = cast<Return>(statement).value) {
            Frame &frame = frames.back();
            frame.result = value(*returned);
            if (frame.resultObject) {
                store({frame.resultObject, returned->type}, frame.result, returned->type);
                frame.result = {frame.resultObject};
            }
        }
        return Flow::Return;
    case StmtKind::Unmasked:
        return execute(*cast<Unmasked>(statement).body);
    case StmtKind::Assert:
        if (!simple(*cast<Assert>(statement).condition))
            fail(AssertionFails, cast<Assert>(statement).text);
        break;
    case StmtKind::Foreach:
    case StmtKind::ForeachActive:
    case StmtKind::ForeachUnique:
    case StmtKind::LaunchForeach:
        refuse("a foreach loop");
        break;
    case StmtKind::Goto:
        refuse("'goto'");
        break;
    case StmtKind::Print:
        refuse("'print'");
        break;
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::loop(const Loop &loop) {
    for (bool tests = loop.testsFirst; !tests || !loop.condition || simple(*loop.condition); tests = true) {
        const Flow flow = execute(*loop.body);
        if (flow == Flow::Break)
            break;
        if (flow == Flow::Return)
            return flow;
        if (loop.step)
            discard(*loop.step);
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::select(const Switch &selection) {
    const std::uint64_t selector = simple(*selection.selector);
    spend(selection.cases.size() / 8);
    const Case *chosen = nullptr;
    for (const Case *label : selection.cases)
        if (label->value == selector || (!label->value && !chosen))
            chosen = label;
    if (!chosen)
        return Flow::Next;
    frames.back().sought = chosen;
    const Flow flow = execute(*selection.body);
    if (frames.back().sought)
        refuse("a jump to a label inside another statement");
    return flow == Flow::Break ? Flow::Next : flow;
}

} // namespace weft::checking
