// What is known of objects before the program runs: the parts of `const` variables, and static initializers.
#include "frontend/check/arithmetic.h"
#include "frontend/check/folder.h"

namespace weft::checking {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

namespace {

/// An element or a member of an aggregate's initializer, or null if it is not a list.
const Expr *partOf(Folder &fold, const Expr *whole, std::uint64_t index, const Type *type) {
    const auto *list = llvm::dyn_cast_if_present<InitList>(whole);
    if (!list)
        return nullptr;
    // Another member of a union has to be read from its bytes.
    if (isUnion(list->type) && !list->elements.empty())
        return index == list->unionMember ? list->elements.front() : nullptr;
    if (index < list->elements.size())
        return list->elements[index];
    return fold.zero(type, list->location);
}

/// Rewrites an initializer so that it needs no code.
class StaticValues {
public:
    explicit StaticValues(Folder &fold) : fold(fold) {}

    const Expr *of(const Expr *expr) {
        if (!expr)
            return nullptr;
        switch (expr->kind) {
        case ExprKind::Constant:
        case ExprKind::FunctionAddress:
            return expr;
        case ExprKind::InitList:
            return ofList(*cast<InitList>(expr));
        case ExprKind::Load:
            return of(fold.initializerOf(cast<Load>(expr)->place));
        case ExprKind::AddressOf:
            return ofAddress(*cast<AddressOf>(expr));
        case ExprKind::PointerAdd:
            return ofOffset(*cast<PointerAdd>(expr));
        case ExprKind::Convert:
            return converted(of(cast<Convert>(expr)->operand), expr->type);
        default:
            return expr->type->kind == Type::Vector ? ofVectorOperation(expr) : nullptr;
        }
    }

private:
    const Expr *listOf(const Type *type, SourceLocation location, std::uint64_t count,
                       llvm::function_ref<const Expr *(std::uint64_t)> elementAt, unsigned unionMember = 0) {
        auto *list = fold.make<InitList>(location, type);
        list->unionMember = unionMember;
        for (std::uint64_t index = 0; index < count; ++index)
            if (!list->elements.emplace_back(elementAt(index)))
                return nullptr;
        return list;
    }

    const Expr *ofList(const InitList &list) {
        return listOf(
            list.type, list.location, list.elements.size(),
            [&](std::uint64_t index) { return of(list.elements[index]); }, list.unionMember);
    }

    static bool isFixed(const Place *place) {
        if (const auto *member = dyn_cast<Member>(place))
            return !place->hasVaryingAddress && isFixed(member->base);
        if (const auto *element = dyn_cast<Index>(place))
            return !place->hasVaryingAddress && isa<Constant>(element->index) && isFixed(element->base);
        const auto *reference = dyn_cast<VariableRef>(place);
        return reference && reference->variable->storage != Variable::Automatic;
    }

    const Expr *ofAddress(const AddressOf &address) {
        if (const auto *deref = dyn_cast<Deref>(address.place); deref && address.type->kind == Type::Pointer)
            return converted(of(deref->pointer), address.type);
        return isFixed(address.place) ? &address : nullptr;
    }

    const Expr *ofOffset(const PointerAdd &sum) {
        const Expr *pointer = of(sum.pointer);
        if (!pointer || !isa<Constant>(sum.index) || sum.index->type->isVarying())
            return nullptr;
        return fold.pointerAdd(pointer, sum.index, sum.subtracts, sum.location);
    }

    const Expr *converted(const Expr *operand, const Type *to) {
        if (!operand)
            return nullptr;
        to = fold.types.withConst(to, false);
        if (operand->type == to)
            return operand;
        const auto *list = dyn_cast<InitList>(operand);
        if (to->isSimple()) {
            const Expr *result = list ? nullptr : fold.convert(operand, to);
            bool holdsAddress = to->kind == Type::Pointer || (isIntegral(to) && bytesOf(to->scalar) == 8);
            return result && (holdsAddress || isa<Constant>(result)) ? result : nullptr;
        }
        const unsigned first = list ? list->unionMember : 0;
        const auto elementAt = [&](std::uint64_t index) {
            return converted(to->kind == Type::Vector && operand->type->isSimple() ? operand : list->elements[index],
                             to->kind == Type::Struct ? fold.types.fieldType(to, first + index) : to->element);
        };
        return listOf(to, operand->location, list ? list->elements.size() : to->count, elementAt, first);
    }

    const Expr *ofVectorOperation(const Expr *expr) {
        auto elementsOf = [&](const Expr *operand) {
            return [this, whole = of(operand), type = operand->type->element](std::uint64_t index) {
                const Expr *element = partOf(fold, whole, index, type);
                return element ? element : fold.invalid();
            };
        };
        auto each = [&](auto operation) {
            return listOf(expr->type, expr->location, expr->type->count,
                          [&](std::uint64_t index) -> const Expr * { return dyn_cast<Constant>(operation(index)); });
        };
        if (const auto *swizzle = dyn_cast<Swizzle>(expr))
            return each([&, at = elementsOf(swizzle->operand)](auto index) { return at(swizzle->elements[index]); });
        if (const auto *unary = dyn_cast<Unary>(expr))
            return each([&, at = elementsOf(unary->operand)](auto index) {
                return fold.unary(unary->op, at(index), expr->location);
            });
        if (const auto *binary = dyn_cast<Binary>(expr))
            return each([&, left = elementsOf(binary->left), right = elementsOf(binary->right)](auto index) {
                return fold.binary(binary->op, left(index), right(index), expr->location);
            });
        return nullptr;
    }

    Folder &fold;
};

} // namespace

const Expr *Folder::initializerOf(const Place *place) {
    if (place->hasVaryingAddress || place->type->isSoa())
        return nullptr;
    if (const auto *reference = dyn_cast<VariableRef>(place))
        return reference->type->isConst ? reference->variable->initializer : nullptr;
    if (const auto *member = dyn_cast<Member>(place))
        return partOf(*this, initializerOf(member->base), member->field, place->type);
    const auto *element = dyn_cast<Index>(place);
    std::optional<std::uint64_t> index = element ? commonValue(element->index) : std::nullopt;
    if (!index || std::uint64_t(integerOf(*index, element->index->type->scalar)) >= element->base->type->count)
        return nullptr;
    return partOf(*this, initializerOf(element->base), *index, place->type);
}

const Expr *Folder::staticValue(const Expr *expr) {
    return StaticValues(*this).of(expr);
}

const Expr *Folder::asUniform(const Expr *value, const Type *type) {
    type = types.withConst(type, false);
    if (value->type == type)
        return value;
    if (const auto *conversion = dyn_cast<Convert>(value)) {
        const Expr *operand =
            asUniform(conversion->operand, types.withVariability(conversion->operand->type, Variability::Uniform));
        return operand ? convert(operand, type) : nullptr;
    }
    if (const std::optional<std::uint64_t> bits = commonValue(value))
        return constant(type, *bits, value->location);
    const auto *list = dyn_cast<InitList>(value);
    if (!list || type->isSimple())
        return nullptr;
    auto *result = make<InitList>(list->location, type);
    result->unionMember = list->unionMember;
    for (const auto [index, element] : llvm::enumerate(list->elements))
        if (!result->elements.emplace_back(asUniform(element, type->kind == Type::Struct
                                                                  ? types.fieldType(type, list->unionMember + index)
                                                                  : type->element)))
            return nullptr;
    return result;
}

} // namespace weft::checking
