// Emits the IR of one function. Its members are defined in the files of this folder, each named for a construct.
//
// Code runs only while at least one lane is on, and `mask` says which. A stretch of code that has a mask of its own,
// such as one arm of a varying `if`, is a region. Lanes that jump are taken out of every region that they leave, and
// control goes to the end of the innermost region, where the lanes that did not jump are waiting.
#pragma once

#include "builtins/builtins.h"
#include "codegen/body/divergence.h"
#include "codegen/module/module_emitter.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/TargetFolder.h>

namespace weft {

/// Where an object lies.
struct Address {
    /// A pointer, or a vector of them if each lane has an object of its own.
    llvm::Value *pointer = nullptr;
    const Type *type = nullptr;
    /// For part of one element of an `soa` block, that element's position in the block, as an i64 uniform or varying.
    llvm::Value *soaLane = nullptr;
    /// Only this call can see the object, so a store may write back what the lanes that are off held.
    bool isLocal = false;
    /// A store under this very mask need not keep those lanes at all.
    llvm::Value *declaredUnder = nullptr;
    /// The object is a packed member or part of one, so it may lie at any address.
    bool isPacked = false;
    /// Of a uniform bit-field, and how many bytes from `pointer` on may be rewritten with it.
    std::optional<BitRange> bits;
    unsigned bitFieldBytes = 0;
    /// Set where the address is varying only because it is in a union with a copy for each lane.
    struct InLaneCopy {
        llvm::Value *start = nullptr;
        std::uint64_t copyBytes = 0;
        /// In bytes, as an i64 uniform or varying.
        llvm::Value *offset = nullptr;
    };
    std::optional<InLaneCopy> inLaneCopy;
    /// Of a swizzle, whose `type` is that of the whole short vector.
    llvm::ArrayRef<unsigned> elements;

    bool isVarying() const { return pointer->getType()->isVectorTy() || (soaLane && soaLane->getType()->isVectorTy()); }
};

/// The extent of one gang in each dimension of a `foreach`, the outermost first.
llvm::SmallVector<unsigned> gangSpans(std::size_t dimensions, bool isTiled, unsigned width);

class FunctionEmitter {
public:
    FunctionEmitter(ModuleEmitter &module, llvm::Function &function);

    void emitBody(const Function &source);
    /// On behalf of `convention`, calls the body of `source`, or `other` if given: the wrapper of the other convention.
    void emitWrapper(const Function &source, bool hasMask, Convention convention = Convention::SystemV,
                     llvm::Function *other = nullptr);
    /// Calls the body of `source` on behalf of the tasking interface.
    void emitTaskEntry(const Function &source);
    /// Runs one task's share of `loop`, on behalf of the tasking interface.
    void emitLoopTask(const LaunchForeach &loop);

    /// The value of `expr`: null if it is void, and an address that must only be read if it lives in memory.
    llvm::Value *emitValue(const Expr &expr);

private:
    using Values = llvm::SmallVector<llvm::Value *>;
    using Action = llvm::function_ref<void()>;

    struct Region {
        /// The lanes that entered.
        llvm::Value *entryMask = nullptr;
        /// Holds those of them that have not jumped out; null if nothing asks.
        llvm::Value *remaining = nullptr;
        /// Where to go when none remain; null if the region is straight-line code.
        llvm::BasicBlock *end = nullptr;
    };

    /// A loop or a switch, as `break` and `continue` see it.
    struct JumpTarget {
        struct Destination {
            /// For a jump that all lanes take.
            llvm::BasicBlock *block = nullptr;
            /// Otherwise, the outermost of the regions that the jumping lanes leave.
            unsigned region = 0;
        };
        std::optional<Destination> onBreak;
        std::optional<Destination> onContinue;
    };

