// `sizeof`, `alignof` and `offsetof`.
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(SizeOfBitField, Error, "'{0}' cannot apply to a bit-field", StringRef);
WEFT_DIAGNOSTIC(NoSuchPart, Error, "'offsetof' cannot find {0} in a '{1}'", StringRef, const Type *);

/// The type whose size `sizeof operand` gives.
const Type *measuredType(Checker &checker, const syntax::Expr &written) {
    std::optional<llvm::SaveAndRestore<bool>> unevaluated;
    if (checker.body)
        unevaluated.emplace(checker.body->unset.isUnevaluated, true);
    const Expr *operand = checker.discard(checker.checkExpr(written));
    if (bitFieldOf(operand))
        return checker.fail(written.location, SizeOfBitField, "sizeof")->type;
    if (operand->type->kind != Type::Array && !isa<VariableRef>(operand))
        return checker.valueType(operand);
    // An array at a varying address has elements of the size that reading them gives.
    const auto *place = dyn_cast<Place>(operand);
    return place && place->hasVaryingAddress ? checker.types.withVariability(operand->type, Variability::Varying)
                                             : operand->type;
}

/// A part of an object, which has the error type after an error.
struct Located {
    const Type *type = nullptr;
    std::uint64_t offset = 0;
};

Located locateMember(Checker &checker, Located part, const syntax::Member &member) {
    TypeTable &types = checker.types;
    if (part.type->kind != Type::Struct || types.hasLaneCopies(part.type))
        return {checker.fail(member.location, NoSuchPart, "a member", part.type)->type};
    const auto path = checker.findMemberPath(part.type, {member.name, member.location});
    for (const unsigned field : path) {
        if (part.type->structDecl->fields[field].bitWidth)
            return {checker.fail(member.location, SizeOfBitField, "offsetof")->type};
        part = {types.fieldType(part.type, field), part.offset + types.offsetOf(part.type, field)};
    }
    return path.empty() ? Located{types.error()} : part;
}

Located locate(Checker &checker, const Type *whole, const syntax::Expr *path) {
    if (!path)
        return {whole};
    const auto *member = dyn_cast<syntax::Member>(path);
    const Located part = locate(checker, whole, member ? member->base : cast<syntax::Index>(path)->base);
    if (isError(part.type))
        return part;
    if (member)
        return locateMember(checker, part, *member);
    if (part.type->kind != Type::Array && part.type->kind != Type::Vector)
        return {checker.fail(path->location, NoSuchPart, "an element", part.type)->type};
    const std::optional<std::int64_t> index = checker.integerBetween(
        *cast<syntax::Index>(path)->index, 0, part.type->count ? part.type->count : INT32_MAX, "an index");
    if (!index)
        return {checker.types.error()};
    return {part.type->element, part.offset + *index * checker.types.sizeOf(part.type->element)};
}

const Expr *byteCount(Checker &checker, std::uint64_t bytes, SourceLocation location) {
    return checker.fold.constant(bytes > UINT32_MAX ? checker.uniformOf(Scalar::UInt64) : checker.sizeType(), bytes,
                                 location);
}

} // namespace

const Expr *Checker::checkSizeof(const syntax::Sizeof &size) {
    // A header that is shared with C names no variability, and means C's alignment.
    const Type *type = size.type ? bindVariability(resolveType(*size.type),
                                                   size.isAlignment ? Variability::Uniform : Variability::Varying)
                                 : measuredType(*this, *size.operand);
    if (type->kind == Type::Reference)
        type = type->element;
    if (!requireObjectType(type, size.location))
        return invalid();
    return byteCount(*this, size.isAlignment ? types.alignmentOf(type) : types.sizeOf(type), size.location);
}

const Expr *Checker::checkOffsetof(const syntax::Offsetof &offset) {
    const Type *type = bindVariability(resolveType(*offset.type), Variability::Uniform);
    if (!requireObjectType(type, offset.location))
        return invalid();
    const Located part = locate(*this, type, offset.path);
    return isError(part.type) ? invalid() : byteCount(*this, part.offset, offset.location);
}

} // namespace weft::checking
