// Writes a random program as source text.
#include "tests/random/program.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace weft::random {
namespace {

using std::string;
using std::to_string;

string spell(Type type) {
    static constexpr const char *kNames[] = {"int8",  "uint8",  "int16", "uint16", "int", "uint32",
                                             "int64", "uint64", "float", "double", "bool"};
    return kNames[static_cast<int>(type)];
}

string spell(Op op) {
    static constexpr const char *kNames[] = {"+", "-",  "*",  "/",   "%",   "<<",  ">>",   "&",  "|",
                                             "^", "==", "!=", "<",   "<=",  ">",   ">=",   "&&", "||",
                                             "!", "-",  "~",  "min", "max", "abs", "clamp"};
    return kNames[static_cast<int>(op)];
}

string rate(bool isVarying) {
    return isVarying ? "varying " : "uniform ";
}

string literal(Value value, Type type) {
    if (type == Type::Bool)
        return value ? "true" : "false";
    if (isFloating(type))
        return to_string(value) + (type == Type::Float ? ".0f" : ".0d");
    if (bytesOf(type) == 8 || type == Type::UInt32)
        return llvm::formatv("(uniform {0}){1:x}ull", spell(type), static_cast<std::uint64_t>(value));
    // On some targets a small literal has a narrow type.
    return "(uniform " + spell(type) + ")" + to_string(value);
}

class Printer {
public:
    explicit Printer(const Program &program) : program(program), usedHelpers(program.helpers.size()) {}

