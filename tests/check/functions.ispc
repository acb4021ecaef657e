// Declarations that conflict, and calls that fit no function.
// RUN: %python %S/Inputs/expect.py %weft %s

int twice(int x) { return 2 * x; } // note: the earlier declaration is here
float twice(int x); // error: 'twice' is declared here as 'varying float (varying int32)', which conflicts with the earlier
int twice(int x) { return x + x; } // error: redefinition of 'twice'
export void entry(uniform int x) {}
export void entry(uniform float x) {} // error: two functions called 'entry' cannot both have that name in C
void gap(int a = 1, int b); // error: this parameter follows one with a default value, so it needs one too
void broken(Unknown x) {} // error: unknown type name 'Unknown'

void pick(float x); // note: one 'pick' takes (varying float)
void pick(double x);
task void work();
__attribute__((external_only)) export void outside() {}
uniform int &(*choose)();

void calls(int i, int *p, int (*indirect)(int)) {
    twice(); // error: too few arguments: 'twice' takes 1, and this call has 0
    indirect(1, 2); // error: too many arguments: the function takes 1, and this call has 2
    twice(p); // error: cannot convert 'uniform int32 *varying' to 'varying int32' without a cast
    pick(p); // error: no 'pick' can be called with (uniform int32 *varying)
    pick(i); // error: the call of 'pick' with (varying int32) is ambiguous; cast an argument to choose
    abs((float<2>)i); // error: no 'abs' can be called with // note: short vectors need '#include <short_vec.isph>'
    broken(1);
    i(1); // error: 'varying int32' is not a function or a pointer to one
    work(); // error: a task cannot be called; start it with 'launch'
    launch twice(1); // error: 'launch' needs a function that is declared 'task'
    launch[i] work(); // error: cannot convert 'varying int32' to 'uniform int32'
    outside(); // error: 'outside' can be called only from C, because of 'external_only'
    choose(); // error: a call through a varying pointer cannot return 'uniform int32 &'
    void *any = pick; // error: no function called 'pick' can be pointed to by a 'void *varying'
    if (pick) {} // error: 'pick' names several functions, and nothing here says which is meant
}

#include <amx.isph>
void *uniform builtin() { return __ispc_amx_tile_release; } // error: is built into the compiler, and has no address
