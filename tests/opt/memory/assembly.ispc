// What accesses of each shape become in machine code, and what the user is told.
// RUN: %weft --target=avx2-i32x8 --remarks --emit-asm %s -o %t.s 2> %t.messages
// RUN: FileCheck %s < %t.s --implicit-check-not=vgather
// RUN: FileCheck %s --check-prefix=SAID < %t.messages --implicit-check-not=warning:
// RUN: %weft --target=avx512skx-x16 --werror --emit-asm %s -o - | FileCheck %s --check-prefix=WIDE

// CHECK-LABEL: {{^}}copy:
// CHECK: vmovups %ymm
// CHECK-NOT: vblend
// CHECK: vmaskmovps
export void copy(uniform float out[], const uniform float from[], uniform int n) {
    // SAID-DAG: :[[@LINE+3]]:{{.*}} remark: gather of consecutive elements became one vector access
    // SAID-DAG: :[[@LINE+2]]:{{.*}} remark: gather with one address became a scalar access
    foreach (i = 0 ... n)
        out[i] = from[i] + from[i - i];
}

struct Colour {
    float r, g, b, a;
};

// CHECK-LABEL: {{^}}fields:
// CHECK-NOT: vinsertps
// CHECK: vshufps
// WIDE-LABEL: {{^}}fields:
// WIDE: vperm{{[it]}}2ps
export void fields(uniform float out[], const uniform Colour colours[], uniform int n) {
    // SAID-DAG: :[[@LINE+2]]:{{.*}} remark: gather became vector accesses with shuffles
    foreach (i = 0 ... n)
        out[i] = (colours[i].r + colours[i].g + colours[i].b) * colours[i].a;
}

// The load stops short of the last field, and is still a transposition.
// CHECK-LABEL: {{^}}threeFields:
// CHECK-NOT: vpermps
// CHECK: vshufps
// CHECK-NOT: vpermps
// CHECK: ret
export void threeFields(uniform float out[], const uniform Colour colours[]) {
    out[programIndex] = colours[programIndex].r * colours[programIndex].g + colours[programIndex].b;
}

// CHECK-LABEL: {{^}}edges:
// CHECK: vpermd
export void edges(uniform int out[], const uniform int from[], uniform int n) {
    // SAID-DAG: :[[@LINE+3]]:{{.*}} remark: gather is kept only for the gangs at an edge
    // SAID-DAG: :[[@LINE+2]]:{{.*}} remark: gather of nearby elements became one vector access and a permutation
    foreach (i = 0 ... n)
        out[i] = from[max(i - 1, 0)] + from[min(i + 1, n - 1)];
}

// CHECK-LABEL: {{^}}digits:
// CHECK: vpshufb
export void digits(uniform uint8 out[], const uniform uint8 from[]) {
    static const uniform uint8 table[16] = {48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 97, 98, 99, 100, 101, 102};
    // SAID-DAG: :[[@LINE+1]]:{{.*}} remark: gather from a table of 16 entries became register permutations
    out[programIndex] = table[from[programIndex] >> 4];
}

// CHECK-LABEL: {{^}}rows:
// CHECK: vblendv
export void rows(uniform int out[], const uniform int from[]) {
    int choices[3] = {from[programIndex], from[programIndex + 100], 7};
    // SAID-DAG: :[[@LINE+1]]:{{.*}} remark: gather in an array of 3 varying values became blends
    out[programIndex] = choices[out[programIndex]];
}

// CHECK-LABEL: {{^}}brighten:
// CHECK: vpaddusb {{.*}}%ymm
// WIDE-LABEL: {{^}}brighten:
// WIDE: vpaddusb {{.*}}%zmm
export void brighten(uniform uint8 out[], const uniform uint8 from[], uniform int n) {
    // SAID-DAG: :[[@LINE+1]]:{{.*}} remark: loop over narrow elements runs 4 gangs at a time
    foreach (i = 0 ... n)
        out[i] = min((int)from[i] + 20, 255);
}
