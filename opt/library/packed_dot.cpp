// Dot products of the bytes or words that are packed in each 32-bit lane: one VNNI instruction where the target has it,
// and otherwise exact sequences built on pmaddwd.
#include "opt/library/expansion.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace weft {
namespace {

using namespace llvm;
using enum Intrinsic::X86Intrinsics;

enum Sign : std::uint8_t { Unsigned, Signed };
enum Overflow : std::uint8_t { Wraps, Saturates };

/// The features that bring a group of instructions.
struct Extension {
    StringLiteral upTo256Bits;
    StringLiteral atEveryWidth;
};

constexpr Extension kVnni = {"avxvnni", "avx512vnni"};
constexpr Extension kVnniInt8 = {"avxvnniint8", "avx10.2"};
constexpr Extension kVnniInt16 = {"avxvnniint16", "avx10.2"};

struct PackedDot {
    Builtin builtin;
    unsigned bits;
    Sign left;
    Sign right;
    Overflow overflow;
    Extension extension;
    /// For 128, 256 and 512 bits.
    Intrinsic::ID intrinsics[3];
};

constexpr PackedDot kPackedDots[] = {
    {Builtin::DotU8I8,
     8,
     Unsigned,
     Signed,
     Wraps,
     kVnni,
     {x86_avx512_vpdpbusd_128, x86_avx512_vpdpbusd_256, x86_avx512_vpdpbusd_512}},
    {Builtin::DotU8U8,
     8,
     Unsigned,
     Unsigned,
     Wraps,
     kVnniInt8,
     {x86_avx2_vpdpbuud_128, x86_avx2_vpdpbuud_256, x86_avx10_vpdpbuud_512}},
    {Builtin::DotI8I8,
     8,
     Signed,
     Signed,
     Wraps,
     kVnniInt8,
     {x86_avx2_vpdpbssd_128, x86_avx2_vpdpbssd_256, x86_avx10_vpdpbssd_512}},
    {Builtin::DotU16I16,
     16,
     Unsigned,
     Signed,
     Wraps,
     kVnniInt16,
     {x86_avx2_vpdpwusd_128, x86_avx2_vpdpwusd_256, x86_avx10_vpdpwusd_512}},
    {Builtin::DotU16U16,
     16,
     Unsigned,
     Unsigned,
     Wraps,
     kVnniInt16,
     {x86_avx2_vpdpwuud_128, x86_avx2_vpdpwuud_256, x86_avx10_vpdpwuud_512}},
    {Builtin::DotI16I16,
     16,
     Signed,
     Signed,
     Wraps,
     kVnni,
     {x86_avx512_vpdpwssd_128, x86_avx512_vpdpwssd_256, x86_avx512_vpdpwssd_512}},
    {Builtin::SaturatingDotU8I8,
     8,
     Unsigned,
     Signed,
     Saturates,
     kVnni,
     {x86_avx512_vpdpbusds_128, x86_avx512_vpdpbusds_256, x86_avx512_vpdpbusds_512}},
    {Builtin::SaturatingDotU8U8,
     8,
     Unsigned,
     Unsigned,
     Saturates,
     kVnniInt8,
     {x86_avx2_vpdpbuuds_128, x86_avx2_vpdpbuuds_256, x86_avx10_vpdpbuuds_512}},
    {Builtin::SaturatingDotI8I8,
     8,
     Signed,
     Signed,
     Saturates,
     kVnniInt8,
     {x86_avx2_vpdpbssds_128, x86_avx2_vpdpbssds_256, x86_avx10_vpdpbssds_512}},
    {Builtin::SaturatingDotU16I16,
     16,
     Unsigned,
     Signed,
     Saturates,
     kVnniInt16,
     {x86_avx2_vpdpwusds_128, x86_avx2_vpdpwusds_256, x86_avx10_vpdpwusds_512}},
    {Builtin::SaturatingDotU16U16,
     16,
     Unsigned,
     Unsigned,
     Saturates,
     kVnniInt16,
     {x86_avx2_vpdpwuuds_128, x86_avx2_vpdpwuuds_256, x86_avx10_vpdpwuuds_512}},
    {Builtin::SaturatingDotI16I16,
     16,
     Signed,
     Signed,
     Saturates,
     kVnni,
     {x86_avx512_vpdpwssds_128, x86_avx512_vpdpwssds_256, x86_avx512_vpdpwssds_512}},
};

constexpr Encoding kMultiplyAddWords[] = {
    {32, 128, "sse2", x86_sse2_pmadd_wd},
    {32, 256, "avx2", x86_avx2_pmadd_wd},
    {32, 512, "avx512bw", x86_avx512_pmaddw_d_512},
};

Value *withInstruction(IRBuilderBase &builder, const Target &target, const PackedDot &dot, ArrayRef<Value *> operands) {
    const StringLiteral wide = dot.extension.atEveryWidth;
    const StringLiteral narrow = target.has(wide) ? wide : dot.extension.upTo256Bits;
    const Encoding encodings[] = {
        {32, 128, narrow, dot.intrinsics[0]}, {32, 256, narrow, dot.intrinsics[1]}, {32, 512, wide, dot.intrinsics[2]}};
    return applyInstruction(builder, target, encodings, operands);
}

/// The low and the high half of each `2 * bits` of `packed`, each extended to fill them.
std::array<Value *, 2> splitHalves(IRBuilderBase &builder, Value *packed, unsigned bits, Sign sign) {
    Value *pairs =
        builder.CreateBitCast(packed, FixedVectorType::get(builder.getIntNTy(2 * bits), laneCount(packed) * 16 / bits));
    const auto upperHalf = [&](Value *value) {
        return builder.CreateBitCast(sign == Signed ? builder.CreateAShr(value, bits) : builder.CreateLShr(value, bits),
                                     packed->getType());
    };
    return {upperHalf(builder.CreateShl(pairs, bits)), upperHalf(pairs)};
}

/// Two terms whose sum is the dot product. Each fits 32 bits.
std::array<Value *, 2> partialSums(IRBuilderBase &builder, const Target &target, const PackedDot &dot, Value *left,
                                   Value *right) {
    const std::array<Value *, 2> a = splitHalves(builder, left, dot.bits, dot.left);
    const std::array<Value *, 2> b = splitHalves(builder, right, dot.bits, dot.right);
    const auto term = [&](unsigned half) {
        return dot.bits == 8 ? applyInstruction(builder, target, kMultiplyAddWords, {a[half], b[half]})
                             : builder.CreateMul(a[half], b[half]);
    };
    return {term(0), term(1)};
}

Value *addSaturating(IRBuilderBase &builder, const PackedDot &dot, Value *sum, Value *first, Value *second) {
    const Intrinsic::ID add = dot.right == Signed ? Intrinsic::sadd_sat : Intrinsic::uadd_sat;
    const auto together = [&] { return builder.CreateBinaryIntrinsic(add, sum, builder.CreateAdd(first, second)); };
    if (dot.bits == 8)
        return together();
    Value *inTurn = builder.CreateBinaryIntrinsic(add, builder.CreateBinaryIntrinsic(add, sum, first), second);
    if (dot.right == Unsigned)
        return inTurn;
    // Terms of opposite signs cannot overflow together, and terms of one sign cannot undo each other's saturation.
    Value *haveOppositeSigns = builder.CreateIsNeg(builder.CreateXor(first, second));
    return builder.CreateSelect(haveOppositeSigns, together(), inTurn);
}

Value *withoutInstruction(IRBuilderBase &builder, const Target &target, const PackedDot &dot, Value *sum, Value *left,
                          Value *right) {
    if (dot.bits == 16 && dot.left == Signed) {
        // The products' sum can be 2^31, which only its negation holds.
        Value *products = applyInstruction(builder, target, kMultiplyAddWords, {left, right});
        return dot.overflow == Wraps
                   ? builder.CreateAdd(sum, products)
                   : builder.CreateBinaryIntrinsic(Intrinsic::ssub_sat, sum, builder.CreateNeg(products));
    }
    const auto [first, second] = partialSums(builder, target, dot, left, right);
    return dot.overflow == Wraps ? builder.CreateAdd(sum, builder.CreateAdd(first, second))
                                 : addSaturating(builder, dot, sum, first, second);
}

} // namespace

Value *expandPackedDot(IRBuilderBase &builder, const Target &target, CallInst &call, Builtin builtin) {
    const auto *dot = find_if(kPackedDots, [&](const PackedDot &row) { return row.builtin == builtin; });
    if (dot == std::end(kPackedDots))
        return nullptr;
    const SmallVector<Value *, 3> operands(call.args());
    if (Value *result = withInstruction(builder, target, *dot, operands))
        return result;
    return withoutInstruction(builder, target, *dot, operands[0], operands[1], operands[2]);
}

} // namespace weft
