// Links an object file into the running process.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Object/ELFObjectFile.h>

namespace weft::library {

using Symbols = llvm::StringMap<void *>;
using Object = llvm::object::ELF64LEObjectFile;

/// The code and data of one object, until it is destroyed.
class LoadedObject {
public:
    /// `imports` has an address for each symbol that `object` needs.
    static llvm::Expected<std::unique_ptr<LoadedObject>> load(const Object &object, const Symbols &imports);

    virtual ~LoadedObject() = default;

    /// The global symbols that it defines.
    Symbols symbols;
};

} // namespace weft::library
