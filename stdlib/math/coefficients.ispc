// Written by coefficients.py, which is the file to edit.

// On [-0.3475, 0.3475]: exp(x) = 1 + x P(x).
template <Single T> inline T __exp_series(T x) {
    T p = 0x1.0fa664p-7;
    p = p * x + 0x1.573ce8p-5;
    p = p * x + 0x1.555a78p-3;
    p = p * x + 0x1.fffdcp-2;
    p = p * x + 0x1.fffff6p-1;
    return p;
}
template <Double T> inline T __exp_series(T x) {
    const T square = x * x;
    T p = 0x1.ad83f350f5132p-26d;
    p = p * square + (0x1.28ae46be34c6fp-22d * x + 0x1.71df21b96bc62p-19d);
    p = p * square + (0x1.a0199931b90aap-16d * x + 0x1.a01a012cf25cfp-13d);
    p = p * square + (0x1.6c16c18479982p-10d * x + 0x1.1111111126d75p-7d);
    p = p * square + (0x1.55555555506e8p-5d * x + 0x1.5555555555501p-3d);
    p = p * x + 0x1.000000000000ap-1d;
    p = p * x + 0x1p+0d;
    return p;
}

// On [-0.5, 0.5]: 2^x = 1 + x P(x).
template <Single T> inline T __exp2_series(T x) {
    T p = 0x1.5c4196p-10;
    p = p * x + 0x1.3ce982p-7;
    p = p * x + 0x1.c6b61p-5;
    p = p * x + 0x1.ebf9c2p-3;
    p = p * x + 0x1.62e42ap-1;
    return p;
}
template <Double T> inline T __exp2_series(T x) {
    const T square = x * x;
    T p = 0x1.e80fea42d31b3p-32d;
    p = p * square + (0x1.e611a540580ap-28d * x + 0x1.b5260cdeec96ep-24d);
    p = p * square + (0x1.62bfcddb75e46p-20d * x + 0x1.ffcbfbf93011fp-17d);
    p = p * square + (0x1.4309130c024bfp-13d * x + 0x1.5d87fe78b3a14p-10d);
    p = p * square + (0x1.3b2ab6fba11fp-7d * x + 0x1.c6b08d704a0d5p-5d);
    p = p * x + 0x1.ebfbdff82c59cp-3d;
    p = p * x + 0x1.62e42fefa39efp-1d;
    return p;
}

// On [-0.3475, 0.3475]: exp(x) = 1 + x + x^2 P(x).
template <Single T> inline T __expm1_series(T x) {
    const T square = x * x;
    T p = 0x1.6be4cp-10;
    p = p * square + (0x1.1224d4p-7 * x + 0x1.5556aep-5);
    p = p * square + (0x1.5554b6p-3 * x + 0x1.fffffep-2);
    return p;
}
template <Double T> inline T __expm1_series(T x) {
    const T square = x * x;
    T p = 0x1.ae7e91b31d5bdp-26d;
    p = p * x + 0x1.28a2701b122bep-22d;
    p = p * square + (0x1.71de792e4277ep-19d * x + 0x1.a019a6ebdca1bp-16d);
    p = p * square + (0x1.a01a017ddf838p-13d * x + 0x1.6c16c17f06d2fp-10d);
    p = p * square + (0x1.1111111116ad5p-7d * x + 0x1.55555555521cfp-5d);
    p = p * square + (0x1.5555555555548p-3d * x + 0x1.0000000000005p-1d);
    return p;
}

// On [0, 0.1208]: sinh(r) = r + r x P(x), with x = r^2.
template <Single T> inline T __sinh_series(T x) {
    T p = 0x1.122942p-7;
    p = p * x + 0x1.5554aep-3;
    return p;
}
template <Double T> inline T __sinh_series(T x) {
    T p = 0x1.af601c8938149p-26d;
    p = p * x + 0x1.71ddf79e1059cp-19d;
    p = p * x + 0x1.a01a01b0250d5p-13d;
    p = p * x + 0x1.111111110f624p-7d;
    p = p * x + 0x1.5555555555559p-3d;
    return p;
}

