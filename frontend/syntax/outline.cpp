// A declared name is one outside all brackets and initializers that `(`, `[`, `=`, `,` or `;` follows.
#include "frontend/syntax/outline.h"

#include "frontend/syntax/grammar.h"

namespace weft::syntax {
namespace {

using enum Grammar::token::token_kind_type;

class Outliner {
public:
    Outliner(llvm::StringRef &text, llvm::StringSaver strings) : text(text), strings(strings) {}

    Outline run() {
        advance();
        const char *start = token.text.begin();
        while (token.kind != END && !step())
            advance();
        result.text = llvm::StringRef(start, text.begin() - start);
        return std::move(result);
    }

private:
    void advance() {
        previous = token;
        token = scan(text);
    }

    int peek() const {
        llvm::StringRef rest = text;
        return scan(rest).kind;
    }

    /// Handles `token`, and returns whether it ends the declaration.
    bool step() {
        switch (token.kind) {
        case ';':
            return true;
        case '{':
            skipBlock(text);
            return previous.kind == ')';
        case '(':
            // The name of a pointer to a function is inside parentheses.
            if (peek() != '*')
                skipUntil({')'});
            break;
        case '[':
            skipUntil({']'});
            break;
        case '<':
            skipAngles();
            break;
        case '=':
            skipUntil({',', ';'});
            return token.kind == ';';
        case TYPES:
            advance();
            result.names.emplace_back(token.text, NameKind::TypeSet);
            skipUntil({';'});
            return true;
        case STRUCT:
        case ENUM:
            readTag();
            break;
        case MODIFIER:
            isTypedef |= Modifier(token.detail) == Modifier::Typedef;
            break;
        case NAME:
            readName();
            break;
        default:
            break;
        }
        return false;
    }

    void readName() {
        llvm::StringRef name = token.text;
        if (name == "operator") {
            advance();
            name = strings.save(name + token.text);
        }
        llvm::StringRef rest = text;
        const int next = scan(rest).kind;
        if (next == '(' && scan(rest).kind != '*')
            result.names.emplace_back(name, isTypedef ? NameKind::Type : NameKind::Function);
        else if (llvm::is_contained<int>({'[', '=', ',', ';', ')'}, next))
            result.names.emplace_back(name, isTypedef ? NameKind::Type : NameKind::Value);
    }

    void readTag() {
        const bool isEnum = token.kind == ENUM;
        if (peek() == NAME) {
            advance();
            if (peek() == '{' || peek() == ';')
                result.names.emplace_back(token.text, NameKind::Type);
        }
        if (!isEnum || peek() != '{')
            return;
        for (advance(); token.kind != '}' && token.kind != END; skipUntil({',', '}'})) {
            if (peek() == NAME) {
                advance();
                result.names.emplace_back(token.text, NameKind::Value);
            }
        }
    }

    /// Moves to the next of `kinds` that is outside any further brackets.
    void skipUntil(std::initializer_list<int> kinds) {
        int open = 0;
        for (advance(); token.kind != END && (open != 0 || !llvm::is_contained(kinds, token.kind)); advance())
            open += llvm::is_contained<int>({'(', '[', '{'}, token.kind) -
                    llvm::is_contained<int>({')', ']', '}'}, token.kind);
    }

    void skipAngles() {
        for (int open = 1; open > 0 && token.kind != END;) {
            advance();
            open += (token.text == "<") - (token.text == ">") - 2 * (token.text == ">>");
        }
    }

    llvm::StringRef &text;
    llvm::StringSaver strings;
    Token token;
    Token previous;
    bool isTypedef = false;
    Outline result;
};

} // namespace

Outline takeOutline(llvm::StringRef &text, llvm::StringSaver strings) {
    return Outliner(text, strings).run();
}

} // namespace weft::syntax
