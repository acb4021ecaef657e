// Struct templates and their instances.
//
// An instance is a struct of its own, whose members are the template's syntax checked in a scope that binds the
// parameters. One that is named inside another struct is defined only when its size is needed, or once that struct is
// complete, so that two may point to each other.
#pragma once

#include "frontend/check/scope.h"

#include <deque>

namespace weft::checking {

class Checker;
struct StructInstance;

struct StructTemplate {
    /// The definition if there is one, and otherwise the first declaration.
    const syntax::Declaration *declaration = nullptr;
    const syntax::Declaration *withDefaults = nullptr;
    Scope *scope = nullptr;
    /// False if its parameters have an error.
    bool isValid = true;
    std::map<TemplateArguments, StructInstance *> instances;

    const syntax::StructSpecifier &specifier() const { return *declaration->specifiers.base.structSpecifier; }
    llvm::StringRef name() const { return specifier().name.text; }
};

struct StructInstance {
    StructDecl *record = nullptr;
    const StructTemplate *origin = nullptr;
    /// A type's variability may be unbound.
    TemplateArguments arguments;
    SourceLocation firstUse;
    /// The instance whose members first named this one, and the length of that chain.
    const StructInstance *firstUser = nullptr;
    unsigned depth = 0;
    bool hasBegun = false;
};

class StructTemplates {
public:
    explicit StructTemplates(Checker &checker) : checker(checker) {}

    void declare(const syntax::Declaration &declaration);
    /// `Name<arguments>`.
    const Type *typeOf(const syntax::BaseType &base);
    /// Null unless `type` is an instance.
    const StructInstance *instanceOf(const Type *type) const { return byRecord.lookup(type->structDecl); }
    /// The instance whose members are being checked, or null.
    const StructInstance *current() const { return open; }

    /// Whether a type so written has its variability only from a parameter of a function template. As an argument it
    /// gives that variability to the struct, so that `Stack<T>` can be a `uniform Stack<int>` or a varying one.
    bool isLoose(const syntax::Specifiers &specifiers, llvm::ArrayRef<syntax::Derivation> derivations);

    /// Defines `type`, or the elements of an array, if that is an instance that has been waiting.
    void complete(const Type *type);
    /// The same for what a function takes, returns and points to.
    void completeAllIn(const Type *type);

    /// These surround the members of any struct.
    void enterStruct() { ++openStructs; }
    void leaveStruct();

private:
    bool bindArguments(const StructTemplate &pattern, TemplateArguments &arguments, SourceLocation location);
    StructInstance *instanceFor(StructTemplate &pattern, TemplateArguments arguments, SourceLocation location);
    void define(StructInstance &instance);
    void defineWaiting();
    void sketch(const syntax::StructSpecifier &specifier);

    Checker &checker;
    std::deque<StructTemplate> templates;
    std::deque<StructInstance> instances;
    llvm::DenseMap<const StructDecl *, StructInstance *> byRecord;
    std::vector<StructInstance *> waiting;
    const StructInstance *open = nullptr;
    unsigned openStructs = 0;
};

} // namespace weft::checking