// On [0, 0.1208]: cosh(r) = 1 + x P(x), with x = r^2.
template <Single T> inline T __cosh_series(T x) {
    T p = 0x1.6d51dap-10;
    p = p * x + 0x1.5554e4p-5;
    p = p * x + 0x1p-1;
    return p;
}
template <Double T> inline T __cosh_series(T x) {
    T p = 0x1.28b1bb951d149p-22d;
    p = p * x + 0x1.a01995016dd0fp-16d;
    p = p * x + 0x1.6c16c1863db1dp-10d;
    p = p * x + 0x1.555555554fd68p-5d;
    p = p * x + 0x1.000000000000cp-1d;
    return p;
}

// On [-0.25, 0.5]: log(1 + x) = x + x^2 P(x).
template <Single T> inline T __log_series(T x) {
    const T square = x * x;
    T p = 0x1.bcf2aap-5;
    p = p * x + -0x1.eedb36p-4;
    p = p * square + (0x1.32dc36p-3 * x + -0x1.587d7p-3);
    p = p * square + (0x1.9920dcp-3 * x + -0x1.ffde14p-3);
    p = p * square + (0x1.5555e8p-2 * x + -0x1.000014p-1);
    return p;
}

// On [0, 0.04]: 2 atanh(s) = 2 s + s x P(x), with x = s^2.
template <Double T> inline T __atanh_series(T x) {
    const T square = x * x;
    T p = 0x1.3abe745b5a46ap-3d;
    p = p * square + (0x1.3852cc15c681p-3d * x + 0x1.7474e3561a904p-3d);
    p = p * square + (0x1.c71c01602c5e8p-3d * x + 0x1.249249b2298f8p-2d);
    p = p * x + 0x1.99999998f0b73p-2d;
    p = p * x + 0x1.5555555555776p-1d;
    return p;
}

// On [0, 0.02945]: 2 atanh(s) = 2 s + s x (2/3 + x P(x)), with x = s^2.
template <Single T> inline T __pow_series(T x) {
    T p = 0x1.dfa252p-3;
    p = p * x + 0x1.24527cp-2;
    p = p * x + 0x1.999ap-2;
    return p;
}
template <Double T> inline T __pow_series(T x) {
    const T square = x * x;
    T p = 0x1.0e4589953a7b8p-3d;
    p = p * square + (0x1.0f7f9d6bb2a4ep-3d * x + 0x1.3b1eef2f44289p-3d);
    p = p * square + (0x1.745ce9d2ace62p-3d * x + 0x1.c71c722d94bb2p-3d);
    p = p * x + 0x1.2492492457b67p-2d;
    p = p * x + 0x1.9999999999b31p-2d;
    return p;
}

// On [0, 0.1178]: 2 atanh(u / 2) = u + u x P(x), with x = u^2.
template <Single T> inline T __loose_log_series(T x) {
    T p = 0x1.f135ccp-12;
    p = p * x + 0x1.23d3eep-9;
    p = p * x + 0x1.999c26p-7;
    p = p * x + 0x1.555554p-4;
    return p;
}

// On [-0.03125, 0.03125]: log(1 + x) = x + x^2 P(x).
template <Single T> inline T __stepped_log_series(T x) {
    T p = 0x1.99dd2ap-3;
    p = p * x + -0x1.003a72p-2;
    p = p * x + 0x1.555554p-2;
    p = p * x + -0x1.fffffcp-2;
    return p;
}

// On [0.75, 1.5]: the cube root.
template <Single T> inline T __cbrt_series(T x) {
    T p = -0x1.8f11aap-4;
    p = p * x + 0x1.108f9ep-1;
    p = p * x + 0x1.211e18p-1;
    return p;
}
template <Double T> inline T __cbrt_series(T x) {
    const T square = x * x;
    T p = 0x1.4f815df2462b3p-6d;
    p = p * x + -0x1.285003943621cp-3d;
    p = p * square + (0x1.bf2f3a933bfc4p-2d * x + -0x1.840c0241881cbp-1d);
    p = p * x + 0x1.03ee70ee060bp+0d;
    p = p * x + 0x1.b85ef8da044fcp-2d;
    return p;
}

// On [0, 0.6352]: sin(r) = r + r x P(x), with x = r^2.
template <Single T> inline T __sin_series(T x) {
    T p = -0x1.9915bep-13;
    p = p * x + 0x1.1106bap-7;
    p = p * x + -0x1.555544p-3;
    return p;
}
template <Double T> inline T __sin_series(T x) {
    const T square = x * x;
    T p = 0x1.5d74f100d47ffp-33d;
    p = p * x + -0x1.ae5dff6d474dp-26d;
    p = p * square + (0x1.71de34f5cc894p-19d * x + -0x1.a01a019b7dc25p-13d);
    p = p * x + 0x1.111111110f3fp-7d;
    p = p * x + -0x1.5555555555546p-3d;
    return p;
}

