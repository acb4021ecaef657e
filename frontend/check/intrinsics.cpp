// Calls of LLVM's intrinsics, such as `@llvm.sqrt(x)`.
#include "target/intrinsics.h"
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(IntrinsicsDisabled, Error, "calling '@{0}' needs --enable-llvm-intrinsics", StringRef);
WEFT_DIAGNOSTIC(InvalidIntrinsic, Error, "{0}", std::string);
WEFT_DIAGNOSTIC(IntrinsicType, Error, "'@{0}' {1} a type that has no counterpart between ISPC and LLVM", StringRef,
                StringRef);
WEFT_DIAGNOSTIC(IntrinsicNeedsConstant, Error, "this argument of '@{0}' must be a constant", StringRef);

std::optional<MachineType> machineTypeOf(const Type *type, unsigned width) {
    bool isVector = type->kind == Type::Vector;
    if (isVector ? type->isVarying() : !type->isSimple())
        return std::nullopt;
    unsigned lanes = isVector ? type->count : type->isVarying() ? width : 0;
    if (type->kind == Type::Pointer)
        return MachineType{MachineType::Pointer, 64, lanes};
    bool isFloat = isFloating(type->scalar) && type->scalar != Scalar::BFloat16;
    return MachineType{isFloat ? MachineType::Float : MachineType::Integer,
                       type->scalar == Scalar::Bool ? 1 : 8 * bytesOf(type->scalar), lanes};
}

/// The type of the language for `machine`, or null. A vector of the gang's width is varying, unless `prefersVector`.
const Type *typeFor(Checker &checker, const MachineType &machine, bool prefersVector) {
    if (machine.kind == MachineType::Void)
        return checker.types.voidType();
    bool isVarying = machine.lanes == checker.target.width && !prefersVector;
    bool isVector = machine.lanes != 0 && !isVarying;
    Variability variability = isVarying ? Variability::Varying : Variability::Uniform;
    if (machine.kind == MachineType::Pointer)
        return isVector ? nullptr : checker.types.pointerTo(checker.types.voidType(), variability);
    using enum Scalar;
    for (Scalar scalar : {Bool, Int8, Int16, Int32, Int64, Float16, Float, Double}) {
        const Type *number = checker.types.number(scalar, variability);
        MachineType own = *machineTypeOf(number, machine.lanes);
        if (own.kind == machine.kind && own.bits == machine.bits)
            return isVector ? checker.types.vectorOf(number, machine.lanes) : number;
    }
    return nullptr;
}

const Expr *pass(Checker &checker, StringRef name, const Expr *argument,
                 const IntrinsicSignature::Parameter &parameter) {
    if (machineTypeOf(argument->type, checker.target.width) != parameter.type) {
        const Type *type = typeFor(checker, parameter.type, argument->type->kind == Type::Vector);
        if (!type)
            return checker.fail(argument->location, IntrinsicType, name, "takes");
        if (type->kind == Type::Pointer && argument->type->kind == Type::Pointer)
            type = checker.types.withVariability(argument->type, type->variability);
        argument = checker.convert(argument, type);
    }
    if (parameter.mustBeConstant && !isError(argument) && !isa<Constant>(argument))
        return checker.fail(argument->location, IntrinsicNeedsConstant, name);
    return argument;
}

} // namespace

const Expr *Checker::checkIntrinsicCall(const syntax::IntrinsicCall &written) {
    if (!settings.llvmIntrinsics && !names.isInLibrary())
        return fail(written.location, IntrinsicsDisabled, written.name);

    std::vector<const Expr *> arguments;
    llvm::SmallVector<IntrinsicArgument> described;
    for (const syntax::Expr *each : written.arguments) {
        const Expr *argument = arguments.emplace_back(checkValue(*each));
        if (isError(argument))
            return invalid();
        std::optional<MachineType> machine = machineTypeOf(argument->type, target.width);
        if (!machine)
            return fail(each->location, IntrinsicType, written.name, "is given");
        const auto *constant = dyn_cast<Constant>(argument);
        described.push_back({*machine, constant ? std::optional(constant->lanes.front()) : std::nullopt});
    }
    llvm::Expected<IntrinsicSignature> signature = resolveIntrinsic(written.name, described, target);
    if (!signature)
        return fail(written.location, InvalidIntrinsic, llvm::toString(signature.takeError()));

    auto isVector = [](const Expr *argument) { return argument->type->kind == Type::Vector; };
    auto isVarying = [](const Expr *argument) { return argument->type->isVarying(); };
    const Type *result =
        typeFor(*this, signature->result, llvm::any_of(arguments, isVector) && llvm::none_of(arguments, isVarying));
    if (!result)
        return fail(written.location, IntrinsicType, written.name, "returns");
    auto *call = make<IntrinsicCall>(written.location, result);
    call->name = written.name;
    for (auto [argument, parameter] : llvm::zip_equal(arguments, signature->parameters))
        call->arguments.push_back(pass(*this, written.name, argument, parameter));
    return call;
}

} // namespace weft::checking
