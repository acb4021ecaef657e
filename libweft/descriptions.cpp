#include "libweft/descriptions.h"

#include "codegen/header.h"
#include "codegen/module/symbols.h"
#include "libweft/defaults.h"
#include "libweft/exports.h"

#include <llvm/ADT/StringSet.h>

namespace weft::library {
namespace {

static_assert(static_cast<int>(Severity::Note) == WEFT_NOTE && static_cast<int>(Severity::Error) == WEFT_ERROR,
              "the two lists of severities agree");

weft_kind kindOf(Scalar scalar) {
    if (scalar == Scalar::Bool)
        return WEFT_BOOL;
    if (scalar == Scalar::BFloat16)
        return WEFT_BFLOAT;
    if (isFloating(scalar))
        return WEFT_FLOAT;
    return isSignedInteger(scalar) ? WEFT_INT : WEFT_UINT;
}

class Describer {
public:
    Describer(const Target &target, Arena &arena) : target(target), arena(arena) {}

    weft_function describe(const Function &source, TypeTable &types, const Symbols &symbols) {
        weft_function function{.name = arena.keep(cSymbol(source)), .result = describe(source.type->element, types)};
        std::vector<weft_parameter> parameters;
        std::vector<std::string> declarations;
        for (auto [variable, type] : llvm::zip_equal(source.parameters, source.type->parameters)) {
            parameters.push_back({arena.keep(variable->name), describe(type, types),
                                  symbols.lookup(defaultSymbol(function.name, parameters.size()))});
            declarations.push_back(llvm::StringRef(type->str() + " " + variable->name).rtrim().str());
        }
        function.parameters = arena.keep(parameters, function.parameter_count);
        function.signature = arena.keep(
            llvm::formatv("{0} {1}({2})", source.type->element, function.name, llvm::join(declarations, ", ")).str());
        function.address = symbols.lookup(function.name);
        function.call = reinterpret_cast<decltype(function.call)>(symbols.lookup(stubSymbol(function.name)));
        return function;
    }

    const weft_type *describe(const Type *type, TypeTable &types) {
        if (const weft_type *known = described.lookup(type))
            return known;
        auto *result = arena.make<weft_type>();
        // A struct may point to itself.
        described[type] = result;
        *result = {.kind = WEFT_OPAQUE,
                   .spelling = arena.keep(type->str()),
                   .name = "",
                   .alignment = 1,
                   .is_const = type->isConst};
        if (type->kind == Type::Void)
            result->kind = WEFT_VOID;
        else if (hasSize(type))
            describeLayout(type, types, *result);
        if (*result->name && names.insert(result->name).second)
            named.push_back(describe(types.withConst(type, false), types));
        return result;
    }

    /// The structs, unions and enums that have been met.
    std::vector<const weft_type *> named;

private:
    static bool hasSize(const Type *type) {
        type = innermostElement(type);
        return type->kind != Type::Function && (type->kind != Type::Struct || type->structDecl->isComplete);
    }

    void describeLayout(const Type *type, TypeTable &types, weft_type &result) {
        result.size = types.sizeOf(type);
        result.alignment = types.alignmentOf(type);
        if (type->isSimple() && !type->isUniform())
            return describeArray(types.withVariability(type, Variability::Uniform), types, result);
        switch (type->kind) {
        case Type::Number:
            result.kind = kindOf(type->scalar);
            break;
        case Type::Pointer:
        case Type::Reference:
            result.kind = type->kind == Type::Pointer ? WEFT_POINTER : WEFT_REFERENCE;
            result.element = describe(type->element, types);
            break;
        case Type::Array:
            describeArray(type->element, types, result);
            break;
        case Type::Vector:
            describeArray(type->element, types, result);
            result.count = type->count;
            break;
        case Type::Enum:
            describeEnum(type, types, result);
            break;
        case Type::Struct:
            describeStruct(type, types, result);
            break;
        default:
            break;
        }
    }

