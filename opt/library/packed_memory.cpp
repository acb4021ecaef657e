// Packed stores and loads, without a branch, and without touching a byte beyond the elements that they move.
//
// A register at a time is compressed or expanded, by AVX-512's instruction or by a permute whose indices come from a
// table, and moved under a mask of its first lanes. Where no masked move fits the element, each lane is moved alone,
// and one that is off uses a spare stack slot.
#include "opt/library/expansion.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace weft {
namespace {

using namespace llvm;

enum class Direction : std::uint8_t { Compress, Expand };

/// Marks the entries of a table that stand for an element in memory.
constexpr std::uint8_t kIsMoved = 0x80;

/// For each mask of `lanes` lanes, a byte for each lane: the index of its source, and `kIsMoved` for the first ones.
GlobalVariable *indexTable(Module &module, unsigned lanes, Direction direction) {
    const std::string name = formatv("__weft_{0}_{1}", direction == Direction::Compress ? "compress" : "expand", lanes);
    if (GlobalVariable *table = module.getNamedGlobal(name))
        return table;
    std::vector<std::uint8_t> bytes(lanes << lanes);
    for (unsigned mask = 0; mask < 1U << lanes; ++mask) {
        std::uint8_t *row = &bytes[mask * lanes];
        for (unsigned lane = 0, position = 0; lane < lanes; ++lane) {
            if ((mask >> lane & 1) == 0)
                continue;
            if (direction == Direction::Compress)
                row[position] |= lane;
            else
                row[lane] |= position;
            row[position++] |= kIsMoved;
        }
    }
    Constant *contents = ConstantDataArray::get(module.getContext(), bytes);
    auto *table = new GlobalVariable(module, contents->getType(), /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                     contents, name);
    table->setAlignment(Align(lanes));
    table->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    return table;
}

/// One packed access, which moves `address` along as it goes.
class PackedAccess {
public:
    PackedAccess(IRBuilderBase &builder, const Target &target, Value *address, Value *mask, Type *type)
        : builder(builder), target(target), address(address), type(type), element(type->getScalarType()),
          laneBits(type->getScalarSizeInBits()), lanes(laneCount(mask)),
          bits(callBuiltin(builder, Builtin::Movmsk, builder.getInt64Ty(), mask)) {}

    void store(Value *value) {
        const unsigned step = lanesAtOnce();
        for (unsigned first = 0; first < lanes; first += step) {
            if (step == 1) {
                builder.CreateStore(builder.CreateExtractElement(value, first), takeLane(first));
                continue;
            }
            const Piece piece = takePiece(first, Direction::Compress);
            Value *packed = rearrange(piece, sliceLanes(builder, value, first, step), Direction::Compress);
            callBuiltin(builder, Builtin::MaskedStore, builder.getVoidTy(), {piece.address, packed, piece.moved});
        }
    }

    Value *load() {
        const unsigned step = lanesAtOnce();
        if (step == 1) {
            Value *result = PoisonValue::get(type);
            for (unsigned lane = 0; lane < lanes; ++lane)
                result = builder.CreateInsertElement(result, builder.CreateLoad(element, takeLane(lane)), lane);
            return result;
        }
        SmallVector<Value *> results;
        for (unsigned first = 0; first < lanes; first += step) {
            const Piece piece = takePiece(first, Direction::Expand);
            Value *packed = callBuiltin(builder, Builtin::MaskedLoad, FixedVectorType::get(element, step),
                                        {piece.address, piece.moved});
            results.push_back(rearrange(piece, packed, Direction::Expand));
        }
        return results.size() == 1 ? results.front() : concatenateVectors(builder, results);
    }

private:
    struct Piece {
        Value *address;
        /// As many leading lanes as are on.
        Value *moved;
        /// The mask on AVX-512, and otherwise the indices.
        Value *control;
    };

    /// Bytes and words are widened for the instruction where it has no form for them.
    unsigned instructionLaneBits() const { return target.has("avx512vbmi2") ? laneBits : std::max(laneBits, 32U); }

    unsigned lanesAtOnce() const {
        if (target.has("avx512f"))
            return std::min(lanes, target.vectorBits() / instructionLaneBits());
        return target.has("avx") && laneBits >= 32 ? std::min(lanes, 256 / laneBits) : 1;
    }

