#include "codegen/module/debug_info.h"

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/APSInt.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>

namespace weft {
namespace {

struct BasicType {
    llvm::StringLiteral name;
    unsigned encoding;
};

/// In the order of `Scalar`. Debuggers know the two 16-bit floating-point formats by these names.
constexpr BasicType kBasicTypes[] = {
    {"bool", llvm::dwarf::DW_ATE_boolean},    {"int8", llvm::dwarf::DW_ATE_signed},
    {"uint8", llvm::dwarf::DW_ATE_unsigned},  {"int16", llvm::dwarf::DW_ATE_signed},
    {"uint16", llvm::dwarf::DW_ATE_unsigned}, {"_Float16", llvm::dwarf::DW_ATE_float},
    {"__bf16", llvm::dwarf::DW_ATE_float},    {"int32", llvm::dwarf::DW_ATE_signed},
    {"uint32", llvm::dwarf::DW_ATE_unsigned}, {"float", llvm::dwarf::DW_ATE_float},
    {"int64", llvm::dwarf::DW_ATE_signed},    {"uint64", llvm::dwarf::DW_ATE_unsigned},
    {"double", llvm::dwarf::DW_ATE_float},
};

} // namespace

DebugInfo::DebugInfo(llvm::Module &module, TypeTable &types, const Target &target, const Settings &settings,
                     const clang::SourceManager &sources)
    : types(types), target(target), settings(settings), sources(sources), builder(module) {
    // A sanitizer's report names source lines, so it needs the line table.
    const auto emission = settings.debugInfo         ? llvm::DICompileUnit::FullDebug
                          : settings.sanitizeAddress ? llvm::DICompileUnit::LineTablesOnly
                                                     : llvm::DICompileUnit::NoDebug;
    if (emission != llvm::DICompileUnit::NoDebug && llvm::sys::fs::current_path(directory))
        directory.clear();
    llvm::DIFile *mainFile = fileNamed(module.getSourceFileName());
    unit = builder.createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C99), mainFile, "weft",
                                     settings.optLevel > 0, "", 0, "", emission, 0, false, false,
                                     llvm::DICompileUnit::DebugNameTableKind::None);
    module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
    module.addModuleFlag(llvm::Module::Max, "Dwarf Version", settings.dwarfVersion);
}

llvm::DIFile *DebugInfo::fileNamed(llvm::StringRef name) {
    llvm::DIFile *&file = files[name];
    if (!file)
        file = builder.createFile(name, directory);
    return file;
}

DebugInfo::Position DebugInfo::resolve(SourceLocation location) {
    const clang::PresumedLoc place =
        sources.getPresumedLoc(location.isValid() ? sources.getFileLoc(location) : location);
    if (place.isInvalid())
        return {unit->getFile(), 0, 0};
    return {fileNamed(place.getFilename()), place.getLine(), place.getColumn()};
}

llvm::DISubprogram *DebugInfo::describe(const Function &function, bool isWrapper) {
    const Position at = resolve(function.location);
    const bool hasTypes = settings.debugInfo && !isWrapper;
    llvm::DISubroutineType *signature =
        hasTypes ? describeSignature(function.type) : builder.createSubroutineType(builder.getOrCreateTypeArray({}));
    const auto flags = llvm::DISubprogram::toSPFlags(function.linkage == Function::Static, /*IsDefinition=*/true,
                                                     settings.optLevel > 0);
    return builder.createFunction(at.file, isWrapper ? "" : function.name, "", at.file, at.line, signature, at.line,
                                  isWrapper ? llvm::DINode::FlagArtificial : llvm::DINode::FlagPrototyped, flags);
}

llvm::DILocalScope *DebugInfo::openBlock(llvm::DILocalScope *parent, SourceLocation location) {
    const Position at = resolve(location);
    return builder.createLexicalBlock(parent, at.file, at.line, at.column);
}

llvm::DILocation *DebugInfo::position(SourceLocation location, llvm::DILocalScope *scope) {
    const Position at = resolve(location);
    if (at.file != scope->getFile())
        scope = builder.createLexicalBlockFile(scope, at.file);
    return llvm::DILocation::get(scope->getContext(), at.line, at.column, scope);
}

void DebugInfo::declareLocal(llvm::StringRef name, const Type *type, unsigned parameterNumber, llvm::Value *address,
                             llvm::IRBuilderBase &code) {
    const llvm::DILocation *at = code.getCurrentDebugLocation();
    llvm::DILocalScope *scope = at->getScope();
    llvm::DILocalVariable *variable =
        parameterNumber ? builder.createParameterVariable(scope, name, parameterNumber, at->getFile(), at->getLine(),
                                                          describe(type), /*AlwaysPreserve=*/true)
                        : builder.createAutoVariable(scope, name, at->getFile(), at->getLine(), describe(type), true);
    builder.insertDeclare(address, variable, builder.createExpression(), at, code.GetInsertBlock());
}

void DebugInfo::describeGlobal(llvm::StringRef name, const Type *type, SourceLocation location, llvm::DIScope *owner,
                               llvm::GlobalVariable &global) {
    const Position at = resolve(location);
    global.addDebugInfo(builder.createGlobalVariableExpression(owner ? owner : unit, name, "", at.file, at.line,
                                                               describe(type), global.hasLocalLinkage()));
}

