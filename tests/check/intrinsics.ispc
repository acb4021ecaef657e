// Calls of LLVM's intrinsics that cannot be made.
// RUN: %python %S/Inputs/expect.py %weft %s --enable-llvm-intrinsics

struct Pair { int first, second; };

void calls(float x, Pair pair, int i, uniform bool flag) {
    @llvm.no.such.thing(x); // error: llvm.no.such.thing
    @llvm.sqrt(pair); // error: '@llvm.sqrt' is given a type that has no counterpart between ISPC and LLVM
    @llvm.ctlz(i, flag); // error: this argument of '@llvm.ctlz' must be a constant
}
