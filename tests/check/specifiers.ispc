// Specifiers and attributes in the wrong place.
// RUN: %python %S/Inputs/expect.py %weft %s

export uniform int a; // error: 'export' cannot apply to a variable
struct S { task int b; }; // error: 'task' cannot apply to a struct member
void parameter(static int c); // error: 'static' cannot apply to a parameter
inline noinline void d(); // error: a function cannot be both 'inline' and 'noinline'
export task void e(); // error: a function cannot be both 'export' and 'task'
__regcall void f(); // error: '__regcall' applies only to an 'extern "C"' function
extern "C" __vectorcall void g(); // warning: '__vectorcall' is for Windows, and is ignored
task int h(); // error: a task must return 'void'
typedef void i() {} // error: a function definition cannot be a typedef
typedef int j = 1; // error: a typedef cannot have an initializer

export void k(float x); // error: exported function 'k' cannot take 'varying float', because C has no varying values
export int l(); // error: exported function 'l' cannot return 'varying int32'
export void m(uniform float<3> v); // error: exported function 'm' cannot take short vector 'uniform float<3>' by value

__attribute__((weak)) uniform int n; // warning: unknown attribute 'weak' is ignored
__attribute__((packed)) struct Early { int a; }; // warning: attribute 'packed' is ignored here; write it after 'struct'
typedef __attribute__((packed)) struct { int a; } Alias; // warning: attribute 'packed' is ignored here
struct __attribute__((packed)) Undefined; // warning: attribute 'packed' is ignored here
enum Small { One } __attribute__((packed)); // warning: attribute 'packed' is ignored here
struct __attribute__((packed(2))) Two { int a; }; // error: attribute 'packed' takes no arguments
__attribute__((unmangled)) uniform int o; // warning: attribute 'unmangled' is ignored on a variable
__attribute__((aligned(24))) uniform int p; // error: attribute 'aligned' takes a power of two
__attribute__((memory("write"))) void q(); // error: attribute 'memory' takes "none" or "read"
void r(__attribute__((noescape)) float *x); // error: attribute 'noescape' needs a uniform pointer, not 'uniform float *varying'
