#include "libweft/defaults.h"

#include "codegen/module/symbols.h"

#include <llvm/ADT/StringSet.h>

namespace weft::library {
namespace {

void addConstants(const Function &function, Program &program) {
    for (const auto [index, value] : llvm::enumerate(function.constantDefaults)) {
        if (!value)
            continue;
        auto *constant = program.make<Variable>(value->location);
        constant->name = defaultSymbol(cSymbol(function), index);
        constant->type = function.type->parameters[index];
        constant->storage = Variable::Public;
        constant->initializer = value;
        program.globals.push_back(constant);
    }
}

} // namespace

std::string defaultSymbol(llvm::StringRef name, size_t parameter) {
    return (name + ".default." + llvm::Twine(parameter)).str();
}

void addDefaultArguments(Variant &variant) {
    llvm::StringSet<> seen;
    for (const TranslationUnit &unit : variant.units)
        for (const Function *function : unit.program->functions)
            if (function->linkage == Function::Export && function->body && seen.insert(cSymbol(*function)).second)
                addConstants(*function, *unit.program);
}

} // namespace weft::library