    // function_emitter.cpp
    llvm::BasicBlock *newBlock(const llvm::Twine &name);
    /// Falls through into `block`, and goes on there.
    void enter(llvm::BasicBlock *block);
    /// Ends the current block with a jump. What follows is unreachable until `enter` is called.
    void jump(llvm::BasicBlock *block);
    void setPosition(SourceLocation location);
    llvm::AllocaInst *allocate(llvm::Type *type, const llvm::Twine &name = "");
    Address allocate(const Type *type, const llvm::Twine &name = "", llvm::Align alignment = {});
    llvm::Value *splat(llvm::Value *value);
    void bind(const Variable &variable, const Address &address, unsigned parameterNumber = 0);
    void define(const Variable &variable, llvm::Value *value);
    void beginFunction(const Function &source, bool isWrapper);
    void finishFunction();

    // emit_mask.cpp
    void setMask(llvm::Value *value);
    /// The lanes of the mask in which `condition`, which may be poison in the others, holds.
    llvm::Value *lanesWhere(llvm::Value *condition);
    llvm::Value *laneBits(llvm::Value *lanes);
    llvm::Value *anyOn(llvm::Value *lanes);
    llvm::Value *firstLane(llvm::Value *bits);
    llvm::Value *blend(llvm::Value *lanes, llvm::Value *on, llvm::Value *off);
    /// Runs `body` as a region under `lanes`, and returns what holds the lanes that reach its end if `tracksLanes`.
    llvm::Value *emitRegion(llvm::Value *lanes, bool tracksLanes, llvm::BasicBlock *end, Action body);
    /// Takes the lanes that are on out of the regions from `outermost` inwards.
    void leaveRegions(unsigned outermost);
    /// Sets the mask after a statement, or at a label, that was entered under `before`.
    void rejoin(llvm::Value *before, bool lanesMayHaveLeft);
    /// Brings the mask up to date, and leaves the region if no lane is left.
    void requireActiveLane();
    /// Loops while lanes wait. `serve` gets the first of them and the bits of all, and returns the bits that remain.
    void serveLanes(llvm::function_ref<llvm::Value *(llvm::Value *lane, llvm::Value *waiting)> serve);
    /// Runs `body` once for each lane that is on, with that lane's number as an i64.
    void forEachLane(llvm::function_ref<void(llvm::Value *lane)> body);
    /// Runs `body` once for each distinct value among the lanes that are on, with the lanes that hold it.
    void forEachDistinct(llvm::Value *values, llvm::function_ref<void(llvm::Value *value, llvm::Value *lanes)> body);

    // emit_place.cpp
    Address emitPlace(const Place &place);
    Address emitPointee(const Expr &pointer);
    Address pointeeOf(llvm::Value *pointer, const Type *pointee);
    llvm::Value *pointerTo(const Address &address, const Type *pointerType);
    Address memberOf(const Address &base, unsigned field);
    Address elementOf(const Address &base, llvm::Value *index);
    Address vectorElement(const Address &vector, unsigned index);
    Address laneCopyOf(Address someUnion);
    void moveInLaneCopy(Address &address, llvm::Value *index, std::uint64_t stride);
    Address wordsOf(const Address &someUnion);
    Address advance(Address address, llvm::Value *index);
    Address settle(Address address);
    llvm::Value *emitIndex(const Expr &index);
    llvm::Value *offsetBy(llvm::Value *pointer, llvm::Value *index, std::uint64_t stride);
    llvm::Value *emitPointerDifference(const PointerDifference &difference);

    // emit_access.cpp
    llvm::Value *load(const Address &address, const Type *valueType);
    void store(const Address &address, llvm::Value *value, const Type *valueType);
    llvm::Value *loadSimple(const Address &address);
    void storeSimple(const Address &address, llvm::Value *value);
    llvm::Value *loadShortVector(const Address &address, const Type *valueType);
    void storeShortVector(const Address &address, llvm::Value *value);
    void copy(const Address &destination, const Address &source);
    bool keepsInactiveLanes(const Address &address) const;
    llvm::Value *lanePointers(const Address &address);
    llvm::Align accessAlignment(const Address &address);
    /// Gives a new object its first value.
    void initialise(const Address &object, const Expr &value);
    void initialiseFromList(const Address &object, const InitList &list);

