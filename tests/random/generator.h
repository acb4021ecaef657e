// Makes programs that are likely to be well defined. generate() tries again until the oracle agrees.
#pragma once

#include "tests/random/expressions.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>

namespace weft::random {

/// Whole numbers of this many bits can be multiplied and added without rounding.
constexpr unsigned kWholeFloatBits = 10;

class Generator {
public:
    Generator(std::uint64_t seed, unsigned attempt) : state(mix(seed) + attempt * 0x1'0000'0000ULL) {
        program.seed = seed;
    }

    Program run();

private:
    /// What one program has much of. Features meet far more often in such programs than if each had a little of all.
    struct Theme {
        /// An idiom that the optimiser looks for, and that chance alone would seldom put together.
        enum Idiom : std::uint8_t {
            None,
            Arms,
            Folds,
            NarrowSums,
            Columns,
            Lookups,
            ShortRows,
            Calls,
            Chains,
            Lattices,
            Refills
        };
        Idiom idiom = None;
        Type favourite = Type::Int32;
        int favouritePercent = 0;
        int bitwisePercent = 0;
        /// Of statements: those that change a variable under a condition, and those under a constant mask.
        int updatePercent = 0;
        int constantMaskPercent = 0;
        /// Of assignments: those that compute in another type than they store.
        int conversionPercent = 0;
        /// Whether buffers hold scalars, of which each position owns one, in order.
        bool isContiguous = false;
        /// Whether other indices are mostly clamped to an edge.
        bool clampsIndices = false;
        /// Whether the compiler is kept from seeing that two accesses of a position are to the same element.
        bool hidesIndices = false;
        /// Of floating-point variables and buffers: `kWholeFloatBits` or `kAnyReal`.
        unsigned floatBits = kWholeFloatBits;

        bool hasFolds() const { return idiom == Folds || idiom == NarrowSums; }
    };

    /// Which elements of a buffer belong to a position in the current phase.
    struct Ownership {
        enum Order : std::uint8_t {
            Plain,
            Swapped,
            Transposed,
            WrapsUnsigned,
            WrapsSigned,
            Wide,
            Unsigned,
            RunTimeStride,
            /// Each row comes back to the same elements.
            ByColumn,
        };
        bool isWritable = false;
        Order order = Plain;
        /// Each position has this many elements. They are in reverse order if it is negative.
        int stride = 1;
        Expr offset;
    };

    /// What the code that is being generated may use and do.
    struct Scope {
        std::vector<unsigned> variables;
        std::vector<unsigned> views;
        std::vector<unsigned> counters;
        /// Variables that were loaded at the start of the body, and never change.
        std::vector<unsigned> inputs;
        /// The variables that hold the position, the length, and so on. A helper gets them as parameters.
        unsigned x = 0;
        unsigned y = 0;
        std::array<unsigned, kParameters> parameters = {kLength, kHeight, kSmall, kDivisor, kGiant};
        /// Set in a helper.
        std::optional<Type> result;
        bool mayBreak = false;
        bool mayContinue = false;
        bool mayReturn = false;
        bool mayStore = true;
        bool mayReduce = true;
        /// If set, loads are gathers at an index from this variable.
        std::optional<unsigned> link;
        /// Whether positions get here in order, and each at most once.
        bool isOrdered = false;
        /// Whether all the code is uniform.
        bool isUniform = false;
        /// Whether consecutive positions are in consecutive lanes.
        bool hasFixedLanes = false;
        /// Expressions may be short vectors of this length, if it is not 0.
        unsigned width = 0;
        unsigned depth = 0;
    };

    // Dice.
    std::uint64_t next() { return mix(state++); }
    int between(int low, int high) { return low + static_cast<int>(next() % (high - low + 1)); }
    bool chance(int percent) { return between(0, 99) < percent; }
    template <typename T> T pick(std::initializer_list<T> items) { return items.begin()[next() % items.size()]; }
    template <typename T> T pick(const std::vector<T> &items) { return items[next() % items.size()]; }

    // Expressions.
    Type anyType();
    Type integerType();
    Expr literal(Type type);
    Expr read(unsigned variable);
    Expr parameter(Parameter which) { return read(scope.parameters[which]); }
    /// Any element or member of a variable.
    Expr partOf(unsigned variable);
    std::optional<unsigned> pickVariable(llvm::function_ref<bool(const Variable &)> suits);
    Expr leaf();
    Expr uniformValue(Type type);
    Expr value(Type type, int depth);
    /// Converts without undefined behaviour, to a value of at most `bits` unless the type wraps.
    Expr fit(Expr expr, Type type, unsigned bits);
    Expr arithmetic(Type type, int depth);
    Expr division(Type type, int depth);
    Expr weightedSum();
    /// So many bit operations or merges, on the inputs and on constants.
    Expr bitwise(const std::vector<Expr> &inputs, int steps);
    Expr integerFunction(Type type, int depth);
    Expr condition(int depth);
    Expr smallInt(int mask);

    // Floating point.
    Expr realValue(Type type, int depth);
    Expr sumOfProducts(Type type, int depth);
    Expr scaledInteger(Type type);
    Expr toInteger(Expr real);

