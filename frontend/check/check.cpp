// The start and the end of checking.
#include "frontend/check/checker.h"

#include <llvm/ADT/Sequence.h>

namespace weft {

namespace checking {

Checker::Checker(syntax::Library &library, const Target &target, const Settings &settings, Diagnostics &diagnostics,
                 const CheckOptions &options)
    : library(library), target(target), settings(settings), diagnostics(diagnostics),
      program(std::make_unique<Program>(target)), types(program->types),
      names(library, [this](const syntax::Declaration &declaration) { declareFromLibrary(declaration); }),
      fold(*program), evaluator(fold, settings, std::bind_front(&Checker::bodyToEvaluate, this)),
      structTemplates(*this), index(options.index, *this), dialect(options.dialect),
      stackStart(reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))) {
    Scope &libraryScope = names.libraryScope;
    libraryScope.names["size_t"].alias = types.withVariability(sizeType(), Variability::Unbound);
    libraryScope.names["ptrdiff_t"].alias = types.number(Scalar::Int64, Variability::Unbound);
    libraryScope.names["intptr_t"].alias = types.number(Scalar::Int64, Variability::Unbound);
    libraryScope.names["uintptr_t"].alias = types.number(Scalar::UInt64, Variability::Unbound);

    auto lanes = llvm::to_vector(llvm::seq<std::uint64_t>(target.width));
    libraryScope.names["programIndex"].constant =
        fold.constant(types.number(Scalar::Int32, Variability::Varying), lanes, {});
    libraryScope.names["programCount"].constant = fold.constant(uniformOf(Scalar::Int32), target.width, {});
}

void Checker::checkTopLevel(const syntax::Declaration &declaration) {
    std::vector<const Stmt *> none;
    checkDeclaration(declaration, none);
    checkPendingBodies();
}

void Checker::declareFromLibrary(const syntax::Declaration &declaration) {
    OtherScope inLibrary(*this, &names.libraryScope);
    llvm::SaveAndRestore reporting(mode, Mode::Reporting);
    std::vector<const Stmt *> none;
    checkDeclaration(declaration, none);
}

void Checker::checkWholeLibrary() {
    for (StringRef name : library.names())
        for (const Overloads *overloads : names.candidatesFor(name, {}).sets)
            for (Callee *callee : overloads->functions)
                if (callee->isDefined())
                    use(*callee, callee->location());
    checkPendingBodies();
}

std::unique_ptr<Program> Checker::finish() {
    checkUndefinedFunctions();
    return std::move(program);
}

} // namespace checking

std::unique_ptr<Program> check(const syntax::TranslationUnit &unit, syntax::Library &library, const Target &target,
                               const Settings &settings, Diagnostics &diagnostics, const CheckOptions &options) {
    checking::Checker checker(library, target, settings, diagnostics, options);
    checker.names.addSkipped(unit.skippedNames);
    for (const syntax::Declaration *declaration : unit.declarations)
        if (!diagnostics.hasGivenUp())
            checker.checkTopLevel(*declaration);
    return checker.finish();
}

std::unique_ptr<Program> checkLibrary(syntax::Library &library, const Target &target, const Settings &settings,
                                      Diagnostics &diagnostics) {
    checking::Checker checker(library, target, settings, diagnostics, {});
    checker.checkWholeLibrary();
    return checker.finish();
}

} // namespace weft
