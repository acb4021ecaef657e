// Declarations of variables and typedefs.
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

/// The limit on a variable that lives on the stack or fills the object file.
constexpr std::uint64_t kLargestStoredVariable = std::uint64_t{1} << 30;

WEFT_DIAGNOSTIC(ConflictingDeclaration, Error, "'{0}' is declared here as '{1}', and earlier as '{2}'", StringRef,
                const Type *, const Type *);
WEFT_DIAGNOSTIC(MissingInitializer, Error, "{0} '{1}' needs an initializer", StringRef, StringRef);
WEFT_DIAGNOSTIC(UnwantedInitializer, Error, "{0} cannot have an initializer", StringRef);
WEFT_DIAGNOSTIC(NonConstantInitializer, Error, "the initializer of {0} variable '{1}' must be a constant", StringRef,
                StringRef);
WEFT_DIAGNOSTIC(VariableTooLarge, Error, "'{0}' takes more than 1 GiB, the limit for {1}; allocate it with 'new'",
                StringRef, StringRef);
WEFT_DIAGNOSTIC(ExternConstexpr, Error, "a 'constexpr' variable is private to its file, so it cannot be 'extern'");
WEFT_DIAGNOSTIC(AutoWithoutValue, Error, "'auto' needs an initializer that has a type, as in 'auto {0} = value'",
                StringRef);
WEFT_DIAGNOSTIC(AutoMismatch, Error, "this declarator does not fit the initializer, which is a '{0}'", const Type *);
WEFT_DIAGNOSTIC(UnionWithoutName, Error, "outside a struct, a union needs a name for its type or for a variable");
WEFT_DIAGNOSTIC(TypedefWithBody, Error, "a function definition cannot be a typedef");

/// An anonymous struct or enum goes by the name of the first typedef for it, in messages and in the header.
void nameAnonymousType(Program &program, const Type *type, StringRef name) {
    auto nameIn = [&](auto &declarations, const auto *anonymous) {
        if (!anonymous || !anonymous->name.empty())
            return;
        auto &named = *llvm::find_if(llvm::reverse(declarations), [&](const auto &each) { return &each == anonymous; });
        named.name = name;
        named.isNamedByTypedef = true;
    };
    nameIn(program.structs, type->structDecl);
    nameIn(program.enums, type->enumDecl);
}

/// The alignment that the attributes or a typedef ask for.
unsigned requestedAlignment(Checker &checker, const syntax::Specifiers &specifiers,
                            const syntax::Declarator &declarator, Declared declared, const Type *type) {
    if (unsigned alignment = checker.checkSpecifiers(specifiers, declared, type, declarator.attributes).alignment)
        return alignment;
    if (specifiers.base.kind != syntax::BaseType::Named)
        return 0;
    const Binding *binding = checker.names.lookup(specifiers.base.name, &Binding::isType);
    return binding ? binding->aliasAlignment : 0;
}

void declareTypedef(Checker &checker, const syntax::Declaration &declaration, const syntax::Declarator &declarator,
                    const Type *type) {
    if (declaration.body)
        checker.report(declaration.location, TypedefWithBody);
    if (declarator.initializer)
        checker.report(declarator.initializer->location, UnwantedInitializer, "a typedef");
    unsigned alignment = requestedAlignment(checker, declaration.specifiers, declarator, Declared::Type, type);
    const bool isLoose = checker.structTemplates.isLoose(declaration.specifiers, declarator.derivations);
    Binding &binding = checker.names.local(declarator.name.text);
    if (binding.alias && binding.alias != type && !isError(binding.alias) && !isError(type))
        checker.report(declarator.name.location, ConflictingDeclaration, declarator.name.text, type, binding.alias);
    if (!std::exchange(binding.alias, type))
        binding.aliasLocation = declarator.name.location;
    checker.index.addDeclaration(Occurrence::Type, declarator.name, binding.aliasLocation, type);
    binding.aliasAlignment = alignment;
    binding.isLoose = isLoose;
    nameAnonymousType(*checker.program, type, declarator.name.text);
}

