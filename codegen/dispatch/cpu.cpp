// The dispatcher's test of which variants may run. It asks the CPU (CPUID), the system (XCR0, and for permission to use
// the tiles) and the user (WEFT_MAX_ISA). The bits are those of Intel's manual, volume 2, under CPUID.
#include "codegen/dispatch/object.h"

#include "builtins/libc_calls.h"
#include "builtins/x86_intrinsics.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/InlineAsm.h>

#include <array>

namespace weft {
namespace {

using llvm::Value;

/// The words that describe a machine.
enum Word : std::uint8_t { Leaf1Ecx, Leaf7Ebx, Leaf7Ecx, Leaf7Edx, Leaf71Eax, Leaf71Edx, ExtendedEcx, Xcr0, WordCount };
enum Register : std::uint8_t { Eax, Ebx, Ecx, Edx };

struct Requirement {
    llvm::StringLiteral feature;
    Word word;
    std::uint32_t bits;
};

constexpr std::uint32_t bit(unsigned index) {
    return 1U << index;
}

/// The features whose instructions weft or LLVM may choose. A variant needs all that its target has.
constexpr Requirement kRequirements[] = {
    {"sse3", Leaf1Ecx, bit(0)},
    {"ssse3", Leaf1Ecx, bit(9)},
    {"fma", Leaf1Ecx, bit(12)},
    {"cx16", Leaf1Ecx, bit(13)},
    {"sse4.1", Leaf1Ecx, bit(19)},
    {"sse4.2", Leaf1Ecx, bit(20)},
    {"movbe", Leaf1Ecx, bit(22)},
    {"popcnt", Leaf1Ecx, bit(23)},
    {"avx", Leaf1Ecx, bit(28)},
    {"f16c", Leaf1Ecx, bit(29)},
    {"rdrnd", Leaf1Ecx, bit(30)},
    {"bmi", Leaf7Ebx, bit(3)},
    {"avx2", Leaf7Ebx, bit(5)},
    {"bmi2", Leaf7Ebx, bit(8)},
    {"avx512f", Leaf7Ebx, bit(16)},
    {"avx512dq", Leaf7Ebx, bit(17)},
    {"avx512ifma", Leaf7Ebx, bit(21)},
    {"avx512cd", Leaf7Ebx, bit(28)},
    {"avx512bw", Leaf7Ebx, bit(30)},
    {"avx512vl", Leaf7Ebx, bit(31)},
    {"avx512vbmi", Leaf7Ecx, bit(1)},
    {"avx512vbmi2", Leaf7Ecx, bit(6)},
    {"gfni", Leaf7Ecx, bit(8)},
    {"avx512vnni", Leaf7Ecx, bit(11)},
    {"avx512bitalg", Leaf7Ecx, bit(12)},
    {"avx512vpopcntdq", Leaf7Ecx, bit(14)},
    {"amx-bf16", Leaf7Edx, bit(22)},
    {"avx512fp16", Leaf7Edx, bit(23)},
    {"amx-tile", Leaf7Edx, bit(24)},
    {"amx-int8", Leaf7Edx, bit(25)},
    {"avxvnni", Leaf71Eax, bit(4)},
    {"avx512bf16", Leaf71Eax, bit(5)},
    {"amx-fp16", Leaf71Eax, bit(21)},
    {"avxifma", Leaf71Eax, bit(23)},
    {"avxvnniint8", Leaf71Edx, bit(4)},
    {"avxneconvert", Leaf71Edx, bit(5)},
    {"avxvnniint16", Leaf71Edx, bit(10)},
    {"avx10.2", Leaf71Edx, bit(19)},
    {"egpr", Leaf71Edx, bit(21)},
    {"ndd", Leaf71Edx, bit(21)},
    {"push2pop2", Leaf71Edx, bit(21)},
    {"ppx", Leaf71Edx, bit(21)},
    {"ccmp", Leaf71Edx, bit(21)},
    {"cf", Leaf71Edx, bit(21)},
    {"nf", Leaf71Edx, bit(21)},
    {"zu", Leaf71Edx, bit(21)},
    {"lzcnt", ExtendedEcx, bit(5)},
    {"sse4a", ExtendedEcx, bit(6)},
    {"xop", ExtendedEcx, bit(11)},
    {"fma4", ExtendedEcx, bit(16)},
    {"tbm", ExtendedEcx, bit(21)},
    // The system must save the registers too.
    {"avx", Xcr0, bit(1) | bit(2)},
    {"avx512f", Xcr0, bit(5) | bit(6) | bit(7)},
    {"amx-tile", Xcr0, bit(17) | bit(18)},
    {"egpr", Xcr0, bit(19)},
    {"ndd", Xcr0, bit(19)},
    {"push2pop2", Xcr0, bit(19)},
    {"ppx", Xcr0, bit(19)},
    {"ccmp", Xcr0, bit(19)},
    {"cf", Xcr0, bit(19)},
    {"nf", Xcr0, bit(19)},
    {"zu", Xcr0, bit(19)},
};

struct CpuidBit {
    llvm::StringLiteral feature;
    unsigned leaf;
    unsigned subleaf;
    Register place;
    unsigned index;
};

/// The features whose instructions appear only where the program calls an intrinsic. Firmware and hypervisors turn some
/// of them off, so a variant needs only those that it calls for.
constexpr CpuidBit kIntrinsicFeatures[] = {
    {"pclmul", 1, 0, Ecx, 1},
    {"aes", 1, 0, Ecx, 25},
    {"xsave", 1, 0, Ecx, 27},
    {"rdrnd", 1, 0, Ecx, 30},
    {"fsgsbase", 7, 0, Ebx, 0},
    {"rtm", 7, 0, Ebx, 11},
    {"rdseed", 7, 0, Ebx, 18},
    {"clflushopt", 7, 0, Ebx, 23},
    {"clwb", 7, 0, Ebx, 24},
    {"sha", 7, 0, Ebx, 29},
    {"pku", 7, 0, Ecx, 4},
    {"waitpkg", 7, 0, Ecx, 5},
    {"vaes", 7, 0, Ecx, 9},
    {"vpclmulqdq", 7, 0, Ecx, 10},
    {"rdpid", 7, 0, Ecx, 22},
    {"movdiri", 7, 0, Ecx, 27},
    {"movdir64b", 7, 0, Ecx, 28},
    {"avx512vp2intersect", 7, 0, Edx, 8},
    {"serialize", 7, 0, Edx, 14},
    {"sha512", 7, 1, Eax, 0},
    {"sm3", 7, 1, Eax, 1},
    {"sm4", 7, 1, Eax, 2},
    {"raoint", 7, 1, Eax, 3},
    {"cmpccxadd", 7, 1, Eax, 7},
    {"movrs", 7, 1, Eax, 31},
    {"amx-complex", 7, 1, Edx, 8},
    {"xsaveopt", 0xd, 1, Eax, 0},
    {"xsavec", 0xd, 1, Eax, 1},
    {"ptwrite", 0x14, 0, Ebx, 4},
    {"amx-fp8", 0x1e, 1, Eax, 4},
    {"mwaitx", 0x80000001, 0, Ecx, 29},
    {"clzero", 0x80000008, 0, Ebx, 0},
};

/// The features that the x86 intrinsics in `module` call for.
llvm::StringSet<> featuresOfIntrinsics(const llvm::Module &module) {
    llvm::StringSet<> features;
    for (const llvm::Function &function : module)
        if (llvm::StringRef name = function.getName(); name.consume_front("llvm.x86."))
            features.insert_range(featuresForX86Intrinsic(name));
    return features;
}

constexpr std::uint32_t kOsUsesXsave = bit(27);
constexpr unsigned kFirstExtendedLeaf = 0x80000000;
constexpr unsigned kExtendedLeaf = 0x80000001;
constexpr unsigned kAvx10Leaf = 0x24;

/// Set in the saved answer, to tell "no variant" from "not asked yet".
constexpr std::uint32_t kAnswered = bit(31);

class Detector {
public:
    Detector(llvm::ArrayRef<DispatchVariant> variants, llvm::Module &module)
        : variants(variants), module(module), builder(module.getContext()) {}

