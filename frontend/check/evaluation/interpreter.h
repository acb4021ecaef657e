// One evaluation, which walks the typed tree. Its members are defined in the files of this folder.
//
// All lanes are alike here, so a varying value is one number, kept where lane 0 would have it. Objects are bytes in the
// layout that they have at run time, so unions and casts of pointers mean the same. After a failure every function
// returns at once, with zeros.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/check/evaluation/evaluator.h"

#include <llvm/ADT/DenseMap.h>

namespace weft::checking {

class Interpreter {
public:
    Interpreter(Evaluator &evaluator, std::uint64_t mostSteps)
        : evaluator(evaluator), fold(evaluator.fold), types(fold.types), mostSteps(mostSteps) {}

    /// The value of `expr` as a tree of constants, or null.
    const Expr *run(const Expr &expr);

    std::optional<EvaluationFailure> failure;
    std::uint64_t steps = 0;

private:
    /// An object's number in the high half, and an offset in the low half. Zero is the null pointer.
    using Pointer = std::uint64_t;
    /// The bits of a number or a pointer, those of each element of a short vector, or a pointer to a struct or an
    /// array.
    using Value = llvm::SmallVector<std::uint64_t, 1>;

    struct Byte {
        enum Kind : std::uint8_t { Unset, Data, PartOfPointer };
        std::uint8_t bits = 0;
        Kind kind = Unset;
    };

    struct Object {
        std::uint64_t size = 0;
        /// Empty for a function, and for a global whose value is known only at run time.
        std::vector<Byte> bytes;
        /// Set if it was declared outside the evaluation, which may then not change it.
        const Variable *variable = nullptr;
        const Function *function = nullptr;
    };

    /// Where a place lies.
    struct Location {
        Pointer pointer = 0;
        const Type *type = nullptr;
        std::optional<BitRange> bits;
        /// Of a swizzle, whose `type` is that of the whole vector.
        llvm::ArrayRef<unsigned> elements;
    };

    struct Frame {
        /// Null outside any call.
        const Function *function = nullptr;
        SourceLocation site;
        std::vector<Value> arguments;
        /// The variables and the temporaries, by their nodes.
        llvm::SmallDenseMap<const Node *, Pointer, 8> objects;
        Value result;
        Pointer resultObject = 0;
        /// What the `UpdateInput` nodes of the innermost `Update` stand for.
        Value updatedValue;
        Value updateOperand;
        /// The label that a switch is skipping to.
        const Case *sought = nullptr;
    };

    enum class Flow : std::uint8_t { Next, Break, Continue, Return };

    // evaluator.cpp
    /// Returns false once the evaluation has failed.
    bool spend(std::uint64_t cost);
    template <typename... Args>
    void fail(const Diagnostic<Args...> &reason, const std::type_identity_t<Args> &...args) {
        if (!failure)
            stop(llvm::formatv(reason.format, args...).str());
    }
    /// For code with an error that has been reported.
    void failSilently() { failure.emplace(); }
    void refuse(llvm::StringRef what);
    void stop(std::string reason);

    // memory.cpp
    Pointer addObject(Object object);
    Object *objectAt(Pointer pointer);
    Location allocate(const Type *type);
    /// An object that lasts until the call returns, or until `owner` is evaluated again.
    Location allocateInFrame(const Node &owner, const Type *type);
    void release(Pointer pointer);
    Location locate(const Variable &variable);
    Pointer advance(Pointer pointer, std::int64_t count, std::uint64_t stride);
    llvm::MutableArrayRef<Byte> bytesAt(Pointer pointer, std::uint64_t count, bool isWritten);
    Location partOf(const Location &whole, std::uint64_t index);
    Location wordsOf(const Location &someUnion);
    std::uint64_t loadSimple(const Location &location, bool mayBeUnset = false);
    void storeSimple(const Location &location, std::uint64_t bits);
    /// A struct or an array is converted in an object that `owner` keeps.
    Value load(const Location &location, const Expr &owner);
    void store(const Location &location, const Value &value, const Type *valueType);
    void copy(const Location &destination, const Location &source);
    void initialise(const Location &object, const Expr &value);

    // expressions.cpp
    Location place(const Place &place);
    Value value(const Expr &expr);
    Value compute(const Expr &expr);
    std::uint64_t simple(const Expr &expr) { return value(expr).front(); }
    std::int64_t integer(const Expr &expr);
    void discard(const Expr &expr);
    Value convert(const Convert &conversion);
    std::uint64_t convertPointer(std::uint64_t bits, const Type *from, const Type *to);
    Value binary(const Binary &binary);
    std::uint64_t operate(BinaryOp op, const Type *type, std::uint64_t left, std::uint64_t right);
    Value conditional(const Conditional &choice);
    Value update(const Update &update);
    Value callBuiltin(const BuiltinCall &call);
    Value callIntrinsic(const IntrinsicCall &call);

    // statements.cpp
    Value call(const Expr &site, const Function &callee, llvm::ArrayRef<const Expr *> arguments);
    Flow execute(const Stmt &statement);
    Flow perform(const Stmt &statement);
    Flow loop(const Loop &loop);
    Flow select(const Switch &selection);

    // results.cpp
    const Expr *constantAt(const Location &location);
    const Expr *unionAt(const Location &location);
    const Expr *constantPointer(Pointer pointer, const Type *type);

    Evaluator &evaluator;
    Folder &fold;
    TypeTable &types;
    const std::uint64_t mostSteps;

    llvm::DenseMap<std::uint32_t, std::unique_ptr<Object>> objects;
    std::uint32_t objectCount = 0;
    std::uint64_t liveBytes = 0;
    /// The objects that stand for the functions, and for the variables declared outside the evaluation.
    llvm::DenseMap<const Node *, Pointer> outside;
    std::deque<Frame> frames;
    /// How many expressions and statements are being evaluated, one inside another.
    unsigned nesting = 0;
    /// The innermost of them.
    SourceLocation position;
    /// The operand of the innermost `&`.
    const Place *addressed = nullptr;
};

} // namespace weft::checking
