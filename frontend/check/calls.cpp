// Calls, launches, and the names of functions as values.
#include "builtins/builtins.h"
#include "frontend/check/checker.h"
#include "frontend/check/matrix_values.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(NotCallable, Error, "'{0}' is not a function or a pointer to one", const Type *);
WEFT_DIAGNOSTIC(MethodCall, Note, "there are no methods; pass the object to a function, as in '{0}(object)'",
                StringRef);
WEFT_DIAGNOSTIC(ArgumentCount, Error, "too {0} arguments: {1} takes {2}, and this call has {3}", StringRef, std::string,
                std::size_t, std::size_t);
WEFT_DIAGNOSTIC(TaskNeedsLaunch, Error, "a task cannot be called; start it with 'launch'");
WEFT_DIAGNOSTIC(LaunchOfNonTask, Error, "'launch' needs a function that is declared 'task'");
WEFT_DIAGNOSTIC(ExternalOnlyUse, Error,
                "'{0}' can be called only from C, because of 'external_only' or --no-internal-export-functions",
                StringRef);
WEFT_DIAGNOSTIC(AddressOfBuiltin, Error, "'{0}' is built into the compiler, and has no address", StringRef);
WEFT_DIAGNOSTIC(VaryingCallResult, Error, "a call through a varying pointer cannot return '{0}'", const Type *);

std::optional<Builtin> builtinOf(const Callee &callee) {
    return callee.scope->isLibrary && !callee.isDefined() ? findBuiltin(callee.name()) : std::nullopt;
}

bool hasError(ArrayRef<Argument> arguments) {
    return llvm::any_of(arguments, [](const Argument &argument) { return isError(argument.expr); });
}

/// Converts the arguments of a call of a `type`, and adds the defaults of `callee`, which may be null.
std::optional<std::vector<const Expr *>> passArguments(Checker &checker, const Type *type, const Callee *callee,
                                                       ArrayRef<Argument> arguments, SourceLocation location) {
    std::vector<const Expr *> passed;
    for (auto [index, parameter] : llvm::enumerate(type->parameters)) {
        if (index < arguments.size())
            passed.push_back(checker.convert(arguments[index].expr, parameter));
        else if (callee && callee->checkedDefaults[index])
            passed.push_back(callee->checkedDefaults[index]);
    }
    if (passed.size() != type->parameters.size() || arguments.size() > passed.size()) {
        checker.report(location, ArgumentCount, arguments.size() < type->parameters.size() ? "few" : "many",
                       callee ? ("'" + callee->name() + "'").str() : "the function", type->parameters.size(),
                       arguments.size());
        return std::nullopt;
    }
    if (llvm::any_of(passed, [](const Expr *argument) { return isError(argument); }) ||
        (type->element->kind != Type::Void && !checker.requireObjectType(type->element, location)))
        return std::nullopt;
    return passed;
}

Arguments checkArguments(Checker &checker, const syntax::Call &call) {
    Arguments arguments;
    for (const syntax::Expr *argument : call.arguments)
        arguments.push_back(checker.checkArgument(*argument));
    return arguments;
}

/// The functions that a call names, unless it goes through a pointer. A variable that cannot be called does not hide
/// functions, so `float length = length(v)` works.
std::optional<Candidates> namedFunctions(Checker &checker, const syntax::Expr &callee) {
    const auto *name = dyn_cast<syntax::Name>(&callee);
    if (!name)
        return std::nullopt;
    if (const Binding *binding = checker.names.lookup(name->text, &Binding::isValue); binding && binding->variable) {
        const Type *type = binding->variable->type;
        if (isError(type) || isPointerTo(type->kind == Type::Reference ? type->element : type, Type::Function))
            return std::nullopt;
    }
    Candidates candidates = checker.names.candidatesFor(name->text, name->location);
    candidates.hasTemplateArguments = name->hasTemplateArguments;
    if (candidates.sets.empty() ||
        !checker.checkTemplateArguments(name->templateArguments, candidates.templateArguments))
        return std::nullopt;
    return candidates;
}

/// What a call calls: one of the three, or none after an error.
struct CallTarget {
    Callee *callee = nullptr;
    const Expr *pointer = nullptr;
    /// The whole call, if it applies a function to each element of a matrix.
    const Expr *onMatrices = nullptr;
    Arguments arguments;
};