    // Short vectors.
    /// A variable of the scope's width.
    Expr wholeVector();
    void addVector(Block &block);
    void addVectors(Block &block);
    /// Copies a vector from or to a run of elements.
    Stmt copyVector(unsigned vector, unsigned view, bool isStore);

    // Matrices.
    void addMatrixBuffers();
    Stmt moveMatrix(Stmt::Kind kind, unsigned matrix);
    Stmt mapMatrix(unsigned matrix);
    void addMatrixPhase();

    // Addresses.
    Expr position();
    Expr ownedIndex(const Ownership &ownership, int cell);
    /// Zero, as the difference of a value that the compiler cannot know and a constant.
    Expr hiddenZero();
    Expr clampedIndex();
    Expr freeIndex();
    Expr access(unsigned view, Expr index);
    Expr ownedPlace(unsigned view, std::optional<int> cell = {});
    Expr load();
    std::optional<unsigned> writableView();
    const Ownership &ownershipOf(unsigned view) const { return ownerships[program.views[view].buffer]; }

    // Statements.
    unsigned addVariable(Variable variable);
    Block block(int count);
    /// A block in a scope of its own, which `adjust` may change first.
    Block nested(llvm::function_ref<void()> adjust = {});
    /// A block in a scope of its own, which `fill` writes.
    Block enclosed(llvm::function_ref<void(Block &)> fill);
    /// The sum of `start` and some of the variables in scope.
    Expr digest(const Expr &start, size_t first, size_t end);
    Stmt mixInto(const Expr &place, const Expr &value);
    void addStatement(Block &block);
    Stmt declare(Variable variable);
    Stmt declare();
    Stmt assign(Expr place, unsigned bits);
    void addStores(Block &block, unsigned view);
    bool addStructCopy(Block &block);
    Stmt controlFlow();
    Stmt onlyIf(Stmt stmt);
    Stmt branch();
    Stmt splitLanes();
    std::optional<Stmt> jump();
    Stmt loop();
    Stmt switchStatement();
    Stmt overLanes();

    // Branches whose arms store to one element.
    /// The place again, perhaps through another view of its buffer.
    Expr aliasOf(const Expr &place);
    Block storingArm(const std::vector<Expr> &places, unsigned sink, int depth);
    Stmt storingBranch(const std::vector<Expr> &places, unsigned sink, int depth);
    void addArms(Block &block, unsigned buffer);

    // Reductions.
    unsigned addAccumulator(Variable accumulator);
    /// A term for a minimum or a maximum, which is often a tie.
    Expr candidate(Type type);
    Stmt accumulate();
    Stmt search();
    Stmt narrowSum();
    void addFolds(Block &block);
    Stmt choice(const std::vector<unsigned> &carried);
    void addColumnPhase();

    // Gathers at an index that comes from data.
    Expr keep(Block &block, const Expr &value);
    Expr tableIndex();
    void addRun(Block &block, unsigned view);
    void addClampedPair(Block &block, unsigned view);
    /// The views that a gather can read without a race.
    std::vector<unsigned> readOnlyViews() const;
    void addLookups(Block &block);
    void addLattice(Block &block);

    // Loops that wait on long chains, so that several gangs run side by side.
    /// A step of the variable `link` that takes long and little room.
    Stmt slowStep(unsigned link);
    void addChains(Block &block);
    /// A loop that is long enough for its idle lanes to be refilled.
    void addRefilled(Block &block);

    // Helpers.
    Linkage anyLinkage() { return static_cast<Linkage>(between(0, static_cast<int>(Linkage::GlobalNoinline))); }
    void addHelper();
    std::optional<Expr> argumentFor(const Variable &wanted, unsigned view);
    std::optional<Expr> call(bool mayHaveEffects);
    void addCall(Block &block);
    /// Declares variables for the arrays, structs and references that the phase's helpers take.
    void addArguments(Block &block);

    // Phases.
    Ownership chooseOwnership(bool isWritable);
    /// Returns a buffer that is writable.
    unsigned chooseOwnerships();
    int chooseBudget();
    /// Stores something that depends on each variable from `firstLocal` on, or the compiler would drop them.
    void addResults(Block &block, unsigned output, size_t firstLocal);
    void addInputs(Block &block);
    Phase choosePhase();
    void addPhase();

    // Uniform loops.
    /// An update of the uniform variables in `carried`, which one iteration hands to the next.
    Stmt recurrence(const std::vector<unsigned> &carried);
    void addRevised(Block &block);
    Stmt uniformLoop(unsigned output, const std::vector<unsigned> &carried);
    std::vector<unsigned> addCarried(Block &block, int count);
    /// Stores each variable to the element `cell` of four that it has in the buffer of results.
    void addCarriedResults(Block &block, const std::vector<unsigned> &carried, const Expr &cell);
    void addUniformPhase();

    // The whole.
    void chooseTheme();
    void chooseIdiom();
    Buffer anyBuffer();
    void addViews();
    void addTable();
    void addCalls();

    std::uint64_t state;
    Program program;
    Theme theme;
    Scope scope;
    std::vector<Ownership> ownerships;
    /// Of the current phase.
    bool hasRows = false;
    bool hasOrderedRows = false;
    int columns = 0;
    bool mayPack = false;
    unsigned firstHelper = 0;
    /// Added to the row in position().
    int rowShift = 0;
    /// Statements that may still be added.
    int budget = 0;
};

} // namespace weft::random
