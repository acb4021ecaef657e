// Stands between the lexer and the grammar, and settles what needs context or more than one token of lookahead.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/syntax/dialect.h"
#include "frontend/syntax/library.h"
#include "frontend/syntax/names.h"
#include "frontend/syntax/token.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/StringSaver.h>

namespace weft::syntax {

/// What there is to parse.
struct Input {
    llvm::function_ref<Token()> nextToken;
    bool isLibraryCode = false;
    const Library &library;
    /// Where the tree goes.
    llvm::BumpPtrAllocator &arena;
    Diagnostics &diagnostics;
    Dialect dialect;
};

/// Tells the names of types and templates from others, finds the new keywords, and joins `operator` to its operator. It
/// follows brackets, so as to tell a `>` or `>>` that closes some from an operator, and to skip the rest of a statement
/// after an error.
class TokenReader {
public:
    TokenReader(const Input &input, const Names &names) : input(input), names(names) {}

    /// Moves to the next token and returns it.
    const Token &advance();

    /// The token that the parser has last seen, and the two before.
    const Token &current() const { return currentToken; }
    const Token &previous() const { return previousToken; }
    const Token &beforePrevious() const { return earlierToken; }

    /// The innermost bracket that was open before the current token, or null.
    const Token *openBracket() const { return brackets.empty() ? nullptr : &brackets.back().token; }

    /// Whether that bracket is the parenthesis after `foreach` or `foreach_tiled`.
    bool isInForeachHead() const;

    /// Whether it is the parenthesis after `for`.
    bool isInForHead() const;
    /// Whether it is the brace of a struct, or the parenthesis of what C++ would take for a constructor there.
    bool isAmongMembers() const { return !brackets.empty() && brackets.back().holdsMembers; }
    bool isInConstructorHead() const;
    /// Says that the current token opens the members of a struct.
    void expectMembers() { opensMembers = true; }

    /// If the current token opens a list after a variable's declarator, has the next ones be `=` and then that token.
    bool supplyEqualsBeforeList();

    /// The token after the current one, whose kind is `NAME` for any name.
    const Token &peek(size_t distance = 0);

    NameKind kindOf(llvm::StringRef name) const;

    /// Drops tokens, from the current one to the end of the innermost statement or declaration that is in a list of
    /// them. At the end of the input it closes the lists that are open, and returns false if there are none.
    bool skipConstruct();

    /// The names since the start of the current statement or declaration, at least.
    llvm::ArrayRef<llvm::StringRef> recentNames() const { return namesInConstruct; }

    /// Whether the input has ended too soon, so that the tokens are made up.
    bool isPastEnd() const { return hasClosedLists; }

private:
    struct Bracket {
        Token token;
        /// A brace around statements or declarations, and not around initializers or enumerators.
        bool holdsList = false;
        bool holdsMembers = false;
        /// The kind of the token before a parenthesis.
        int owner = 0;
    };

    Token take();
    bool closeLists();
    void followBrackets();
    void splitClosingAngle();
    void joinOperator();
    int classifyName();
    bool standsWhereOnlyTypesCan(NameKind kind);
    bool opensInitializer() const;
    bool followsStatementHead() const;
    bool followsSpecifier() const;
    bool startsConstruct() const;

    // new_words.cpp
    int classifyNewWord();
    bool isKeywordHere(int word);
    bool namesType(const Token &token) const;
    Token afterParentheses();
    bool startsEnumBase();
    bool startsTypedList();

    const Input &input;
    const Names &names;
    llvm::SmallVector<Token, 4> ahead;
    Token currentToken;
    Token previousToken;
    Token earlierToken;
    /// Whether no brace has come since the last `enum`, nor anything but a name.
    bool isInEnumHead = false;
    bool opensMembers = false;
    bool hasClosedLists = false;
    std::vector<Bracket> brackets;
    Bracket lastClosed;
    llvm::SmallVector<llvm::StringRef> namesInConstruct;
};

} // namespace weft::syntax
