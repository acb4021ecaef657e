// A matrix prints as one line for each row, whatever its layout in memory.
// RUN: %weft %s --pic -o %t.o && %cxx %host %t.o -o %t && %t | FileCheck %s --match-full-lines
#include <matrix.isph>

export uniform int check() {
    uniform int8 bytes[4 * 16];
    foreach (i = 0 ... 4 * 16) bytes[i] = i - 1;
    matrix<int8, 4, 16, matrix_b> packed;
    matrix_load(packed, bytes, 16);
    // CHECK:      [-1,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14]
    // CHECK-NEXT: [15,16,{{.*}},30]
    // CHECK-NEXT: [31,32,{{.*}},46]
    // CHECK-NEXT: [47,48,{{.*}},62]
    print("%\n", packed);
    matrix<bfloat16, 2, 2, matrix_a> halves;
    matrix_load(halves, bytes, 16);
    // CHECK-NEXT: 7 [-0.500000,0.000000]
    // CHECK-NEXT: [7.500000,8.000000] end
    print("% % end\n", 7, halves / 2);
    return 0;
}
