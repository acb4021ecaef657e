// With denormals flushed, `exp` gives zero where it would give a subnormal number.
//
// RUN: %weft --pic --target=sse4-i32x4 --opt=reset-ftz-daz %s -o %t.o && %cxx %t.o %host -o %t && %t
// RUN: %weft --pic --target=host --opt=reset-ftz-daz %s -o %t.o && %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);

export uniform int check() {
    const int lane = programIndex % 4;
    return any(intbits(exp((float)(opaque(-95) + lane))) != 0 || intbits(exp((double)(opaque(-720) + lane))) != 0);
}
