// The walk through the scopes, and the loading of the library's names.
#include "frontend/check/name_lookup.h"

namespace weft::checking {

const Binding *NameLookup::libraryBinding(llvm::StringRef name) {
    if (loadedNames.insert(name).second)
        for (const syntax::Declaration *declaration : library.lookup(name))
            if (loadedDeclarations.insert(declaration).second)
                declare(*declaration);
    auto found = libraryScope.names.find(name);
    return found == libraryScope.names.end() ? nullptr : &found->second;
}

const Binding *NameLookup::lookup(llvm::StringRef name, Test test) {
    for (const Scope *outer = scope; outer != &libraryScope; outer = outer->parent)
        if (auto found = outer->names.find(name); found != outer->names.end() && (found->second.*test)())
            return &found->second;
    const Binding *binding = libraryBinding(name);
    return binding && (binding->*test)() ? binding : nullptr;
}

Candidates NameLookup::candidatesFor(llvm::StringRef name, SourceLocation location) {
    Candidates candidates{.name = name, .location = location};
    if (const Overloads *own = isInLibrary() ? nullptr : fileScope.names.lookup(name).overloads)
        candidates.sets.push_back(own);
    if (const Binding *binding = libraryBinding(name); binding && binding->overloads)
        candidates.sets.push_back(binding->overloads);
    return candidates;
}

void NameLookup::suggest(Spelling &spelling, Test test) const {
    for (const Scope *outer = scope; outer; outer = outer->parent)
        for (const auto &[name, binding] : outer->names)
            if ((binding.*test)())
                spelling.consider(name);
}

Scope *NameLookup::newScope(Scope *parent) {
    return &lastingScopes.emplace_back(Scope{.parent = parent, .isLibrary = parent->isLibrary});
}

} // namespace weft::checking
