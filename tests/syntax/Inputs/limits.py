"""Compiles programs at and past each limit of docs/limits.md under a 4 GB memory cap, and prints what happened."""

import resource
import subprocess
import sys
from pathlib import Path

weft, folder = sys.argv[1], Path(sys.argv[2])


def function(body):
    return "uniform int f(uniform int x) {\n" + body + "\nreturn x;\n}\n"


def nested(opening, inner, closing, count):
    return opening * count + inner + closing * count


def doubling(first, count):
    return f"#define M0 {first}\n" + "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(count))


def else_ifs(count):
    return function("".join(f"if (x == {i}) x = {i % 7};\nelse " for i in range(count)) + "x = 0;")


def template_chain(count):
    return (
        "template <int N> uniform int f() { return f<N - 1>() + 1; }\ntemplate <> uniform int f<0>() { return 0; }\n"
        f"uniform int g() {{ return f<{count}>(); }}\n"
    )


def includes(count, times=1):
    for i in range(count):
        (folder / f"{count}-{i}.isph").write_text(f'#include "{count}-{i + 1}.isph"\n' * times if i + 1 < count else "")
    return f'#include "{count}-0.isph"\n'


def struct_chain(count):
    structs = "struct S0 { int a; };\n" + "".join(f"struct S{i + 1} {{ S{i} a; }};\n" for i in range(count))
    return structs + f"void f(S{count} &a, uniform S{count} &b) {{ a = b; }}\n"


def typedef_chain(count):
    return (
        "typedef int T0;\n" + "".join(f"typedef T{i} *T{i + 1};\n" for i in range(count)) + f"void f(T{count} a) {{}}\n"
    )


def members(count):
    return "struct S {\n" + "".join(f"int m{i};\n" for i in range(count)) + "};\nuniform S s;\n"


def unrolled(count):
    return function(f"#pragma unroll {count}\nfor (uniform int i = 0; i < 100; ++i) x = x * x + i;")


folder.mkdir(parents=True, exist_ok=True)
PROGRAMS = {
    "parentheses": function("x = " + nested("(x + ", "1", ")", 1000) + ";"),
    "blocks": function(nested("if (x) {\n", "x = 1;", "}\n", 1000)),
    "sum": function("x = x" + "\n+ x" * 9000 + ";"),
    "else-if": else_ifs(3000),
    "table": "const uniform int table[] = {" + "".join(f"{i % 1000},\n" for i in range(1_000_000)) + "};\n",
    "macros": doubling("1,", 16) + "uniform int table[] = {M16};\n",
    "templates": template_chain(200),
    "includes": includes(190),
    "longest vector": "void f(uniform float<4096> &v) { v[4095] = 1; }\n",
    "widest soa": "struct P { float x, y; };\nvoid f(soa<4096> P *uniform p, int i) { p[i].y = 1; }\n",
    "largest object": "extern uniform int8 all[1ll << 46];\nuniform int8 f(uniform int64 i) { return all[i]; }\n",
    "largest alignment": "extern __attribute__((aligned(1 << 29))) uniform int x;\nuniform int f() { return x; }\n",
    "most members": members(65_536),
    "most unrolling": unrolled(65_536),
    "too many parentheses": function("x = " + "(\n" * 1_000_000),
    "too many blocks": function("{\n" * 1_000_000),
    "too long a sum": function("x = x" + "\n+ x" * 1_000_000 + ";"),
    "too many else-ifs": else_ifs(20_000),
    "too many signs": function("x = " + "-\n" * 200_000 + "x;"),
    "too many stars": "int " + "*\n" * 100_000 + "p;",
    "too long a condition": "#if " + nested("(", "1", ")", 1_000_000) + "\n#endif\n",
    "macro that gives nothing": doubling("", 60) + "M60\n",
    "argument that grows": "#define F(x) " + "x " * 1000 + "\n" + nested("F(", ";", ")", 8),
    "token that grows": "#define G(x) x##x\n#define F(x) G(x)\nint " + nested("F(", "a", ")", 60) + ";",
    "too many includes": includes(300),
    "includes that double": includes(60, times=2),
    "too many templates": template_chain(100_000),
    "too deep a struct": struct_chain(20_000),
    "too deep a pointer": typedef_chain(20_000),
    "too large a global": "uniform int big[1 << 30] = {1};\n",
    "too large a type": "double big[1ll << 40][1ll << 40];\n",
    "too large a local": function("uniform int big[1 << 30];\nbig[x] = 1;"),
    "too large an object": "uniform int16 all[(1ll << 45) + 1];\n",
    "too long a vector": "float<4097> v;\n",
    "too wide an soa": "struct P { float x; };\nsoa<8192> P p[1];\n",
    "too large an alignment": "__attribute__((aligned(1 << 30))) uniform int x;\n",
    "too many members": members(65_537),
    "too much unrolling": unrolled(65_537),
}

resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
for name, text in PROGRAMS.items():
    (folder / "input.ispc").write_text(text)
    command = [weft, "input.ispc", "--target=sse2-i32x4", "--error-limit=1", "-o", "output.o"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False, timeout=600)
    errors = [line for line in result.stderr.splitlines() if "error:" in line]
    print(f"{name}: status {result.returncode}", *errors[:1], flush=True)
