// Structs and references cross the calls within a file in registers, and hold what they would in memory.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --woff --emit-llvm-text %s -o - | FileCheck %s
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);

struct Vec {
    float x, y, z;
};

// CHECK-DAG: define internal {{.*}} { <8 x float>, <8 x float>, <8 x float> } @cross.body{{[.a-z]*}}(<8 x float>
static noinline Vec cross(Vec u, Vec v) {
    Vec result = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    return result;
}

// It only hands its parameters on.
// CHECK-DAG: define internal {{.*}} @twice.body{{[.a-z]*}}(<8 x float>
static noinline Vec twice(Vec u, const Vec &v) { return cross(cross(u, v), v); }

// The lanes that return early keep the old root.
// CHECK-DAG: define internal {{.*}} { <8 x float>, <8 x i32> } @solve.body{{[.a-z]*}}(<8 x float>
static noinline bool solve(float square, float &root) {
    if (square < 0)
        return false;
    root = sqrt(square);
    return true;
}

// The two parameters may be one variable.
// CHECK-DAG: define internal {{.*}} @addTwice.body{{[.a-z]*}}(ptr {{.*}}, ptr
static noinline void addTwice(int &sum, const int &term) {
    sum += term;
    sum += term;
}

export uniform int check() {
    const float lane = programIndex + opaque(0);
    Vec u = {lane, 1, 2}, v = {3, lane, 1};
    // REMARK: :[[@LINE+1]]:{{.*}} remark: this call passes or returns its variables in registers
    u = twice(u, v);
    const Vec once = {1 - 2 * lane, 6 - lane, lane * lane - 3};
    if (any(u.x != once.y - once.z * lane || u.y != once.z * 3 - once.x || u.z != once.x * lane - once.y * 3))
        return 1;

    float root = -7;
    const bool isReal = solve(lane < 3 ? -1 : lane * lane, root);
    if (any(isReal != (lane >= 3) || root != (lane >= 3 ? lane : -7)))
        return 2;

    int number = lane;
    addTwice(number, number);
    return all(number == 4 * lane) ? 0 : 3;
}
