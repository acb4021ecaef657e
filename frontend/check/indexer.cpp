// From the checker's bindings and overloads to the entries of the index.
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

Occurrence::Kind kindOf(const Variable &variable) {
    return variable.isParameter ? Occurrence::Parameter : Occurrence::Variable;
}

void describeValue(Occurrence *occurrence, const Expr *value) {
    if (occurrence)
        occurrence->value = llvm::dyn_cast_if_present<Constant>(value);
}

void describeVariable(Occurrence *occurrence, const Variable &variable) {
    describeValue(occurrence, variable.type->isConst ? variable.initializer : nullptr);
}

void describeFunction(Occurrence *occurrence, const syntax::Declarator &declarator, bool isDefinition) {
    if (!occurrence)
        return;
    if (isDefinition)
        occurrence->definition = declarator.name.location;
    for (const syntax::Parameter *parameter : parametersOf(declarator))
        occurrence->parameterNames.push_back(parameter->declarator.name.text.str());
}

} // namespace

bool Indexer::isOn() const {
    return index && !checker.names.isInLibrary() && checker.mode != Mode::Trying;
}

Occurrence *Indexer::add(Occurrence::Kind kind, const syntax::Identifier &name, SourceLocation declaration,
                         const Type *type) {
    if (!isOn() || name.text.empty() || name.location.isInvalid() ||
        !seen.emplace(name.location, declaration, type).second)
        return nullptr;
    return &index->occurrences.emplace_back(Occurrence{
        .kind = kind, .name = name.text.str(), .location = name.location, .declaration = declaration, .type = type});
}

void Indexer::addValue(const syntax::Identifier &name, const Binding &binding) {
    if (const Variable *variable = binding.variable)
        describeVariable(add(kindOf(*variable), name, binding.location, variable->type), *variable);
    else if (binding.constant)
        describeValue(add(Occurrence::Constant, name, binding.location, binding.constant->type), binding.constant);
}

void Indexer::addCall(SourceLocation location, const Callee &callee) {
    describeFunction(add(Occurrence::Function, {callee.name(), location}, callee.firstDeclared, callee.type),
                     *callee.declarator, callee.isDefined());
}

void Indexer::addCandidates(const Candidates &candidates) {
    for (const Overloads *overloads : candidates.sets) {
        for (const Callee *callee : overloads->functions)
            addCall(candidates.location, *callee);
        for (const Template *pattern : overloads->templates)
            describeFunction(add(Occurrence::Function, {candidates.name, candidates.location}, pattern->firstDeclared,
                                 checker.types.error()),
                             pattern->declaration->declarators.front(), pattern->declaration->body != nullptr);
    }
}

void Indexer::addMemberAccess(SourceLocation location, const Type *object) {
    if (isOn() && (object->kind == Type::Struct || object->kind == Type::Vector))
        index->memberAccesses.push_back({location, object});
}

Occurrence *Indexer::addDeclaration(Occurrence::Kind kind, const syntax::Identifier &name, SourceLocation first,
                                    const Type *type) {
    Occurrence *occurrence = add(kind, name, first, type);
    if (!occurrence)
        return nullptr;
    occurrence->isDeclaration = true;
    occurrence->isLocal = !checker.names.isAtFileScope();
    occurrence->scopeEnd = checker.names.scope->end;
    return occurrence;
}

void Indexer::addVariable(const syntax::Identifier &name, const Variable &variable) {
    if (isOn())
        describeVariable(addDeclaration(kindOf(variable), name, checker.names.scope->names.lookup(name.text).location,
                                        variable.type),
                         variable);
}

void Indexer::addConstant(const syntax::Identifier &name, const Expr *value) {
    describeValue(addDeclaration(Occurrence::Constant, name, name.location, value->type), value);
}

void Indexer::addTag(const syntax::Identifier &name, const Type *type) {
    if (isOn())
        addDeclaration(Occurrence::Type, name, checker.names.scope->names.lookup(name.text).tagLocation, type);
}

void Indexer::addFunction(const syntax::Declarator &declarator, const Callee &callee) {
    describeFunction(addDeclaration(Occurrence::Function, declarator.name, callee.firstDeclared, callee.type),
                     *callee.declarator, callee.isDefined());
}

void Indexer::addTemplate(const syntax::Declarator &declarator, const Template &pattern) {
    describeFunction(
        addDeclaration(Occurrence::Function, declarator.name, pattern.firstDeclared, checker.types.error()),
        pattern.declaration->declarators.front(), pattern.declaration->body != nullptr);
}

} // namespace weft::checking