// On [0, 0.6352]: cos(r) = 1 + x P(x), with x = r^2.
template <Single T> inline T __cos_series(T x) {
    T p = -0x1.641454p-10;
    p = p * x + 0x1.553d2ep-5;
    p = p * x + -0x1.ffffacp-2;
    return p;
}
template <Double T> inline T __cos_series(T x) {
    const T square = x * x;
    T p = -0x1.8f887256a4485p-37d;
    p = p * square + (0x1.1ee9a26368dd4p-29d * x + -0x1.27e4f79e3ac43p-22d);
    p = p * square + (0x1.a01a019c1da95p-16d * x + -0x1.6c16c16c14ba2p-10d);
    p = p * x + 0x1.5555555555549p-5d;
    p = p * x + -0x1p-1d;
    return p;
}

// On [0, 0.6352]: tan(r) = r + r x P(x), with x = r^2.
template <Single T> inline T __tan_series(T x) {
    const T square = x * x;
    T p = 0x1.2b794cp-8;
    p = p * square + (-0x1.38f9e8p-12 * x + 0x1.6cfb62p-7);
    p = p * square + (0x1.5accdcp-6 * x + 0x1.bb09fp-5);
    p = p * x + 0x1.110c8ep-3;
    p = p * x + 0x1.555564p-2;
    return p;
}
template <Double T> inline T __tan_series(T x) {
    const T square = x * x;
    T p = 0x1.5f2722deb8b95p-17d;
    p = p * square + (-0x1.c9d3f3e84d06ep-16d * x + 0x1.cb68451dac8f9p-15d);
    p = p * square + (-0x1.15100296b4d46p-15d * x + 0x1.32a520e6ca2ap-14d);
    p = p * square + (0x1.50cfa87938948p-14d * x + 0x1.00efc1150869ep-12d);
    p = p * square + (0x1.348b637e33035p-11d * x + 0x1.7db67b1386e68p-10d);
    p = p * square + (0x1.d6d28e3f3811p-9d * x + 0x1.226e3caa39149p-7d);
    p = p * square + (0x1.664f484bea964p-6d * x + 0x1.ba1ba1bb10738p-5d);
    p = p * x + 0x1.111111110ffcap-3d;
    p = p * x + 0x1.5555555555563p-2d;
    return p;
}

// On [0, 0.25]: asin(r) = r + r x P(x), with x = r^2.
template <Single T> inline T __asin_series(T x) {
    T p = 0x1.595c6p-5;
    p = p * x + 0x1.8c3e5p-6;
    p = p * x + 0x1.747bb8p-5;
    p = p * x + 0x1.330204p-4;
    p = p * x + 0x1.5555c8p-3;
    return p;
}
template <Double T> inline T __asin_series(T x) {
    const T square = x * x;
    T p = 0x1.057172fe73518p-5d;
    p = p * x + -0x1.09de8df413659p-6d;
    p = p * square + (0x1.3ffbad0491db5p-6d * x + 0x1.abc5870b7b6efp-8d);
    p = p * square + (0x1.8ec411856c5ap-7d * x + 0x1.c6fd9a078140dp-7d);
    p = p * square + (0x1.1c6be3812f5dcp-6d * x + 0x1.6e89f423c1c84p-6d);
    p = p * square + (0x1.f1c72c3a00461p-6d * x + 0x1.6db6db4277cb5p-5d);
    p = p * x + 0x1.333333336e837p-4d;
    p = p * x + 0x1.555555555539p-3d;
    return p;
}

