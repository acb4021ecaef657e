// Writes accumulators: their start, each step, and the total over the lanes.
#include "tests/random/printer.h"

namespace weft::random {

using std::string;

namespace {

string fold(const Variable &accumulator, const string &total, const string &value) {
    if (accumulator.fold < Op::Min)
        return llvm::formatv("{0} {1}= {2};", total, spell(accumulator.fold), value);
    return llvm::formatv("{0} = {1}({0}, {2});", total, spell(accumulator.fold), value);
}

string extremeOf(const Variable &accumulator) {
    return accumulator.seeksLeast() ? "min" : "max";
}

string reduction(const Variable &accumulator, const string &value) {
    return llvm::formatv("(uniform {0})reduce_{1}((varying {0}){2})", spell(accumulator.type),
                         accumulator.fold == Op::Add ? "add" : extremeOf(accumulator), value);
}

} // namespace

void Printer::printAccumulator(unsigned id) {
    const Variable &accumulator = program.variables[id];
    line("{0} = {1};", declaration(id), spellLiteral(accumulator.values[0], accumulator.type));
    if (accumulator.isSearch())
        line("varying int {0}_at = {1};", accumulator.name, accumulator.values[1]);
}

void Printer::printChoice(const Stmt &stmt) {
    const Variable &best = program.variables[stmt.variable];
    const Op order = best.isSearch() ? best.fold : best.seeksLeast() ? Op::Less : Op::Greater;
    const string test = "each " + spell(order) + " " + best.name;
    open("");
    line("varying {0} each = {1};", spell(best.type), text(stmt.exprs[0]));
    if (stmt.style == Stmt::TermFirst || stmt.style == Stmt::BySelect) {
        if (best.isSearch())
            line("{0}_at = {1} ? {2} : {0}_at;", best.name, test, text(stmt.exprs[1]));
        if (stmt.style == Stmt::TermFirst)
            line("{0} = {1}(each, {0});", best.name, extremeOf(best));
        else
            line("{0} = {1} ? each : {0};", best.name, test);
    } else {
        open("if (" + test + ")");
        line("{0} = each;", best.name);
        if (best.isSearch())
            line("{0}_at = {1};", best.name, text(stmt.exprs[1]));
        close();
    }
    close();
}

void Printer::printAccumulate(const Stmt &stmt) {
    const Variable &accumulator = program.variables[stmt.variable];
    if (accumulator.isSearch() || stmt.style >= Stmt::TermFirst)
        return printChoice(stmt);
    const string value = text(stmt.exprs[0]);
    if (accumulator.isVarying) {
        line("{0}", fold(accumulator, accumulator.name, value));
    } else if (stmt.style == Stmt::LaneByLane) {
        open("");
        line("varying {0} each = {1};", spell(accumulator.type), value);
        line("foreach_active (lane) {0}", fold(accumulator, accumulator.name, "extract(each, (uniform int)lane)"));
        close();
    } else {
        line("{0}", fold(accumulator, accumulator.name, reduction(accumulator, value)));
    }
}

void Printer::printTotal(const Variable &accumulator, size_t index) {
    const string &name = accumulator.name;
    const string type = spell(accumulator.type);
    open("");
    if (!accumulator.isVarying) {
        line("uniform {0} total = {1};", type, name);
    } else if (accumulator.fold == Op::Add || accumulator.fold > Op::Xor) {
        line("uniform {0} total = {1};", type,
             reduction(accumulator, accumulator.weighsLanes ? "(" + name + " * (programIndex & 3))" : name));
    } else {
        // The library has no reduction for products and bit operations.
        line("uniform {0} total = extract({1}, 0);", type, name);
        line("for (uniform int lane = 1; lane < programCount; lane++) {0}",
             fold(accumulator, "total", "extract(" + name + ", lane)"));
    }
    line("b{0}[{1}] = {2};", kResultBuffer, index,
         isFloating(accumulator.type) ? "total == 0 ? 0 : intbits(total)" : "total");
    if (accumulator.isSearch()) {
        const bool keepsFirst = accumulator.fold == Op::Less || accumulator.fold == Op::Greater;
        line("b{0}[{1}] = reduce_{2}({3} == total ? {3}_at : {4});", kResultBuffer, index + 1,
             keepsFirst ? "min" : "max", name, keepsFirst ? 1'000'000 : -1'000'000);
    }
    close();
}

} // namespace weft::random
