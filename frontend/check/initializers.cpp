// Initializers in braces. As in C, the braces around an inner array or struct may be left out.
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

/// The elements of one list that are not yet used. Each is checked once.
class Cursor {
public:
    Cursor(Checker &checker, const syntax::InitList &list) : checker(checker), rest(list.elements) {}

    bool isDone() const { return rest.empty(); }
    std::size_t remaining() const { return rest.size(); }
    const syntax::Expr &next() const { return *rest.front(); }

    /// The next element, which must not be a list.
    const Expr *peek() {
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
    ArrayRef<const syntax::Expr *> rest;
    const Expr *checked = nullptr;
};

class Initializer {
public:
    explicit Initializer(Checker &checker) : checker(checker), types(checker.types) {}

    const Expr *fromList(const syntax::InitList &list, const Type *type) {
        if (isError(type))
            return checker.invalid();
        if (type->kind == Type::Matrix || (type->kind == Type::Reference && list.elements.empty()))
            return checker.fail(list.location, CannotTakeList, type);
        Cursor cursor(checker, list);
        const Expr *result = type->isSimple() && !type->isSoa() ? simple(cursor, type, list.location)
                             : isWhole(cursor, type)            ? element(cursor, type)
                                                                : aggregate(cursor, type, list.location);
        if (!cursor.isDone() && !isError(result))
            return checker.fail(cursor.next().range.getBegin(), TooManyInitializers, type);
        return result;
    }

private:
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

    const Expr *aggregate(Cursor &cursor, const Type *type, SourceLocation location) {
        bool isStruct = type->kind == Type::Struct;
        // In an `soa` block, a number is a row of uniform ones.
        const Type *elementType = type->isSimple() ? types.withVariability(type, Variability::Uniform) : type->element;
        std::uint64_t count = isStruct           ? type->structDecl->fields.size()
                              : type->isSimple() ? type->soaWidth
                                                 : type->count;
        if (isStruct && count != 0 && !isComplete(type->structDecl->fields.back().type))
            --count;
        std::vector<const Expr *> elements;
        while (!cursor.isDone() && (elements.size() < count || (!isStruct && count == 0)))
            elements.push_back(element(cursor, isStruct ? types.fieldType(type, elements.size()) : elementType));
        if (isStruct)
            for (const Field &omitted : ArrayRef(type->structDecl->fields).drop_front(elements.size()))
                if (omitted.type->kind == Type::Reference)
                    return checker.fail(location, UnboundReferenceMember, omitted.name);
        if (type->kind == Type::Array && count == 0)
            type = types.arrayOf(type->element, elements.size());
        return list(type, std::move(elements), location);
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
        const std::vector<Field> &fields = type->structDecl->fields;
        bool isWhole = given->type->kind == Type::Struct && given->type->structDecl == type->structDecl;
        return !isWhole && !fields.empty() && isComplete(fields.front().type);
    }

    const Expr *list(const Type *type, std::vector<const Expr *> elements, SourceLocation location) {
        if (llvm::any_of(elements, [](const Expr *element) { return isError(element); }))
            return checker.invalid();
        auto *result = checker.make<InitList>(location, checker.unqualified(type));
        result->elements = std::move(elements);
        return result;
    }

    Checker &checker;
    TypeTable &types;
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
    const auto *list = dyn_cast<syntax::InitList>(&initializer);
    if (!list) {
        const Expr *given = checkExpr(initializer);
        if (type->kind == Type::Array && !isError(given))
            return fail(initializer.range.getBegin(), NeedsBraces, type);
        return convert(given, type);
    }
    if (!isComplete(innermostElement(type)))
        return invalid();
    if (type->kind == Type::Array) {
        const Type *element = withLengthsOf(types, type->element, list->elements);
        if (!element || !isComplete(element))
            return fail(list->location, UnevenLists);
        type = types.arrayOf(element, type->count);
    }
    const Expr *result = Initializer(*this).fromList(*list, type);
    if (type->kind == Type::Array && !isError(result))
        type = types.arrayOf(type->element, result->type->count);
    return result;
}

} // namespace weft::checking
