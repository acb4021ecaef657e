// convert-tables: converts a constant table of integers at compile time, where its entries are used only as floats.
//
//     sitofp (load (table + 4*k))   =>   load (table.converted + 4*k)
//
// A scalar is then broadcast straight from memory. The copy has the layout of the original, so any index will do.
#include "builtins/calls.h"
#include "opt/ir/access.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/passes.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(TableConverted, Remark, "a constant table was converted to floating point at compile time");

/// A budget for size, since the original may be needed too.
constexpr std::uint64_t kMostBytes = 4096;

/// The table of which `load` reads a whole entry, or null.
GlobalVariable *tableOf(LoadInst &load) {
    const DataLayout &layout = load.getDataLayout();
    auto *table = dyn_cast_or_null<GlobalVariable>(
        stripWholeSteps(load.getPointerOperand(), layout.getTypeStoreSize(load.getType()), layout));
    const bool isTable = table && table->isConstant() && table->hasDefinitiveInitializer() &&
                         variableBytes(table).value_or(UINT64_MAX) <= kMostBytes;
    return isTable ? table : nullptr;
}

/// The place in `copy` that `address` is in the original.
Value *addressIn(IRBuilderBase &builder, GlobalVariable &copy, Value *address) {
    auto *step = dyn_cast<GEPOperator>(address);
    if (!step)
        return &copy;
    return builder.CreateGEP(step->getSourceElementType(), addressIn(builder, copy, step->getPointerOperand()),
                             SmallVector<Value *>(step->indices()));
}

/// Null if an entry is not a number, as an address is not.
GlobalVariable *convert(GlobalVariable &table, CastInst &conversion) {
    const DataLayout &layout = table.getDataLayout();
    const std::uint64_t bytes = layout.getTypeStoreSize(conversion.getSrcTy());
    SmallVector<Constant *> entries;
    for (std::uint64_t offset = 0; offset + bytes <= *variableBytes(&table); offset += bytes) {
        Constant *entry =
            ConstantFoldLoadFromConst(table.getInitializer(), conversion.getSrcTy(), APInt(64, offset), layout);
        if (!isa_and_present<ConstantInt, UndefValue>(entry))
            return nullptr;
        entries.push_back(ConstantFoldCastOperand(conversion.getOpcode(), entry, conversion.getType(), layout));
    }
    ArrayType *type = ArrayType::get(conversion.getType(), entries.size());
    auto *copy = new GlobalVariable(*table.getParent(), type, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                    ConstantArray::get(type, entries), table.getName() + ".converted");
    copy->setAlignment(table.getPointerAlignment(layout));
    return copy;
}

} // namespace

bool convertTables(Module &module, ModuleAnalysisManager &, const PassContext &context) {
    DenseMap<std::tuple<GlobalVariable *, unsigned, Type *>, GlobalVariable *> copies;
    bool changed = false;
    for (Function &function : module) {
        for (Instruction &instruction : make_early_inc_range(instructions(function))) {
            auto *load =
                isa<SIToFPInst, UIToFPInst>(instruction) ? dyn_cast<LoadInst>(instruction.getOperand(0)) : nullptr;
            if (!load || !load->isSimple() || !load->hasOneUse() || !load->getType()->isIntegerTy() ||
                load->getType()->getScalarSizeInBits() != instruction.getType()->getScalarSizeInBits())
                continue;
            GlobalVariable *table = tableOf(*load);
            if (!table)
                continue;
            const auto [copy, isNew] = copies.try_emplace({table, instruction.getOpcode(), instruction.getType()});
            if (isNew)
                copy->second = convert(*table, cast<CastInst>(instruction));
            if (!copy->second)
                continue;
            context.remark(*load, TableConverted);
            IRBuilder<> builder(load);
            Value *address = addressIn(builder, *copy->second, load->getPointerOperand());
            instruction.replaceAllUsesWith(builder.CreateAlignedLoad(instruction.getType(), address, load->getAlign()));
            instruction.eraseFromParent();
            load->eraseFromParent();
            changed = true;
        }
    }
    return changed;
}

} // namespace weft::transform::memory
