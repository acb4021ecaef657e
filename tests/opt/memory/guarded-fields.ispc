// The fields of an element share their accesses behind the test that an unsigned index does not wrap.
// RUN: %weft --target=avx512skx-x16 --no-internal-export-functions --emit-llvm-text %s -o - | FileCheck %s

struct Colour {
    float r, g, b, a;
};

// CHECK-COUNT-4: store <16 x float>
// CHECK-NOT:     llvm.masked.store
export void paint(uniform Colour pixels[], uniform uint32 row, uniform uint32 width, uniform uint32 first) {
    const uint32 x = first + programIndex;
    const Colour colour = {x, x + 1, x + 2, 1};
    pixels[row * width + x] = colour;
}
