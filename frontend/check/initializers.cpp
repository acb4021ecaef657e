// Initializers in braces. As in C, the braces around an inner array or struct may be left out, and designators may
// come in any order.
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(TooManyInitializers, Error, "too many values in the initializer of '{0}'", const Type *);
WEFT_DIAGNOSTIC(LaneCountMismatch, Error,
                "'{0}' takes one value, or one for each of the {1} program instances, not {2}", const Type *, unsigned,
                std::size_t);
WEFT_DIAGNOSTIC(NeedsBraces, Error, "the initializer of array '{0}' must be a list in braces", const Type *);
WEFT_DIAGNOSTIC(UnevenLists, Error, "the lists in this initializer do not give one length for the inner array");
WEFT_DIAGNOSTIC(CannotTakeList, Error, "'{0}' cannot be initialized with a list", const Type *);
WEFT_DIAGNOSTIC(UnboundReferenceMember, Error, "this initializer leaves reference member '{0}' unbound", StringRef);
WEFT_DIAGNOSTIC(WrongDesignator, Error, "'{0}' has no {1} to designate", const Type *, StringRef);
WEFT_DIAGNOSTIC(InitializedTwice, Error, "this {0} already has a value in this list", StringRef);
WEFT_DIAGNOSTIC(NeedsDesignator, Error, "a value that follows a nested designator needs one of its own");

/// The elements before a designated one each take a node.
constexpr std::int64_t kLastDesignatedIndex = (1 << 20) - 1;

/// The elements of one list that are not yet used. Each is checked once.
class Cursor {
public:
    Cursor(Checker &checker, const UntypedList &whole, ArrayRef<const syntax::Expr *> elements)
        : checker(checker), whole(whole), rest(elements) {}

    bool isDone() const { return rest.empty(); }
    /// Whether there is a next element, and it has no designator.
    bool hasPositional() const { return !isDone() && !isa<syntax::Designated>(next()); }
    std::size_t remaining() const { return rest.size(); }
    const syntax::Expr &next() const { return *rest.front(); }

    /// The next element, which must not be a list.
    const Expr *peek() {
        if (!checked)
            checked = whole.values.lookup(&next());
        if (!checked)
            checked = checker.checkExpr(next());
        return checked;
    }

    void advance() {
        rest = rest.drop_front();
        checked = nullptr;
    }

private:
    Checker &checker;
    const UntypedList &whole;
    ArrayRef<const syntax::Expr *> rest;
    const Expr *checked = nullptr;
};

class Initializer {
public:
    Initializer(Checker &checker, const UntypedList &whole) : checker(checker), types(checker.types), whole(whole) {}

    const Expr *fromList(const syntax::InitList &list, const Type *type) {
        if (isError(type))
            return checker.invalid();
        if (type->kind == Type::Matrix || (type->kind == Type::Reference && list.elements.empty()))
            return checker.fail(list.location, CannotTakeList, type);
        Cursor cursor(checker, whole, list.elements);
        if (llvm::any_of(list.elements, llvm::IsaPred<syntax::Designated>))
            return withDesignators(cursor, type, list.location);
        const Expr *result = type->isSimple() && !type->isSoa() ? simple(cursor, type, list.location)
                             : isWhole(cursor, type)            ? element(cursor, type)
                                                                : aggregate(cursor, type, list.location);
        if (!cursor.isDone() && !isError(result))
            return checker.fail(cursor.next().range.getBegin(), TooManyInitializers, type);
        return result;
    }

private:
    /// What the designators so far give to an object: a value, or values for some of its parts.
    struct Slot {
        const Expr *value = nullptr;
        std::map<std::uint64_t, Slot> parts;
    };

    /// Whether the list holds just one value, of the struct or the short vector itself.
    bool isWhole(Cursor &cursor, const Type *type) {
        if (cursor.remaining() != 1 || type->isSoa() || isa<syntax::InitList>(cursor.next()))
            return false;
        const Type *given = cursor.peek()->type;
        return given->kind == type->kind && type->kind != Type::Array && given->structDecl == type->structDecl;
    }

    const Expr *simple(Cursor &cursor, const Type *type, SourceLocation location) {
        if (cursor.isDone())
            return checker.fold.constant(type, 0, location);
        if (cursor.remaining() == 1 || !type->isVarying())
            return element(cursor, type);
        if (cursor.remaining() != checker.target.width)
            return checker.fail(location, LaneCountMismatch, type, checker.target.width, cursor.remaining());

        std::vector<const Expr *> lanes;
        llvm::SmallVector<std::uint64_t> known;
        while (!cursor.isDone()) {
            lanes.push_back(element(cursor, types.withVariability(type, Variability::Uniform)));
            if (const auto *constant = dyn_cast<Constant>(lanes.back()))
                known.push_back(constant->lanes.front());
        }
        if (known.size() == lanes.size())
            return checker.fold.constant(type, known, location);
        return list(type, std::move(lanes), location);
    }