Variable *newVariable(Checker &checker, const syntax::Identifier &name, const Type *type, Variable::Storage storage) {
    auto *variable = checker.program->make<Variable>(name.location);
    variable->name = name.text;
    variable->type = type;
    variable->storage = storage;
    variable->isFromLibrary = checker.names.isInLibrary();
    if (checker.body && storage != Variable::External)
        variable->owner = &checker.body->function;
    if (storage != Variable::Automatic)
        checker.program->globals.push_back(variable);
    return variable;
}

void bind(Checker &checker, const syntax::Identifier &name, Variable *variable) {
    if (name.text.empty() || checker.names.scope->names.lookup(name.text).variable == variable)
        return;
    if (Binding *binding = checker.bindValue(name))
        binding->variable = variable;
}

bool isUnsizedFormOf(const Type *unsized, const Type *sized) {
    return unsized->kind == Type::Array && sized->kind == Type::Array && unsized->count == 0 &&
           unsized->element == sized->element;
}

/// A variable at file scope or an `extern` one, which all declarations of its name share.
Variable *linkedVariable(Checker &checker, const syntax::Identifier &name, const Type *type,
                         Variable::Storage storage) {
    if (checker.names.isInLibrary())
        return newVariable(checker, name, type, storage == Variable::Public ? Variable::Internal : storage);
    Variable *&shared = checker.linkedVariables[name.text];
    if (!shared) {
        if (const Binding outer = checker.names.fileScope.names.lookup(name.text); outer.overloads && checker.body)
            checker.reportRedefinition(name, outer.location);
        return shared = newVariable(checker, name, type, storage);
    }
    if (isError(type) || isError(shared->type))
        return shared;
    if (isUnsizedFormOf(shared->type, type)) {
        shared->type = type;
    } else if (shared->type != type && !isUnsizedFormOf(type, shared->type)) {
        checker.report(name.location, ConflictingDeclaration, name.text, type, shared->type);
        return shared;
    }
    if (storage == Variable::External)
        return shared;
    if (shared->storage != Variable::External)
        checker.reportRedefinition(name, shared->location);
    shared->storage = storage;
    shared->location = name.location;
    return shared;
}

Variable *variableFor(Checker &checker, const syntax::Specifiers &specifiers, const syntax::Declarator &declarator,
                      const Type *type) {
    // A constant table in a function needs no copy on the stack.
    bool isStatic = specifiers.storage == syntax::Specifiers::Static ||
                    (specifiers.isConstexpr && (!checker.body || !type->isSimple()));
    if (specifiers.isConstexpr && specifiers.storage > syntax::Specifiers::Static)
        checker.report(specifiers.location, ExternConstexpr);
    bool isExtern = !isStatic && specifiers.storage != syntax::Specifiers::None;
    if (checker.names.isAtFileScope()) {
        bool isDefinition = !isExtern || declarator.initializer;
        Variable::Storage storage = isStatic       ? Variable::Internal
                                    : isDefinition ? Variable::Public
                                                   : Variable::External;
        return linkedVariable(checker, declarator.name, type, storage);
    }
    if (isExtern) {
        if (declarator.initializer)
            checker.report(declarator.initializer->location, UnwantedInitializer, "an 'extern' variable in a function");
        return linkedVariable(checker, declarator.name, type, Variable::External);
    }
    return newVariable(checker, declarator.name, type, isStatic ? Variable::Internal : Variable::Automatic);
}

/// `given` is the initializer if that has been checked.
void initialize(Checker &checker, Variable &variable, const syntax::Expr &initializer, const Expr *given,
                bool isConstexpr) {
    const Expr *value =
        given ? checker.convert(given, variable.type) : checker.checkInitializer(initializer, variable.type);
    if (variable.storage != Variable::Automatic || isConstexpr)
        value = checker.constantValue(value, [&] {
            checker.report({initializer.range.getBegin(), initializer.range}, NonConstantInitializer,
                           isConstexpr    ? "constexpr"
                           : checker.body ? "static"
                                          : "global",
                           variable.name);
        });
    variable.initializer = value ? value : checker.invalid();
}

