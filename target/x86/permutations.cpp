#include "target/x86/permutations.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace weft {
namespace x86 {
namespace {

using enum llvm::Intrinsic::X86Intrinsics;

/// Of equally cheap rows, the first is taken.
constexpr Permuter kPermuters[] = {
    {8, 128, 128, "ssse3", x86_ssse3_pshuf_b_128},
    {8, 256, 128, "avx2", x86_avx2_pshuf_b},
    {8, 512, 128, "avx512bw", x86_avx512_pshuf_b_512},
    {8, 256, 256, "avx512vbmi", x86_avx512_permvar_qi_256},
    {8, 512, 512, "avx512vbmi", x86_avx512_permvar_qi_512},
    {8, 512, 1024, "avx512vbmi", x86_avx512_vpermi2var_qi_512},
    {16, 128, 128, "avx512bw", x86_avx512_permvar_hi_128},
    {16, 256, 256, "avx512bw", x86_avx512_permvar_hi_256},
    {16, 512, 512, "avx512bw", x86_avx512_permvar_hi_512},
    {16, 128, 256, "avx512bw", x86_avx512_vpermi2var_hi_128},
    {16, 256, 512, "avx512bw", x86_avx512_vpermi2var_hi_256},
    {16, 512, 1024, "avx512bw", x86_avx512_vpermi2var_hi_512},
    {32, 128, 128, "avx", x86_avx_vpermilvar_ps},
    {32, 256, 128, "avx", x86_avx_vpermilvar_ps_256},
    {32, 512, 128, "avx512f", x86_avx512_vpermilvar_ps_512},
    {32, 256, 256, "avx2", x86_avx2_permd},
    {32, 512, 512, "avx512f", x86_avx512_permvar_si_512},
    {32, 128, 256, "avx512f", x86_avx512_vpermi2var_d_128},
    {32, 256, 512, "avx512f", x86_avx512_vpermi2var_d_256},
    {32, 512, 1024, "avx512f", x86_avx512_vpermi2var_d_512},
    {64, 256, 256, "avx512f", x86_avx512_permvar_di_256},
    {64, 512, 512, "avx512f", x86_avx512_permvar_di_512},
    {64, 256, 512, "avx512f", x86_avx512_vpermi2var_q_256},
    {64, 512, 1024, "avx512f", x86_avx512_vpermi2var_q_512},
};

/// A source that is longer than the instruction's table is cut into several. Each is permuted, each further bit of the
/// index is tested, and blends choose among the results.
double costOf(const Permuter &row, const Target &target, unsigned laneBits, unsigned sourceLanes,
              unsigned resultLanes) {
    const unsigned tables = llvm::divideCeil(sourceLanes * laneBits, row.tableBits);
    const double each = row.tableBits > 128 ? target.model->permutation : 2;
    const double blend = target.hasMaskRegisters() ? 1 : 1.5;
    const double spreadingIndices = row.laneBits < laneBits ? 3 : 0;
    return llvm::divideCeil(resultLanes * laneBits, row.registerBits) *
           (tables * each + llvm::Log2_32_Ceil(tables) + (tables - 1) * blend + spreadingIndices);
}

} // namespace

const Permuter *choosePermuter(const Target &target, unsigned laneBits, unsigned sourceLanes, unsigned resultLanes) {
    const Permuter *best = nullptr;
    // The source is stored, and then gathered.
    double lowestCost = target.model->scalarGather / 8 * resultLanes + sourceLanes * laneBits / 128.0;
    for (const Permuter &row : kPermuters) {
        // LLVM 22 can fail where it joins two permutations of half a register each.
        if (row.laneBits > laneBits || row.registerBits > target.vectorBits() || !target.has(row.feature) ||
            row.registerBits < std::min(target.integerVectorBits(), resultLanes * laneBits))
            continue;
        if (const double cost = costOf(row, target, laneBits, sourceLanes, resultLanes); cost < lowestCost) {
            lowestCost = cost;
            best = &row;
        }
    }
    return best;
}

} // namespace x86

std::optional<double> Target::permutationCost(unsigned laneBits, unsigned sourceLanes, unsigned resultLanes) const {
    const x86::Permuter *permuter = x86::choosePermuter(*this, laneBits, sourceLanes, resultLanes);
    if (!permuter)
        return std::nullopt;
    return x86::costOf(*permuter, *this, laneBits, sourceLanes, resultLanes);
}

} // namespace weft
