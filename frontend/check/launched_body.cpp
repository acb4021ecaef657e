// What the body of a `launch foreach` may do with the variables around it, and how it reaches them.
#include "frontend/check/launched_body.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(ReadsVaryingInLaunch, Error,
                "the body of a 'launch foreach' may read only the uniform variables around it, and '{0}' is {1}",
                StringRef, StringRef);
WEFT_DIAGNOSTIC(WritesSharedInLaunch, Error,
                "the body of a 'launch foreach' writes only through pointers and to its own variables, but {1} '{0}', "
                "which its tasks share",
                StringRef, StringRef);

/// The variable that `place` is part of, or whose reference leads to it; or null.
const Variable *variableOf(const Place &place) {
    const Expr *whole = &wholeObject(place);
    if (const auto *deref = dyn_cast<Deref>(whole); deref && deref->pointer->type->kind == Type::Reference)
        if (const auto *load = dyn_cast<Load>(deref->pointer))
            whole = load->place;
    const auto *name = dyn_cast<VariableRef>(whole);
    return name ? name->variable : nullptr;
}

/// Whether each task can afford its own copy, and gains nothing by seeing what others write to it.
bool isCopied(const Type *type) {
    if (type->kind == Type::Struct)
        return type->structDecl->isComplete && !type->isSoa() &&
               llvm::all_of(type->structDecl->fields, [](const Field &field) { return isCopied(field.type); });
    return type->isSimple() || type->kind == Type::Vector;
}

} // namespace

LaunchedBody::LaunchedBody(Checker &checker, Foreach &loop, ArrayRef<const Type *> indexTypes)
    : checker(checker), loop(loop), launch(*checker.program->make<LaunchForeach>(loop.location)),
      part(*checker.program->make<Function>(loop.location)), block(*checker.program->make<Block>(loop.location)),
      outer(*checker.body), body(part, checker.diagnostics, checker.names), inside(checker.body, &body) {
    body.launched = this;
    part.name = outer.function.name + ".foreach";
    part.linkage = Function::Static;
    part.isLoopPart = true;
    // One copy serves the tasks and the short ranges, and its loops have plain bounds for the optimiser.
    part.inlining = Function::Never;
    part.isFromLibrary = outer.function.isFromLibrary;
    // Until its parameters are known. A `return` has its own message.
    part.type = checker.types.intern({.kind = Type::Function, .element = checker.types.error()});
    launch.dimensions = loop.dimensions;
    launch.isTiled = loop.isTiled;
    launch.part = &part;
    for (auto [dimension, index] : llvm::zip_equal(loop.dimensions, indexTypes)) {
        dimension.begin = receive(checker.uniformOf(index->scalar));
        dimension.end = receive(checker.uniformOf(index->scalar));
    }
}

Variable *LaunchedBody::addParameter(StringRef name, const Type *type, SourceLocation location) {
    auto *parameter = checker.program->make<Variable>(location);
    parameter->name = name;
    parameter->type = type;
    parameter->owner = &part;
    parameter->isParameter = true;
    part.parameters.push_back(parameter);
    return parameter;
}

/// The value of a new parameter with no name.
const Expr *LaunchedBody::receive(const Type *type) {
    return checker.value(checker.variableRef(*addParameter("", type, loop.location), loop.location));
}

const Expr *LaunchedBody::pass(const Expr *value) {
    launch.arguments.push_back(value);
    return receive(value->type);
}

const Variable *LaunchedBody::reach(const Variable &variable, SourceLocation location) {
    const Type *type = variable.type->kind == Type::Reference ? variable.type->element : variable.type;
    const bool isAutomatic = variable.storage == Variable::Automatic;
    if (variable.owner == &part || isError(type) || body.unset.isUnevaluated || (type->isConst && !isAutomatic))
        return &variable;
    if (const Variable *known = standIns.lookup({&variable, false}))
        return known;
    // A constant is the same for every task, so the body gets its own.
    if (const Expr *value = variable.type->isConst ? checker.fold.staticValue(variable.initializer) : nullptr) {
        auto *copy = checker.program->make<Variable>(variable.location);
        *copy = variable;
        copy->storage = Variable::Internal;
        copy->initializer = value;
        copy->owner = &part;
        return standIns[{&variable, false}] = checker.program->globals.emplace_back(copy);
    }
    if (type->isVarying() || innermostElement(type)->kind == Type::Matrix) {
        checker.report(location, ReadsVaryingInLaunch, variable.name, type->isVarying() ? "varying" : "a matrix");
        return nullptr;
    }
    if (!isAutomatic)
        return &variable;
    if (variable.type->isSimple() && variable.type->kind != Type::Reference)
        return capture(variable, /*isByReference=*/false, location);
    return isCopied(type) ? copyOf(variable, location) : capture(variable, /*isByReference=*/true, location);
}

