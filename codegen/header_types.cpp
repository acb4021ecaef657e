// Spells a program's exported functions in C and C++, and defines each type that they reach.
#include "codegen/header.h"
#include "codegen/module/outside_abi.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/xxhash.h>

#include <functional>
#include <map>

namespace weft {
namespace {

using llvm::formatv;
using llvm::StringRef;

/// Names that ISPC code may use but a header cannot: the keywords of C and C++, and what the header itself brings in.
constexpr llvm::StringLiteral kReservedWords =
    "INTMAX_MAX INTMAX_MIN INTPTR_MAX INTPTR_MIN PTRDIFF_MAX PTRDIFF_MIN SIZE_MAX SIZE_WIDTH UINTMAX_MAX UINTPTR_MAX "
    "WCHAR_MAX WCHAR_MIN _Alignas _Alignof _Atomic _Bool _Complex _Float16 _Generic _Noreturn _Static_assert "
    "_Thread_local __asm__ __fp16 __int128 alignas alignof and and_eq asm auto bitand bitor catch char char16_t "
    "char32_t char8_t class co_await co_return co_yield compl concept const_cast consteval constexpr constinit "
    "decltype dynamic_cast explicit float16_storage float16_value friend int16_t int32_t int64_t int8_t linux long "
    "mutable namespace noexcept not not_eq nullptr offsetof operator or or_eq private protected public register "
    "reinterpret_cast requires restrict short static_assert static_cast this thread_local throw try typeid typeof "
    "typeof_unqual uint16_t uint32_t uint64_t uint8_t union unix using virtual volatile wchar_t xor xor_eq";

/// Clang has long had `__fp16`, and ISPC's headers use it, but GCC lacks it. It cannot be passed by value, and Clang
/// passes a struct that holds one in memory, where System V uses registers.
constexpr llvm::StringLiteral kStoredFloat16 = R"(#ifdef __clang__
typedef __fp16 float16_storage;
#else
__extension__ typedef _Float16 float16_storage;
#endif
)";
constexpr llvm::StringLiteral kPassedFloat16 = "__extension__ typedef _Float16 float16_value;\n";
constexpr char kPassedTooLate[] = R"(#ifdef __clang__
#error "this header passes struct {0} by value, so include it before other headers that define that struct"
#endif
)";

constexpr llvm::StringLiteral kPacked = " __attribute__((packed))";
/// Surrounds a struct that packs another. GCC's -Wall warns if that one has the attribute `aligned`.
constexpr char kAllowingUnalignedStructs[] = R"(#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wpacked-not-aligned"
#endif
{0}#pragma GCC diagnostic pop
)";

