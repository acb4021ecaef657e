// The places and values of expressions. What the language leaves undefined is a failure here.
#include "builtins/builtins.h"
#include "frontend/check/arithmetic.h"
#include "frontend/check/evaluation/interpreter.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::checking {

using llvm::cast;

namespace {

WEFT_DIAGNOSTIC(LanesDiffer, Note, "this value differs between the lanes");
WEFT_DIAGNOSTIC(IndexOutOfBounds, Note, "index {0} is outside the {1} elements that there are", std::int64_t,
                std::uint64_t);
WEFT_DIAGNOSTIC(DividesByZero, Note, "this divides {0} by zero", std::string);
WEFT_DIAGNOSTIC(ShiftsTooFar, Note, "this shifts by {0} bits, which is out of range for {1}", std::string,
                llvm::StringRef);
WEFT_DIAGNOSTIC(Overflows, Note, "this operation on {0} and {1} overflows {2}", std::string, std::string,
                llvm::StringRef);
WEFT_DIAGNOSTIC(ConversionOverflows, Note, "{0} is out of range for a conversion to {1}", std::string, llvm::StringRef);
WEFT_DIAGNOSTIC(UnrelatedPointers, Note, "these pointers are to different objects");

/// Whether the first lane of what a pointer to `from` reaches is that of what a pointer to `to` would.
bool keepsLanes(TypeTable &types, const Type *from, const Type *to) {
    auto isVarying = [](const Type *type) { return type->isVarying(); };
    auto hasLanes = [&](const Type *type) { return type->isVarying() || findMember(types, type, isVarying); };
    if (isSameIgnoringConst(from, to) || (!hasLanes(from) && !hasLanes(to)))
        return true;
    return isArithmetic(from) && isArithmetic(to) && from->variability == to->variability &&
           bytesOf(from->scalar) == bytesOf(to->scalar);
}

} // namespace

Interpreter::Location Interpreter::place(const Place &expr) {
    const llvm::SaveAndRestore deeper(nesting, nesting + 1);
    const llvm::SaveAndRestore here(position, expr.location.isValid() ? expr.location : position);
    if (expr.type->isSoa())
        refuse("the use of a matrix or an 'soa' type");
    if (!spend(1))
        return {0, expr.type};
    switch (expr.kind) {
    case ExprKind::VariableRef:
        return locate(*cast<VariableRef>(expr).variable);
    case ExprKind::Deref:
        return {simple(*cast<Deref>(expr).pointer), expr.type};
    case ExprKind::Member:
        return partOf(place(*cast<Member>(expr).base), cast<Member>(expr).field);
    case ExprKind::Index: {
        const Location base = place(*cast<Index>(expr).base);
        const std::int64_t index = integer(*cast<Index>(expr).index);
        // The address just past the end may be taken.
        const std::uint64_t count = base.type->count;
        if (count != 0 && static_cast<std::uint64_t>(index) >= count + (&expr == addressed))
            fail(IndexOutOfBounds, index, count);
        return partOf(base, index);
    }
    case ExprKind::Elements: {
        Location vector = place(*cast<Elements>(expr).base);
        vector.elements = cast<Elements>(expr).elements;
        return vector;
    }
    case ExprKind::Temporary: {
        const Location object = allocateInFrame(expr, expr.type);
        initialise(object, *cast<Temporary>(expr).value);
        return object;
    }
    default:
        llvm_unreachable("not a place");
    }
}

Interpreter::Value Interpreter::value(const Expr &expr) {
    const llvm::SaveAndRestore deeper(nesting, nesting + 1);
    const llvm::SaveAndRestore here(position, expr.location.isValid() ? expr.location : position);
    const std::uint64_t count = expr.type->kind == Type::Vector ? expr.type->count : 1;
    Value result = spend(count) ? compute(expr) : Value();
    result.resize(count);
    return result;
}

std::int64_t Interpreter::integer(const Expr &expr) {
    return integerOf(simple(expr), expr.type->scalar);
}

void Interpreter::discard(const Expr &expr) {
    if (const auto *unread = llvm::dyn_cast<Place>(&expr))
        place(*unread);
    else
        value(expr);
}