// On [0, 1]: acos(x) = sqrt(1 - x) P(x).
template <Single T> inline T __acos_series(T x) {
    const T square = x * x;
    T p = -0x1.5fc8bcp-11;
    p = p * x + 0x1.304ffap-8;
    p = p * square + (-0x1.d6e6fp-7 * x + 0x1.dcae4ap-6);
    p = p * square + (-0x1.960f78p-5 * x + 0x1.6c1004p-4);
    p = p * x + -0x1.b77c98p-3;
    p = p * x + 0x1.921fb4p+0;
    return p;
}
template <Double T> inline T __acos_series(T x) {
    const T square = x * x;
    T p = -0x1.ad510d02cca74p-19d;
    p = p * x + 0x1.2831162f4b229p-15d;
    p = p * square + (-0x1.84100a84ac5cep-13d * x + 0x1.434c1f2549b12p-11d);
    p = p * square + (-0x1.8474dcb65f42ep-10d * x + 0x1.6bbbb059dc10cp-9d);
    p = p * square + (-0x1.19e57f48598dp-8d * x + 0x1.7dc5b80935fe7p-8d);
    p = p * square + (-0x1.db1923892eea2p-8d * x + 0x1.1ba959cd76acep-7d);
    p = p * square + (-0x1.4f6fbe731c466p-7d * x + 0x1.906596ef56068p-7d);
    p = p * square + (-0x1.e7cdf36f6e022p-7d * x + 0x1.31ed7228dc4bp-6d);
    p = p * square + (-0x1.8f5958d86b2f5p-6d * x + 0x1.13eac70d4ff41p-5d);
    p = p * square + (-0x1.a01840a784825p-5d * x + 0x1.6cbe3f9989704p-4d);
    p = p * x + -0x1.b7812aeef4b3p-3d;
    p = p * x + 0x1.921fb54442d18p+0d;
    return p;
}

// On [0, 1]: atan(r) = r + r x P(x), with x = r^2.
template <Single T> inline T __atan_series(T x) {
    const T square = x * x;
    T p = 0x1.7e9efp-9;
    p = p * x + -0x1.0c1476p-6;
    p = p * square + (0x1.61ec56p-5 * x + -0x1.355006p-4);
    p = p * square + (0x1.b4de64p-4 * x + -0x1.230a8ep-3);
    p = p * x + 0x1.9978ecp-3;
    p = p * x + -0x1.5554dcp-2;
    return p;
}
template <Double T> inline T __atan_series(T x) {
    const T square = x * x;
    T p = 0x1.bbed137053fbdp-17d;
    p = p * x + -0x1.3f3604b8bc16p-13d;
    p = p * square + (0x1.b3fa8b0a0cf56p-11d * x + -0x1.7a397bd49cb56p-9d);
    p = p * square + (0x1.d7b9196f7ef04p-8d * x + -0x1.c78fcf5f25b9fp-7d);
    p = p * square + (0x1.683cd189b61e3p-6d * x + -0x1.e9fa1a2ce722ap-6d);
    p = p * square + (0x1.2c2e62bc7bc0ep-5d * x + -0x1.59a4030fe102fp-5d);
    p = p * square + (0x1.82dad97825c33p-5d * x + -0x1.ae5e7366b3c6fp-5d);
    p = p * square + (0x1.e1bba69639b62p-5d * x + -0x1.110e512acd782p-4d);
    p = p * square + (0x1.3b13669aa34afp-4d * x + -0x1.745d11ae7e6f4p-4d);
    p = p * square + (0x1.c71c717fcfe59p-4d * x + -0x1.249249237f58dp-3d);
    p = p * x + 0x1.99999999955b4p-3d;
    p = p * x + -0x1.5555555555526p-2d;
    return p;
}

// On [0, 1]: erf(r) = r + r P(x), with x = r^2.
template <Single T> inline T __erf_near_series(T x) {
    T p = 0x1.4773a2p-14;
    p = p * x + -0x1.a351dp-11;
    p = p * x + 0x1.53f22ep-8;
    p = p * x + -0x1.b7f71ap-6;
    p = p * x + 0x1.ce2ce6p-4;
    p = p * x + -0x1.81273ep-2;
    p = p * x + 0x1.06eba8p-3;
    return p;
}
template <Double T> inline T __erf_near_series(T x) {
    const T square = x * x;
    T p = -0x1.a1ceaa19f0176p-31d;
    p = p * x + 0x1.d3bf2832dec94p-27d;
    p = p * square + (-0x1.5b88e538596f2p-23d * x + 0x1.b96ae42c19643p-20d);
    p = p * square + (-0x1.f4c8262048837p-17d * x + 0x1.f9a296477c492p-14d);
    p = p * square + (-0x1.c02daeb3ccdbdp-11d * x + 0x1.565bcceecc068p-8d);
    p = p * x + -0x1.b82ce311a93c8p-6d;
    p = p * x + 0x1.ce2f21a03f8b2p-4d;
    p = p * x + -0x1.812746b03799dp-2d;
    p = p * x + 0x1.06eba8214db68p-3d;
    return p;
}