/// C has no underlying types before C23, so there the name is that of the integer.
constexpr char kEnumWithUnderlyingType[] = R"(#ifdef __cplusplus
enum {0} : {1} {{
#else
typedef {1} {0};
__extension__ enum {{
#endif
{2}
};
)";
constexpr char kUsingHostType[] = "#ifdef __cplusplus\nusing ::{0};\n#endif\n";

/// In the order of `Scalar`.
constexpr llvm::StringLiteral kScalarNames[] = {
    "bool",    "int8_t",   "uint8_t", "int16_t", "uint16_t", "float16_storage", "uint16_t",
    "int32_t", "uint32_t", "float",   "int64_t", "uint64_t", "double"};

enum class Language : std::uint8_t { C, Cpp };

bool holdsFloat16(const Type *type) {
    type = innermostElement(type);
    return (type->kind == Type::Number || type->kind == Type::Vector) && type->scalar == Scalar::Float16;
}

bool pointsToVarying(const Type *type) {
    while (type->kind == Type::Pointer || type->kind == Type::Reference) {
        type = innermostElement(type->element);
        if (type->isVarying())
            return true;
    }
    return false;
}

std::string alignedTo(std::uint64_t bytes) {
    return formatv(" __attribute__((aligned({0})))", bytes);
}

std::string layoutCheck(const std::string &quantity, const llvm::Twine &value) {
    return formatv("__ISPC_LAYOUT__({0} == {1});\n", quantity, value.str());
}

/// Whether the application's own definition of a struct or an enum stands for it. It has only the uniform struct.
bool isHostType(const Type *type) {
    if (type->kind == Type::Enum)
        return !type->enumDecl->hostHeader.empty() && !type->enumDecl->name.empty();
    return type->kind == Type::Struct && type->isUniform() && !type->structDecl->hostHeader.empty() &&
           !type->structDecl->name.empty();
}

/// An enumerator's value as C spells it.
std::string valueOf(const Enumerator &enumerator, const EnumDecl &decl) {
    if (decl.hasUnderlyingType && !isSignedInteger(decl.scalar))
        return std::to_string(enumerator.value) + (enumerator.value > INT64_MAX ? "u" : "");
    const std::int64_t value = llvm::SignExtend64(enumerator.value, 8 * bytesOf(decl.scalar));
    return value == INT64_MIN ? "INT64_MIN" : std::to_string(value);
}

/// The types, without `const`, that some function within reach of `roots` passes in registers, and their parts.
llvm::DenseSet<const Type *> findTypesInRegisters(llvm::ArrayRef<const Type *> roots, TypeTable &types) {
    llvm::DenseSet<const Type *> inRegisters, elsewhere;
    llvm::SmallVector<std::pair<const Type *, bool>> waiting;
    const auto reach = [&](const Type *type, bool isInRegisters) {
        if (type->kind == Type::Struct && !type->structDecl->isComplete)
            return;
        type = types.withConst(type, false);
        isInRegisters = isInRegisters && types.sizeOf(type) <= kLargestInRegisters;
        if ((isInRegisters ? inRegisters : elsewhere).insert(type).second)
            waiting.emplace_back(type, isInRegisters);
    };
    for (const Type *root : roots)
        reach(root, false);
    while (!waiting.empty()) {
        const auto [type, isInRegisters] = waiting.pop_back_val();
        if (type->kind == Type::Struct)
            for (unsigned field = 0; field < type->structDecl->fields.size(); ++field)
                reach(types.fieldType(type, field), isInRegisters);
        for (const Type *parameter : type->parameters)
            reach(parameter, true);
        if (type->element)
            reach(type->element, type->kind == Type::Function || (isInRegisters && type->kind == Type::Array));
    }
    return inRegisters;
}

class Describer {
public:
    Describer(Program &program, const Target &target) : program(program), types(program.types), target(target) {
        reserved.insert_range(llvm::split(kReservedWords, ' '));
        // An instance of a template yields its name to a struct that has it, and to an earlier instance.
        llvm::StringSet<> taken;
        for (const StructDecl &decl : program.structs)
            if (!decl.isInstance())
                taken.insert(decl.name);
        for (const StructDecl &decl : program.structs)
            if (decl.isInstance())
                for (std::string &name = instanceNames[&decl] = decl.name; !taken.insert(name).second;)
                    name += '_';
    }

    CInterface describe() {
        std::map<StringRef, const Function *> exported;
        // The types that are wanted with no declaration of a function. The application declares `extern "C"` ones.
        auto wanted = llvm::map_to_vector(program.exportedTypes, [&](const Type *type) {
            return type->variability == Variability::Unbound ? types.withVariability(type, Variability::Uniform) : type;
        });
        for (const Function *function : program.functions)
            if (function->linkage == Function::Export)
                exported[function->name] = function;
            else if (function->linkage == Function::ExternC && !function->isFromLibrary)
                wanted.push_back(function->type);
        auto roots = wanted;
        for (const Function *function : llvm::make_second_range(exported))
            roots.push_back(function->type);
        typesInRegisters = findTypesInRegisters(roots, types);

        for (const auto &[name, function] : exported)
            interface.functions.push_back(
                {name.str(), declareFunction(*function, false), declareFunction(*function, true)});
        for (const Type *type : wanted)
            declare(type, "", Language::C);
        while (!pointedTo.empty())
            defineStruct(pointedTo.pop_back_val());
        return std::move(interface);
    }

private:
    /// `name`, with underscores after it if it is reserved or one of `neighbours` has the result.
    std::string legalName(std::string name, llvm::ArrayRef<StringRef> neighbours = {}) const {
        if (reserved.contains(name))
            do
                name += '_';
            while (llvm::is_contained(neighbours, name));
        return name;
    }

    /// A type with no name gets one from its members, so that two headers agree on it.
    static std::string madeUpName(const std::string &members) {
        return "anonymous_" + llvm::utohexstr(llvm::xxh3_64bits(members), /*LowerCase=*/true);
    }

