#include "frontend/syntax/keywords.h"

#include "frontend/syntax/grammar.h"
#include "frontend/syntax/token.h"

#include <llvm/ADT/DenseMap.h>

namespace weft::syntax {
namespace {

using enum Grammar::token::token_kind_type;

constexpr bool kCoherent = true;
constexpr bool kTiled = true;

constexpr Keyword kKeywords[] = {
    {"bool", NUMBER_TYPE, Scalar::Bool},
    {"int8", NUMBER_TYPE, Scalar::Int8},
    {"uint8", NUMBER_TYPE, Scalar::UInt8},
    {"int16", NUMBER_TYPE, Scalar::Int16},
    {"uint16", NUMBER_TYPE, Scalar::UInt16},
    {"int", NUMBER_TYPE, Scalar::Int32},
    {"int32", NUMBER_TYPE, Scalar::Int32},
    {"uint", NUMBER_TYPE, Scalar::UInt32},
    {"uint32", NUMBER_TYPE, Scalar::UInt32},
    {"int64", NUMBER_TYPE, Scalar::Int64},
    {"uint64", NUMBER_TYPE, Scalar::UInt64},
    {"float16", NUMBER_TYPE, Scalar::Float16},
    {"__bfloat16", NUMBER_TYPE, Scalar::BFloat16},
    {"float", NUMBER_TYPE, Scalar::Float},
    {"double", NUMBER_TYPE, Scalar::Double},
    {"void", VOID},
    {"struct", STRUCT},
    {"enum", ENUM},
    {"__matrix", MATRIX},

    {"typedef", MODIFIER, Modifier::Typedef},
    {"static", MODIFIER, Modifier::Static},
    {"signed", MODIFIER, Modifier::Signed},
    {"unsigned", MODIFIER, Modifier::Unsigned},
    {"export", MODIFIER, Modifier::Export},
    {"inline", MODIFIER, Modifier::Inline},
    {"noinline", MODIFIER, Modifier::Noinline},
    {"task", MODIFIER, Modifier::Task},
    {"__vectorcall", MODIFIER, Modifier::Vectorcall},
    {"__regcall", MODIFIER, Modifier::Regcall},
    {"uniform", VARIABILITY, Variability::Uniform},
    {"varying", VARIABILITY, Variability::Varying},
    {"soa", SOA},
    {"const", CONST},
    {"extern", EXTERN},
    {"unmasked", UNMASKED},
    {"__attribute__", ATTRIBUTE},
    {"__declspec", DECLSPEC},
    {"template", TEMPLATE},
    {"typename", TYPENAME},

    {"if", IF},
    {"cif", IF, kCoherent},
    {"else", ELSE},
    {"for", FOR},
    {"cfor", FOR},
    {"while", WHILE},
    {"cwhile", WHILE},
    {"do", DO},
    {"cdo", DO},
    {"foreach", FOREACH},
    {"foreach_tiled", FOREACH, kTiled},
    {"foreach_active", FOREACH_ACTIVE},
    {"foreach_unique", FOREACH_UNIQUE},
    {"in", IN},
    {"switch", SWITCH},
    {"case", CASE},
    {"default", DEFAULT},
    {"goto", GOTO},
    {"break", BREAK},
    {"cbreak", BREAK},
    {"continue", CONTINUE},
    {"ccontinue", CONTINUE},
    {"return", RETURN},
    {"creturn", RETURN},
    {"print", PRINT},
    {"__assert", ASSERT},
    {"sync", SYNC},
    {"delete", DELETE},

    {"true", BOOLEAN, true},
    {"false", BOOLEAN, false},
    {"NULL", NULL_POINTER},
    {"sizeof", SIZEOF},
    {"new", NEW},
    {"launch", LAUNCH},
    {"__alloca", ALLOCA},
    {"__offsetof", OFFSETOF},
    {"invoke_sycl", INVOKE_SYCL},

    {"__types", TYPES},
    {"__like", LIKE},
    {"__int_of", TYPE_OPERATOR, TypeOperator::IntOf},
    {"__uint_of", TYPE_OPERATOR, TypeOperator::UintOf},
    {"__float_of", TYPE_OPERATOR, TypeOperator::FloatOf},
    {"__wider", TYPE_OPERATOR, TypeOperator::Wider},
    {"__is_same", IS_SAME},
    {"__is_varying", TYPE_PREDICATE, Predicate::IsVarying},
    {"__is_signed", TYPE_PREDICATE, Predicate::IsSigned},
    {"__is_floating", TYPE_PREDICATE, Predicate::IsFloating},
    {"__has_feature_x86", TEXT_PREDICATE, Predicate::HasFeature},
    {"__option", TEXT_PREDICATE, Predicate::Option},

    {"auto", AUTO},
    {"constexpr", CONSTEXPR},
    {"union", UNION},
    {"static_assert", STATIC_ASSERT},
    {"_Static_assert", STATIC_ASSERT},
    {"alignas", ALIGNAS},
    {"_Alignas", ALIGNAS},
    {"alignof", ALIGNOF},
    {"_Alignof", ALIGNOF},
};

} // namespace

llvm::ArrayRef<Keyword> keywords() {
    return kKeywords;
}

const Keyword *findKeyword(llvm::StringRef word) {
    static const auto byText = [] {
        llvm::DenseMap<llvm::StringRef, const Keyword *> map;
        for (const Keyword &keyword : kKeywords)
            map[keyword.text] = &keyword;
        return map;
    }();
    return byText.lookup(word);
}

bool isContextual(const Keyword &keyword) {
    return llvm::is_contained({AUTO, CONSTEXPR, UNION, STATIC_ASSERT, ALIGNAS, ALIGNOF}, keyword.kind);
}

} // namespace weft::syntax
