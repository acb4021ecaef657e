#include "codegen/link/resolution.h"

#include "codegen/link/type_mismatch.h"
#include "codegen/module/outside_abi.h"
#include "codegen/module/symbols.h"

#include <llvm/ADT/StringMap.h>

namespace weft {
namespace {

using llvm::StringRef;

WEFT_DIAGNOSTIC(DefinedInTwoFiles, Error, "'{0}' is defined in both '{1}' and '{2}'", StringRef, StringRef, StringRef);
WEFT_DIAGNOSTIC(OtherDefinition, Note, "the definition in '{0}' is here", StringRef);
WEFT_DIAGNOSTIC(DeclaredWithOtherType, Error, "'{0}' is declared here as '{1}', but '{2}' defines it as '{3}'",
                StringRef, const Type *, StringRef, const Type *);
WEFT_DIAGNOSTIC(DeclaredWithOtherTag, Error, "the type of '{0}' uses '{1}', which '{2}' and '{3}' define differently",
                StringRef, StringRef, StringRef, StringRef);
WEFT_DIAGNOSTIC(DeclaredWithOtherConvention, Error,
                "'{0}' is declared here with a calling convention that its definition in '{1}' does not have",
                StringRef, StringRef);
WEFT_DIAGNOSTIC(OnlyOtherOverload, Warning,
                "no source file defines '{0}' as it is declared here, so it is left to the linker; '{1}' defines "
                "another function of that name",
                StringRef, StringRef);

/// A function or a global variable, under one of its names in the object file.
struct Symbol {
    std::string spelling;
    const TranslationUnit *unit = nullptr;
    StringRef name;
    SourceLocation location;
    const Type *type = nullptr;
    /// Null for a variable.
    const Function *function = nullptr;
    bool hasMask = false;

    bool isWeak() const { return function && mayRepeat(*function); }
};

class Resolver {
public:
    Resolver(const Target &target, const Settings &settings, Diagnostics &diagnostics)
        : target(target), settings(settings), diagnostics(diagnostics) {}

    void addDefinitions(const TranslationUnit &unit) {
        for (const Variable *variable : unit.program->globals)
            if (variable->storage == Variable::Public)
                define(symbolOf(*variable, unit));
        for (const Function *function : unit.program->functions) {
            if (!function->body || !isVisibleToOtherFiles(*function))
                continue;
            for (const Symbol &symbol : symbolsOf(*function, unit))
                define(symbol);
            overloads[function->name].push_back(symbolsOf(*function, unit).front());
        }
    }

    void resolveDeclarations(const TranslationUnit &unit) {
        for (const Variable *variable : unit.program->globals)
            if (variable->storage == Variable::External && !variable->isFromLibrary)
                findDefinition(symbolOf(*variable, unit));
        llvm::SmallVector<const Function *> unresolved;
        llvm::DenseSet<const Function *> declared;
        for (const Function *function : unit.program->functions) {
            if (function->body || !isVisibleToOtherFiles(*function))
                continue;
            if (const Function *definition = resolve(*function, unit))
                declared.insert(definition);
            else
                unresolved.push_back(function);
        }
        for (const Function *function : unresolved)
            warnOfOtherOverload(*function, unit, declared);
    }

    Resolution resolution;

private:
    static Symbol symbolOf(const Variable &variable, const TranslationUnit &unit) {
        return {variable.name, &unit, variable.name, variable.location, variable.type};
    }

    /// The first is the one that ISPC code calls, if it may.
    llvm::SmallVector<Symbol> symbolsOf(const Function &function, const TranslationUnit &unit) const {
        llvm::SmallVector<Symbol> symbols;
        const auto add = [&](const std::string &spelling, bool hasMask) {
            symbols.push_back({spelling, &unit, function.name, function.location, function.type, &function, hasMask});
        };
        if (function.linkage != Function::ExternC && !function.isExternalOnly)
            add(maskedSymbol(function, target) + settings.symbolSuffix, takesMask(function.type));
        if (function.linkage == Function::ExternC || function.linkage == Function::Export) {
            // With several targets, the dispatch object defines the name without a suffix.
            add(cSymbol(function), /*hasMask=*/false);
            if (function.body && !settings.symbolSuffix.empty())
                add(cSymbol(function) + settings.symbolSuffix, /*hasMask=*/false);
        }
        return symbols;
    }

