// LLVM does not install the header that numbers the X86 instructions, so machine passes know them by name.
#pragma once

#include <llvm/ADT/Sequence.h>
#include <llvm/CodeGen/TargetInstrInfo.h>

namespace weft::lower::x86 {

/// There must be such an instruction. This takes a while, as there are some 20,000.
inline unsigned opcodeNamed(const llvm::TargetInstrInfo &opcodes, llvm::StringRef name) {
    return *llvm::find_if(llvm::seq(opcodes.getNumOpcodes()),
                          [&](unsigned code) { return opcodes.getName(code) == name; });
}

} // namespace weft::lower::x86
