// The overloads of the function whose arguments are being typed.
#include "lsp/declarations.h"
#include "lsp/features.h"
#include "lsp/library.h"

namespace weft::lsp {
namespace {

struct OpenCall {
    StringRef name;
    /// Which argument the cursor is in.
    int argument = 0;
};

/// The last token, or the one before the template arguments that end there.
StringRef calleeAtEndOf(ArrayRef<StringRef> tokens) {
    for (std::size_t open = 0; !tokens.empty() && tokens.back() != ";"; tokens = tokens.drop_back()) {
        const StringRef last = tokens.back();
        if (last == ">" || last == ">>")
            open += last.size();
        else if (open == 0)
            return last;
        else if (last == "<")
            --open;
    }
    return "";
}

/// The calls whose parentheses are open at the cursor, innermost first. Some may be statements, such as `if`.
std::vector<OpenCall> openCalls(const Cursor &cursor) {
    const ArrayRef<StringRef> tokens = cursor.file.tokens();
    std::vector<OpenCall> calls;
    int commas = 0;
    for (std::size_t index = cursor.file.tokensBefore(cursor.place); index > 0 && tokens[index - 1] != ";";) {
        const char mark = tokens[--index].front();
        if (mark == ',') {
            ++commas;
        } else if (StringRef(")]}").contains(mark)) {
            index = cursor.file.partnerOf(index).value_or(0);
        } else if (StringRef("([{").contains(mark)) {
            if (const StringRef name = mark == '(' ? calleeAtEndOf(tokens.take_front(index)) : ""; isIdentifier(name))
                calls.push_back({name, commas});
            commas = 0;
        }
    }
    return calls;
}

protocol::SignatureInformation withParameters(const std::string &label, StringRef name) {
    protocol::SignatureInformation signature{.label = label};
    const std::size_t open = label.find((name + "(").str());
    if (open == std::string::npos)
        return signature;
    int depth = 0;
    for (std::size_t start = open + name.size() + 1, index = start; index < label.size() && depth >= 0; ++index) {
        depth += StringRef("([<").contains(label[index]) - StringRef(")]>").contains(label[index]);
        if (depth >= 0 && (depth > 0 || label[index] != ','))
            continue;
        if (index > start)
            signature.parameters.push_back({.labelOffsets = {{start + (label[start] == ' '), index}}});
        start = index + 1;
    }
    return signature;
}

std::vector<std::string> signaturesOf(const Snapshot &snapshot, StringRef name) {
    std::vector<std::string> signatures;
    llvm::DenseSet<SourceLocation> declarations;
    for (const Occurrence &occurrence : snapshot.index().occurrences)
        if (occurrence.name == name && occurrence.isDeclaration &&
            (occurrence.kind == Occurrence::Function || occurrence.kind == Occurrence::Macro) &&
            declarations.insert(occurrence.declaration).second)
            signatures.push_back(describe(snapshot, occurrence));
    llvm::append_range(signatures, librarySignatures(snapshot, name, /*hasOwn=*/!signatures.empty()));
    return signatures;
}

/// The overload that the call has chosen, or else one that has enough parameters, of the usual type if possible.
int activeSignature(const Cursor &cursor, const OpenCall &call, ArrayRef<protocol::SignatureInformation> signatures) {
    const Name *name = cursor.snapshot.nameAt(cursor.file, call.name.begin());
    const std::string chosen = name && name->meanings.size() == 1 ? describe(cursor.snapshot, *name->meanings[0]) : "";
    const auto fitness = [&](const protocol::SignatureInformation &signature) {
        return std::tuple(std::ssize(signature.parameters) > call.argument, signature.label == chosen,
                          signature.label.starts_with("varying float "));
    };
    return static_cast<int>(std::ranges::max_element(signatures, {}, fitness) - signatures.begin());
}

} // namespace

std::optional<protocol::SignatureHelp> signatureHelp(const Cursor &cursor) {
    // Each name that is no function costs a check, and nobody looks further out than this.
    constexpr std::size_t kMostCalls = 4;
    const std::vector<OpenCall> calls = openCalls(cursor);
    for (const OpenCall &call : ArrayRef(calls).take_front(kMostCalls)) {
        protocol::SignatureHelp help{.activeParameter = call.argument};
        for (const std::string &label : signaturesOf(cursor.snapshot, call.name))
            help.signatures.push_back(withParameters(label, call.name));
        if (help.signatures.empty())
            continue;
        help.activeSignature = activeSignature(cursor, call, help.signatures);
        return help;
    }
    return std::nullopt;
}

} // namespace weft::lsp
