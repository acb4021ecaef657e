// Carries out a group of gathers or scatters lane by lane, where neighbouring members, such as the fields of a struct,
// share one access in each lane and are transposed in registers.
#pragma once

#include "opt/memory/groups.h"

namespace weft {

/// Beyond this many lanes their addresses do not fit in registers.
constexpr unsigned kMaxRecordLanes = 16;

/// Roughly, in instructions, once the lanes' addresses are at hand.
unsigned recordsCost(const Group &group);

/// `addresses` are the leader's, for each lane. A lane that is off must have one at which the group is harmless.
void emitRecords(llvm::IRBuilderBase &builder, const Group &group, llvm::ArrayRef<llvm::Value *> addresses,
                 Replacements &replacements);

} // namespace weft
