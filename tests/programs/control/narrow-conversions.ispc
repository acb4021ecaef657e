// A float that a narrow integer cannot hold wraps as it does in C on x86, and narrow signed sums wrap.
// flags: --woff
extern "C" uniform int opaque(uniform int value);

export uniform int check() {
    const float large = opaque(300) + programIndex;
    if (any((uint8)large != 44 + programIndex) || any((uint16)-large != 65236 - programIndex))
        return 1;
    const int8 high = opaque(120), sum = high + (int8)(programIndex % 4 + 10);
    return all(sum < high && sum == -126 + programIndex % 4) ? 0 : 2;
}
