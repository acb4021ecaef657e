// Definitions of structs and unions, which C must lay out as ISPC does.
#include "codegen/header/describer.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <functional>

namespace weft::header {
namespace {

constexpr llvm::StringLiteral kPacked = " __attribute__((packed))";
/// Surrounds a struct that packs another. GCC's -Wall warns if that one has the attribute `aligned`.
constexpr char kAllowingUnalignedStructs[] = R"(#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wpacked-not-aligned"
#endif
{0}#pragma GCC diagnostic pop
)";

} // namespace

bool needsAlignment(const Type *type) {
    type = innermostElement(type);
    return type->kind == Type::Matrix || (type->isVarying() && type->kind != Type::Struct);
}

std::string alignedTo(std::uint64_t bytes) {
    return formatv(" __attribute__((aligned({0})))", bytes);
}

std::string layoutCheck(const std::string &quantity, const llvm::Twine &value) {
    return formatv("__ISPC_LAYOUT__({0} == {1});\n", quantity, value.str());
}

std::string Describer::placementOf(const Type *type, const Field &field, bool isInPackedStruct) {
    const bool needsPacking = field.isPacked && !isInPackedStruct && (types.alignmentOf(type) > 1 || field.bitWidth);
    const std::uint64_t alignment =
        std::max<std::uint64_t>(field.alignment, !field.isPacked && needsAlignment(type) ? types.alignmentOf(type) : 0);
    return (needsPacking ? kPacked.str() : "") + (alignment != 0 ? alignedTo(alignment) : "");
}

std::string Describer::bodyOf(const Type *type, std::uint64_t offset, const std::string &indent, Definition &whole) {
    const StructDecl &decl = *type->structDecl;
    if (types.hasLaneCopies(type))
        return formatv("{{\n{0}    {1};\n{0}}", indent,
                       declare(types.arrayOf(types.withVariability(type, Variability::Uniform), target.width), "lanes",
                               Language::C));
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
            isAnonymous ? formatv("anonymous_{0}", place).str() : cNames.legalName(declared.name, names);
        const bool isInline =
            isAnonymous && !types.hasLaneCopies(field) && declared.isPacked == isPacked && declared.alignment == 0;
        const std::string text =
            isInline ? "__extension__ " + field->structDecl->keyword().str() + " " + bodyOf(field, place, inner, whole)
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

void Describer::defineStruct(const Type *type) {
    type = types.withConst(type, false);
    if (!begun.insert(type).second)
        return;
    const StructDecl &decl = *type->structDecl;
    const std::string name = cNames.structName(type);
    Definition whole{.spelling = cNames.structSpelling(type)};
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

} // namespace weft::header
