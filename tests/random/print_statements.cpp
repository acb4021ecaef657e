// Writes statements and phases.
#include "tests/random/printer.h"

#include <llvm/ADT/STLExtras.h>

namespace weft::random {

using std::string;
using std::to_string;

void Printer::open(const string &head) {
    line("{0}", head.empty() ? "{" : head + " {");
    ++indent;
}

void Printer::close(const string &tail) {
    --indent;
    line("{0}", "}" + tail);
}

void Printer::printBlock(const string &head, const Block &block, const string &tail) {
    open(head);
    printStatements(block);
    close(tail);
}

void Printer::printStatements(const Block &block) {
    for (const Stmt &stmt : block)
        printStatement(stmt);
}

void Printer::printIf(const Stmt &stmt) {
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

void Printer::printSplitLanes(const Stmt &stmt) {
    static constexpr const char *kTests[] = {"programIndex == {0}", "programIndex < {0}",
                                             "programIndex >= programCount - {0}",
                                             "(({0} >> (programIndex & 31)) & 1) != 0"};
    const string test = llvm::formatv(kTests[stmt.labels[0]], stmt.labels[1]);
    printBlock("if (" + test + ")", stmt.blocks[0]);
    printBlock(stmt.style == Stmt::TwoTests ? "if (!(" + test + "))" : "else", stmt.blocks[0]);
}

void Printer::declareSharedCounters() {
    for (unsigned number = 0; number < kSharedCounters; ++number)
        line("int shared{0};", number);
}

void Printer::printLoop(const Stmt &stmt) {
    const string counter = nameOf(stmt.variable);
    const bool hasExtraTest = stmt.exprs[1].op != Op::Constant || !stmt.exprs[1].value;
    const string extraTest = hasExtraTest ? " && " + text(stmt.exprs[1]) : "";
    const string test = " < " + text(stmt.exprs[0]) + extraTest;
    if (stmt.style == Stmt::Downward) {
        printBlock(llvm::formatv("for ({0} = {1} - 1; {2} >= 0{3}; {2}--)", declaration(stmt.variable),
                                 text(stmt.exprs[0]), counter, extraTest),
                   stmt.blocks[0]);
    } else if (stmt.style == Stmt::SharedCounter && sharedCounters < kSharedCounters) {
        const string shared = "shared" + to_string(sharedCounters++);
        open(llvm::formatv("for ({0} = 0; {0}{1}; {0}++)", shared, test));
        line("{0} = {1};", declaration(stmt.variable), shared);
        printStatements(stmt.blocks[0]);
        close();
        --sharedCounters;
    } else if (stmt.style == Stmt::While) {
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

void Printer::printMatrixStatement(const Stmt &stmt) {
    static constexpr const char *kLayouts[] = {"matrix_row_major", "matrix_col_major", "matrix_packed"};
    static constexpr const char *kParts[] = {"get", "row", "col"};
    const string matrix = nameOf(stmt.variable);
    switch (stmt.kind) {
    case Stmt::MatrixFill:
        return line("matrix_fill({0}, {1});", matrix, text(stmt.exprs[0]));
    case Stmt::MatrixMultiply:
        return line("matrix_mad({0}, {1}, {2});", matrix, nameOf(stmt.labels[0]), nameOf(stmt.labels[1]));
    case Stmt::MatrixCopy:
        return line("{0} = {1};", matrix, nameOf(stmt.labels[0]));
    case Stmt::MatrixMap:
        open("for (uniform int i = 0; i < matrix_length(" + matrix + "); i++)");
        for (const auto &[variable, part] : llvm::zip_equal(stmt.labels, kParts))
            line("{0} = matrix_{1}({2}, i);", declaration(variable), part, matrix);
        line("matrix_set({0}, i, {1});", matrix, text(stmt.exprs[0]));
        return close();
    default:
        return line("matrix_{0}{1}({2}, &{3}, {4});", stmt.kind == Stmt::MatrixLoad ? "load" : "store",
                    stmt.exprs.size() > 2 ? "_checked" : "", matrix, list(stmt.exprs), kLayouts[stmt.labels[0]]);
    }
}

void Printer::printStatement(const Stmt &stmt) {
    const Variable &variable = program.variables[stmt.variable];
    switch (stmt.kind) {
    case Stmt::Declare:
        usesMatrices |= variable.shape >= Variable::MatrixA;
        if (printUnusualDeclaration(stmt))
            return;
        if (stmt.exprs.empty())
            return line("{0};", declaration(stmt.variable));
        return line("{0} = {1};", declaration(stmt.variable),
                    stmt.exprs.size() > 1 ? "{" + list(stmt.exprs) + "}" : text(stmt.exprs[0]));
    case Stmt::Assign:
        return line("{0} {1}= {2};", assignedPlace(stmt.exprs[0]), stmt.op == Op::Cast ? "" : spell(stmt.op),
                    text(stmt.exprs[1]));
    case Stmt::LoadStruct:
        return line("{0} = {1};", declaration(stmt.variable), element(stmt.exprs[0]));
    case Stmt::StoreStruct:
        return line("{0} = {1};", element(stmt.exprs[0]), variable.name);
    case Stmt::If:
        return printIf(stmt);
    case Stmt::SplitLanes:
        return printSplitLanes(stmt);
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
        return printBlock(llvm::formatv("foreach_unique ({0} in (varying {1}){2})", variable.name, spell(variable.type),
                                        text(stmt.exprs[0])),
                          stmt.blocks[0]);
    case Stmt::Break:
        return line("break;");
    case Stmt::Continue:
        return line("continue;");
    case Stmt::Return:
        return line(usesAdditions() ? "return {{{0}};" : "return {0};", text(stmt.exprs[0]));
    case Stmt::Accumulate:
        return printAccumulate(stmt);
    case Stmt::Pack:
        return line("packed += packed_store_active(b{0} + packed, (varying int){1});", kPackedBuffer,
                    text(stmt.exprs[0]));
    default:
        return printMatrixStatement(stmt);
    }
}

void Printer::printPhase(const Phase &phase) {
    const string x = nameOf(phase.x);
    const string y = nameOf(phase.y);
    const string begin = text(phase.begin);
    const string end = phase.columns != 0 ? to_string(phase.columns) : "n";
    const string height = phase.columns != 0 ? "n" : "h";
    const auto printForeach = [&](const string &head) {
        if (!phase.origin)
            return printBlock(head + x + " = " + begin + " ... " + end + ")", phase.body);
        const string origin = text(*phase.origin);
        open(llvm::formatv("{0}int64 wide = {1} + {2} ... {1} + {3})", head, origin, begin, end));
        line("int {0} = (int)(wide - {1});", x, origin);
        printStatements(phase.body);
        close();
    };
    switch (phase.form) {
    case Phase::Uniform:
        return printStatements(phase.body);
    case Phase::OneGang:
        line("int {0} = programIndex & 3;", x);
        return printStatements(phase.body);
    case Phase::Foreach:
        return printForeach("foreach (");
    case Phase::ByProgramIndex:
        open("for (uniform int base = " + begin + "; base < n; base += programCount)");
        line("int {0} = base + programIndex;", x);
        printBlock("if (" + x + " < n)", phase.body);
        return close();
    case Phase::ByVaryingCounter:
        return printBlock(llvm::formatv("for (int {0} = {1} + programIndex; {0} < n; {0} += programCount)", x, begin),
                          phase.body);
    case Phase::Rows:
        line("for (uniform int {0} = 0; {0} < {1}; {0}++)", y, height);
        return printForeach("foreach (");
    case Phase::Foreach2D:
        return printForeach("foreach (" + y + " = 0 ... " + height + ", ");
    case Phase::Tiled:
        return printForeach("foreach_tiled (" + y + " = 0 ... " + height + ", ");
    }
}

void Printer::printBody() {
    for (unsigned id = kPointers; id < program.views.size(); ++id) {
        const View &view = program.views[id];
        line("{0} = (uniform {1} *uniform)b{2} + {3}{4};", pointer(id), elementType(view), view.buffer, view.shift,
             view.hasRunTimeShift ? " + u" : "");
    }
    line("uniform int packed = 0;");
    declareSharedCounters();
    for (const unsigned id : program.accumulators)
        printAccumulator(id);
    for (const Phase &phase : program.phases)
        printPhase(phase);
    line("b{0}[0] = packed;", kResultBuffer);
    for (const auto [index, id] : llvm::enumerate(program.accumulators))
        printTotal(program.variables[id], 2 * index + 1);
}

} // namespace weft::random
