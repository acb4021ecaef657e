// Spells a program's exported functions in C and C++, and defines each type that they reach.
#pragma once

#include "codegen/header.h"
#include "codegen/header/names.h"

#include <llvm/ADT/DenseSet.h>

namespace weft::header {

using llvm::formatv;

class Describer {
public:
    Describer(Program &program, const Target &target)
        : program(program), types(program.types), target(target), cNames(program, target) {}

    CInterface describe();

private:
    enum class Language : std::uint8_t { C, Cpp };

    /// What the members of a struct add to its definition, those of its anonymous structs and unions included.
    struct Definition {
        std::string spelling;
        std::string checks;
        bool passesFloat16 = false;
        bool packsStruct = false;
    };

    // declarators.cpp

    /// The array bound that holds a value for each lane, if `type` has lanes.
    std::string lanesOf(const Type *type) const;
    /// Declares `inner`, which is a name or a declarator around one, and defines the types that this needs.
    std::string declare(const Type *type, const std::string &inner, Language language);
    std::string declarePointee(const Type *type, const std::string &inner, Language language);
    /// Declares a parameter or a result.
    std::string declarePassed(const Type *type, const std::string &inner, Language language);
    std::string declareSignature(const Type *type, llvm::ArrayRef<const Type *> parameters,
                                 llvm::ArrayRef<StringRef> names, const std::string &inner, Language language);
    std::string declareFunction(const Function &function, bool isPortable);

    // definitions.cpp

    /// Fills in the guard and the name, and the layout if there is none.
    void define(StringRef kind, StringRef name, CInterface::Definition definition);
    /// Defines a struct. If its `float16` members are in the form for registers, no other header's form will do.
    void defineAggregate(StringRef kind, StringRef name, CInterface::Definition definition);
    std::string scalarName(Scalar scalar);
    std::string enumName(const EnumDecl &decl);
    /// Of a uniform short vector.
    std::string vectorName(const Type *type);

    // structs.cpp

    void defineStruct(const Type *type);
    /// What makes C place a member as ISPC does. GCC warns of `packed` on a member that is aligned to 1 anyway.
    std::string placementOf(const Type *type, const Field &field, bool isInPackedStruct);
    /// The braces of a struct or a union that lies at `offset` in `whole`, and the attributes after them.
    std::string bodyOf(const Type *type, std::uint64_t offset, const std::string &indent, Definition &whole);

    // host_types.cpp

    std::string hostEnumName(const EnumDecl &decl);
    /// Checks of where the application has each part of `type`, which `path` leads to at `offset` in `whole`.
    std::string checkHostMembers(const Type *type, const std::string &path, std::uint64_t offset,
                                 const std::string &whole);

    const Program &program;
    TypeTable &types;
    const Target &target;
    const CNames cNames;
    llvm::StringSet<> guards;
    llvm::DenseSet<const Type *> begun;
    llvm::SmallVector<const Type *> pointedTo;
    llvm::DenseSet<const Type *> typesInRegisters;
    /// Whether what is being declared travels in registers, which decides how a `float16` is spelt.
    bool isInRegisters = false;
    CInterface interface;
};

bool holdsFloat16(const Type *type);
/// Whether C would align a member of this type less than ISPC does.
bool needsAlignment(const Type *type);
/// The attribute for an alignment, after a space.
std::string alignedTo(std::uint64_t bytes);
/// A line that fails to compile unless C's `quantity` has that value.
std::string layoutCheck(const std::string &quantity, const llvm::Twine &value);
/// An enumerator's value as C spells it.
std::string valueOf(const Enumerator &enumerator, const EnumDecl &decl);

} // namespace weft::header