/// A `constexpr` variable that names no variability is varying only if its lanes differ, so `constexpr int N = 4` can
/// stand wherever 4 can.
void makeUniformIfAlike(Checker &checker, Variable &variable) {
    const Type *uniform = checker.types.withVariability(variable.type, Variability::Uniform);
    const Expr *value =
        isError(variable.initializer) ? variable.initializer : checker.fold.asUniform(variable.initializer, uniform);
    if (!value)
        return;
    variable.type = uniform;
    variable.initializer = value;
}

/// The type of a variable that is declared `auto`, and initialized with `given`.
const Type *deducedType(Checker &checker, const syntax::Specifiers &specifiers, const syntax::Declarator &declarator,
                        const Expr *given) {
    if (isError(given) || (given->type->kind == Type::Void && !checker.requireObjectType(given->type, given->location)))
        return checker.types.error();
    ArrayRef<syntax::Derivation> derivations = declarator.derivations;
    const bool isReference = !derivations.empty() && derivations.back().kind == syntax::Derivation::Reference;
    const auto *place = dyn_cast<Place>(given);
    const Type *whole = isReference && place && !place->hasVaryingAddress ? place->type : checker.valueType(given);
    const Type *base = whole;
    for (const syntax::Derivation &derivation : derivations.drop_back(isReference)) {
        if (derivation.kind != syntax::Derivation::Pointer || base->kind != Type::Pointer)
            return checker.fail(derivation.location, AutoMismatch, whole)->type;
        base = base->element;
    }
    const Type *type =
        checker.derivedType(checker.specifiedType(specifiers, base), specifiers, derivations.drop_back(isReference));
    type = checker.bindVariability(type, whole->variability);
    return isReference ? checker.derivedType(type, specifiers, derivations.take_back()) : type;
}

void checkStorage(Checker &checker, Variable &variable) {
    const Type *type = variable.type;
    bool isAutomatic = variable.storage == Variable::Automatic;
    if (variable.storage == Variable::External && type->kind == Type::Array && type->count == 0)
        type = type->element;
    else if (variable.storage == Variable::External && type->kind == Type::Struct)
        return;
    if (type->kind == Type::Array && !isComplete(type) && variable.initializer && isError(variable.initializer))
        type = checker.types.error();
    if (!checker.requireObjectType(type, variable.location)) {
        variable.type = checker.types.error();
        return;
    }
    if ((isAutomatic || variable.initializer) && checker.types.sizeOf(type) > kLargestStoredVariable)
        checker.report(variable.location, VariableTooLarge, variable.name,
                       isAutomatic ? "a local" : "a variable with an initializer");
    if (variable.initializer || variable.storage == Variable::External)
        return;
    if (type->kind == Type::Reference || (type->isConst && isAutomatic))
        checker.report(variable.location, MissingInitializer, type->isConst ? "constant" : "reference", variable.name);
    else if (isAutomatic)
        checker.body->unset.declare(variable);
}

Variable *declareVariable(Checker &checker, const syntax::Specifiers &specifiers, const syntax::Declarator &declarator,
                          const Type *type, const Expr *given = nullptr) {
    const bool mayBecomeUniform = specifiers.isConstexpr && type->variability == Variability::Unbound;
    type = checker.bindVariability(specifiers.isConstexpr ? checker.types.withConst(type, true) : type);
    unsigned alignment = requestedAlignment(checker, specifiers, declarator, Declared::Variable, type);
    Variable *variable = variableFor(checker, specifiers, declarator, type);
    variable->alignment = std::max(variable->alignment, alignment);

    // In `int x = x + 1`, only an outer x has a value to read, so the new name waits if it would hide one.
    const Binding *outer = checker.body ? checker.names.lookup(declarator.name.text, &Binding::isValue) : nullptr;
    bool waits = outer && !outer->overloads;
    if (!waits)
        bind(checker, declarator.name, variable);
    if (declarator.initializer && variable->storage != Variable::External)
        initialize(checker, *variable, *declarator.initializer, given, specifiers.isConstexpr);
    else if (specifiers.isConstexpr && variable->storage != Variable::Automatic)
        variable->initializer = checker.fail(variable->location, MissingInitializer, "constant", variable->name);
    if (mayBecomeUniform && variable->initializer)
        makeUniformIfAlike(checker, *variable);
    if (waits)
        bind(checker, declarator.name, variable);
    checkStorage(checker, *variable);
    checker.index.addVariable(declarator.name, *variable);
    return variable;
}

