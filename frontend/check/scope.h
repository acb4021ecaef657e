// What names stand for: scopes, overloads and templates.
#pragma once

#include "frontend/syntax/tree.h"
#include "frontend/tree/program.h"

#include <llvm/ADT/DenseMap.h>

#include <map>
#include <optional>

namespace weft::checking {

using clang::SourceLocation;

struct Scope;
struct StructTemplate;
struct Template;

/// A type, or a constant and its type.
struct TemplateArgument {
    const Type *type = nullptr;
    std::optional<std::uint64_t> value;
    /// Whether the type was deduced from an instance such as `Stack<uniform int>`, so that its variability is part of
    /// the instances that it names in turn.
    bool isPinned = false;

    auto operator<=>(const TemplateArgument &) const = default;
};

using TemplateArguments = std::vector<TemplateArgument>;

/// One overload whose signature is known: a function, or an instance of a template.
struct Callee {
    const Type *type = nullptr;
    /// The definition if there is one, and otherwise the first declaration.
    const syntax::Declaration *declaration = nullptr;
    const syntax::Declarator *declarator = nullptr;
    /// Where the names in its declaration are looked up.
    Scope *scope = nullptr;
    /// One for each parameter; null where there is none.
    std::vector<const syntax::Expr *> defaults;
    std::vector<const Expr *> checkedDefaults;
    /// For the library's functions and for instances, null until the first use.
    Function *function = nullptr;
    /// The message of a `deprecated` attribute, which may be empty.
    std::optional<llvm::StringRef> deprecation;
    /// The name in the first declaration, which for an instance is the template's.
    SourceLocation firstDeclared;
    SourceLocation firstUse;

    /// Of an instance.
    const Template *origin = nullptr;
    TemplateArguments arguments;
    bool isSpecialization = false;
    /// The function whose body first used this one, and the length of that chain.
    const Callee *firstUser = nullptr;
    unsigned depth = 0;

    llvm::StringRef name() const { return declarator->name.text; }
    SourceLocation location() const { return declarator->name.location; }
    bool isDefined() const { return declaration->body != nullptr; }
};

struct Template {
    const syntax::Declaration *declaration = nullptr;
    Scope *scope = nullptr;
    SourceLocation firstDeclared;
    /// The first declaration that has default arguments for the template's parameters, or null.
    const syntax::Declaration *withDefaults = nullptr;
    /// Whether each parameter ranges over a set of types, so that its instances are ordinary overloads.
    bool isExpanded = false;
    /// Null for arguments that give no valid signature.
    std::map<TemplateArguments, Callee *> instances;
};

struct Overloads {
    std::vector<Callee *> functions;
    std::vector<Template *> templates;
};

using TypeSet = std::vector<const Type *>;

/// All that one name means in one scope. The parser has already told types from values, so they do not hide each other.
struct Binding {
    Variable *variable = nullptr;
    /// Whether the variable outlives the `unmasked` block that declared it. Any declaration may replace it.
    bool isLeftOver = false;
    /// An enumerator or a template's value.
    const Expr *constant = nullptr;
    Overloads *overloads = nullptr;

    /// A typedef or a template's type, and the alignment that a typedef asks of variables.
    const Type *alias = nullptr;
    unsigned aliasAlignment = 0;
    SourceLocation aliasLocation;
    /// Whether the alias gives its variability to the struct, when it is the argument of a struct template.
    bool isLoose = false;
    StructTemplate *structTemplate = nullptr;
    StructDecl *structTag = nullptr;
    /// Whether the struct's definition has yet to begin.
    bool isAwaitingDefinition = false;
    const EnumDecl *enumTag = nullptr;
    /// Where the struct, the enum or the struct template was first named.
    SourceLocation tagLocation;
    const TypeSet *typeSet = nullptr;

    /// Of the first declaration of the variable, the constant or the overloads.
    SourceLocation location;

    bool isValue() const { return variable || constant || overloads; }
    bool isTag() const { return structTag || enumTag; }
    bool isType() const { return alias || isTag() || structTemplate || typeSet; }
};

struct Scope {
    Scope *parent = nullptr;
    /// Whether the code in it belongs to the library.
    bool isLibrary = false;
    /// The brace that ends it, or the block around it.
    SourceLocation end;
    llvm::SmallDenseMap<llvm::StringRef, Binding, 4> names = decltype(names)();
};

} // namespace weft::checking
