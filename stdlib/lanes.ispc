// Moving values between the lanes of a gang. Lanes that are off are read like any other.

inline uniform uint64 lanemask() { return __ispc_movmsk(__active); }
inline uniform uint64 packmask(varying bool x) { return __ispc_movmsk(__active && x); }

// `__mask` is a bool or an integer, according to the target.
inline uniform int64 __movmsk(varying bool mask) { return __ispc_movmsk(mask); }
template <varying Integers T> inline uniform int64 __movmsk(T mask) { return __ispc_movmsk((__int_of(T))mask < 0); }

template <varying Scalars T> inline uniform T extract(T x, uniform int lane) { return __ispc_extract(x, lane); }

template <varying Scalars T> inline T insert(T x, uniform int lane, uniform T value) {
    return __ispc_insert(x, lane, value);
}

template <varying Numbers T> inline T broadcast(T x, uniform int lane) { return __ispc_extract(x, lane); }
template <varying Numbers T> inline T shuffle(T x, varying int index) { return __ispc_permute(x, index); }
template <varying Numbers T> inline T shuffle(T x, T y, varying int index) { return __ispc_permute(x, y, index); }

template <varying Numbers T> inline T rotate(T x, uniform int offset) {
    return __ispc_permute(x, (varying int)((varying uint)programIndex + (uniform uint)offset));
}

template <varying Numbers T> inline T shift(T x, uniform int offset) {
    const T rotated = rotate(x, offset);
    return (varying uint)programIndex + (uniform uint)offset < (uniform uint)programCount ? rotated : (T)0;
}

template <Numbers T> inline uniform T __first_lane(T x) {
    if (__is_varying(T))
        return __ispc_extract(x, 0);
    else
        return x;
}

template <typename T> inline uniform T *uniform __pointer_in(uniform T *varying pointers, uniform int lane) {
    return (uniform T *uniform)__ispc_extract((varying int64)pointers, lane);
}
