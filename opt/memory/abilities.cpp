#include "opt/memory/abilities.h"

namespace weft {
namespace {

constexpr unsigned kNever = 1000;

struct Row {
    llvm::StringLiteral feature;
    MemoryAbilities abilities;
};

// The first row whose feature the target has applies. On Zen 5 a gather or scatter of eight or more lanes costs what
// the scalar accesses do, about 0.35 ns a lane, so the instruction is chosen: it is smaller, it takes a mask for
// nothing, and Intel's is faster.
constexpr Row kRows[] = {
    {"avx512vbmi", {1, 8, 4, 16, 4, 1, 1}},
    {"avx512bw", {1, 8, 4, 16, 4, 2, 2}},
    {"avx2", {4, 8, 4, kNever, kNever, 4, kNever}},
    {"avx", {4, kNever, kNever, kNever, kNever, kNever, kNever}},
};
constexpr MemoryAbilities kSse = {kNever, kNever, kNever, kNever, kNever, kNever, kNever};

} // namespace

bool MemoryAbilities::hasInstructionFor(const Access &access) const {
    const unsigned gathered = access.isAllOn() ? gatherLanes : maskedGatherLanes;
    const unsigned scattered = access.isAllOn() ? scatterLanes : maskedScatterLanes;
    return access.elementBytes() >= 4 && access.lanes() >= (access.isStore() ? scattered : gathered);
}

MemoryAbilities memoryAbilities(const PassContext &context) {
    const Row *row = llvm::find_if(kRows, [&](const Row &candidate) { return context.target.has(candidate.feature); });
    MemoryAbilities abilities = row == std::end(kRows) ? kSse : row->abilities;
    if (!context.settings.gatherInstructions)
        abilities.gatherLanes = abilities.maskedGatherLanes = kNever;
    if (!context.settings.scatterInstructions)
        abilities.scatterLanes = abilities.maskedScatterLanes = kNever;
    return abilities;
}

} // namespace weft
