"""Prints a program of random matrix code whose check() compares what it stores with this script's own results.

    random_values.py SEED COUNT

Each function has a few matrices whose sides are three numbers, so that any of them can meet in a product, a
transposition or a reduction. Its loads and stores overlap at random. All values are whole numbers, and a function that
would round one is discarded, so every target must give the same bits.
"""

import operator
import random
import sys
from dataclasses import dataclass

BYTES = {"int8": 1, "uint8": 1, "int32": 4, "bfloat16": 2, "float16": 2, "float": 4}
# The greatest size up to which every whole number is exact. Floats leave room for sums in any order.
EXACT = {"bfloat16": 256, "float16": 2048, "float": 1 << 22}
LAYOUTS = ["matrix_row_major", "matrix_col_major", "matrix_packed"]
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
SIZE = 8192


class RoundsError(Exception):
    """A result would depend on rounding."""


def cast(value, element, source=None):
    if element in EXACT:
        if abs(value) > EXACT[element]:
            raise RoundsError
        return value
    if source in EXACT and abs(value) >= 1 << 31:
        raise RoundsError
    span = 1 << 8 * BYTES[element]
    return value % span if element == "uint8" else (value + span // 2) % span - span // 2


def largest(matrix):
    return max(abs(value) for row in matrix for value in row)


def initial(element):
    spread = 9 if element in EXACT else 256
    return [cast((i * 2654435761 >> 12 & 0xFFFF) % spread - spread // 2, element) for i in range(SIZE)]


@dataclass(frozen=True)
class Type:
    element: str
    rows: int
    cols: int
    use: str

    def __str__(self):
        return f"matrix<{self.element}, {self.rows}, {self.cols}, matrix_{self.use}>"

    def is_valid(self):
        group = 4 // BYTES[self.element]
        if self.use == "acc":
            return self.element in ("int32", "float") and self.cols % 16 == 0
        depth = self.cols if self.use == "a" else self.rows
        return self.element != "int32" and depth % group == 0 and (self.use == "a" or self.cols % 16 == 0)

    def make(self, value):
        return [[cast(value(r, c), self.element) for c in range(self.cols)] for r in range(self.rows)]


class Function:
    """Statements and expressions are pairs of their text and a function that carries them out on a state."""

    def __init__(self, rng):
        self.rng = rng
        self.sides = [rng.choice([1, 2, 3, 4, 7, 16, 20, 32]), rng.choice([16, 32, 48]), rng.choice([4, 12, 16, 32])]
        self.variables = {}
        self.declarations = []
        self.floats = rng.choice(["bfloat16", "float16", "float"])

    def elements(self):
        return ["int8", "uint8", "int32", "float", self.floats]

    def any_type(self, **fixed):
        rng = self.rng
        for _ in range(200):
            parts = {
                "element": rng.choice(self.elements()),
                "rows": rng.choice(self.sides),
                "cols": rng.choice(self.sides),
                "use": rng.choice(["a", "b", "acc", "acc"]),
            }
            if (made := Type(**parts | fixed)).is_valid():
                return made
        raise RoundsError

    def variable(self, kind):
        """A name for a matrix of this type: a local, an element of an array, or one whose address has escaped."""
        rng = self.rng
        known = [name for name, (other, _) in self.variables.items() if other == kind]
        if known and rng.random() < 0.8:
            return rng.choice(known)
        name, choice = f"m{len(self.variables)}", rng.random()
        if choice < 0.8:
            self.declarations.append(f"{kind} {name};")
        elif choice < 0.9:
            self.declarations.append(f"{kind} {name}[2];")
            name += "[1]"
        else:
            self.declarations.append(f"{kind} {name}_[2]; {kind} &{name} = {name}_[zero];")
        self.variables[name] = (kind, None)
        text, run = self.fill(name) if rng.random() < 0.3 else self.transfer("load", name)
        self.declarations.append(text)
        self.variables[name] = (kind, run)
        return name

    def any_variable(self):
        if self.variables and self.rng.random() < 0.8:
            return self.rng.choice(list(self.variables))
        return self.variable(self.any_type())

    def kind(self, name):
        return self.variables[name][0]

    def expression(self, kind, level=0):
        rng, is_float = self.rng, kind.element in EXACT
        if level > 2 or rng.random() < 0.35 + 0.15 * level:
            name = self.variable(kind)
            return name, lambda state: state[name]
        text, first = self.expression(kind, level + 1)
        number = rng.randint(1, 7)
        forms = [
            (f"(-{text})", operator.neg),
            (f"abs({text})", abs),
            (f"({number} - {text})", lambda x: number - x),
            (f"({text} * {number})", lambda x: x * number),
            (f"clamp({text}, -{number}, 9)", lambda x: min(max(x, -number), 9)),
            (f"min({text}, {number})", lambda x: min(x, number)),
        ]
        if is_float:
            forms += [
                (f"floor({text} / 2)", lambda x: x // 2),
                (f"round(exp(min({text}, 1) - 1) - 0.25)", lambda x: int(x >= 1)),
                (f"round(tanh({text}))", lambda x: (x > 0) - (x < 0)),
            ]
        else:
            forms += [
                (f"({text} & 15)", lambda x: x & 15),
                (f"({text} >> 4)", lambda x: x >> 4),
                (f"(({text} & 15) - 8)", lambda x: (x & 15) - 8),
                (f"({text} << 1)", lambda x: x << 1),
                (f"({text} / {number})", lambda x: abs(x) // number * (1 if x > 0 else -1)),
            ]
        if rng.random() < 0.5:
            text, apply = rng.choice(forms)
            return text, lambda state: [[cast(apply(x), kind.element) for x in row] for row in first(state)]
        other, second = self.expression(kind, level + 1)
        symbol, combine = rng.choice([*(OPERATORS | {"max": max} | ({} if is_float else BITWISE)).items()])
        text = f"max({text}, {other})" if symbol == "max" else f"({text} {symbol} {other})"

        def run(state):
            left, right = first(state), second(state)
            return kind.make(lambda r, c: combine(left[r][c], right[r][c]))

        return text, run

    def bounds(self, kind):
        """The height, the width, and the block's row and column."""
        rng = self.rng
        if rng.random() < 0.4:
            return kind.rows + 4, kind.cols + 1, 4, 0
        return rng.randint(0, 40), rng.randint(0, 50), rng.randint(-3, 9), rng.randint(-3, 9)

    def fill(self, name):
        kind, number = self.kind(name), self.rng.choice([0, 0, 3])
        is_checked = self.rng.random() < 0.2
        height, width, row, col = self.bounds(kind) if is_checked else (999, 999, 0, 0)
        value = kind.make(lambda r, c: number * (0 <= row + r < height and 0 <= col + c < width))
        checked = f"matrix_fill_checked({name}, {number}, {height} + zero, {width}, {row}, {col} + zero);"
        return checked if is_checked else f"matrix_fill({name}, {number});", lambda state: state.update({name: value})

    def transfer(self, action, name, computes=0.4):
        rng, kind = self.rng, self.kind(name)
        element = kind.element if rng.random() < 0.8 else rng.choice(self.elements())
        layout = rng.choice([0, 0, 0, 1] + [2] * 4 * (kind.use == "b"))
        group = 4 // BYTES[element] if layout == 2 else 1
        is_checked = rng.random() < 0.3
        height, width, row, col = self.bounds(kind) if is_checked else (kind.rows, kind.cols, 0, 0)
        stride = 0 if action == "load" and rng.random() < 0.3 else 64 * group
        start, step = rng.choice([0, 0, 0, 5, 64, 3000]), rng.choice([0, 0, 16])
        pointer = f"{element}{rng.choice(['s', '_alias'])} + {start} + {step} * turn"
        bounds = f"{height} + zero, {width}, {row}, {col} + zero, " if is_checked else ""
        operand, value = self.expression(kind) if action == "store" and rng.random() < computes else (name, None)
        stride_text = f"{stride}{rng.choice(['', '', ' + zero'])}"
        text = (
            f"matrix_{action}{'_checked' * is_checked}({operand}, {pointer}, {stride_text}, {bounds}{LAYOUTS[layout]});"
        )

        def index(state, r, c):
            r, c = row + r, col + c
            if not (0 <= r < height and 0 <= c < width):
                return None
            line, position = (c, r) if layout == 1 else (r // group, c * group + r % group)
            return start + step * state["turn"] + line * stride + position

        def load(state):
            def at(r, c):
                return 0 if (i := index(state, r, c)) is None else cast(state[element][i], kind.element, element)

            state[name] = kind.make(at)

        def store(state):
            for r, values in enumerate(value(state) if value else state[name]):
                for c, number in enumerate(values):
                    if (i := index(state, r, c)) is not None:
                        state[element][i] = cast(number, element, kind.element)

        return text, load if action == "load" else store

    def assign(self, name=None):
        name = name or self.any_variable()
        kind = self.kind(name)
        text, value = self.expression(kind)
        if self.rng.random() < 0.7:
            return f"{name} = {text};", lambda state: state.update({name: value(state)})
        symbol, combine = self.rng.choice([*OPERATORS.items()])

        def run(state):
            old, new = state[name], value(state)
            state[name] = kind.make(lambda r, c: combine(old[r][c], new[r][c]))

        return f"{name} {symbol}= {text};", run

    def product(self, total=None, name=None, is_plain=False):
        rng = self.rng
        total = total or self.any_type(use="acc")
        pair = [rng.choice(["int8", "uint8"]) if total.element == "int32" else self.floats for _ in range(2)]
        a = self.any_type(use="a", rows=total.rows, element=pair[0])
        b = Type(pair[1], a.cols, total.cols, "b")
        name = name or self.variable(total)
        parts = [self.fill(name)] if rng.random() < 0.4 and not is_plain else []
        for _ in range(rng.choice([1, 1, 2])):
            parts += [self.transfer("load", self.variable(kind)) for kind in (a, b) if rng.random() < 0.7]
            (left_text, left), (right_text, right) = (self.expression(kind, 3 if is_plain else 1) for kind in (a, b))

            def run(state, left=left, right=right):
                old, rows, cols = state[name], left(state), list(zip(*right(state), strict=True))
                cast(a.cols * largest(rows) * largest(cols), total.element)
                state[name] = total.make(lambda r, c: old[r][c] + sum(map(operator.mul, rows[r], cols[c])))

            parts.append((f"matrix_mad({name}, {left_text}, {right_text});", run))
        return sequence(parts)

    def reshape(self):
        rng, source = self.rng, self.kind(self.any_variable())
        text, value = self.expression(source)
        how, reduce = rng.choice([("sum", sum), ("min", min), ("max", max)])
        call, fixed, pick = rng.choice(
            [
                ("convert({}, {})", {"rows": source.rows, "cols": source.cols}, lambda m, r, c: m[r][c]),
                ("transpose({}, {})", {"rows": source.cols, "cols": source.rows}, lambda m, r, c: m[c][r]),
                (
                    f"reduce_rows({{}}, {{}}, matrix_{how})",
                    {"rows": source.rows, "element": source.element},
                    lambda m, r, _: reduce(m[r]),
                ),
                (
                    f"reduce_cols({{}}, {{}}, matrix_{how} + zero)",
                    {"cols": source.cols, "element": source.element},
                    lambda m, _, c: reduce(row[c] for row in m),
                ),
            ]
        )
        kind = self.any_type(**fixed)
        name = self.variable(kind)

        def run(state):
            matrix = value(state)
            state[name] = kind.make(lambda r, c: cast(pick(matrix, r, c), kind.element, source.element))

        return f"matrix_{call.format(name, text)};", run

    def element_loop(self):
        rng, name = self.rng, self.any_variable()
        kind = self.kind(name)
        if kind.rows * kind.cols % 64 != 0:
            return self.assign()
        other = self.variable(self.any_type(rows=kind.rows, cols=kind.cols))
        row, col = f"matrix_row({name}, i)", f"matrix_col({other}, i)"
        term, extra = rng.choice(
            [
                ("1", lambda state, r, c: 1),
                (f"{row} - {col}", lambda state, r, c: r - c),
                (f"(int)int8s[turn + {col}]", lambda state, r, c: state["int8"][state["turn"] + c]),
                (f"(int)floats[3 * {row}]", lambda state, r, c: state["float"][3 * r]),
                (f"(int)float_alias[64 * {row} + {col}]", lambda state, r, c: state["float"][64 * r + c]),
                (f"(int)matrix_get({name}, i)", lambda state, r, c: state[name][r][c]),
            ]
        )
        is_masked, sets_both = rng.random() < 0.25, rng.random() < 0.3
        body = f"const int x = (int)matrix_get({other}, i) + {term}; "
        body += f"{f'if ({col} > {row}) ' * is_masked}matrix_set({name}, i, x); "
        body += f"matrix_set({other}, i, (int)matrix_get({name}, i) >> 1); " * sets_both

        def run(state):
            old = state[name]
            state[name] = new = kind.make(
                lambda r, c: (
                    old[r][c] if is_masked and c <= r else cast(state[other][r][c] + extra(state, r, c), "int32")
                )
            )
            if sets_both:
                state[other] = self.kind(other).make(lambda r, c: new[r][c] >> 1)

        return f"for (uniform int i = 0; i < matrix_length({name}); ++i) {{ {body}}}", run

    def poke(self):
        element, index = self.rng.choice(self.elements()), self.rng.choice([0, 5, 65])
        return f"{element}_alias[{index}] = ({element})2;", lambda state: state[element].__setitem__(index, 2)

    def block(self, level):
        rng, parts = self.rng, []
        for _ in range(rng.randint(2, 6 - 2 * level)):
            if level < 2 and rng.random() < 0.25:
                parts.append(self.loop(self.product() if rng.random() < 0.3 else self.block(level + 1)))
                continue
            makers = {
                self.assign: 4,
                self.product: 4,
                self.layer: 2,
                self.reshape: 4,
                self.element_loop: 2,
                self.poke: 1,
                lambda: self.transfer("load", self.any_variable()): 2,
                lambda: self.transfer("store", self.any_variable()): 3,
            }
            parts.append(rng.choices(list(makers), list(makers.values()))[0]())
        return sequence(parts)

    def loop(self, statement):
        count = self.rng.choice([0, 1, 2, 3])
        text, body = statement

        def run(state):
            outer = state["turn"]
            for state["turn"] in range(count):
                body(state)
            state["turn"] = outer

        return f"for (uniform int turn = 0; turn < {count} + zero; ++turn) {{\n{text}\n}}", run

    def layer(self):
        """A loop that only adds products of what it loads, and then some work on their sum; perhaps in a loop."""
        rng = self.rng
        total = self.any_type(use="acc", rows=max(self.sides), element=rng.choice(["int32", "int32", "float"]))
        name = self.variable(total)
        parts = [self.loop(self.product(total, name, is_plain=True))]
        if rng.random() < 0.4:
            return self.loop(sequence([self.fill(name), *parts, self.transfer("store", name, computes=1)]))
        for _ in range(rng.randint(1, 3)):
            parts.append(self.assign(name) if rng.random() < 0.5 else self.transfer("store", name))
        return sequence(parts)

    def generate(self, number):
        """Returns the function's text, and the digest of memory after it."""
        parts = [self.block(0)]
        names = list(self.variables)
        parts += [self.transfer("store", name) for name in self.rng.sample(names, (len(names) + 1) // 2)]
        text, body = sequence(parts)
        state = {element: initial(element) for element in BYTES} | {"turn": 0}
        for _, start in self.variables.values():
            start(state)
        body(state)
        digest = 0
        for element in BYTES:
            for value in state[element]:
                digest = (digest * 31 + value) % (1 << 32)
        aliases = [f"uniform {element} *uniform {element}_alias = {element}s + zero;" for element in BYTES]
        lines = [f"static noinline void run{number}(uniform int zero) {{", "const uniform int turn = 0;", *aliases]
        return "\n".join([*lines, *self.declarations, text, "}"]), digest


def sequence(parts):
    def run(state):
        for _, part in parts:
            part(state)

    return "\n".join(text for text, _ in parts), run


def main():
    seed, count = map(int, sys.argv[1:])
    print('#include <matrix.isph>\nextern "C" uniform int opaque(uniform int value);')
    print(*(f"static uniform {element} {element}s[{SIZE}];" for element in BYTES), sep="\n")
    print(f"static noinline void reset() {{ foreach (i = 0 ... {SIZE}) {{")
    for element in BYTES:
        spread = 9 if element in EXACT else 256
        print(f"{element}s[i] = ({element})((int)((uint32)i * 2654435761u >> 12 & 0xffff) % {spread} - {spread // 2});")
    print("} }\nstatic noinline uniform uint32 digest() { uniform uint32 all = 0;")
    for element in BYTES:
        print(f"for (uniform int i = 0; i < {SIZE}; ++i) all = all * 31u + (uniform int){element}s[i];")
    print("return all; }")
    checks = []
    for number in range(seed * 1000, seed * 1000 + count):
        rng = random.Random(number)
        while True:
            try:
                text, digest = Function(rng).generate(number)
                break
            except RoundsError:
                continue
        print(text)
        checks.append(f"reset(); run{number}(opaque(0)); if (digest() != {digest}u) return {number + 1};")
    print("export uniform int check() {", *checks, "return 0; }", sep="\n")


if __name__ == "__main__":
    main()
