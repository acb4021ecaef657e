// Function templates: their declarations, instances and specializations, and the library's sets of types.
//
// A template is kept as syntax. An instance is that syntax checked in a scope that binds the template's parameters.
#include "frontend/check/template_parameters.h"

namespace weft::checking {

namespace {

/// How many of the innermost instantiations a message lists before it skips to the outermost.
constexpr unsigned kNotedInstantiations = 4;
constexpr unsigned kDeepestInstantiation = 256;
constexpr unsigned kMostInstances = 50'000;

WEFT_DIAGNOSTIC(SpecifierOnTemplate, Error, "a template cannot be '{0}'", StringRef);
WEFT_DIAGNOSTIC(InstantiationTooDeep, Error, "instantiating '{0}' nests templates more than {1} deep", StringRef,
                unsigned);
WEFT_DIAGNOSTIC(TooManyInstances, Error, "instantiating '{0}' goes past the limit of {1} instances of templates",
                StringRef, unsigned);
WEFT_DIAGNOSTIC(TaskTemplateReturnsValue, Error, "a template of a task must return 'void'");
WEFT_DIAGNOSTIC(NoMatchingTemplate, Error, "no template called '{0}' has this signature for these arguments",
                StringRef);
WEFT_DIAGNOSTIC(SpecializationAfterUse, Error, "'{0}' is specialized after it was first used", std::string);
WEFT_DIAGNOSTIC(SpecifierNotOnPrimary, Error, "'{0}' must be on the primary template too", StringRef);
WEFT_DIAGNOSTIC(InInstantiation, Note, "in '{0}', which is first used here", std::string);

const syntax::Declarator &declaratorOf(const Template &pattern) {
    return pattern.declaration->declarators.front();
}

const Type *signatureOf(Checker &checker, const syntax::Declaration &declaration) {
    return checker.derivedType(checker.specifiedType(declaration.specifiers), declaration.specifiers,
                               declaration.declarators.front().derivations);
}

/// Binds the parameters of `declaration` in `scope`, and returns its function type there or the error type.
const Type *substitute(Checker &checker, const syntax::Declaration &declaration, TemplateArguments &arguments,
                       Scope &scope) {
    OtherScope inside(checker, &scope);
    llvm::SaveAndRestore trying(checker.mode, Mode::Trying);
    for (auto [parameter, argument] : llvm::zip_equal(declaration.templateParameters, arguments))
        if (!bindParameter(checker, declaration, parameter, argument))
            return checker.types.error();
    return signatureOf(checker, declaration);
}

/// The signature for made-up arguments that differ from each other, and from those of another `variability`.
const Type *sampleSignature(Checker &checker, const syntax::Declaration &declaration, Variability variability) {
    constexpr std::array kScalars{Scalar::Int8,  Scalar::UInt8,  Scalar::Int16, Scalar::UInt16,
                                  Scalar::Int32, Scalar::UInt32, Scalar::Int64, Scalar::UInt64};
    TemplateArguments arguments;
    for (auto [index, parameter] : llvm::enumerate(declaration.templateParameters)) {
        std::uint64_t sample = index + static_cast<unsigned>(variability);
        if (parameter.type && !checker.typeSetOf(parameter))
            arguments.push_back({valueParameterType(checker, parameter), sample});
        else
            arguments.push_back({checker.types.number(kScalars[sample % kScalars.size()], variability)});
    }
    Scope scope{.parent = checker.names.scope, .isLibrary = checker.names.isInLibrary()};
    return substitute(checker, declaration, arguments, scope);
}

/// Two declarations are of one template if they give the same signatures for sample arguments.
bool declareSameTemplate(Checker &checker, const syntax::Declaration &a, const syntax::Declaration &b) {
    auto sameKind = [](const auto &left, const auto &right) { return !left.type == !right.type; };
    if (!llvm::equal(a.templateParameters, b.templateParameters, sameKind))
        return false;
    return llvm::all_of(std::array{Variability::Uniform, Variability::Varying}, [&](Variability variability) {
        const Type *signature = sampleSignature(checker, a, variability);
        return !isError(signature) && signature == sampleSignature(checker, b, variability);
    });
}

void redeclareTemplate(Checker &checker, Template &pattern, const syntax::Declaration &declaration) {
    noteDefaultArguments(pattern.withDefaults, declaration);
    if (!declaration.body)
        return;
    if (pattern.declaration->body)
        return checker.reportRedefinition(declaration.declarators.front().name, declaratorOf(pattern).name.location);
    pattern.declaration = &declaration;
    for (Callee *instance : llvm::make_second_range(pattern.instances)) {
        if (!instance || instance->isSpecialization)
            continue;
        instance->scope = checker.names.newScope(pattern.scope);
        substitute(checker, declaration, instance->arguments, *instance->scope);
        checker.define(*instance, declaration, declaration.declarators.front());
    }
}

bool checkTemplateSpecifiers(Checker &checker, const syntax::Specifiers &specifiers) {
    StringRef wrong = specifiers.isExport                                 ? "export"
                      : specifiers.isRegcall                              ? "__regcall"
                      : specifiers.isVectorcall                           ? "__vectorcall"
                      : specifiers.storage == syntax::Specifiers::Typedef ? "typedef"
                      : specifiers.storage == syntax::Specifiers::ExternC ? "extern \"C\""
                                                                          : "";
    if (!wrong.empty())
        checker.report(specifiers.location, SpecifierOnTemplate, wrong);
    return wrong.empty();
}

/// Reports what is wrong with a program's template whatever its arguments.
bool checkTemplateHead(Checker &checker, const syntax::Declaration &declaration) {
    NestedScope parameters(checker, declaration.body ? declaration.body->end : declaration.location);
    bool isValid = checkTemplateSpecifiers(checker, declaration.specifiers);
    isValid &= checkTemplateParameters(checker, declaration);
    // With its parameters standing for errors, only the mistakes that do not depend on them are reported.
    const Type *result = checker.specifiedType(declaration.specifiers);
    isValid &= declaration.specifiers.base.kind != syntax::BaseType::Auto;
    if (declaration.specifiers.isTask &&
        (result->kind != Type::Void || declaration.declarators.front().derivations.size() != 1)) {
        checker.report(declaration.declarators.front().name.location, TaskTemplateReturnsValue);
        isValid = false;
    }
    for (const syntax::Parameter *parameter : parametersOf(declaration.declarators.front()))
        checker.specifiedType(parameter->specifiers);
    checker.sketchFunction(declaration);
    return isValid;
}

/// Adds an overload for each choice of types for the parameters that `chosen` does not yet cover.
void expandSets(Checker &checker, Template &pattern, Overloads &overloads, TemplateArguments &chosen) {
    ArrayRef<syntax::TemplateParameter> parameters = pattern.declaration->templateParameters;
    if (chosen.size() == parameters.size()) {
        if (Callee *instance = checker.instantiate(pattern, chosen))
            overloads.functions.push_back(instance);
        return;
    }
    const syntax::TemplateParameter &parameter = parameters[chosen.size()];
    Variability only = parameter.type->specifiers.qualifiers.variability;
    for (const Type *member : *checker.typeSetOf(parameter))
        for (Variability variability : {Variability::Uniform, Variability::Varying}) {
            if (only != Variability::Unbound && only != variability)
                continue;
            chosen.push_back({checker.types.withVariability(member, variability)});
            expandSets(checker, pattern, overloads, chosen);
            chosen.pop_back();
        }
}

/// The instance that a specialization or an explicit instantiation of signature `type` names, or null.
Callee *findInstance(Checker &checker, const syntax::Identifier &name, const TemplateArguments &given,
                     const Type *type) {
    Arguments arguments = checker.argumentsLike(type, name.location);
    const Overloads *overloads = checker.names.outermostScope().names.lookup(name.text).overloads;
    if (!overloads)
        return nullptr;
    for (Template *pattern : overloads->templates) {
        Callee *instance = checker.deduce(*pattern, given, arguments);
        if (instance && haveSameParameters(checker.types, instance->type, type) &&
            instance->type->element == type->element)
            return instance;
    }
    return nullptr;
}

void specialize(Checker &checker, Callee &instance, const syntax::Declaration &declaration, const Type *type) {
    const syntax::Declarator &declarator = declaration.declarators.front();
    if (instance.function && !instance.isSpecialization)
        return checker.report(declarator.name.location, SpecializationAfterUse, checker.nameWithArguments(instance));
    if (instance.isSpecialization && !declaration.body)
        return;
    if (instance.isSpecialization && instance.isDefined())
        return checker.reportRedefinition(declarator.name, instance.location());

    Type specialized = *type;
    specialized.isUnmasked = instance.type->isUnmasked;
    specialized.isTask = instance.type->isTask;
    instance.type = checker.types.intern(specialized);
    instance.isSpecialization = true;
    instance.declaration = &declaration;
    instance.declarator = &declarator;
    // The primary's default arguments may name its parameters, and the specialization's own body may not.
    bool isFirst = !instance.function;
    if (!checker.names.isInLibrary() && isFirst)
        checker.use(instance, {});
    instance.scope = checker.names.scope;
    if (!isFirst) {
        instance.function->type = instance.type;
        checker.define(instance, declaration, declarator);
    }
}

} // namespace

void Checker::declareTypeSet(const syntax::Declaration &declaration) {
    TypeSet &set = typeSets.emplace_back();
    for (const syntax::TypeName *member : declaration.setMembers) {
        if (const TypeSet *inner = typeSetOf({.type = member}))
            llvm::append_range(set, *inner);
        else
            set.push_back(resolveType(*member));
    }
    names.local(declaration.declarators.front().name.text).typeSet = &set;
}

const TypeSet *Checker::typeSetOf(const syntax::TemplateParameter &parameter) {
    if (!names.isInLibrary() || !parameter.type || parameter.type->specifiers.base.kind != syntax::BaseType::Named)
        return nullptr;
    const Binding *binding = names.libraryBinding(parameter.type->specifiers.base.name);
    return binding ? binding->typeSet : nullptr;
}

void Checker::declareTemplate(const syntax::Declaration &declaration) {
    const syntax::Declarator &declarator = declaration.declarators.front();
    Overloads *overloads = overloadsToExtend(declarator.name);
    if (!overloads)
        return;
    if (!names.isInLibrary()) {
        if (!checkTemplateHead(*this, declaration))
            return overloads->functions.push_back(&newCallee(declaration, declarator, types.error()));
        for (Template *earlier : overloads->templates)
            if (declareSameTemplate(*this, *earlier->declaration, declaration)) {
                redeclareTemplate(*this, *earlier, declaration);
                return index.addTemplate(declarator, *earlier);
            }
    }
    Template &pattern = templates.emplace_back(
        Template{.declaration = &declaration, .scope = names.scope, .firstDeclared = declarator.name.location});
    noteDefaultArguments(pattern.withDefaults, declaration);
    index.addTemplate(declarator, pattern);
    pattern.isExpanded =
        llvm::all_of(declaration.templateParameters, [&](const auto &each) { return typeSetOf(each) != nullptr; });
    if (pattern.isExpanded) {
        TemplateArguments chosen;
        expandSets(*this, pattern, *overloads, chosen);
    } else {
        overloads->templates.push_back(&pattern);
    }
}

void Checker::declareInstance(const syntax::Declaration &declaration) {
    const syntax::Specifiers &specifiers = declaration.specifiers;
    const syntax::Declarator &declarator = declaration.declarators.front();
    const Type *type = signatureOf(*this, declaration);
    TemplateArguments given;
    if (!checkTemplateSpecifiers(*this, specifiers) || !checkTemplateArguments(declarator.templateArguments, given) ||
        isError(type))
        return;
    Callee *instance = findInstance(*this, declarator.name, given, type);
    if (!instance)
        return names.wasSkipped(declarator.name.text)
                   ? void()
                   : report(declarator.name.location, NoMatchingTemplate, declarator.name.text);
    index.addFunction(declarator, *instance);

    const syntax::Specifiers &primary = instance->origin->declaration->specifiers;
    if (specifiers.isUnmasked && !primary.isUnmasked)
        report(specifiers.location, SpecifierNotOnPrimary, "unmasked");
    if (specifiers.isTask && !primary.isTask)
        report(specifiers.location, SpecifierNotOnPrimary, "task");
    if (specifiers.storage != syntax::Specifiers::None && specifiers.storage != primary.storage)
        report(specifiers.location, SpecifierNotOnPrimary,
               specifiers.storage == syntax::Specifiers::Static ? "static" : "extern");

    if (declaration.kind == syntax::Declaration::Specialization)
        return specialize(*this, *instance, declaration, type);
    Function *function = use(*instance, declarator.name.location);
    function->isImplicitInstance = false;
    if (function->linkage == Function::Static && primary.storage != syntax::Specifiers::Static)
        function->linkage = Function::Public;
    if (specifiers.isInline || specifiers.isNoinline)
        function->inlining = specifiers.isInline ? Function::Always : Function::Never;
}

void Checker::countInstance(StringRef name, unsigned depth, SourceLocation location) {
    if (hasRunaway || (depth <= kDeepestInstantiation && ++instanceCount <= kMostInstances))
        return;
    hasRunaway = true;
    llvm::SaveAndRestore reporting(mode, Mode::Reporting);
    if (depth > kDeepestInstantiation)
        report(location, InstantiationTooDeep, name, kDeepestInstantiation);
    else
        report(location, TooManyInstances, name, kMostInstances);
}

bool Checker::checkTemplateArguments(ArrayRef<syntax::TemplateArgument> written, TemplateArguments &arguments) {
    for (const syntax::TemplateArgument &each : written) {
        TemplateArgument &argument = arguments.emplace_back(checkTemplateArgument(*this, each));
        if (isError(argument.type))
            return false;
        argument.type = bindVariability(argument.type);
    }
    return true;
}

Callee *Checker::instantiate(Template &pattern, const TemplateArguments &arguments) {
    if (auto known = pattern.instances.find(arguments); known != pattern.instances.end())
        return known->second;
    TemplateArguments converted = arguments;
    Scope *inner = names.newScope(pattern.scope);
    const Type *type = substitute(*this, *pattern.declaration, converted, *inner);
    if (isError(type))
        return pattern.instances[arguments] = nullptr;
    Callee *&instance = pattern.instances[converted];
    if (!instance) {
        instance = &newCallee(*pattern.declaration, declaratorOf(pattern), type);
        instance->scope = inner;
        instance->origin = &pattern;
        instance->firstDeclared = pattern.firstDeclared;
        instance->arguments = std::move(converted);
    }
    return instance;
}

std::string Checker::nameWithArguments(const Callee &callee) {
    if (!callee.origin)
        return callee.name().str();
    return spellInstance(callee.name(), callee.arguments);
}

void Checker::addInstantiationNotes(const Callee &innermost) {
    auto isOnDemand = [](const Callee *callee) { return callee && callee->depth > 0 && !callee->isSpecialization; };
    unsigned noted = 0;
    for (const Callee *callee = &innermost; isOnDemand(callee); callee = callee->firstUser)
        if (++noted <= kNotedInstantiations || !isOnDemand(callee->firstUser))
            diagnostics.report(callee->firstUse, InInstantiation, nameWithArguments(*callee));
}

} // namespace weft::checking
