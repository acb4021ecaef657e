// The C and C++ header that declares a program's exported functions and the types that they reach.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/tree/program.h"
#include "target/target.h"

namespace weft {

/// The parts of a header, as text.
struct CInterface {
    struct Definition {
        /// The macro that keeps a second header from defining the type again.
        std::string guard;
        std::string text;
        /// Of a struct or a union.
        std::string structName;
        /// What goes before all the definitions, so that they may point to the type.
        std::string announcement;
        /// For a type that the application defines, its header as an `#include` names it. Then `text` only checks it.
        std::string hostHeader;
        SourceLocation location;
        /// What two targets must agree on to share the type. What a struct's members point to is left out.
        std::string layout;
        /// At most one is set.
        const StructDecl *structDecl = nullptr;
        const EnumDecl *enumDecl = nullptr;
        bool isTypedef = false;
        /// Whether its `float16` members are in the form for registers.
        bool passesFloat16 = false;
    };
    struct Declaration {
        std::string name;
        std::string text;
        /// For a header that serves several targets: a pointer to varying data is `void *`.
        std::string portableText;
    };

    /// Each after those that it needs.
    std::vector<Definition> types;
    /// Sorted by name.
    std::vector<Declaration> functions;
};

/// What C calls the struct `name` at the variability of `type`, such as "v8_varying_Point" or "Point_SOA4".
std::string nameWithLanes(llvm::StringRef name, const Type *type, const Target &target);

CInterface describeInterface(Program &program, const Target &target);

/// The interface of several source files on one target. It reports types that one header cannot hold together.
CInterface joinInterfaces(llvm::ArrayRef<CInterface> interfaces, Diagnostics &diagnostics);

/// The interface of the dispatch object. `diagnostics` are those of the first target.
CInterface mergeInterfaces(llvm::ArrayRef<CInterface> interfaces, Diagnostics &diagnostics);

struct HeaderOptions {
    bool pragmaOnce = true;
    bool declaresInstrument = false;
};

std::string printHeader(const CInterface &interface, const HeaderOptions &options);

} // namespace weft
