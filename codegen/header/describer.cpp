// Finds what the header has to declare.
#include "codegen/header/describer.h"
#include "codegen/module/outside_abi.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <map>

namespace weft::header {
namespace {

/// The types, without `const`, that some function within reach of `roots` passes in registers, and their parts.
llvm::DenseSet<const Type *> findTypesInRegisters(llvm::ArrayRef<const Type *> roots, TypeTable &types) {
    llvm::DenseSet<const Type *> inRegisters, elsewhere;
    llvm::SmallVector<std::pair<const Type *, bool>> waiting;
    const auto reach = [&](const Type *type, bool isInRegisters) {
        if (type->kind == Type::Struct && !type->structDecl->isComplete)
            return;
        type = types.withConst(type, false);
        isInRegisters = isInRegisters && types.sizeOf(type) <= kLargestInRegisters;
        if ((isInRegisters ? inRegisters : elsewhere).insert(type).second)
            waiting.emplace_back(type, isInRegisters);
    };
    for (const Type *root : roots)
        reach(root, false);
    while (!waiting.empty()) {
        const auto [type, isInRegisters] = waiting.pop_back_val();
        if (type->kind == Type::Struct)
            for (unsigned field = 0; field < type->structDecl->fields.size(); ++field)
                reach(types.fieldType(type, field), isInRegisters);
        for (const Type *parameter : type->parameters)
            reach(parameter, true);
        if (type->element)
            reach(type->element, type->kind == Type::Function || (isInRegisters && type->kind == Type::Array));
    }
    return inRegisters;
}

} // namespace

CInterface Describer::describe() {
    std::map<StringRef, const Function *> exported;
    // The types that are wanted with no declaration of a function. The application declares `extern "C"` ones.
    auto wanted = llvm::map_to_vector(program.exportedTypes, [&](const Type *type) {
        return type->variability == Variability::Unbound ? types.withVariability(type, Variability::Uniform) : type;
    });
    for (const Function *function : program.functions)
        if (function->linkage == Function::Export)
            exported[function->name] = function;
        else if (function->linkage == Function::ExternC && !function->isFromLibrary)
            wanted.push_back(function->type);
    auto roots = wanted;
    for (const Function *function : llvm::make_second_range(exported))
        roots.push_back(function->type);
    typesInRegisters = findTypesInRegisters(roots, types);

    for (const auto &[name, function] : exported)
        interface.functions.push_back(
            {name.str(), declareFunction(*function, false), declareFunction(*function, true)});
    for (const Type *type : wanted)
        declare(type, "", Language::C);
    while (!pointedTo.empty())
        defineStruct(pointedTo.pop_back_val());
    return std::move(interface);
}

} // namespace weft::header

namespace weft {

CInterface describeInterface(Program &program, const Target &target) {
    return header::Describer(program, target).describe();
}

} // namespace weft
