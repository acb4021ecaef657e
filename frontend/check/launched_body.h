// The body of a `launch foreach`, which becomes a function of its own. The variables that it uses from the function
// around it become parameters. It works on copies of those that hold no array, which its stores cannot then be thought
// to change, and reaches the others by reference.
#pragma once

#include "frontend/check/checker.h"

namespace weft::checking {

/// For as long as it lives, the checker is in the new function.
class LaunchedBody {
public:
    /// The bounds of `loop` move to the launch, and parameters take their place.
    LaunchedBody(Checker &checker, Foreach &loop, ArrayRef<const Type *> indexTypes);

    /// What stands for `variable` in the body; or null, which is reported.
    const Variable *reach(const Variable &variable, SourceLocation location);
    /// What stands in the body for a value that is computed at the launch.
    const Expr *pass(const Expr *value);
    /// `place`, or if that is in the copy of a variable, the same part of the variable itself.
    const Place *originalOf(const Place *place);
    /// Reports a place that the tasks share. `isBinding` says that it is bound to a reference that is not `const`.
    void checkWrite(const Place &place, bool isBinding);

    const Function &launcher() const { return outer.function; }

    /// Call it once the loop has its body.
    const Stmt *finish();

private:
    Variable *addParameter(StringRef name, const Type *type, SourceLocation location);
    const Expr *receive(const Type *type);
    const Variable *capture(const Variable &variable, bool isByReference, SourceLocation location);
    const Variable *copyOf(const Variable &variable, SourceLocation location);

    Checker &checker;
    Foreach &loop;
    LaunchForeach &launch;
    Function &part;
    Block &block;
    Body &outer;
    Body body;
    llvm::SaveAndRestore<Body *> inside;
    /// By the outer variable, and whether it is reached by reference.
    llvm::DenseMap<std::pair<const Variable *, unsigned>, const Variable *> standIns;
    llvm::DenseMap<const Variable *, const Variable *> originals;
};

} // namespace weft::checking
