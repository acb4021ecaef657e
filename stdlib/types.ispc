// The sets of types that the library is generic over, and facts about their members.

__types Half = float16;
__types Single = float;
__types Double = double;
__types Reals = float, double;
__types Floats = float16, Reals;

__types Signed = int8, int16, int32, int64;
__types Unsigned = uint8, uint16, uint32, uint64;
__types Integers = Signed, Unsigned;
__types NarrowIntegers = int8, uint8, int16, uint16;
__types WideIntegers = int32, uint32, int64, uint64;

__types Numbers = Integers, Floats;
__types WideNumbers = WideIntegers, Reals;
__types SignedNumbers = Signed, Floats;
__types Booleans = bool;
__types Scalars = Booleans, Numbers;

// The greatest and least values of the argument's type, which for floating-point types are the infinities.
template <Numbers T> inline uniform T __greatest(T) {
    if (__is_floating(T))
        return (uniform T)floatbits(0x7f800000u);
    else if (__is_signed(T))
        return (uniform T)(0x7fffffffffffffffull >> (64 - 8 * sizeof(uniform T)));
    else
        return (uniform T)0xffffffffffffffffull;
}

template <Numbers T> inline uniform T __least(T x) {
    if (__is_floating(T))
        return -__greatest(x);
    else
        return ~__greatest(x);
}

template <Floats T> inline uniform T __not_a_number(T) { return (uniform T)floatbits(0x7fc00000u); }