llvm::DIType *DebugInfo::arrayOf(llvm::DIType *element, std::uint64_t count, std::uint64_t bytes) {
    return builder.createArrayType(8 * bytes, 0, element,
                                   builder.getOrCreateArray(builder.getOrCreateSubrange(0, count)));
}

llvm::DISubroutineType *DebugInfo::describeSignature(const Type *type) {
    llvm::SmallVector<llvm::Metadata *> parts{describe(type->element)};
    for (const Type *parameter : type->parameters)
        parts.push_back(describe(parameter));
    return builder.createSubroutineType(builder.getOrCreateTypeArray(parts));
}

llvm::DIType *DebugInfo::describeEnum(const EnumDecl &decl) {
    const unsigned bits = 8 * bytesOf(decl.scalar);
    llvm::SmallVector<llvm::Metadata *> enumerators;
    for (const Enumerator &enumerator : decl.enumerators)
        enumerators.push_back(
            decl.hasUnderlyingType
                ? builder.createEnumerator(
                      enumerator.name, llvm::APSInt(llvm::APInt(bits, enumerator.value), !isSignedInteger(decl.scalar)))
                : builder.createEnumerator(enumerator.name, enumerator.value, /*IsUnsigned=*/true));
    const Position at = resolve(decl.location);
    return builder.createEnumerationType(unit, decl.name, at.file, at.line, bits, 0,
                                         builder.getOrCreateArray(enumerators),
                                         describe(types.number(decl.scalar, Variability::Uniform)));
}

llvm::DIType *DebugInfo::describeStruct(const Type *type) {
    const StructDecl &decl = *type->structDecl;
    const Position at = resolve(decl.location);
    const std::string name = (type->isUniform() ? "" : type->isSoa() ? "soa_" : "varying_") + decl.name;
    const unsigned tag = decl.isUnion ? llvm::dwarf::DW_TAG_union_type : llvm::dwarf::DW_TAG_structure_type;
    if (!decl.isComplete)
        return builder.createForwardDecl(tag, name, unit, at.file, at.line);
    if (types.hasLaneCopies(type))
        return arrayOf(describe(types.withVariability(type, Variability::Uniform)), target.width, types.sizeOf(type));

    // A member may point to the struct, so it is registered before its members are described.
    llvm::DICompositeType *result = builder.createReplaceableCompositeType(
        tag, name, unit, at.file, at.line, 0, 8 * types.sizeOf(type), 0, llvm::DINode::FlagZero);
    result = llvm::MDNode::replaceWithDistinct(llvm::TempDICompositeType(result));
    described[type].reset(result);
    llvm::SmallVector<llvm::Metadata *> members;
    for (auto [index, field] : llvm::enumerate(decl.fields)) {
        if (field.isPadding())
            continue;
        const Type *fieldType = types.fieldType(type, index);
        const unsigned line = resolve(field.location).line;
        const std::uint64_t offset = 8 * types.offsetOf(type, index);
        if (const std::optional<BitRange> bits = types.bitsOf(type, index))
            members.push_back(builder.createBitFieldMemberType(result, field.name, at.file, line, bits->width,
                                                               offset + bits->offset, offset, llvm::DINode::FlagZero,
                                                               describe(fieldType)));
        else
            members.push_back(builder.createMemberType(result, field.name, at.file, line, 8 * types.sizeOf(fieldType),
                                                       0, offset, llvm::DINode::FlagZero, describe(fieldType)));
    }
    builder.replaceArrays(result, builder.getOrCreateArray(members));
    return result;
}

llvm::DIType *DebugInfo::describeLane(const Type *type) {
    if (type->kind == Type::Pointer)
        return builder.createPointerType(describe(type->element), 64);
    if (type->kind == Type::Reference)
        return builder.createReferenceType(llvm::dwarf::DW_TAG_reference_type, describe(type->element), 64);
    if (type->kind == Type::Enum)
        return describeEnum(*type->enumDecl);
    const BasicType &basic = kBasicTypes[static_cast<unsigned>(type->scalar)];
    return builder.createBasicType(basic.name, 8 * bytesOf(type->scalar), basic.encoding);
}

llvm::DIType *DebugInfo::describe(const Type *type) {
    if (type->kind == Type::Void)
        return nullptr;
    type = types.withConst(type, false);
    if (auto known = described.find(type); known != described.end())
        return llvm::cast<llvm::DIType>(known->second);

    llvm::DIType *result = nullptr;
    if (type->kind == Type::Struct) {
        result = describeStruct(type);
    } else if (type->kind == Type::Function) {
        result = describeSignature(type);
    } else if (type->kind == Type::Array || type->kind == Type::Vector) {
        result = arrayOf(describe(type->element), type->count, type->count * types.sizeOf(type->element));
    } else if (type->kind == Type::Matrix) {
        result = arrayOf(describeLane(type), types.sizeOf(type) / bytesOf(type->scalar), types.sizeOf(type));
    } else if (type->isUniform()) {
        result = describeLane(type);
    } else {
        result = builder.createVectorType(
            8 * types.sizeOf(type), 0, describe(types.withVariability(type, Variability::Uniform)),
            builder.getOrCreateArray(builder.getOrCreateSubrange(0, type->isSoa() ? type->soaWidth : target.width)));
    }
    described[type].reset(result);
    return result;
}

} // namespace weft
