// Each change replaces a run of tokens with other text.
#include "tests/fuzz/mutator.h"

#include "frontend/syntax/token.h"

#include <llvm/ADT/StringExtras.h>

#include <random>

namespace weft::fuzz {
namespace {

using llvm::StringRef;

/// Words that can often stand for one another, separated by spaces.
constexpr llvm::StringLiteral kFamilies[] = {
    "bool int8 uint8 int16 uint16 int int32 uint uint32 int64 uint64 float16 float double void size_t float*",
    "int float float<3> int8<2> bool<4> int& auto auto& auto*",
    "uniform varying const soa<4> unsigned constexpr alignas(16) __attribute__((packed))",
    "struct union",
    "sizeof alignof",
    "x y z xy zx xx wzyx",
    "static inline noinline constexpr export extern task unmasked typedef extern\"C\"",
    "+ - * / % << >> & | ^ == != < <= > >= && || , =",
    "= += -= *= /= %= <<= >>= &= |= ^=",
    "++ -- - ! ~ * & sizeof",
    ". ->",
    "if cif while cwhile switch if\tconstexpr",
    "for cfor",
    "foreach foreach_tiled launch\tforeach",
    "break continue return sync",
};

constexpr llvm::StringLiteral kValues =
    "0 1 -1 2 3 31 32 64 255 65536 2147483647 -2147483648 4294967296 0x8000000000000000 1.5 -0.0 1e38 1d300 1f16 "
    "true NULL programIndex programCount __mask taskIndex (programIndex&1) ((int8)programIndex) {} {0} "
    "{.x=1} {[1]=2} {{1},2} float<3>{1} (int[]){1,2} min(1,2)";

constexpr llvm::StringLiteral kCasts = "(int8) (uniform\tint) (varying\tfloat) (bool) (double) (void) (int64) (void*) "
                                       "(float<3>) (varying\tint*uniform) - ! ~ * & ++ sizeof new\tint+";

/// What a statement can be put under.
constexpr llvm::StringLiteral kHeads[] = {
    "if (programIndex & 1)",
    "if (programCount < 0) ; else",
    "cif (programIndex > 2)",
    "unmasked",
    "foreach (mutant = 0 ... 5)",
    "foreach_tiled (mutant = 0 ... 3, other = 1 ... 9)",
    "launch foreach (mutant = 0 ... 300)",
    "launch foreach_tiled (mutant = 0 ... 3, other = 1 ... 9)",
    "if constexpr (programCount > 1)",
    "if constexpr (false) ; else",
    "foreach_active (mutant)",
    "foreach_unique (mutant in programIndex / 2)",
    "for (int mutant = 0; mutant < programIndex; ++mutant)",
    "while (true)",
    "switch (programIndex) case 1:",
    "switch (programCount) default:",
    "goto mutant; mutant:",
};

constexpr llvm::StringLiteral kStatements =
    "break; continue; return; return\t0; sync; case\t3: default: goto\tmutant; mutant: return\t{}; "
    "static_assert(programCount>1); int\tmutant:3; int:0; union{int8\tmutant;double\tother;};";

class Mutator {
public:
    Mutator(StringRef text, std::mt19937_64 &random) : text(text), random(random) {
        for (syntax::Token token; (token = syntax::scan(text)).kind != 0;)
            tokens.push_back(token.text);
    }

    std::string run() {
        if (tokens.empty())
            return text.str() + "void f() {}";
        const size_t at = below(tokens.size());
        switch (below(16)) {
        case 0:
            return replace(tokens[at], "");
        case 1:
            return replace(tokens[at], tokens[at] + " " + tokens[below(tokens.size())]);
        case 2:
            return replace(statementAround(at), "");
        case 3:
        case 4:
            return replace(statementAround(at), statementAround(below(tokens.size())) + statementAround(at));
        case 5:
        case 6:
            return replace(statementAround(at), kHeads[below(std::size(kHeads))] + " {" + statementAround(at) + "}");
        case 7:
            return replace(statementAround(at), statementAround(at) + wordOf(kStatements));
        case 8:
        case 9:
            return replace(groupAround(at), groupAround(below(tokens.size())));
        case 10:
            return replace(groupAround(at), wordOf(kCasts) + "(" + groupAround(at) + ")");
        default:
            return replaceWithItsLike(at);
        }
    }

private:
    size_t below(size_t limit) { return random() % limit; }

