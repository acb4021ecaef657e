// Struct templates, their deduction in function templates, default arguments, and templates of tasks.
#include "Inputs/expect.isph"

template <typename T, int N = 4> struct Stack {
    static_assert(N > 0);
    T items[N];
    int size;
};
template <typename A, typename B = A> struct Pair { A first; B second; };
template <typename T> struct Tree;
template <typename T> struct Branch { Tree<T> *left, *right; };
template <typename T> struct Tree { T value; Branch<T> children; Tree *parent; };
template <typename T> union Bytes { T whole; uint8 parts[sizeof(uniform T)]; };
struct Folder { Stack<Folder> *inside; int id; };
typedef Pair<float> Point;

template <typename T, int N> void push(Stack<T, N> &stack, T item) { stack.items[stack.size++] = item; }
template <typename T, int N> T pop(Stack<T, N> *uniform stack) { return stack->items[--stack->size]; }
template <typename T, int N> uniform int capacity(const Stack<T, N> &) { return N; }
template <typename T, int N> T topOfShared(const Stack<T, N> &stack) { return stack.items[0]; }
template <typename T, int N> varying T at(const uniform Stack<T, N> &stack, int index) { return stack.items[index]; }
template <typename A, typename B> Pair<B, A> swapped(Pair<A, B> pair) { return {pair.second, pair.first}; }
template <typename T> Pair<T> both(T x) { return {x, x}; }
template <typename T, int N> T firstOfFirst(const Stack<Pair<T>, N> &stack) { return stack.items[0].first; }
template <typename T> uniform int shape(T) { return 1; }
template <typename T> uniform int shape(Pair<T>) { return 2; }

template <typename T = float, int N = sizeof(uniform T)> T bytesIn() { return N + (T)0.5; }
template <typename T, int By = 2> T scaled(T x);
template <typename U, int Factor> U scaled(U x) { return x * Factor; }

template <typename T, int Step = 1> task void fill(uniform T cells[], uniform T start) {
    cells[taskIndex] = start + Step * taskIndex;
}
template <> task void fill<int8, 1>(uniform int8 cells[], uniform int8 start) { cells[taskIndex] = -1; }

static_assert(sizeof(uniform Stack<float, 8>) == 36 && sizeof(Stack<float, 8>) == 36 * programCount);
static_assert(sizeof(uniform Stack<int, 1 << 2>) == 20 && sizeof(uniform Stack<int, (2 > 1) && 1 < 2 ? 1 : 2>) == 8);
static_assert(sizeof(uniform Stack<varying int8, 2>) > sizeof(uniform Stack<int8, 2>));

export uniform int check() {
    const int lane = programIndex;
    Stack<int> perLane = {};
    push(perLane, lane);
    if (lane & 1)
        push(perLane, 7);
    EXPECT(perLane.size == 1 + (lane & 1) && pop(&perLane) == (lane & 1 ? 7 : lane) && capacity(perLane) == 4);

    uniform Stack<float, 2 + 1> shared = {};
    push(shared, 1);
    push(shared, 2.5);
    const uniform float top = pop(&shared);
    EXPECT(top == 2.5 && capacity(shared) == 3 && at(shared, lane & 1) == (lane & 1 ? 2.5 : 1));

    Stack<uniform int, 1> mixed = {{9}, lane};
    const uniform int item = topOfShared(mixed);
    EXPECT(item == 9 && mixed.size == lane);

    struct Pair<int, float> pair = {lane, 0.5};
    const Pair<float, int> other = swapped(pair);
    const uniform Pair<int, int> same = both(3);
    const Point point = both(other.first);
    Stack<Pair<int>, 2> nested = {{{lane, 1}}};
    EXPECT(other.second == lane && same.second == 3 && point.second == 0.5 && firstOfFirst(nested) == lane);
    EXPECT(shape(pair) == 1 && shape(point) == 2);

    uniform Tree<int> root = {1}, leaf = {2, {}, &root};
    root.children.left = &leaf;
    uniform Stack<Folder> folders = {{{NULL, 5}}};
    uniform Folder top2 = {&folders, 1};
    Bytes<int16> bytes = {0x100 * lane};
    EXPECT(root.children.left->parent->value == 1 && top2.inside->items[0].id == 5 && bytes.parts[1] == lane);

    EXPECT(bytesIn() == 4.5 && bytesIn<>() == 4.5 && bytesIn<int16>() == 2 && bytesIn<int, 7>() == 7);
    EXPECT(scaled(lane) == 2 * lane && scaled<int, 3>(lane) == 3 * lane);

    uniform float reals[3];
    uniform int wholes[3];
    uniform int8 small[3];
    launch[3] fill(reals, 0.5);
    launch[3] fill<int, 10>(wholes, 1);
    launch[3] fill<int8>(small, 1);
    sync;
    EXPECT(reals[2] == 2.5 && wholes[2] == 21 && small[2] == -1);
    return 0;
}
