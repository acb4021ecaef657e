// Declares struct templates, and names and defines their instances.
#include "frontend/check/template_parameters.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

namespace weft::checking {

namespace {

/// Arguments that nest and repeat can double the length of a name at each step.
constexpr std::size_t kLongestName = 4096;
/// How many of the innermost instances a message lists before it skips to the outermost.
constexpr unsigned kNotedInstances = 4;

WEFT_DIAGNOSTIC(SpecifierOnStructTemplate, Error, "nothing can stand between 'template <...>' and '{0}'", StringRef);
WEFT_DIAGNOSTIC(DifferentParameters, Error, "'{0}' was declared before as a template of another form", StringRef);
WEFT_DIAGNOSTIC(NotAStructTemplate, Error, "'{0}' is not a struct template here", StringRef);
WEFT_DIAGNOSTIC(TemplateArgumentCount, Error, "too {0} arguments for template '{1}', which has {2} parameters",
                StringRef, StringRef, std::size_t);
WEFT_DIAGNOSTIC(UnsuitableArgument, Error, "the argument for '{0}' of template '{1}' must be {2}", StringRef, StringRef,
                StringRef);
WEFT_DIAGNOSTIC(NameTooLong, Error, "the name of this instance of '{0}' has more than {1} characters", StringRef,
                std::size_t);
WEFT_DIAGNOSTIC(InStructInstance, Note, "in '{0}', which is first named here", StringRef);

/// "Stack_float_8" for "Stack<float, 8>".
std::string identifierFor(StringRef spelling) {
    std::string words;
    for (const char character : spelling)
        if (llvm::isAlnum(character) || character == '_')
            words += character;
        else
            words += character == '*' ? " ptr " : character == '&' ? " ref " : character == '-' ? " minus" : " ";
    llvm::SmallVector<StringRef> parts;
    llvm::SplitString(words, parts);
    return llvm::join(parts, "_");
}

bool hasOtherSpecifiers(const syntax::Specifiers &specifiers) {
    return specifiers.location != specifiers.base.location || specifiers.storage != syntax::Specifiers::None ||
           specifiers.qualifiers.isConst || specifiers.qualifiers.variability != Variability::Unbound;
}

bool haveSameForm(const syntax::Declaration &a, const syntax::Declaration &b) {
    const auto sameKind = [](const auto &left, const auto &right) { return !left.type == !right.type; };
    return llvm::equal(a.templateParameters, b.templateParameters, sameKind) &&
           a.specifiers.base.structSpecifier->isUnion == b.specifiers.base.structSpecifier->isUnion;
}

} // namespace

void StructTemplates::declare(const syntax::Declaration &declaration) {
    const syntax::StructSpecifier &specifier = *declaration.specifiers.base.structSpecifier;
    const syntax::Identifier &name = specifier.name;
    if (hasOtherSpecifiers(declaration.specifiers))
        checker.report(declaration.specifiers.location, SpecifierOnStructTemplate,
                       specifier.isUnion ? "union" : "struct");
    Binding &binding = checker.names.local(name.text);
    if (binding.isTag() || binding.alias)
        return checker.reportRedefinition(name, binding.alias ? binding.aliasLocation : binding.tagLocation);
    StructTemplate *pattern = binding.structTemplate;
    if (!pattern) {
        pattern = binding.structTemplate = &templates.emplace_back(StructTemplate{&declaration});
        pattern->scope = checker.names.scope;
        binding.tagLocation = name.location;
    } else if (!haveSameForm(*pattern->declaration, declaration)) {
        return checker.report(name.location, DifferentParameters, name.text);
    } else if (specifier.isDefinition && pattern->specifier().isDefinition) {
        return checker.reportRedefinition(name, pattern->specifier().name.location);
    }
    checker.index.addTag(name, checker.types.error());
    {
        NestedScope parameters(checker, declaration.location);
        pattern->isValid &= checkTemplateParameters(checker, declaration);
        sketch(specifier);
    }
    noteDefaultArguments(pattern->withDefaults, declaration);
    if (!specifier.isDefinition)
        return;
    pattern->declaration = &declaration;
    for (StructInstance &instance : instances)
        if (instance.origin == pattern && instance.firstUse.isValid())
            waiting.push_back(&instance);
    defineWaiting();
}

/// Reads the members for the index alone.
void StructTemplates::sketch(const syntax::StructSpecifier &specifier) {
    if (!checker.index.isOn())
        return;
    llvm::SaveAndRestore sketching(checker.mode, Mode::Sketching);
    checker.defineMembers(checker.program->structs.emplace_back(), specifier);
}

bool StructTemplates::isLoose(const syntax::Specifiers &specifiers, llvm::ArrayRef<syntax::Derivation> derivations) {
    const auto isArray = [](const syntax::Derivation &each) { return each.kind == syntax::Derivation::Array; };
    if (specifiers.qualifiers.variability != Variability::Unbound || !llvm::all_of(derivations, isArray))
        return false;
    const syntax::BaseType &base = specifiers.base;
    if (base.kind == syntax::BaseType::Instance)
        return llvm::any_of(base.arguments, [&](const syntax::TemplateArgument &argument) {
            return argument.type && isLoose(argument.type->specifiers, argument.type->derivations);
        });
    const Binding *binding =
        base.kind == syntax::BaseType::Named ? checker.names.lookup(base.name, &Binding::isType) : nullptr;
    return binding && binding->isLoose;
}

const Type *StructTemplates::typeOf(const syntax::BaseType &base) {
    TypeTable &types = checker.types;
    const Binding *binding = checker.names.lookup(base.name, &Binding::isType);
    StructTemplate *pattern = binding ? binding->structTemplate : nullptr;
    if (!pattern)
        return checker.names.wasSkipped(base.name) ? types.error()
                                                   : checker.fail(base.location, NotAStructTemplate, base.name)->type;
    const SourceLocation declared = binding->tagLocation;

    TemplateArguments arguments;
    Variability variability = Variability::Unbound;
    for (const syntax::TemplateArgument &written : base.arguments) {
        TemplateArgument &argument = arguments.emplace_back(checkTemplateArgument(checker, written));
        if (!written.type || !isLoose(written.type->specifiers, written.type->derivations))
            continue;
        if (variability != Variability::Varying && (argument.type->isUniform() || argument.type->isVarying()))
            variability = argument.type->variability;
        argument.type = types.withVariability(argument.type, Variability::Unbound);
    }
    const bool isValid =
        pattern->isValid && llvm::none_of(arguments, [](const TemplateArgument &each) { return isError(each.type); });
    StructInstance *instance = isValid && bindArguments(*pattern, arguments, base.location)
                                   ? instanceFor(*pattern, std::move(arguments), base.location)
                                   : nullptr;
    const Type *type =
        instance ? types.withVariability(checker.tagType({.structTag = instance->record}), variability) : types.error();
    checker.index.add(Occurrence::Type, {base.name, base.location}, declared, type);
    return type;
}

/// Adds the default arguments, and converts the values to their parameters' types.
bool StructTemplates::bindArguments(const StructTemplate &pattern, TemplateArguments &arguments,
                                    SourceLocation location) {
    const llvm::ArrayRef<syntax::TemplateParameter> parameters = pattern.declaration->templateParameters;
    const auto lacksDefault = [&](std::size_t index) {
        return !pattern.withDefaults || !pattern.withDefaults->templateParameters[index].defaultArgument;
    };
    if (arguments.size() > parameters.size() ||
        llvm::any_of(llvm::seq(arguments.size(), parameters.size()), lacksDefault)) {
        checker.report(location, TemplateArgumentCount, arguments.size() > parameters.size() ? "many" : "few",
                       pattern.name(), parameters.size());
        return false;
    }
    const auto bindAll = [&] {
        Scope scope{.parent = pattern.scope};
        OtherScope inside(checker, &scope);
        for (auto [parameter, argument] : llvm::zip(parameters, arguments))
            if (!bindParameter(checker, *pattern.declaration, parameter, argument)) {
                checker.report(location, UnsuitableArgument, parameter.name.text, pattern.name(),
                               parameter.type ? "a constant of its type" : "a type");
                return false;
            }
        return true;
    };
    if (!bindAll())
        return false;
    arguments.resize(parameters.size());
    const unsigned errors = checker.errorCount;
    if (addDefaultArguments(checker, pattern.withDefaults, pattern.scope, arguments))
        return true;
    if (checker.errorCount == errors && !checker.hasRunaway)
        checker.report(location, UnsuitableArgument, parameters.back().name.text, pattern.name(),
                       "given, since a default does not suit");
    return false;
}

/// Null after an error.
StructInstance *StructTemplates::instanceFor(StructTemplate &pattern, TemplateArguments arguments,
                                             SourceLocation location) {
    const auto known = pattern.instances.find(arguments);
    StructInstance *instance = known == pattern.instances.end() ? nullptr : known->second;
    if (!instance) {
        if (checker.mode == Mode::Sketching)
            return nullptr;
        const std::string spelling = spellInstance(pattern.name(), arguments);
        if (spelling.size() > kLongestName) {
            checker.report(location, NameTooLong, pattern.name(), kLongestName);
            return nullptr;
        }
        const unsigned depth = open ? open->depth + 1 : 1;
        checker.countInstance(pattern.name(), depth, location);
        if (checker.hasRunaway)
            return nullptr;
        StructDecl &record = checker.program->structs.emplace_back(StructDecl{.name = identifierFor(spelling),
                                                                              .spelling = spelling,
                                                                              .isUnion = pattern.specifier().isUnion,
                                                                              .location = location});
        instance = &instances.emplace_back(StructInstance{
            .record = &record, .origin = &pattern, .arguments = arguments, .firstUser = open, .depth = depth});
        pattern.instances[std::move(arguments)] = byRecord[&record] = instance;
    }
    // A signature that is only being tried may name instances that could not be defined.
    if (checker.mode == Mode::Reporting && instance->firstUse.isInvalid()) {
        instance->firstUse = location;
        waiting.push_back(instance);
        defineWaiting();
    }
    return instance;
}

void StructTemplates::complete(const Type *type) {
    if (StructInstance *instance = byRecord.lookup(innermostElement(type)->structDecl))
        define(*instance);
}

void StructTemplates::completeAllIn(const Type *type) {
    for (; type && !instances.empty(); type = type->element) {
        complete(type);
        for (const Type *parameter : type->parameters)
            completeAllIn(parameter);
    }
}

void StructTemplates::leaveStruct() {
    --openStructs;
    defineWaiting();
}

void StructTemplates::defineWaiting() {
    if (openStructs != 0)
        return;
    // It keeps each definition from starting on the rest.
    const llvm::SaveAndRestore busy(openStructs, 1U);
    while (!waiting.empty() && !checker.diagnostics.hasGivenUp()) {
        StructInstance *instance = waiting.back();
        waiting.pop_back();
        define(*instance);
    }
}

void StructTemplates::define(StructInstance &instance) {
    const StructTemplate &pattern = *instance.origin;
    if (instance.firstUse.isInvalid())
        instance.firstUse = instance.record->location;
    if (!pattern.specifier().isDefinition || checker.hasRunaway || std::exchange(instance.hasBegun, true))
        return;
    enterStruct();
    {
        OtherScope inside(checker, checker.names.newScope(pattern.scope));
        llvm::SaveAndRestore reporting(checker.mode, Mode::Reporting);
        llvm::SaveAndRestore<const StructInstance *> innermost(open, &instance);
        Diagnostics::NoteScope notes(checker.diagnostics, [&] {
            unsigned noted = 0;
            for (const StructInstance *each = &instance; each && open == &instance; each = each->firstUser)
                if (++noted <= kNotedInstances || !each->firstUser)
                    checker.diagnostics.report(each->firstUse, InStructInstance, each->record->spelling);
        });
        // In its own members, the template's name alone means this instance.
        Binding &self = checker.names.local(pattern.name());
        self.alias = checker.tagType({.structTag = instance.record});
        self.aliasLocation = pattern.scope->names.lookup(pattern.name()).tagLocation;
        self.structTemplate = pattern.scope->names.lookup(pattern.name()).structTemplate;
        self.tagLocation = self.aliasLocation;
        for (auto [parameter, argument] : llvm::zip_equal(pattern.declaration->templateParameters, instance.arguments))
            bindParameter(checker, *pattern.declaration, parameter, argument);
        instance.record->location = pattern.specifier().name.location;
        checker.defineMembers(*instance.record, pattern.specifier());
    }
    leaveStruct();
}

} // namespace weft::checking