    // emit_bits.cpp
    struct BitFieldWord;
    void locateBitField(Address &member, const Type *structType, unsigned index);
    llvm::SmallVector<BitFieldWord, 2> wordsOfBitField(const Address &field);
    llvm::Value *loadBitField(const Address &field);
    void storeBitField(const Address &field, llvm::Value *value);
    /// The varying integer whose lanes are the copies of the union that `part` is in, if there is one of their size.
    std::optional<Address> laneWordOf(const Address &part);
    llvm::Value *loadFromLaneWord(const Address &part, const Address &word);
    void storeToLaneWord(const Address &part, const Address &word, llvm::Value *value);

    // emit_expression.cpp
    void emitForEffect(const Expr &expr);
    llvm::Value *emitUpdate(const Update &update);
    llvm::Value *emitInitList(const InitList &list);
    llvm::Value *emitSwizzle(const Swizzle &swizzle);
    llvm::Value *shortVectorElement(llvm::Value *vector, unsigned index);
    llvm::Value *makeShortVector(const Type *type, llvm::function_ref<llvm::Value *(unsigned)> element);

    // emit_conversion.cpp
    llvm::Value *emitConversion(const Convert &convert);
    /// Between simple types, or elements of short vectors, keeping the number of lanes.
    llvm::Value *convertLanes(llvm::Value *value, const Type *from, const Type *to);
    llvm::Value *convertNumber(llvm::Value *value, bool isSigned, const Type *to);

    // emit_arithmetic.cpp
    llvm::Value *emitUnary(const Unary &unary);
    llvm::Value *emitBinary(const Binary &binary);
    llvm::Value *operate(BinaryOp op, const Type *type, llvm::Value *left, llvm::Value *right);
    llvm::Value *operateOnFloats(BinaryOp op, llvm::Value *left, llvm::Value *right);
    llvm::Value *safeDivisor(const Type *type, llvm::Value *divisor);

    // emit_branch.cpp
    llvm::Value *emitLogical(const Logical &logical);
    llvm::Value *emitChain(llvm::ArrayRef<const Expr *> operands, bool isAnd);
    llvm::Value *emitConditional(const Conditional &choice);
    llvm::Value *emitConditionalInMemory(const Conditional &choice, llvm::Value *condition);
    llvm::Value *emitUnder(llvm::Value *lanes, bool needsTest, llvm::function_ref<llvm::Value *()> body);
    llvm::Value *emitEither(llvm::Value *condition, llvm::function_ref<llvm::Value *(bool which)> arm);
    void emitIf(const If &branch);
    void emitArm(llvm::Value *lanes, const Stmt &arm, bool isCoherent);
    void emitSwitch(const Switch &choice);
    void emitDivergentSwitch(const Switch &choice, llvm::Value *selector);

    // emit_call.cpp
    Values emitArguments(llvm::ArrayRef<const Expr *> arguments);
    /// `resultObject` receives a result that lives in memory; if it is null, a temporary does.
    llvm::Value *emitCall(const Call &call, llvm::Value *resultObject);
    llvm::Value *callBody(const Function &callee, Values arguments, llvm::Value *resultObject);
    llvm::Value *emitIndirectCall(const IndirectCall &call);
    llvm::Value *emitBuiltinCall(const BuiltinCall &call);
    llvm::Value *emitIntrinsicCall(const IntrinsicCall &call);

    // emit_boundary.cpp
    llvm::Value *callOutside(const Type *functionType, llvm::Value *callee, llvm::ArrayRef<llvm::Value *> arguments,
                             Convention convention = Convention::SystemV);
    Address registerImage(const Type *type);
    Values toOutside(llvm::Value *value, const Type *type, const Passing &passing);
    llvm::Value *fromOutside(llvm::ArrayRef<llvm::Value *> parts, const Type *type, const Passing &passing);
    llvm::Value *callWithDenormalsFlushed(llvm::function_ref<llvm::Value *()> call);

