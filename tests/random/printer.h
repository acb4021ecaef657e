// Writes a random program as source text.
#pragma once

#include "tests/random/program.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/FormatVariadic.h>

namespace weft::random {

std::string spell(Type type);
/// Of an operator, or of a function whose name does not depend on the type.
std::string spell(Op op);
/// Such as "varying int" or "uniform float<3>".
std::string spell(Type type, bool isVarying, unsigned width = 0);
std::string spellLiteral(Value value, Type type);

class Printer {
public:
    explicit Printer(const Program &program) : program(program), usedHelpers(program.helpers.size()) {}

    std::string run();

private:
    template <typename... Args> void line(const char *format, const Args &...args) {
        out += std::string(indent * 4, ' ') + llvm::formatv(format, args...).str() + "\n";
    }
    void open(const std::string &head);
    void close(const std::string &tail = "");

    // Names and expressions.
    std::string global(const std::string &name) const { return program.name() + "_" + name; }
    std::string nameOf(unsigned variable) const;
    std::string elementType(const View &view) const;
    std::string member(unsigned buffer, unsigned field) const;
    std::string declaration(unsigned variable) const;
    std::string list(llvm::ArrayRef<Expr> exprs);
    std::string element(const Expr &access);
    /// An operand of `parent`, as a short vector if that is one.
    std::string widened(const Expr &operand, const Expr &parent);
    std::string libraryCall(const Expr &expr);
    std::string text(const Expr &expr);

    // Statements.
    void printBlock(const std::string &head, const Block &block, const std::string &tail = "");
    void printStatements(const Block &block);
    void printIf(const Stmt &stmt);
    void printSplitLanes(const Stmt &stmt);
    void declareSharedCounters();
    void printLoop(const Stmt &stmt);
    void printMatrixStatement(const Stmt &stmt);
    void printStatement(const Stmt &stmt);
    void printPhase(const Phase &phase);
    void printBody();

    // weft's additions to the language, as other ways to write the same program.
    bool usesAdditions() const { return program.seed % 4 == 3; }
    /// Declares a variable in one of those ways. Returns false if it is to be declared as usual.
    bool printUnusualDeclaration(const Stmt &stmt);
    std::string assignedPlace(const Expr &place);
    void printHolders();

    // Reductions.
    void printAccumulator(unsigned id);
    void printChoice(const Stmt &stmt);
    void printAccumulate(const Stmt &stmt);
    /// Stores the total to the element `index` of the results, and the position that a search has found to the next.
    void printTotal(const Variable &accumulator, size_t index);

    // Functions and globals.
    std::string pointer(unsigned view) const;
    void printKernel();
    void printHelper(unsigned id);
    void printStruct(unsigned buffer);
    void printGlobals(llvm::StringRef functions);

    const Program &program;
    std::vector<bool> usedHelpers;
    /// The variables that are the member `value` of a union or a struct.
    llvm::DenseSet<unsigned> held;
    bool usesVectorLibrary = false;
    bool usesMatrices = false;
    std::string out;
    size_t indent = 0;
    /// Those that the loops around the current statement use, and how many each function has.
    unsigned sharedCounters = 0;
    static constexpr unsigned kSharedCounters = 2;
};

} // namespace weft::random
