// convert-tables: converts a constant table of integers at compile time, where its entries are used only as floats.
//
//     sitofp (load (table + 4*k))   =>   load (table.converted + 4*k)
//
// A scalar is then broadcast straight from memory. The copy has the layout of the original, so any index will do.
#include "builtins/calls.h"
#include "opt/ir/access.h"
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

/// The table of which `load` reads a whole entry by way of `steps`, last first.
GlobalVariable *tableOf(LoadInst &load, SmallVectorImpl<GEPOperator *> &steps) {
    const DataLayout &layout = load.getDataLayout();
    SmallMapVector<Value *, APInt, 4> indices;
    APInt offset(64, 0);
    Value *address = load.getPointerOperand();
    for (; isa<GEPOperator>(address); address = steps.back()->getPointerOperand())
        if (!steps.emplace_back(cast<GEPOperator>(address))->collectOffset(layout, 64, indices, offset))
            return nullptr;
    auto *table = dyn_cast<GlobalVariable>(address);
    const auto isWhole = [&](const APInt &bytes) { return bytes.srem(layout.getTypeStoreSize(load.getType())) == 0; };
    const bool isTable = table && table->isConstant() && table->hasDefinitiveInitializer() &&
                         variableBytes(table).value_or(UINT64_MAX) <= kMostBytes;
    return isTable && isWhole(offset) && all_of(make_second_range(indices), isWhole) ? table : nullptr;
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
            SmallVector<GEPOperator *> steps;
            GlobalVariable *table = tableOf(*load, steps);
            if (!table)
                continue;
            const auto [copy, isNew] = copies.try_emplace({table, instruction.getOpcode(), instruction.getType()});
            if (isNew)
                copy->second = convert(*table, cast<CastInst>(instruction));
            Value *address = copy->second;
            if (!address)
                continue;
            context.remark(*load, TableConverted);
            IRBuilder<> builder(load);
            for (GEPOperator *step : reverse(steps))
                address =
                    builder.CreateGEP(step->getSourceElementType(), address, SmallVector<Value *>(step->indices()));
            instruction.replaceAllUsesWith(builder.CreateAlignedLoad(instruction.getType(), address, load->getAlign()));
            instruction.eraseFromParent();
            load->eraseFromParent();
            changed = true;
        }
    }
    return changed;
}

} // namespace weft::transform::memory
