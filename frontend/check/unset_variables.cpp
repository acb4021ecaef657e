// Finds locals that are read before anything could have written them.
#include "frontend/check/unset_variables.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(ReadBeforeWrite, Warning, "'{0}' is read before it is given a value", llvm::StringRef);

} // namespace

const Place &wholeObject(const Place &place) {
    for (const Place *whole = &place;;)
        if (const auto *member = llvm::dyn_cast<Member>(whole))
            whole = member->base;
        else if (const auto *element = llvm::dyn_cast<Index>(whole))
            whole = element->base;
        else if (const auto *elements = llvm::dyn_cast<Elements>(whole))
            whole = elements->base;
        else
            return *whole;
}

void UnsetVariables::declare(const Variable &variable) {
    variables[&variable].loopDepth = loops.size();
}

void UnsetVariables::read(const Place &place) {
    State *state = stateOf(place);
    if (!state || isUnevaluated || state->earlyRead.isValid())
        return;
    state->earlyRead = wholeObject(place).location;
    state->loopOfRead = outermostLoop(*state);
}

void UnsetVariables::write(const Place &place) {
    State *state = stateOf(place);
    if (!state)
        return;
    state->isWritten = true;
    if (state->loopOfRead != 0 && state->loopOfRead == outermostLoop(*state))
        state->earlyRead = {};
}

void UnsetVariables::report(Diagnostics &diagnostics) const {
    for (const auto &[variable, state] : variables)
        if (state.earlyRead.isValid())
            diagnostics.report(state.earlyRead, ReadBeforeWrite, variable->name);
}

/// Null unless the place is in a variable that nothing has written yet.
UnsetVariables::State *UnsetVariables::stateOf(const Place &place) {
    const auto *reference = llvm::dyn_cast<VariableRef>(&wholeObject(place));
    auto *found = reference ? variables.find(reference->variable) : variables.end();
    return found == variables.end() || found->second.isWritten ? nullptr : &found->second;
}

unsigned UnsetVariables::outermostLoop(const State &state) const {
    return state.loopDepth < loops.size() ? loops[state.loopDepth] : 0;
}

} // namespace weft::checking
