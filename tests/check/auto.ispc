// Where `auto` has nothing to take a type from.
// RUN: %python %S/Inputs/expect.py %weft %s

auto result() { return 1; } // error: 'auto' can only declare a variable, and takes the type of its initializer
void parameter(auto x); // error: 'auto' can only declare a variable
struct Member { auto x; }; // error: 'auto' can only declare a variable
template <typename T> auto twice(T x) { return x + x; } // error: 'auto' can only declare a variable
int four = twice(2);
void nothing();

void variables(int lane) {
    auto empty; // error: 'auto' needs an initializer that has a type, as in 'auto empty = value'
    auto list = {1, 2}; // error: 'auto' needs an initializer that has a type
    auto *pointer = lane; // error: this declarator does not fit the initializer, which is a 'varying int32'
    uniform auto single = lane; // error: cannot convert 'varying int32' to 'uniform int32'
    auto count = 0;
    count = lane; // error: cannot convert 'varying int32' to 'uniform int32'
    const auto fixed = lane;
    auto &alias = fixed;
    alias = 1; // error: cannot assign to 'alias'
    auto none = nothing(); // error: type 'void' has no size
    auto overloaded = sqrt; // error: 'sqrt' names several functions
    auto itself = itself + 1; // error: 'itself' is not declared
    lane = empty + list + *pointer + none;
}
