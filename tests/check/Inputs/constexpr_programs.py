"""Prints a program of random `constexpr` functions: constexpr_programs.py SEED COUNT.

Its check() calls each at compile time, and at run time with uniform and with varying arguments. It returns the number
of the first function whose results differ. Compile it with --wrap-signed-int and --opt=disable-fma.
"""

import random
import sys

INTEGERS = {f"{sign}int{bits}": bits for sign in ("", "u") for bits in (8, 16, 32, 64)}
REALS = ["float", "double"]
PRELUDE = """extern "C" uniform int opaque(uniform int value);
struct Fields { int8 small : 3; uint32 middle : 17; int64 large : 41; };
union Bytes { uint64 whole; int16 quarters[4]; uint8 bytes[8]; };
template <typename T> constexpr void mix(T &into, T value) { into = into * 31 + value; }"""


class Function:
    """A template whose T is a uint64 of the variability under test, and so is everything that `auto` takes from it."""

    def __init__(self, number):
        self.number = number
        self.integers = ["a", "b"]
        self.reals = []
        self.count = 0

    def index(self, length):
        return f"(int)({self.integer(1)} & {length - 1})"

    def place(self):
        return rng.choice(
            [
                lambda: rng.choice(self.integers),
                lambda: rng.choice(self.integers),
                lambda: f"cells[(int)({rng.choice(self.integers)} & 3)]",
                lambda: f"fields.{rng.choice(['small', 'middle', 'large'])}",
                lambda: f"bytes.{rng.choice(['whole', 'quarters[1]', 'bytes[(int)(a & 7)]'])}",
                lambda: f"vector.{rng.choice('xyz')}",
            ]
        )()

    def integer(self, depth):
        if depth == 0:
            return self.place()
        kind, bits = rng.choice(list(INTEGERS.items()))
        left, right = (f"({kind}){self.integer(depth - 1)}" for _ in range(2))
        wide = f"({rng.choice(['int32', 'uint32', 'int64', 'uint64'])}){left}"
        text = rng.choice(
            [
                lambda: f"{left} {rng.choice('+-*&|^')} {right}",
                lambda: f"{left} {rng.choice('+-*&|^')} {self.integer(depth - 1)}",
                lambda: f"{left} {rng.choice('+*^')} {rng.getrandbits(rng.choice([4, 16, 31, 63]))}",
                lambda: f"{left} {rng.choice('/%')} ({kind})({right} & 63 | 1)",
                lambda: f"{left} {rng.choice(['<<', '>>'])} ({right} & {bits - 1})",
                lambda: f"{rng.choice('-~')}{left}",
                lambda: f"{self.condition(depth - 1)} ? {left} : {right}",
                lambda: f"{rng.choice(['min', 'max'])}({left}, {right})",
                lambda: f"clamp({left}, ({kind})({right} & 7), ({kind})(a & 15 | 64))",
                lambda: f"abs(({kind.removeprefix('u')}){left})",
                lambda: f"{rng.choice(['popcnt', 'count_leading_zeros', 'count_trailing_zeros'])}({wide})",
                lambda: f"(int){self.real(depth - 1)}",
                lambda: f"intbits({self.real(depth - 1)} + 0.0)",
            ]
        )()
        return f"({text})"

    def real(self, depth):
        """One that is finite, and within the range of an int."""
        kind = rng.choice(REALS)
        if depth == 0:
            return rng.choice(self.reals) if self.reals and rng.random() < 0.7 else f"(({kind})(int16){self.place()})"
        left, right = (f"({kind}){self.real(depth - 1)}" for _ in range(2))
        text = rng.choice(
            [
                f"{left} {rng.choice('+-*')} {right}",
                f"{left} / (abs({right}) + 0.3)",
                f"({kind}){self.integer(depth - 1)} / 7",
            ]
        )
        return f"clamp({text}, ({kind})(a & 0) - 1e6, ({kind})(a & 0) + 1e6)"

    def condition(self, depth):
        operand = self.real if rng.random() < 0.3 else self.integer
        test = f"{operand(depth)} {rng.choice(['<', '<=', '==', '!=', '>', '>='])} {operand(depth)}"
        return f"({test} {rng.choice(['&&', '||'])} !({self.place()} & 2))" if rng.random() < 0.3 else f"({test})"

    def block(self, depth, is_in_loop):
        integers, reals = list(self.integers), list(self.reals)
        statements = [self.statement(depth, is_in_loop) for _ in range(rng.randint(2, 4))]
        statements += [f"mix(hash, (T){name});" for name in self.integers[len(integers) :]]
        self.integers, self.reals = integers, reals
        return "{\n" + "\n".join(statements) + "\n}"

    def statement(self, depth, is_in_loop):
        self.count += 1
        name = f"v{self.count}"
        kind = rng.randrange(11 if depth else 6)
        if kind == 0:
            text = f"auto {name} = ({rng.choice(list(INTEGERS))}){self.integer(2)};"
            self.integers.append(name)
            return text
        if kind == 1:
            text = f"auto {name} = {self.real(2)};"
            self.reals.append(name)
            return text
        if kind == 2:
            return f"{self.place()} {rng.choice(['', '+', '-', '*', '^', '|'])}= {self.integer(2)};"
        if kind == 3:
            return f"mix(hash, (T){self.place()}{rng.choice(['++', '--'])});"
        if kind == 4:
            return f"vector.{rng.choice(['xy', 'zx', 'yz'])} += vector.zy * (int16){self.integer(1)};"
        if kind == 5:
            jump = rng.choice(["break;", "continue;"]) if is_in_loop else "return hash;"
            return f"if ({self.condition(1)} && (hash & 3) == 1) {jump}"
        if kind in (6, 7):
            return (
                f"if {self.condition(1)} {self.block(depth - 1, is_in_loop)} else {self.block(depth - 1, is_in_loop)}"
            )
        if kind == 8:
            return f"for (auto {name} = {self.index(4)}; {name} < 5; ++{name}) {self.block(depth - 1, True)}"
        if kind == 9:
            return f"auto {name} = {self.index(4)};\ndo {self.block(depth - 1, True)} while (--{name} > 0);"
        arms = [
            f"{label}: {self.block(0, False)} {rng.choice(['break;', ''])}" for label in ("case 2", "default", "case 0")
        ]
        return f"switch ({self.index(4)}) {{ {' '.join(arms)} }}"

    def text(self):
        return f"""template <typename T> constexpr T f{self.number}(T a, T b) {{
T hash = b, cells[4] = {{a, 1, b}};
auto fields = Fields{{a, b, a * b}};
auto bytes = Bytes{{a * b}};
auto vector = int16<3>{{a, b, 3}};
{self.block(2, False)}
{self.block(1, False)}
return hash + a + b + cells[0] + cells[3] + fields.small + fields.middle + fields.large + bytes.whole + vector.y;
}}"""


def calls(number):
    pairs = [(rng.getrandbits(64), rng.getrandbits(rng.choice([3, 20, 64]))) for _ in range(4)]
    results = ", ".join(f"f{number}({a}ull, {b}ull)" for a, b in pairs)
    firsts, seconds = (", ".join(f"{pair[which]}ull" for pair in pairs) for which in range(2))
    return f"""static noinline uniform bool agrees{number}(uniform int one) {{
constexpr uniform uint64 a[] = {{{firsts}}}, b[] = {{{seconds}}}, results[] = {{{results}}};
const int lane = programIndex * one & 3;
return f{number}(a[one], b[one]) == results[one] && all(f{number}(a[lane], b[lane]) == results[lane]);
}}"""


rng = random.Random(int(sys.argv[1]))
numbers = range(1, int(sys.argv[2]) + 1)
print(PRELUDE)
for number in numbers:
    print(Function(number).text(), calls(number), sep="\n")
print("export uniform int check() {")
for number in numbers:
    print(f"if (!agrees{number}(opaque(1))) return {number};")
print("return 0;\n}")
