// Packed stores and loads, without a branch, and without touching a byte beyond the elements that they move.
//
// A register at a time is compressed or expanded, by AVX-512's instruction or by a permute whose indices come from a
// table, and moved under a mask of its first lanes. Where no masked move fits the element, each lane is moved alone to
// or from an index in a table, and those that are off use the first element, or a spare stack slot if there is none.
#include "builtins/calls.h"
#include "opt/analysis/registry.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/lower/x86/encodings.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;

enum class Direction : std::uint8_t { Compress, Expand };

/// For each mask of `lanes` lanes, a byte for each lane: the index of its source, or 0. If `marksMoved`, the sign is
/// set in as many leading bytes as the mask has lanes on.
GlobalVariable *indexTable(Module &module, unsigned lanes, Direction direction, bool marksMoved) {
    const std::string name = formatv("__weft_{0}{1}_{2}", marksMoved ? "marked_" : "",
                                     direction == Direction::Compress ? "compress" : "expand", lanes);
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
            row[position++] |= marksMoved ? 0x80 : 0;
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
        : builder(builder), target(target), address(address), element(type->getScalarType()),
          laneBits(type->getScalarSizeInBits()), lanes(lanesOf(mask)),
          bits(callBuiltin(builder, Builtin::Movmsk, builder.getInt64Ty(), mask)) {}

    void store(Value *value) {
        const unsigned step = lanesAtOnce();
        for (unsigned first = 0; first < lanes; first += step) {
            const Register part = takeRegister(first);
            Value *packed = rearrange(part, sliceLanes(builder, value, first, step), Direction::Compress);
            if (hasMaskedMove())
                callBuiltin(builder, Builtin::MaskedStore, builder.getVoidTy(),
                            {part.address, packed, movedLanes(part, Direction::Compress)});
            else
                storeLaneByLane(part, packed);
        }
    }

    Value *load() {
        const unsigned step = lanesAtOnce();
        SmallVector<Value *> results;
        for (unsigned first = 0; first < lanes; first += step) {
            const Register part = takeRegister(first);
            if (!hasMaskedMove()) {
                results.push_back(loadLaneByLane(part));
                continue;
            }
            Value *packed = callBuiltin(builder, Builtin::MaskedLoad, FixedVectorType::get(element, step),
                                        {part.address, movedLanes(part, Direction::Expand)});
            results.push_back(rearrange(part, packed, Direction::Expand));
        }
        return joinLanes(builder, results);
    }

private:
    struct Register {
        Value *address;
        /// The bits of its part of the mask, and how many are set.
        Value *on;
        Value *total;
    };

    bool hasMaskedMove() const { return target.has("avx512f") || (target.has("avx") && laneBits >= 32); }

    /// Bytes and words are widened for the instruction where it has no form for them.
    unsigned instructionLaneBits() const { return target.has("avx512vbmi2") ? laneBits : std::max(laneBits, 32U); }

    unsigned lanesAtOnce() const {
        if (target.has("avx512f"))
            return std::min(lanes, target.vectorBits() / instructionLaneBits());
        return std::min({lanes, 8U, (hasMaskedMove() ? 256 : 128) / laneBits});
    }

    Register takeRegister(unsigned first) {
        Value *on = builder.CreateAnd(builder.CreateLShr(bits, first), maskTrailingOnes<std::uint64_t>(lanesAtOnce()));
        Value *total = builder.CreateUnaryIntrinsic(Intrinsic::ctpop, on);
        return {std::exchange(address, builder.CreateGEP(element, address, total)), on, total};
    }

    Value *leadingBits(const Register &part) {
        if (target.has("bmi2"))
            return builder.CreateIntrinsic(Intrinsic::x86_bmi_bzhi_64, {builder.getInt64(~0ULL), part.total});
        return builder.CreateNot(builder.CreateShl(builder.getInt64(~0ULL), part.total));
    }

    Value *asMask(Value *word) {
        return builder.CreateBitCast(builder.CreateTrunc(word, builder.getIntNTy(lanesAtOnce())),
                                     FixedVectorType::get(builder.getInt1Ty(), lanesAtOnce()));
    }

    Type *rowType() { return FixedVectorType::get(builder.getInt8Ty(), lanesAtOnce()); }

    Value *tableRow(Value *on, Direction direction) {
        Module &module = *builder.GetInsertBlock()->getModule();
        return builder.CreateInBoundsGEP(rowType(), indexTable(module, lanesAtOnce(), direction, hasMaskedMove()), on);
    }

    Value *indices(const Register &part, Direction direction) {
        Value *row = builder.CreateLoad(rowType(), tableRow(part.on, direction));
        return builder.CreateSExt(row, rowType()->getWithNewBitWidth(laneBits));
    }

    /// As many leading lanes as are on.
    Value *movedLanes(const Register &part, Direction direction) {
        return target.has("avx512f") ? asMask(leadingBits(part)) : builder.CreateIsNeg(indices(part, direction));
    }

    Value *rearrange(const Register &part, Value *value, Direction direction) {
        if (!target.has("avx512f"))
            return createPermute(builder, target, value, indices(part, direction));
        const unsigned count = lanesOf(value);
        const unsigned registerLanes = std::max(count, 128 / instructionLaneBits());
        Type *integers = FixedVectorType::get(builder.getIntNTy(laneBits), count);
        Value *wide = builder.CreateZExt(builder.CreateBitCast(value, integers),
                                         integers->getWithNewBitWidth(instructionLaneBits()));
        wide = sliceLanes(builder, wide, 0, registerLanes);
        // Passing the source through avoids the zeroing form, which waits for its destination on some processors.
        Value *result = builder.CreateIntrinsic(
            direction == Direction::Compress ? Intrinsic::x86_avx512_mask_compress : Intrinsic::x86_avx512_mask_expand,
            wide->getType(), {wide, wide, sliceLanes(builder, asMask(part.on), 0, registerLanes)});
        return builder.CreateBitCast(builder.CreateTrunc(sliceLanes(builder, result, 0, count), integers),
                                     value->getType());
    }

    /// For each lane, the element that it has under the mask `on`, or the first.
    SmallVector<Value *> placesOfLanes(const Register &part, Value *on) {
        if (!spare) {
            BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
            IRBuilder<> atEntry(&entry, entry.begin());
            spare = atEntry.CreateAlloca(element);
            atEntry.CreateStore(Constant::getNullValue(element), spare);
        }
        Value *first = selectWithoutBranch(builder, builder.CreateIsNotNull(part.on), part.address, spare);
        Value *row = tableRow(on, Direction::Expand);
        SmallVector<Value *> places;
        for (unsigned lane = 0; lane < lanesAtOnce(); ++lane) {
            Value *index =
                builder.CreateLoad(builder.getInt8Ty(), builder.CreateConstGEP1_32(builder.getInt8Ty(), row, lane));
            places.push_back(builder.CreateGEP(element, first, index));
        }
        return places;
    }

    /// Last lane first, so that the first element ends up with its own value.
    void storeLaneByLane(const Register &part, Value *packed) {
        const SmallVector<Value *> places = placesOfLanes(part, leadingBits(part));
        for (const unsigned lane : reverse(seq(lanesOf(packed))))
            builder.CreateStore(builder.CreateExtractElement(packed, lane), places[lane]);
    }

    Value *loadLaneByLane(const Register &part) {
        Value *result = PoisonValue::get(FixedVectorType::get(element, lanesAtOnce()));
        for (auto [lane, place] : enumerate(placesOfLanes(part, part.on)))
            result = builder.CreateInsertElement(result, builder.CreateLoad(element, place), lane);
        return result;
    }

    IRBuilderBase &builder;
    const Target &target;
    Value *address;
    Type *element;
    unsigned laneBits;
    unsigned lanes;
    Value *bits;
    Value *spare = nullptr;
};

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

} // namespace weft::lower::x86
