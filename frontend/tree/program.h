// A checked source file: what the front end gives to codegen.
#pragma once

#include "frontend/tree/statements.h"

#include <deque>

namespace weft {

struct Variable : Node {
    enum Storage : std::uint8_t {
        /// A local or a parameter.
        Automatic,
        /// A `static` global or local.
        Internal,
        /// A global that this file defines for others.
        Public,
        /// A global that this file only declares.
        External,
    };
    /// Empty for an unnamed parameter.
    std::string name;
    const Type *type = nullptr;
    Storage storage = Automatic;
    /// A value of the variable's type, or null. Unless the variable is automatic, it is made only of `Constant`,
    /// `InitList`, `FunctionAddress`, `Convert`, `PointerAdd` and `AddressOf` a fixed part of a global.
    const Expr *initializer = nullptr;
    /// From `__attribute__((aligned(N)))`, or 0.
    unsigned alignment = 0;
    /// The function whose body declares it, or null.
    const Function *owner = nullptr;
    bool isParameter = false;
    bool isNoEscape = false;
    bool isFromLibrary = false;
};

struct Function : Node {
    enum Linkage : std::uint8_t { Static, Public, Export, ExternC };
    enum Inlining : std::uint8_t { Default, Always, Never };

    /// As written, such as "scale" or "operator+".
    std::string name;
    /// For an instance of a template, its arguments in a form fit for a symbol; otherwise empty.
    std::string templateArguments;
    const Type *type = nullptr;
    std::vector<const Variable *> parameters;
    /// Of an `export` function, for each parameter: its default argument in the form of a global's initializer, or null
    /// if it has none that is known before the program runs.
    std::vector<const Expr *> constantDefaults;
    /// Null if the function is only declared.
    const Block *body = nullptr;
    Linkage linkage = Public;
    Inlining inlining = Default;
    bool isConstexpr = false;
    /// The body of a `launch foreach`.
    bool isLoopPart = false;
    bool isUnmangled = false;
    /// An `export` function that ISPC code cannot call.
    bool isExternalOnly = false;
    bool isRegcall = false;
    /// An instance that other files may define too, and that need not exist if nothing uses it.
    bool isImplicitInstance = false;
    /// A library function has no source positions of its own: its code takes those of the call.
    bool isFromLibrary = false;
};

class Program {
public:
    explicit Program(const Target &target) : types(target) {}

    /// A new node that lives as long as the program.
    template <typename T> T *make(clang::SourceLocation location) {
        auto node = std::make_unique<T>();
        node->location = location;
        return static_cast<T *>(nodes.emplace_back(std::move(node)).get());
    }

    TypeTable types;
    std::deque<StructDecl> structs;
    std::deque<EnumDecl> enums;
    /// In source order, with the template instances and library functions that were used.
    std::vector<const Function *> functions;
    /// Every variable that is not automatic.
    std::vector<const Variable *> globals;
    /// Types that the source asks to have in the header although no exported function uses them.
    std::vector<const Type *> exportedTypes;

private:
    std::vector<std::unique_ptr<Node>> nodes;
};

} // namespace weft
