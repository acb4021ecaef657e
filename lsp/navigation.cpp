// From a name to its definition and its uses, also in the project's other sources.
#include "lsp/declarations.h"
#include "lsp/features.h"
#include "lsp/workspace.h"

#include <set>

namespace weft::lsp {
namespace {

/// What a name means, in a form that is the same in all snapshots: the name, and the file and offset that declare it.
using Symbol = std::tuple<std::string, std::string, std::size_t>;

Symbol symbolOf(const Snapshot &snapshot, const Occurrence &occurrence) {
    const Spelling declared = declarationOf(snapshot, occurrence);
    if (!declared)
        return {occurrence.name, "", 0};
    return {occurrence.name, declared.file->path, declared.token.begin() - declared.file->text.data()};
}

/// Finds the occurrences of what one name means.
class Search {
public:
    Search(const Cursor &cursor, const Name &name, std::function<bool(const Occurrence &)> isWanted)
        : cursor(cursor), name(name), isWanted(std::move(isWanted)) {
        for (const Occurrence *meaning : name.meanings)
            symbols.insert(symbolOf(cursor.snapshot, *meaning));
        searchIn(cursor.snapshot);
    }

    /// Other sources can only know what a header declares.
    void searchProject(Workspace &workspace) {
        const Spelling declared = declarationOf(cursor.snapshot, *name.meanings.front());
        if (declared && !declared.file->isBuiltIn() && !isSourcePath(declared.file->path))
            workspace.checkEachWith(name.token, cursor.file.path, [&](const Snapshot &other) { searchIn(other); });
    }

    std::vector<protocol::Location> locations() const { return {found.begin(), found.end()}; }

private:
    void searchIn(const Snapshot &snapshot) {
        for (const Occurrence &occurrence : snapshot.index().occurrences) {
            if (occurrence.name != name.meanings.front()->name || !isWanted(occurrence) ||
                !symbols.contains(symbolOf(snapshot, occurrence)))
                continue;
            Spelling place = snapshot.spellingOf(occurrence.location);
            if (!place)
                place = snapshot.expansionOf(occurrence.location);
            if (place && !place.file->isBuiltIn())
                found.insert(place.file->locationOf(place.token));
        }
    }

    const Cursor &cursor;
    const Name &name;
    std::function<bool(const Occurrence &)> isWanted;
    std::set<Symbol> symbols;
    std::set<protocol::Location> found;
};

std::vector<protocol::Location> includedFileAt(const Cursor &cursor) {
    for (const Inclusion &inclusion : cursor.snapshot.index().inclusions) {
        const Spelling directive = cursor.snapshot.expansionOf(inclusion.location);
        const SourceFile *included = cursor.snapshot.file(inclusion.path);
        if (directive.file == &cursor.file && included && !included->isBuiltIn() &&
            cursor.file.lineAround(directive.token.begin()).begin() == cursor.file.lineAround(cursor.place).begin())
            return {included->locationOf(StringRef(included->text).take_front(0))};
    }
    return {};
}

} // namespace

std::vector<protocol::Location> definitions(const Cursor &cursor, Workspace &workspace) {
    const Name *name = cursor.snapshot.nameAt(cursor.file, cursor.place);
    if (!name)
        return includedFileAt(cursor);
    if (name->meanings.front()->kind == Occurrence::Function) {
        Search bodies(cursor, *name,
                      [](const Occurrence &occurrence) { return occurrence.definition == occurrence.location; });
        if (bodies.locations().empty())
            bodies.searchProject(workspace);
        if (!bodies.locations().empty())
            return bodies.locations();
    }
    return Search(cursor, *name, &Occurrence::isDeclaration).locations();
}

std::vector<protocol::Location> references(const Cursor &cursor, Workspace &workspace, bool withDeclarations) {
    const Name *name = cursor.snapshot.nameAt(cursor.file, cursor.place);
    if (!name)
        return {};
    Search uses(cursor, *name,
                [=](const Occurrence &occurrence) { return withDeclarations || !occurrence.isDeclaration; });
    uses.searchProject(workspace);
    return uses.locations();
}

} // namespace weft::lsp
