// A uniform chain that picks among constants becomes a table.
// RUN: %weft --target=avx2-i32x8 --emit-llvm-text %s -o - | FileCheck %s --implicit-check-not="switch i32"

// CHECK: [i32 310, i32 2800, i32 77000, i32 5, i32 190]
export uniform int pick(uniform int x) {
    if (x == 0)
        return 310;
    else if (x == 1)
        return 2800;
    else if (x == 2)
        return 77000;
    else if (x == 3)
        return 5;
    else if (x == 4)
        return 190;
    return -1;
}
