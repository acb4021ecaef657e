// Fills a SourceIndex as the checker meets names.
#pragma once

#include "frontend/check/name_lookup.h"
#include "frontend/tree/source_index.h"

#include <set>

namespace weft::checking {

class Checker;

/// It does nothing without an index, in the library's code, or while a template is being tried.
class Indexer {
public:
    Indexer(SourceIndex *index, Checker &checker) : index(index), checker(checker) {}

    bool isOn() const;

    // Uses.
    /// Returns the new entry, or null if there is none.
    Occurrence *add(Occurrence::Kind kind, const syntax::Identifier &name, SourceLocation declaration,
                    const Type *type);
    /// Of a variable or a constant; functions are added once one is chosen.
    void addValue(const syntax::Identifier &name, const Binding &binding);
    void addCall(SourceLocation location, const Callee &callee);
    /// For a call that has chosen none of them.
    void addCandidates(const Candidates &candidates);
    void addMemberAccess(SourceLocation location, const Type *object);

    // Declarations, in the current scope.
    Occurrence *addDeclaration(Occurrence::Kind kind, const syntax::Identifier &name, SourceLocation first,
                               const Type *type);
    void addVariable(const syntax::Identifier &name, const Variable &variable);
    void addConstant(const syntax::Identifier &name, const Expr *value);
    void addTag(const syntax::Identifier &name, const Type *type);
    void addFunction(const syntax::Declarator &declarator, const Callee &callee);
    void addTemplate(const syntax::Declarator &declarator, const Template &pattern);

private:
    SourceIndex *index;
    Checker &checker;
    /// A parameter is declared more than once, and the instances of a template have much in common.
    std::set<std::tuple<SourceLocation, SourceLocation, const Type *>> seen;
};

} // namespace weft::checking
