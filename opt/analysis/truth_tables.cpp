#include "opt/analysis/truth_tables.h"
#include "opt/ir/masks.h"

namespace weft::analysis {

using namespace llvm;
using namespace ir;

namespace {

/// A budget for compile time.
constexpr unsigned kDeepest = 10;
constexpr std::uint64_t kInputs[] = {0xAAAA'AAAA'AAAA'AAAA, 0xCCCC'CCCC'CCCC'CCCC, 0xF0F0'F0F0'F0F0'F0F0,
                                     0xFF00'FF00'FF00'FF00, 0xFFFF'0000'FFFF'0000, 0xFFFF'FFFF'0000'0000};

} // namespace

bool isMaskLogic(Instruction &instruction) {
    return isMaskType(instruction.getType()) &&
           (instruction.isBitwiseLogicOp() || (isa<SelectInst>(instruction) && matchBlend(&instruction)));
}

TruthTables::Table TruthTables::of(Value *mask, unsigned depth) {
    if (!mask)
        return std::nullopt;
    if (const auto *constant = dyn_cast<Constant>(mask); constant && (constant->isNullValue() || isAllOn(constant)))
        return constant->isNullValue() ? 0 : ~std::uint64_t{0};
    if (auto *step = dyn_cast<Instruction>(mask);
        step && isMaskLogic(*step) && depth < kDeepest && !is_contained(inputs, mask))
        return ofLogic(*step, [&](Value *operand) { return of(operand, depth + 1); });
    if (!is_contained(inputs, mask))
        inputs.push_back(mask);
    const size_t number = find(inputs, mask) - inputs.begin();
    return number < std::size(kInputs) ? Table(kInputs[number]) : std::nullopt;
}

TruthTables::Table TruthTables::ofLogic(Instruction &instruction, function_ref<Table(Value *)> tableOf) {
    if (!isMaskLogic(instruction))
        return std::nullopt;
    SmallVector<std::uint64_t, 3> operands;
    for (Value *operand : instruction.operand_values()) {
        const Table table = tableOf(operand);
        if (!table)
            return std::nullopt;
        operands.push_back(*table);
    }
    switch (instruction.getOpcode()) {
    case Instruction::And:
        return operands[0] & operands[1];
    case Instruction::Or:
        return operands[0] | operands[1];
    case Instruction::Xor:
        return operands[0] ^ operands[1];
    default:
        return (operands[0] & operands[1]) | (~operands[0] & operands[2]);
    }
}

} // namespace weft::analysis
