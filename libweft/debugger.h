// Shows loaded code to gdb, through its JIT interface.
#pragma once

#include "libweft/loader.h"

#include <llvm/ExecutionEngine/Orc/TargetProcess/JITLoaderGDB.h>
#include <llvm/Support/MemoryBuffer.h>

namespace weft::library {

/// While it lives, a debugger has the symbols and the debug information of one object.
class DebuggedObject {
public:
    /// `sections` gives the address of each section by its name.
    DebuggedObject(const Object &object, const Symbols &sections);
    DebuggedObject(const DebuggedObject &) = delete;
    DebuggedObject &operator=(const DebuggedObject &) = delete;
    ~DebuggedObject();

private:
    /// The object file, with the addresses in its section headers.
    std::unique_ptr<llvm::WritableMemoryBuffer> image;
    jit_code_entry entry{};
};

} // namespace weft::library
