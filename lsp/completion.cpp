// The names that may stand at the cursor. The statement there seldom parses, so its tokens say what is being completed,
// and the declarations around it say what the names mean.
#include "frontend/check/type_traits.h"
#include "frontend/syntax/keywords.h"
#include "lsp/declarations.h"
#include "lsp/features.h"
#include "lsp/library.h"

namespace weft::lsp {
namespace {

using Kind = protocol::CompletionItemKind;

/// The longest chain of members and indices that is followed.
constexpr unsigned kMostSteps = 64;

/// Leaves out the library's own keywords and second spellings, and the one that is there only to be refused.
bool isOffered(StringRef keyword) {
    return keyword == "__attribute__" || (!keyword.starts_with("_") && keyword != "invoke_sycl");
}

Kind kindOf(const Occurrence &occurrence) {
    switch (occurrence.kind) {
    case Occurrence::Function:
        return Kind::Function;
    case Occurrence::Type:
        return Kind::Struct;
    case Occurrence::Constant:
    case Occurrence::Macro:
        return Kind::Constant;
    default:
        return Kind::Variable;
    }
}

const Type *withoutReference(const Type *type) {
    return type && type->kind == Type::Reference ? type->element : type;
}

class Completer {
public:
    explicit Completer(const Cursor &cursor)
        : cursor(cursor), snapshot(cursor.snapshot), tokens(cursor.file.tokens()),
          word(cursor.file.tokensBefore(cursor.place)) {
        if (word > 0 && isIdentifier(tokens[word - 1]) && cursor.place <= tokens[word - 1].end())
            --word;
    }

    std::vector<protocol::CompletionItem> run(bool onlyMembers) {
        if (isInText())
            return {};
        if (word > 0 && isMemberOperator(tokens[word - 1]))
            addMembers();
        else if (!onlyMembers)
            addNames();
        return std::move(items);
    }

private:
    /// Whether the cursor is in a comment, a literal or an `#include`.
    bool isInText() const {
        const std::size_t before = cursor.file.tokensBefore(cursor.place);
        const char *gapStart = before > 0 ? tokens[before - 1].end() : cursor.file.text.data();
        if (gapStart >= cursor.place)
            return before > 0 && (llvm::isDigit(tokens[before - 1].front()) || tokens[before - 1].front() == '"');
        const StringRef gap(gapStart, cursor.place - gapStart), onLine = gap.substr(gap.rfind('\n') + 1);
        return onLine.contains("//") || onLine.contains("#include") || gap.substr(gap.rfind("*/") + 1).contains("/*");
    }

    /// Of those with one name, the first is kept. `rank` orders the list.
    void add(StringRef name, Kind kind, char rank, llvm::function_ref<std::string()> detail = nullptr) {
        if (added.insert(name).second)
            items.emplace_back(name, kind, rank + name.str()).detail = detail ? detail() : "";
    }

    bool isVisible(const Occurrence &occurrence) const {
        if (!occurrence.isDeclaration || occurrence.kind == Occurrence::Member || !isIdentifier(occurrence.name))
            return false;
        const Spelling declared = snapshot.expansionOf(occurrence.location);
        if (declared.file != &cursor.file)
            return !occurrence.isLocal;
        const Spelling end = snapshot.expansionOf(occurrence.scopeEnd);
        return declared.token.end() < cursor.place &&
               (!occurrence.isLocal || end.file != &cursor.file || cursor.place <= end.token.begin());
    }

    /// The innermost first.
    auto visibleDeclarations() const {
        return llvm::make_filter_range(llvm::reverse(snapshot.index().occurrences),
                                       [this](const Occurrence &occurrence) { return isVisible(occurrence); });
    }

