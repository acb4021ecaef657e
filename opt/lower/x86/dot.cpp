// Dot products of the bytes or words that are packed in each 32-bit lane: one VNNI instruction where the target has it,
// and otherwise exact sequences built on pmaddwd.
#include "builtins/calls.h"
#include "opt/analysis/registry.h"
#include "opt/ir/vectors.h"
#include "opt/lower/x86/encodings.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;
using enum Intrinsic::X86Intrinsics;

/// The features that bring a group of instructions.
struct Extension {
    StringLiteral upTo256Bits;
    StringLiteral atEveryWidth;
};

constexpr Extension kVnni = {"avxvnni", "avx512vnni"};
constexpr Extension kVnniInt8 = {"avxvnniint8", "avx10.2"};
constexpr Extension kVnniInt16 = {"avxvnniint16", "avx10.2"};

struct DotInstruction {
    unsigned form;
    Extension extension;
    /// For 128, 256 and 512 bits.
    Intrinsic::ID intrinsics[3];
};

constexpr unsigned kUS = kDotRightSigned, kSS = kDotLeftSigned | kDotRightSigned, kSat = kDotSaturates;

constexpr DotInstruction kDotInstructions[] = {
    {kUS, kVnni, {x86_avx512_vpdpbusd_128, x86_avx512_vpdpbusd_256, x86_avx512_vpdpbusd_512}},
    {0, kVnniInt8, {x86_avx2_vpdpbuud_128, x86_avx2_vpdpbuud_256, x86_avx10_vpdpbuud_512}},
    {kSS, kVnniInt8, {x86_avx2_vpdpbssd_128, x86_avx2_vpdpbssd_256, x86_avx10_vpdpbssd_512}},
    {kDotWords | kUS, kVnniInt16, {x86_avx2_vpdpwusd_128, x86_avx2_vpdpwusd_256, x86_avx10_vpdpwusd_512}},
    {kDotWords, kVnniInt16, {x86_avx2_vpdpwuud_128, x86_avx2_vpdpwuud_256, x86_avx10_vpdpwuud_512}},
    {kDotWords | kSS, kVnni, {x86_avx512_vpdpwssd_128, x86_avx512_vpdpwssd_256, x86_avx512_vpdpwssd_512}},
    {kUS | kSat, kVnni, {x86_avx512_vpdpbusds_128, x86_avx512_vpdpbusds_256, x86_avx512_vpdpbusds_512}},
    {kSat, kVnniInt8, {x86_avx2_vpdpbuuds_128, x86_avx2_vpdpbuuds_256, x86_avx10_vpdpbuuds_512}},
    {kSS | kSat, kVnniInt8, {x86_avx2_vpdpbssds_128, x86_avx2_vpdpbssds_256, x86_avx10_vpdpbssds_512}},
    {kDotWords | kUS | kSat, kVnniInt16, {x86_avx2_vpdpwusds_128, x86_avx2_vpdpwusds_256, x86_avx10_vpdpwusds_512}},
    {kDotWords | kSat, kVnniInt16, {x86_avx2_vpdpwuuds_128, x86_avx2_vpdpwuuds_256, x86_avx10_vpdpwuuds_512}},
    {kDotWords | kSS | kSat, kVnni, {x86_avx512_vpdpwssds_128, x86_avx512_vpdpwssds_256, x86_avx512_vpdpwssds_512}},
};

constexpr Encoding kMultiplyAddWords[] = {
    {32, 128, "sse2", x86_sse2_pmadd_wd},
    {32, 256, "avx2", x86_avx2_pmadd_wd},
    {32, 512, "avx512bw", x86_avx512_pmaddw_d_512},
};

Value *withInstruction(IRBuilderBase &builder, const Target &target, const DotInstruction &dot,
                       ArrayRef<Value *> operands) {
    const StringLiteral wide = dot.extension.atEveryWidth;
    const StringLiteral narrow = target.has(wide) ? wide : dot.extension.upTo256Bits;
    const Encoding encodings[] = {
        {32, 128, narrow, dot.intrinsics[0]}, {32, 256, narrow, dot.intrinsics[1]}, {32, 512, wide, dot.intrinsics[2]}};
    return applyInstruction(builder, target, encodings, operands);
}

