// Attributes, and the specifiers that suit only some declarations.
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

constexpr std::int64_t kLargestAlignment = std::int64_t{1} << 29;
constexpr std::int64_t kLastAddressSpace = 4;

WEFT_DIAGNOSTIC(MisplacedSpecifier, Error, "'{0}' cannot apply to {1}", StringRef, StringRef);
WEFT_DIAGNOSTIC(UnknownAttribute, Warning, "unknown attribute '{0}' is ignored", StringRef);
WEFT_DIAGNOSTIC(MisplacedAttribute, Warning, "attribute '{0}' is ignored on {1}", StringRef, StringRef);
WEFT_DIAGNOSTIC(AlignedBeforeMember, Warning,
                "attribute 'aligned' is ignored on a struct member here; write it after the name, or use 'alignas'");
WEFT_DIAGNOSTIC(MisplacedPacked, Warning,
                "attribute 'packed' is ignored here; write it after 'struct' or the closing brace of a struct's "
                "definition, or before a member");
WEFT_DIAGNOSTIC(AttributeArgument, Error, "attribute '{0}' takes {1}", StringRef, StringRef);
WEFT_DIAGNOSTIC(NoEscapeOfNonPointer, Error, "attribute 'noescape' needs a uniform pointer, not '{0}'", const Type *);

StringRef describe(Declared declared) {
    constexpr std::array kDescriptions{"a function",
                                       "a variable",
                                       "a parameter",
                                       "a struct member",
                                       "a type",
                                       "a struct",
                                       "the index of a foreach loop"};
    return kDescriptions[static_cast<unsigned>(declared)];
}

bool mentionsFunction(const Type *type) {
    while (type && type->kind != Type::Function && !isError(type))
        type = type->element;
    return type != nullptr;
}

/// Reads one attribute at a time into an `Attributes`.
class AttributeReader {
public:
    AttributeReader(Checker &checker, Declared declared, const Type *type)
        : checker(checker), declared(declared), type(type) {}

    void read(const syntax::Attribute &attribute) {
        StringRef name = attribute.name.text;
        if (name.size() > 4 && name.starts_with("__") && name.ends_with("__"))
            name = name.drop_front(2).drop_back(2);
        if (attribute.isAlignas)
            readAlignas(attribute);
        else if (name == "aligned")
            readAlignment(attribute);
        else if (name == "packed")
            readPacked(attribute);
        else if (name == "noescape")
            readNoEscape(attribute);
        else if (name == "unmangled")
            result.isUnmangled = isOn(Declared::Function, attribute);
        else if (name == "external_only")
            result.isExternalOnly = isOn(Declared::Function, attribute);
        else if (name == "deprecated")
            readDeprecation(attribute);
        else if (name == "memory")
            readMemory(attribute);
        else if (name == "address_space")
            integerArgument(attribute, 0, kLastAddressSpace, "an address space");
        else if (name == "symbol" && checker.names.isInLibrary())
            result.symbol = stringArgument(attribute).value_or("");
        else if (name != "cdecl" && !(name == "fallback" && checker.names.isInLibrary()))
            checker.report(attribute.name.location, UnknownAttribute, attribute.name.text);
    }

    Attributes result;
    /// Whether the attributes follow the declarator.
    bool areTrailing = false;

private:
    bool isOn(Declared wanted, const syntax::Attribute &attribute) {
        if (declared != wanted)
            checker.report(attribute.name.location, MisplacedAttribute, attribute.name.text, describe(declared));
        return declared == wanted;
    }

    void refuseArguments(const syntax::Attribute &attribute, StringRef wanted) {
        checker.report(attribute.name.location, AttributeArgument, attribute.name.text, wanted);
    }

    std::optional<StringRef> stringArgument(const syntax::Attribute &attribute) {
        if (attribute.arguments.size() == 1 && isa<syntax::String>(attribute.arguments.front()))
            return cast<syntax::String>(attribute.arguments.front())->value;
        refuseArguments(attribute, "one string");
        return std::nullopt;
    }

    std::optional<std::int64_t> integerArgument(const syntax::Attribute &attribute, std::int64_t least,
                                                std::int64_t most, StringRef what) {
        if (attribute.arguments.size() == 1 && !isa<syntax::String>(attribute.arguments.front()))
            return checker.integerBetween(*attribute.arguments.front(), least, most, what);
        refuseArguments(attribute, "one integer");
        return std::nullopt;
    }