    /// How many parts a list can give values to; the most there can be for an array of unknown length.
    static std::uint64_t partCount(const Type *type) {
        if (type->kind != Type::Struct)
            return type->isSimple() ? type->soaWidth : type->count != 0 ? type->count : UINT64_MAX;
        const std::vector<Field> &fields = type->structDecl->fields;
        return fields.size() - (!fields.empty() && !isComplete(fields.back().type));
    }

    const Type *partType(const Type *type, std::uint64_t index) {
        if (type->kind == Type::Struct)
            return types.fieldType(type, index);
        // In an `soa` block, a number is a row of uniform ones.
        return type->isSimple() ? types.withVariability(type, Variability::Uniform) : type->element;
    }

    /// The first part from `index` on that takes a value.
    static std::uint64_t skipPadding(const Type *type, std::uint64_t index) {
        while (type->kind == Type::Struct && index < partCount(type) && type->structDecl->fields[index].isPadding())
            ++index;
        return index;
    }

    const Expr *part(Cursor &cursor, const Type *type, std::uint64_t index) {
        const Expr *value = element(cursor, partType(type, index));
        return type->kind == Type::Struct ? checker.fold.fitTo(type->structDecl->fields[index], value) : value;
    }

    const Expr *aggregate(Cursor &cursor, const Type *type, SourceLocation location) {
        std::vector<const Expr *> elements;
        for (std::uint64_t index = skipPadding(type, 0); cursor.hasPositional() && index < partCount(type);
             index = skipPadding(type, index + 1)) {
            if (isUnion(type))
                return list(type, {part(cursor, type, index)}, location, index);
            elements.resize(index);
            elements.push_back(part(cursor, type, index));
        }
        return withGapsFilled(type, std::move(elements), location);
    }

    /// The list for `elements`, in which null stands for zero.
    const Expr *withGapsFilled(const Type *type, std::vector<const Expr *> elements, SourceLocation location) {
        if (type->kind == Type::Struct)
            for (const auto [index, field] : llvm::enumerate(type->structDecl->fields))
                if (field.type->kind == Type::Reference && (index >= elements.size() || !elements[index]))
                    return checker.fail(location, UnboundReferenceMember, field.name);
        const Expr *zero = nullptr;
        for (auto [index, element] : llvm::enumerate(elements)) {
            if (element)
                continue;
            if (!zero || type->kind == Type::Struct)
                zero = checker.fold.zero(partType(type, index), location);
            element = zero;
        }
        if (type->kind == Type::Array && type->count == 0)
            type = types.arrayOf(type->element, elements.size());
        return list(type, std::move(elements), location);
    }

    const Expr *withDesignators(Cursor &cursor, const Type *type, SourceLocation location) {
        Slot object;
        std::optional<std::uint64_t> next = 0;
        while (!cursor.isDone()) {
            const syntax::Expr &written = cursor.next();
            if (const auto *designated = dyn_cast<syntax::Designated>(&written)) {
                cursor.advance();
                if (!designate(object, type, *designated, next))
                    return checker.invalid();
                continue;
            }
            if (!next)
                return checker.fail(written.range.getBegin(), NeedsDesignator);
            const std::uint64_t index = skipPadding(type, *next);
            if (index >= partCount(type))
                return checker.fail(written.range.getBegin(), TooManyInitializers, type);
            Slot *slot = enter(object, type, index, /*isWhole=*/true, written.range.getBegin());
            if (!slot)
                return checker.invalid();
            slot->value = part(cursor, type, index);
            next = index + 1;
        }
        return fromSlot(object, type, location);
    }

    /// The indices of the parts that one designator leads through, or none after an error.
    llvm::SmallVector<std::uint64_t, 2> pathOf(const syntax::Designated &designated, const Type *type) {
        const bool isVector = type->kind == Type::Vector;
        if (designated.index && (isVector || type->kind == Type::Array)) {
            const std::int64_t last = std::min<std::uint64_t>(partCount(type) - 1, kLastDesignatedIndex);
            if (const auto index = checker.integerBetween(*designated.index, 0, last, "a designated index"))
                return {static_cast<std::uint64_t>(*index)};
            return {};
        }
        if (!designated.index && type->kind == Type::Struct)
            return llvm::to_vector_of<std::uint64_t, 2>(checker.findMemberPath(type, designated.member));
        const std::optional<unsigned> element = isVector && designated.member.text.size() == 1
                                                    ? elementNamed(designated.member.text.front(), type)
                                                    : std::nullopt;
        if (element)
            return {*element};
        if (!isError(type))
            checker.report(designated.location, WrongDesignator, type, designated.index ? "elements" : "such member");
        return {};
    }

    /// Sets `next` to the part that a value with no designator would go to, if there is one. False after an error.
    bool designate(Slot &object, const Type *type, const syntax::Designated &designated,
                   std::optional<std::uint64_t> &next) {
        const auto path = pathOf(designated, type);
        const auto *nested = dyn_cast<syntax::Designated>(designated.value);
        Slot *slot = &object;
        for (const auto [depth, index] : llvm::enumerate(path)) {
            if (index >= partCount(type)) {
                checker.report(designated.location, TooManyInitializers, type);
                return false;
            }
            const bool isWhole = depth + 1 == path.size() && !nested;
            slot = enter(*slot, type, index, isWhole, designated.location);
            if (!slot)
                return false;
            if (isWhole) {
                Cursor value(checker, whole, designated.value);
                slot->value = part(value, type, index);
                next = path.size() == 1 ? std::optional(index + 1) : std::nullopt;
                return true;
            }
            type = partType(type, index);
        }
        const bool isValid = !path.empty() && designate(*slot, type, *nested, next);
        next.reset();
        return isValid;
    }