const Variable *LaunchedBody::copyOf(const Variable &variable, SourceLocation location) {
    const Variable *reference = capture(variable, /*isByReference=*/true, location);
    if (!reference)
        return nullptr;
    auto *copy = checker.program->make<Variable>(variable.location);
    copy->name = variable.name;
    copy->type = reference->type->element;
    copy->owner = &part;
    copy->initializer = checker.fold.load(cast<Place>(checker.variableRef(*reference, variable.location)));
    auto *declaration = checker.program->make<Declare>(loop.location);
    declaration->variable = copy;
    block.statements.push_back(declaration);
    originals[copy] = &variable;
    return standIns[{&variable, false}] = copy;
}

const Variable *LaunchedBody::capture(const Variable &variable, bool isByReference, SourceLocation location) {
    const Variable *&standIn = standIns[{&variable, isByReference}];
    if (standIn)
        return standIn;
    const llvm::SaveAndRestore atLaunch(checker.body, &outer);
    const auto *place = dyn_cast<Place>(checker.variableRef(variable, location));
    if (!place)
        return nullptr;
    const Type *type = isByReference ? checker.types.referenceTo(place->type) : variable.type;
    launch.arguments.push_back(isByReference ? checker.addressOf(place, type) : checker.fold.load(place));
    Variable *parameter = addParameter(variable.name, type, variable.location);
    // It is still a constant expression if the variable is one.
    if (type->isConst)
        parameter->initializer = variable.initializer;
    originals[parameter] = &variable;
    return standIn = parameter;
}

const Place *LaunchedBody::originalOf(const Place *place) {
    const auto withOriginalBase = [&]<typename Part>(const Part *part) {
        auto *moved = checker.program->make<Part>(part->location);
        *moved = *part;
        moved->base = originalOf(part->base);
        return moved;
    };
    if (const auto *member = dyn_cast<Member>(place))
        return withOriginalBase(member);
    if (const auto *element = dyn_cast<Index>(place))
        return withOriginalBase(element);
    const auto *name = dyn_cast<VariableRef>(place);
    const Variable *original = name ? originals.lookup(name->variable) : nullptr;
    const Variable *reference = original ? capture(*original, /*isByReference=*/true, place->location) : nullptr;
    return reference ? cast<Place>(checker.variableRef(*reference, place->location)) : place;
}

void LaunchedBody::checkWrite(const Place &place, bool isBinding) {
    const Variable *variable = variableOf(place);
    if (variable && !body.unset.isUnevaluated &&
        (variable->storage != Variable::Automatic || originals.contains(variable)))
        checker.report(wholeObject(place).location, WritesSharedInLaunch, variable->name,
                       isBinding ? "this reference, which is not 'const', could change" : "this changes");
}

const Stmt *LaunchedBody::finish() {
    body.jumps.finish();
    if (!checker.diagnostics.hasErrors() && !body.jumps.hasLabels() && checker.mode == Mode::Reporting)
        body.unset.report(checker.diagnostics);
    Type signature{.kind = Type::Function, .element = checker.types.voidType(), .isUnmasked = true};
    for (const Variable *parameter : part.parameters)
        signature.parameters.push_back(checker.unqualified(parameter->type));
    part.type = checker.types.intern(signature);
    block.statements.push_back(&loop);
    part.body = &block;
    for (auto [passed, own] : llvm::zip_equal(launch.dimensions, loop.dimensions))
        passed.index = own.index;
    launch.isHeavy = body.isHeavy;
    return &launch;
}

} // namespace weft::checking
