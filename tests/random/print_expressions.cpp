// Spells types, names and expressions.
#include "tests/random/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include <cmath>

namespace weft::random {

using std::string;
using std::to_string;

string spell(Type type) {
    static constexpr const char *kNames[] = {"int8",  "uint8",  "int16", "uint16", "int", "uint32",
                                             "int64", "uint64", "float", "double", "bool"};
    return kNames[static_cast<int>(type)];
}

string spell(Op op) {
    static constexpr const char *kOperators[] = {"+",  "-", "*",  "/", "%",  "<<", ">>", "&", "|", "^", "==",
                                                 "!=", "<", "<=", ">", ">=", "&&", "||", "!", "-", "~"};
    static constexpr const char *kFunctions[] = {"min",
                                                 "max",
                                                 "abs",
                                                 "clamp",
                                                 "sqrt",
                                                 "floor",
                                                 "ceil",
                                                 "round",
                                                 "popcnt",
                                                 "count_leading_zeros",
                                                 "count_trailing_zeros",
                                                 "saturating_add",
                                                 "saturating_sub"};
    return op < Op::Min ? kOperators[static_cast<int>(op)]
                        : kFunctions[static_cast<int>(op) - static_cast<int>(Op::Min)];
}

string spell(Type type, bool isVarying, unsigned width) {
    return (isVarying ? "varying " : "uniform ") + spell(type) + (width == 0 ? "" : "<" + to_string(width) + ">");
}

string spellLiteral(Value value, Type type) {
    if (type == Type::Bool)
        return value ? "true" : "false";
    if (isFloating(type)) {
        const double real = toReal(value, type);
        if (!std::isfinite(real))
            return llvm::formatv(type == Type::Float ? "floatbits({0:x}u)" : "doublebits({0:x}ull)",
                                 static_cast<std::uint64_t>(value));
        const bool isPlain = std::abs(real) < 1e7 && real == std::floor(real);
        return llvm::formatv("{0}{1}", llvm::format(isPlain ? "%.1f" : "%a", real), type == Type::Float ? 'f' : 'd');
    }
    if (bytesOf(type) == 8 || type == Type::UInt32)
        return llvm::formatv("(uniform {0}){1:x}ull", spell(type), static_cast<std::uint64_t>(value));
    // On some targets a small literal has a narrow type.
    return "(uniform " + spell(type) + ")" + to_string(value);
}

string Printer::nameOf(unsigned id) const {
    const Variable &variable = program.variables[id];
    return variable.shape == Variable::Table ? global(variable.name)
                                             : variable.name + (held.contains(id) ? ".value" : "");
}

string Printer::elementType(const View &view) const {
    const Buffer &buffer = program.buffers[view.buffer];
    if (view.isBytes)
        return "uint8";
    return buffer.form == Buffer::Scalar ? spell(buffer.fields[0]) : global("S" + to_string(view.buffer));
}

string Printer::member(unsigned buffer, unsigned field) const {
    switch (field == kAllFields ? Buffer::Scalar : program.buffers[buffer].form) {
    case Buffer::Scalar:
        return "";
    case Buffer::Struct:
        return ".f" + to_string(field);
    case Buffer::ArrayInStruct:
        return ".f[" + to_string(field) + "]";
    case Buffer::StructInStruct:
        return (field == 0 ? ".f" : ".rest.f") + to_string(field);
    case Buffer::Vector:
        return string(".") + "xyzw"[field];
    }
    llvm_unreachable("unknown form");
}

string Printer::declaration(unsigned id) const {
    const Variable &variable = program.variables[id];
    const string name = nameOf(id);
    switch (variable.shape) {
    case Variable::Scalar:
        return spell(variable.type, variable.isVarying) + " " + name;
    case Variable::Reference:
        return spell(variable.type, variable.isVarying) + " &" + name;
    case Variable::Array:
    case Variable::Table:
        return llvm::formatv("{0} {1}[{2}]", spell(variable.type, variable.isVarying), name, variable.length);
    case Variable::Vector:
        return spell(variable.type, variable.isVarying, variable.length) + " " + name;
    case Variable::Struct:
        return (variable.isVarying ? "varying " : "uniform ") + elementType({variable.buffer}) +
               (variable.isByReference ? " &" : " ") + name;
    default:
        static constexpr const char *kUses[] = {"matrix_a", "matrix_b", "matrix_acc"};
        return llvm::formatv("matrix<{0}, {1}, {2}, {3}> {4}", spell(variable.type), variable.rows, variable.length,
                             kUses[variable.shape - Variable::MatrixA], name);
    }
}

string Printer::list(llvm::ArrayRef<Expr> exprs) {
    return llvm::join(llvm::map_to_vector(exprs, [&](const Expr &each) { return text(each); }), ", ");
}

string Printer::element(const Expr &access) {
    return "b" + to_string(access.id) + "[" + text(access.operands[0]) + "]";
}

string Printer::widened(const Expr &operand, const Expr &parent) {
    if (operand.width == parent.width)
        return text(operand);
    return "((" + spell(operand.type, parent.isVarying, parent.width) + ")" + text(operand) + ")";
}

string Printer::libraryCall(const Expr &expr) {
    usesVectorLibrary |= expr.width != 0;
    string name = expr.type == Type::Float ? "floatbits" : expr.type == Type::Double ? "doublebits" : "intbits";
    if (expr.op != Op::Reinterpret)
        name = spell(expr.op);
    const auto operands = llvm::map_to_vector(expr.operands, [&](const Expr &each) { return widened(each, expr); });
    // The library may only have a wider overload.
    return llvm::formatv("(({0}){1}({2}))", spell(expr.type, expr.isVarying, expr.width), name,
                         llvm::join(operands, ", "));
}

string Printer::text(const Expr &expr) {
    const auto operand = [&](unsigned index) { return text(expr.operands[index]); };
    if (expr.op >= Op::Min && expr.op <= Op::Reinterpret)
        return libraryCall(expr);
    switch (expr.op) {
    case Op::Constant:
        return "(" + spellLiteral(expr.value, expr.type) + ")";
    case Op::Lane:
        return "((varying int)programIndex & 3)";
    case Op::Variable:
        if (program.variables[expr.id].shape == Variable::Struct)
            return nameOf(expr.id) + member(program.variables[expr.id].buffer, expr.field);
        return nameOf(expr.id) + (expr.operands.empty() ? "" : "[" + operand(0) + "]");
    case Op::Swizzle: {
        string result = nameOf(expr.id) + ".";
        for (unsigned index = 0; index < expr.width; ++index)
            result += "xyzw"[(expr.value >> (2 * index)) & 3];
        return result;
    }
    case Op::Memory: {
        const View &view = program.views[expr.id];
        return element(expr) + (view.isBytes ? "" : member(view.buffer, expr.field));
    }
    case Op::Call:
        usedHelpers[expr.id] = true;
        return global("f" + to_string(expr.id)) + "(b" + to_string(program.helpers[expr.id].view) + ", " +
               list(expr.operands) + ")";
    case Op::Cast:
        return "((" + spell(expr.type, expr.isVarying, expr.width) + ")" + operand(0) + ")";
    case Op::Select:
        return "(" + operand(0) + " ? " + widened(expr.operands[1], expr) + " : " + widened(expr.operands[2], expr) +
               ")";
    case Op::Not:
    case Op::Negate:
    case Op::Complement:
        return "(" + spell(expr.op) + operand(0) + ")";
    default: {
        const Expr &right = expr.operands[1];
        const bool isPlainInt = right.op == Op::Constant && right.type == Type::Int32 && right.value >= 0;
        return "(" + operand(0) + " " + spell(expr.op) + " " + (isPlainInt ? to_string(right.value) : operand(1)) + ")";
    }
    }
}

} // namespace weft::random
