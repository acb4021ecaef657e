// Runs one call of a random program. It knows nothing of gangs or masks.
#pragma once

#include "tests/random/memory.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

namespace weft::random {

class Interpreter {
public:
    Interpreter(const Program &program, unsigned call);

    /// Nothing if the call's behaviour is not defined.
    std::optional<Outcome> run();

private:
    enum class Flow : std::uint8_t { Next, Break, Continue, Return };
    using Scalars = llvm::SmallVector<Scalar, 4>;

    bool require(bool condition) {
        isDefined &= condition;
        return condition;
    }
    Value require(std::optional<Value> value) { return require(value.has_value()) ? *value : 0; }

    // Expressions.
    /// For a value that decides what runs or what memory is touched.
    Value known(const Expr &expr);
    /// Gives `bits` the certainty and the history of what the code at `site` makes from `inputs`.
    Scalar derive(const void *site, Value bits, Type type, llvm::ArrayRef<Scalar> inputs,
                  Scalar::Certainty atLeast = Scalar::Fixed) const;
    Scalar compute(const void *site, Op op, Type type, Scalar left, Scalar right = {});
    Scalar choose(const Expr &expr, const Expr &ifTrue, const Expr &ifFalse);
    Scalar call(const Expr &expr);
    Scalar evaluate(const Expr &expr);

    // Places. Each of these reads, or writes if it is given a value.
    Scalar access(unsigned buffer, std::int64_t offset, Type type, std::optional<Scalar> written);
    Scalar access(const Expr &place, std::optional<Scalar> written = {});
    /// The index in its buffer of an element of a view.
    Value locate(const Expr &place);
    Scalars elementsOf(unsigned variable);
    Scalars loadStruct(const Expr &place);
    void storeStruct(const Expr &place, llvm::ArrayRef<Scalar> fields);

    // Statements.
    void declare(const Stmt &stmt);
    void assign(const Stmt &stmt);
    void accumulate(const Stmt &stmt);
    Flow runLoop(const Stmt &stmt);
    Flow runSwitch(const Stmt &stmt);
    Flow execute(const Stmt &stmt);
    Flow execute(const Block &block);
    void runPhase(const Phase &phase);

    // Matrices.
    void moveMatrix(const Stmt &stmt);
    void multiplyMatrices(const Stmt &stmt);
    void executeOnMatrix(const Stmt &stmt);

    const Program &program;
    Call arguments;
    std::vector<Memory> memories;
    /// The elements or members of each variable. One that has no value yet holds nothing. No helper is recursive.
    std::vector<std::vector<std::optional<Scalar>>> slots;
    /// For each accumulator, the sum of the magnitudes of its terms.
    std::vector<Value> magnitudes;
    Position position;
    Value lane = 0;
    /// Which element of short vectors is being evaluated.
    unsigned component = 0;
    /// A hash of the calls that are under way.
    std::uint64_t callers = 0;
    Value packed = 0;
    Scalar returned;
    bool isDefined = true;
};

} // namespace weft::random