// On [0, 3]: erfc(1 + x) = P(x)^4, to a small absolute error.
template <Single T> inline T __erf_far_series(T x) {
    T p = -0x1.4974p-13;
    p = p * x + 0x1.df4744p-10;
    p = p * x + -0x1.95c146p-8;
    p = p * x + -0x1.a4a7b6p-9;
    p = p * x + 0x1.9e9666p-5;
    p = p * x + 0x1.1dcfeap-8;
    p = p * x + -0x1.a975aep-2;
    p = p * x + 0x1.427128p-1;
    return p;
}

// On [-1, 0.867]: erfc(a) = exp(P(x) - a^2) / (2 a + 1.25), with x = (a - 2) / (a + 2).
template <Single T> inline T __erfc_series(T x) {
    const T square = x * x;
    T p = -0x1.f78632p-14;
    p = p * square + (0x1.ee36b2p-13 * x + 0x1.803bbp-17);
    p = p * square + (-0x1.600dcep-12 * x + -0x1.1660d2p-10);
    p = p * square + (0x1.fd6f9ap-9 * x + -0x1.a3e16cp-10);
    p = p * square + (-0x1.eb0912p-11 * x + -0x1.d65beep-6);
    p = p * square + (0x1.844f8p-4 * x + -0x1.70001ep-4);
    p = p * x + -0x1.30cfb8p-3;
    p = p * x + 0x1.2c536p-2;
    return p;
}
template <Double T> inline T __erfc_series(T x) {
    const T square = x * x;
    T p = -0x1.7312042634314p-27d;
    p = p * square + (-0x1.606cc38037f68p-27d * x + 0x1.321a13689297dp-25d);
    p = p * square + (0x1.03c2c25ede084p-24d * x + -0x1.48b0dbd70179fp-24d);
    p = p * square + (-0x1.1bfe4df1e6498p-23d * x + 0x1.842fcff3212c6p-24d);
    p = p * square + (0x1.05bf15d435c75p-21d * x + -0x1.8bb52851a9003p-23d);
    p = p * square + (-0x1.32db0446d7a79p-20d * x + -0x1.f8f176f8f4057p-20d);
    p = p * square + (0x1.0cd51419ae4d2p-18d * x + 0x1.bd3a0c48e66d8p-18d);
    p = p * square + (0x1.0796fb2d0b91cp-18d * x + -0x1.43aa56d3447e7p-15d);
    p = p * square + (-0x1.e82fe95943b7bp-17d * x + 0x1.2cc81e77e5fc3p-15d);
    p = p * square + (0x1.046a1bdc699ebp-12d * x + -0x1.05585c3ec310fp-12d);
    p = p * square + (-0x1.688786330308p-12d * x + -0x1.c018cc5fb80d4p-11d);
    p = p * square + (0x1.fe105affb479dp-9d * x + -0x1.b95e49be933a4p-10d);
    p = p * square + (-0x1.ebe44861000fp-11d * x + -0x1.d61c65c819dc7p-6d);
    p = p * square + (0x1.844fbc289a1dcp-4d * x + -0x1.7001352d5e0d4p-4d);
    p = p * x + -0x1.30cfb9161e4ffp-3d;
    p = p * x + 0x1.2c5360c753c71p-2d;
    return p;
}

// On [0.236, 1]: the sRGB level of x^4, from 0 to 255.
template <Single T> inline T __srgb_series(T x) {
    const T square = x * x;
    T p = -0x1.381c98p+4;
    p = p * x + 0x1.93eb4ep+6;
    p = p * square + (-0x1.cb6986p+7 * x + 0x1.34f23ep+8);
    p = p * square + (-0x1.271c3ap+8 * x + 0x1.74cf2cp+8);
    p = p * x + 0x1.f7d7f4p+4;
    p = p * x + -0x1.dcdf7ap+3;
    return p;
}

// On [0.75, 1.5]: x^(1 / 2.4).
template <Single T> inline T __gamma_series(T x) {
    T p = 0x1.469d92p-6;
    p = p * x + -0x1.22d39ep-3;
    p = p * x + 0x1.bc3784p-2;
    p = p * x + -0x1.8a631p-1;
    p = p * x + 0x1.1fc842p+0;
    p = p * x + 0x1.566d9ap-2;
    return p;
}

