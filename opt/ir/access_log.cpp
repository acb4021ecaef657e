// Each entry is !{position, how, isMinor}. `how` is a string, or the position of the access that this one has joined.
#include "opt/ir/access_log.h"

#include "opt/ir/masks.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace weft::ir {

using namespace llvm;

namespace {

constexpr StringLiteral kLog = "weft.accesses";

/// !{file, line, column}. Unlike a DILocation, it is the same for every inlined copy, and outlasts the debug
/// information.
MDNode *positionOf(const DILocation *position) {
    if (!position || position->getLine() == 0)
        return nullptr;
    LLVMContext &context = position->getContext();
    const auto number = [&](unsigned value) {
        return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value));
    };
    return MDNode::get(context, {MDString::get(context, position->getFilename()), number(position->getLine()),
                                 number(position->getColumn())});
}

void add(const Access &access, function_ref<Metadata *()> how) {
    NamedMDNode *log = access.call->getModule()->getNamedMetadata(kLog);
    MDNode *position = log ? positionOf(access.call->getDebugLoc()) : nullptr;
    if (!position)
        return;
    LLVMContext &context = access.call->getContext();
    Constant *isMinor = ConstantInt::getBool(context, access.isRare() || prefixLength(access.mask()));
    log->addOperand(MDNode::get(context, {position, how(), ConstantAsMetadata::get(isMinor)}));
}

unsigned numberAt(const MDNode &node, unsigned index) {
    return mdconst::extract<ConstantInt>(node.getOperand(index))->getZExtValue();
}

} // namespace

void startAccessLog(Module &module) {
    module.getOrInsertNamedMetadata(kLog);
}

void logAccess(const Access &access, StringRef how) {
    add(access, [&] { return MDString::get(access.call->getContext(), how); });
}

void logMerge(const Access &access, const DILocation *whole) {
    add(access, [&] { return positionOf(whole); });
}

std::vector<LoggedAccess> readAccessLog(const Module &module) {
    // For each position, the usual ways and then the minor ones.
    MapVector<const Metadata *, std::array<SmallSetVector<const Metadata *, 2>, 2>> ways;
    for (const MDNode *entry : module.getNamedMetadata(kLog)->operands())
        if (const Metadata *how = entry->getOperand(1))
            ways[entry->getOperand(0)][numberAt(*entry, 2)].insert(how);

    std::vector<LoggedAccess> result;
    for (const Metadata *key : make_first_range(ways)) {
        const auto &position = cast<MDNode>(*key);
        SmallSetVector<const Metadata *, 4> reached;
        reached.insert(key);
        for (std::size_t next = 0; next < reached.size(); ++next) {
            if (const auto *how = dyn_cast<MDString>(reached[next]))
                result.push_back({cast<MDString>(position.getOperand(0))->getString(), numberAt(position, 1),
                                  numberAt(position, 2), how->getString()});
            else if (const auto *found = ways.find(reached[next]); found != ways.end())
                reached.insert_range(found->second[found->second[0].empty()]);
        }
    }
    return result;
}

} // namespace weft::ir
