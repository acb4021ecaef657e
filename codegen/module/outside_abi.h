// The calling convention of everything that other code can see: System V for x86-64, and then the mask. A call
// by name from one weft file to another has a faster variant of it, under a second symbol.
//
// Function bodies use a simpler one of their own (see ModuleEmitter::bodyOf), which the optimiser is free to change.
#pragma once

#include "codegen/module/representation.h"

#include <llvm/IR/Attributes.h>

namespace weft {

/// Larger structs and short vectors travel in memory.
constexpr unsigned kLargestInRegisters = 16;

enum class Convention : std::uint8_t {
    SystemV,
    /// The same, but that a larger struct or short vector travels in registers too, a member in each, if they suffice.
    ByMembers,
};

/// How one argument or result travels.
struct Passing {
    enum Kind : std::uint8_t {
        /// As its IR value.
        Direct,
        /// A varying bool, in the target's form of a mask.
        Mask,
        /// A small struct or short vector, each eight bytes or each member of it in a register.
        Registers,
        /// On the stack, or for a result, through a hidden first parameter.
        Memory,
    };
    struct Piece {
        unsigned offset;
        llvm::Type *type;
    };
    Kind kind = Direct;
    llvm::SmallVector<Piece, 2> pieces;
};

struct OutsideSignature {
    llvm::FunctionType *type = nullptr;
    /// Each side extends the narrow integers that it sends, as C expects, but does not rely on the other side to have
    /// done so, since ISPC does not.
    llvm::AttributeList callerAttributes;
    llvm::AttributeList calleeAttributes;
    Passing result;
    llvm::SmallVector<Passing> parameters;
    bool hasMask = false;
};

OutsideSignature outsideSignature(const Type *function, bool hasMask, Convention convention,
                                  const Representation &representation, TypeTable &types);

inline bool takesMask(const Type *function) {
    return !function->isUnmasked && !function->usesCAbi;
}

} // namespace weft
