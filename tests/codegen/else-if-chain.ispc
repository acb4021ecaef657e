// RUN: %weft --target=avx2-i32x8 --emit-unoptimised-ir %s -o - | FileCheck %s --implicit-check-not='{{^join}}'

// The arms of an `else if` chain meet in one block.
// CHECK: {{^}}join{{[0-9]*}}: ; preds = %{{[a-z0-9]+}}, %{{[a-z0-9]+}}, %{{[a-z0-9]+}}, %{{[a-z0-9]+$}}
uniform int pick(uniform int x) {
    uniform int r;
    if (x < 0)
        r = 7;
    else if (x < 10)
        r = x * 3;
    else if (x < 20)
        r = x + 5;
    else
        r = 1;
    return r;
}
