// Looking names up. The library is the outermost scope, and gains a name's declarations when it is first asked for.
#include "frontend/check/checker.h"
#include "frontend/check/spelling.h"
#include "frontend/syntax/foreign_words.h"

#include <llvm/ADT/StringSwitch.h>

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(UndeclaredName, Error, "'{0}' is not declared{1}", StringRef, std::string);
WEFT_DIAGNOSTIC(UnknownTypeName, Error, "unknown type name '{0}'{1}", StringRef, std::string);
WEFT_DIAGNOSTIC(Redefinition, Error, "redefinition of '{0}'", StringRef);
WEFT_DIAGNOSTIC(EarlierDefinition, Note, "it was first declared here");
WEFT_DIAGNOSTIC(TaskVariableOutsideTask, Error, "'{0}' exists only inside a 'task' function", StringRef);

std::optional<GangValue::Which> taskVariable(StringRef name) {
    return llvm::StringSwitch<std::optional<GangValue::Which>>(name)
        .Case("threadIndex", GangValue::ThreadIndex)
        .Case("threadCount", GangValue::ThreadCount)
        .Case("taskIndex", GangValue::TaskIndex)
        .Case("taskCount", GangValue::TaskCount)
        .Case("taskIndex0", GangValue::TaskIndex0)
        .Case("taskIndex1", GangValue::TaskIndex1)
        .Case("taskIndex2", GangValue::TaskIndex2)
        .Case("taskCount0", GangValue::TaskCount0)
        .Case("taskCount1", GangValue::TaskCount1)
        .Case("taskCount2", GangValue::TaskCount2)
        .Default(std::nullopt);
}

/// `__mask` has the form in which the target passes masks: bools, or integers with all bits set.
const Expr *maskInTargetForm(Checker &checker, const Expr *active) {
    if (checker.target.maskBits == 1)
        return active;
    constexpr std::array kUnsigned{Scalar::UInt8, Scalar::UInt16, Scalar::UInt32, Scalar::UInt64};
    const Type *type =
        checker.types.number(kUnsigned[llvm::Log2_32(checker.target.maskBits / 8)], Variability::Varying);
    return checker.makeUnary(UnaryOp::Negate, checker.makeConvert(active, type), active->location);
}

/// The value of a name that the gang or the task system provides, or null.
const Expr *gangValue(Checker &checker, const syntax::Name &name) {
    if (name.text == "__mask" || name.text == "__active") {
        auto *active = checker.make<GangValue>(name.location, checker.types.number(Scalar::Bool, Variability::Varying));
        return name.text == "__mask" ? maskInTargetForm(checker, active) : active;
    }
    std::optional<GangValue::Which> which = taskVariable(name.text);
    if (!which)
        return nullptr;
    if (!checker.body || !checker.body->function.type->isTask)
        return checker.fail(name.location, TaskVariableOutsideTask, name.text);
    auto *variable = checker.make<GangValue>(name.location, checker.uniformOf(Scalar::UInt32));
    variable->which = *which;
    return variable;
}

void considerDeclared(Spelling &spelling, const Scope *scope, bool (Binding::*test)() const) {
    for (; scope; scope = scope->parent)
        for (const auto &[name, binding] : scope->names)
            if ((binding.*test)())
                spelling.consider(name);
}

/// The library's counterpart of a function of C's, such as `min` for `fminf`; or nothing.
StringRef libraryNameFor(Checker &checker, StringRef name) {
    StringRef generic = name.ends_with("f") ? name.drop_back() : name;
    if (llvm::is_contained({"fabs", "fmin", "fmax"}, generic))
        generic = generic.drop_front();
    return generic != name && checker.libraryBinding(generic) ? generic : StringRef();
}

} // namespace

const Binding *Checker::libraryBinding(StringRef name) {
    if (loadedNames.insert(name).second) {
        OtherScope inLibrary(*this, &libraryScope);
        llvm::SaveAndRestore notTrying(isTrying, false);
        std::vector<const Stmt *> none;
        for (const syntax::Declaration *declaration : library.lookup(name))
            if (loadedDeclarations.insert(declaration).second)
                checkDeclaration(*declaration, none);
    }
    auto found = libraryScope.names.find(name);
    return found == libraryScope.names.end() ? nullptr : &found->second;
}

const Binding *Checker::lookup(StringRef name, bool (Binding::*test)() const) {
    for (const Scope *outer = scope; outer != &libraryScope; outer = outer->parent)
        if (auto found = outer->names.find(name); found != outer->names.end() && (found->second.*test)())
            return &found->second;
    const Binding *binding = libraryBinding(name);
    return binding && (binding->*test)() ? binding : nullptr;
}

Candidates Checker::candidatesFor(StringRef name, SourceLocation location) {
    Candidates candidates{.name = name, .location = location};
    if (const Overloads *own = scope->isLibrary ? nullptr : fileScope.names.lookup(name).overloads)
        candidates.sets.push_back(own);
    if (const Binding *binding = libraryBinding(name); binding && binding->overloads)
        candidates.sets.push_back(binding->overloads);
    return candidates;
}

Binding *Checker::bindValue(const syntax::Identifier &name) {
    Binding &binding = scope->names[name.text];
    if (std::exchange(binding.isLeftOver, false))
        binding.variable = nullptr;
    if (binding.isValue()) {
        reportRedefinition(name, binding.location);
        return nullptr;
    }
    binding.location = name.location;
    return &binding;
}

void Checker::reportRedefinition(const syntax::Identifier &name, SourceLocation earlier) {
    report(name.location, Redefinition, name.text);
    report(earlier, EarlierDefinition);
}

const Expr *Checker::checkName(const syntax::Name &name) {
    const Binding *binding = lookup(name.text, &Binding::isValue);
    if (binding && !name.hasTemplateArguments) {
        if (binding->variable)
            return variableRef(*binding->variable, name.location);
        if (binding->constant) {
            const auto *known = dyn_cast<Constant>(binding->constant);
            return known ? constant(known->type, known->lanes, name.location) : invalid();
        }
    }
    if (binding) {
        Candidates candidates = candidatesFor(name.text, name.location);
        candidates.hasTemplateArguments = name.hasTemplateArguments;
        if (!checkTemplateArguments(name.templateArguments, candidates.templateArguments))
            return invalid();
        return functionName(std::move(candidates));
    }
    if (const Expr *provided = gangValue(*this, name))
        return provided;

    if (StringRef advice = syntax::adviceOnForeignWord(name.text); !advice.empty())
        return fail(name.location, UndeclaredName, name.text, advice.str());
    Spelling spelling(name.text);
    considerDeclared(spelling, scope, &Binding::isValue);
    for (StringRef known : library.names())
        spelling.consider(known);
    spelling.prefer(libraryNameFor(*this, name.text));
    return fail(spelling.caret(name.location), UndeclaredName, name.text, spelling.advice());
}

void Checker::reportUnknownType(StringRef name, SourceLocation location) {
    if (StringRef advice = syntax::adviceOnForeignWord(name); !advice.empty())
        return report(location, UnknownTypeName, name, advice.str());
    Spelling spelling(name);
    considerDeclared(spelling, scope, &Binding::isType);
    for (StringRef keyword : {"bool", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32",
                              "uint64", "float16", "float", "double", "void"})
        spelling.consider(keyword);
    report(spelling.caret(location), UnknownTypeName, name, spelling.advice());
}

Scope *Checker::newScope(Scope *parent) {
    return &lastingScopes.emplace_back(Scope{.parent = parent, .isLibrary = parent->isLibrary});
}

} // namespace weft::checking
