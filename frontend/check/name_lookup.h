// Finds what a name stands for. The library is the outermost scope, and gains a name's declarations when it is first
// asked for.
#pragma once

#include "frontend/check/scope.h"
#include "frontend/check/spelling.h"
#include "frontend/syntax/library.h"

#include <llvm/ADT/DenseSet.h>

#include <deque>
#include <functional>

namespace weft::checking {

/// The functions and templates that a name may mean at one place.
struct Candidates {
    llvm::StringRef name;
    SourceLocation location;
    llvm::SmallVector<const Overloads *, 2> sets;
    bool hasTemplateArguments = false;
    TemplateArguments templateArguments;
};

class NameLookup {
public:
    using Test = bool (Binding::*)() const;

    /// `declare` is given each of the library's declarations once, to bind its names in `libraryScope`.
    NameLookup(syntax::Library &library, std::function<void(const syntax::Declaration &)> declare)
        : library(library), declare(std::move(declare)) {}
    NameLookup(const NameLookup &) = delete;
    NameLookup &operator=(const NameLookup &) = delete;

    /// The innermost binding of `name` that satisfies `test`. It is valid until the next declaration or lookup.
    const Binding *lookup(llvm::StringRef name, Test test);
    const Binding *libraryBinding(llvm::StringRef name);
    Candidates candidatesFor(llvm::StringRef name, SourceLocation location);
    /// The binding of `name` in the current scope, which is empty if it is new.
    Binding &local(llvm::StringRef name) { return scope->names[name]; }
    /// Offers `spelling` every visible name that satisfies `test`.
    void suggest(Spelling &spelling, Test test) const;

    /// A scope that lasts as long as this does.
    Scope *newScope(Scope *parent);
    Scope &outermostScope() { return isInLibrary() ? libraryScope : fileScope; }
    bool isAtFileScope() const { return scope == &fileScope || scope == &libraryScope; }
    bool isInLibrary() const { return scope->isLibrary; }

    /// Text that was skipped after a syntax error may have declared these, so their absence is no further mistake.
    void addSkipped(llvm::ArrayRef<llvm::StringRef> names) { skipped.insert_range(names); }
    bool wasSkipped(llvm::StringRef name) const { return skipped.contains(name); }
    bool hasSkipped() const { return !skipped.empty(); }

    Scope libraryScope{.isLibrary = true};
    Scope fileScope{.parent = &libraryScope};
    Scope *scope = &fileScope;

private:
    syntax::Library &library;
    std::function<void(const syntax::Declaration &)> declare;
    std::deque<Scope> lastingScopes;
    llvm::DenseSet<llvm::StringRef> loadedNames;
    llvm::DenseSet<const syntax::Declaration *> loadedDeclarations;
    llvm::DenseSet<llvm::StringRef> skipped;
};

} // namespace weft::checking
