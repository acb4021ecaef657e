// What a header calls a program's types, members and functions.
#pragma once

#include "frontend/tree/program.h"
#include "target/target.h"

#include <llvm/ADT/StringSet.h>

namespace weft::header {

using llvm::StringRef;

class CNames {
public:
    CNames(const Program &program, const Target &target);

    /// `name`, with underscores after it if it is reserved or one of `neighbours` has the result.
    std::string legalName(std::string name, llvm::ArrayRef<StringRef> neighbours = {}) const;
    std::string structName(const Type *type) const;
    /// Such as "union Word".
    std::string structSpelling(const Type *type) const;

private:
    const Target &target;
    llvm::StringSet<> reserved;
    llvm::DenseMap<const StructDecl *, std::string> instanceNames;
};

/// A type with no name gets one from its members, so that two headers agree on it.
std::string madeUpName(const std::string &members);

/// Whether the application's own definition of a struct or an enum stands for it. It has only the uniform struct.
bool isHostType(const Type *type);

} // namespace weft::header
