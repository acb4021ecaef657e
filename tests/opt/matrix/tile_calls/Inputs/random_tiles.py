"""Prints a program of random, valid tile code whose check() prints a digest of what each function leaves in memory.

The code is shaped to tempt the vector lowering: rounds of loads and products, repeated or in loops, with stores,
writes to the operands, early exits and calls among them. Float operands are small integers, so every sum is exact.
"""

import random
import sys

INTEGER_PRODUCTS = ["amx_dpbssd", "amx_dpbsud", "amx_dpbusd", "amx_dpbuud"]
FLOAT_PRODUCTS = {"amx_dpbf16ps": "0x3f80, 0xc000, 0x4040, 0", "amx_dpfp16ps": "0x3c00, 0xc000, 0x4200, 0"}
SUMS, LEFTS, RIGHTS = [0, 1, 2, 3], [4, 5], [6, 7]

PROLOGUE = """#include <amx.isph>
extern "C" uniform int opaque(uniform int value);
typedef uniform int8 *uniform Bytes;
struct Config { uint8 palette, start_row, reserved[14]; uint16 row_bytes[16]; uint8 rows[16]; };
static uniform uint16 input[16384];
static uniform uint32 output[4096];

static noinline void fill(uniform bool is_float, uniform int a, uniform int b, uniform int c, uniform int d) {
    uniform int choices[4] = {a, b, c, d};
    uniform uint32 seed = 1;
    for (uniform int i = 0; i < 16384; ++i) {
        seed = seed * 1664525u + 1013904223u;
        input[i] = is_float ? choices[seed >> 30] : seed >> 16;
    }
    for (uniform int i = 0; i < 4096; ++i) output[i] = 0;
}

static noinline void report(uniform int number) {
    uniform uint32 digest = 0;
    for (uniform int i = 0; i < 4096; ++i) digest = digest * 31u + output[i];
    for (uniform int i = 0; i < 16384; ++i) digest = digest * 31u + input[i];
    print("% %\\n", number, digest);
}

static noinline void peek() { amx_tile_store(4, (Bytes)&output[3072], 64); }
"""


class Function:
    def __init__(self, rng, number):
        self.rng, self.number = rng, number
        self.float_product = rng.choice([None, None, None, *FLOAT_PRODUCTS])
        self.is_full = rng.random() < 0.65
        # With full integer tiles any tile can play any part.
        self.mixes_parts = self.is_full and not self.float_product and rng.random() < 0.5

    def configuration(self):
        rng = self.rng
        rows, depth, width = 16, 16, 16
        if not self.is_full:
            rows, depth, width = rng.randint(1, 16), rng.randint(1, 16), rng.choice([16, 16, rng.randint(1, 15)])
        lengths = [4 * width] * 4 + [4 * depth] * 2 + [4 * width] * 2
        counts = [rows] * 6 + [depth] * 2
        palette = rng.choice(["1", "opaque(1)"])
        fields = [palette, "0", "{0}", *("{" + ", ".join(map(str, row)) + "}" for row in (lengths, counts))]
        return ["uniform Config config = {" + ", ".join(fields) + "};", "amx_tile_loadconfig((Bytes)&config);"]

    def address(self):
        start, stride = self.rng.randrange(2000, 8000), self.rng.choice([64, 128, 0, -64, 72])
        return f"(Bytes)&input[{start} + {self.rng.choice([0, 32, 34])} * i], {stride}"

    def round(self):
        """A list of lines, in which a load's address is still to be chosen."""
        rng, lines = self.rng, []
        product = self.float_product or rng.choice(INTEGER_PRODUCTS)
        for tile in rng.sample(SUMS, rng.randint(1, 4)):
            tiles = rng.sample(range(8), 3) if self.mixes_parts else [tile, rng.choice(LEFTS), rng.choice(RIGHTS)]
            lines += [f"amx_tile_load({operand}, @);" for operand in tiles[1:] if rng.random() < 0.6]
            lines.append(f"{product}({tiles[0]}, {tiles[1]}, {tiles[2]});")
            if not self.float_product and rng.random() < 0.1:
                product = rng.choice(INTEGER_PRODUCTS)
        return lines

    def disturbance(self):
        rng = self.rng
        choices = [
            f"amx_tile_zero({rng.randrange(8)});",
            f"amx_tile_store({rng.randrange(8)}, (Bytes)&output[2048 + i], 64);",
            f"amx_tile_load({rng.choice(LEFTS + RIGHTS)}, @);",
            "for (uniform int j = i; j < 16384; j += 97) input[j] = 0;",
            *[" ".join(f"input[{start} + i] = 0;" for start in range(2000, 9000, 199))] * 3,
            "peek();",
        ]
        if not self.float_product:
            choices += [f"amx_tile_load({rng.choice(SUMS)}, @);", f"amx_tile_store({rng.choice(SUMS)}, @);"]
        return rng.choice(choices)

    def part(self):
        rng = self.rng
        lines = self.round() * rng.choice([1, 1, 2])
        if rng.random() < 0.2:
            lines += self.round()
        if rng.random() < 0.35:
            lines.insert(rng.randint(0, len(lines)), self.disturbance())
        form = rng.randrange(6)
        if form == 0:
            return ["{ const uniform int i = 0;", *lines, "}"]
        if form == 1:
            lines.insert(rng.choice([0, len(lines)]), "if (i == two) break;")
        elif form == 2:
            lines.insert(0, "if (i % two == 0) continue;")
        count = rng.choice(["3", "two - 2", "two + 3", "two * 16", "two * 35"])
        return [f"for (uniform int i = 0; i < {count}; ++i) {{", *lines, "}"]

    def text(self):
        rng = self.rng
        lines = self.configuration()
        for _ in range(rng.randint(1, 3)):
            lines += self.part()
        stored = [tile for tile in range(8) if tile in SUMS or rng.random() < 0.4]
        lines += [f"amx_tile_store({tile}, (Bytes)&output[{256 * tile}], 64);" for tile in stored]
        lines.append("amx_tile_release();")
        body = "".join(f"    {line.replace('@', self.address())}\n" for line in lines)
        return f"static noinline void run{self.number}(uniform int two) {{\n{body}}}\n"

    def call(self):
        data = f"true, {FLOAT_PRODUCTS[self.float_product]}" if self.float_product else "false, 0, 0, 0, 0"
        return f"    fill({data}); run{self.number}(opaque(2)); report({self.number});"


def main():
    rng = random.Random(int(sys.argv[1]))
    functions = [Function(rng, number) for number in range(int(sys.argv[2]))]
    print(PROLOGUE, *(function.text() for function in functions), sep="\n")
    print("export uniform int check() {", *(function.call() for function in functions), "    return 0;\n}", sep="\n")


if __name__ == "__main__":
    main()