    /// The slot of one part of `object`, which is to get a value if `isWhole`; or null, which is reported.
    Slot *enter(Slot &object, const Type *type, std::uint64_t index, bool isWhole, SourceLocation location) {
        Slot &slot = object.parts[index];
        const bool hasOtherMember = isUnion(type) && object.parts.size() > 1;
        if (!hasOtherMember && !slot.value && (!isWhole || slot.parts.empty()))
            return &slot;
        checker.report(location, InitializedTwice, hasOtherMember ? "union" : type->structDecl ? "member" : "element");
        return nullptr;
    }

    const Expr *fromSlot(const Slot &object, const Type *type, SourceLocation location) {
        if (object.value)
            return object.value;
        std::vector<const Expr *> elements;
        for (const auto &[index, slot] : object.parts) {
            const Expr *value = fromSlot(slot, partType(type, index), location);
            if (isUnion(type))
                return list(type, {value}, location, index);
            elements.resize(index);
            elements.push_back(value);
        }
        return withGapsFilled(type, std::move(elements), location);
    }

    /// Takes at least one element from the cursor.
    const Expr *element(Cursor &cursor, const Type *type) {
        if (const auto *inner = dyn_cast<syntax::InitList>(&cursor.next())) {
            cursor.advance();
            return fromList(*inner, type);
        }
        const Expr *given = cursor.peek();
        if (omitsBraces(given, type))
            return aggregate(cursor, type, given->location);
        cursor.advance();
        // `{0}` clears an object of any type.
        if (const auto *known = dyn_cast<Constant>(given); known && type->kind == Type::Enum &&
                                                           given->type->kind == Type::Number &&
                                                           given->type->isUniform() && known->lanes.front() == 0)
            return checker.fold.constant(type, 0, given->location);
        return checker.convert(given, type);
    }

    static bool omitsBraces(const Expr *given, const Type *type) {
        if (isError(given))
            return false;
        if (type->kind != Type::Struct)
            return type->kind == Type::Array || type->isSoa();
        bool isWhole = given->type->kind == Type::Struct && given->type->structDecl == type->structDecl;
        return !isWhole && skipPadding(type, 0) < partCount(type);
    }

    const Expr *list(const Type *type, std::vector<const Expr *> elements, SourceLocation location,
                     unsigned unionMember = 0) {
        if (llvm::any_of(elements, [](const Expr *element) { return isError(element); }))
            return checker.invalid();
        auto *result = checker.make<InitList>(location, checker.unqualified(type));
        result->elements = std::move(elements);
        result->unionMember = unionMember;
        return result;
    }

    Checker &checker;
    TypeTable &types;
    const UntypedList &whole;
};

/// `type` with each unknown length taken from `lists`, which all initialize a `type`. Null if they disagree.
const Type *withLengthsOf(TypeTable &types, const Type *type, ArrayRef<const syntax::Expr *> lists) {
    if (type->kind != Type::Array || isComplete(type))
        return type;
    std::uint64_t count = type->count;
    std::vector<const syntax::Expr *> inner;
    for (const syntax::Expr *expr : lists) {
        const auto *list = dyn_cast<syntax::InitList>(expr);
        if (!list || (type->count == 0 && count != 0 && count != list->elements.size()))
            return nullptr;
        if (type->count == 0)
            count = list->elements.size();
        llvm::append_range(inner, list->elements);
    }
    const Type *element = withLengthsOf(types, type->element, inner);
    return element ? types.arrayOf(element, count) : nullptr;
}

} // namespace

const Expr *Checker::checkInitializer(const syntax::Expr &initializer, const Type *&type) {
    if (const auto *list = dyn_cast<syntax::InitList>(&initializer))
        return checkList(UntypedList(*list), type);
    const Expr *given = checkExpr(initializer);
    if (type->kind == Type::Array && !isError(given))
        return fail(initializer.range.getBegin(), NeedsBraces, type);
    return convert(given, type);
}

const Expr *Checker::checkList(const UntypedList &whole, const Type *&type) {
    const syntax::InitList *list = whole.written;
    structTemplates.complete(type);
    if (!isComplete(innermostElement(type)))
        return invalid();
    if (type->kind == Type::Array) {
        const Type *element = withLengthsOf(types, type->element, list->elements);
        if (!element || !isComplete(element))
            return fail(list->location, UnevenLists);
        type = types.arrayOf(element, type->count);
    }
    const Expr *result = Initializer(*this, whole).fromList(*list, type);
    if (type->kind == Type::Array && !isError(result))
        type = types.arrayOf(type->element, result->type->count);
    return result;
}

} // namespace weft::checking
