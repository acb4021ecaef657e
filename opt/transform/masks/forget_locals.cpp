// forget-locals: tells SROA that a struct or array holds nothing where its lifetime starts.
//
//     loop: lifetime.start(v)                       loop: lifetime.start(v); store undef to v.x
//           v.x = blend(m, a, v.x)          =>            v.x = blend(m, a, v.x)
//
// SROA ignores the marker. It would carry the old value round the loop, which costs a register and a blend, and makes
// each iteration depend on the one before.
#include "opt/analysis/locals.h"
#include "opt/ir/vectors.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

/// The offset and the type of each part that is loaded.
using Fields = SmallSetVector<std::pair<std::int64_t, Type *>, 8>;

/// Fails unless SROA will promote the object, so that the stores do not stay.
bool findFields(Instruction &address, std::int64_t offset, Fields &fields) {
    return all_of(address.uses(), [&](Use &use) {
        auto *user = cast<Instruction>(use.getUser());
        if (auto *step = dyn_cast<GetElementPtrInst>(user)) {
            APInt more(64, 0);
            return step->getType()->isPointerTy() && step->accumulateConstantOffset(step->getDataLayout(), more) &&
                   findFields(*step, offset + more.getSExtValue(), fields);
        }
        if (isa<LoadInst>(user))
            fields.insert({offset, user->getType()});
        return isa<LoadInst, MemIntrinsic, LifetimeIntrinsic>(user) ||
               (isa<StoreInst>(user) && use.getOperandNo() == 1);
    });
}

} // namespace

bool forgetLocals(Function &function, FunctionAnalysisManager &, const PassContext &) {
    bool changed = false;
    for (Instruction &instruction : function.getEntryBlock()) {
        if (!isa<AllocaInst>(instruction))
            continue;
        const auto starts = filter_to_vector(to_vector(instruction.users()), [&](User *user) {
            return isLifetimeStart(user) && !cast<Instruction>(user)->getParent()->isEntryBlock();
        });
        Fields fields;
        if (starts.empty() || !findFields(instruction, 0, fields))
            continue;
        for (User *start : starts) {
            IRBuilder<> builder(cast<Instruction>(start)->getNextNode());
            for (const auto &[offset, type] : fields)
                builder.CreateAlignedStore(UndefValue::get(type), offsetBy(builder, &instruction, offset), Align(1));
        }
        changed |= !fields.empty();
    }
    return changed;
}

} // namespace weft::transform::masks
