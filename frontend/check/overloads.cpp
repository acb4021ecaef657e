// Chooses among overloads by the cost of converting each argument. The arguments are already checked, so nested calls
// take linear time.
#include "frontend/check/arithmetic.h"
#include "frontend/check/checker.h"

#include <llvm/ADT/StringExtras.h>

namespace weft::checking {

namespace {

using Cost = std::uint64_t;

// The steps of the language's model, with weights that make the same choices as ISPC.
constexpr Cost kConst = 1;
constexpr Cost kReference = 2;
constexpr Cost kWidening = 8;
constexpr Cost kToVarying = 16;
constexpr Cost kArbitrary = 64;
constexpr Cost kWideningToVarying = 128;
constexpr Cost kArbitraryToVarying = 192;
/// For conversions that ISPC refuses, so that allowing them changes no choice that it can make.
constexpr Cost kLastResort = Cost{1} << 32;
/// How much more the conversion of any other argument counts than that of a literal.
constexpr Cost kNonLiteralWeight = 512;

constexpr std::size_t kListedCandidates = 4;

WEFT_DIAGNOSTIC(NoMatchingOverload, Error, "no '{0}' can be called with ({1})", StringRef, std::string);
WEFT_DIAGNOSTIC(AmbiguousCall, Error, "the call of '{0}' with ({1}) is ambiguous; cast an argument to choose",
                StringRef, std::string);
WEFT_DIAGNOSTIC(DoubtfulOverload, Warning,
                "the call of '{0}' is ambiguous, and converts this '{1}' to '{2}'; cast the arguments to one type",
                StringRef, const Type *, const Type *);
WEFT_DIAGNOSTIC(CandidateFunction, Note, "one '{0}' takes ({1})", StringRef, std::string);
WEFT_DIAGNOSTIC(CandidateTemplate, Note, "this template does not fit the arguments");
WEFT_DIAGNOSTIC(ShortVectorHeader, Note, "the library's functions for short vectors need '#include <short_vec.isph>'");

struct Match {
    Callee *callee = nullptr;
    llvm::SmallVector<Cost, 4> costs;
    Cost total = 0;
    /// Whether an argument can lose part of its value.
    bool narrows = false;
};

bool isThroughReference(const Expr *expr) {
    const auto *deref = dyn_cast<Deref>(expr);
    return deref && deref->pointer->type->kind == Type::Reference;
}

bool isConstArgument(const Expr *expr) {
    return isa<Constant>(expr) || (expr->type->isConst && expr->type->kind != Type::Array);
}

std::optional<Cost> costByValue(Checker &checker, const Argument &argument, const Type *parameter) {
    const Expr *expr = argument.expr;
    Conversion conversion = checker.classify(expr, parameter);
    if (conversion == Conversion::Impossible)
        return std::nullopt;
    const Type *from = checker.valueType(expr);
    bool toVarying = parameter->isVarying() && !from->isVarying();
    if (parameter->kind == Type::Pointer && isa<Constant>(expr) && !isSameIgnoringConst(from, parameter))
        return (argument.isLiteral ? kReference : kLastResort) + toVarying;

    Cost cost = isThroughReference(expr) ? kReference : 0;
    switch (conversion) {
    case Conversion::Identity:
        if (toVarying)
            return cost + kToVarying;
        return cost + (cost != 0 || isConstArgument(expr) != parameter->isConst ? kConst : 0);
    case Conversion::AddsConst:
        return cost + (toVarying ? kWideningToVarying : kReference);
    case Conversion::Widening:
        return cost + (toVarying ? kWideningToVarying : kWidening);
    default:
        if (conversion == Conversion::DropsConst && isPointerTo(parameter, Type::Void))
            cost += kLastResort;
        return cost + (toVarying ? kArbitraryToVarying : kArbitrary);
    }
}

std::optional<Cost> costByReference(Checker &checker, const Argument &argument, const Type *referent) {
    const Expr *expr = argument.expr;
    const auto *place = dyn_cast<Place>(expr);
    bool isItself = place && !place->hasVaryingAddress;
    bool isConst = isa<Constant>(expr) || expr->type->isConst;
    const Type *type = checker.unqualified(referent);
    if (isConst && !referent->isConst)
        return std::nullopt;
    if ((isItself && checker.unqualified(expr->type) == type) || checker.valueType(expr) == type) {
        Cost cost = isThroughReference(expr) ? 0 : kReference;
        return referent->isConst && !isConst ? 2 * kReference : cost;
    }
    std::optional<Cost> converted = referent->isConst ? costByValue(checker, argument, type) : std::nullopt;
    return converted ? std::optional(*converted + kLastResort) : std::nullopt;
}

std::optional<Cost> costOf(Checker &checker, const Argument &argument, const Type *parameter) {
    return parameter->kind == Type::Reference ? costByReference(checker, argument, parameter->element)
                                              : costByValue(checker, argument, parameter);
}

/// Whether passing an argument as a `to` can drop a fraction, high bits or half of its precision.
bool losesPart(const Argument &argument, const Type *to) {
    const Type *from = argument.expr->type;
    if (from->kind != Type::Number || to->kind != Type::Number)
        return false;
    if (isFloating(from->scalar) != isFloating(to->scalar) ? isFloating(to->scalar)
                                                           : bytesOf(to->scalar) >= bytesOf(from->scalar))
        return false;
    const auto *known = dyn_cast<Constant>(argument.expr);
    return !known || !(isFloating(to->scalar) || fitsIn(*known, to->scalar));
}

std::optional<Match> tryMatch(Checker &checker, Callee &callee, ArrayRef<Argument> arguments) {
    const std::vector<const Type *> &parameters = callee.type->parameters;
    if (arguments.size() > parameters.size() ||
        (arguments.size() < parameters.size() && !callee.defaults[arguments.size()]))
        return std::nullopt;
    Match match{.callee = &callee};
    for (auto [argument, parameter] : llvm::zip(arguments, parameters)) {
        std::optional<Cost> cost = costOf(checker, argument, parameter);
        if (!cost)
            return std::nullopt;
        match.costs.push_back(*cost);
        match.total += *cost * (argument.isLiteral ? 1 : kNonLiteralWeight);
        match.narrows |= losesPart(argument, parameter);
    }
    return match;
}

/// Whether a function of the program's own keeps a library function out: it does if it takes the same arguments, and it
/// does in any case if ISPC's library has no function of that name.
bool isHidden(Checker &checker, const Candidates &candidates, const syntax::Declaration &declaration,
              const Type *type) {
    return isLibraryAddition(declaration) || llvm::any_of(candidates.sets.front()->functions, [&](const Callee *own) {
               return haveSameParameters(checker.types, own->type, type);
           });
}

/// The candidates that have a signature for these arguments.
llvm::SmallVector<Callee *, 32> gather(Checker &checker, const Candidates &candidates, ArrayRef<Argument> arguments) {
    llvm::SmallVector<Callee *, 32> callees;
    for (const Overloads *overloads : candidates.sets) {
        auto add = [&](Callee *callee) {
            if (callee && (overloads == candidates.sets.front() ||
                           !isHidden(checker, candidates, *callee->declaration, callee->type)))
                callees.push_back(callee);
        };
        for (Callee *callee : overloads->functions)
            if (!candidates.hasTemplateArguments || isError(callee->type) ||
                (overloads == candidates.sets.front() && callee->origin &&
                 callee->arguments == candidates.templateArguments))
                add(callee);
        for (Template *pattern : overloads->templates)
            add(checker.deduce(*pattern, candidates.templateArguments, arguments));
    }
    return callees;
}

/// How much structure a template's parameters spell out: `T *` says more than `T`.
std::size_t specificity(const Callee &callee) {
    std::size_t count = 0;
    for (const syntax::Parameter *parameter : parametersOf(callee.origin->declaration->declarators.front()))
        count += parameter->declarator.derivations.size() + (parameter->specifiers.base.vectorLength != nullptr) +
                 (parameter->specifiers.base.kind == syntax::BaseType::Instance);
    return count;
}

/// Lower is better: the cost, then a function before a template, the program before the library, the more specific of
/// the program's templates, and one that narrows no argument.
auto rank(const Match &match) {
    const Callee &callee = *match.callee;
    bool isTemplate = callee.origin && !callee.origin->isExpanded;
    bool isLibrary = callee.scope->isLibrary;
    return std::tuple(match.total, isTemplate, isLibrary, isTemplate && !isLibrary ? ~specificity(callee) : 0,
                      match.narrows);
}

/// Of two overloads of one rank, the one to call if their parameters are alike; otherwise null.
Callee *breakTie(Checker &checker, Callee *first, Callee *second) {
    if (!haveSameParameters(checker.types, first->type, second->type))
        return nullptr;
    if (first->scope->isLibrary)
        return first->origin && (!second->origin || specificity(*second) > specificity(*first)) ? second : first;
    if (first->isDefined() != second->isDefined())
        return first->isDefined() ? first : second;
    return first->type->parameters == second->type->parameters ? nullptr : first;
}

std::string describeArguments(Checker &checker, ArrayRef<Argument> arguments) {
    auto describe = [&](const Argument &argument) {
        if (const Candidates *overloaded = checker.overloadedName(argument.expr))
            return "function " + overloaded->name.str();
        if (checker.untypedList(argument.expr))
            return std::string("a list in braces");
        return checker.types
            .withConst(checker.valueType(argument.expr), isa<Place>(argument.expr) && isConstArgument(argument.expr))
            ->str();
    };
    return llvm::join(llvm::map_range(arguments, describe), ", ");
}

void noteCandidate(Checker &checker, const Callee &callee) {
    auto parameters = llvm::map_range(callee.type->parameters, [](const Type *type) { return type->str(); });
    checker.report(callee.scope->isLibrary ? SourceLocation() : callee.location(), CandidateFunction, callee.name(),
                   llvm::join(parameters, ", "));
}

/// Higher is nearer: an argument counts if it converts to its parameter, and again if its kind of number is the same.
unsigned nearness(Checker &checker, const Callee &callee, ArrayRef<Argument> arguments) {
    auto scalarIn = [](const Type *type) { return (type->element ? type->element : type)->scalar; };
    unsigned score = 0;
    for (auto [argument, parameter] : llvm::zip(arguments, callee.type->parameters)) {
        score += costOf(checker, argument, parameter).has_value();
        score += scalarIn(parameter) == scalarIn(argument.expr->type);
    }
    return score;
}

void reportNoMatch(Checker &checker, const Candidates &candidates, ArrayRef<Argument> arguments) {
    checker.report(candidates.location, NoMatchingOverload, candidates.name, describeArguments(checker, arguments));
    llvm::SmallVector<const Callee *> functions;
    llvm::SmallVector<const Template *> templates;
    for (const Overloads *overloads : candidates.sets) {
        llvm::append_range(functions, overloads->functions);
        llvm::append_range(templates, overloads->templates);
    }
    auto isFromLibrary = [](const Callee *callee) { return callee->scope->isLibrary; };
    auto isVector = [](const Argument &argument) { return argument.expr->type->kind == Type::Vector; };
    if (llvm::any_of(functions, isFromLibrary) && llvm::any_of(arguments, isVector) &&
        !checker.library.isEnabled("short_vec"))
        checker.report(candidates.location, ShortVectorHeader);

    for (std::size_t listed = 0; listed < kListedCandidates && !functions.empty(); ++listed) {
        auto *nearest = std::ranges::max_element(
            functions, {}, [&](const Callee *callee) { return nearness(checker, *callee, arguments); });
        noteCandidate(checker, **nearest);
        functions.erase(nearest);
    }
    for (const Template *pattern : ArrayRef(templates).take_front(kListedCandidates))
        checker.report(pattern->declaration->declarators.front().name.location, CandidateTemplate);
}

const Match &cheapest(ArrayRef<Match> matches) {
    return *llvm::min_element(matches, [](const Match &a, const Match &b) { return rank(a) < rank(b); });
}

/// The costs alone would make `clamp(x, -1, 1)` turn a float into an int, because `-1` is not a literal. Where the
/// winner narrows an argument, all constants count as literals if that finds an overload that narrows none.
void letConstantsAdapt(llvm::SmallVectorImpl<Match> &matches, ArrayRef<Argument> arguments) {
    if (!cheapest(matches).narrows)
        return;
    llvm::SmallVector<Match, 8> reweighed(matches.begin(), matches.end());
    for (Match &match : reweighed)
        for (auto [argument, cost] : llvm::zip(arguments, match.costs))
            if (!argument.isLiteral && isa<Constant>(argument.expr) && argument.expr->type->isUniform())
                match.total -= cost * (kNonLiteralWeight - 1);
    if (!cheapest(reweighed).narrows)
        matches.assign({cheapest(reweighed)});
}

/// Warns if the winner can lose part of an argument that another candidate would have kept.
void checkForLoss(Checker &checker, const Match &best, ArrayRef<Match> matches, ArrayRef<Argument> arguments) {
    for (auto [index, argument] : llvm::enumerate(arguments)) {
        const Type *to = best.callee->type->parameters[index];
        auto keepsIt = [&](const Match &other) {
            const Type *parameter = other.callee->type->parameters[index];
            return parameter->kind == Type::Number &&
                   isFloating(parameter->scalar) == isFloating(argument.expr->type->scalar) &&
                   !losesPart(argument, parameter);
        };
        if (losesPart(argument, to) && llvm::any_of(matches, keepsIt))
            return checker.report(argument.expr->location, DoubtfulOverload, best.callee->name(),
                                  checker.valueType(argument.expr), to);
    }
}

} // namespace

Callee *Checker::resolve(const Candidates &candidates, ArrayRef<Argument> arguments, bool isRequired) {
    llvm::SmallVector<Callee *, 32> available = gather(*this, candidates, arguments);
    llvm::SmallVector<Match, 8> matches;
    for (Callee *callee : available) {
        if (isError(callee->type))
            return callee;
        if (std::optional<Match> match = tryMatch(*this, *callee, arguments))
            matches.push_back(std::move(*match));
    }
    if (matches.empty()) {
        isRequired &= !names.wasSkipped(candidates.name);
        // Calling the only function there is gives the more exact message.
        if (isRequired && available.size() == 1 && !available.front()->origin)
            return available.front();
        if (isRequired) {
            index.addCandidates(candidates);
            reportNoMatch(*this, candidates, arguments);
        }
        return nullptr;
    }

    letConstantsAdapt(matches, arguments);
    const Match &best = cheapest(matches);
    Callee *chosen = best.callee;
    for (const Match &other : matches) {
        if (&other == &best || rank(other) != rank(best))
            continue;
        Callee *winner = breakTie(*this, chosen, other.callee);
        if (!winner) {
            report(candidates.location, AmbiguousCall, candidates.name, describeArguments(*this, arguments));
            noteCandidate(*this, *chosen);
            noteCandidate(*this, *other.callee);
            return chosen;
        }
        chosen = winner;
    }
    checkForLoss(*this, best, matches, arguments);
    return chosen;
}

Callee *Checker::overloadFor(const Candidates &candidates, const Type *type) {
    if (!isPointerTo(type, Type::Function))
        return nullptr;
    Arguments arguments = argumentsLike(type->element, candidates.location);
    Callee *chosen = nullptr;
    for (Callee *callee : gather(*this, candidates, arguments)) {
        if (isError(callee->type))
            return callee;
        if (!haveSameParameters(types, callee->type, type->element) || callee->type->element != type->element->element)
            continue;
        bool isBetter = !chosen || (chosen->origin && !callee->origin) ||
                        (!chosen->origin && !callee->origin && callee->type == type->element);
        if (isBetter)
            chosen = callee;
    }
    return chosen;
}

} // namespace weft::checking