// 1 / (2 pi), with the point after the first word.
static const uniform uint64 __turns[20] = {
    0x0000000000000000ull, 0x28be60db9391054aull, 0x7f09d5f47d4d3770ull, 0x36d8a5664f10e410ull, 0x7f9458eaf7aef158ull,
    0x6dc91b8e909374b8ull, 0x01924bba82746487ull, 0x3f877ac72c4a69cfull, 0xba208d7d4baed121ull, 0x3a671c09ad17df90ull,
    0x4e64758e60d4ce7dull, 0x272117e2ef7e4a0eull, 0xc7fe25fff7816603ull, 0xfbcbc462d6829b47ull, 0xdb4d9fb3c9f2c26dull,
    0xd3d18fd9a797fa8bull, 0x5d49eeb1faf97c5eull, 0xcf41ce7de294a4baull, 0x9afed7ec47e35742ull, 0x1580cc11bf1edaeaull};

// The linear value of each sRGB level.
static const uniform float __srgb_levels[256] = {
    0x0p+0, 0x1.3e4568p-12, 0x1.3e4568p-11, 0x1.dd681cp-11, 0x1.3e4568p-10, 0x1.8dd6c2p-10, 0x1.dd681cp-10,
    0x1.167cbap-9, 0x1.3e4568p-9, 0x1.660e14p-9, 0x1.8dd6c2p-9, 0x1.b6a31cp-9, 0x1.e1e31ep-9, 0x1.07c38cp-8,
    0x1.1fcc2cp-8, 0x1.390ffap-8, 0x1.53936cp-8, 0x1.6f5adep-8, 0x1.8c6a94p-8, 0x1.aac6cp-8, 0x1.ca7382p-8,
    0x1.eb74e2p-8, 0x1.06e76cp-7, 0x1.18c2a6p-7, 0x1.2b4e0ap-7, 0x1.3e8b7cp-7, 0x1.527cd6p-7, 0x1.6723eep-7,
    0x1.7c8292p-7, 0x1.929a88p-7, 0x1.a96d92p-7, 0x1.c0fd68p-7, 0x1.d94bbep-7, 0x1.f25a44p-7, 0x1.061552p-6,
    0x1.135f3ep-6, 0x1.210bb8p-6, 0x1.2f1b8cp-6, 0x1.3d8f84p-6, 0x1.4c6866p-6, 0x1.5ba6fap-6, 0x1.6b4c04p-6,
    0x1.7b5842p-6, 0x1.8bcc74p-6, 0x1.9ca958p-6, 0x1.adefaap-6, 0x1.bfa02p-6, 0x1.d1bb74p-6, 0x1.e4425ap-6,
    0x1.f73586p-6, 0x1.054ad4p-5, 0x1.0f31bap-5, 0x1.194fccp-5, 0x1.23a55ep-5, 0x1.2e32c8p-5, 0x1.38f86p-5,
    0x1.43f678p-5, 0x1.4f2d64p-5, 0x1.5a9d76p-5, 0x1.664702p-5, 0x1.722a56p-5, 0x1.7e47c8p-5, 0x1.8a9fa4p-5,
    0x1.97323ap-5, 0x1.a3ffd8p-5, 0x1.b108dp-5, 0x1.be4d6cp-5, 0x1.cbcdfap-5, 0x1.d98ac6p-5, 0x1.e7841cp-5,
    0x1.f5ba48p-5, 0x1.0216cap-4, 0x1.096f26p-4, 0x1.10e65cp-4, 0x1.187c9p-4, 0x1.2031e8p-4, 0x1.280688p-4,
    0x1.2ffa92p-4, 0x1.380e2ap-4, 0x1.404174p-4, 0x1.489494p-4, 0x1.5107acp-4, 0x1.599adep-4, 0x1.624e4ep-4,
    0x1.6b221ep-4, 0x1.74167p-4, 0x1.7d2b66p-4, 0x1.86612p-4, 0x1.8fb7cp-4, 0x1.992f68p-4, 0x1.a2c83ap-4, 0x1.ac8256p-4,
    0x1.b65ddcp-4, 0x1.c05aecp-4, 0x1.ca79a8p-4, 0x1.d4ba3p-4, 0x1.df1ca2p-4, 0x1.e9a12p-4, 0x1.f447cap-4,
    0x1.ff10bcp-4, 0x1.04fe0cp-3, 0x1.0a84fep-3, 0x1.101d44p-3, 0x1.15c6eep-3, 0x1.1b8208p-3, 0x1.214ea6p-3,
    0x1.272cd4p-3, 0x1.2d1ca2p-3, 0x1.331e1ep-3, 0x1.393158p-3, 0x1.3f566p-3, 0x1.458d42p-3, 0x1.4bd60ep-3,
    0x1.5230d4p-3, 0x1.589dap-3, 0x1.5f1c84p-3, 0x1.65ad8ap-3, 0x1.6c50c4p-3, 0x1.73063ep-3, 0x1.79ce06p-3,
    0x1.80a82ep-3, 0x1.8794cp-3, 0x1.8e93ccp-3, 0x1.95a55ep-3, 0x1.9cc986p-3, 0x1.a40052p-3, 0x1.ab49cep-3,
    0x1.b2a60ap-3, 0x1.ba1512p-3, 0x1.c196f4p-3, 0x1.c92bbep-3, 0x1.d0d37cp-3, 0x1.d88e3ep-3, 0x1.e05c0ep-3,
    0x1.e83cfcp-3, 0x1.f03116p-3, 0x1.f83866p-3, 0x1.00297ep-2, 0x1.044072p-2, 0x1.086116p-2, 0x1.0c8b7p-2,
    0x1.10bf86p-2, 0x1.14fd6p-2, 0x1.194502p-2, 0x1.1d9676p-2, 0x1.21f1bep-2, 0x1.2656e4p-2, 0x1.2ac5ecp-2,
    0x1.2f3edep-2, 0x1.33c1cp-2, 0x1.384e98p-2, 0x1.3ce56cp-2, 0x1.418642p-2, 0x1.46312p-2, 0x1.4ae60ep-2, 0x1.4fa51p-2,
    0x1.546e2cp-2, 0x1.59416cp-2, 0x1.5e1edp-2, 0x1.630664p-2, 0x1.67f82ap-2, 0x1.6cf428p-2, 0x1.71fa68p-2,
    0x1.770aecp-2, 0x1.7c25bcp-2, 0x1.814adcp-2, 0x1.867a54p-2, 0x1.8bb428p-2, 0x1.90f86p-2, 0x1.9647p-2, 0x1.9ba01p-2,
    0x1.a10394p-2, 0x1.a67192p-2, 0x1.abea1p-2, 0x1.b16d14p-2, 0x1.b6faa4p-2, 0x1.bc92c6p-2, 0x1.c2357ep-2,
    0x1.c7e2d2p-2, 0x1.cd9acap-2, 0x1.d35d6ap-2, 0x1.d92ab6p-2, 0x1.df02b8p-2, 0x1.e4e57p-2, 0x1.ead2e8p-2,
    0x1.f0cb26p-2, 0x1.f6ce2cp-2, 0x1.fcdcp-2, 0x1.017a56p-1, 0x1.048c18p-1, 0x1.07a34ap-1, 0x1.0abfeep-1,
    0x1.0de208p-1, 0x1.11099ap-1, 0x1.1436a8p-1, 0x1.176932p-1, 0x1.1aa13ep-1, 0x1.1ddecap-1, 0x1.2121dep-1,
    0x1.246a7ap-1, 0x1.27b8ap-1, 0x1.2b0c54p-1, 0x1.2e6598p-1, 0x1.31c46ep-1, 0x1.3528dcp-1, 0x1.3892ep-1, 0x1.3c028p-1,
    0x1.3f77bcp-1, 0x1.42f29ap-1, 0x1.467318p-1, 0x1.49f93ep-1, 0x1.4d850ap-1, 0x1.511682p-1, 0x1.54ada4p-1,
    0x1.584a78p-1, 0x1.5becfep-1, 0x1.5f9538p-1, 0x1.634328p-1, 0x1.66f6d4p-1, 0x1.6ab03ap-1, 0x1.6e6f6p-1,
    0x1.723448p-1, 0x1.75fef4p-1, 0x1.79cf64p-1, 0x1.7da59ep-1, 0x1.8181a4p-1, 0x1.856378p-1, 0x1.894b1cp-1,
    0x1.8d3892p-1, 0x1.912bdep-1, 0x1.9525p-1, 0x1.9923fep-1, 0x1.9d28d8p-1, 0x1.a13392p-1, 0x1.a5442cp-1,
    0x1.a95aacp-1, 0x1.ad771p-1, 0x1.b1995ep-1, 0x1.b5c198p-1, 0x1.b9efbep-1, 0x1.be23d4p-1, 0x1.c25ddep-1,
    0x1.c69ddcp-1, 0x1.cae3d2p-1, 0x1.cf2fcp-1, 0x1.d381aap-1, 0x1.d7d994p-1, 0x1.dc377ep-1, 0x1.e09b6ap-1,
    0x1.e5055cp-1, 0x1.e97556p-1, 0x1.edeb5cp-1, 0x1.f2676cp-1, 0x1.f6e98cp-1, 0x1.fb71bcp-1, 0x1p+0};

