// The rules on a function's specifiers, and on what C can pass to and from an exported function.
#include "frontend/check/checker.h"

#include <llvm/ADT/SetVector.h>

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(ContradictorySpecifiers, Error, "a function cannot be both '{0}' and '{1}'", StringRef, StringRef);
WEFT_DIAGNOSTIC(ConventionNeedsExternC, Error, "'__regcall' applies only to an 'extern \"C\"' function");
WEFT_DIAGNOSTIC(VectorcallIgnored, Warning, "'__vectorcall' is for Windows, and is ignored");
WEFT_DIAGNOSTIC(TaskReturnsValue, Error, "a task must return 'void'");
WEFT_DIAGNOSTIC(VaryingInExport, Error,
                "exported function '{0}' cannot {1} '{2}', because C has no varying values; make it 'uniform'",
                StringRef, StringRef, const Type *);
WEFT_DIAGNOSTIC(VectorInExport, Error,
                "exported function '{0}' cannot {1} short vector '{2}' by value; use a pointer or a struct", StringRef,
                StringRef, const Type *);
WEFT_DIAGNOSTIC(VaryingArrayInExport, Warning,
                "each element of this array is a '{0}', with a value for every lane; write 'uniform' for an array of "
                "C's, or 'varying' to confirm",
                const Type *);
WEFT_DIAGNOSTIC(MatrixInCSignature, Error, "C has no matrix type, so none can be in the exported signature of '{0}'",
                StringRef);

/// Whether a matrix can be reached from `type` through parameters, members and pointers.
bool reachesMatrix(const Type *type) {
    llvm::SmallSetVector<const Type *, 8> reached;
    reached.insert(type);
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const Type *outer = reached[next];
        if (outer->kind == Type::Matrix)
            return true;
        if (outer->element)
            reached.insert(outer->element);
        reached.insert_range(outer->parameters);
        if (outer->structDecl)
            for (const Field &field : outer->structDecl->fields)
                reached.insert(field.type);
    }
    return false;
}

void checkExportable(Checker &checker, StringRef function, StringRef verb, const Type *type, SourceLocation location) {
    if (type->isVarying())
        checker.report(location, VaryingInExport, function, verb, type);
    else if (type->kind == Type::Vector)
        checker.report(location, VectorInExport, function, verb, type);
}

/// `float a[]` has varying elements, although `float *uniform a` has uniform ones.
void checkElementVariability(Checker &checker, const syntax::Parameter &written, const Type *type) {
    ArrayRef<syntax::Derivation> derivations = written.declarator.derivations;
    auto isArray = [](const syntax::Derivation &derivation) { return derivation.kind == syntax::Derivation::Array; };
    if (derivations.empty() || !llvm::all_of(derivations, isArray) ||
        written.specifiers.qualifiers.variability != Variability::Unbound)
        return;
    if (const Type *element = innermostElement(type->element); element->isVarying())
        checker.report(written.declarator.name.location, VaryingArrayInExport, element);
}

} // namespace

void Checker::checkSignature(const syntax::Specifiers &specifiers, const syntax::Declarator &declarator,
                             const Type *type, const Attributes &attributes) {
    using Specifier = std::pair<bool, StringRef>;
    auto exclude = [&](Specifier first, Specifier second) {
        if (first.first && second.first)
            report(declarator.name.location, ContradictorySpecifiers, first.second, second.second);
    };
    Specifier exported{specifiers.isExport, "export"};
    Specifier externC{specifiers.storage == syntax::Specifiers::ExternC, "extern \"C\""};
    Specifier task{type->isTask, "task"};
    Specifier unmangled{attributes.isUnmangled, "unmangled"};
    exclude({specifiers.isInline, "inline"}, {specifiers.isNoinline, "noinline"});

    exclude({specifiers.isConstexpr, "constexpr"}, task);
    exclude(exported, task);
    exclude(exported, unmangled);
    exclude(exported, externC);
    exclude(externC, task);
    exclude(externC, unmangled);

    if (specifiers.isRegcall && !externC.first)
        report(specifiers.location, ConventionNeedsExternC);
    if (specifiers.isVectorcall)
        report(specifiers.location, VectorcallIgnored);
    if (type->isTask && type->element->kind != Type::Void)
        report(declarator.name.location, TaskReturnsValue);
    if ((exported.first || externC.first) && library.isEnabled("matrix") && reachesMatrix(type))
        report(declarator.name.location, MatrixInCSignature, declarator.name.text);
    if (!specifiers.isExport)
        return;

    checkExportable(*this, declarator.name.text, "return", type->element, declarator.name.location);
    ArrayRef<const syntax::Parameter *> written = parametersOf(declarator);
    for (auto [index, parameter] : llvm::enumerate(type->parameters))
        checkExportable(*this, declarator.name.text, "take", parameter,
                        (written.empty() ? declarator : written[index]->declarator).name.location);
    for (auto [parameter, parameterType] : llvm::zip(written, type->parameters))
        checkElementVariability(*this, *parameter, parameterType);
}

} // namespace weft::checking