/// The low and the high half of each `2 * bits` of `packed`, each extended to fill them.
std::array<Value *, 2> splitHalves(IRBuilderBase &builder, Value *packed, unsigned bits, bool isSigned) {
    Value *pairs =
        builder.CreateBitCast(packed, FixedVectorType::get(builder.getIntNTy(2 * bits), lanesOf(packed) * 16 / bits));
    const auto upperHalf = [&](Value *value) {
        return builder.CreateBitCast(isSigned ? builder.CreateAShr(value, bits) : builder.CreateLShr(value, bits),
                                     packed->getType());
    };
    return {upperHalf(builder.CreateShl(pairs, bits)), upperHalf(pairs)};
}

/// Two terms whose sum is the dot product. Each fits 32 bits.
std::array<Value *, 2> partialSums(IRBuilderBase &builder, const Target &target, unsigned form, Value *left,
                                   Value *right) {
    const std::array<Value *, 2> a = splitHalves(builder, left, form & kDotWords ? 16 : 8, form & kDotLeftSigned);
    const std::array<Value *, 2> b = splitHalves(builder, right, form & kDotWords ? 16 : 8, form & kDotRightSigned);
    const auto term = [&](unsigned half) {
        return !(form & kDotWords) ? applyInstruction(builder, target, kMultiplyAddWords, {a[half], b[half]})
                                   : builder.CreateMul(a[half], b[half]);
    };
    return {term(0), term(1)};
}

Value *addSaturating(IRBuilderBase &builder, unsigned form, Value *sum, Value *first, Value *second) {
    const Intrinsic::ID add = form & kDotRightSigned ? Intrinsic::sadd_sat : Intrinsic::uadd_sat;
    const auto together = [&] { return builder.CreateBinaryIntrinsic(add, sum, builder.CreateAdd(first, second)); };
    if (!(form & kDotWords))
        return together();
    Value *inTurn = builder.CreateBinaryIntrinsic(add, builder.CreateBinaryIntrinsic(add, sum, first), second);
    if (!(form & kDotRightSigned))
        return inTurn;
    // Terms of opposite signs cannot overflow together, and terms of one sign cannot undo each other's saturation.
    Value *haveOppositeSigns = builder.CreateIsNeg(builder.CreateXor(first, second));
    return builder.CreateSelect(haveOppositeSigns, together(), inTurn);
}

Value *withoutInstruction(IRBuilderBase &builder, const Target &target, unsigned form, Value *sum, Value *left,
                          Value *right) {
    if ((form & ~kSat) == (kDotWords | kSS)) {
        // The products' sum can be 2^31, which only its negation holds.
        Value *products = applyInstruction(builder, target, kMultiplyAddWords, {left, right});
        return !(form & kSat) ? builder.CreateAdd(sum, products)
                              : builder.CreateBinaryIntrinsic(Intrinsic::ssub_sat, sum, builder.CreateNeg(products));
    }
    const auto [first, second] = partialSums(builder, target, form, left, right);
    return !(form & kSat) ? builder.CreateAdd(sum, builder.CreateAdd(first, second))
                          : addSaturating(builder, form, sum, first, second);
}

} // namespace

Value *createDot(IRBuilderBase &builder, const Target &target, unsigned form, Value *sum, Value *left, Value *right) {
    if ((form & kSS) == kDotLeftSigned)
        return createDot(builder, target, form ^ kSS, sum, right, left);
    // With nothing to add to, pmaddwd does it all.
    if (form == (kDotWords | kSS) && isa<ConstantAggregateZero>(sum))
        return applyInstruction(builder, target, kMultiplyAddWords, {left, right});
    const auto *dot =
        find_if(kDotInstructions, [&](const DotInstruction &row) { return row.form == form % (2 * kSat); });
    if (dot != std::end(kDotInstructions))
        if (Value *result = withInstruction(builder, target, *dot, {sum, left, right}))
            return result;
    return withoutInstruction(builder, target, form, sum, left, right);
}

} // namespace weft::lower::x86