// 255 * 1.055 * (2^k)^(1 / 2.4), for k from -15.
static const uniform float __srgb_octaves[16] = {
    0x1.c471bep+1, 0x1.2df86ap+2, 0x1.931502p+2, 0x1.0d0666p+3, 0x1.671af4p+3, 0x1.df591ap+3, 0x1.3fed2cp+4,
    0x1.ab0cf2p+4, 0x1.1d05a6p+5, 0x1.7c7574p+5, 0x1.fbdap+5, 0x1.52f344p+6, 0x1.c471bep+6, 0x1.2df86ap+7,
    0x1.931502p+7, 0x1.0d0666p+8};

// By the first digits of m in [0.75, 1.5): about 1 / m.
static const uniform float __step_inverses[32] = {
    0x1p+0, 0x1.e8p-1, 0x1.d8p-1, 0x1.dp-1, 0x1.cp-1, 0x1.b8p-1, 0x1.a8p-1, 0x1.ap-1, 0x1.98p-1, 0x1.88p-1, 0x1.8p-1,
    0x1.78p-1, 0x1.7p-1, 0x1.68p-1, 0x1.6p-1, 0x1.58p-1, 0x1.5p+0, 0x1.48p+0, 0x1.48p+0, 0x1.4p+0, 0x1.38p+0, 0x1.3p+0,
    0x1.3p+0, 0x1.28p+0, 0x1.2p+0, 0x1.2p+0, 0x1.18p+0, 0x1.1p+0, 0x1.1p+0, 0x1.08p+0, 0x1.08p+0, 0x1p+0};

