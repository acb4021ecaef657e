// The start and the end of checking.
#include "frontend/check/checker.h"

#include <llvm/ADT/Sequence.h>

namespace weft {

namespace checking {

Checker::Checker(syntax::Library &library, const Target &target, const Settings &settings, Diagnostics &diagnostics)
    : library(library), target(target), settings(settings), diagnostics(diagnostics),
      program(std::make_unique<Program>(target)), types(program->types),
      invalidExpr(make<InvalidExpr>({}, types.error())) {
    libraryScope.names["size_t"].alias = types.withVariability(sizeType(), Variability::Unbound);
    libraryScope.names["ptrdiff_t"].alias = types.number(Scalar::Int64, Variability::Unbound);
    libraryScope.names["intptr_t"].alias = types.number(Scalar::Int64, Variability::Unbound);
    libraryScope.names["uintptr_t"].alias = types.number(Scalar::UInt64, Variability::Unbound);

    auto lanes = llvm::to_vector(llvm::seq<std::uint64_t>(target.width));
    libraryScope.names["programIndex"].constant =
        constant(types.number(Scalar::Int32, Variability::Varying), lanes, {});
    libraryScope.names["programCount"].constant = constant(uniformOf(Scalar::Int32), target.width, {});
}

void Checker::checkTopLevel(const syntax::Declaration &declaration) {
    std::vector<const Stmt *> none;
    checkDeclaration(declaration, none);
    checkPendingBodies();
}

void Checker::checkWholeLibrary() {
    for (StringRef name : library.names())
        for (const Overloads *overloads : candidatesFor(name, {}).sets)
            for (Callee *callee : overloads->functions)
                if (callee->isDefined())
                    use(*callee, callee->location());
    checkPendingBodies();
}

std::unique_ptr<Program> Checker::finish() {
    checkUndefinedFunctions();
    return diagnostics.hasErrors() ? nullptr : std::move(program);
}

} // namespace checking

std::unique_ptr<Program> check(llvm::ArrayRef<const syntax::Declaration *> declarations, syntax::Library &library,
                               const Target &target, const Settings &settings, Diagnostics &diagnostics) {
    checking::Checker checker(library, target, settings, diagnostics);

    for (const syntax::Declaration *declaration : declarations) {
        if (diagnostics.hasGivenUp())
            return nullptr;
        checker.checkTopLevel(*declaration);
    }
    return checker.finish();
}

std::unique_ptr<Program> checkLibrary(syntax::Library &library, const Target &target, const Settings &settings,
                                      Diagnostics &diagnostics) {
    checking::Checker checker(library, target, settings, diagnostics);

    checker.checkWholeLibrary();
    return checker.finish();
}

} // namespace weft
