// The start and the end of an evaluation, its limits, and the account of a failure.
#include "frontend/check/arithmetic.h"
#include "frontend/check/evaluation/interpreter.h"

#include <llvm/ADT/StringExtras.h>

namespace weft::checking {

namespace {

/// It keeps the compiler's stack in bounds when deep calls meet deep expressions.
constexpr unsigned kDeepestNesting = 50'000;
/// How many of the innermost calls a failure lists before it skips to the outermost.
constexpr unsigned kListedCalls = 6;

WEFT_DIAGNOSTIC(TooManySteps, Note, "evaluation stops at the limit of {0} steps{1}", std::uint64_t, llvm::StringRef);
WEFT_DIAGNOSTIC(CallsTooDeep, Note, "evaluation stops here, where calls are nested {0} deep", std::size_t);
WEFT_DIAGNOSTIC(OnlyAtRunTime, Note, "{0} is possible only at run time", llvm::StringRef);
WEFT_DIAGNOSTIC(InCall, Note, "in the call '{0}({1})'{2}", llvm::StringRef, std::string, std::string);

} // namespace

const Expr *Evaluator::evaluate(const Expr *expr, EvaluationFailure &failure) {
    if (const Expr *folded = fold.staticValue(expr))
        return folded;
    // Only some elements may need evaluating, and the others may be what the interpreter refuses, such as
    // `programIndex`.
    if (const auto *list = llvm::dyn_cast<InitList>(expr)) {
        auto *result = fold.make<InitList>(list->location, list->type);
        result->unionMember = list->unionMember;
        for (const Expr *element : list->elements)
            if (!result->elements.emplace_back(evaluate(element, failure)))
                return nullptr;
        return result;
    }
    Interpreter interpreter(*this, std::min(kMostSteps, kMostStepsInFile - std::min(steps, kMostStepsInFile)));
    const Expr *result = interpreter.run(*expr);
    steps += interpreter.steps;
    if (!result)
        failure = std::move(*interpreter.failure);
    return result;
}

const Expr *Evaluator::tryToEvaluate(const Expr *expr) {
    if (optionalSteps >= kMostOptionalStepsInFile)
        return nullptr;
    Interpreter interpreter(*this, kMostOptionalSteps);
    const Expr *result = interpreter.run(*expr);
    optionalSteps += interpreter.steps;
    return result;
}

const Expr *Interpreter::run(const Expr &expr) {
    frames.emplace_back();
    position = expr.location;
    const Location object = allocate(types.withConst(expr.type, false));
    initialise(object, expr);
    const Expr *result = constantAt(object);
    return failure ? nullptr : result;
}

bool Interpreter::spend(std::uint64_t cost) {
    if (failure)
        return false;
    if (cost > mostSteps - steps) {
        const bool isFileSpent = mostSteps < Evaluator::kMostSteps;
        fail(TooManySteps, isFileSpent ? Evaluator::kMostStepsInFile : mostSteps, isFileSpent ? " for one file" : "");
        return false;
    }
    steps += cost;
    if (nesting > kDeepestNesting || frames.size() > Evaluator::kDeepestCalls + 1)
        fail(CallsTooDeep, frames.size() - 1);
    return !failure;
}

void Interpreter::refuse(llvm::StringRef what) {
    fail(OnlyAtRunTime, what);
}

void Interpreter::stop(std::string reason) {
    auto spell = [](const auto &typeAndValue) {
        const auto &[type, value] = typeAndValue;
        return isArithmetic(type) ? spellNumber(value.front(), type->scalar) : "...";
    };
    std::vector<EvaluationFailure::Step> &trail = failure.emplace().trail;
    trail.push_back({position, std::move(reason)});
    unsigned omitted = 0;
    for (const auto [depth, frame] : llvm::enumerate(llvm::reverse(frames))) {
        if (!frame.function)
            continue;
        // The library's code is not shown, so its call takes the blame.
        if (frame.function->isFromLibrary) {
            trail.front().location = frame.site;
        } else if (trail.size() > kListedCalls && depth + 2 < frames.size()) {
            ++omitted;
        } else {
            const std::string arguments =
                llvm::join(llvm::map_range(llvm::zip(frame.function->type->parameters, frame.arguments), spell), ", ");
            trail.push_back(
                {frame.site, llvm::formatv(InCall.format, frame.function->name, arguments,
                                           omitted ? llvm::formatv(", through {0} more", omitted).str() : "")});
        }
    }
}

} // namespace weft::checking