    /// Fills in the guard and the name, and the layout if there is none.
    void define(StringRef kind, StringRef name, CInterface::Definition definition) {
        definition.guard = formatv("__ISPC_{0}_{1}__", kind, name);
        if (definition.structDecl)
            definition.structName = name;
        if (!definition.hostHeader.empty())
            definition.announcement = formatv(kUsingHostType, name);
        if (definition.layout.empty())
            definition.layout = definition.text;
        if (guards.insert(definition.guard).second)
            interface.types.push_back(std::move(definition));
    }

    /// Defines a struct. If its `float16` members are in the form for registers, no other header's form will do.
    void defineAggregate(StringRef kind, StringRef name, CInterface::Definition definition) {
        if (definition.passesFloat16)
            definition.text += formatv("#define __ISPC_PASSED_{0}__\n", name);
        define(kind, name, definition);
        if (definition.passesFloat16)
            define("PASSED", name, {.text = formatv(kPassedTooLate, name)});
    }

    std::string scalarName(Scalar scalar) {
        if (scalar != Scalar::Float16)
            return kScalarNames[static_cast<unsigned>(scalar)].str();
        const StringRef name = isInRegisters ? "float16_value" : "float16_storage";
        define("TYPE", name, {.text = (isInRegisters ? kPassedFloat16 : kStoredFloat16).str(), .isTypedef = true});
        return name.str();
    }

    std::string enumName(const EnumDecl &decl) {
        if (decl.enumerators.empty())
            return scalarName(decl.scalar);
        const std::string name = legalName(decl.name.empty() ? madeUpName(decl.enumerators.front().name) : decl.name);
        llvm::SmallVector<std::string> lines;
        for (const Enumerator &enumerator : decl.enumerators)
            lines.push_back(formatv("    {0} = {1}", legalName(enumerator.name), valueOf(enumerator, decl)));
        const std::string list = llvm::join(lines, ",\n");
        define("ENUM", name,
               {.text = decl.hasUnderlyingType
                            ? formatv(kEnumWithUnderlyingType, name, scalarName(decl.scalar), list).str()
                            : formatv("enum {0} {{\n{1}\n};\n", name, list).str(),
                .location = decl.location,
                .enumDecl = &decl});
        return decl.hasUnderlyingType ? name : "enum " + name;
    }

    std::string hostEnumName(const EnumDecl &decl) {
        const std::string spelling = decl.isNamedByTypedef ? decl.name : "enum " + decl.name;
        std::string checks = layoutCheck("sizeof(" + spelling + ")", llvm::Twine(bytesOf(decl.scalar)));
        const std::string cast = "(" + scalarName(decl.scalar) + ")";
        for (const Enumerator &enumerator : decl.enumerators)
            checks += layoutCheck(cast + enumerator.name, cast + valueOf(enumerator, decl));
        define("HOST", decl.name,
               {.text = checks, .hostHeader = decl.hostHeader, .location = decl.location, .enumDecl = &decl});
        return spelling;
    }

    /// Of a uniform short vector.
    std::string vectorName(const Type *type) {
        const llvm::SaveAndRestore form(isInRegisters, typesInRegisters.contains(types.withConst(type, false)));
        const std::string name = formatv("{0}{1}", kScalarNames[static_cast<unsigned>(type->scalar)], type->count);
        defineAggregate("VECTOR", name,
                        {.text = formatv("struct {0} {{\n    {1} v[{2}];\n}{3};\n", name, scalarName(type->scalar),
                                         type->count, alignedTo(types.alignmentOf(type))),
                         .passesFloat16 = isInRegisters && holdsFloat16(type)});
        return "struct " + name;
    }

    std::string structName(const Type *type) const {
        const StructDecl &decl = *type->structDecl;
        std::string name = decl.isInstance() ? instanceNames.at(&decl) : decl.name;
        if (name.empty()) {
            for (const Field &field : decl.fields)
                name += field.type->str() + " " + field.name + ";";
            name = madeUpName(name);
        }
        return type->isVarying() || type->isSoa() ? nameWithLanes(name, type, target) : legalName(name);
    }

