// The outline of a file, and the search for a declaration by name.
#include "lsp/declarations.h"
#include "lsp/features.h"
#include "lsp/workspace.h"

#include <set>

namespace weft::lsp {
namespace {

protocol::SymbolKind kindOf(const Occurrence &occurrence) {
    using Kind = protocol::SymbolKind;
    const bool isEnum = occurrence.type && occurrence.type->kind == Type::Enum;
    switch (occurrence.kind) {
    case Occurrence::Function:
        return Kind::Function;
    case Occurrence::Member:
        return Kind::Field;
    case Occurrence::Type:
        return isEnum ? Kind::Enum : Kind::Struct;
    case Occurrence::Constant:
        return isEnum ? Kind::EnumMember : Kind::Constant;
    case Occurrence::Macro:
        return Kind::Constant;
    default:
        return Kind::Variable;
    }
}

/// What `name` declares outside any function, or null.
const Occurrence *declaredBy(const Name &name) {
    const Occurrence *first = name.meanings.front();
    return first->isDeclaration && !first->isLocal && first->kind != Occurrence::Parameter ? first : nullptr;
}

bool isPartOf(const protocol::DocumentSymbol &part, const protocol::DocumentSymbol &whole) {
    using Kind = protocol::SymbolKind;
    return (part.kind == Kind::Field || part.kind == Kind::EnumMember) && part.kind != whole.kind &&
           whole.range.contains(part.range);
}

} // namespace

std::vector<protocol::DocumentSymbol> documentSymbols(const Snapshot &snapshot, const SourceFile &file) {
    std::vector<protocol::DocumentSymbol> symbols;
    for (const Name &name : snapshot.namesIn(file)) {
        const Occurrence *declared = declaredBy(name);
        if (!declared)
            continue;
        const protocol::Range own = file.rangeOf(name.token);
        protocol::DocumentSymbol symbol(declared->name, kindOf(*declared),
                                        declared->kind == Occurrence::Constant ? own : file.rangeOf(extentOf(name)),
                                        own);
        symbol.detail = describe(snapshot, *declared);
        // The name of a typedef follows its members, and that of a struct precedes them.
        while (!symbols.empty() && isPartOf(symbols.back(), symbol)) {
            symbol.children.push_back(std::move(symbols.back()));
            symbols.pop_back();
        }
        (!symbols.empty() && isPartOf(symbol, symbols.back()) ? symbols.back().children : symbols)
            .push_back(std::move(symbol));
    }
    return symbols;
}

json::Array workspaceSymbols(Workspace &workspace, StringRef query) {
    json::Array symbols;
    if (workspace.texts.empty())
        return symbols;
    std::set<protocol::Location> seen;
    workspace.checkEachWith(query, workspace.texts.begin()->first(), [&](const Snapshot &snapshot) {
        for (const SourceFile &file : snapshot.files()) {
            for (const Name &name : file.isBuiltIn() ? ArrayRef<Name>() : snapshot.namesIn(file)) {
                const Occurrence *declared = declaredBy(name);
                if (declared && name.token.contains_insensitive(query) &&
                    seen.insert(file.locationOf(name.token)).second)
                    symbols.push_back(json::Object{{"name", declared->name},
                                                   {"kind", static_cast<int>(kindOf(*declared))},
                                                   {"location", owned(file.locationOf(name.token))}});
            }
        }
    });
    return symbols;
}

} // namespace weft::lsp
