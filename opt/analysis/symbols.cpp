#include "opt/analysis/symbols.h"

#include "opt/analysis/registry.h"
#include "opt/ir/vectors.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/KnownBits.h>

namespace weft::analysis {

using namespace llvm;

namespace {

/// LLVM's known bits miss `n - (n & 7)`, which is where the tail of a `foreach` starts.
unsigned trailingZerosOf(Value *value, const DataLayout &layout) {
    using namespace PatternMatch;
    Value *whole = nullptr;
    const APInt *low = nullptr;
    return match(value, m_Sub(m_Value(whole), m_And(m_Deferred(whole), m_LowBitMask(low))))
               ? low->countr_one()
               : computeKnownBits(value, layout).countMinTrailingZeros();
}

} // namespace

Symbol Symbols::ofValue(Value *value, Reading reading, bool isVarying) {
    const bool isUnsigned = reading == Reading::Unsigned;
    const auto [entry, isNew] = numberOfValue.try_emplace({value, 2 * isUnsigned + isVarying}, meanings.size());
    if (isNew)
        meanings.push_back({.kind = Kind::Value,
                            .value = value,
                            .reading = isUnsigned ? Reading::Unsigned : Reading::Signed,
                            .isPointer = value->getType()->isPtrOrPtrVectorTy()});
    return {entry->second, isVarying};
}

Symbol Symbols::derived(Meaning meaning) {
    std::string key =
        formatv("{0} {1} {2}", to_underlying(meaning.kind), to_underlying(meaning.reading), meaning.detail);
    for (const LaneShape &operand : meaning.operands)
        key += ';' + operand.str();
    const auto [entry, isNew] = numberOfDerived.try_emplace(key, meanings.size());
    if (isNew)
        meanings.push_back(std::move(meaning));
    return {entry->second, false};
}

LaneShape Symbols::extended(const LaneShape &operand, unsigned bits, Reading reading) {
    if (operand.terms().size() == 1) {
        const Symbol symbol = operand.terms()[0].product[0];
        Value *value = valueOf(symbol);
        if (operand == symbol && value && value->getType()->getScalarSizeInBits() == bits)
            return ofValue(value, reading, /*isVarying=*/false);
    }
    return derived({.kind = Kind::Extended, .reading = reading, .detail = bits, .operands = {operand}});
}

LaneShape Symbols::combined(Instruction::BinaryOps opcode, const LaneShape &left, const LaneShape &right) {
    return derived({.kind = Kind::Combined, .detail = opcode, .operands = {left, right}});
}

Symbol Symbols::ofChoice(Instruction *choice, bool isPointer) {
    meanings.push_back({.kind = Kind::Choice, .value = choice, .isPointer = isPointer});
    return {static_cast<unsigned>(meanings.size() - 1), false};
}

void Symbols::setChoices(Symbol symbol, SmallVector<LaneShape, 2> choices) {
    meanings[symbol.number].operands = std::move(choices);
}

Value *Symbols::valueOf(Symbol symbol) const {
    const Meaning &meaning = meanings[symbol.number];
    return meaning.kind == Kind::Value ? static_cast<Value *>(meaning.value) : nullptr;
}

std::optional<Symbol> Symbols::pointerOf(const LaneShape &address) const {
    for (const LaneShape::Term &term : address.terms())
        if (meanings[term.product[0].number].isPointer && term.isUniform())
            return term.product[0];
    return std::nullopt;
}

unsigned Symbols::trailingZeros(const LaneShape &shape) const {
    const DataLayout &layout = dominators.getRoot()->getDataLayout();
    unsigned fewest = 32;
    for (const LaneShape::Term &term : shape.terms()) {
        unsigned zeros = fewest;
        for (const std::int64_t coefficient : term.coefficient.distinct())
            zeros = std::min<unsigned>(zeros, countr_zero<std::uint64_t>(coefficient));
        for (const Symbol symbol : term.product) {
            const Meaning &meaning = meanings[symbol.number];
            if (meaning.kind == Kind::Value)
                zeros += trailingZerosOf(meaning.value, layout);
        }
        fewest = std::min(fewest, zeros);
    }
    return fewest;
}

bool Symbols::isAvailableAt(const LaneShape &shape, const Instruction *place) const {
    return all_of(shape.terms(), [&](const LaneShape::Term &term) {
        return all_of(term.product, [&](Symbol symbol) {
            const Meaning &meaning = meanings[symbol.number];
            if (meaning.kind == Kind::Value || meaning.kind == Kind::Choice)
                return dominators.dominates(meaning.value, place);
            return all_of(meaning.operands, [&](const LaneShape &operand) { return isAvailableAt(operand, place); });
        });
    });
}

unsigned Symbols::depthOf(Symbol symbol) const {
    const Meaning &meaning = meanings[symbol.number];
    if (meaning.kind == Kind::Value || meaning.kind == Kind::Choice) {
        const auto *definition = dyn_cast<Instruction>(&*meaning.value);
        return definition ? dominators.getNode(definition->getParent())->getLevel() : 0;
    }
    unsigned depth = 0;
    for (const LaneShape &operand : meaning.operands)
        for (const LaneShape::Term &term : operand.terms())
            for (const Symbol factor : term.product)
                depth = std::max(depth, depthOf(factor));
    return depth;
}

Value *Symbols::emitChoice(Meaning &meaning) {
    if (meaning.emittedChoice)
        return meaning.emittedChoice;
    IRBuilder<> builder(cast<Instruction>(&*meaning.value));
    if (auto *select = dyn_cast<SelectInst>(&*meaning.value)) {
        Value *whenTrue = emit(builder, meaning.operands[0]);
        Value *whenFalse = emit(builder, meaning.operands[1]);
        return meaning.emittedChoice = builder.CreateSelect(select->getCondition(), whenTrue, whenFalse);
    }
    auto *vector = cast<PHINode>(&*meaning.value);
    Type *type = meaning.isPointer ? static_cast<Type *>(builder.getPtrTy()) : builder.getInt64Ty();
    PHINode *scalar = builder.CreatePHI(type, vector->getNumIncomingValues());
    meaning.emittedChoice = scalar;
    for (auto [block, operand] : zip(vector->blocks(), meaning.operands)) {
        builder.SetInsertPoint(block->getTerminator());
        const int earlier = scalar->getBasicBlockIndex(block);
        scalar->addIncoming(earlier < 0 ? emit(builder, operand) : scalar->getIncomingValue(earlier), block);
    }
    return scalar;
}

/// Within a block a derived symbol is computed once, so that the next analysis finds one symbol again.
Value *Symbols::emit(IRBuilderBase &builder, Symbol symbol) {
    Meaning &meaning = meanings[symbol.number];
    auto *earlier = dyn_cast_or_null<Instruction>(meaning.lastEmitted);
    if (earlier && earlier->getParent() == builder.GetInsertBlock() &&
        (builder.GetInsertPoint() == earlier->getParent()->end() || earlier->comesBefore(&*builder.GetInsertPoint())))
        return earlier;
    Value *value = compute(builder, meaning);
    if (meaning.kind == Kind::Extended || meaning.kind == Kind::Combined)
        meaning.lastEmitted = value;
    return value;
}

Value *Symbols::compute(IRBuilderBase &builder, Meaning &meaning) {
    const auto extend = [&](Value *value) {
        return builder.CreateIntCast(value, builder.getInt64Ty(), meaning.reading == Reading::Signed);
    };
    switch (meaning.kind) {
    case Kind::Value: {
        Value *value = meaning.value;
        if (value->getType()->isVectorTy())
            value = builder.CreateExtractElement(value, std::uint64_t{0});
        return meaning.isPointer ? value : extend(value);
    }
    case Kind::Extended:
        return extend(builder.CreateTrunc(emit(builder, meaning.operands[0]), builder.getIntNTy(meaning.detail)));
    case Kind::Combined: {
        const auto opcode = static_cast<Instruction::BinaryOps>(meaning.detail);
        Value *left = emit(builder, meaning.operands[0]);
        Value *right = emit(builder, meaning.operands[1]);
        if (Instruction::isIntDivRem(opcode))
            right = builder.CreateBinaryIntrinsic(Intrinsic::umax, builder.CreateFreeze(right), builder.getInt64(1));
        return builder.CreateBinOp(opcode, left, right);
    }
    case Kind::Choice:
        return emitChoice(meaning);
    }
    llvm_unreachable("unknown kind of symbol");
}

Value *Symbols::emitProduct(IRBuilderBase &builder, ArrayRef<Symbol> product) {
    Value *result = emit(builder, product.front());
    for (const Symbol factor : product.drop_front())
        result = builder.CreateMul(result, emit(builder, factor));
    return result;
}

Value *Symbols::emit(IRBuilderBase &builder, const LaneShape &shape) {
    // What is defined earliest is added first, so that partial sums can leave loops.
    const std::optional<Symbol> pointer = pointerOf(shape);
    SmallVector<std::pair<unsigned, const LaneShape::Term *>> terms;
    for (const LaneShape::Term &term : shape.terms())
        if (term.product[0] != pointer)
            terms.push_back({*max_element(map_range(term.product, [&](Symbol s) { return depthOf(s); })), &term});
    sort(terms);

    Value *sum = pointer ? emit(builder, *pointer) : nullptr;
    const auto add = [&](Value *value, std::int64_t scale) {
        if (pointer && scale > 0 && isInt<32>(scale)) {
            sum = stepBy(builder, scale, sum, value);
            return;
        }
        if (scale != 1)
            value = builder.CreateMul(value, builder.getInt64(scale));
        sum = pointer ? builder.CreatePtrAdd(sum, value) : sum ? builder.CreateAdd(sum, value) : value;
    };
    for (const LaneShape::Term *term : make_second_range(terms))
        add(emitProduct(builder, term->product), term->coefficient[0]);
    if (!sum || !shape.offsets().isZero())
        add(builder.getInt64(shape.offsets()[0]), 1);
    return sum;
}

Value *Symbols::emitAddresses(IRBuilderBase &builder, const LaneShape &shape, unsigned lanes) {
    const auto vectorOf = [&](const LaneConstants &constants) {
        SmallVector<std::uint64_t> elements;
        for (unsigned lane = 0; lane < lanes; ++lane)
            elements.push_back(constants[lane]);
        return ConstantDataVector::get(builder.getContext(), elements);
    };
    const LaneShape spread = shape.spread();
    Value *offsets = vectorOf(spread.offsets());
    for (const LaneShape::Term &term : spread.terms()) {
        Value *product = builder.CreateVectorSplat(lanes, emitProduct(builder, term.product));
        offsets = builder.CreateAdd(builder.CreateMul(product, vectorOf(term.coefficient)), offsets);
    }
    return builder.CreatePtrAdd(emit(builder, shape.lane(0)), offsets);
}

} // namespace weft::analysis