    /// Such as "union Word".
    std::string structSpelling(const Type *type) const {
        const StructDecl &decl = *type->structDecl;
        return isHostType(type) && decl.isNamedByTypedef ? decl.name : decl.keyword().str() + " " + structName(type);
    }

    /// Whether C would align a member of this type less than ISPC does.
    static bool needsAlignment(const Type *type) {
        type = innermostElement(type);
        return type->kind == Type::Matrix || (type->isVarying() && type->kind != Type::Struct);
    }

    /// What makes C place a member as ISPC does. GCC warns of `packed` on a member that is aligned to 1 anyway.
    std::string placementOf(const Type *type, const Field &field, bool isInPackedStruct) {
        const bool needsPacking =
            field.isPacked && !isInPackedStruct && (types.alignmentOf(type) > 1 || field.bitWidth);
        const std::uint64_t alignment = std::max<std::uint64_t>(
            field.alignment, !field.isPacked && needsAlignment(type) ? types.alignmentOf(type) : 0);
        return (needsPacking ? kPacked.str() : "") + (alignment != 0 ? alignedTo(alignment) : "");
    }

    /// What the members of a struct add to its definition, those of its anonymous structs and unions included.
    struct Definition {
        std::string spelling;
        std::string checks;
        bool passesFloat16 = false;
        bool packsStruct = false;
    };

    /// The braces of a struct or a union that lies at `offset` in `whole`, and the attributes after them.
    std::string bodyOf(const Type *type, std::uint64_t offset, const std::string &indent, Definition &whole) {
        const StructDecl &decl = *type->structDecl;
        if (types.hasLaneCopies(type))
            return formatv("{{\n{0}    {1};\n{0}}", indent,
                           declare(types.arrayOf(types.withVariability(type, Variability::Uniform), target.width),
                                   "lanes", Language::C));
        const bool isPacked = !decl.fields.empty() && llvm::all_of(decl.fields, std::mem_fn(&Field::isPacked));
        const std::string inner = indent + "    ";
        std::string members = decl.fields.empty() ? inner + "char unused;\n" : "";
        const auto names = llvm::map_to_vector(decl.fields, [](const Field &field) { return StringRef(field.name); });
        for (const auto [index, declared] : llvm::enumerate(decl.fields)) {
            const Type *field = types.fieldType(type, index);
            const std::optional<BitRange> bits = types.bitsOf(type, index);
            const std::uint64_t place = offset + types.offsetOf(type, index);
            if (declared.isPadding() && !bits)
                continue;
            whole.passesFloat16 |= isInRegisters && holdsFloat16(field);
            whole.packsStruct |= declared.isPacked && !innermostElement(field)->isSimple();
            const bool isAnonymous = declared.name.empty() && !bits;
            const std::string member =
                isAnonymous ? formatv("anonymous_{0}", place).str() : legalName(declared.name, names);
            const bool isInline =
                isAnonymous && !types.hasLaneCopies(field) && declared.isPacked == isPacked && declared.alignment == 0;
            const std::string text =
                isInline
                    ? "__extension__ " + field->structDecl->keyword().str() + " " + bodyOf(field, place, inner, whole)
                    : declare(field, member, Language::C) + (bits ? formatv(" : {0}", bits->width).str() : "");
            members += formatv("{0}{1}{2};\n", inner, text, placementOf(field, declared, isPacked));
            if (!bits && !isInline)
                whole.checks += layoutCheck(formatv("offsetof({0}, {1})", whole.spelling, member), llvm::Twine(place));
        }
        // A varying union is as large as that many uniform ones, and their short vectors are padded.
        if (decl.isUnion && type->isVarying())
            members += formatv("{0}uint8_t all_bytes_{1}[{2}];\n", inner, indent.size(), types.sizeOf(type));
        return formatv("{{\n{0}{1}}{2}{3}", members, indent, isPacked ? kPacked : "",
                       decl.alignment != 0 ? alignedTo(types.alignmentOf(type)) : "");
    }

