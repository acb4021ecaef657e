// A store to one field of several spreads its values in steps, which LLVM's back end alone cannot always select.
// RUN: %weft %s --target=avx512skx-x16 --woff --emit-asm -o - | FileCheck %s
// RUN: %weft %s --target=avx512icl-x32 --woff --emit-asm -o - | FileCheck %s

// CHECK-LABEL:   every_fourth:
// CHECK-COUNT-4: {{vmov.*\(%rdi\) \{%k}}
export void every_fourth(uniform int out[], const uniform float values[]) {
    foreach (i = 0 ... 65)
        out[4 * i + 1] = intbits(max(values[2 * i + 1], -1.0f));
}

// CHECK-LABEL:   every_eighth:
// CHECK:         {{(vmov|vpscatter).*\(%rdi.*\) \{%k}}
export void every_eighth(uniform int out[], const uniform int values[]) {
    foreach (i = 0 ... 5)
        out[8 * i + 1] = values[2 * i];
}
