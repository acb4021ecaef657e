// What function templates and struct templates share: their parameters, and the arguments that bind them.
#pragma once

#include "frontend/check/checker.h"

namespace weft::checking {

/// Of the error type if it has an error. A type's variability may be unbound.
TemplateArgument checkTemplateArgument(Checker &checker, const syntax::TemplateArgument &written);

const Type *valueParameterType(Checker &checker, const syntax::TemplateParameter &parameter);

/// Reports what is wrong with the parameters whatever their arguments, and binds them to errors in the current scope.
bool checkTemplateParameters(Checker &checker, const syntax::Declaration &declaration);

/// Binds a parameter of `declaration` in the current scope, converting a value to the parameter's type. False if they
/// do not suit.
bool bindParameter(Checker &checker, const syntax::Declaration &declaration, const syntax::TemplateParameter &parameter,
                   TemplateArgument &argument);

/// Sets `withDefaults` to `declaration` if that is the first to have default arguments.
void noteDefaultArguments(const syntax::Declaration *&withDefaults, const syntax::Declaration &declaration);

/// Gives each argument that has no type its default from `withDefaults`, which may be null and was declared in `scope`.
/// False if one is still missing.
bool addDefaultArguments(Checker &checker, const syntax::Declaration *withDefaults, Scope *scope,
                         TemplateArguments &arguments);

/// Such as "add<varying int32, 4>".
std::string spellInstance(StringRef name, const TemplateArguments &arguments);

} // namespace weft::checking
