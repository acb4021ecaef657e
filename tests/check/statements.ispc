// Statements in the wrong place.
// RUN: %python %S/Inputs/expect.py %weft %s

struct Pair { int first, second; };

void strays() {
    break; // error: 'break' is not inside a loop or a switch
    switch (1) { default: continue; } // error: 'continue' is not inside a loop
    case 1: ; // error: 'case' and 'default' belong inside a switch
}

void parallel(uniform int n, int v, Pair pair) {
    foreach (i = 0 ... n) {
        for (;;) break;
        if (i > 1) break; // error: 'break' cannot leave a foreach loop
        foreach (j = 0 ... n) {} // error: a foreach loop cannot be directly inside another
    }
    foreach_active (lane) { return; } // error: 'return' cannot leave a foreach loop
    foreach (i = 0 ... v) {} // error: cannot convert 'varying int32' to 'uniform int32'
    foreach (i = 0 ... 1ll << 32) {} // error: the bound 4294967296 does not fit in the 32-bit index 'i'; write 'foreach (int64 i = ...)'
    foreach_tiled (int64 y = 0 ... 1ll << 32, x = -2147483649 ... 0) {} // error: the bound -2147483649 does not fit in the 32-bit index 'x'
    foreach (i = -2147483648 ... 0xffffffffffffffffull) {}
    foreach (int64 i = 0 ... v) {} // error: cannot convert 'varying int32' to 'uniform int64'
    foreach (uint64 i = 0 ... n) {} // error: the index of a foreach loop is a varying int32 or int64, not a 'varying uint64'
    foreach (uniform int64 i = 0 ... n) {} // error: the index of a foreach loop is a varying int32 or int64, not a 'uniform int64'
    foreach (static int i = 0 ... n) {} // error: 'static' cannot apply to the index of a foreach loop
    foreach_unique (one in pair) {} // error: 'foreach_unique' takes numbers, enums and pointers, not 'varying Pair'
#pragma unroll(n) // error: an unroll count must be a constant integer
    for (;;) {}
}

void switches(int v, uniform int u) {
    switch (v) {
    case 1: // note: the first one is here
    case 2 - 1: // error: duplicate case value in this switch
    case u: // error: a case value must be a constant integer
    default:
    default: // error: duplicate 'default' in this switch
        if (u) { case 3: ; } // error: a label of a switch with varying control flow cannot be inside another statement
    }
}

void gotos(int v) {
again:
again: // error: label 'again' is already defined
    goto agian; // error: there is no label 'agian' in this function; did you mean 'again'?
    if (v) goto again; // error: 'goto' cannot stand under varying control flow; all lanes must jump together
    for (;;) {
        goto again; // error: 'goto' cannot stand under varying control flow
        switch (1) { default: if (v) continue; }
    }
    goto inside; // error: 'goto' cannot jump into varying control flow
    if (v) { inside: ; }
    unmasked { goto again; } // error: 'goto' cannot enter or leave an 'unmasked' block
}

int needsValue() { return; } // error: 'needsValue' must return a 'varying int32'
void needsNone() { return 1; } // error: 'needsNone' returns 'void', so it cannot return a value

void others(Pair pair, int v) {
    print("%\n", pair); // error: 'print' takes numbers, enums and pointers, not 'varying Pair'
    print("% and %\n", v); // error: the format has 2 '%' to fill, but the number of values is 1
    delete v; // error: 'delete' needs a pointer, not a 'varying int32'
    uniform new int[v]; // error: cannot convert 'varying int32' to 'uniform int64'
    @llvm.sqrt(1.0f); // error: calling '@llvm.sqrt' needs --enable-llvm-intrinsics
}