    llvm::Function *emit() {
        llvm::Type *i32 = builder.getInt32Ty();
        auto *function = llvm::Function::Create(llvm::FunctionType::get(i32, false), llvm::Function::InternalLinkage,
                                                "weft.runnable_variants", module);
        function->setDoesNotThrow();
        auto *saved = new llvm::GlobalVariable(module, i32, false, llvm::GlobalValue::InternalLinkage,
                                               builder.getInt32(0), "weft.saved_variants");
        builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));

        // Threads that race here work out the same answer, so they need no lock.
        llvm::LoadInst *known = builder.CreateLoad(i32, saved);
        known->setAtomic(llvm::AtomicOrdering::Acquire);
        builder.CreateRet(replaceIf(builder.CreateIsNull(known), known, [&] {
            Value *answer = builder.CreateOr(withTilePermission(supportedVariants(userLimit())), kAnswered);
            builder.CreateStore(answer, saved)->setAtomic(llvm::AtomicOrdering::Release);
            return answer;
        }));
        return function;
    }

private:
    /// `condition ? compute() : otherwise`, with a branch.
    Value *replaceIf(Value *condition, Value *otherwise, llvm::function_ref<Value *()> compute) {
        llvm::BasicBlock *before = builder.GetInsertBlock();
        auto *then = llvm::BasicBlock::Create(module.getContext(), "", before->getParent());
        auto *after = llvm::BasicBlock::Create(module.getContext(), "", before->getParent());
        builder.CreateCondBr(condition, then, after);
        builder.SetInsertPoint(then);
        Value *computed = compute();
        llvm::BasicBlock *last = builder.CreateBr(after)->getParent();
        builder.SetInsertPoint(after);
        llvm::PHINode *result = builder.CreatePHI(otherwise->getType(), 2);
        result->addIncoming(otherwise, before);
        result->addIncoming(computed, last);
        return result;
    }

