// The values of integer, floating-point and string literals.
#include "frontend/syntax/literals.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace weft::syntax {
namespace {

WEFT_DIAGNOSTIC(IntegerTooLarge, Error, "integer literal does not fit in 64 bits");
WEFT_DIAGNOSTIC(BadOctalDigit, Error, "a leading zero makes '{0}' octal, which has no digit 8 or 9", llvm::StringRef);
WEFT_DIAGNOSTIC(UnknownEscape, Error, "unknown escape sequence '\\{0}'", char);
WEFT_DIAGNOSTIC(EscapeTooLarge, Error, "escape sequence '\\{0}' does not fit in a byte", llvm::StringRef);

unsigned takeRadix(llvm::StringRef &digits) {
    if (digits.consume_front_insensitive("0x"))
        return 16;
    if (digits.consume_front_insensitive("0b"))
        return 2;
    return digits.size() > 1 && digits.front() == '0' ? 8 : 10;
}

std::uint64_t takeMultiplier(llvm::StringRef &text) {
    return text.consume_back("k")   ? 1U << 10
           : text.consume_back("M") ? 1U << 20
           : text.consume_back("G") ? 1U << 30
                                    : 1;
}

/// Takes one escape sequence off `text`, which starts after the backslash.
char takeEscape(llvm::StringRef &text, SourceLocation where, Diagnostics &diagnostics) {
    static constexpr llvm::StringLiteral kLetters = "abfnrtv\\'\"?";
    static constexpr llvm::StringLiteral kMeanings = "\a\b\f\n\r\t\v\\'\"?";
    const bool isHex = text.front() == 'x';
    const llvm::StringRef digits = isHex ? text.drop_front().take_while(llvm::isHexDigit)
                                         : text.take_front(3).take_while([](char c) { return c >= '0' && c <= '7'; });
    const llvm::StringRef sequence = text.take_front(digits.empty() ? 1 : isHex + digits.size());
    text = text.drop_front(sequence.size());

    std::uint8_t value = 0;
    if (!digits.empty()) {
        if (digits.getAsInteger(isHex ? 16 : 8, value))
            diagnostics.report(where, EscapeTooLarge, sequence);
    } else if (const size_t index = kLetters.find(sequence.front()); index != llvm::StringRef::npos) {
        value = kMeanings[index];
    } else {
        diagnostics.report(where, UnknownEscape, sequence.front());
    }
    return static_cast<char>(value);
}

} // namespace

void readInteger(const Token &token, Integer &result, Diagnostics &diagnostics) {
    llvm::StringRef digits = token.text.rtrim("uUlL");
    const llvm::StringRef suffix = token.text.drop_front(digits.size());
    result.hasUnsignedSuffix = suffix.contains_insensitive('u');
    result.longSuffixes = suffix.size() - result.hasUnsignedSuffix;

    const std::uint64_t multiplier = takeMultiplier(digits);
    const unsigned radix = takeRadix(digits);
    result.isDecimal = radix == 10;
    if (radix == 8 && digits.find_first_of("89") != llvm::StringRef::npos) {
        diagnostics.report(token.location, BadOctalDigit, token.text);
        return;
    }
    bool overflows = digits.getAsInteger(radix, result.value);
    if (!overflows)
        result.value = llvm::SaturatingMultiply(result.value, multiplier, &overflows);
    if (overflows)
        diagnostics.report(token.location, IntegerTooLarge);
}

void readFloating(const Token &token, Floating &result) {
    llvm::StringRef text = token.text;
    if (text.consume_back_insensitive("f16"))
        result.scalar = Scalar::Float16;
    else if (text.consume_back_insensitive("d"))
        result.scalar = Scalar::Double;
    else
        text.consume_back_insensitive("f");

    llvm::SmallString<32> number = text;
    // Fortran's 1d-3 is a double.
    if (const size_t d = text.find_insensitive('d');
        d != llvm::StringRef::npos && !text.starts_with_insensitive("0x")) {
        number[d] = 'e';
        result.scalar = Scalar::Double;
    }
    llvm::APFloat value(result.scalar == Scalar::Float16 ? llvm::APFloat::IEEEhalf()
                        : result.scalar == Scalar::Float ? llvm::APFloat::IEEEsingle()
                                                         : llvm::APFloat::IEEEdouble());
    llvm::cantFail(value.convertFromString(number, llvm::APFloat::rmNearestTiesToEven));
    result.value = value.convertToDouble();
}

std::string readString(const Token &token, Diagnostics &diagnostics) {
    std::string result;
    for (llvm::StringRef text = token.text.drop_front().drop_back(); !text.empty();) {
        const char first = text.front();
        text = text.drop_front();
        result += first == '\\' ? takeEscape(text, token.location, diagnostics) : first;
    }
    return result;
}

} // namespace weft::syntax
