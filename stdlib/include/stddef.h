// For headers that are shared with C. `NULL` and `ptrdiff_t` are part of the language.
#pragma once

// The language's own has 32 bits unless --addressing=64 is given, and a struct with one would not have C's layout.
typedef uint64 size_t;

#define offsetof(type, member) __offsetof(type, member)
