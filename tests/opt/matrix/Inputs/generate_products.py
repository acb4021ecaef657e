"""Writes an ISPC file of seeded random matrix kernels, for check_products.cpp: generate_products.py SEED COUNT."""

import itertools
import random
import sys

# In the order of the enums in check_products.cpp.
BYTES = {"int8": 1, "uint8": 1, "bfloat16": 2, "float16": 2, "float": 4, "int32": 4}
LAYOUTS = ["matrix_row_major", "matrix_col_major", "matrix_packed"]

PAIRS = [*itertools.product(["int8", "uint8"], repeat=2), *[(name, name) for name in ["bfloat16", "float16", "float"]]]

PRELUDE = """#include <matrix.isph>
struct Array { void *base; int stride, height, width; };
struct Job { Array a, b, c, aCopy, bCopy; int firstRow, firstColumn, firstDepth; };
"""

# Ways to write `c += a * b` that lead the compiler to different plans.
PRODUCTS = [
    "matrix_mad(c, a, b);",
    "matrix_mad(c, a, b);",
    "if (depth % 3 == 0) matrix_mad(c, a, b); else { A# other = a; matrix_mad(c, other, b); }",
    "c = added#(c, a, b);",
]


def transfer(action, matrix, element, array, layout, row, column, is_checked):
    base = f"(uniform {element} *uniform){array}.base"
    if is_checked:
        bounds = f"{array}.height, {array}.width, {row}, {column}"
        return f"matrix_{action}_checked({matrix}, {base}, {array}.stride, {bounds}, {LAYOUTS[layout]});"
    group = 4 // BYTES[element]
    offset = [
        f"{row} * {array}.stride + {column}",
        f"{column} * {array}.stride + {row}",
        f"{row} / {group} * {array}.stride + {column} * {group}",
    ][layout]
    return f"matrix_{action}({matrix}, {base} + {offset}, {array}.stride, {LAYOUTS[layout]});"


def kernel(rng, number):
    """Returns the kernel's text, and the numbers that describe it."""
    a, b = PAIRS[number % len(PAIRS)]
    c = "int32" if BYTES[a] == 1 else "float"
    rows = rng.choice([rng.randint(1, 64), rng.randint(1, 8), 16, 32, 64, rng.randint(65, 130)])
    columns = rng.choice([16, 32, 32, 48, 64, 16 * rng.randint(5, 9)])
    depth = rng.choice([rng.randint(1, 64), rng.randint(1, 4), 16, 64, 64 * BYTES[a]]) * 4 // BYTES[a]
    layouts = [rng.choice(choices) for choices in ([0, 0, 1], [0, 1, 2, 2], [0, 0, 1], [0, 1], [0, 1, 2])]
    is_checked = rng.random() < 0.75
    accumulates = rng.random() < 0.5
    copies = rng.random() < 0.3
    adds_coordinates = rng.random() < 0.3 and rows % 4 == 0

    def move(action, matrix, element, which, row, column):
        array = "job." + ["a", "b", "c", "aCopy", "bCopy"][which]
        return transfer(action, matrix, element, array, layouts[which], row, column, is_checked)

    start = move("load", "c", c, 2, "row", "column") if accumulates else "matrix_fill(c, 5);"
    stores = move("store", "a", a, 3, "row", "depth") + move("store", "b", b, 4, "depth", "column") if copies else ""
    epilogue = """for (uniform int i = 0; i < matrix_length(c); ++i)
                matrix_set(c, i, matrix_get(c, i) + (3 * (row + matrix_row(c, i)) - column - matrix_col(c, i)));"""
    text = f"""
typedef matrix<{a}, {rows}, {depth}, matrix_a> A#;
typedef matrix<{b}, {depth}, {columns}, matrix_b> B#;
typedef matrix<{c}, {rows}, {columns}, matrix_acc> C#;
static {rng.choice(["inline", "noinline"])} C# added#(C# c, A# a, const B# &b) {{ matrix_mad(c, a, b); return c; }}
static noinline void kernel#(const uniform Job job) {{
    for (uniform int row = job.firstRow; row < job.c.height; row += {rows})
        for (uniform int column = job.firstColumn; column < job.c.width; column += {columns}) {{
            C# c;
            {start}
            for (uniform int depth = job.firstDepth; depth < max(job.a.width, job.b.height); depth += {depth}) {{
                A# a;
                B# b;
                {move("load", "a", a, 0, "row", "depth")}
                {move("load", "b", b, 1, "depth", "column")}
                {rng.choice(PRODUCTS)}
                {stores}
            }}
            {epilogue if adds_coordinates else ""}
            {move("store", "c", c, 2, "row", "column")}
        }}
}}
"""
    elements = [list(BYTES).index(name) for name in (a, b, c)]
    flags = [int(flag) for flag in (is_checked, accumulates, copies, adds_coordinates)]
    return text.replace("#", str(number)), [*elements, rows, columns, depth, *layouts, *flags]


def main():
    seed, count = map(int, sys.argv[1:])
    rng = random.Random(seed)
    texts, descriptions = zip(*(kernel(rng, number) for number in range(count)), strict=True)
    print(PRELUDE, *texts)
    print(f"uniform int kernel_count = {count};")
    print("uniform int kernel_descriptions[] = {", ", ".join(str(n) for row in descriptions for n in row), "};")
    print("export void run_kernel(uniform int number, const uniform Job *uniform job) {")
    for number in range(count):
        print(f"    if (number == {number}) kernel{number}(*job);")
    print("}")


main()