    Value *assembly(llvm::StringRef text, llvm::StringRef constraints, unsigned results,
                    llvm::ArrayRef<Value *> arguments) {
        const auto words = [&](size_t count) { return std::vector<llvm::Type *>(count, builder.getInt32Ty()); };
        auto *type = llvm::FunctionType::get(llvm::StructType::get(module.getContext(), words(results)),
                                             words(arguments.size()), false);
        return builder.CreateCall(llvm::InlineAsm::get(type, text, constraints, /*hasSideEffects=*/true), arguments);
    }

    Value *cpuid(unsigned leaf, unsigned subleaf = 0) {
        return assembly("cpuid", "={ax},={bx},={cx},={dx},{ax},{cx}", 4,
                        {builder.getInt32(leaf), builder.getInt32(subleaf)});
    }

    Value *zeroUnless(Value *condition, Value *answer) {
        return builder.CreateSelect(condition, answer, llvm::Constant::getNullValue(answer->getType()));
    }

    /// A CPU answers for a leaf that it lacks with the contents of another, so that answer is replaced with zeroes.
    Value *cpuidIfPresent(Value *lastLeaf, unsigned leaf, unsigned subleaf = 0) {
        Value *answer = cpuid(leaf, subleaf);
        return zeroUnless(builder.CreateICmpUGE(lastLeaf, builder.getInt32(leaf)), answer);
    }

    Value *hasBits(Value *word, std::uint32_t bits) {
        return builder.CreateICmpEQ(builder.CreateAnd(word, bits), builder.getInt32(bits));
    }

    Value *hasBit(const CpuidBit &wanted) {
        // The first leaf of the basic range, and of the extended one, gives the last.
        Value *lastLeaf = builder.CreateExtractValue(cpuid(wanted.leaf & kFirstExtendedLeaf), Eax);
        Value *answer = cpuidIfPresent(lastLeaf, wanted.leaf, wanted.subleaf);
        return hasBits(builder.CreateExtractValue(answer, wanted.place), bit(wanted.index));
    }

    std::array<Value *, WordCount> readWords(Value *lastLeaf) {
        std::array<Value *, WordCount> words{};
        words[Leaf1Ecx] = builder.CreateExtractValue(cpuid(1), Ecx);
        Value *leaf7 = cpuidIfPresent(lastLeaf, 7);
        words[Leaf7Ebx] = builder.CreateExtractValue(leaf7, Ebx);
        words[Leaf7Ecx] = builder.CreateExtractValue(leaf7, Ecx);
        words[Leaf7Edx] = builder.CreateExtractValue(leaf7, Edx);
        // Leaf 7 gives its last subleaf in EAX.
        Value *leaf71 = zeroUnless(builder.CreateIsNotNull(builder.CreateExtractValue(leaf7, Eax)), cpuid(7, 1));
        words[Leaf71Eax] = builder.CreateExtractValue(leaf71, Eax);
        words[Leaf71Edx] = builder.CreateExtractValue(leaf71, Edx);
        words[ExtendedEcx] = builder.CreateExtractValue(cpuid(kExtendedLeaf), Ecx);
        words[Xcr0] = replaceIf(hasBits(words[Leaf1Ecx], kOsUsesXsave), builder.getInt32(0), [&] {
            return builder.CreateExtractValue(assembly("xgetbv", "={ax},={dx},{cx}", 2, builder.getInt32(0)), 0);
        });
        return words;
    }

