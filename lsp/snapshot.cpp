#include "lsp/snapshot.h"

#include "compiler/files.h"
#include "compiler/threads.h"
#include "frontend/syntax/token.h"

#include <clang/Basic/DiagnosticLex.h>
#include <llvm/Support/BuryPointer.h>

namespace weft::lsp {

struct Snapshot::FrontEnd {
    /// All the features need the checking to go on, so it stops neither at a missing header nor at the usual number of
    /// errors.
    explicit FrontEnd(const Invocation &invocation) : diagnostics(withHighLimit(invocation.diagnostics), discarded) {
        diagnostics.engine().setSeverity(clang::diag::err_pp_file_not_found, clang::diag::Severity::Error, {});
    }

    static DiagnosticOptions withHighLimit(DiagnosticOptions options) {
        options.errorLimit = 1000;
        return options;
    }

    llvm::raw_null_ostream discarded;
    Diagnostics diagnostics;
    SourceIndex index;
    Analysis analysis;
};

Snapshot::Snapshot(Invocation given) : invocation(std::move(given)), frontEnd(std::make_unique<FrontEnd>(invocation)) {
    const std::string &path = invocation.inputs.front();
    const std::string &text = invocation.filesInMemory.at(path);
    const auto files = fileSystemWith(invocation.filesInMemory);
    const Source source{{text, path}, invocation.includeDirectories, invocation.definitions, invocation.expandsMacros,
                        files.get(),  invocation.allowsAdditions};
    const std::optional<Message> failure = runOnThreads(1, [&] {
        frontEnd->analysis = analyseForEditor(source, invocation.targets.front(), invocation.settings,
                                              frontEnd->diagnostics, frontEnd->index);
    });
    if (failure) {
        // What the thread was changing may be in any state.
        llvm::BuryPointer(std::exchange(frontEnd, std::make_unique<FrontEnd>(invocation)));
        messages = {*failure};
        byPath[path] = &allFiles.emplace_back(path, text);
        return;
    }
    messages = messagesOf(frontEnd->diagnostics);
    readFiles();
    findNames();
}

Snapshot::~Snapshot() = default;

/// The texts are copied, since a file that is mapped into memory would fault once an editor had shortened it.
void Snapshot::readFiles() {
    const clang::SourceManager &sources = frontEnd->diagnostics.sources();
    const auto add = [&](clang::FileID id) {
        const std::optional<llvm::MemoryBufferRef> buffer = sources.getBufferOrNone(id);
        if (!buffer || buffer->getBufferIdentifier() == "<scratch space>")
            return;
        const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(id);
        const std::string path = entry ? normalPath(entry->getName()) : buffer->getBufferIdentifier().str();
        const SourceFile *&file = byPath[path];
        if (!file)
            file = &allFiles.emplace_back(path, buffer->getBuffer().str());
        byId[id] = file;
    };
    add(sources.getMainFileID());
    for (const unsigned number : llvm::seq(sources.local_sloc_entry_size()))
        if (const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(number); entry.isFile())
            add(sources.getFileID(SourceLocation::getFromRawEncoding(entry.getOffset())));
}

void Snapshot::findNames() {
    std::vector<Name> all;
    for (const Occurrence &occurrence : index().occurrences)
        if (const Spelling spelling = spellingOf(occurrence.location))
            all.push_back({spelling, {&occurrence}});
    std::ranges::sort(all, {}, [](const Name &name) { return std::pair(name.token.begin(), name.meanings.front()); });
    for (Name &name : all) {
        std::vector<Name> &ofFile = names[name.file];
        if (!ofFile.empty() && ofFile.back().token.begin() == name.token.begin())
            ofFile.back().meanings.push_back(name.meanings.front());
        else
            ofFile.push_back(std::move(name));
    }
    // The reading of a template by itself gives no types, which matters only if it has no instance.
    const auto lacksType = [](const Occurrence *meaning) {
        return !hasType(*meaning) && meaning->kind != Occurrence::Function;
    };
    for (std::vector<Name> &ofFile : llvm::make_second_range(names))
        for (Name &name : ofFile)
            if (!llvm::all_of(name.meanings, lacksType))
                llvm::erase_if(name.meanings, lacksType);
}

bool Snapshot::hasErrors() const {
    return llvm::any_of(messages, [](const Message &message) { return message.severity == Severity::Error; });
}

const SourceIndex &Snapshot::index() const {
    return frontEnd->index;
}

TypeTable &Snapshot::types() const {
    return frontEnd->analysis.program->types;
}

const SourceFile *Snapshot::file(StringRef path) const {
    return path.empty() ? nullptr : byPath.lookup(normalPath(path));
}

Spelling Snapshot::spellingOf(SourceLocation location) const {
    if (location.isInvalid())
        return {};
    const auto [id, offset] = frontEnd->diagnostics.sources().getDecomposedSpellingLoc(location);
    const SourceFile *file = byId.lookup(id);
    if (!file)
        return {};
    StringRef rest = StringRef(file->text).substr(offset);
    return {file, syntax::scan(rest).text};
}

Spelling Snapshot::expansionOf(SourceLocation location) const {
    return location.isValid() ? spellingOf(frontEnd->diagnostics.sources().getFileLoc(location)) : Spelling();
}

ArrayRef<Name> Snapshot::namesIn(const SourceFile &file) const {
    const auto found = names.find(&file);
    return found == names.end() ? ArrayRef<Name>() : ArrayRef(found->second);
}

const Name *Snapshot::nameAt(const SourceFile &file, const char *place) const {
    const ArrayRef<Name> all = namesIn(file);
    const Name *next = std::ranges::upper_bound(all, place, {}, [](const Name &name) { return name.token.begin(); });
    return next != all.begin() && place <= next[-1].token.end() ? next - 1 : nullptr;
}

} // namespace weft::lsp
