// Mistakes in lists in braces, designators, and assignments to swizzles.
// RUN: %python %S/Inputs/expect.py %weft %s

struct Point { float x, y; };
struct Line { Point from, to; int tags[2]; };
union Either { int whole; float real; };
void moves(Point &point);
void takes(Point point); // note: one 'takes' takes (varying Point)
void takes(float<2> vector);

Point tooMany() { return {1, 2, 3}; } // error: too many values in the initializer of 'varying Point'
void nothing() { return {}; } // error: 'nothing' returns 'void', so it cannot return a value

void lists(float lane) {
    uniform Point single;
    single = {lane, 1}; // error: cannot convert 'varying float' to 'uniform float'
    lane += {1}; // error: nothing here gives this list a type; write one before it, as in 'Point{1, 2}'
    moves({1, 2}); // error: 'varying Point &' cannot refer to a list in braces; make it 'const'
    takes({1, 2}); // error: the call of 'takes' with (a list in braces) is ambiguous
    takes({1, 2, 3}); // error: no 'takes' can be called with (a list in braces)
    Point{1, 2}.x = 3; // error: cannot assign to a temporary value
    (soa<4> Point){}; // error: an 'soa' block is not a value, so only a variable can take this list
}

uniform Point misspelt = {.z = 1}; // error: 'uniform Point' has no member 'z'
uniform Point indexed = {[0] = 1}; // error: 'uniform Point' has no elements to designate
uniform int named[2] = {.x = 1}; // error: 'uniform int32[2]' has no such member to designate
uniform int outside[2] = {[2] = 1}; // error: a designated index must be between 0 and 1
uniform Point twice = {.y = 1, .x = 2, 3}; // error: this member already has a value in this list
uniform Line inner = {.from = {}, .from.x = 1}; // error: this member already has a value in this list
uniform Either two = {.whole = 1, .real = 2}; // error: this union already has a value in this list
uniform Line after = {.from.x = 1, 2}; // error: a value that follows a nested designator needs one of its own
uniform Point past = {.y = 1, 2}; // error: too many values in the initializer of 'uniform Point'

void swizzles(float<3> v, const float<3> fixed, uniform float<3> single) {
    v.xx = v.yz; // error: cannot assign to a swizzle that names an element twice
    v.xy = v; // error: cannot convert 'varying float<3>' to 'varying float<2>'
    fixed.xy = 1; // error: cannot assign to member 'xy'
    single.xy = v.xy; // error: cannot convert 'varying float<2>' to 'uniform float<2>'
    (v + v).xy = 1; // error: cannot assign to a temporary value
    v.xw = 1; // error: has no member 'xw'
}
