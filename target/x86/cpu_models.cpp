// The rows of the CPU model. `bench/measure-cpu` prints the figures for one.
//
//   generic          chosen, between the others
//   skylake, icelake LLVM 22's scheduling models of Skylake and Ice Lake servers
//   sapphirerapids   LLVM's model, but for its division, which it prices at one cycle; that is Ice Lake's
//   zen3, zen4, zen5 measured on an EPYC of each family
#include "target/cpu_model.h"

namespace weft {
namespace {

// clang-format off
constexpr CpuModel kModels[] = {
    //                slots  latency of                                    masked             8 lanes by
    //                /cycle simple float  division  division  permutation load store  gather scatter scalars
    {"generic", "",
                      3,     1.5,   4,     14,       12,       3,          2,   12,    24,    27,     25},
    {"skylake", "haswell,broadwell,skylake,skylake-avx512,cascadelake,cooperlake,cannonlake",
                      3,     1,     4,     11,       15,       3,          1.5, 3,     12,    24,     30},
    {"icelake", "icelake-client,icelake-server,tigerlake,rocketlake",
                      3,     1,     4,     11,       15,       3,          1.5, 3,     12,    12,     24},
    {"sapphirerapids", "sapphirerapids,emeraldrapids,graniterapids,graniterapids-d,diamondrapids,alderlake,raptorlake,"
                       "meteorlake,arrowlake,arrowlake-s,lunarlake,pantherlake,novalake",
                      3,     1,     4,     11,       15,       3,          1,   3,     8,     12,     24},
    {"zen3", "znver1,znver2,znver3,zen2",
                      4,     1,     4,     10.5,     14,       5.3,        2,   48,    38,    38,     25},
    {"zen4", "znver4",
                      4,     1,     4,     11,       12,       2,          2,   48,    32,    48,     25},
    {"zen5", "znver5",
                      4,     2,     4,     10,       10,       2,          2,   2,     24,    36,     20},
};
// clang-format on

} // namespace

llvm::ArrayRef<CpuModel> cpuModels() {
    return kModels;
}

} // namespace weft