Variable *declareDeduced(Checker &checker, const syntax::Specifiers &specifiers, const syntax::Declarator &declarator) {
    const Expr *given = declarator.initializer && !isa<syntax::InitList>(declarator.initializer)
                            ? checker.discard(checker.checkExpr(*declarator.initializer))
                            : checker.fail(declarator.name.location, AutoWithoutValue, declarator.name.text);
    return declareVariable(checker, specifiers, declarator, deducedType(checker, specifiers, declarator, given), given);
}

void checkPlainDeclaration(Checker &checker, const syntax::Declaration &declaration,
                           std::vector<const Stmt *> &statements) {
    const syntax::Specifiers &specifiers = declaration.specifiers;
    const auto addStatement = [&](const Variable *variable) {
        if (variable->storage != Variable::Automatic)
            return;
        auto *statement = checker.program->make<Declare>(variable->location);
        statement->variable = variable;
        statements.push_back(statement);
    };
    if (specifiers.base.kind == syntax::BaseType::Auto && specifiers.storage != syntax::Specifiers::Typedef &&
        !declaration.declarators.empty() && llvm::none_of(declaration.declarators, syntax::isFunction)) {
        for (const syntax::Declarator &declarator : declaration.declarators)
            addStatement(declareDeduced(checker, specifiers, declarator));
        return;
    }

    const Type *base = checker.specifiedType(specifiers);
    if (declaration.declarators.empty())
        checker.checkAttributes(specifiers.attributes, Declared::Type, base);
    if (const syntax::StructSpecifier *record = specifiers.base.structSpecifier;
        declaration.declarators.empty() && record && record->isUnion && record->name.text.empty())
        checker.report(specifiers.base.location, UnionWithoutName);
    if (declaration.declarators.empty() && specifiers.isExport && (base->structDecl || base->enumDecl))
        checker.program->exportedTypes.push_back(checker.bindVariability(base, Variability::Uniform));

    for (const syntax::Declarator &declarator : declaration.declarators) {
        const Type *type = checker.derivedType(base, specifiers, declarator.derivations);
        bool isFunction = type->kind == Type::Function || syntax::isFunction(declarator);
        if (specifiers.storage == syntax::Specifiers::Typedef) {
            declareTypedef(checker, declaration, declarator, type);
        } else if (isFunction) {
            if (declarator.initializer)
                checker.report(declarator.initializer->location, UnwantedInitializer, "a function");
            checker.declareFunction(declaration, declarator, type);
        } else {
            addStatement(declareVariable(checker, specifiers, declarator, type));
        }
    }
}

} // namespace

Variable *Checker::declareAutomatic(const syntax::Identifier &name, const Type *type, bool isParameter) {
    Variable *variable = newVariable(*this, name, type, Variable::Automatic);
    variable->isParameter = isParameter;
    bind(*this, name, variable);
    index.addVariable(name, *variable);
    return variable;
}

void Checker::checkDeclaration(const syntax::Declaration &declaration, std::vector<const Stmt *> &statements) {
    switch (declaration.kind) {
    case syntax::Declaration::Plain:
        return checkPlainDeclaration(*this, declaration, statements);
    case syntax::Declaration::Template:
        return declareTemplate(declaration);
    case syntax::Declaration::Specialization:
    case syntax::Declaration::Instantiation:
        return declareInstance(declaration);
    case syntax::Declaration::StructTemplate:
        return structTemplates.declare(declaration);
    case syntax::Declaration::StaticAssert:
        return checkStaticAssert(declaration);
    case syntax::Declaration::TypeSet:
        return declareTypeSet(declaration);
    case syntax::Declaration::Broken:
        return;
    }
}

} // namespace weft::checking
