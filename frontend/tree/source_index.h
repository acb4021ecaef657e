// What each name in a source file means, for editors.
#pragma once

#include "frontend/tree/expressions.h"

namespace weft {

/// One place where the program declares or uses a name. The text of a template or a macro gives several with one
/// location, and so does a call that fits none of a function's overloads.
struct Occurrence {
    enum Kind : std::uint8_t { Variable, Parameter, Constant, Function, Member, Type, Macro };
    Kind kind = Variable;
    bool isDeclaration = false;
    /// Such as "count" or "operator+".
    std::string name;
    /// The name's token, or the operator's in the use of an overloaded one.
    clang::SourceLocation location;
    /// The name in the first declaration, which is the same for all that mean one thing. It is in a file under
    /// "<weft>/" for the library's names, and invalid for those that are built in, such as `programIndex`.
    clang::SourceLocation declaration;
    /// It is the error type after a mistake, and where it depends on the parameters of a template. A macro has none.
    const weft::Type *type = nullptr;

    /// Of an enumerator, a template's value or a `const` variable, if it is known.
    const weft::Constant *value = nullptr;
    /// Of a function: the name in its definition, if that had been seen, and the names of its parameters.
    clang::SourceLocation definition;
    std::vector<std::string> parameterNames;
    /// Of a declaration in a function: the brace that ends its scope. That of a function at the end of an unfinished
    /// file is invalid.
    clang::SourceLocation scopeEnd;
    bool isLocal = false;
};

/// `object.name` or `pointer->name`, whether or not there is such a member.
struct MemberAccess {
    /// Of the name.
    clang::SourceLocation location;
    /// Of the object, which is a struct or a short vector.
    const Type *type = nullptr;
};

/// An `#include` whose file was found.
struct Inclusion {
    clang::SourceLocation location;
    std::string path;
};

/// Its pointers are into the Program that was made with it. Nothing in the library's own code is listed.
struct SourceIndex {
    /// In the order of checking.
    std::vector<Occurrence> occurrences;
    std::vector<MemberAccess> memberAccesses;
    std::vector<Inclusion> inclusions;
    /// From each directive that starts to skip text, to the one that ends that.
    std::vector<clang::SourceRange> skipped;
};

} // namespace weft
