// widen-masks: keeps masks in their machine form from block to block.
//
// Below AVX-512 a comparison yields a vector of all-ones and zero lanes. LLVM leaves it so within a block, but packs a
// mask that leaves the block into narrow lanes, and unpacks it at each use. So such masks are made wide:
//
//     m = phi [m0], [m1]                  w = phi [sext m0], [w1]
//     m1 = m & (x < y)             =>     w1 = w & sext (x < y)
//     select m1, a, b                     select (w1 < 0), a, b
//
// InstCombine would undo this. On AVX-512 masks keep their width, and are only put in forms that select well.
#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/lower/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::lower {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Such a shuffle would be done on packed lanes, even within a block.
bool movesLanes(const Value *value, const Target &target) {
    const auto *shuffle = dyn_cast<ShuffleVectorInst>(value);
    return shuffle && isMaskType(shuffle->getType()) && isMaskType(shuffle->getOperand(0)->getType()) &&
           !getSplatValue(shuffle) &&
           machineType(shuffle->getType(), target)->getScalarType() ==
               machineType(shuffle->getOperand(0)->getType(), target)->getScalarType();
}

class Widener {
public:
    Widener(Function &function, const Target &target) : function(function), target(target) {}

    bool run() {
        const ReversePostOrderTraversal<Function *> blocks(&function);
        findWeb(blocks);
        for (Argument &argument : function.args())
            if (web.contains(&argument))
                wide[&argument] = extend(argument, function.front().getFirstNonPHIOrDbgOrAlloca());
        SmallVector<Instruction *> masks;
        for (BasicBlock *block : blocks)
            for (Instruction &instruction : *block)
                if (web.contains(&instruction))
                    masks.push_back(&instruction);
        for (Instruction *mask : masks)
            wide[mask] = isLogic(mask) ? widenLogic(*mask) : extend(*mask, std::next(mask->getIterator()));
        for (Instruction *mask : masks)
            if (auto *phi = dyn_cast<PHINode>(mask))
                for (const Use &incoming : phi->incoming_values())
                    cast<PHINode>(wide[phi])->addIncoming(wideOf(incoming), phi->getIncomingBlock(incoming));

        for (Value *mask : web)
            rewriteUses(*mask);
        SmallVector<WeakTrackingVH> unused;
        for (Value *mask : web)
            unused.push_back(wideOf(mask));
        for (Instruction *mask : make_filter_range(masks, [&](Value *each) { return isLogic(each); })) {
            mask->replaceAllUsesWith(PoisonValue::get(mask->getType()));
            mask->eraseFromParent();
        }
        RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
        return !web.empty();
    }

private:
    bool isLogic(const Value *value) const {
        const auto *instruction = dyn_cast<Instruction>(value);
        return instruction && isMaskType(value->getType()) &&
               (instruction->isBitwiseLogicOp() || isa<SelectInst, FreezeInst, PHINode>(instruction) ||
                movesLanes(instruction, target));
    }

    static const BasicBlock *blockOf(const Value &value) {
        const auto *argument = dyn_cast<Argument>(&value);
        return argument ? &argument->getParent()->front() : cast<Instruction>(value).getParent();
    }

    /// The masks that leave their block, are shuffled or spread a scalar, and all that logic joins them to.
    void findWeb(const ReversePostOrderTraversal<Function *> &blocks) {
        const auto add = [&](Value *value) {
            if (isMaskType(value->getType()) && !isa<Constant>(value))
                web.insert(value);
        };
        for (BasicBlock *block : blocks)
            for (Instruction &instruction : *block)
                for (Value *operand : instruction.operand_values())
                    if (isa<Instruction, Argument>(operand) &&
                        (isa<PHINode>(instruction) || blockOf(*operand) != block || movesLanes(&instruction, target) ||
                         (isMaskType(operand->getType()) && getSplatValue(operand))))
                        add(isa<PHINode>(instruction) ? &instruction : operand);
        for (size_t next = 0; next < web.size();) {
            Value *mask = web[next++];
            if (isLogic(mask))
                for_each(cast<Instruction>(mask)->operand_values(), add);
            for (User *user : mask->users())
                if (isLogic(user))
                    add(user);
        }
    }

