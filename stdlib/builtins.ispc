// The signatures of the builtins that the library calls. builtins/core.def and builtins/library.def say what each does.

uniform uint64 __ispc_movmsk(varying bool mask);
template <varying Numbers T> T __ispc_masked_load(const uniform T *uniform first, varying bool mask);
template <varying Numbers T> void __ispc_masked_store(uniform T *uniform first, T value, varying bool mask);

template <SignedNumbers T> T __ispc_abs(T x);
uniform bool __ispc_any(varying bool mask);
template <Signed T> T __ispc_sclamp(T x, T low, T high);
template <Unsigned T> T __ispc_uclamp(T x, T low, T high);
template <Floats T> T __ispc_fclamp(T x, T low, T high);
template <Floats T> T __ispc_lerp(T from, T to, T fraction);
template <Signed T, int N> T __ispc_sdot(T<N> a, T<N> b);
template <Unsigned T, int N> T __ispc_udot(T<N> a, T<N> b);
template <Floats T, int N> T __ispc_fdot(T<N> a, T<N> b);
template <Floats T, int N> T __ispc_length(T<N> a);
template <Reals T> T __ispc_exp(T x, T (*uniform implementation)(T));
template <Reals T> T __ispc_log(T x, T (*uniform implementation)(T));
template <Reals T> T __ispc_log10(T x, T (*uniform implementation)(T));
template <Reals T> T __ispc_pow(T x, T y, T (*uniform implementation)(T, T));
template <Reals T> T<2> __ispc_reduce_angle(T x, T<2> (*uniform implementation)(T));
template <varying Reals T> T __ispc_one_where_off(T x, bool mask);
template <Reals T> uniform bool __ispc_is_known_uniform(T x);

template <varying Scalars T> uniform T __ispc_extract(T x, uniform int lane);
template <varying Scalars T> T __ispc_insert(T x, uniform int lane, uniform T value);
template <varying Numbers T> T __ispc_permute(T x, varying int index);
template <varying Numbers T> T __ispc_permute(T first, T second, varying int index);
template <varying Floats T> uniform T __ispc_reduce_add(T x);
template <varying Floats T> uniform T __ispc_reduce_min(T x);
template <varying Floats T> uniform T __ispc_reduce_max(T x);

template <varying Numbers T> void __ispc_packed_store(uniform T *uniform first, T value, varying bool mask);
template <varying Numbers T> T __ispc_packed_load(const uniform T *uniform first, varying bool mask);
template <Numbers T> void __ispc_streaming_store(uniform T *uniform address, T value);

template <uniform WideNumbers T> T __ispc_atomic_add(T *uniform address, T value);
template <uniform WideNumbers T> T __ispc_atomic_subtract(T *uniform address, T value);
template <uniform WideIntegers T> T __ispc_atomic_and(T *uniform address, T value);
template <uniform WideIntegers T> T __ispc_atomic_or(T *uniform address, T value);
template <uniform WideIntegers T> T __ispc_atomic_xor(T *uniform address, T value);
template <uniform SignedNumbers T> T __ispc_atomic_min(T *uniform address, T value);
template <uniform SignedNumbers T> T __ispc_atomic_max(T *uniform address, T value);
template <uniform Unsigned T> T __ispc_atomic_umin(T *uniform address, T value);
template <uniform Unsigned T> T __ispc_atomic_umax(T *uniform address, T value);
template <uniform WideNumbers T> T __ispc_atomic_swap(T *uniform address, T value);
template <uniform WideIntegers T> T __ispc_atomic_compare_exchange(T *uniform address, T expected, T replacement);
void __ispc_fence();

uniform uint64 __ispc_multiply_high(uniform uint64 a, uniform uint64 b);
template <Reals T> T __ispc_rcp_estimate(T x);
template <Reals T> T __ispc_rsqrt_estimate(T x);
template <varying Reals T> T __ispc_scale(T x, T n);
template <varying Reals T> T __ispc_exponent(T x);
template <varying Reals T> T __ispc_significand(T x);

// `form` is a sum of 1 for words in place of bytes, 2 if `a` is signed, 4 if `b` is, and 8 for a sum that saturates.
int32 __ispc_dot(int32 sum, uint32 a, uint32 b, uniform int32 form);

uniform bool __ispc_random_bits(uniform uint64 *uniform bits);