    StringRef wordOf(StringRef words) {
        const auto all = llvm::to_vector(llvm::split(words, ' '));
        return all[below(all.size())];
    }

    std::string replace(StringRef part, const llvm::Twine &replacement) const {
        const size_t start = part.data() - text.data();
        return (text.take_front(start) + " " + replacement + " " + text.drop_front(start + part.size())).str();
    }

    /// The text of the tokens from `first` up to `end`.
    StringRef span(size_t first, size_t end) const {
        const char *start = first < tokens.size() ? tokens[first].begin() : text.end();
        return {start, first < end ? static_cast<size_t>(tokens[end - 1].end() - start) : 0};
    }

    static int nesting(StringRef token) {
        return token.size() == 1 ? StringRef("([{").contains(token) - StringRef(")]}").contains(token) : 0;
    }

    /// From the `;` or the brace before `at` to the end of that statement, with any block that it has.
    StringRef statementAround(size_t at) const {
        while (at != 0 && !llvm::is_contained<StringRef>({";", "{", "}"}, tokens[at - 1]))
            --at;
        size_t end = at;
        for (int open = 0; end < tokens.size() && (open += nesting(tokens[end])) >= 0;)
            if (const StringRef token = tokens[end++]; open == 0 && (token == ";" || token == "}"))
                break;
        return span(at, end);
    }

    /// The argument, index, condition or right-hand side that `at` is in.
    StringRef groupAround(size_t at) const {
        const auto separates = [&](size_t index) {
            return llvm::is_contained<StringRef>({";", ",", "=", "...", "return"}, tokens[index]);
        };
        size_t first = at;
        for (int open = 0;
             first != 0 && (open -= nesting(tokens[first - 1])) >= 0 && (open != 0 || !separates(first - 1));)
            --first;
        size_t end = first;
        for (int open = 0;
             end < tokens.size() && (open += nesting(tokens[end])) >= 0 && (open != 0 || !separates(end));)
            ++end;
        return span(first, end);
    }

    /// One of the families that have `token`, or nothing.
    StringRef familyOf(StringRef token) {
        StringRef result;
        for (const StringRef words : kFamilies)
            if (llvm::is_contained(llvm::split(words, ' '), token) && (result.empty() || below(4) == 0))
                result = words;
        return result;
    }

    bool isName(StringRef token) {
        return (llvm::isAlpha(token.front()) || token.front() == '_') && familyOf(token).empty();
    }

    /// Changes the first word, number or operator from `at` on.
    std::string replaceWithItsLike(size_t at) {
        for (const StringRef token : llvm::drop_begin(tokens, at)) {
            if (token != "," && !familyOf(token).empty())
                return replace(token, wordOf(familyOf(token)));
            if (llvm::isDigit(token.front()) || (isName(token) && below(4) == 0))
                return replace(token, wordOf(kValues));
            // A name from nearby is likely to be in scope.
            const StringRef other = tokens[at - below(std::min<size_t>(at + 1, 40))];
            if (isName(token) && isName(other))
                return replace(token, other);
        }
        return text.str();
    }

    StringRef text;
    std::mt19937_64 &random;
    std::vector<StringRef> tokens;
};

} // namespace

std::string mutate(StringRef text, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::string result = text.str();
    do
        result = Mutator(result, random).run();
    while (random() % 3 == 0);
    return result;
}

} // namespace weft::fuzz