    string run() {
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

private:
    template <typename... Args> void line(const char *format, const Args &...args) {
        out += string(indent * 4, ' ') + llvm::formatv(format, args...).str() + "\n";
    }

    void open(const string &head) {
        line("{0}", head.empty() ? "{" : head + " {");
        ++indent;
    }

    void close(const string &tail = "") {
        --indent;
        line("{0}", "}" + tail);
    }

    string global(const string &name) const { return program.name() + "_" + name; }

    string nameOf(unsigned id) const {
        const Variable &variable = program.variables[id];
        return variable.shape == Variable::Table ? global(variable.name) : variable.name;
    }

    string elementType(const View &view) const {
        const std::vector<Type> &fields = program.buffers[view.buffer].fields;
        return view.isBytes ? "uint8" : fields.size() == 1 ? spell(fields[0]) : global("S" + to_string(view.buffer));
    }

    string pointer(unsigned view) const {
        return "uniform " + elementType(program.views[view]) + " *uniform b" + to_string(view);
    }

    string declaration(unsigned id) const {
        const Variable &variable = program.variables[id];
        return rate(variable.isVarying) + spell(variable.type) + (variable.shape == Variable::Reference ? " &" : " ") +
               nameOf(id) + (variable.length > 1 ? "[" + to_string(variable.length) + "]" : "");
    }

    string list(const std::vector<Expr> &exprs) {
        return llvm::join(llvm::map_range(exprs, [&](const Expr &each) { return text(each); }), ", ");
    }

    string element(const Expr &access) { return "b" + to_string(access.id) + "[" + text(access.operands[0]) + "]"; }

    string text(const Expr &expr) {
        const auto operand = [&](unsigned index) { return text(expr.operands[index]); };
        const string field = ".f" + to_string(expr.field);
        switch (expr.op) {
        case Op::Constant:
            return "(" + literal(expr.value, expr.type) + ")";
        case Op::Variable:
            if (program.variables[expr.id].shape == Variable::Struct)
                return nameOf(expr.id) + field;
            return nameOf(expr.id) + (expr.operands.empty() ? "" : "[" + operand(0) + "]");
        case Op::Memory: {
            const View &view = program.views[expr.id];
            return element(expr) + (view.isBytes || program.buffers[view.buffer].fields.size() == 1 ? "" : field);
        }
        case Op::Call:
            usedHelpers[expr.id] = true;
            return global("f" + to_string(expr.id)) + "(b" + to_string(program.helpers[expr.id].view) + ", " +
                   list(expr.operands) + ")";
        case Op::Cast:
            return "((" + rate(expr.isVarying) + spell(expr.type) + ")" + operand(0) + ")";
        case Op::Select:
            return "(" + operand(0) + " ? " + operand(1) + " : " + operand(2) + ")";
        case Op::Not:
        case Op::Negate:
        case Op::Complement:
            return "(" + spell(expr.op) + operand(0) + ")";
        case Op::Min:
        case Op::Max:
        case Op::Abs:
        case Op::Clamp:
            // The library may only have a wider overload.
            return "((" + rate(expr.isVarying) + spell(expr.type) + ")" + spell(expr.op) + "(" + list(expr.operands) +
                   "))";
        default: {
            const Expr &right = expr.operands[1];
            const bool isPlainInt = right.op == Op::Constant && right.type == Type::Int32 && right.value >= 0;
            return "(" + operand(0) + " " + spell(expr.op) + " " + (isPlainInt ? to_string(right.value) : operand(1)) +
                   ")";
        }
        }
    }

    void printBlock(const string &head, const Block &block, const string &tail = "") {
        open(head);
        printStatements(block);
        close(tail);
    }

    void printStatements(const Block &block) {
        for (const Stmt &stmt : block)
            printStatement(stmt);
    }

    void printIf(const Stmt &stmt) {
        const string condition = text(stmt.exprs[0]);
        const bool hasElse = !stmt.blocks[1].empty();
        const bool asksGang = stmt.exprs[0].isVarying && !hasElse;
        if (stmt.style == Stmt::GuardedByAny && asksGang) {
            open("if (any(" + condition + "))");
            printBlock("if (" + condition + ")", stmt.blocks[0]);
            close();
            return;
        }
        string keyword = stmt.style == Stmt::Coherent && stmt.exprs[0].isVarying ? "cif" : "if";
        if (stmt.style == Stmt::SplitOnAll && asksGang) {
            printBlock("if (all(" + condition + "))", stmt.blocks[0]);
            keyword = "else if";
        }
        printBlock(keyword + " (" + condition + ")", stmt.blocks[0]);
        if (hasElse)
            printBlock("else", stmt.blocks[1]);
    }

    void printLoop(const Stmt &stmt) {
        const string counter = nameOf(stmt.variable);
        const bool hasExtraTest = stmt.exprs[1].op != Op::Constant || !stmt.exprs[1].value;
        const string test = " < " + text(stmt.exprs[0]) + (hasExtraTest ? " && " + text(stmt.exprs[1]) : "");
        if (stmt.style == Stmt::While) {
            line("{0} = -1;", declaration(stmt.variable));
            printBlock("while (++" + counter + test + ")", stmt.blocks[0]);
        } else if (stmt.style == Stmt::DoWhile) {
            line("{0} = 0;", declaration(stmt.variable));
            printBlock("do", stmt.blocks[0], " while (++" + counter + test + ");");
        } else {
            printBlock(llvm::formatv("{0} ({1} = 0; {2}{3}; {2}++)", stmt.style == Stmt::Coherent ? "cfor" : "for",
                                     declaration(stmt.variable), counter, test),
                       stmt.blocks[0]);
        }
    }

    string fold(const Variable &accumulator, const string &value) const {
        if (accumulator.fold == Op::Add)
            return accumulator.name + " += " + value + ";";
        return llvm::formatv("{0} = {1}({0}, {2});", accumulator.name, spell(accumulator.fold), value);
    }

    static string reduction(const Variable &accumulator, const string &value) {
        return llvm::formatv("(uniform {0})reduce_{1}((varying {0}){2})", spell(accumulator.type),
                             accumulator.fold == Op::Add ? "add" : spell(accumulator.fold), value);
    }

    void printAccumulate(const Stmt &stmt) {
        const Variable &accumulator = program.variables[stmt.variable];
        const string value = text(stmt.exprs[0]);
        if (accumulator.isVarying) {
            line("{0}", fold(accumulator, value));
        } else if (stmt.style == Stmt::LaneByLane) {
            open("");
            line("varying {0} each = {1};", spell(accumulator.type), value);
            line("foreach_active (lane) {0}", fold(accumulator, "extract(each, (uniform int)lane)"));
            close();
        } else {
            line("{0}", fold(accumulator, reduction(accumulator, value)));
        }
    }

    void printStatement(const Stmt &stmt) {
        const Variable &variable = program.variables[stmt.variable];
        switch (stmt.kind) {
        case Stmt::Declare:
            return line("{0} = {1};", declaration(stmt.variable),
                        variable.length > 1 ? "{" + list(stmt.exprs) + "}" : text(stmt.exprs[0]));
        case Stmt::Assign:
            return line("{0} {1}= {2};", text(stmt.exprs[0]), stmt.op == Op::Cast ? "" : spell(stmt.op),
                        text(stmt.exprs[1]));
        case Stmt::LoadStruct:
            return line("varying {0} {1} = {2};", elementType({variable.buffer}), variable.name,
                        element(stmt.exprs[0]));
        case Stmt::StoreStruct:
            return line("{0} = {1};", element(stmt.exprs[0]), variable.name);
        case Stmt::If:
            return printIf(stmt);
        case Stmt::Loop:
            return printLoop(stmt);
        case Stmt::Switch:
            open("switch (" + text(stmt.exprs[0]) + ")");
            for (const auto &[label, block] : llvm::zip_equal(stmt.labels, stmt.blocks))
                printBlock(label < 0 ? "default:" : "case " + to_string(label) + ":", block);
            return close();
        case Stmt::ForeachActive:
            return printBlock("foreach_active (lane" + to_string(indent) + ")", stmt.blocks[0]);
        case Stmt::ForeachUnique:
            return printBlock(llvm::formatv("foreach_unique ({0} in (varying {1}){2})", variable.name,
                                            spell(variable.type), text(stmt.exprs[0])),
                              stmt.blocks[0]);
        case Stmt::Break:
            return line("break;");
        case Stmt::Continue:
            return line("continue;");
        case Stmt::Return:
            return line("return {0};", text(stmt.exprs[0]));
        case Stmt::Accumulate:
            return printAccumulate(stmt);
        case Stmt::Pack:
            return line("packed += packed_store_active(b{0} + packed, (varying int){1});", kPackedBuffer,
                        text(stmt.exprs[0]));
        }
    }

    void printPhase(const Phase &phase) {
        const string x = nameOf(phase.x);
        const string y = nameOf(phase.y);
        const string begin = text(phase.begin);
        const string columns = x + " = " + begin + " ... n)";
        switch (phase.form) {
        case Phase::Foreach:
            return printBlock("foreach (" + columns, phase.body);
        case Phase::ByProgramIndex:
            open("for (uniform int base = " + begin + "; base < n; base += programCount)");
            line("int {0} = base + programIndex;", x);
            printBlock("if (" + x + " < n)", phase.body);
            return close();
        case Phase::ByVaryingCounter:
            return printBlock(
                llvm::formatv("for (int {0} = {1} + programIndex; {0} < n; {0} += programCount)", x, begin),
                phase.body);
        case Phase::Rows:
            line("for (uniform int {0} = 0; {0} < h; {0}++)", y);
            return printBlock("foreach (" + columns, phase.body);
        case Phase::Foreach2D:
            return printBlock("foreach (" + y + " = 0 ... h, " + columns, phase.body);
        case Phase::Tiled:
            return printBlock("foreach_tiled (" + y + " = 0 ... h, " + columns, phase.body);
        }
    }

    void printKernel() {
        llvm::SmallVector<string> parameters;
        for (unsigned buffer = 0; buffer < kBuffers; ++buffer)
            parameters.push_back(pointer(buffer));
        for (unsigned parameter = 0; parameter < kParameters; ++parameter)
            parameters.push_back(declaration(parameter));
        open("export void " + program.name() + "(" + llvm::join(parameters, ", ") + ")");
        for (unsigned id = kBuffers; id < program.views.size(); ++id) {
            const View &view = program.views[id];
            line("{0} = (uniform {1} *uniform)b{2} + {3};", pointer(id), elementType(view), view.buffer, view.shift);
        }
        line("uniform int packed = 0;");
        for (const unsigned id : program.accumulators)
            line("{0} = {1};", declaration(id), literal(program.variables[id].values[0], program.variables[id].type));
        for (const Phase &phase : program.phases)
            printPhase(phase);
        line("b{0}[0] = packed;", kResultBuffer);
        for (const auto [index, id] : llvm::enumerate(program.accumulators)) {
            const Variable &accumulator = program.variables[id];
            line("b{0}[{1}] = {2};", kResultBuffer, index + 1,
                 accumulator.isVarying ? reduction(accumulator, accumulator.name) : accumulator.name);
        }
        close();
    }

    void printHelper(unsigned id) {
        static constexpr const char *kLinkages[] = {"static ", "static inline ", "static noinline ", ""};
        const Helper &helper = program.helpers[id];
        string parameters = pointer(helper.view);
        for (const unsigned parameter : helper.parameters)
            parameters += ", " + declaration(parameter);
        open(kLinkages[helper.linkage] + spell(helper.result.type) + " " + global("f" + to_string(id)) + "(" +
             parameters + ")");
        printStatements(helper.body);
        line("return {0};", text(helper.result));
        close();
    }

    void printGlobals(llvm::StringRef functions) {
        for (const auto [id, buffer] : llvm::enumerate(program.buffers)) {
            string members;
            for (const auto [index, type] : llvm::enumerate(buffer.fields))
                members += " " + spell(type) + " f" + to_string(index) + ";";
            if (buffer.fields.size() > 1)
                line("struct {0} {1};", global("S" + to_string(id)), "{" + members + " }");
        }
        for (const auto [id, table] : llvm::enumerate(program.variables)) {
            if (table.shape != Variable::Table || !functions.contains(nameOf(id) + "["))
                continue;
            const auto values = llvm::map_range(table.values, [&](Value value) { return literal(value, table.type); });
            line("static const {0} = {1};", declaration(id), "{" + llvm::join(values, ", ") + "}");
        }
    }

    const Program &program;
    std::vector<bool> usedHelpers;
    string out;
    size_t indent = 0;
};

} // namespace

std::string print(const Program &program) {
    return Printer(program).run();
}

} // namespace weft::random
