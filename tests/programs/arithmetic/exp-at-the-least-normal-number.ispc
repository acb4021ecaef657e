// Where the results of `exp` become subnormal, a gang stays within one place of scalar code, input by input.
extern "C" uniform int opaque(uniform int value);

export uniform int check() {
    for (uniform int step = -40; step <= 40; ++step) {
        const uniform float x = floatbits(intbits(-87.336544f) + opaque(step));
        if (any(abs((int)(intbits(exp((varying float)x + opaque(0) * programIndex)) - intbits(exp(x)))) > 1))
            return 1;
        const uniform double y = doublebits(intbits(-708.3964185322641d) + opaque(step));
        if (any(abs((int64)(intbits(exp((varying double)y + opaque(0) * programIndex)) - intbits(exp(y)))) > 1))
            return 2;
    }
    return 0;
}
