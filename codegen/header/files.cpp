// One header for several source files. C has one scope for all their types, so those that share a name must agree.
#include "codegen/header.h"
#include "codegen/link/type_mismatch.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <map>

namespace weft {
namespace {

using Definition = CInterface::Definition;

WEFT_DIAGNOSTIC(TypeDiffersByFile, Error,
                "the header needs '{0}', but another source file has a different definition of it", llvm::StringRef);
WEFT_DIAGNOSTIC(NameClashesInHeader, Error, "the header would declare '{0}' twice, for types of two source files",
                llvm::StringRef);
WEFT_DIAGNOSTIC(OtherType, Note, "the other type is here");

void checkAgreement(const Definition &earlier, const Definition &later, Diagnostics &diagnostics) {
    const std::optional<TypeMismatch> mismatch = later.structDecl ? findMismatch(*earlier.structDecl, *later.structDecl)
                                                 : later.enumDecl ? findMismatch(*earlier.enumDecl, *later.enumDecl)
                                                                  : std::nullopt;
    if (!mismatch)
        return;
    diagnostics.report(mismatch->second, TypeDiffersByFile, mismatch->tag);
    diagnostics.report(mismatch->first, OtherType);
}

/// Refuses a struct and an enum of one name, and two enums with an enumerator of one name.
void checkNames(llvm::ArrayRef<CInterface> interfaces, Diagnostics &diagnostics) {
    llvm::StringMap<const Definition *> tags, enumerators;
    for (const CInterface &interface : interfaces) {
        for (const Definition &type : interface.types) {
            const auto claim = [&](llvm::StringMap<const Definition *> &scope, llvm::StringRef name) {
                const Definition *owner = scope.try_emplace(name, &type).first->second;
                if (name.empty() || owner->guard == type.guard)
                    return;
                diagnostics.report(type.location, NameClashesInHeader, name);
                diagnostics.report(owner->location, OtherType);
            };
            claim(tags, type.enumDecl ? type.enumDecl->name : type.structName);
            if (type.enumDecl)
                for (const Enumerator &enumerator : type.enumDecl->enumerators)
                    claim(enumerators, enumerator.name);
        }
    }
}

/// For each guard, the definition that serves every file: a complete one, and with `float16` members in the form for
/// registers if any file passes it so.
llvm::StringMap<const Definition *> chooseDefinitions(llvm::ArrayRef<CInterface> interfaces, Diagnostics &diagnostics) {
    llvm::StringMap<const Definition *> chosen;
    for (const CInterface &interface : interfaces) {
        for (const Definition &type : interface.types) {
            const Definition *&known = chosen[type.guard];
            if (known)
                checkAgreement(*known, type, diagnostics);
            if (!known || known->text.empty() || (type.passesFloat16 && !known->passesFloat16))
                known = &type;
        }
    }
    return chosen;
}

} // namespace

CInterface joinInterfaces(llvm::ArrayRef<CInterface> interfaces, Diagnostics &diagnostics) {
    if (interfaces.size() == 1)
        return interfaces.front();
    checkNames(interfaces, diagnostics);
    const llvm::StringMap<const Definition *> chosen = chooseDefinitions(interfaces, diagnostics);

    CInterface joined;
    llvm::StringSet<> placed;
    // The definition that is chosen from a later file may use a typedef that the earlier ones do not.
    for (const CInterface &interface : interfaces)
        for (const Definition &type : interface.types)
            if (type.isTypedef && placed.insert(type.guard).second)
                joined.types.push_back(type);
    std::map<llvm::StringRef, CInterface::Declaration> functions;
    for (const CInterface &interface : interfaces) {
        // A struct goes where it is first complete, since the types of its members come before that.
        for (const Definition &type : interface.types)
            if (const Definition &best = *chosen.at(type.guard);
                type.text.empty() == best.text.empty() && placed.insert(type.guard).second)
                joined.types.push_back(best);
        for (const CInterface::Declaration &function : interface.functions)
            functions.try_emplace(function.name, function);
    }
    llvm::append_range(joined.functions, llvm::make_second_range(functions));
    return joined;
}

} // namespace weft
