// Tells LLVM's alias analysis which memory the masked builtins touch. Attributes alone cannot say how many bytes a
// masked store covers, or which object a scatter is confined to. It also knows the variables that no pointer
// leads to.
#pragma once

#include "opt/context.h"

#include <llvm/Analysis/AliasAnalysis.h>

namespace weft::analysis {

/// Marks a global that is only ever loaded and stored by its name.
constexpr llvm::StringLiteral kAddressNotTaken = "weft.address-not-taken";

/// The memory that a load, a store or one of their masked builtins may touch, if that is known.
std::optional<llvm::MemoryLocation> accessedMemory(const llvm::Instruction &access);

class AccessAlias : public llvm::AnalysisInfoMixin<AccessAlias> {
public:
    struct Result : llvm::AAResultBase {
        Result() = default;
        using AAResultBase::getModRefInfo;
        // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): LLVM calls these through a template.
        llvm::AliasResult alias(const llvm::MemoryLocation &first, const llvm::MemoryLocation &second,
                                llvm::AAQueryInfo &, const llvm::Instruction *);
        llvm::ModRefInfo getModRefInfo(const llvm::CallBase *call, const llvm::MemoryLocation &location,
                                       llvm::AAQueryInfo &query);
        llvm::ModRefInfo getModRefInfo(const llvm::CallBase *first, const llvm::CallBase *second,
                                       llvm::AAQueryInfo &query);
        // NOLINTEND(bugprone-derived-method-shadowing-base-method)
        bool invalidate(llvm::Function &, const llvm::PreservedAnalyses &,
                        llvm::FunctionAnalysisManager::Invalidator &) {
            return false;
        }
    };

    Result run(llvm::Function &, llvm::FunctionAnalysisManager &) { return Result(); }

private:
    friend llvm::AnalysisInfoMixin<AccessAlias>;
    /// LLVM knows an analysis by the address of this.
    static llvm::AnalysisKey Key;
};

} // namespace weft::analysis