Interpreter::Value Interpreter::compute(const Expr &expr) {
    switch (expr.kind) {
    case ExprKind::Constant:
        if (!commonValue(&expr))
            fail(LanesDiffer);
        else if (!isArithmetic(expr.type) && commonValue(&expr) != 0)
            refuse("converting between an address and a number");
        return {cast<Constant>(expr).lanes.front()};
    case ExprKind::Load:
        return load(place(*cast<Load>(expr).place), expr);
    case ExprKind::AddressOf: {
        const llvm::SaveAndRestore operand(addressed, cast<AddressOf>(expr).place);
        return {place(*addressed).pointer};
    }
    case ExprKind::FunctionAddress: {
        const Function *function = cast<FunctionAddress>(expr).function;
        Pointer &pointer = outside[function];
        return {pointer ? pointer : pointer = addObject({.function = function})};
    }
    case ExprKind::Convert:
        return convert(cast<Convert>(expr));
    case ExprKind::Unary:
        return llvm::map_to_vector<1>(value(*cast<Unary>(expr).operand), [&](std::uint64_t bits) {
            return computeUnary(cast<Unary>(expr).op, expr.type->scalar, bits);
        });
    case ExprKind::Binary:
        return binary(cast<Binary>(expr));
    case ExprKind::Logical: {
        const auto &logical = cast<Logical>(expr);
        return (simple(*logical.left) != 0) == logical.isAnd ? value(*logical.right) : Value{!logical.isAnd};
    }
    case ExprKind::Conditional:
        return conditional(cast<Conditional>(expr));
    case ExprKind::PointerAdd: {
        const auto &sum = cast<PointerAdd>(expr);
        const Pointer pointer = simple(*sum.pointer);
        const std::uint64_t count = integer(*sum.index);
        return {advance(pointer, sum.subtracts ? 0 - count : count, types.sizeOf(expr.type->element))};
    }
    case ExprKind::PointerDifference: {
        const auto &difference = cast<PointerDifference>(expr);
        const Pointer left = simple(*difference.left);
        const Pointer right = simple(*difference.right);
        if (llvm::Hi_32(left) != llvm::Hi_32(right))
            fail(UnrelatedPointers);
        const std::int64_t stride = types.sizeOf(difference.left->type->element);
        return {static_cast<std::uint64_t>(static_cast<std::int64_t>(left - right) / stride)};
    }
    case ExprKind::Assign: {
        const auto &assign = cast<Assign>(expr);
        const Location target = place(*assign.target);
        Value assigned = value(*assign.value);
        store(target, assigned, assign.value->type);
        return assigned;
    }
    case ExprKind::Update:
        return update(cast<Update>(expr));
    case ExprKind::UpdateInput:
        return cast<UpdateInput>(expr).isOldValue ? frames.back().updatedValue : frames.back().updateOperand;
    case ExprKind::Comma:
        discard(*cast<Comma>(expr).first);
        return value(*cast<Comma>(expr).second);
    case ExprKind::Swizzle: {
        const Value whole = value(*cast<Swizzle>(expr).operand);
        return llvm::map_to_vector<1>(cast<Swizzle>(expr).elements, [&](unsigned index) { return whole[index]; });
    }
    case ExprKind::InitList: {
        if (expr.type->isSimple()) {
            fail(LanesDiffer);
            return {};
        }
        const Location object = allocateInFrame(expr, expr.type);
        initialise(object, expr);
        return load(object, expr);
    }
    case ExprKind::Call:
        return call(expr, *cast<Call>(expr).callee, cast<Call>(expr).arguments);
    case ExprKind::IndirectCall: {
        const auto &indirect = cast<IndirectCall>(expr);
        const Object *target = objectAt(simple(*indirect.pointer));
        if (target && target->function &&
            isSameIgnoringConst(target->function->type, indirect.pointer->type->element) &&
            (expr.type->kind != Type::Struct || expr.type == target->function->type->element))
            return call(expr, *target->function, indirect.arguments);
        refuse("a call through a pointer of another type");
        return {};
    }
    case ExprKind::BuiltinCall:
        return callBuiltin(cast<BuiltinCall>(expr));
    case ExprKind::IntrinsicCall:
        return callIntrinsic(cast<IntrinsicCall>(expr));
    case ExprKind::GangValue:
        refuse("reading the mask or a task's variables");
        return {};
    case ExprKind::Launch:
    case ExprKind::Sync:
        refuse("the use of tasks");
        return {};
    case ExprKind::New:
    case ExprKind::Delete:
    case ExprKind::Alloca:
        refuse("allocating or freeing memory");
        return {};
    default:
        failSilently();
        return {};
    }
}

Interpreter::Value Interpreter::convert(const Convert &conversion) {
    const Type *from = conversion.operand->type;
    const Type *to = conversion.type;
    if (to->kind == Type::Void) {
        discard(*conversion.operand);
        return {};
    }
    Value result = value(*conversion.operand);
    if (!to->isSimple() && to->kind != Type::Vector)
        return load({result.front(), from}, conversion);
    if (from->kind == Type::Pointer || to->kind == Type::Pointer)
        return {convertPointer(result.front(), from, to)};
    for (std::uint64_t &bits : result) {
        if (!isConversionDefined(bits, from->scalar, to->scalar))
            fail(ConversionOverflows, spellNumber(bits, from->scalar), nameOf(to->scalar));
        bits = convertBits(bits, from->scalar, to->scalar);
    }
    if (to->kind == Type::Vector)
        result.resize(to->count, result.front());
    return result;
}

