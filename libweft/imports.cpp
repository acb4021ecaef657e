#include "libweft/imports.h"

#include "codegen/module/symbols.h"
#include "opt/matrix/tile_calls/software_tiles.h"

#include <dlfcn.h>

// The dynamic linker gives the application's own, if it exports them, and otherwise those of libweft_tasks.
extern "C" {
void ISPCAlloc();
void ISPCLaunch();
void ISPCSync();
}

namespace weft::library {
namespace {

using llvm::StringRef;
using llvm::object::SymbolRef;

WEFT_DIAGNOSTIC(UndefinedSymbol, Error, "'{0}' is not defined: not by the source, the symbols given, or the process",
                StringRef);
WEFT_DIAGNOSTIC(PartOfTaskRuntime, Error,
                "ISPCAlloc, ISPCLaunch and ISPCSync work together, so give all three of them or none");

/// Stands in for the dynamic linker's look-up of a thread-local variable. Generated code has only one, the software
/// tiles, which all objects share.
void *tilesOfThread(void * /*variable*/) {
    alignas(64) thread_local char tiles[matrix::SoftwareTiles::kStateBytes];
    return tiles;
}

/// Where the source declares what `symbol` stands for, if it does.
std::pair<SourceLocation, StringRef> findDeclaration(StringRef symbol, const Variant &variant) {
    for (const TranslationUnit &unit : variant.units) {
        for (const Function *function : unit.program->functions)
            if (!function->body && !function->isFromLibrary &&
                (symbol == cSymbol(*function) || symbol == maskedSymbol(*function, variant.target)))
                return {function->location, function->name};
        for (const Variable *variable : unit.program->globals)
            if (variable->storage == Variable::External && symbol == variable->name)
                return {variable->location, variable->name};
    }
    return {{}, symbol};
}

} // namespace

Symbols resolveImports(const Object &object, llvm::ArrayRef<weft_symbol> given, Variant &variant) {
    Symbols known;
    for (const weft_symbol &symbol : given)
        if (symbol.address)
            known.try_emplace(symbol.name, symbol.address);
    const std::pair<StringRef, void (*)()> tasks[] = {
        {"ISPCAlloc", ISPCAlloc}, {"ISPCLaunch", ISPCLaunch}, {"ISPCSync", ISPCSync}};
    const size_t defaults = llvm::count_if(tasks, [&](const auto &function) {
        return known.try_emplace(function.first, reinterpret_cast<void *>(function.second)).second;
    });
    known["__tls_get_addr"] = reinterpret_cast<void *>(tilesOfThread);

    Symbols imports;
    for (const SymbolRef &symbol : object.symbols()) {
        const std::uint32_t flags = llvm::cantFail(symbol.getFlags());
        const StringRef name = llvm::cantFail(symbol.getName());
        if (llvm::object::ELFSymbolRef(symbol).getELFType() == llvm::ELF::STT_TLS && name != "__weft_tiles")
            llvm::reportFatalInternalError("loaded code has no room for the thread-local variable " + name);
        // The linker makes the global offset table itself.
        if (!(flags & SymbolRef::SF_Undefined) || name == "_GLOBAL_OFFSET_TABLE_")
            continue;
        void *address = known.lookup(name);
        if (!address)
            address = dlsym(RTLD_DEFAULT, name.str().c_str());
        if (address) {
            imports[name] = address;
        } else if (!(flags & SymbolRef::SF_Weak)) {
            const auto [location, written] = findDeclaration(name, variant);
            variant.diagnostics.report(location, UndefinedSymbol, written);
        }
    }
    if (imports.contains("ISPCLaunch") && defaults != 0 && defaults != std::size(tasks))
        variant.diagnostics.report({}, PartOfTaskRuntime);
    return imports;
}

} // namespace weft::library