CallTarget checkTarget(Checker &checker, const syntax::Call &call) {
    std::optional<Candidates> candidates = namedFunctions(checker, *call.callee);
    const unsigned errors = checker.errorCount;
    const Expr *pointer = candidates ? nullptr : checker.checkExpr(*call.callee);
    if (const auto *member = dyn_cast<syntax::Member>(call.callee); member && checker.errorCount != errors)
        checker.report(member->location, MethodCall, member->name);
    if (const Candidates *overloaded = pointer ? checker.overloadedName(pointer) : nullptr)
        candidates = *overloaded;
    CallTarget target{.arguments = checkArguments(checker, call)};
    if (hasError(target.arguments)) {
        if (candidates)
            checker.index.addCandidates(*candidates);
        return target;
    }
    if (candidates) {
        target.onMatrices = callOnMatrices(checker, *candidates, target.arguments);
        if (target.onMatrices)
            return target;
        Callee *callee = checker.resolve(*candidates, target.arguments);
        target.callee = callee && !isError(callee->type) ? callee : nullptr;
    } else if (pointer = checker.value(pointer); isPointerTo(pointer->type, Type::Function)) {
        target.pointer = pointer;
    } else if (!isError(pointer)) {
        checker.report({call.callee->location, call.callee->range}, NotCallable, pointer->type);
    }
    return target;
}

const Expr *callThrough(Checker &checker, const Expr *pointer, ArrayRef<Argument> arguments, SourceLocation location) {
    const Type *type = pointer->type->element;
    if (type->isTask)
        return checker.fail(location, TaskNeedsLaunch);
    auto passed = passArguments(checker, type, nullptr, arguments, location);
    if (!passed)
        return checker.invalid();
    const Type *result = type->element;
    if (pointer->type->isVarying() && result->kind != Type::Void) {
        result = checker.types.withVariability(result, Variability::Varying);
        if (!result->isVarying())
            return checker.fail(location, VaryingCallResult, result);
        if (!checker.requirePerLane(result, location))
            return checker.invalid();
    }
    auto *call = checker.make<IndirectCall>(location, result);
    if (checker.body)
        checker.body->isHeavy = true;
    call->pointer = pointer;
    call->arguments = std::move(*passed);
    return checker.throughReference(call);
}

/// Whether to try a call at compile time where no constant is needed. The optimiser does that for the library.
bool isWorthEvaluating(const Call &call) {
    return call.callee->isConstexpr && !call.callee->isFromLibrary && call.type->kind != Type::Void &&
           call.type->kind != Type::Reference && llvm::all_of(call.arguments, llvm::IsaPred<Constant>);
}

/// The callee's function, or null if ISPC code cannot use it.
const Function *useFromIspc(Checker &checker, Callee &callee, SourceLocation location) {
    // A sketch must not instantiate what the program does not.
    if (checker.mode == Mode::Sketching && checker.body)
        return &checker.body->function;
    const Function *function = checker.use(callee, location);
    if (!function->isExternalOnly)
        return function;
    checker.report(location, ExternalOnlyUse, callee.name());
    return nullptr;
}

} // namespace

Argument Checker::checkArgument(const syntax::Expr &expr) {
    const Expr *checked = checkExpr(expr);
    // The library's constants, such as `INFINITY`, stand for literals.
    if (const auto *name = dyn_cast<VariableRef>(checked);
        name && name->variable->isFromLibrary && !names.isInLibrary() && isa<Constant>(value(checked)))
        return {value(checked), true};
    bool isEnumerator = isa<syntax::Name>(expr) && isa<Constant>(checked) && checked->type->kind == Type::Enum;
    return {checked, isEnumerator || isa<syntax::Integer, syntax::Floating, syntax::Boolean, syntax::Null>(expr)};
}

Arguments Checker::argumentsLike(const Type *function, SourceLocation location) {
    Arguments arguments;
    for (const Type *parameter : function->parameters)
        arguments.push_back({throughReference(make<InvalidExpr>(location, parameter))});
    return arguments;
}

