// Declarations and definitions of functions.
#include "frontend/check/checker.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>

namespace weft::checking {

namespace {

/// A constant may need a body to be checked, which has a constant of its own, and so on. This is how much of the stack
/// such a chain may take.
constexpr std::uintptr_t kMostNestedBytes = 64 << 20;

WEFT_DIAGNOSTIC(ConflictingFunction, Error, "'{0}' is declared here as '{1}', which conflicts with the earlier '{2}'",
                StringRef, const Type *, const Type *);
WEFT_DIAGNOSTIC(OverloadedCName, Error, "two functions called '{0}' cannot both have that name in C", StringRef);
WEFT_DIAGNOSTIC(EarlierFunction, Note, "the earlier declaration is here");
WEFT_DIAGNOSTIC(MissingDefault, Error, "this parameter follows one with a default value, so it needs one too");
WEFT_DIAGNOSTIC(MissingReturn, Warning, "'{0}' can reach its end without returning a value", StringRef);
WEFT_DIAGNOSTIC(NeverDefined, Warning, "static function '{0}' is used, but is never defined", StringRef);
WEFT_DIAGNOSTIC(DeprecatedFunction, Warning, "'{0}' is deprecated{1}", StringRef, std::string);

/// From a function's first declaration. A later `inline` does not hide it from other files.
Function::Linkage linkageOf(const syntax::Specifiers &specifiers, bool isLibrary) {
    if (specifiers.isExport)
        return Function::Export;
    if (specifiers.storage == syntax::Specifiers::ExternC)
        return Function::ExternC;
    bool isPrivate =
        isLibrary || specifiers.isInline || specifiers.isConstexpr || specifiers.storage == syntax::Specifiers::Static;
    return isPrivate ? Function::Static : Function::Public;
}

bool hasCName(const Function &function) {
    return function.linkage == Function::Export || function.linkage == Function::ExternC || function.isUnmangled;
}

/// An instance's arguments, spelt with the characters of an identifier.
std::string symbolFor(const TemplateArguments &arguments) {
    std::string symbol;
    for (const TemplateArgument &argument : arguments) {
        for (char character : argument.value ? std::to_string(*argument.value) : argument.type->str())
            if (llvm::isAlnum(character) || character == '_')
                symbol += character;
            else if (character != ' ')
                symbol += "_" + llvm::utohexstr(character);
        symbol += argument.isPinned ? "_pinned_" : "_";
    }
    return symbol;
}

/// Adds what one declaration says about a function.
void describe(Checker &checker, Callee &callee, const syntax::Specifiers &specifiers) {
    Function &function = *callee.function;
    Attributes attributes = checker.checkAttributes(specifiers.attributes, Declared::Function, callee.type);
    if (specifiers.isInline || specifiers.isNoinline)
        function.inlining = specifiers.isInline ? Function::Always : Function::Never;
    if (specifiers.isExport)
        function.linkage = Function::Export;
    if (function.linkage == Function::Export)
        function.isExternalOnly |= attributes.isExternalOnly || !checker.settings.internalExportFunctions;
    function.isUnmangled |= attributes.isUnmangled;
    function.isRegcall |= specifiers.isRegcall;
    function.isConstexpr |= specifiers.isConstexpr;
    if (!attributes.symbol.empty())
        function.name = attributes.symbol;
    if (attributes.deprecation)
        callee.deprecation = attributes.deprecation;
}

/// Variables for the parameters, in the current scope.
void declareParameters(Checker &checker, const Callee &callee) {
    ArrayRef<const syntax::Parameter *> written = parametersOf(*callee.declarator);
    callee.function->parameters.clear();
    for (auto [index, type] : llvm::enumerate(callee.type->parameters)) {
        syntax::Identifier name = written.empty() ? syntax::Identifier{"", callee.location()} //
                                                  : written[index]->declarator.name;
        Variable *parameter = checker.declareAutomatic(name, type, /*isParameter=*/true);
        if (!written.empty())
            parameter->isNoEscape =
                checker.checkAttributes(written[index]->specifiers.attributes, Declared::Parameter, type).isNoEscape;
        callee.function->parameters.push_back(parameter);
    }
}

const Expr *valueIfConstant(Checker &checker, const Expr *value) {
    if (!value || isError(value))
        return nullptr;
    EvaluationFailure ignored;
    const Expr *folded = checker.fold.staticValue(value);
    return folded ? folded : checker.evaluator.evaluate(value, ignored);
}

void checkDefaults(Checker &checker, Callee &callee) {
    OtherScope outside(checker, callee.scope);
    llvm::SaveAndRestore<const Callee *> user(checker.user, &callee);
    for (auto [index, written] : llvm::enumerate(callee.defaults)) {
        if (!written || callee.checkedDefaults[index])
            continue;
        const Type *type = callee.type->parameters[index];
        callee.checkedDefaults[index] = checker.checkInitializer(*written, type);
    }
    if (callee.function->linkage != Function::Export)
        return;
    callee.function->constantDefaults.clear();
    for (const Expr *value : callee.checkedDefaults)
        callee.function->constantDefaults.push_back(valueIfConstant(checker, value));
}

void createFunction(Checker &checker, Callee &callee) {
    const syntax::Specifiers &specifiers = callee.declaration->specifiers;
    auto *function = callee.function = checker.program->make<Function>(callee.location());
    function->name = callee.name();
    function->templateArguments = symbolFor(callee.arguments);
    function->type = callee.type;
    function->isFromLibrary = callee.scope->isLibrary;
    function->linkage =
        linkageOf(callee.origin ? callee.origin->declaration->specifiers : specifiers, function->isFromLibrary);
    function->isImplicitInstance = callee.origin && !callee.isSpecialization;
    checker.program->functions.push_back(function);
    checker.structTemplates.completeAllIn(callee.type);
    {
        OtherScope outside(checker, callee.scope);
        NestedScope parameters(checker, callee.isDefined() ? callee.declaration->body->end : callee.location());
        describe(checker, callee, specifiers);
        declareParameters(checker, callee);
    }
    if (!checker.hasRunaway)
        checkDefaults(checker, callee);
    if (callee.isDefined())
        checker.pendingBodies.push_back(&callee);
}

void addDefaults(Checker &checker, Callee &callee, const syntax::Declarator &declarator) {
    bool hasBegun = false;
    for (auto [parameter, known, checked] :
         llvm::zip(parametersOf(declarator), callee.defaults, callee.checkedDefaults)) {
        if (parameter->declarator.initializer) {
            known = parameter->declarator.initializer;
            checked = nullptr;
        }
        if (hasBegun && !known)
            checker.report(parameter->declarator.name.location, MissingDefault);
        hasBegun |= known != nullptr;
    }
}

/// The function that a new declaration declares again, or null. Parameters that differ only in `const` make another
/// overload only if both have a body.
Callee *findRedeclared(Checker &checker, const Overloads &overloads, const Type *type, bool isDefinition) {
    Callee *similar = nullptr;
    for (Callee *callee : overloads.functions) {
        if (isError(callee->type) || callee->origin)
            continue;
        if (callee->type->parameters == type->parameters)
            return callee;
        if (!(isDefinition && callee->isDefined()) && callee->type->element == type->element &&
            haveSameParameters(checker.types, callee->type, type))
            similar = callee;
    }
    return similar;
}

/// The type of a function after another declaration, which may leave out what the first one said; or null.
const Type *mergedType(TypeTable &types, const Callee &earlier, const Type *type, bool isDefinition) {
    const Type &old = *earlier.type;
    Type merged = isDefinition ? *type : old;
    merged.isUnmasked = old.isUnmasked || type->isUnmasked;
    merged.usesCAbi = old.usesCAbi;
    bool changesCalls = merged.isUnmasked != old.isUnmasked && earlier.firstUse.isValid();
    if (type->element != old.element || type->isTask != old.isTask || (type->usesCAbi && !old.usesCAbi) || changesCalls)
        return nullptr;
    return types.intern(merged);
}

void redeclare(Checker &checker, Callee &callee, const syntax::Declaration &declaration,
               const syntax::Declarator &declarator, const Type *type) {
    const Type *merged = mergedType(checker.types, callee, type, declaration.body != nullptr);
    if (!merged || (declaration.specifiers.isExport && merged->usesCAbi)) {
        checker.report(declarator.name.location, ConflictingFunction, declarator.name.text, type, callee.type);
        checker.report(callee.location(), EarlierFunction);
        return;
    }
    if (declaration.body && callee.isDefined())
        return checker.reportRedefinition(declarator.name, callee.location());
    callee.type = merged;
    addDefaults(checker, callee, declarator);
    if (declaration.body)
        checker.define(callee, declaration, declarator);
    if (callee.function) {
        callee.function->type = merged;
        describe(checker, callee, declaration.specifiers);
        checkDefaults(checker, callee);
    }
}

void checkCName(Checker &checker, const Overloads &overloads, const Callee &callee, SourceLocation location) {
    if (!callee.function || !hasCName(*callee.function))
        return;
    for (const Callee *other : overloads.functions)
        if (other != &callee && other->function && hasCName(*other->function)) {
            checker.report(location, OverloadedCName, callee.name());
            return checker.report(other->location(), EarlierFunction);
        }
}

void checkBody(Checker &checker, const Callee &callee) {
    Function &function = *callee.function;
    llvm::SaveAndRestore reporting(checker.mode, Mode::Reporting);
    const llvm::scope_exit noteErrors([&, before = checker.errorCount] {
        if (checker.errorCount != before)
            checker.faultyFunctions.insert(&function);
    });
    OtherScope outside(checker, callee.scope);
    NestedScope parameters(checker, callee.declaration->body->end);
    llvm::SaveAndRestore<const Callee *> user(checker.user, &callee);
    Diagnostics::NoteScope notes(checker.diagnostics, [&] { checker.addInstantiationNotes(callee); });
    Body body(function, checker.diagnostics, checker.names);
    checker.body = &body;

    declareParameters(checker, callee);
    const Type *result = function.type->element;
    bool isValid = result->kind == Type::Void || checker.requireObjectType(result, callee.location());
    for (const Variable *parameter : function.parameters)
        isValid &= checker.requireObjectType(parameter->type, parameter->location);
    if (!isValid)
        return checker.sketchFunction(*callee.declaration);

    function.body = checker.checkBlock(*callee.declaration->body);
    body.jumps.finish();
    if (function.isFromLibrary || checker.diagnostics.hasErrors())
        return;
    if (!body.jumps.hasLabels())
        body.unset.report(checker.diagnostics);
    if (result->kind != Type::Void && canComplete(*function.body))
        checker.report(function.body->end, MissingReturn, callee.name());
}

/// A prototype of a library function, with no body of the program's own, means the library's.
void borrowLibraryBody(Checker &checker, const Callee &prototype) {
    const Binding *binding = checker.names.libraryBinding(prototype.name());
    if (!binding || !binding->overloads)
        return;
    for (Callee *own : binding->overloads->functions)
        if (own->isDefined() && isSameIgnoringConst(own->type, prototype.type)) {
            Callee copy = *own;
            copy.function = prototype.function;
            copy.function->isFromLibrary = true;
            copy.function->linkage = Function::Static;
            checkBody(checker, copy);
            return checker.checkPendingBodies();
        }
}

} // namespace

Overloads *Checker::overloadsToExtend(const syntax::Identifier &name) {
    if (const Variable *variable = names.isInLibrary() ? nullptr : linkedVariables.lookup(name.text)) {
        reportRedefinition(name, variable->location);
        return nullptr;
    }
    OtherScope outermost(*this, &names.outermostScope());
    if (Overloads *known = names.scope->names.lookup(name.text).overloads)
        return known;
    Binding *binding = bindValue(name);
    return binding ? binding->overloads = &overloadSets.emplace_back() : nullptr;
}

Callee &Checker::newCallee(const syntax::Declaration &declaration, const syntax::Declarator &declarator,
                           const Type *type) {
    Callee &callee = callees.emplace_back(
        Callee{.type = type, .declaration = &declaration, .declarator = &declarator, .scope = &names.outermostScope()});
    callee.firstDeclared = callee.location();
    callee.defaults.resize(type->parameters.size());
    callee.checkedDefaults.resize(type->parameters.size());
    addDefaults(*this, callee, declarator);
    return callee;
}

void Checker::declareFunction(const syntax::Declaration &declaration, const syntax::Declarator &declarator,
                              const Type *type) {
    Overloads *overloads = overloadsToExtend(declarator.name);
    if (!overloads)
        return;
    if (isError(type)) {
        index.addFunction(declarator, *overloads->functions.emplace_back(&newCallee(declaration, declarator, type)));
        return sketchFunction(declaration);
    }

    const syntax::Specifiers &specifiers = declaration.specifiers;
    Type described = *type;
    described.usesCAbi = specifiers.storage == syntax::Specifiers::ExternC;
    described.isUnmasked |= specifiers.isUnmasked;
    described.isTask |= specifiers.isTask;
    type = types.intern(described);
    checkSignature(specifiers, declarator, type, checkSpecifiers(specifiers, Declared::Function, type));

    Callee *callee = findRedeclared(*this, *overloads, type, declaration.body != nullptr);
    if (callee) {
        redeclare(*this, *callee, declaration, declarator, type);
    } else {
        callee = overloads->functions.emplace_back(&newCallee(declaration, declarator, type));
        if (!names.isInLibrary())
            createFunction(*this, *callee);
    }
    checkCName(*this, *overloads, *callee, declarator.name.location);
    index.addFunction(declarator, *callee);
}

void Checker::define(Callee &callee, const syntax::Declaration &declaration, const syntax::Declarator &declarator) {
    callee.declaration = &declaration;
    callee.declarator = &declarator;
    if (!callee.function)
        return;
    callee.function->location = callee.location();
    describe(*this, callee, declaration.specifiers);
    pendingBodies.push_back(&callee);
}

Function *Checker::use(Callee &callee, SourceLocation location) {
    if (callee.firstUse.isInvalid())
        callee.firstUse = location;
    if (!callee.function) {
        callee.firstUser = user;
        callee.depth = user ? user->depth + 1 : 1;
        countInstance(callee.name(), callee.depth, location);
        createFunction(*this, callee);
    }
    if (callee.scope->isLibrary && isLibraryAddition(*callee.declaration))
        useAddition(location, "'" + callee.name() + "'");
    if (callee.deprecation)
        report(location, DeprecatedFunction, callee.name(),
               callee.deprecation->empty() ? "" : ": " + callee.deprecation->str());
    return callee.function;
}

void Checker::sketchFunction(const syntax::Declaration &declaration) {
    if (!index.isOn() || !declaration.body)
        return;
    llvm::SaveAndRestore sketching(mode, Mode::Sketching);
    NestedScope parameters(*this, declaration.body->end);
    for (const syntax::Parameter *parameter : parametersOf(declaration.declarators.front()))
        declareAutomatic(parameter->declarator.name, parameterType(*parameter), /*isParameter=*/true);
    auto *function = program->make<Function>(declaration.location);
    function->type = types.intern({.kind = Type::Function, .element = types.error(), .isTask = true});
    Body sketch(*function, diagnostics, names);
    llvm::SaveAndRestore inSketch(body, &sketch);
    checkBlock(*declaration.body);
}

void Checker::checkPendingBodies() {
    while (!pendingBodies.empty() && !diagnostics.hasGivenUp()) {
        const Callee *callee = pendingBodies.back();
        pendingBodies.pop_back();
        if (!hasRunaway || !callee->origin)
            checkBody(*this, *callee);
    }
}

const Block *Checker::bodyToEvaluate(const Function &function, bool &hasErrors) {
    if (!function.body &&
        stackStart - reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < kMostNestedBytes) {
        const auto waiting = llvm::find_if(llvm::reverse(pendingBodies),
                                           [&](const Callee *callee) { return callee->function == &function; });
        if (waiting != pendingBodies.rend() && !hasRunaway) {
            const Callee &callee = **waiting;
            pendingBodies.erase(std::prev(waiting.base()));
            checkBody(*this, callee);
        }
    }
    hasErrors = faultyFunctions.contains(&function) || (hasRunaway && !function.body) || names.hasSkipped();
    return function.body;
}

void Checker::checkUndefinedFunctions() {
    // Borrowing a body adds callees, so the list is made first.
    std::vector<std::reference_wrapper<const Callee>> undefined;
    for (const Callee &callee : callees)
        if (callee.function && !callee.isDefined() && callee.firstUse.isValid())
            undefined.emplace_back(callee);
    for (const Callee &callee : undefined) {
        if (!hasCName(*callee.function) && !callee.origin)
            borrowLibraryBody(*this, callee);
        if (callee.function->body)
            continue;
        if (callee.declaration->specifiers.storage == syntax::Specifiers::Static && !names.wasSkipped(callee.name()))
            report(callee.firstUse, NeverDefined, callee.name());
        // What this file does not define is left to the linker.
        callee.function->isImplicitInstance = false;
        if (callee.function->linkage == Function::Static)
            callee.function->linkage = Function::Public;
    }
}

} // namespace weft::checking
