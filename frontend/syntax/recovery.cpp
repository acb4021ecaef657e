// Goes on after a syntax error, and keeps enough of the faulty text that the checker finds no second fault in its wake.
#include "frontend/syntax/builder.h"

namespace weft::syntax {

bool Builder::abandonTopLevel(const Span &span, bool hasCLinkage) {
    if (OpenDeclaration *kept = salvage(span))
        addTopLevel(kept, hasCLinkage);
    // The types stay, or each later use of one would be a syntax error too.
    llvm::SmallVector<std::pair<llvm::StringRef, NameKind>> types;
    names.visitSince(fileScope, [&](llvm::StringRef name, NameKind kind) {
        skipName(name);
        if (kind == NameKind::Type || kind == NameKind::TypeTemplate)
            types.emplace_back(name, kind);
    });
    names.close(fileScope);
    isInTemplate = false;
    for (const auto &[name, kind] : types)
        names.declare(name, kind);
    fileScope = names.open();
    return skipConstruct();
}

bool Builder::abandonMember(const Span &span, List<const Declaration *> &members) {
    if (const OpenDeclaration *kept = salvage(span))
        members = append(members, kept);
    members = append(members, make<Declaration>({.kind = Declaration::Broken, .location = span.begin}));
    return skipConstruct();
}

bool Builder::abandonStatement(Span &span, List<const Stmt *> &statements) {
    if (const OpenDeclaration *kept = salvage(span)) {
        auto *statement = node<Declare>(span);
        statement->declaration = kept;
        statements = append(statements, statement);
    }
    return skipConstruct();
}

bool Builder::skipConstruct() {
    const bool goesOn = reader.skipConstruct();
    for (const llvm::StringRef name : reader.recentNames())
        skipName(name);
    return goesOn;
}

/// The declaration that `span` starts with, as far as its last whole declarator; or null.
OpenDeclaration *Builder::salvage(const Span &span) {
    OpenDeclaration *declaration = std::exchange(latest, nullptr);
    if (!declaration || declaration->location != span.begin)
        return nullptr;
    Declarator &last = declaration->list.data[declaration->list.size - 1];
    const Specifiers::Storage storage = declaration->specifiers.storage;
    if (!isFunction(last) && (storage == Specifiers::None || storage == Specifiers::Static)) {
        Span whole = span;
        last.initializer = node<Broken>(whole);
    }
    return declaration;
}

void Builder::skipName(llvm::StringRef name) {
    skippedNames = append(skippedNames, name.copy(arena));
}

} // namespace weft::syntax
