// Checks and binds the parameters of templates.
#include "frontend/check/template_parameters.h"

#include "frontend/check/arithmetic.h"

#include <llvm/ADT/StringExtras.h>

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(TemplateParameterType, Error, "a template's value must be a uniform integer, bool or enum, not '{0}'",
                const Type *);
WEFT_DIAGNOSTIC(DefaultOfWrongKind, Error, "the default argument of '{0}' must be {1}", StringRef, StringRef);

bool isInSet(TypeTable &types, const Type *type, const TypeSet &set, Variability variability) {
    const Type *unbound = types.withVariability(types.withConst(type, false), Variability::Unbound);
    return (variability == Variability::Unbound || variability == type->variability) &&
           llvm::is_contained(set, unbound);
}

Binding &bindType(Checker &checker, const syntax::Identifier &name, const Type *type) {
    Binding &binding = checker.names.local(name.text);
    binding.alias = type;
    binding.aliasLocation = name.location;
    checker.index.addDeclaration(Occurrence::Type, name, name.location, type);
    return binding;
}

void bindConstant(Checker &checker, const syntax::Identifier &name, const Expr *value) {
    Binding &binding = checker.names.local(name.text);
    binding.constant = value;
    binding.location = name.location;
    checker.index.addConstant(name, value);
}

} // namespace

TemplateArgument checkTemplateArgument(Checker &checker, const syntax::TemplateArgument &written) {
    if (written.type)
        return {checker.resolveType(*written.type)};
    const Constant *known = checker.integralConstant(*written.value, "a template argument");
    if (!known)
        return {checker.types.error()};
    return {checker.types.withVariability(known->type, Variability::Uniform), known->lanes.front()};
}

const Type *valueParameterType(Checker &checker, const syntax::TemplateParameter &parameter) {
    return checker.unqualified(checker.bindVariability(checker.resolveType(*parameter.type), Variability::Uniform));
}

bool checkTemplateParameters(Checker &checker, const syntax::Declaration &declaration) {
    bool isValid = true;
    llvm::SmallDenseMap<StringRef, SourceLocation> seen;
    for (const syntax::TemplateParameter &parameter : declaration.templateParameters) {
        if (auto [earlier, isNew] = seen.try_emplace(parameter.name.text, parameter.name.location); !isNew)
            checker.reportRedefinition(parameter.name, earlier->second);
        if (const syntax::TemplateArgument *fallback = parameter.defaultArgument) {
            checkTemplateArgument(checker, *fallback);
            if (!fallback->type == !parameter.type) {
                checker.report(parameter.name.location, DefaultOfWrongKind, parameter.name.text,
                               parameter.type ? "a value" : "a type");
                isValid = false;
            }
        }
        if (!parameter.type) {
            bindType(checker, parameter.name, checker.types.error());
            continue;
        }
        const Type *type = valueParameterType(checker, parameter);
        if (!isError(type) && !(isIntegral(type) && type->isUniform())) {
            checker.report(parameter.name.location, TemplateParameterType, type);
            isValid = false;
        }
        bindConstant(checker, parameter.name, checker.invalid());
    }
    return isValid;
}

bool bindParameter(Checker &checker, const syntax::Declaration &declaration, const syntax::TemplateParameter &parameter,
                   TemplateArgument &argument) {
    const TypeSet *set = checker.typeSetOf(parameter);
    bool takesValue = parameter.type && !set;
    if (takesValue != argument.value.has_value() ||
        (set && !isInSet(checker.types, argument.type, *set, parameter.type->specifiers.qualifiers.variability)))
        return false;
    if (!takesValue) {
        bindType(checker, parameter.name, argument.type).isLoose =
            declaration.kind != syntax::Declaration::StructTemplate && !argument.isPinned;
        return true;
    }
    const Type *type = valueParameterType(checker, parameter);
    if (!isIntegral(type) || (type->enumDecl && type->enumDecl != argument.type->enumDecl))
        return false;
    argument = {type, convertBits(*argument.value, argument.type->scalar, type->scalar)};
    bindConstant(checker, parameter.name, checker.fold.constant(type, *argument.value, {}));
    return true;
}

void noteDefaultArguments(const syntax::Declaration *&withDefaults, const syntax::Declaration &declaration) {
    if (!withDefaults && llvm::any_of(declaration.templateParameters,
                                      [](const syntax::TemplateParameter &each) { return each.defaultArgument; }))
        withDefaults = &declaration;
}

bool addDefaultArguments(Checker &checker, const syntax::Declaration *withDefaults, Scope *scope,
                         TemplateArguments &arguments) {
    if (llvm::all_of(arguments, [](const TemplateArgument &argument) { return argument.type; }))
        return true;
    if (!withDefaults || checker.hasRunaway)
        return false;
    // A default argument may name another instance of its own template.
    llvm::SaveAndRestore deeper(checker.defaultDepth, checker.defaultDepth + 1);
    if (checker.defaultDepth > 1) {
        const syntax::StructSpecifier *record = withDefaults->specifiers.base.structSpecifier;
        const syntax::Identifier &name =
            withDefaults->declarators.empty() ? record->name : withDefaults->declarators.front().name;
        checker.countInstance(name.text, checker.defaultDepth, name.location);
    }
    Scope earlier{.parent = scope, .isLibrary = scope->isLibrary};
    OtherScope inside(checker, &earlier);
    for (auto [parameter, argument] : llvm::zip_equal(withDefaults->templateParameters, arguments)) {
        if (!argument.type && parameter.defaultArgument) {
            argument = checkTemplateArgument(checker, *parameter.defaultArgument);
            if (withDefaults->kind != syntax::Declaration::StructTemplate)
                argument.type = checker.bindVariability(argument.type);
        }
        if (!argument.type || isError(argument.type) || !bindParameter(checker, *withDefaults, parameter, argument))
            return false;
    }
    return true;
}

std::string spellInstance(StringRef name, const TemplateArguments &arguments) {
    const auto spell = [](const TemplateArgument &argument) {
        return argument.value ? std::to_string(integerOf(*argument.value, argument.type->scalar))
                              : argument.type->str();
    };
    return (name + "<" + llvm::join(llvm::map_range(arguments, spell), ", ") + ">").str();
}

} // namespace weft::checking
