// Finds locals that are read before anything could have written them.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/tree/program.h"

#include <llvm/ADT/MapVector.h>

namespace weft::checking {

/// Follows one function in source order. It warns only where no path has a write: a write to any part of a variable, or
/// taking its address, counts, and so does a later write in a loop that may come round again.
class UnsetVariables {
public:
    /// `variable` has no initializer.
    void declare(const Variable &variable);
    void read(const Place &place);
    void write(const Place &place);

    void enterLoop() { loops.push_back(++loopCount); }
    void leaveLoop() { loops.pop_back(); }

    void report(Diagnostics &diagnostics) const;

    /// Whether the code being checked never runs, as in the operand of `sizeof`.
    bool isUnevaluated = false;

private:
    struct State {
        /// How many loops were open at the declaration.
        std::size_t loopDepth = 0;
        bool isWritten = false;
        SourceLocation earlyRead;
        /// The outermost loop around that read and not around the declaration, or 0.
        unsigned loopOfRead = 0;
    };

    State *stateOf(const Place &place);
    unsigned outermostLoop(const State &state) const;

    llvm::MapVector<const Variable *, State> variables;
    std::vector<unsigned> loops;
    unsigned loopCount = 0;
};

/// The place that `place` is a member or an element of, at any depth; or `place` itself.
const Place &wholeObject(const Place &place);

} // namespace weft::checking