    void readAlignment(const syntax::Attribute &attribute) {
        std::optional<std::int64_t> bytes = integerArgument(attribute, 1, kLargestAlignment, "an alignment");
        if (bytes && !llvm::isPowerOf2_64(*bytes))
            refuseArguments(attribute, "a power of two");
        else if (bytes && declared == Declared::Member && !areTrailing)
            checker.report(attribute.name.location, AlignedBeforeMember);
        else if (bytes && (llvm::is_contained({Declared::Type, Declared::Struct, Declared::Member}, declared) ||
                           isOn(Declared::Variable, attribute)))
            result.alignment = std::max<unsigned>(result.alignment, *bytes);
    }

    /// Zero asks for nothing.
    void readAlignas(const syntax::Attribute &attribute) {
        const std::int64_t bytes = integerArgument(attribute, 0, kLargestAlignment, "an alignment").value_or(0);
        if (!llvm::is_contained({Declared::Variable, Declared::Struct, Declared::Member}, declared))
            checker.report(attribute.name.location, MisplacedSpecifier, "alignas", describe(declared));
        else if ((bytes & (bytes - 1)) != 0)
            refuseArguments(attribute, "a power of two");
        else
            result.alignment = std::max<unsigned>(result.alignment, bytes);
    }

    void readPacked(const syntax::Attribute &attribute) {
        checker.useAddition(attribute.name.location, "the attribute 'packed'");
        if (!attribute.arguments.empty())
            refuseArguments(attribute, "no arguments");
        else if (declared == Declared::Struct || declared == Declared::Member)
            result.isPacked = true;
        else
            checker.report(attribute.name.location, MisplacedPacked);
    }

    void readNoEscape(const syntax::Attribute &attribute) {
        if (!isOn(Declared::Parameter, attribute) || isError(type))
            return;
        result.isNoEscape = (type->kind == Type::Pointer || type->kind == Type::Reference) && type->isUniform();
        if (!result.isNoEscape)
            checker.report(attribute.name.location, NoEscapeOfNonPointer, type);
    }

    void readDeprecation(const syntax::Attribute &attribute) {
        if (isOn(Declared::Function, attribute))
            result.deprecation = attribute.arguments.empty() ? "" : stringArgument(attribute);
    }

    /// The optimiser works out a function's effects for itself, so the promise is only checked for its form.
    void readMemory(const syntax::Attribute &attribute) {
        std::optional<StringRef> effect = stringArgument(attribute);
        if (effect && *effect != "none" && *effect != "read")
            refuseArguments(attribute, R"("none" or "read")");
    }

    Checker &checker;
    Declared declared;
    const Type *type;
};

} // namespace

Attributes Checker::checkAttributes(ArrayRef<syntax::Attribute> attributes, Declared declared, const Type *type) {
    AttributeReader reader(*this, declared, type);
    for (const syntax::Attribute &attribute : attributes)
        reader.read(attribute);
    return reader.result;
}

Attributes Checker::checkSpecifiers(const syntax::Specifiers &specifiers, Declared declared, const Type *type,
                                    ArrayRef<syntax::Attribute> trailing) {
    auto refuse = [&](bool isPresent, StringRef specifier) {
        if (isPresent)
            report(specifiers.location, MisplacedSpecifier, specifier, describe(declared));
    };
    if (declared != Declared::Function) {
        refuse(specifiers.isExport && !(declared == Declared::Type && mentionsFunction(type)), "export");
        refuse(specifiers.isConstexpr && declared != Declared::Variable, "constexpr");
        refuse(specifiers.isInline && !specifiers.isConstexpr, "inline");
        refuse(specifiers.isNoinline, "noinline");
    }
    if (!mentionsFunction(type)) {
        refuse(specifiers.isTask, "task");
        refuse(specifiers.isUnmasked, "unmasked");
        refuse(specifiers.isRegcall, "__regcall");
        refuse(specifiers.isVectorcall, "__vectorcall");
    }
    if (declared == Declared::Parameter || declared == Declared::Member || declared == Declared::Index) {
        constexpr std::array kStorage{"", "typedef", "static", "extern", "extern \"C\""};
        refuse(specifiers.storage != syntax::Specifiers::None, kStorage[specifiers.storage]);
    }
    AttributeReader reader(*this, declared, type);
    for (const syntax::Attribute &attribute : specifiers.attributes)
        reader.read(attribute);
    reader.areTrailing = true;
    for (const syntax::Attribute &attribute : trailing)
        reader.read(attribute);
    return reader.result;
}

} // namespace weft::checking