    // emit_task.cpp
    void emitLaunch(const Launch &launch);
    void emitSync();
    llvm::Value *taskHandle();
    void startTasks(llvm::Value *handle, llvm::Value *task, const Type *type, Values arguments, Values counts);
    void waitForTasks(llvm::Value *handle);
    /// What startTasks() passed to a task of this type, with the mask last if it takes one.
    Values loadTaskArguments(const Type *type);

    // emit_launch_foreach.cpp
    void emitLaunchForeach(const LaunchForeach &loop);

    // emit_heap.cpp
    llvm::Value *emitNew(const New &allocation);
    void emitDelete(const Delete &release);
    llvm::Value *emitAlloca(const Alloca &allocation);

    // emit_statement.cpp
    void emitStatement(const Stmt &stmt);
    void emitBlock(const Block &block);
    void emitDeclaration(const Variable &variable);
    void emitJump(std::optional<JumpTarget::Destination> JumpTarget::*which);
    void emitReturn(const Return &stmt);
    void emitUnmasked(const Unmasked &stmt);
    llvm::BasicBlock *blockOf(const Stmt &label);
    void inScope(SourceLocation location, Action body);

    // emit_loop.cpp
    void emitUniformLoop(const Loop &loop);
    void emitDivergentLoop(const Loop &loop);
    /// Runs one iteration of a loop in which lanes may `continue` separately.
    void emitIteration(llvm::Value *lanes, const Stmt &body, std::optional<JumpTarget::Destination> onBreak = {});
    /// Counts from `begin` while below `end`, which it need not reach exactly, in the type of both.
    llvm::BranchInst *emitCountedLoop(llvm::Value *begin, llvm::Value *end, unsigned step, bool reachesEnd,
                                      llvm::function_ref<void(llvm::Value *)> body);
    void annotateLoop(llvm::BranchInst &backEdge, Unrolling unrolling, llvm::StringRef property);

    // emit_foreach.cpp
    struct Axis;
    void emitForeach(const Foreach &loop);
    llvm::Value *emitBound(const Expr &bound, const Variable &index);
    void emitForeachAxis(const Foreach &loop, llvm::MutableArrayRef<Axis> axes, unsigned depth, llvm::Value *lanes,
                         llvm::Value *isWhole);
    void emitGang(const Foreach &loop, llvm::ArrayRef<Axis> axes, llvm::Value *lanes);
    void emitForeachActive(const ForeachActive &loop);
    void emitForeachUnique(const ForeachUnique &loop);

    // emit_print.cpp
    void emitPrint(const Print &print);
    void emitAssert(const Assert &check);
    /// Stops the program if `fails`, with a message that starts with the place and goes on as printf's `format` says.
    void stopIf(llvm::Value *fails, SourceLocation location, llvm::StringRef format,
                llvm::ArrayRef<llvm::Value *> arguments);
    llvm::Value *printable(llvm::Value *value, const Type *type);
    void printLanes(llvm::Value *values, const Type *type);
    void printMatrix(llvm::Value *elements, const Type *type);

    ModuleEmitter &module;
    TypeTable &types;
    const Representation &representation;
    const Settings &settings;
    llvm::Function &function;
    llvm::IRBuilder<llvm::TargetFolder> builder;
    /// Holds the allocas, and goes on to the first block of code.
    llvm::BasicBlock *prologue;

    const Function *source = nullptr;
    Divergence divergence;
    llvm::DenseMap<const Variable *, Address> locals;
    llvm::DenseMap<const Stmt *, llvm::BasicBlock *> labels;
    Values taskVariables;
    llvm::Value *launchedTasks = nullptr;
    Address result;

    /// Null after lanes may have left, until `requireActiveLane` finds out which remain.
    llvm::Value *mask;
    std::vector<Region> regions;
    std::vector<JumpTarget> jumpTargets;

    /// What the `UpdateInput` nodes of the innermost `Update` stand for.
    llvm::Value *updatedValue = nullptr;
    llvm::Value *updateOperand = nullptr;

    /// Null in library code, which has no positions.
    llvm::DILocalScope *scope = nullptr;
    /// Under -g, the variable that a debugger shows as `__mask`.
    llvm::Value *visibleMask = nullptr;
};

} // namespace weft