    Value *extend(Value &mask, BasicBlock::iterator where) const {
        IRBuilder<> builder(where->getParent(), where);
        Type *type = machineType(mask.getType(), target);
        Value *condition = getSplatValue(&mask);
        return condition ? spread(builder, condition, type) : builder.CreateSExt(&mask, type);
    }

    Value *wideOf(Value *mask) const {
        if (Value *known = wide.lookup(mask))
            return known;
        Type *type = machineType(mask->getType(), target);
        return IRBuilder<>(function.getContext()).CreateSExt(cast<Constant>(mask), type);
    }

    Value *widenLogic(Instruction &mask) const {
        IRBuilder<> builder(&mask);
        const auto operand = [&](unsigned index) { return wideOf(mask.getOperand(index)); };
        if (const auto *phi = dyn_cast<PHINode>(&mask))
            return builder.CreatePHI(machineType(phi->getType(), target), phi->getNumIncomingValues(), phi->getName());
        if (isa<FreezeInst>(mask))
            return builder.CreateFreeze(operand(0));
        if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&mask))
            return builder.CreateShuffleVector(operand(0), operand(1), shuffle->getShuffleMask());
        if (const auto *logic = dyn_cast<BinaryOperator>(&mask))
            return builder.CreateBinOp(logic->getOpcode(), operand(0), operand(1));
        Value *choice = matchBlend(&mask) ? operand(0) : spread(builder, mask.getOperand(0), operand(1)->getType());
        if (match(operand(2), m_Zero()))
            return builder.CreateAnd(choice, builder.CreateFreeze(operand(1)));
        if (match(operand(1), m_Zero()))
            return builder.CreateAnd(builder.CreateNot(choice), builder.CreateFreeze(operand(2)));
        if (match(operand(1), m_AllOnes()))
            return builder.CreateOr(choice, builder.CreateFreeze(operand(2)));
        if (match(operand(2), m_AllOnes()))
            return builder.CreateOr(builder.CreateNot(choice), builder.CreateFreeze(operand(1)));
        return builder.CreateSelect(builder.CreateIsNeg(choice), operand(1), operand(2));
    }

    /// A scalar condition as a wide mask. LLVM would make a branch of a `select` on it.
    static Value *spread(IRBuilderBase &builder, Value *condition, Type *type) {
        return builder.CreateVectorSplat(cast<VectorType>(type)->getElementCount(),
                                         builder.CreateSExt(condition, type->getScalarType()));
    }

    void rewriteUses(Value &mask) const {
        Value *form = wideOf(&mask);
        for (User *user : SmallSetVector<User *, 8>(mask.user_begin(), mask.user_end())) {
            auto *reader = cast<Instruction>(user);
            if (reader == form || isLogic(reader) ||
                (!isLogic(&mask) && !getSplatValue(&mask) && reader->getParent() == blockOf(mask)))
                continue;
            IRBuilder<> builder(reader);
            if (Value *direct = readDirectly(builder, *reader, form)) {
                reader->replaceAllUsesWith(direct);
                reader->eraseFromParent();
            } else {
                reader->replaceUsesOfWith(&mask, builder.CreateIsNeg(form));
            }
        }
    }

    /// What `reader` computes, from the wide mask itself. LLVM cannot see that each of its lanes is 0 or -1.
    static Value *readDirectly(IRBuilderBase &builder, Instruction &reader, Value *form) {
        Type *type = reader.getType();
        if (isa<SExtInst>(reader))
            return builder.CreateSExtOrTrunc(form, type);
        if (isa<ZExtInst>(reader))
            return builder.CreateNeg(builder.CreateSExtOrTrunc(form, type));
        const std::optional<Blend> blend = matchBlend(&reader);
        if (!blend || !CastInst::isBitCastable(type, form->getType()) ||
            !(isNullConstant(blend->on) || isNullConstant(blend->off)))
            return nullptr;
        const bool keepsOn = isNullConstant(blend->off);
        Value *bits = builder.CreateBitCast(builder.CreateFreeze(keepsOn ? blend->on : blend->off), form->getType());
        return builder.CreateBitCast(builder.CreateAnd(keepsOn ? form : builder.CreateNot(form), bits), type);
    }

    static bool isNullConstant(const Value *value) {
        return isa<Constant>(value) && cast<Constant>(value)->isNullValue();
    }

    Function &function;
    const Target &target;
    SetVector<Value *> web;
    DenseMap<Value *, Value *> wide;
};

