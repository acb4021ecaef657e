// What C++ has and the language lacks is named as such, with one message.
// RUN: %python %S/../check/Inputs/expect.py %weft %s

namespace physics { // error: 'namespace' is not part of this language; there are no namespaces
float gravity() { return 9.8; }
}
using namespace physics; // error: 'using' is not part of this language; there are no namespaces
class Body { float mass; }; // error: 'class' is not part of this language; write 'struct'
template <class T> T same(T x) { return x; } // error: 'class' is not part of this language
enum class Colour { Red }; // error: this language has no scoped enums

struct Point {
    float x = 0; // error: a member cannot have a default value
    float y;
    float length() { return y; } // error: this language has no methods or constructors
    float sum() const { return y; } // error: this language has no methods or constructors
    Point(float a) { y = a; } // error: this language has no methods or constructors
};
struct Derived : Point { float z; }; // error: this language has no inheritance
float Point::outside() { return 1; } // error: this language has no namespaces or scoped names

template <typename T> struct Box { T value; };
template <> struct Box<int> { int other; }; // error: a struct template cannot be specialized
template struct Box<float>; // error: a struct template needs no explicit instantiation

void statements(float values[4]) {
    float least = std::min(values[0], values[1]); // error: this language has no namespaces or scoped names
    std::swap(values[0], values[1]); // error: this language has no namespaces or scoped names
    auto twice = [](float x) { return 2 * x; }; // error: this language has no lambdas
    apply([&](float x) { return x + least; }); // error: this language has no lambdas
    for (auto value : values) {} // error: this language has no range-based 'for'
    Point point{1, 2};
    point = least > 0 ? {1, 2} : point; // error: a list in braces needs its type here, as in 'Point{1, 2}'
}

#pragma pack(3) // error: '#pragma pack' takes '(N)', '()', '(push)', '(push, N)' or '(pop)'
#pragma pack(pop) // warning: this '#pragma pack' has nothing to pop