std::uint64_t Interpreter::convertPointer(std::uint64_t bits, const Type *from, const Type *to) {
    if (bits == 0 || to->isBool())
        return bits != 0;
    if (from->kind != to->kind)
        refuse("converting between an address and a number");
    else if (!keepsLanes(types, from->element, to->element))
        refuse("casting a pointer to or from varying data");
    return bits;
}

Interpreter::Value Interpreter::binary(const Binary &binary) {
    Value left = value(*binary.left);
    const Value right = value(*binary.right);
    for (auto [result, other] : llvm::zip_equal(left, right))
        result = operate(binary.op, binary.left->type, result, other);
    return left;
}

std::uint64_t Interpreter::operate(BinaryOp op, const Type *type, std::uint64_t left, std::uint64_t right) {
    const bool isPointer = type->kind == Type::Pointer;
    const Scalar scalar = isPointer ? Scalar::UInt64 : type->scalar;
    const std::optional<std::uint64_t> result = computeBinary(op, scalar, left, right);
    const bool wraps = (op != BinaryOp::Divide && op != BinaryOp::Remainder) &&
                       (bytesOf(scalar) < 4 || evaluator.settings.wrapSignedIntegers);
    if (!result)
        fail(DividesByZero, spellNumber(left, scalar));
    else if (isShift(op) && right >= 8 * bytesOf(scalar))
        fail(ShiftsTooFar, spellNumber(right, scalar), nameOf(scalar));
    else if (!wraps && overflows(op, scalar, left, right))
        fail(Overflows, spellNumber(left, scalar), spellNumber(right, scalar), nameOf(scalar));
    else if (isPointer && op > BinaryOp::NotEqual && llvm::Hi_32(left) != llvm::Hi_32(right))
        fail(UnrelatedPointers);
    return result.value_or(0);
}

Interpreter::Value Interpreter::conditional(const Conditional &choice) {
    const Value condition = value(*choice.condition);
    if (choice.condition->type->kind != Type::Vector)
        return value(condition.front() ? *choice.whenTrue : *choice.whenFalse);
    const Value whenTrue = value(*choice.whenTrue);
    Value result = value(*choice.whenFalse);
    for (auto [element, isTrue, chosen] : llvm::zip_equal(result, condition, whenTrue))
        element = isTrue ? chosen : element;
    return result;
}

Interpreter::Value Interpreter::update(const Update &update) {
    const Location target = place(*update.target);
    Frame &frame = frames.back();
    const llvm::SaveAndRestore operand(frame.updateOperand, update.operand ? value(*update.operand) : Value());
    const llvm::SaveAndRestore old(frame.updatedValue, load(target, update));
    const Value updated = value(*update.newValue);
    store(target, updated, update.type);
    return update.yieldsOldValue ? frame.updatedValue : updated;
}

/// Only those that the library's `constexpr` functions are made of.
Interpreter::Value Interpreter::callBuiltin(const BuiltinCall &call) {
    using enum Builtin;
    if (!llvm::is_contained({Abs, SignedClamp, UnsignedClamp, FloatClamp}, call.builtin)) {
        refuse("this operation");
        return {};
    }
    const Scalar scalar = call.type->scalar;
    const Value operands = llvm::map_to_vector<1>(call.arguments, [&](const Expr *each) { return simple(*each); });
    auto keepIf = [&](BinaryOp op, std::uint64_t kept, std::uint64_t other) {
        return computeBinary(op, scalar, kept, other) == 1 ? kept : other;
    };
    if (call.builtin != Abs)
        return {keepIf(BinaryOp::Less, keepIf(BinaryOp::Greater, operands[0], operands[1]), operands[2])};
    const bool isNegative = operands[0] >> (8 * bytesOf(scalar) - 1) != 0;
    return {isNegative ? computeUnary(UnaryOp::Negate, scalar, operands[0]) : operands[0]};
}

/// Only the counts of bits.
Interpreter::Value Interpreter::callIntrinsic(const IntrinsicCall &call) {
    if (!llvm::is_contained({"llvm.ctpop", "llvm.ctlz", "llvm.cttz"}, call.name) || !isIntegral(call.type) ||
        call.type->isBool()) {
        refuse("this operation");
        return {};
    }
    const llvm::APInt bits(8 * bytesOf(call.type->scalar), simple(*call.arguments.front()));
    return {call.name == "llvm.ctpop"  ? bits.popcount()
            : call.name == "llvm.ctlz" ? bits.countl_zero()
                                       : bits.countr_zero()};
}

} // namespace weft::checking