    Piece takePiece(unsigned first, Direction direction) {
        const unsigned count = lanesAtOnce();
        Value *on = builder.CreateAnd(builder.CreateLShr(bits, first), maskTrailingOnes<std::uint64_t>(count));
        Value *total = builder.CreateUnaryIntrinsic(Intrinsic::ctpop, on);
        Value *start = std::exchange(address, builder.CreateGEP(element, address, total));
        if (target.has("avx512f")) {
            const auto asMask = [&](Value *word) {
                return builder.CreateBitCast(builder.CreateTrunc(word, builder.getIntNTy(count)),
                                             FixedVectorType::get(builder.getInt1Ty(), count));
            };
            Value *leading = builder.CreateIntrinsic(Intrinsic::x86_bmi_bzhi_64, {builder.getInt64(~0ULL), total});
            return {start, asMask(leading), asMask(on)};
        }
        Type *rowType = FixedVectorType::get(builder.getInt8Ty(), count);
        GlobalVariable *table = indexTable(*builder.GetInsertBlock()->getModule(), count, direction);
        Value *row = builder.CreateLoad(rowType, builder.CreateInBoundsGEP(rowType, table, on));
        Value *indices = builder.CreateSExt(row, rowType->getWithNewBitWidth(laneBits));
        return {start, builder.CreateIsNeg(indices), indices};
    }

    Value *rearrange(const Piece &piece, Value *value, Direction direction) {
        if (!target.has("avx512f"))
            return createPermute(builder, target, value, piece.control);
        const unsigned count = laneCount(value);
        const unsigned registerLanes = std::max(count, 128 / instructionLaneBits());
        Type *integers = FixedVectorType::get(builder.getIntNTy(laneBits), count);
        Value *wide = builder.CreateZExt(builder.CreateBitCast(value, integers),
                                         integers->getWithNewBitWidth(instructionLaneBits()));
        wide = sliceLanes(builder, wide, 0, registerLanes);
        // Passing the source through avoids the zeroing form, which waits for its destination on some processors.
        Value *result = builder.CreateIntrinsic(
            direction == Direction::Compress ? Intrinsic::x86_avx512_mask_compress : Intrinsic::x86_avx512_mask_expand,
            wide->getType(), {wide, wide, sliceLanes(builder, piece.control, 0, registerLanes)});
        return builder.CreateBitCast(builder.CreateTrunc(sliceLanes(builder, result, 0, count), integers),
                                     value->getType());
    }

    /// Where `lane` is to be stored or loaded.
    Value *takeLane(unsigned lane) {
        if (!spare) {
            BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
            spare = IRBuilder<>(&entry, entry.begin()).CreateAlloca(element);
            builder.CreateStore(Constant::getNullValue(element), spare);
        }
        Value *bit = builder.CreateAnd(builder.CreateLShr(bits, lane), 1);
        Value *here = std::exchange(address, builder.CreateGEP(element, address, bit));
        Value *place = builder.CreateSelect(builder.CreateIsNotNull(bit), here, spare);
        cast<Instruction>(place)->setMetadata(LLVMContext::MD_unpredictable,
                                              MDBuilder(builder.getContext()).createUnpredictable());
        return place;
    }

    IRBuilderBase &builder;
    const Target &target;
    Value *address;
    Type *type;
    Type *element;
    unsigned laneBits;
    unsigned lanes;
    Value *bits;
    Value *spare = nullptr;
};

bool isAllOn(Value *mask) {
    return PatternMatch::match(mask, PatternMatch::m_AllOnes());
}

Align elementAlignment(Type *type) {
    return Align(type->getScalarSizeInBits() / 8);
}

} // namespace

Value *expandPackedStore(IRBuilderBase &builder, const Target &target, CallInst &call) {
    Value *address = call.getArgOperand(0);
    Value *value = call.getArgOperand(1);
    Value *mask = call.getArgOperand(2);
    if (isAllOn(mask))
        return builder.CreateAlignedStore(value, address, elementAlignment(value->getType()));
    PackedAccess(builder, target, address, mask, value->getType()).store(value);
    return value;
}

Value *expandPackedLoad(IRBuilderBase &builder, const Target &target, CallInst &call) {
    Value *address = call.getArgOperand(0);
    Value *mask = call.getArgOperand(1);
    if (isAllOn(mask))
        return builder.CreateAlignedLoad(call.getType(), address, elementAlignment(call.getType()));
    return PackedAccess(builder, target, address, mask, call.getType()).load();
}

} // namespace weft