    /// The variants that the machine supports and whose `Isa` is at most `limit`.
    Value *supportedVariants(Value *limit) {
        Value *lastLeaf = builder.CreateExtractValue(cpuid(0), Eax);
        const std::array<Value *, WordCount> words = readWords(lastLeaf);
        Value *supported = builder.getInt32(0);
        for (const auto [index, variant] : llvm::enumerate(variants)) {
            std::array<std::uint32_t, WordCount> needed{};
            for (const Requirement &requirement : kRequirements)
                if (variant.target.has(requirement.feature))
                    needed[requirement.word] |= requirement.bits;
            Value *runs = builder.CreateICmpUGE(limit, builder.getInt32(static_cast<unsigned>(variant.target.isa)));
            for (const auto [word, bits] : llvm::zip_equal(words, needed))
                if (bits != 0)
                    runs = builder.CreateAnd(runs, hasBits(word, bits));
            const llvm::StringSet<> called = featuresOfIntrinsics(variant.module);
            for (const CpuidBit &wanted : kIntrinsicFeatures)
                if (called.contains(wanted.feature))
                    runs = builder.CreateAnd(runs, hasBit(wanted));
            if (variant.target.has("avx10.2")) {
                Value *version = builder.CreateExtractValue(cpuidIfPresent(lastLeaf, kAvx10Leaf), Ebx);
                runs = builder.CreateAnd(runs,
                                         builder.CreateICmpUGE(builder.CreateAnd(version, 0xff), builder.getInt32(2)));
            }
            supported = builder.CreateSelect(runs, builder.CreateOr(supported, bit(index)), supported);
        }
        return supported;
    }

    /// Asks Linux for the tiles if a supported variant would use them, and drops those variants if it refuses.
    Value *withTilePermission(Value *supported) {
        Value *usingTiles = builder.getInt32(0);
        for (const auto [index, variant] : llvm::enumerate(variants))
            usingTiles =
                builder.CreateOr(usingTiles, builder.CreateSelect(emitMayUseTiles(builder, variant),
                                                                  builder.getInt32(bit(index)), builder.getInt32(0)));
        if (usingTiles == builder.getInt32(0))
            return supported;
        return replaceIf(builder.CreateIsNotNull(builder.CreateAnd(supported, usingTiles)), supported, [&] {
            return builder.CreateSelect(emitTileRequest(builder), supported,
                                        builder.CreateAnd(supported, builder.CreateNot(usingTiles)));
        });
    }

    /// The highest `Isa` that WEFT_MAX_ISA allows. A value that names none stops the program.
    Value *userLimit() {
        Value *none = builder.getInt32(~0U);
        Value *found = callC(builder, "getenv", builder.getPtrTy(), builder.CreateGlobalString("WEFT_MAX_ISA"));
        Value *text = builder.CreateSelect(builder.CreateIsNull(found), builder.CreateGlobalString(""), found);
        return replaceIf(builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), text)), none, [&] {
            llvm::MapVector<llvm::StringRef, Isa> names;
            for (const InstructionSet &set : instructionSets()) {
                names[set.name] = set.isa;
                names[set.suffix] = set.isa;
            }
            Value *limit = none;
            for (const auto &[name, isa] : names) {
                Value *order = callC(builder, "strcmp", builder.getInt32Ty(), {text, builder.CreateGlobalString(name)});
                limit = builder.CreateSelect(builder.CreateIsNull(order), builder.getInt32(static_cast<unsigned>(isa)),
                                             limit);
            }
            return replaceIf(builder.CreateICmpEQ(limit, none), limit, [&] {
                emitAbort(builder, "weft: WEFT_MAX_ISA is '%s', which is none of: " + llvm::join(names.keys(), ", "),
                          text);
                return none;
            });
        });
    }

    llvm::ArrayRef<DispatchVariant> variants;
    llvm::Module &module;
    llvm::IRBuilder<> builder;
};

} // namespace

llvm::Function *emitRunnableVariants(llvm::ArrayRef<DispatchVariant> variants, llvm::Module &module) {
    return Detector(variants, module).emit();
}

} // namespace weft