    /// Checks of where the application has each part of `type`, which `path` leads to at `offset` in `whole`.
    std::string checkHostMembers(const Type *type, const std::string &path, std::uint64_t offset,
                                 const std::string &whole) {
        if (type->kind == Type::Array && type->count != 0)
            return checkHostMembers(type->element, path + "[0]", offset, whole);
        if (type->kind == Type::Enum && isHostType(type))
            hostEnumName(*type->enumDecl);
        if (type->kind == Type::Pointer && type->element->kind == Type::Struct && isHostType(type->element))
            pointedTo.push_back(type->element);
        if (type->kind != Type::Struct || !type->isUniform())
            return "";
        std::string checks;
        for (const auto [index, declared] : llvm::enumerate(type->structDecl->fields)) {
            if (declared.bitWidth)
                continue;
            const Type *field = types.fieldType(type, index);
            const std::uint64_t place = offset + types.offsetOf(type, index);
            const std::string member = path + (path.empty() || declared.name.empty() ? "" : ".") + declared.name;
            if (!declared.name.empty())
                checks += layoutCheck(formatv("offsetof({0}, {1})", whole, member), llvm::Twine(place));
            if (!declared.name.empty() && types.sizeOf(field) != 0)
                checks +=
                    layoutCheck(formatv("sizeof((({0} *)0)->{1})", whole, member), llvm::Twine(types.sizeOf(field)));
            checks += checkHostMembers(field, member, place, whole);
        }
        return checks;
    }

    void defineStruct(const Type *type) {
        type = types.withConst(type, false);
        if (!begun.insert(type).second)
            return;
        const StructDecl &decl = *type->structDecl;
        const std::string name = structName(type);
        Definition whole{.spelling = structSpelling(type)};
        CInterface::Definition result{.announcement = whole.spelling + ";\n",
                                      .hostHeader = isHostType(type) ? decl.hostHeader : "",
                                      .location = decl.location,
                                      .structDecl = &decl};
        const StringRef kind = isHostType(type) ? "HOST" : "STRUCT";
        if (!decl.isComplete)
            return define(kind, name, result);
        whole.checks = layoutCheck("sizeof(" + whole.spelling + ")", llvm::Twine(types.sizeOf(type)));
        if (isHostType(type)) {
            result.text = whole.checks +
                          layoutCheck("__alignof__(" + whole.spelling + ")", llvm::Twine(types.alignmentOf(type))) +
                          checkHostMembers(type, "", 0, whole.spelling);
            return define(kind, name, result);
        }

        const llvm::SaveAndRestore form(isInRegisters, typesInRegisters.contains(type));
        std::string text = whole.spelling + " " + bodyOf(type, 0, "", whole) + ";\n";
        if (decl.packing != 0)
            text = formatv("#pragma pack(push, {0})\n{1}#pragma pack(pop)\n", decl.packing, text).str();
        if (whole.packsStruct)
            text = formatv(kAllowingUnalignedStructs, text).str();
        result.text = text + whole.checks;
        result.layout = whole.checks;
        result.passesFloat16 = whole.passesFloat16;
        defineAggregate(kind, name, result);
    }

    /// The array bound that holds a value for each lane, if `type` has lanes.
    std::string lanesOf(const Type *type) const {
        if (type->isSoa())
            return formatv("[{0}]", type->soaWidth);
        return type->isVarying() ? formatv("[{0}]", target.width).str() : "";
    }

    /// `inner` followed by `suffix`, which binds more tightly than a `*` or `&` at the start of `inner`.
    static std::string append(const std::string &inner, const std::string &suffix) {
        const bool isIndirect = inner.starts_with('*') || inner.starts_with('&');
        return (isIndirect && !suffix.empty() ? "(" + inner + ")" : inner) + suffix;
    }

    static std::string leaf(const Type *type, const std::string &name, const std::string &inner) {
        return (type->isConst ? "const " : "") + name + (inner.empty() ? "" : " ") + inner;
    }

