// A scope is the outermost loop that can keep all its sums in tiles, or else an innermost loop that keeps those it can,
// or else a stretch of a block. Sums that are not kept are loaded and stored by each product.
#include "opt/matrix/tiles/scopes.h"

#include "opt/analysis/locals.h"
#include "opt/matrix/tiles/demand.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::matrix {
namespace {

using namespace llvm;

bool isProduct(Instruction &instruction) {
    return asBuiltinCall(&instruction, Builtin::MatrixProduct) != nullptr;
}

bool hasProducts(const Loop *loop) {
    return any_of(loop->blocks(), [](BasicBlock *block) { return any_of(*block, isProduct); });
}

bool overwrites(Instruction &instruction, const Patch &home) {
    using namespace PatternMatch;
    if (CallInst *copy = asBuiltinCall(&instruction, Builtin::MatrixCopyRows))
        return Copy(*copy).to.isSameMemory(home);
    const auto *fill = dyn_cast<MemSetInst>(&instruction);
    return fill && fill->getRawDest() == home.whole.first && match(fill->getValue(), m_Zero()) &&
           match(home.whole.stride, m_SpecificInt(home.shape.rowBytes)) &&
           match(fill->getLength(), m_SpecificInt(home.shape.rows * home.shape.rowBytes));
}

class ScopeFinder {
public:
    ScopeFinder(const DominatorTree &dominators, AAResults &aliases) : dominators(dominators), aliases(aliases) {}

    void visit(const Loop &loop) {
        if (!hasProducts(&loop) || takeLoop(loop))
            return;
        for (const Loop *inner : loop)
            visit(*inner);
    }

    /// Makes scopes of the products of `block` that are in none yet.
    void visit(BasicBlock &block) {
        Scope scope;
        SmallVector<Instruction *> others;
        const auto close = [&] {
            if (!scope.products.empty()) {
                Instruction *last = scope.products.back().call;
                scope.entry = scope.products.front().call;
                scope.exits = {last->getNextNode()};
                erase_if(others, [&](Instruction *other) { return last->comesBefore(other); });
                keepSums(scope, others);
                add(std::exchange(scope, {}));
            }
            others.clear();
        };
        for (Instruction &instruction : block) {
            const auto touchesSum = [&](const Product &product) { return touches(instruction, product.sum); };
            if (isProduct(instruction) && !taken.contains(&instruction)) {
                const Product product(cast<CallInst>(instruction));
                if (!canJoin(scope.products, product))
                    close();
                scope.products.push_back(product);
            } else if (taken.contains(&instruction) || mayCallTileCode(instruction) ||
                       any_of(scope.products, touchesSum)) {
                close();
            } else if (!scope.products.empty() && instruction.mayReadOrWriteMemory()) {
                others.push_back(&instruction);
            }
        }
        close();
    }

    SmallVector<Scope, 0> scopes;

private:
    static bool canJoin(ArrayRef<Product> products, const Product &next) {
        constexpr unsigned kLongestStretch = 64;
        return products.size() < kLongestStretch && (products.empty() || products.front().rowLimit == next.rowLimit) &&
               Demand::least(products, {}).merged(Demand::least(next, {})).fits();
    }

    /// Every address that is made from the variable that holds `home`, if there is one and it does not escape. Alias
    /// analysis gives up on a pointer that has gone round a few loops, though it cannot be one of these.
    const std::optional<analysis::LocalAddresses> &addressesOf(const Patch &home) {
        Value *object = getUnderlyingObject(home.whole.first);
        const auto [entry, isNew] = addresses.try_emplace(object);
        if (isNew && isa<AllocaInst>(object))
            entry->second = analysis::addressesIn(*object, /*mayEscape=*/false);
        return entry->second;
    }

    bool mayReach(Value *pointer, const Patch &home) {
        return !addressesOf(home) || addressesOf(home)->contains(pointer);
    }

