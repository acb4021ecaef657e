// Mistakes in struct templates, default template arguments and templates of tasks.
// RUN: %python %S/Inputs/expect.py %weft %s

template <typename T, int N = 2> struct Stack {
    static_assert(N > 0, "no room"); // error: static assertion failed: no room
    T items[N]; // error: there is no such type as an array of 'void'
};
Stack<int, 0> empty; // note: in 'Stack<int32, 0>', which is first named here
Stack<void> ofNothing;
Stack<> few; // error: too few arguments for template 'Stack', which has 2 parameters
Stack<int, 1, 2> many; // error: too many arguments for template 'Stack'
Stack<4> value; // error: the argument for 'T' of template 'Stack' must be a type
Stack<int, float> type; // error: the argument for 'N' of template 'Stack' must be a constant of its type
Stack bare; // error: 'Stack' is a template, so it needs arguments in angle brackets
struct Stack *tagged; // error: 'Stack' is not a type without its arguments

template <typename T> struct Stack; // error: 'Stack' was declared before as a template of another form
template <typename T, int N> struct Stack {}; // error: redefinition of 'Stack'
template <typename T> uniform struct Qualified {}; // error: nothing can stand between 'template <...>' and 'struct'
template <typename T = 1> struct WrongDefault {}; // error: the default argument of 'T' must be a type
template <typename T> struct Itself { Itself<T> inner; }; // error: type 'Itself<int32>' has no size
Itself<int> itself;
template <typename T> struct Declared;
Declared<int> undefined; // error: type 'varying Declared<int32>' has no size

template <typename T, int N> void push(Stack<T, N> &stack, T item); // note: this template does not fit the arguments
template <typename T> task int counted(T x); // error: a template of a task must return 'void'
template <typename T> task void work(T x) {}
template <typename T> void plain(T x) {}
template <> task void plain<int>(int x) {} // error: 'task' must be on the primary template too

void uses(Stack<int> ints, Stack<float> floats, float x) {
    ints = floats; // error: cannot convert 'varying Stack<float, 2>' to 'varying Stack<int32, 2>'
    push(ints, x); // error: no 'push' can be called with (varying Stack<int32, 2>, varying float)
    work(x); // error: a task cannot be called
}

struct Stack {}; // error: redefinition of 'Stack'
