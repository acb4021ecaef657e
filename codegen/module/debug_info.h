// Source positions for every instruction and, under -g, DWARF's descriptions of types and variables.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/tree/program.h"
#include "target/settings.h"
#include "target/target.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>

namespace weft {

class DebugInfo {
public:
    DebugInfo(llvm::Module &module, TypeTable &types, const Target &target, const Settings &settings,
              const clang::SourceManager &sources);

    /// Describes the body of `function` or, if `isWrapper`, an entry point that only calls it.
    llvm::DISubprogram *describe(const Function &function, bool isWrapper);
    llvm::DILocalScope *openBlock(llvm::DILocalScope *parent, SourceLocation location);
    llvm::DILocation *position(SourceLocation location, llvm::DILocalScope *scope);

    /// Says where a local lies, at the builder's position. Parameters are numbered from 1, and other locals are 0.
    void declareLocal(llvm::StringRef name, const Type *type, unsigned parameterNumber, llvm::Value *address,
                      llvm::IRBuilderBase &builder);
    void describeGlobal(llvm::StringRef name, const Type *type, SourceLocation location, llvm::DIScope *owner,
                        llvm::GlobalVariable &global);

    void finish() { builder.finalize(); }

private:
    struct Position {
        llvm::DIFile *file;
        unsigned line;
        unsigned column;
    };
    Position resolve(SourceLocation location);
    llvm::DIFile *fileNamed(llvm::StringRef name);

    llvm::DIType *describe(const Type *type);
    llvm::DIType *describeLane(const Type *type);
    llvm::DIType *describeEnum(const EnumDecl &decl);
    llvm::DIType *describeStruct(const Type *type);
    llvm::DISubroutineType *describeSignature(const Type *type);
    llvm::DIType *arrayOf(llvm::DIType *element, std::uint64_t count, std::uint64_t bytes);

    TypeTable &types;
    const Target &target;
    const Settings &settings;
    const clang::SourceManager &sources;
    llvm::DIBuilder builder;
    llvm::SmallString<128> directory;
    llvm::DICompileUnit *unit = nullptr;
    llvm::StringMap<llvm::DIFile *> files;
    llvm::DenseMap<const Type *, llvm::TrackingMDRef> described;
};

} // namespace weft