    bool touches(Instruction &instruction, const Patch &home) {
        if (none_of(instruction.operand_values(), [&](Value *operand) { return mayReach(operand, home); }) &&
            addressesOf(home))
            return false;
        return isModOrRefSet(aliases.getModRefInfo(&instruction, home.location()));
    }

    bool takeLoop(const Loop &loop) {
        Scope scope;
        setBounds(loop, /*takesGuard=*/true, scope);
        SmallVector<Instruction *> others;
        for (BasicBlock *block : loop.blocks())
            for (Instruction &instruction : *block) {
                if (mayCallTileCode(instruction))
                    return false;
                if (isProduct(instruction))
                    scope.products.emplace_back(cast<CallInst>(instruction));
                else if (instruction.mayReadOrWriteMemory())
                    others.push_back(&instruction);
            }
        Value *rowLimit = scope.rowLimit();
        if (rowLimit && !dominators.dominates(rowLimit, scope.entry))
            setBounds(loop, /*takesGuard=*/false, scope);
        if (!Demand::least(scope.products, {}).fits() || (rowLimit && !dominators.dominates(rowLimit, scope.entry)) ||
            any_of(scope.products, [&](const Product &product) { return product.rowLimit != rowLimit; }))
            return false;
        // With the guard, the scope also has what was hoisted out of the loop or sunk below it.
        if (scope.entry->getParent() != loop.getLoopPreheader())
            for (BasicBlock *block : {loop.getLoopPreheader(), loop.getUniqueExitBlock()})
                append_range(others, make_pointer_range(*block));
        const bool keepsAll = keepSums(scope, others);
        if (scope.kept.empty() || (!keepsAll && any_of(loop, hasProducts)))
            return false;
        add(std::move(scope));
        return true;
    }

    /// Takes in the test that skips the loop, if nothing else is in the way: the sums are filled before that test, and
    /// stored after the two paths have met.
    static void setBounds(const Loop &loop, bool takesGuard, Scope &scope) {
        BasicBlock *preheader = loop.getLoopPreheader(), *guard = preheader->getSinglePredecessor();
        SmallVector<BasicBlock *> exits;
        loop.getUniqueExitBlocks(exits);
        BasicBlock *join = exits.size() == 1 ? exits.front()->getSingleSuccessor() : nullptr;
        const auto hasNoEffects = [](BasicBlock *block) {
            return none_of(*block, [](Instruction &instruction) { return instruction.mayWriteToMemory(); });
        };
        if (takesGuard && guard && join && succ_size(guard) == 2 && is_contained(successors(guard), join) &&
            join->hasNPredecessors(2) && hasNoEffects(preheader) && hasNoEffects(exits.front())) {
            scope.entry = guard->getTerminator();
            scope.exits = {&*join->getFirstInsertionPt()};
            return;
        }
        scope.entry = preheader->getTerminator();
        scope.exits.clear();
        for (BasicBlock *exit : exits)
            scope.exits.push_back(&*exit->getFirstInsertionPt());
    }

    /// Keeps each sum that is the scope's alone and that there is room for. Returns whether that was all of them.
    bool keepSums(Scope &scope, ArrayRef<Instruction *> others) {
        bool keepsAll = true;
        SmallVector<Patch> seen;
        for (const Product &product : scope.products) {
            const Patch &sum = product.sum;
            if (is_contained(seen, sum))
                continue;
            seen.push_back(sum);
            SmallVector<Patch> homes = scope.keptHomes();
            homes.push_back(sum);
            const bool canKeep =
                dominators.dominates(sum.whole.first, scope.entry) &&
                dominators.dominates(sum.whole.stride, scope.entry) &&
                none_of(others, [&](Instruction *other) { return touches(*other, sum); }) &&
                all_of(scope.products, [&](const Product &other) { return other.sum == sum || avoids(other, sum); }) &&
                Demand::least(scope.products, homes).fits();
            if (canKeep)
                scope.kept.push_back({sum});
            keepsAll &= canKeep;
        }
        return keepsAll;
    }