/// Undoes InstCombine's `x + zext m`, since AVX-512 can add under a mask in one instruction.
bool countUnderMasks(Function &function) {
    SmallVector<WeakTrackingVH> replaced;
    for (Instruction &sum : instructions(function)) {
        Value *mask = nullptr;
        Value *count = nullptr;
        Instruction *term = nullptr;
        const auto extended = m_CombineAnd(m_OneUse(m_ZExtOrSExt(m_Value(mask))), m_Instruction(term));
        if (!match(&sum, m_c_Add(extended, m_Value(count))) || !isMaskType(mask->getType()) || isa<Constant>(count))
            continue;
        IRBuilder<> builder(&sum);
        Value *step = ConstantInt::getSigned(sum.getType(), isa<ZExtInst>(term) ? 1 : -1);
        sum.replaceAllUsesWith(builder.CreateSelect(mask, builder.CreateAdd(count, step), count));
        replaced.emplace_back(&sum);
    }
    return RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

/// InstCombine puts the `not` of a spread condition between its insertion and its shuffle, which hides the spread.
bool restoreSpreads(Function &function) {
    SmallVector<WeakTrackingVH> replaced;
    for (Instruction &spread : instructions(function)) {
        Value *condition = nullptr;
        const auto inserted = m_InsertElt(m_Value(), m_Value(condition), m_ZeroInt());
        if (!isMaskType(spread.getType()) || !match(&spread, m_Shuffle(m_Not(inserted), m_Value(), m_ZeroMask())))
            continue;
        IRBuilder<> builder(&spread);
        spread.replaceAllUsesWith(builder.CreateVectorSplat(lanesOf(&spread), builder.CreateNot(condition)));
        replaced.emplace_back(&spread);
    }
    return RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

/// The back end builds a shuffle that shortens a mask register bit by bit, so shuffle at full length and then cut.
bool cutAfterShuffling(Function &function) {
    SmallVector<WeakTrackingVH> replaced;
    for (Instruction &instruction : instructions(function)) {
        auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
        int first = 0;
        if (!shuffle || !shuffle->getType()->isIntOrIntVectorTy(1) || !shuffle->changesLength() ||
            shuffle->increasesLength() || shuffle->isExtractSubvectorMask(first) || getSplatValue(shuffle))
            continue;
        IRBuilder<> builder(shuffle);
        SmallVector<int> picks(shuffle->getShuffleMask());
        picks.resize(lanesOf(shuffle->getOperand(0)), PoisonMaskElem);
        Value *whole = builder.CreateShuffleVector(shuffle->getOperand(0), shuffle->getOperand(1), picks);
        shuffle->replaceAllUsesWith(sliceLanes(builder, whole, 0, lanesOf(shuffle)));
        replaced.emplace_back(shuffle);
    }
    return RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

} // namespace

bool widenMasks(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    bool changed = restoreSpreads(function);
    if (context.target.hasMaskRegisters()) {
        changed |= cutAfterShuffling(function);
        return countUnderMasks(function) || changed;
    }
    changed |= removeUnreachableBlocks(function);
    return Widener(function, context.target).run() || changed;
}

} // namespace weft::lower
