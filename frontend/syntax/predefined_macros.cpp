// The macros that describe the language, the target and the options.
#include "frontend/syntax/predefined_macros.h"

#include <clang/Basic/MacroBuilder.h>
#include <llvm/Config/llvm-config.h>

namespace weft::syntax {
namespace {

constexpr llvm::StringLiteral kFixedMacros = R"(#define ISPC 1
#define ISPC_MAJOR_VERSION 1
#define ISPC_MINOR_VERSION 31
#define ISPC_POINTER_SIZE 64
#define ISPC_UINT_IS_DEFINED 1
#define ISPC_ATTRIBUTE_SUPPORTED 1
#define ISPC_FP64_SUPPORTED 1
#define ISPC_TARGET_HAS_FP64_SUPPORT 1
#define __WEFT__ 1
#define PI 3.1415926535
#define INT8_MAX (127)
#define INT16_MAX (32767)
#define INT32_MAX (2147483647L)
#define INT64_MAX (9223372036854775807LL)
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX (255U)
#define UINT16_MAX (65535U)
#define UINT32_MAX (4294967295UL)
#define UINT64_MAX (18446744073709551615ULL)
#define F16_MIN (0x1p-14F16)
#define F16_MAX (0x1.ffcp15F16)
#define FLT_MIN (0x1p-126F)
#define FLT_MAX (0x1.fffffep127F)
#define DBL_MIN (0x1p-1022D)
#define DBL_MAX (0x1.fffffffffffffp1023D)
#define alloca(x) __alloca(x)
)";

/// A macro that is 1 if the target has an LLVM feature.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> kFeatureMacros[] = {
    {"ISPC_TARGET_HAS_HALF", "f16c"},
    {"ISPC_TARGET_HAS_RAND", "rdrnd"},
    {"ISPC_TARGET_HAS_CONFLICT_DETECTION", "avx512cd"},
    {"ISPC_TARGET_HAS_INTEL_VNNI_INT8", "avxvnniint8"},
    {"ISPC_TARGET_HAS_INTEL_VNNI_INT16", "avxvnniint16"},
    {"ISPC_TARGET_HAS_HALF_FULL_SUPPORT", "avx512fp16"},
    {"ISPC_TARGET_HAS_FP16_SUPPORT", "avx512fp16"},
    {"ISPC_FP16_SUPPORTED", "avx512fp16"},
    {"ISPC_TARGET_HAS_AMX_TILE", "amx-tile"},
    {"ISPC_TARGET_HAS_AMX_INT8", "amx-int8"},
    {"ISPC_TARGET_HAS_AMX_BF16", "amx-bf16"},
    {"ISPC_TARGET_HAS_AMX_FP16", "amx-fp16"},
};

void defineIf(clang::MacroBuilder &macros, bool condition, llvm::StringRef name) {
    if (condition)
        macros.defineMacro(name);
}

void describeTarget(clang::MacroBuilder &macros, const Target &target) {
    const unsigned elementBits = target.maskBits == 1 ? std::min(32U, 512 / target.width) : target.maskBits;
    macros.defineMacro("ISPC_TARGET_" + target.suffix().upper());
    macros.defineMacro("TARGET_WIDTH", llvm::Twine(target.width));
    macros.defineMacro("TARGET_ELEMENT_WIDTH", llvm::Twine(elementBits / 8));
    macros.defineMacro("ISPC_MASK_BITS", llvm::Twine(target.maskBits));
    for (const auto &[name, feature] : kFeatureMacros)
        defineIf(macros, target.has(feature), name);
    defineIf(macros, target.has("avxvnni") || target.has("avx512vnni"), "ISPC_TARGET_HAS_INTEL_VNNI");
    for (const char *name : {"ISPC_TARGET_HAS_RCPD", "ISPC_TARGET_HAS_RSQRTD"})
        defineIf(macros, target.has("avx512f") && target.width <= 16, name);
}

void describeSettings(clang::MacroBuilder &macros, const Settings &settings) {
    macros.defineMacro("assert(x)", settings.assertions ? "__assert(#x, x)" : "");
    defineIf(macros, !settings.assertions, "ISPC_ASSERTS_DISABLED");
    defineIf(macros, settings.forceAlignedMemory, "ISPC_FORCE_ALIGNED_MEMORY");
    defineIf(macros, settings.llvmIntrinsics, "ISPC_LLVM_INTRINSICS_ENABLED");
    defineIf(macros, settings.standardLibrary, "ISPC_INCLUDE_STDLIB");
}

} // namespace

std::string predefinedMacros(const Target &target, const Settings &settings, llvm::ArrayRef<std::string> definitions) {
    std::string text = kFixedMacros.str();
    llvm::raw_string_ostream out(text);
    clang::MacroBuilder macros(out);
    macros.defineMacro("LLVM_VERSION_MAJOR", llvm::Twine(LLVM_VERSION_MAJOR));
    macros.defineMacro("LLVM_VERSION_MINOR", llvm::Twine(LLVM_VERSION_MINOR));
    describeTarget(macros, target);
    describeSettings(macros, settings);

    macros.append("# 1 \"<command line>\" 1");
    for (const llvm::StringRef definition : definitions) {
        const auto [name, value] = definition.take_until([](char c) { return c == '\n' || c == '\r'; }).split('=');
        // The second line break is for a value that ends in a backslash.
        macros.defineMacro(name, (definition.contains('=') ? value : "1") + "\n");
    }
    macros.append("# 1 \"<built-in>\" 2");
    return text;
}

} // namespace weft::syntax