    void describeArray(const Type *element, TypeTable &types, weft_type &result) {
        result.kind = WEFT_ARRAY;
        result.element = describe(element, types);
        result.count = result.size / std::max<size_t>(types.sizeOf(element), 1);
    }

    void describeEnum(const Type *type, TypeTable &types, weft_type &result) {
        result.kind = WEFT_ENUM;
        result.name = arena.keep(type->enumDecl->name);
        result.element = describe(types.number(type->scalar, Variability::Uniform), types);
        std::vector<weft_enumerator> enumerators;
        enumerators.reserve(type->enumDecl->enumerators.size());
        for (const Enumerator &enumerator : type->enumDecl->enumerators)
            enumerators.push_back(
                {arena.keep(enumerator.name),
                 llvm::SignExtend64(enumerator.value, isSignedInteger(type->scalar) ? 8 * result.size : 64)});
        result.enumerators = arena.keep(enumerators, result.count);
    }

    void describeStruct(const Type *type, TypeTable &types, weft_type &result) {
        if (types.hasLaneCopies(type))
            return describeArray(types.withVariability(type, Variability::Uniform), types, result);
        result.kind = isUnion(type) ? WEFT_UNION : WEFT_STRUCT;
        result.name =
            arena.keep(type->structDecl->name.empty() ? "" : nameWithLanes(type->structDecl->name, type, target));
        std::vector<weft_member> members;
        for (auto [index, field] : llvm::enumerate(type->structDecl->fields)) {
            if (field.isPadding())
                continue;
            const BitRange bits = types.bitsOf(type, index).value_or(BitRange());
            const Type *member = types.fieldType(type, index);
            members.push_back({arena.keep(field.name), describe(member, types), types.offsetOf(type, index), bits.width,
                               bits.offset, bits.width != 0 && isSignedBitField(member)});
        }
        result.members = arena.keep(members, result.count);
    }

    const Target &target;
    Arena &arena;
    llvm::DenseMap<const Type *, const weft_type *> described;
    llvm::StringSet<> names;
};

const weft_diagnostic *describe(llvm::ArrayRef<Message> messages, size_t &count, Arena &arena) {
    std::vector<weft_diagnostic> diagnostics;
    for (const Message &message : messages) {
        weft_diagnostic diagnostic{static_cast<weft_severity>(message.severity),
                                   arena.keep(message.text),
                                   arena.keep(message.caret.file),
                                   message.caret.line,
                                   message.caret.column,
                                   arena.keep(message.rendered)};
        diagnostic.notes = describe(message.notes, diagnostic.note_count, arena);
        diagnostics.push_back(diagnostic);
    }
    return arena.keep(diagnostics, count);
}

} // namespace

void describeInterface(const Variant &variant, const Symbols &symbols, weft_program &program, Arena &arena) {
    program.target = arena.keep(variant.target.name);
    program.program_count = variant.target.width;

    Describer describer(variant.target, arena);
    std::vector<weft_function> functions;
    for (const Export &exported : exportsOf(variant))
        functions.push_back(describer.describe(*exported.function, *exported.types, symbols));
    program.functions = arena.keep(functions, program.function_count);
    for (const TranslationUnit &unit : variant.units)
        for (const Type *type : unit.program->exportedTypes)
            describer.describe(type, unit.program->types);
    program.types = arena.keep(describer.named, program.type_count);

    std::vector<weft_symbol> visible;
    for (const auto &[name, address] : symbols)
        if (!name.contains('.') && !name.starts_with("__weft"))
            visible.push_back({arena.keep(name), address});
    llvm::sort(visible, [](const weft_symbol &a, const weft_symbol &b) { return std::strcmp(a.name, b.name) < 0; });
    program.symbols = arena.keep(visible, program.symbol_count);
}

void describeMessages(llvm::ArrayRef<Message> messages, weft_program &program, Arena &arena) {
    std::string log;
    for (const Message &message : messages)
        log += message.rendered;
    program.log = arena.keep(log);
    program.diagnostics = describe(messages, program.diagnostic_count, arena);
}

} // namespace weft::library