    /// Declares `inner`, which is a name or a declarator around one, and defines the types that this needs.
    std::string declare(const Type *type, const std::string &inner, Language language) {
        switch (type->kind) {
        case Type::Error:
        case Type::Void:
            return leaf(type, "void", inner);
        case Type::Number:
            return leaf(type, scalarName(type->scalar), append(inner, lanesOf(type)));
        case Type::Enum:
            return leaf(type, isHostType(type) ? hostEnumName(*type->enumDecl) : enumName(*type->enumDecl),
                        append(inner, lanesOf(type)));
        case Type::Struct:
            defineStruct(type);
            return leaf(type, structSpelling(type), inner);
        case Type::Matrix:
            return leaf(type, "uint8_t", append(inner, formatv("[{0}]", types.sizeOf(type))));
        case Type::Vector:
            if (type->isUniform())
                return leaf(type, vectorName(type), inner);
            [[fallthrough]];
        case Type::Array:
            return declare(type->element, append(inner, "[" + (type->count ? std::to_string(type->count) : "") + "]"),
                           language);
        case Type::Pointer:
            return declarePointee(type->element, (type->isConst ? "*const " : "*") + append(inner, lanesOf(type)),
                                  language);
        case Type::Reference:
            return declarePointee(type->element, (language == Language::Cpp ? "&" : "*") + inner, language);
        case Type::Function:
            return declareSignature(type, type->parameters, {}, inner, language);
        }
        llvm_unreachable("unknown kind of type");
    }

    std::string declarePointee(const Type *type, const std::string &inner, Language language) {
        const llvm::SaveAndRestore form(isInRegisters, false);
        // C has no way to write a function that returns an array.
        if (type->kind == Type::Function && needsAlignment(type->element))
            return "void " + inner;
        if (type->kind != Type::Struct)
            return declare(type, inner, language);
        // A struct that is only pointed to may hold the one that is being defined, so it waits.
        pointedTo.push_back(type);
        return leaf(type, structSpelling(type), inner);
    }

    /// Declares a parameter or a result.
    std::string declarePassed(const Type *type, const std::string &inner, Language language) {
        const llvm::SaveAndRestore form(isInRegisters, type->kind == Type::Number && type->isUniform());
        return declare(type, inner, language);
    }

    std::string declareSignature(const Type *type, llvm::ArrayRef<const Type *> parameters,
                                 llvm::ArrayRef<StringRef> names, const std::string &inner, Language language) {
        std::vector<std::string> list;
        for (const auto [index, parameter] : llvm::enumerate(parameters))
            list.push_back(
                declarePassed(parameter, index < names.size() ? legalName(names[index].str(), names) : "", language));
        const std::string suffix = "(" + (list.empty() ? "void" : llvm::join(list, ", ")) + ")";
        return declarePassed(types.withConst(type->element, false), append(inner, suffix), language);
    }

    std::string declareFunction(const Function &function, bool isPortable) {
        std::vector<const Type *> parameters = function.type->parameters;
        for (const Type *&parameter : parameters) {
            if (isPortable && parameter->kind == Type::Pointer && pointsToVarying(parameter)) {
                const Type *pointee = types.withConst(types.voidType(), parameter->element->isConst);
                parameter = types.pointerTo(pointee, Variability::Uniform);
            }
        }
        const auto names = llvm::map_to_vector(function.parameters,
                                               [](const Variable *variable) { return StringRef(variable->name); });
        const std::string name = legalName(function.name);
        const std::string symbol = name == function.name ? "" : " __asm__(\"" + function.name + "\")";
        const auto line = [&](Language language) {
            return "extern " + declareSignature(function.type, parameters, names, name, language) + symbol + ";\n";
        };
        std::string c = line(Language::C);
        const std::string cpp = line(Language::Cpp);
        return c == cpp ? c : "#ifdef __cplusplus\n" + cpp + "#else\n" + c + "#endif\n";
    }

    const Program &program;
    TypeTable &types;
    const Target &target;
    llvm::StringSet<> reserved;
    llvm::StringSet<> guards;
    llvm::DenseMap<const StructDecl *, std::string> instanceNames;
    llvm::DenseSet<const Type *> begun;
    llvm::SmallVector<const Type *> pointedTo;
    llvm::DenseSet<const Type *> typesInRegisters;
    /// Whether what is being declared travels in registers, which decides how a `float16` is spelt.
    bool isInRegisters = false;
    CInterface interface;
};

} // namespace

std::string nameWithLanes(llvm::StringRef name, const Type *type, const Target &target) {
    if (type->isVarying())
        return formatv("v{0}_varying_{1}", target.width, name);
    return type->isSoa() ? formatv("{0}_SOA{1}", name, type->soaWidth).str() : name.str();
}

CInterface describeInterface(Program &program, const Target &target) {
    return Describer(program, target).describe();
}

} // namespace weft
