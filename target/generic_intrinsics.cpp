#include "target/generic_intrinsics.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace weft {
namespace {

using Form = const IntrinsicForm &;

constexpr MachineType kInt32{MachineType::Integer, 32, 0};

bool isNumber(MachineType type) {
    return type.kind != MachineType::Pointer && type.bits > 1;
}

bool isInteger(MachineType type) {
    return type.kind == MachineType::Integer && isNumber(type);
}

bool isWord(MachineType type) {
    return type.bits >= 32 && type.lanes == 0;
}

/// An argument that should be a constant and is not has its own error, so it passes here.
std::uint64_t constantAt(Form form, unsigned index) {
    return form.arguments[index].constant.value_or(0);
}

bool isLanewise(Form form) {
    const MachineType first = form.arguments[0].type;
    return isNumber(first) && isNumber(form.result) && first.lanes == form.result.lanes;
}

bool isConversion(Form form) {
    return isLanewise(form) && form.arguments[0].type.bits >= 32;
}

bool isFixedPoint(Form form) {
    return isLanewise(form) && constantAt(form, 2) < form.result.bits;
}

/// Whether `part` is one of the equal pieces of `whole`, and starts at lane `start`.
bool isPiece(MachineType part, MachineType whole, std::uint64_t start) {
    return isNumber(part) && part.kind == whole.kind && part.bits == whole.bits && part.lanes > 1 &&
           whole.lanes % part.lanes == 0 && start % part.lanes == 0 && start < whole.lanes;
}

/// Names with spaces between, and their rule.
constexpr std::pair<llvm::StringLiteral, IntrinsicRule> kRules[] = {
    {"assume clear_cache debugtrap donothing get.rounding is.constant readcyclecounter readsteadycounter sideeffect "
     "thread.pointer trap",
     {[](Form) { return true; }, ""}},
    {"expect", {[](Form form) { return form.result.lanes == 0; }, "uniform arguments"}},
    {"abs acos arithmetic.fence asin atan atan2 bitreverse ceil clmul copysign cos cosh ctlz ctpop cttz exp exp10 exp2 "
     "fabs floor fma fmuladd fshl fshr log log10 log2 maximum maximumnum maxnum minimum "
     "minimumnum minnum nearbyint pow rint round roundeven sadd.sat scmp sin sinh smax smin sqrt sshl.sat ssub.sat "
     "tan tanh trunc uadd.sat ucmp umax umin ushl.sat usub.sat vector.reverse",
     {isLanewise, "numbers, and a result with as many elements"}},
    {"bswap", {[](Form form) { return form.result.bits >= 16; }, "integers of 16 bits or more"}},
    {"fptosi.sat fptoui.sat", {isConversion, "float or double, and a result with as many integers"}},
    {"llrint llround",
     {[](Form form) { return isConversion(form) && form.result.bits == 64; },
      "float or double, and a result with as many elements of 64 bits"}},
    {"lrint lround",
     {[](Form form) { return isConversion(form) && form.result.bits >= 32; },
      "float or double, and a result with as many elements of 32 or 64 bits"}},
    {"ldexp",
     {[](Form form) { return isWord(form.result) && form.arguments[1].type == kInt32; },
      "a uniform float or double, and a uniform int32 exponent"}},
    {"powi", {[](Form form) { return form.arguments[1].type == kInt32; }, "a uniform int32 exponent"}},
    {"smul.fix smul.fix.sat umul.fix umul.fix.sat", {isFixedPoint, "integers, and a scale below their number of bits"}},
    {"sdiv.fix sdiv.fix.sat udiv.fix udiv.fix.sat",
     {[](Form form) { return isFixedPoint(form) && form.result.lanes == 0 && form.result.bits <= 32; },
      "uniform integers of up to 32 bits, and a scale below their number of bits"}},
    {"is.fpclass", {[](Form form) { return constantAt(form, 1) < 1024; }, "a set of classes from 0 to 1023"}},
    {"vector.reduce.and vector.reduce.or vector.reduce.xor",
     {[](Form form) { return form.result.kind == MachineType::Integer; }, "integers or bools"}},
    {"vector.reduce.add vector.reduce.mul vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin",
     {[](Form form) { return isInteger(form.result); }, "integers"}},
    {"vector.reduce.fadd vector.reduce.fmax vector.reduce.fmaximum vector.reduce.fmin vector.reduce.fminimum "
     "vector.reduce.fmul",
     {[](Form form) { return form.result.kind == MachineType::Float; }, "floating-point numbers"}},
    {"experimental.vector.compress stepvector",
     {[](Form form) {
          return isInteger(form.result) && form.result.lanes > 1 && llvm::isPowerOf2_32(form.result.lanes);
      },
      "a vector of integers whose length is 2, 4, 8 or another power of two"}},
    {"vector.splice.left vector.splice.right",
     {[](Form form) { return isNumber(form.result) && constantAt(form, 2) < form.result.lanes; },
      "vectors of numbers, and an offset below their length"}},
    {"vector.extract",
     {[](Form form) { return isPiece(form.result, form.arguments[0].type, constantAt(form, 1)); },
      "a result that is one of the equal pieces of a vector of numbers"}},
    {"vector.insert",
     {[](Form form) { return isPiece(form.arguments[1].type, form.result, constantAt(form, 2)); },
      "a second argument that replaces one of the equal pieces of a vector of numbers"}},
    {"matrix.transpose",
     {[](Form form) {
          return !form.arguments[1].constant || !form.arguments[2].constant ||
                 constantAt(form, 1) * constantAt(form, 2) == form.result.lanes;
      },
      "rows and columns whose product is the vector's length"}},
    {"masked.expandload masked.gather masked.load",
     {[](Form form) { return form.result.bits > 1; }, "elements that are not bools"}},
    {"masked.compressstore masked.scatter masked.store",
     {[](Form form) { return form.arguments[0].type.bits > 1; }, "elements that are not bools"}},
    {"memcpy memmove memset",
     {[](Form form) { return isWord(form.arguments[2].type); }, "a uniform length of 32 or 64 bits"}},
    {"prefetch",
     {[](Form form) { return constantAt(form, 1) <= 1 && constantAt(form, 2) <= 3 && constantAt(form, 3) == 1; },
      "0 to read or 1 to write, a locality from 0 to 3, and 1 for the data cache"}},
};

} // namespace

const IntrinsicRule *ruleForGenericIntrinsic(llvm::StringRef name) {
    for (const auto &[names, rule] : kRules)
        if (llvm::is_contained(llvm::split(names, ' '), name))
            return &rule;
    return nullptr;
}

} // namespace weft
