// `static_assert`, `constexpr` and `if constexpr`: what is refused, and the account of a failed evaluation.
// RUN: %python %S/Inputs/expect.py %weft %s

static_assert(sizeof(uniform int) == 8); // error: static assertion failed // note: the condition is '4 == 8'
static_assert(programCount < 0, "too " "narrow"); // error: static assertion failed: too narrow
static_assert(programIndex == 0); // error: the condition of 'static_assert' must be a constant that is the same in all lanes
template <int N> void even() { static_assert(N % 2 == 0, "odd"); } // error: static assertion failed: odd
void instances() { even<2>(); even<3>(); } // note: in 'even<3>', which is first used here

uniform int global;
uniform int ordinary() { return 1; }
static_assert(global == 0); // error: the condition of 'static_assert' must be a constant // note: the value of 'global' is known only at run time
uniform int cells[ordinary()]; // error: the length of an array must be a constant integer // note: 'ordinary' is not a 'constexpr' function

constexpr uniform int divide(uniform int a, uniform int b) { return a / b; } // note: this divides 6 by zero
constexpr uniform int share(uniform int n) { return divide(6, n - 1); } // note: in the call 'divide(6, 0)'
constexpr uniform int byZero = share(1); // error: the initializer of constexpr variable 'byZero' must be a constant // note: in the call 'share(1)'
uniform int noFollowOn[byZero];

constexpr uniform int add(uniform int a, uniform int b) { return a + b; } // note: this operation on 2147483647 and 1 overflows int32
static_assert(add(INT32_MAX, 1)); // error: must be a constant
constexpr uniform int shift(uniform int n) { return 1 << n; } // note: this shifts by 32 bits, which is out of range for int32
static_assert(shift(32)); // error: must be a constant
constexpr uniform int whole(uniform float x) { return x; } // note: is out of range for a conversion to int32
static_assert(whole(1e10)); // error: must be a constant
constexpr uniform int at(uniform int i) {
    uniform int table[3];
    table[0] = 1;
    return table[i]; // note: index 3 is outside the 3 elements that there are // note: this reads something that has not been given a value
}
static_assert(at(3)); // error: must be a constant
static_assert(at(1)); // error: must be a constant

constexpr uniform int *uniform dangling() { uniform int local = 1; return &local; }
static_assert(*dangling()); // error: must be a constant // note: this pointer is null, or its object no longer exists
constexpr uniform int *uniform escaped = dangling(); // error: must be a constant // note: the result refers to an object that does not outlast the evaluation
constexpr uniform int beyond() { uniform int x = 0; return *(&x + 2); } // note: this goes outside the object that the pointer is to
static_assert(beyond()); // error: must be a constant
constexpr uniform bool apart() { uniform int x, y; return &x < &y; } // note: these pointers are to different objects
static_assert(apart()); // error: must be a constant
constexpr uniform int changes() { return global = 1; } // note: this would change 'global', which is declared outside the evaluation
static_assert(changes()); // error: must be a constant
constexpr uniform int64 address() { return (uniform int64)&global; } // note: converting between an address and a number is possible only at run time
static_assert(address()); // error: must be a constant
constexpr uniform int prints() { print("x"); return 1; } // note: 'print' is possible only at run time
static_assert(prints()); // error: must be a constant
constexpr uniform int asserts(uniform int n) { assert(n > 0); return n; } // note: the assertion 'n > 0' does not hold
static_assert(asserts(0)); // error: must be a constant
constexpr uniform int partial(uniform int n) { if (n) return 1; } // note: the function ends here without returning a value
static_assert(partial(0)); // error: must be a constant
constexpr int same(int x) { return x; }
constexpr int lanes = same(programIndex); // error: must be a constant // note: this value differs between the lanes
constexpr uniform int later();
static_assert(later()); // error: must be a constant // note: 'later' cannot run before the end of its definition
static_assert(sqrt(4.0) == 2); // error: must be a constant // note: 'sqrt' is not a 'constexpr' function

constexpr uniform int broken() { return unknown; } // error: 'unknown' is not declared
static_assert(broken());

constexpr uniform int uninitialized; // error: constant 'uninitialized' needs an initializer
extern constexpr uniform int shared = 1; // error: a 'constexpr' variable is private to its file, so it cannot be 'extern'
constexpr task void both() {} // error: a function cannot be both 'constexpr' and 'task'
void parameter(constexpr int x); // error: 'constexpr' cannot apply to a parameter

void statements(uniform int n) {
    constexpr uniform int copy = n; // error: the initializer of constexpr variable 'copy' must be a constant
    constexpr uniform int fixed = 1;
    fixed = 2; // error: cannot assign to 'fixed'
    if constexpr (n > 0) {} // error: the condition of 'if constexpr' must be a constant
    if constexpr (false)
        stillChecked(); // error: 'stillChecked' is not declared
    switch (n) {
        if constexpr (true) { case 1:; } // error: a branch of 'if constexpr' cannot have a label that leads into it
    }
}