    void addNames() {
        for (const Occurrence &declared : visibleDeclarations()) {
            const Spelling name = snapshot.expansionOf(declared.location);
            const bool isBuiltIn = !name || name.file->isBuiltIn();
            if (!isBuiltIn || !declared.name.starts_with("_"))
                add(declared.name, kindOf(declared),
                    declared.isLocal ? '0'
                    : isBuiltIn      ? '3'
                                     : '1',
                    [&] { return describe(snapshot, declared); });
        }
        for (const syntax::Keyword &keyword : syntax::keywords())
            if (isOffered(keyword.text))
                add(keyword.text, Kind::Keyword, '2');
        for (const StringRef name : syntax::kPredefinedTypes)
            add(name, Kind::Keyword, '2');
        for (const StringRef name : {"programIndex", "programCount"})
            add(name, Kind::Constant, '2');
        for (const StringRef name : GangValue::kTaskNames)
            add(name, Kind::Constant, '2');
        for (const LibraryName &name : libraryNames(snapshot))
            add(name.text, name.kind, '2');
        // What the unfinished statement itself declares, as in `for (int i = 0; i <`, is known only as a word.
        for (std::size_t before = word; before > 0 && tokens[before - 1] != "{" && tokens[before - 1] != "}"; --before)
            if (isIdentifier(tokens[before - 1]) && !snapshot.nameAt(cursor.file, tokens[before - 1].begin()))
                add(tokens[before - 1], Kind::Text, '0');
    }

    void addMembers() {
        const Type *object = checkedObject();
        if (!object && word >= 2)
            object = objectOf(word - 1, kMostSteps);
        if (object && object->kind == Type::Struct)
            checking::visitNamedMembers(*object->structDecl, [&](const Field &field) {
                if (const Type *type = memberType(object, field.name))
                    add(field.name, Kind::Field, '0', [&] { return declare(type, field.name); });
            });
        if (object && object->kind == Type::Vector)
            for (const char &letter : StringRef("xyzw").take_front(object->count))
                add({&letter, 1}, Kind::Field, '0', [&] { return declare(object->element, {&letter, 1}); });
    }

    /// The object before the cursor, if the checker has seen it.
    const Type *checkedObject() const {
        for (const MemberAccess &access : snapshot.index().memberAccesses)
            if (word < tokens.size() && snapshot.spellingOf(access.location).token.begin() == tokens[word].begin())
                return access.type;
        return nullptr;
    }

    /// What the `.` or `->` at `index` applies to, or null.
    const Type *objectOf(std::size_t index, unsigned steps) const {
        const Type *type = index > 0 ? typeOf(index - 1, steps) : nullptr;
        return type && (type->kind == Type::Pointer || type->kind == Type::Array) ? type->element : type;
    }

    /// The type of the postfix expression whose last token is at `last`, or null.
    const Type *typeOf(std::size_t last, unsigned steps) const {
        if (steps-- == 0)
            return nullptr;
        if (isIdentifier(tokens[last]))
            return withoutReference(last > 0 && isMemberOperator(tokens[last - 1])
                                        ? memberType(objectOf(last - 1, steps), tokens[last])
                                        : declaredType(tokens[last]));
        const std::size_t opener = cursor.file.partnerOf(last).value_or(0);
        if (opener == 0 || opener > last || tokens[last] == "}")
            return nullptr;
        const Type *before = typeOf(opener - 1, steps);
        if (tokens[last] == ")" && !(before && before->kind == Type::Function))
            return typeOf(last - 1, steps);
        return before ? withoutReference(before->element) : nullptr;
    }

    const Type *memberType(const Type *object, StringRef name) const {
        if (!object || object->kind != Type::Struct)
            return nullptr;
        const Type *member = nullptr;
        for (const unsigned index : checking::pathToMember(*object->structDecl, name))
            member = snapshot.types().fieldType(member ? member : object, index);
        return member;
    }

    const Type *declaredType(StringRef name) const {
        for (const Occurrence &occurrence : llvm::reverse(snapshot.index().occurrences))
            if (occurrence.name == name && hasType(occurrence) && isVisible(occurrence))
                return occurrence.type;
        return nullptr;
    }

    const Cursor &cursor;
    const Snapshot &snapshot;
    ArrayRef<StringRef> tokens;
    /// The index of the token that is being typed, or of the next one.
    std::size_t word;
    std::vector<protocol::CompletionItem> items;
    llvm::StringSet<> added;
};

} // namespace

std::vector<protocol::CompletionItem> completions(const Cursor &cursor, bool onlyMembers) {
    return Completer(cursor).run(onlyMembers);
}

} // namespace weft::lsp
