/* libweft: compiles ISPC source to an object, or into the running process. docs/embedding.md is its manual.
 *
 * Any function may be called from any thread. All that a program points to is constant, and lasts until weft_free. */
#ifndef WEFT_H
#define WEFT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What to compile */

typedef struct weft_file {
    /* As messages and #include name it. No such file need exist if there is `text`. */
    const char *path;
    /* Ends in a null byte. If it is NULL, the file is read from the disk. */
    const char *text;
} weft_file;

typedef struct weft_symbol {
    const char *name;
    void *address;
} weft_symbol;

/* Leave zero what you do not need. Nothing here is used after the call that takes it. */
typedef struct weft_input {
    /* Several are compiled as one program. */
    const weft_file *sources;
    size_t source_count;
    /* Files that #include finds in place of those on the disk. One with a relative path is found from any source. */
    const weft_file *headers;
    size_t header_count;
    /* The words of a command line, such as "-DWIDTH=64". The default target is "host". */
    const char *const *options;
    size_t option_count;
    /* For weft_load: the functions and variables that the source declares and does not define. Any that is not here
     * is looked for among the dynamic symbols of the process. */
    const weft_symbol *symbols;
    size_t symbol_count;
} weft_input;

/* Messages */

typedef enum weft_severity { WEFT_NOTE, WEFT_REMARK, WEFT_PERFORMANCE, WEFT_WARNING, WEFT_ERROR } weft_severity;

typedef struct weft_diagnostic {
    weft_severity severity;
    const char *message;
    /* "" if it has no place. Lines and columns count from 1, and a column is a byte. */
    const char *path;
    unsigned line;
    unsigned column;
    /* As the command prints it, with the source line and the notes. "" in a note. */
    const char *rendered;
    const struct weft_diagnostic *notes;
    size_t note_count;
} weft_diagnostic;

/* Types and functions */

typedef enum weft_kind {
    WEFT_VOID,
    WEFT_BOOL,
    WEFT_INT,
    WEFT_UINT,
    WEFT_FLOAT,
    WEFT_BFLOAT,
    WEFT_ENUM,
    WEFT_POINTER,
    WEFT_REFERENCE,
    /* Also a short vector, which may end in padding, and the lanes of a varying or `soa` number, or of a varying
     * union whose members differ in size. */
    WEFT_ARRAY,
    WEFT_STRUCT,
    WEFT_UNION,
    /* A function, a matrix, or a struct that is only declared. */
    WEFT_OPAQUE
} weft_kind;

typedef struct weft_member {
    /* "" for a struct or a union whose members count as the outer one's. */
    const char *name;
    const struct weft_type *type;
    size_t offset;
    /* Of a bit-field: how many bits it has, and the first of them counted from `offset`, and whether the last is a
     * sign. Otherwise 0. */
    unsigned bit_count;
    unsigned first_bit;
    bool has_sign_bit;
} weft_member;

typedef struct weft_enumerator {
    const char *name;
    /* One of a `uint64` enum may have wrapped. */
    int64_t value;
} weft_enumerator;

/* A type as it lies in memory. */
typedef struct weft_type {
    weft_kind kind;
    /* Such as "const uniform float". */
    const char *spelling;
    /* Of a struct, a union or an enum, as the generated header calls it. Otherwise "". */
    const char *name;
    size_t size;
    size_t alignment;
    bool is_const;
    /* What a pointer or a reference points to, what an array holds, or the integer type of an enum. */
    const struct weft_type *element;
    /* Of the elements of an array, or of `members` or `enumerators`. */
    size_t count;
    const weft_member *members;
    const weft_enumerator *enumerators;
} weft_type;

typedef struct weft_parameter {
    const char *name;
    const weft_type *type;
    /* In a loaded program, the default argument if it is a constant, in the form that `call` takes. Otherwise NULL. */
    const void *default_argument;
} weft_parameter;

/* An `export` function. */
typedef struct weft_function {
    const char *name;
    /* Such as "uniform int32 twice(uniform int32 x)". */
    const char *signature;
    const weft_type *result;
    const weft_parameter *parameters;
    size_t parameter_count;
    /* These two are NULL unless the program is loaded. Cast `address` to the function's type in C, and call it. */
    void *address;
    /* For a caller that learns the type as it runs. Each of `arguments` points to a value of the parameter's type,
     * which for a reference is a pointer, and `result` points to room for the result. All are aligned as their types
     * ask. */
    void (*call)(void *const *arguments, void *result);
} weft_function;

/* Programs */

typedef struct weft_output {
    /* What the command would call the file. Nothing is written to the disk. */
    const char *path;
    /* A null byte follows the last. */
    const char *bytes;
    size_t size;
} weft_output;

typedef struct weft_program {
    /* If it is false, there are only `log` and `diagnostics`. */
    bool succeeded;
    /* All the diagnostics, rendered. */
    const char *log;
    const weft_diagnostic *diagnostics;
    size_t diagnostic_count;
    const weft_output *outputs;
    size_t output_count;
    /* Such as "avx2-i32x8", and its programCount. With several targets, these and the types are of the lowest. */
    const char *target;
    unsigned program_count;
    /* In the order of the source. */
    const weft_function *functions;
    size_t function_count;
    /* The structs, unions and enums that those functions reach, or that are defined with `export`. */
    const weft_type *const *types;
    size_t type_count;
    /* Of a loaded program: every function and variable that is not `static`, by its name in the object file. */
    const weft_symbol *symbols;
    size_t symbol_count;
} weft_program;

#pragma GCC visibility push(default)

/* Compiles to the outputs that the options name, or else to one object. The result is never NULL. */
const weft_program *weft_compile(const weft_input *input);

/* Compiles for one target that this CPU can run, and links the code into the process. The result is never NULL. */
const weft_program *weft_load(const weft_input *input);

/* The address of one of `program->symbols`, such as an exported function or a global variable, or NULL. */
void *weft_lookup(const weft_program *program, const char *name);

/* Frees the program and unloads its code, which no thread may be running. It accepts NULL. */
void weft_free(const weft_program *program);

/* Does what the `weft` command would with these arguments, which lack its own name: it writes files, and prints
 * messages to standard error. Returns whether it succeeded. */
bool weft_run(const char *const *arguments, size_t count);

/* Whether the options among these arguments are valid. If not, it says why on standard error. */
bool weft_check_options(const char *const *arguments, size_t count);

/* Such as "0.1.0". */
const char *weft_version(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
