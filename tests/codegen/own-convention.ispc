// A function that ISPC would call differently has a symbol that ISPC's objects neither define nor use. C's names stay.
// RUN: %weft %s --target=sse2 -o %t.o && llvm-nm --extern-only %t.o | FileCheck %s
// RUN: %weft %s --target=sse2,avx2 -o %t.o && llvm-nm %t_avx2.o | FileCheck %s --check-prefix=VARIANT
// RUN: %weft %s --target=sse4-i8x16 -o %t.o && llvm-nm %t.o | FileCheck %s --check-prefix=BYTE-MASKS

struct Pair { float x, y; };
struct Opaque;

// CHECK-DAG: T takes___s_5B_unPair_5D__weft{{$}}
// VARIANT-DAG: T takes___s_5B_unPair_5D__weft_avx2{{$}}
void takes(uniform Pair) {}
// A call by name has a second symbol, which passes the members of a larger struct in registers.
// CHECK-DAG: U gives____weft_regs{{$}}
Pair gives();
// CHECK-DAG: T both___s_5B_vyPair_5D__weft{{$}}
// CHECK-DAG: T both___s_5B_vyPair_5D__weft_regs{{$}}
// VARIANT-DAG: T both___s_5B_vyPair_5D__weft_regs_avx2{{$}}
void both(Pair) {}
// CHECK-DAG: T shortVector___unf_3C_3_3E__weft{{$}}
void shortVector(uniform float<3>) { gives(); }
// CHECK-DAG: T blocks___un_3C_s_5B_soa4Pair_5D__3E__weft{{$}}
void blocks(soa<4> Pair *uniform) {}
// CHECK-DAG: T padded___REFunf_3C_3_3E_{{$}}
// BYTE-MASKS: T padded___REFunf_3C_3_3E__weft{{$}}
void padded(uniform float<3> &) {}
// CHECK-DAG: T callback___{{.*}}_weft{{$}}
void callback(Pair (*uniform)()) {}
// CHECK-DAG: T work___uni_weft{{$}}
task void work(uniform int) {}
// CHECK-DAG: T exported{{$}}
// CHECK-DAG: T exported___s_5B_unPair_5D__weft{{$}}
export void exported(uniform Pair) {}

// CHECK-DAG: T forC{{$}}
extern "C" void forC(uniform Pair) {}
// CHECK-DAG: T simple___vybvyfun_3C_unb_3E_{{$}}
bool simple(bool, float, uniform bool *uniform) { return true; }
// CHECK-DAG: T pointers___REFs_5B_vyPair_5D_un_3C_s_5B_unOpaque_5D__3E_{{$}}
void pointers(Pair &, Opaque *uniform) {}
