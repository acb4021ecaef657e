// Writes some programs with weft's additions to the language. They mean what they did, so the oracle need not know.
#include "tests/random/printer.h"

#include <llvm/ADT/STLExtras.h>

namespace weft::random {

using std::string;

/// Templates with a member `value` that acts as a plain variable: in a union whose varying members overlap, in one that
/// has a copy for each lane, and as a bit-field that starts in the middle of a byte.
void Printer::printHolders() {
    if (held.empty())
        return;
    line("template <typename T> union {0} {{ T value, same; };", global("Overlaid"));
    line("template <typename T> union {0} {{ T value; uint8 bytes[sizeof(uniform T) + 1]; };", global("Copied"));
    line("template <typename T> struct __attribute__((packed)) {0} {{ uint8 : 3; T value : 8 * sizeof(uniform T); };",
         global("Bits"));
}

bool Printer::printUnusualDeclaration(const Stmt &stmt) {
    const Variable &variable = program.variables[stmt.variable];
    const bool isScalar = variable.shape == Variable::Scalar;
    if (!usesAdditions() || stmt.exprs.empty() || (!isScalar && variable.shape != Variable::Vector))
        return false;
    const string type = spell(variable.type, variable.isVarying, isScalar ? 0 : variable.length);
    const unsigned choice = isScalar ? stmt.variable % 4 : 0;
    if (choice == 0) {
        line(stmt.exprs.size() > 1 ? "auto {0} = ({1}){{{2}};" : "auto {0} = ({1})({2});", variable.name, type,
             list(stmt.exprs));
        return true;
    }
    // A reference can be only to the first kind.
    const bool needsAddress =
        llvm::any_of(program.variables, [](const Variable &each) { return each.shape == Variable::Reference; });
    const bool isInteger = !isFloating(variable.type) && variable.type != Type::Bool;
    const char *holder = choice == 1 || needsAddress ? "Overlaid" : choice == 2 && isInteger ? "Bits" : "Copied";
    line("{0} {1}<{2}> {3} = {{.value = {4}};", variable.isVarying ? "varying" : "uniform", global(holder),
         spell(variable.type), variable.name, text(stmt.exprs[0]));
    held.insert(stmt.variable);
    return true;
}

/// A whole short vector is assigned through the swizzle of all its elements.
string Printer::assignedPlace(const Expr &place) {
    const bool isVector = usesAdditions() && place.op == Op::Variable && place.width > 1 && place.width <= 4;
    return text(place) + (isVector ? "." + string("xyzw", place.width) : "");
}

} // namespace weft::random
