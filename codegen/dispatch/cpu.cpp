// The dispatcher's test of which variants may run. It asks the CPU (CPUID), the system (XCR0, and for permission to use
// the tiles) and the user (WEFT_MAX_ISA).
#include "codegen/dispatch/object.h"

#include "target/libc_calls.h"
#include "target/x86/cpuid.h"
#include "target/x86/intrinsics.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/InlineAsm.h>

#include <array>

namespace weft {
namespace {

using llvm::Value;

using namespace x86;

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
