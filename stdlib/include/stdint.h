// The integer types of C, for headers that are shared with it. `intptr_t`, `uintptr_t` and the limits from `INT8_MIN`
// to `UINT64_MAX` are part of the language.
#pragma once

typedef int8 int8_t, int_least8_t;
typedef uint8 uint8_t, uint_least8_t;
typedef int16 int16_t, int_least16_t;
typedef uint16 uint16_t, uint_least16_t;
typedef int32 int32_t, int_least32_t;
typedef uint32 uint32_t, uint_least32_t;
typedef int64 int64_t, int_least64_t;
typedef uint64 uint64_t, uint_least64_t;
typedef int8 int_fast8_t;
typedef uint8 uint_fast8_t;
typedef int64 int_fast16_t, int_fast32_t, int_fast64_t, intmax_t;
typedef uint64 uint_fast16_t, uint_fast32_t, uint_fast64_t, uintmax_t;

#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define SIZE_MAX UINT64_MAX

#define INT8_C(value) value
#define UINT8_C(value) value
#define INT16_C(value) value
#define UINT16_C(value) value
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#define INTMAX_C(value) value##LL
#define UINTMAX_C(value) value##ULL