const Expr *Checker::checkCall(const syntax::Call &written) {
    if (const auto *name = dyn_cast<syntax::Name>(written.callee);
        name && name->text.starts_with("matrix_") && library.isEnabled("matrix"))
        if (const Expr *operation = checkMatrixCall(name->text, written))
            return operation;

    CallTarget callTarget = checkTarget(*this, written);
    SourceLocation location = written.callee->location;
    if (callTarget.onMatrices)
        return callTarget.onMatrices;
    if (callTarget.callee)
        return call(*callTarget.callee, callTarget.arguments, location);
    return callTarget.pointer ? callThrough(*this, callTarget.pointer, callTarget.arguments, location) : invalid();
}

const Expr *Checker::call(Callee &callee, ArrayRef<Argument> arguments, SourceLocation location) {
    index.addCall(location, callee);
    if (isError(callee.type))
        return invalid();
    if (callee.type->isTask)
        return fail(location, TaskNeedsLaunch);
    std::optional<Builtin> builtin = builtinOf(callee);
    const Function *function = builtin ? nullptr : useFromIspc(*this, callee, location);
    auto passed = passArguments(*this, callee.type, &callee, arguments, location);
    if (!passed || (!builtin && !function))
        return invalid();
    if (builtin) {
        auto *result = make<BuiltinCall>(location, callee.type->element);
        result->builtin = *builtin;
        result->arguments = std::move(*passed);
        return throughReference(result);
    }
    auto *result = make<Call>(location, callee.type->element);
    result->callee = function;
    result->arguments = std::move(*passed);
    const Expr *computed = isWorthEvaluating(*result) ? evaluator.tryToEvaluate(result) : nullptr;
    if (body && !computed && !function->isFromLibrary)
        body->isHeavy = true;
    return computed ? computed : throughReference(result);
}

const Expr *Checker::checkLaunch(const syntax::Launch &written) {
    auto *launch = make<Launch>(written.location, types.voidType());
    for (const syntax::Expr *count : written.counts)
        launch->counts.push_back(convert(checkExpr(*count), uniformOf(Scalar::Int32)));

    CallTarget callTarget = checkTarget(*this, *written.call);
    SourceLocation location = written.call->callee->location;
    if (callTarget.onMatrices)
        return fail(location, LaunchOfNonTask);
    const Expr *task = callTarget.callee ? addressOfFunction(*callTarget.callee, location) : callTarget.pointer;
    if (!task || isError(task))
        return invalid();
    const Type *type = task->type->element;
    if (!type->isTask)
        return fail(location, LaunchOfNonTask);
    auto passed = passArguments(*this, type, callTarget.callee, callTarget.arguments, location);
    if (!passed)
        return invalid();
    launch->task = convert(task, types.pointerTo(type, Variability::Uniform));
    launch->arguments = std::move(*passed);
    return launch;
}

const Expr *Checker::addressOfFunction(Callee &callee, SourceLocation location) {
    index.addCall(location, callee);
    if (isError(callee.type))
        return invalid();
    if (builtinOf(callee))
        return fail(location, AddressOfBuiltin, callee.name());
    const Function *function = useFromIspc(*this, callee, location);
    if (!function)
        return invalid();
    auto *address = make<FunctionAddress>(location, types.pointerTo(callee.type, Variability::Uniform));
    address->function = function;
    return address;
}

const Expr *Checker::functionName(Candidates candidates) {
    // Where no type chooses, the program's only function of a name is meant, and not the library's.
    Callee *only = nullptr;
    if (const Overloads *first = candidates.sets.empty() ? nullptr : candidates.sets.front()) {
        if (candidates.hasTemplateArguments && first->templates.size() == 1)
            only = deduce(*first->templates.front(), candidates.templateArguments, {});
        else if (!candidates.hasTemplateArguments && first->functions.size() == 1 && first->templates.empty())
            only = first->functions.front();
    }
    if (only)
        return addressOfFunction(*only, candidates.location);
    const Expr *name = make<InvalidExpr>(candidates.location, types.pointerTo(types.error(), Variability::Uniform));
    overloadedNames[name] = std::make_unique<Candidates>(std::move(candidates));
    return name;
}

const Candidates *Checker::overloadedName(const Expr *expr) const {
    auto found = isa<InvalidExpr>(expr) ? overloadedNames.find(expr) : overloadedNames.end();
    return found == overloadedNames.end() ? nullptr : found->second.get();
}

} // namespace weft::checking
