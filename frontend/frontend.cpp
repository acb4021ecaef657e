// Joins the preprocessor, the parser and the checker.
#include "frontend/frontend.h"

#include "frontend/check/check.h"
#include "frontend/syntax/parser.h"
#include "frontend/syntax/preprocessor.h"

#include <llvm/Support/TimeProfiler.h>

namespace weft {

Analysis analyse(const Source &source, const Target &target, const Settings &settings, Diagnostics &diagnostics) {
    llvm::BumpPtrAllocator arena;
    syntax::Library library(settings.standardLibrary, diagnostics);
    syntax::Preprocessor preprocessor(source, target, settings, diagnostics);
    const auto declarations = [&] {
        const llvm::TimeTraceScope timer("Parse");
        preprocessor.start(library);
        return syntax::parse(
            {[&] { return preprocessor.next(); }, /*isLibraryCode=*/false, library, arena, diagnostics});
    }();

    Analysis result{.includedFiles = preprocessor.includedFiles()};
    if (!diagnostics.hasErrors()) {
        const llvm::TimeTraceScope timer("Check");
        result.program = check(declarations, library, target, settings, diagnostics);
    }
    return result;
}

std::vector<std::string> preprocess(const Source &source, const Target &target, const Settings &settings,
                                    PreprocessedOutput output, llvm::raw_ostream &out, Diagnostics &diagnostics) {
    syntax::Preprocessor preprocessor(source, target, settings, diagnostics);
    preprocessor.print(output, out);
    return preprocessor.includedFiles();
}

} // namespace weft
