// Writes a program's functions, and the types and tables that they use.
#include "tests/random/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace weft::random {

using std::string;
using std::to_string;

namespace {

string spell(Linkage linkage) {
    static constexpr const char *kPrefixes[] = {"static ", "static inline ", "static noinline ",
                                                "",        "noinline ",      "export "};
    return kPrefixes[static_cast<int>(linkage)];
}

} // namespace

string Printer::pointer(unsigned view) const {
    return "uniform " + elementType(program.views[view]) + " *uniform b" + to_string(view);
}

void Printer::printKernel() {
    llvm::SmallVector<string> parameters;
    llvm::SmallVector<string> arguments;
    for (unsigned view = 0; view < kPointers; ++view) {
        parameters.push_back(pointer(view));
        arguments.push_back("b" + to_string(program.showsAliases ? program.views[view].buffer : view));
    }
    for (unsigned parameter = 0; parameter < kParameters; ++parameter) {
        parameters.push_back(declaration(parameter));
        arguments.push_back(nameOf(parameter));
    }
    if (program.linkage != Linkage::Exported) {
        open(spell(program.linkage) + "void " + global("body") + "(" + llvm::join(parameters, ", ") + ")");
        printBody();
        close();
    }

    for (unsigned parameter = 0; parameter < kParameters; ++parameter)
        if (program.isConstant[parameter])
            parameters[kPointers + parameter] += "_unused";
    open((program.isExternalOnly ? "__attribute__((external_only)) export void " : "export void ") + program.name() +
         "(" + llvm::join(parameters, ", ") + ")");
    for (unsigned parameter = 0; parameter < kParameters; ++parameter)
        if (program.isConstant[parameter])
            line("const {0} = {1};", declaration(parameter), program.calls[0].arguments[parameter]);
    if (program.linkage == Linkage::Exported)
        printBody();
    else
        line("{0}({1});", global("body"), llvm::join(arguments, ", "));
    close();
}

void Printer::printHelper(unsigned id) {
    const Helper &helper = program.helpers[id];
    string parameters = pointer(helper.view);
    for (const unsigned parameter : helper.parameters)
        parameters += ", " + declaration(parameter);
    open(spell(helper.linkage) + spell(helper.result.type) + " " + global("f" + to_string(id)) + "(" + parameters +
         ")");
    declareSharedCounters();
    printStatements(helper.body);
    line("return {0};", text(helper.result));
    close();
}

void Printer::printStruct(unsigned id) {
    const Buffer &buffer = program.buffers[id];
    const string name = elementType({id});
    const string first = spell(buffer.fields[0]);
    string rest;
    for (unsigned field = 1; field < buffer.fields.size(); ++field)
        rest += spell(buffer.fields[field]) + " f" + to_string(field) + "; ";
    switch (buffer.form) {
    case Buffer::Scalar:
        return;
    case Buffer::Struct:
        return line("struct {0} {{ {1} f0; {2}};", name, first, rest);
    case Buffer::ArrayInStruct:
        return line("struct {0} {{ {1} f[{2}]; };", name, first, buffer.fields.size());
    case Buffer::StructInStruct:
        line("struct {0}_rest {{ {1}};", name, rest);
        return line("struct {0} {{ {1} f0; {0}_rest rest; };", name, first);
    case Buffer::Vector:
        return line("typedef {0}<{1}> {2};", first, buffer.fields.size(), name);
    }
}

void Printer::printGlobals(llvm::StringRef functions) {
    if (usesMatrices)
        line("#include <matrix.isph>");
    if (usesVectorLibrary)
        line("#include <short_vec.isph>");
    printHolders();
    for (unsigned buffer = 0; buffer < kBuffers; ++buffer)
        printStruct(buffer);
    for (const auto [id, table] : llvm::enumerate(program.variables)) {
        if (table.shape != Variable::Table || !functions.contains(nameOf(id) + "["))
            continue;
        const auto values =
            llvm::map_to_vector(table.values, [&](Value each) { return spellLiteral(each, table.type); });
        line("{0} {1} = {2};", usesAdditions() ? "constexpr" : "static const", declaration(id),
             "{" + llvm::join(values, ", ") + "}");
    }
}

string Printer::run() {
    printKernel();
    // A helper calls only earlier ones.
    for (size_t id = program.helpers.size(); id-- > 0;) {
        const string later = std::exchange(out, "");
        if (usedHelpers[id])
            printHelper(id);
        out += later;
    }
    const string functions = std::exchange(out, "");
    printGlobals(functions);
    return out + functions;
}

string print(const Program &program) {
    return Printer(program).run();
}

} // namespace weft::random
