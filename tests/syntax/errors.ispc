// Each mistake gets one message, at its place, and parsing goes on after it.
// RUN: not %weft %s --target=avx2-i32x8 -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

struct Ray {
    float x
    // CHECK: :[[@LINE-1]]:12: error: expected ';'
    float y;
    int 3;
    // CHECK: :[[@LINE-1]]:9: error: expected {{.*}}, but found '3'
};

void punctuation(int a) {
    a = (a + 1;
    // CHECK: :[[@LINE-1]]:15: error: expected ')'
    // CHECK: :[[@LINE-2]]:9: note: to match this '('
    a = a +;
    // CHECK: :[[@LINE-1]]:12: error: expected an expression, but found ';'
    for (a = 0; a 3; ++a) {
        // CHECK: :[[@LINE-1]]:18: error: expected ';'
        a = 1;
    }
    if (a a) a = 1; else a = 2;
    // CHECK: :[[@LINE-1]]:10: error: expected ')'
    int table[2][2] = {{1, 2}, {3 4}};
    // CHECK: :[[@LINE-1]]:34: error: expected '}'
    foreach (i = 0, 4) {}
    // CHECK: :[[@LINE-1]]:19: error: expected '...', but found ','
    // CHECK: :[[@LINE-2]]:13: note: a range is written 'foreach (i = 0 ... count)'
    foreach (int i = 0; i < 4; ++i) {}
    // CHECK: :[[@LINE-1]]:23: error: expected '...', but found ';'
    // CHECK: :[[@LINE-2]]:13: note: a range is written
    a = 0;
    else a = 1;
    // CHECK: :[[@LINE-1]]:5: error: expected a statement, but found 'else'
    print(a);
    // CHECK: :[[@LINE-1]]:11: error: expected a string, but found 'a'
}
}
// CHECK: :[[@LINE-1]]:1: error: this '}' closes nothing

void fromOtherLanguages(int a) {
    float b = float(a);
    // CHECK: :[[@LINE-1]]:15: error: 'float' is a type, not a value; a cast is written '(float)x'
    a = 'x';
    // CHECK: :[[@LINE-1]]:9: error: there are no character constants
    a = "x";
    // CHECK: :[[@LINE-1]]:9: error: a string can only be the format of 'print'
    printf("%d", a);
    // CHECK: :[[@LINE-1]]:12: error: a string can only be the format of 'print', as in print("x = %\n", x)
    return "x";
    // CHECK: :[[@LINE-1]]:12: error: a string can only be the format of 'print'
    a = abs(int(b));
    // CHECK: :[[@LINE-1]]:13: error: 'int' is a type, not a value
    return float(a);
    // CHECK: :[[@LINE-1]]:12: error: 'float' is a type, not a value
    int in = 1;
    // CHECK: :[[@LINE-1]]:9: error: 'in' is a keyword and cannot be a name
    int task = 1;
    // CHECK: :[[@LINE-1]]:9: error: 'task' is a keyword and cannot be a name
    void copy(uniform float in[]);
    // CHECK: :[[@LINE-1]]:29: error: 'in' is a keyword and cannot be a name
    void fill(float *__restrict p);
    // CHECK: :[[@LINE-1]]:22: error: '__restrict' is not part of this language; leave it out
    volatile int v;
    // CHECK: :[[@LINE-1]]:5: error: 'volatile' is not part of this language; leave it out
    long long wide;
    // CHECK: :[[@LINE-1]]:10: error: 'long' is not part of this language; did you mean 'int64'?
    int a$;
    // CHECK: :[[@LINE-1]]:10: error: unexpected character in the program
    invoke_sycl(a);
    // CHECK: :[[@LINE-1]]:5: error: 'invoke_sycl' is for GPUs
    void inner() {}
    // CHECK: :[[@LINE-1]]:18: error: a function cannot be defined here; is a '}' missing above?
}

void literals(int a) {
    a = 12ab;
    // CHECK: :[[@LINE-1]]:9: error: '12ab' is not a valid number
    a = 18446744073709551616;
    // CHECK: :[[@LINE-1]]:9: error: integer literal does not fit in 64 bits
    a = 17179869184G;
    // CHECK: :[[@LINE-1]]:9: error: integer literal does not fit in 64 bits
    a = 09;
    // CHECK: :[[@LINE-1]]:9: error: a leading zero makes '09' octal
    print("\q");
    // CHECK: :[[@LINE-1]]:11: error: unknown escape sequence '\q'
    print("\x100");
    // CHECK: :[[@LINE-1]]:11: error: escape sequence '\x100' does not fit in a byte
    print("open);
    // CHECK: :[[@LINE-1]]:11: error: this string has no closing quote
}

void launches(int a) {
    launch a;
    // CHECK: :[[@LINE-1]]:12: error: 'launch' needs a call to a task
    launch[1][2][3][4] launches(a);
    // CHECK: :[[@LINE-1]]:5: error: 'launch' takes at most three counts
}

uniform varying int twoVariabilities;
// CHECK: :[[@LINE-1]]:9: error: a type can have only one of 'uniform', 'varying' and 'soa'
static extern int twoClasses;
// CHECK: :[[@LINE-1]]:8: error: a declaration can have only one of 'static', 'extern'
signed unsigned int twoSigns;
// CHECK: :[[@LINE-1]]:8: error: a type cannot be both 'signed' and 'unsigned'
extern "SYCL" void device();
// CHECK: :[[@LINE-1]]:8: error: unsupported linkage "SYCL"
void takes(Rey *ray);
// CHECK: :[[@LINE-1]]:12: error: unknown type name 'Rey'
int noParameters {}
// CHECK: :[[@LINE-1]]:18: error: only a function can have a body
template <typename T> T variable;
// CHECK: :[[@LINE-1]]:23: error: only a function, a struct or a union can be a template
template <typename T> void generic(T x);
void generic<int>(int x);
// CHECK: :[[@LINE-1]]:6: error: template arguments in a declaration need 'template <>' before it

void unfinished() {
    return;
    // CHECK: :[[@LINE-1]]:12: error: expected '}'
    // CHECK: :[[@LINE-3]]:19: note: to match this '{'
