// The signatures of LLVM's intrinsics, for checking `@llvm.*` calls without any IR in the front end.
#pragma once

#include "target/target.h"

#include <llvm/ADT/SmallVector.h>

#include <optional>

namespace weft {

/// An LLVM scalar or vector type.
struct MachineType {
    enum Kind : std::uint8_t { Void, Integer, Float, Pointer };
    Kind kind = Void;
    /// Of one element. An integer of 1 bit is a bool.
    unsigned bits = 0;
    /// 0 for a scalar.
    unsigned lanes = 0;

    bool operator==(const MachineType &) const = default;
};

struct IntrinsicArgument {
    MachineType type;
    /// Its bits, if it is a constant.
    std::optional<std::uint64_t> constant;
};

struct IntrinsicSignature {
    struct Parameter {
        MachineType type;
        bool mustBeConstant = false;
    };
    MachineType result;
    llvm::SmallVector<Parameter> parameters;
};

/// The signature of the intrinsic `name` ("llvm.sqrt" or "llvm.sqrt.v8f32"), whose overloaded types are taken from
/// `arguments`. The error says, in words for the user, why it cannot be called on `target`.
llvm::Expected<IntrinsicSignature> resolveIntrinsic(llvm::StringRef name, llvm::ArrayRef<IntrinsicArgument> arguments,
                                                    const Target &target);

} // namespace weft
