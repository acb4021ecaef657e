// Computes at compile time what folding cannot: calls of `constexpr` functions, and the constants that hold their
// results.
#pragma once

#include "frontend/check/folder.h"
#include "target/settings.h"

#include <functional>

namespace weft::checking {

/// Why an expression is not a constant.
struct EvaluationFailure {
    struct Step {
        SourceLocation location;
        std::string text;
    };
    /// What went wrong, and then the calls that led there, the innermost first. It is empty if the cause is an error
    /// that has been reported.
    std::vector<Step> trail;
};

class Evaluator {
public:
    /// A function's checked body. It is null if there is none yet, and sets `hasErrors` if the function has any.
    using BodySource = std::function<const Block *(const Function &, bool &hasErrors)>;

    Evaluator(Folder &fold, const Settings &settings, BodySource bodyOf)
        : fold(fold), settings(settings), bodyOf(std::move(bodyOf)) {}

    /// The value `expr` in the form that a static initializer has, or null.
    const Expr *evaluate(const Expr *expr, EvaluationFailure &failure);
    /// The same where the program can do without it, so it gives up much sooner.
    const Expr *tryToEvaluate(const Expr *expr);

    Folder &fold;
    const Settings &settings;
    const BodySource bodyOf;

    // docs/limits.md lists these.
    static constexpr std::uint64_t kMostSteps = 20'000'000;
    static constexpr std::uint64_t kMostStepsInFile = 60'000'000;
    static constexpr unsigned kDeepestCalls = 512;
    static constexpr std::uint64_t kMostBytes = 64 << 20;

private:
    static constexpr std::uint64_t kMostOptionalSteps = 100'000;
    static constexpr std::uint64_t kMostOptionalStepsInFile = 2'000'000;

    std::uint64_t steps = 0;
    std::uint64_t optionalSteps = 0;
};

} // namespace weft::checking
