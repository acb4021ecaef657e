// Joins the preprocessor, the parser and the checker.
#include "frontend/frontend.h"

#include "frontend/check/check.h"
#include "frontend/syntax/parser.h"
#include "frontend/syntax/preprocessor.h"

#include <llvm/Support/TimeProfiler.h>

namespace weft {

namespace {

Analysis parseAndCheck(const Source &source, const Target &target, const Settings &settings, Diagnostics &diagnostics,
                       SourceIndex *index) {
    llvm::BumpPtrAllocator arena;
    syntax::Library library(settings.standardLibrary, diagnostics);
    syntax::Preprocessor preprocessor(source, target, settings, diagnostics);
    const syntax::Dialect dialect(source.allowsAdditions, diagnostics);
    const syntax::TranslationUnit unit = [&] {
        const llvm::TimeTraceScope timer("Parse");
        preprocessor.start(library, index);
        return syntax::parse(
            {[&] { return preprocessor.next(); }, /*isLibraryCode=*/false, library, arena, diagnostics, dialect});
    }();

    Analysis result{.includedFiles = preprocessor.includedFiles()};
    if (index || !diagnostics.hasErrors()) {
        const llvm::TimeTraceScope timer("Check");
        result.program = check(unit, library, target, settings, diagnostics, {.dialect = dialect, .index = index});
        for (StructDecl &record : result.program->structs)
            if (!record.isInstance())
                record.hostHeader = preprocessor.hostHeaderAround(record.location);
        for (EnumDecl &enumeration : result.program->enums)
            enumeration.hostHeader = preprocessor.hostHeaderAround(enumeration.location);
    }
    return result;
}

} // namespace

Analysis analyse(const Source &source, const Target &target, const Settings &settings, Diagnostics &diagnostics) {
    Analysis result = parseAndCheck(source, target, settings, diagnostics, nullptr);
    if (diagnostics.hasErrors())
        result.program.reset();
    return result;
}

Analysis analyseForEditor(const Source &source, const Target &target, const Settings &settings,
                          Diagnostics &diagnostics, SourceIndex &index) {
    return parseAndCheck(source, target, settings, diagnostics, &index);
}

std::vector<std::string> preprocess(const Source &source, const Target &target, const Settings &settings,
                                    PreprocessedOutput output, llvm::raw_ostream &out, Diagnostics &diagnostics) {
    syntax::Preprocessor preprocessor(source, target, settings, diagnostics);
    preprocessor.print(output, out);
    return preprocessor.includedFiles();
}

} // namespace weft