// About log(m), or log(2 m) below 1. A multiple of __ln2_high can be added exactly.
static const uniform float __step_logs[32] = {
    0x0p+0, 0x1.894p-5, 0x1.4d4p-4, 0x1.934p-4, 0x1.118p-3, 0x1.366p-3, 0x1.824p-3, 0x1.a94p-3, 0x1.d1p-3, 0x1.1178p-2,
    0x1.2698p-2, 0x1.3c28p-2, 0x1.5228p-2, 0x1.68bp-2, 0x1.7fbp-2, 0x1.9738p-2, 0x1.af5p-2, 0x1.c8p-2, 0x1.c8p-2,
    0x1.e148p-2, 0x1.fb38p-2, 0x1.0ae8p-1, 0x1.0ae8p-1, 0x1.189p-1, 0x1.2698p-1, 0x1.2698p-1, 0x1.3504p-1, 0x1.43d8p-1,
    0x1.43d8p-1, 0x1.5324p-1, 0x1.5324p-1, 0x1.62e4p-1};

// What those lack of the logarithms that match __step_inverses.
static const uniform float __step_log_rests[32] = {
    0x0p+0, 0x1.54294p-18, -0x1.dd45cp-17, -0x1.43454ep-17, -0x1.c5f76p-17, -0x1.a7f538p-22, -0x1.f4d572p-18,
    -0x1.2c3752p-19, 0x1.bf932ap-18, 0x1.d044fcp-19, -0x1.deecb2p-18, -0x1.6c4666p-17, 0x1.7039c6p-17, -0x1.be0b1cp-17,
    -0x1.7109fap-20, 0x1.1a189ap-17, 0x1.4a9246p-17, -0x1.8e2eaap-20, -0x1.8e2eaap-20, 0x1.4344e4p-19, -0x1.3a842ep-17,
    -0x1.23a5f6p-18, -0x1.23a5f6p-18, -0x1.1bf0dcp-17, -0x1.deecb2p-17, -0x1.deecb2p-17, -0x1.752628p-17,
    0x1.ff2f92p-17, 0x1.ff2f92p-17, -0x1.1d9798p-17, -0x1.1d9798p-17, 0x1.7f7d1cp-20};
