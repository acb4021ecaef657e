#include "frontend/syntax/macro_indexer.h"

#include <clang/Lex/Preprocessor.h>

namespace weft::syntax {
namespace {

using clang::MacroDefinition;
using clang::SourceLocation;
using clang::SourceRange;
using clang::Token;

class MacroIndexer : public clang::PPCallbacks {
public:
    explicit MacroIndexer(SourceIndex &index) : index(index) {}

    void MacroDefined(const Token &name, const clang::MacroDirective *directive) override {
        add(name, directive->getMacroInfo());
    }

    // A macro's body is expanded any number of times, so only a name that stands in a file is worth an entry.
    void MacroExpands(const Token &name, const MacroDefinition &macro, SourceRange /*range*/,
                      const clang::MacroArgs * /*arguments*/) override {
        if (name.getLocation().isFileID())
            add(name, macro.getMacroInfo());
    }

    void Defined(const Token &name, const MacroDefinition &macro, SourceRange /*range*/) override {
        add(name, macro.getMacroInfo());
    }

    void Ifdef(SourceLocation /*directive*/, const Token &name, const MacroDefinition &macro) override {
        add(name, macro.getMacroInfo());
    }

    void Ifndef(SourceLocation /*directive*/, const Token &name, const MacroDefinition &macro) override {
        add(name, macro.getMacroInfo());
    }

    void InclusionDirective(SourceLocation hash, const Token & /*keyword*/, llvm::StringRef /*name*/, bool /*isAngled*/,
                            clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                            llvm::StringRef /*searchPath*/, llvm::StringRef /*relativePath*/,
                            const clang::Module * /*suggested*/, bool /*isImport*/,
                            clang::SrcMgr::CharacteristicKind /*kind*/) override {
        if (file)
            index.inclusions.push_back({hash, file->getName().str()});
    }

    void SourceRangeSkipped(SourceRange range, SourceLocation endDirective) override {
        index.skipped.emplace_back(range.getBegin(), endDirective);
    }

private:
    void add(const Token &name, const clang::MacroInfo *macro) {
        if (macro)
            index.occurrences.push_back({.kind = Occurrence::Macro,
                                         .isDeclaration = name.getLocation() == macro->getDefinitionLoc(),
                                         .name = name.getIdentifierInfo()->getName().str(),
                                         .location = name.getLocation(),
                                         .declaration = macro->getDefinitionLoc()});
    }

    SourceIndex &index;
};

} // namespace

void indexMacros(clang::Preprocessor &preprocessor, SourceIndex &index) {
    preprocessor.addPPCallbacks(std::make_unique<MacroIndexer>(index));
}

} // namespace weft::syntax
