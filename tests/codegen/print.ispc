// RUN: %weft %s -o %t.o --target=sse2-i32x4 --pic --woff
// RUN: %cxx %host %t.o -o %t
// RUN: not --crash %t > %t.out 2> %t.err
// RUN: FileCheck %s --match-full-lines < %t.out
// RUN: FileCheck %s --check-prefix=ASSERT < %t.err
// RUN: %weft %s -o %t.o --target=sse2-i32x4 --pic --woff --opt=disable-assertions
// RUN: %cxx %host %t.o -o %t && %t

export uniform int check() {
    uniform int8 small = -3;
    uniform uint64 large = -1;
    uniform int *uniform nowhere = NULL;
    // CHECK: -3 18446744073709551615 true 1.500000 2.250000 0.500000 (nil)
    print("% % % % % % %\n", small, large, true, 1.5f, 2.25d, 0.5f16, nowhere);

    // What follows a '%' is text, whatever it would mean to printf.
    // CHECK-NEXT: 1s 2n 3.5f
    print("%s %n %.5f\n", 1, 2, 3);

    int lane = programIndex;
    // CHECK-NEXT: [0,1,((2)),((3))] [true,false,_________,_________] [0.000000,0.500000,((1.000000)),((1.500000))]
    if (lane < 2)
        print("% % %\n", lane, lane == 0, lane * 0.5f);
    // CHECK-NOT: never
    if (lane > 9)
        print("never\n");

    if (lane > 0)
        assert(lane != 0);
    // ASSERT: print.ispc:[[@LINE+1]]:5: Assertion failed: lane % 4 < 3
    assert(lane % 4 < 3);
    return 0;
}
