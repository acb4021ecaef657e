#include "target/intrinsics.h"

#include "target/generic_intrinsics.h"
#include "target/x86/intrinsics.h"

#include <llvm/IR/Attributes.h>
#include <llvm/IR/DerivedTypes.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/FormatVariadic.h>

namespace weft {
namespace {

template <typename... Args> llvm::Error refusal(const char *format, const Args &...args) {
    return llvm::createStringError(llvm::formatv(format, args...).str());
}

llvm::Type *toLlvm(MachineType type, llvm::LLVMContext &context) {
    llvm::Type *element = nullptr;
    switch (type.kind) {
    case MachineType::Void:
        return llvm::Type::getVoidTy(context);
    case MachineType::Integer:
        element = llvm::IntegerType::get(context, type.bits);
        break;
    case MachineType::Float:
        element = type.bits == 16   ? llvm::Type::getHalfTy(context)
                  : type.bits == 32 ? llvm::Type::getFloatTy(context)
                                    : llvm::Type::getDoubleTy(context);
        break;
    case MachineType::Pointer:
        element = llvm::PointerType::getUnqual(context);
        break;
    }
    return type.lanes ? llvm::FixedVectorType::get(element, type.lanes) : element;
}

bool isIntegerSize(unsigned bits) {
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, bits);
}

std::optional<MachineType> fromLlvm(llvm::Type *type) {
    if (type->isVoidTy())
        return MachineType{};
    auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    const unsigned lanes = vector ? vector->getNumElements() : 0;
    llvm::Type *element = vector ? vector->getElementType() : type;
    if (element->isPointerTy())
        return MachineType{MachineType::Pointer, 64, lanes};
    if (element->isIntegerTy() && isIntegerSize(element->getIntegerBitWidth()))
        return MachineType{MachineType::Integer, element->getIntegerBitWidth(), lanes};
    if (element->isHalfTy() || element->isFloatTy() || element->isDoubleTy())
        return MachineType{MachineType::Float, element->getScalarSizeInBits(), lanes};
    return std::nullopt;
}

/// Reads one part of a mangled name, such as "v8f32" or "i64".
std::optional<MachineType> parseSuffix(llvm::StringRef text) {
    MachineType type;
    if (text.consume_front("v") && (text.consumeInteger(10, type.lanes) || type.lanes > 1024))
        return std::nullopt;
    type.kind = text.starts_with("i") ? MachineType::Integer : MachineType::Float;
    if (!(text.consume_front("i") || text.consume_front("f")) || text.getAsInteger(10, type.bits))
        return std::nullopt;
    const bool exists = isIntegerSize(type.bits) && (type.kind == MachineType::Integer || type.bits >= 16);
    return exists ? std::optional(type) : std::nullopt;
}

/// An overloaded intrinsic may overload its result too, so try those that its name and its arguments suggest.
llvm::FunctionType *deduceType(llvm::Intrinsic::ID id, llvm::StringRef name,
                               llvm::ArrayRef<IntrinsicArgument> arguments, llvm::LLVMContext &context) {
    llvm::SmallVector<MachineType> results;
    const llvm::StringRef suffixes = name.substr(llvm::Intrinsic::getBaseName(id).size() + 1);
    if (const std::optional<MachineType> named = parseSuffix(suffixes.split('.').first))
        results.push_back(*named);
    llvm::SmallVector<llvm::Type *> parameters;
    for (const auto &[argument, constant] : arguments) {
        parameters.push_back(toLlvm(argument, context));
        results.append({argument,
                        {argument.kind, argument.bits, 0},
                        {MachineType::Integer, 64, argument.lanes},
                        {MachineType::Integer, 1, argument.lanes}});
    }
    results.append({{}, {MachineType::Integer, 32, 0}, {MachineType::Integer, 64, 0}, {MachineType::Pointer, 64, 0}});

    for (const MachineType &result : results) {
        auto *type = llvm::FunctionType::get(toLlvm(result, context), parameters, /*isVarArg=*/false);
        llvm::SmallVector<llvm::Type *> overloads;
        if (llvm::Intrinsic::getIntrinsicSignature(id, type, overloads))
            return type;
    }
    return nullptr;
}

const IntrinsicRule *ruleFor(llvm::Intrinsic::ID id) {
    return ruleForGenericIntrinsic(llvm::Intrinsic::getBaseName(id).split('.').second);
}

llvm::Error checkAvailable(llvm::Intrinsic::ID id, llvm::StringRef name, const Target &target) {
    if (!llvm::Intrinsic::isTargetIntrinsic(id))
        return ruleFor(id) ? llvm::Error::success() : refusal("weft does not support '@{0}'", name);
    // The name may go on with the types of one form.
    llvm::StringRef rest = llvm::Intrinsic::getBaseName(id);
    if (!rest.consume_front("llvm.x86."))
        return refusal("'@{0}' is not an x86 intrinsic", name);
    const llvm::SmallVector<llvm::StringRef> features = featuresForX86Intrinsic(rest);
    if (features.empty())
        return refusal("weft does not support '@{0}'", name);
    if (llvm::none_of(features, [&](llvm::StringRef feature) { return target.has(feature); }))
        return refusal("'@{0}' needs {1}, which target {2} does not have", name, features.front(), target.name);
    return llvm::Error::success();
}

} // namespace

llvm::Expected<IntrinsicSignature> resolveIntrinsic(llvm::StringRef name, llvm::ArrayRef<IntrinsicArgument> arguments,
                                                    const Target &target) {
    const llvm::Intrinsic::ID id =
        name.starts_with("llvm.") ? llvm::Intrinsic::lookupIntrinsicID(name) : llvm::Intrinsic::not_intrinsic;
    if (id == llvm::Intrinsic::not_intrinsic)
        return refusal("there is no intrinsic named '@{0}'", name);
    if (llvm::Error error = checkAvailable(id, name, target))
        return error;

    llvm::LLVMContext context;
    llvm::FunctionType *type = llvm::Intrinsic::isOverloaded(id) ? deduceType(id, name, arguments, context)
                                                                 : llvm::Intrinsic::getType(context, id);
    if (!type)
        return refusal("no form of '@{0}' takes these arguments", name);
    if (type->getNumParams() != arguments.size())
        return refusal("'@{0}' takes {1} arguments, not {2}", name, type->getNumParams(), arguments.size());
    if (type->isVarArg() || !llvm::all_of(type->subtypes(), [](llvm::Type *part) { return fromLlvm(part); }))
        return refusal("'@{0}' uses a type that the language does not have", name);
    const auto isTooWide = [&](llvm::Type *part) { return part->getPrimitiveSizeInBits() > target.vectorBits(); };
    if (llvm::Intrinsic::isTargetIntrinsic(id) && llvm::any_of(type->subtypes(), isTooWide))
        return refusal("'@{0}' needs wider registers than the {1}-bit ones of target {2}", name, target.vectorBits(),
                       target.name);

    const llvm::AttributeList attributes = llvm::Intrinsic::getAttributes(context, id, type);
    IntrinsicSignature signature{*fromLlvm(type->getReturnType()), {}};
    if (const IntrinsicRule *rule = ruleFor(id); rule && !rule->holds({signature.result, arguments}))
        return refusal("'@{0}' needs {1}", name, rule->needs);
    for (auto [index, parameter] : llvm::enumerate(type->params()))
        signature.parameters.push_back({*fromLlvm(parameter), attributes.hasParamAttr(index, llvm::Attribute::ImmArg)});
    return signature;
}

} // namespace weft