    /// A strong definition replaces a weak one. Codegen reports a clash within one file.
    void define(const Symbol &symbol) {
        Symbol &known = defined.try_emplace(symbol.spelling, symbol).first->second;
        if (known.unit == symbol.unit || (symbol.isWeak() && known.function))
            return;
        if (known.isWeak() && symbol.function) {
            known = symbol;
            return;
        }
        const StringRef name = known.name == symbol.name ? symbol.name : StringRef(symbol.spelling);
        diagnostics.report(symbol.location, DefinedInTwoFiles, name, known.unit->path, symbol.unit->path);
        diagnostics.report(known.location, OtherDefinition, known.unit->path);
    }

    /// The definition of `declared` in another file, if there is one and the two agree.
    const Symbol *findDefinition(const Symbol &declared) {
        const auto found = defined.find(declared.spelling);
        if (found == defined.end() || found->second.unit == declared.unit)
            return nullptr;
        return checkAgreement(declared, found->second) ? &found->second : nullptr;
    }

    bool checkAgreement(const Symbol &declared, const Symbol &definition) {
        const StringRef path = definition.unit->path;
        const bool areFunctions = declared.function && definition.function;
        const std::optional<TypeMismatch> mismatch = areFunctions
                                                         ? findSignatureMismatch(declared.type, definition.type)
                                                         : findMismatch(declared.type, definition.type);
        if (mismatch && !mismatch->tag.empty()) {
            diagnostics.report(declared.location, DeclaredWithOtherTag, declared.name, mismatch->tag,
                               declared.unit->path, path);
            diagnostics.report(mismatch->first, OtherDefinition, declared.unit->path);
            diagnostics.report(mismatch->second, OtherDefinition, path);
            return false;
        }
        if (mismatch)
            diagnostics.report(declared.location, DeclaredWithOtherType, declared.name, declared.type, path,
                               definition.type);
        else if (areFunctions && conventionOf(declared) != conventionOf(definition))
            diagnostics.report(declared.location, DeclaredWithOtherConvention, declared.name, path);
        else
            return true;
        diagnostics.report(definition.location, OtherDefinition, path);
        return false;
    }

    static std::tuple<bool, bool, bool> conventionOf(const Symbol &symbol) {
        return {symbol.hasMask, symbol.type->isTask, symbol.function->isRegcall};
    }

    /// An `export` declaration must agree with whatever has its C name too, since it goes into the header.
    const Function *resolve(const Function &function, const TranslationUnit &unit) {
        const llvm::SmallVector<Symbol> symbols = symbolsOf(function, unit);
        for (const Symbol &symbol : llvm::drop_begin(symbols))
            findDefinition(symbol);
        const Symbol *definition = findDefinition(symbols.front());
        if (!definition)
            return nullptr;
        resolution.definitions[&function] = definition->function;
        resolution.bodyNames.try_emplace(definition->function, "weft.body." + definition->spelling);
        return definition->function;
    }

    /// Other parameters make another symbol, which an object from elsewhere may define. It is more likely a mistake
    /// if `unit` does not declare the overload that is defined.
    void warnOfOtherOverload(const Function &function, const TranslationUnit &unit,
                             const llvm::DenseSet<const Function *> &declared) {
        if (diagnostics.hasErrors() || !function.templateArguments.empty())
            return;
        for (const Symbol &other : overloads.lookup(function.name)) {
            if (other.unit == &unit || declared.contains(other.function) || other.isWeak())
                continue;
            diagnostics.report(function.location, OnlyOtherOverload, function.name, other.unit->path);
            return diagnostics.report(other.location, OtherDefinition, other.unit->path);
        }
    }

    const Target &target;
    const Settings &settings;
    Diagnostics &diagnostics;
    /// By spelling.
    llvm::StringMap<Symbol> defined;
    /// The functions that are defined, by their names in the source.
    llvm::StringMap<std::vector<Symbol>> overloads;
};

} // namespace

Resolution resolveSymbols(llvm::ArrayRef<TranslationUnit> units, const Target &target, const Settings &settings,
                          Diagnostics &diagnostics) {
    Resolver resolver(target, settings, diagnostics);
    for (const TranslationUnit &unit : units)
        resolver.addDefinitions(unit);
    for (const TranslationUnit &unit : units)
        resolver.resolveDeclarations(unit);
    return std::move(resolver.resolution);
}

} // namespace weft