    bool avoids(const Product &product, const Patch &home) {
        return all_of(std::array{product.sum, product.left, product.right}, [&](const Patch &matrix) {
            return !mayReach(matrix.whole.first, home) || aliases.isNoAlias(matrix.location(), home.location());
        });
    }

    /// The first instruction of `range` that touches `home`, unless other tile code comes first.
    template <typename Range> Instruction *nearestAccess(Range range, const Patch &home, const Scope &scope) {
        for (Instruction &instruction : range) {
            const bool isOwn = any_of(scope.kept, [&](const KeptSum &sum) {
                return sum.fill == &instruction || sum.copyOut == &instruction;
            });
            if (isProduct(instruction) || mayCallTileCode(instruction) || (taken.contains(&instruction) && !isOwn))
                return nullptr;
            if (touches(instruction, home))
                return isOwn ? nullptr : &instruction;
        }
        return nullptr;
    }

    void bypassHome(KeptSum &sum, const Scope &scope) {
        const auto before = reverse(make_range(scope.entry->getParent()->begin(), scope.entry->getIterator()));
        const Product &first =
            *find_if(scope.products, [&](const Product &product) { return product.sum == sum.home; });
        sum.needsValue = !first.startsAtZero || first.call->getParent() != scope.entry->getParent();
        if (Instruction *fill = nearestAccess(before, sum.home, scope);
            sum.needsValue && fill && overwrites(*fill, sum.home) &&
            (!scope.rowLimit() || dominators.dominates(scope.rowLimit(), fill)))
            taken.insert(sum.fill = cast<CallInst>(fill));
        if (scope.exits.size() != 1)
            return;
        const auto after = make_range(scope.exits.front()->getIterator(), scope.exits.front()->getParent()->end());
        Instruction *next = nearestAccess(after, sum.home, scope);
        CallInst *copy = next ? asBuiltinCall(next, Builtin::MatrixCopyRows) : nullptr;
        if (copy && Copy(*copy).from.isSameMemory(sum.home))
            taken.insert(sum.copyOut = copy);
        if (sum.copyOut && Copy(*copy).isLastUse) {
            sum.isHomeRead = false;
            return;
        }

        const auto isReplaced = [&](User *user) {
            return user == sum.fill || user == sum.copyOut || isa<LifetimeIntrinsic>(user) ||
                   any_of(scope.products, [&](const Product &product) { return product.call == user; });
        };
        Value *home = sum.home.whole.first;
        sum.isHomeRead = (sum.needsValue && !sum.fill) || !isa<AllocaInst>(home) || !all_of(home->users(), isReplaced);
    }

    void add(Scope scope) {
        for (const Product &product : scope.products)
            taken.insert(product.call);
        for (KeptSum &sum : scope.kept)
            bypassHome(sum, scope);
        scopes.push_back(std::move(scope));
    }

    const DominatorTree &dominators;
    AAResults &aliases;
    std::map<Value *, std::optional<analysis::LocalAddresses>> addresses;
    /// The products, fills and copies that belong to a scope.
    SmallPtrSet<Instruction *, 16> taken;
};

} // namespace

SmallVector<Patch> Scope::keptHomes() const {
    return map_to_vector(kept, [](const KeptSum &sum) { return sum.home; });
}

Instruction *Scope::start() const {
    Instruction *first = entry;
    for (const KeptSum &sum : kept)
        if (sum.fill && sum.fill->comesBefore(first))
            first = sum.fill;
    return first;
}

SmallVector<Scope, 0> findScopes(Function &function, const LoopInfo &loops, const DominatorTree &dominators,
                                 AAResults &aliases) {
    ScopeFinder finder(dominators, aliases);
    for (const Loop *loop : loops)
        finder.visit(*loop);
    for (BasicBlock &block : function)
        finder.visit(block);
    return std::move(finder.scopes);
}

} // namespace weft::matrix
