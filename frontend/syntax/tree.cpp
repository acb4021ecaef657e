// The spellings of the syntax tree's operators.
#include "frontend/syntax/tree.h"

namespace weft::syntax {

llvm::StringRef spelling(UnaryOperator op) {
    static constexpr llvm::StringLiteral kSpellings[] = {"+", "-", "!", "~", "*", "&", "++", "--", "++", "--"};
    static_assert(std::size(kSpellings) == static_cast<size_t>(UnaryOperator::PostDecrement) + 1);
    return kSpellings[static_cast<size_t>(op)];
}

llvm::StringRef spelling(BinaryOperator op) {
    static constexpr llvm::StringLiteral kSpellings[] = {"+",  "-",  "*", "/",  "%", "<<", ">>", "&",  "|", "^",
                                                         "==", "!=", "<", "<=", ">", ">=", "&&", "||", ","};
    static_assert(std::size(kSpellings) == static_cast<size_t>(BinaryOperator::Comma) + 1);
    return kSpellings[static_cast<size_t>(op)];
}

} // namespace weft::syntax
