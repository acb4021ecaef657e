"""Prints a program of random matrix code whose check() prints a digest of what each function stores.

Each function has several sums of several shapes, and multiplies, fills, loads, stores, copies and edits them in random
loops and branches, so that tiles are kept, spilled and configured again in every order.
"""

import random
import sys

PROLOGUE = """#include <matrix.isph>
extern "C" uniform int opaque(uniform int value);
static uniform int8 input[65536];
static uniform int output[4][8192];

static noinline void report(uniform int number) {
    uniform uint32 digest = 0;
    for (uniform int i = 0; i < 4; ++i)
        for (uniform int j = 0; j < 8192; ++j) digest = digest * 31u + output[i][j];
    print("% %\\n", number, digest);
}
"""
START = "    for (uniform int i = 0; i < 65536; ++i) input[i] = (uniform uint32)i * 2654435761u >> 24;"


class Function:
    def __init__(self, rng, number):
        self.rng, self.number = rng, number
        shapes = [(rng.choice([1, 7, 16, 16, 24, 32, 32, 35, 64]), rng.choice([16, 16, 32, 32, 48])) for _ in range(2)]
        self.sums = [rng.choice(shapes) for _ in range(rng.randint(1, 3))]

    def product(self, index, counter):
        rng = self.rng
        rows, columns = self.sums[index]
        depth = rng.choice([64, 64, 64, 8, 76, 128])
        takers = [index] + [i for i, shape in enumerate(self.sums) if shape == self.sums[index] and rng.random() < 0.3]
        return (
            f"{{ matrix<int8, {rows}, {depth}, matrix_a> a; matrix<int8, {depth}, {columns}, matrix_b> b; "
            f"matrix_load(a, input + {rng.randrange(999)} + 64 * {counter}, 200); "
            f"matrix_load(b, input + {rng.randrange(999)} + 300 * {counter}, 256, matrix_packed); "
            + " ".join(f"matrix_mad(c{taker}, a, b);" for taker in takers)
            + " }"
        )

    def access(self, index):
        rng = self.rng
        place = f"output[{rng.randrange(4)}] + {rng.randrange(99)}, 70"
        twin = rng.choice([i for i, shape in enumerate(self.sums) if shape == self.sums[index]])
        return rng.choice(
            [
                f"matrix_fill(c{index}, {rng.choice([0, 0, 5])});",
                f"matrix_load(c{index}, {place});",
                f"matrix_store(c{index}, {place});",
                f"matrix_store(c{index}, {place});",
                f"c{index} = c{twin};",
                f"matrix_set(c{index}, 0, matrix_get(c{index}, 0) + 100 * matrix_col(c{index}, 0) + 1);",
                f"input[{rng.randrange(999)}] += opaque(1);",
                f"input[{rng.randrange(999)}] += 1;",
            ]
        )

    def statements(self, level, counter):
        rng, lines = self.rng, []
        for _ in range(rng.randint(1, 3)):
            index, choice = rng.randrange(len(self.sums)), rng.random()
            if choice < 0.6 - 0.3 * level:
                count = rng.choice(["2", "two", "two + 1", "two - 2"])
                inner = f"i{level}"
                body = self.statements(level + 1, inner)
                if rng.random() < 0.2:
                    body.insert(
                        rng.randint(0, len(body)), f"if ({inner} == two - 1) {rng.choice(['break', 'continue'])};"
                    )
                loop = [f"for (uniform int {inner} = 0; {inner} < {count}; ++{inner}) {{", *body, "}"]
                lines += [self.access(index), *loop, self.access(index)] if rng.random() < 0.6 else loop
            elif choice < 0.85:
                lines.append(self.product(index, counter))
            else:
                lines.append(self.access(index))
        return lines

    def text(self):
        rng, indices = self.rng, range(len(self.sums))
        lines = [f"matrix<int32, {rows}, {columns}, matrix_acc> c{i};" for i, (rows, columns) in enumerate(self.sums)]
        lines += [rng.choice([f"matrix_fill(c{i}, 0);", f"matrix_load(c{i}, output[{i}], 64);"]) for i in indices]
        lines += self.statements(0, "0")
        lines += [f"matrix_store(c{i}, output[{i}], 64);" for i in indices]
        return "\n".join([f"static noinline void run{self.number}(uniform int two) {{", *lines, "}"])


def main():
    rng = random.Random(int(sys.argv[1]))
    numbers = range(int(sys.argv[2]))
    print(PROLOGUE, *(Function(rng, number).text() for number in numbers), sep="\n")
    calls = [f"    run{number}(opaque(2)); report({number});" for number in numbers]
    print("export uniform int check() {", START, *calls, "    return 0;\n}", sep="\n")


if __name__ == "__main__":
    main()
