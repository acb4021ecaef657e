// Names as expressions, and the messages for those that are unknown or declared twice.
#include "frontend/check/checker.h"
#include "frontend/check/launched_body.h"
#include "frontend/check/spelling.h"
#include "frontend/syntax/foreign_words.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(UndeclaredName, Error, "'{0}' is not declared{1}", StringRef, std::string);
WEFT_DIAGNOSTIC(UnknownTypeName, Error, "unknown type name '{0}'{1}", StringRef, std::string);
WEFT_DIAGNOSTIC(Redefinition, Error, "redefinition of '{0}'", StringRef);
WEFT_DIAGNOSTIC(EarlierDefinition, Note, "it was first declared here");
WEFT_DIAGNOSTIC(TaskVariableOutsideTask, Error, "'{0}' exists only inside a 'task' function", StringRef);
WEFT_DIAGNOSTIC(ThreadVariableInLaunch, Error,
                "the body of a 'launch foreach' has no '{0}'; write a 'task' function to keep data for each thread",
                StringRef);

std::optional<GangValue::Which> taskVariable(StringRef name) {
    for (const auto [which, known] : llvm::enumerate(GangValue::kTaskNames))
        if (name == known)
            return static_cast<GangValue::Which>(which);
    return std::nullopt;
}

/// `__mask` has the form in which the target passes masks: bools, or integers with all bits set.
const Expr *maskInTargetForm(Checker &checker, const Expr *active) {
    if (checker.target.maskBits == 1)
        return active;
    const Type *type = checker.types.number(unsignedOfSize(checker.target.maskBits / 8), Variability::Varying);
    return checker.fold.unary(UnaryOp::Negate, checker.fold.convert(active, type), active->location);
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
    LaunchedBody *launched = checker.body ? checker.body->launched : nullptr;
    if (launched && (which == GangValue::ThreadIndex || which == GangValue::ThreadCount))
        return checker.fail(name.location, ThreadVariableInLaunch, name.text);
    if (!checker.body || !(launched ? launched->launcher() : checker.body->function).type->isTask)
        return checker.fail(name.location, TaskVariableOutsideTask, name.text);
    auto *variable = checker.make<GangValue>(name.location, checker.uniformOf(Scalar::UInt32));
    variable->which = *which;
    return launched ? launched->pass(variable) : variable;
}

/// The library's counterpart of a function of C's, such as `min` for `fminf`; or nothing.
StringRef libraryNameFor(Checker &checker, StringRef name) {
    StringRef generic = name.ends_with("f") ? name.drop_back() : name;
    if (llvm::is_contained({"fabs", "fmin", "fmax"}, generic))
        generic = generic.drop_front();
    return generic != name && checker.names.libraryBinding(generic) ? generic : StringRef();
}

} // namespace

Binding *Checker::bindValue(const syntax::Identifier &name) {
    Binding &binding = names.local(name.text);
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
    const Binding *binding = names.lookup(name.text, &Binding::isValue);
    if (binding && !name.hasTemplateArguments) {
        index.addValue({name.text, name.location}, *binding);
        if (const Variable *variable = binding->variable) {
            if (variable->isFromLibrary && !names.isInLibrary() &&
                llvm::any_of(llvm::make_pointee_range(library.lookup(name.text)), isLibraryAddition))
                useAddition(name.location, "'" + name.text + "'");
            return variableRef(*variable, name.location);
        }
        if (binding->constant) {
            const auto *known = dyn_cast<Constant>(binding->constant);
            return known ? fold.constant(known->type, known->lanes, name.location) : invalid();
        }
    }
    if (binding) {
        Candidates candidates = names.candidatesFor(name.text, name.location);
        candidates.hasTemplateArguments = name.hasTemplateArguments;
        if (!checkTemplateArguments(name.templateArguments, candidates.templateArguments))
            return invalid();
        return functionName(std::move(candidates));
    }
    if (const Expr *provided = gangValue(*this, name)) {
        index.add(Occurrence::Variable, {name.text, name.location}, {}, provided->type);
        return provided;
    }
    if (names.wasSkipped(name.text))
        return invalid();

    if (StringRef advice = syntax::adviceOnForeignWord(name.text); !advice.empty())
        return fail(name.location, UndeclaredName, name.text, advice.str());
    Spelling spelling(name.text);
    names.suggest(spelling, &Binding::isValue);
    for (StringRef known : library.names())
        spelling.consider(known);
    spelling.prefer(libraryNameFor(*this, name.text));
    return fail(spelling.caret(name.location), UndeclaredName, name.text, spelling.advice());
}

void Checker::reportUnknownType(StringRef name, SourceLocation location) {
    if (names.wasSkipped(name))
        return;
    if (StringRef advice = syntax::adviceOnForeignWord(name); !advice.empty())
        return report(location, UnknownTypeName, name, advice.str());
    Spelling spelling(name);
    names.suggest(spelling, &Binding::isType);
    for (StringRef keyword : {"bool", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32",
                              "uint64", "float16", "float", "double", "void"})
        spelling.consider(keyword);
    report(spelling.caret(location), UnknownTypeName, name, spelling.advice());
}

} // namespace weft::checking
