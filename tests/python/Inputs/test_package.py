"""Calls kernels from Python in every way that the manual describes, and in the ways that it refuses."""

import array
import ctypes
import doctest
import enum
import gc
import inspect
import pickle
import tempfile
import threading
import unittest
from pathlib import Path

import numpy as np
import weft

SCALE = """
export uniform float scale(uniform float values[], uniform int count, uniform float factor) {
    float sum = 0;
    foreach (i = 0 ... count) {
        values[i] *= factor;
        sum += values[i];
    }
    return reduce_add(sum);
}
export uniform float first(const uniform float values[]) { return values ? values[0] : -1; }
"""


class Tensor:
    """Has DLPack and no buffer, as PyTorch's tensors do."""

    def __init__(self, values):
        self.values = values

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)


def identity(spelling):
    return weft.compile(f"export uniform {spelling} same(uniform {spelling} x) {{ return x; }}").same


class Compiling(unittest.TestCase):
    def test_docstring(self):
        result = doctest.testmod(weft)
        self.assertTrue(result.attempted and not result.failed)

    def test_files_macros_and_headers(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "disk.isph").write_text("#define DISK 100")
            Path(folder, "other.ispc").write_text(
                '#include "memory.isph"\nuniform int other() { return 100 * MEMORY; }'
            )
            kernels = weft.compile(
                """#include <disk.isph>
                #include "memory.isph"
                uniform int other();
                export uniform int sum() { return WIDTH + ON + BARE + DISK + MEMORY + other(); }""",
                Path(folder, "other.ispc"),
                defines={"WIDTH": 64, "ON": True, "BARE": None},
                include_dirs=[Path(folder)],
                headers={"memory.isph": "#define MEMORY 10"},
                target="sse2-i32x8",
            )
        self.assertEqual((kernels.sum(), kernels.programCount), (1176, 8))

    def test_errors(self):
        with self.assertRaisesRegex(weft.CompileError, r"<source>:2:18: error: .*'y'.*\n.*return y") as caught:
            weft.compile("\nint f() { return y; }")
        self.assertEqual(caught.exception.diagnostics[0][2:5], ("<source>", 2, 18))
        self.assertEqual(str(pickle.loads(pickle.dumps(caught.exception))), str(caught.exception))
        self.assertRaisesRegex(weft.CompileError, "cannot read", weft.compile, Path("absent.ispc"))
        self.assertRaisesRegex(weft.CompileError, "unknown option", weft.compile, "", options=["--fast"])
        self.assertRaisesRegex(ValueError, "pathlib.Path", weft.compile, "kernel.ispc")
        self.assertRaisesRegex(TypeError, "not bytes", weft.compile, b"int x;")
        self.assertRaisesRegex(ValueError, "null character", weft.compile, "int x;\0int y;")
        self.assertRaisesRegex(TypeError, "'options'", weft.compile, "", options="-O0")
        self.assertRaisesRegex(TypeError, "'f'", weft.compile, "", symbols={"f": print})

    def test_warnings(self):
        with self.assertWarnsRegex(weft.PerformanceWarning, "<source>:1") as caught:
            weft.compile("export void f(uniform int a[]) { a[programIndex] = a[a[programIndex]]; }")
        self.assertEqual(caught.filename, __file__)

    def test_signature(self):
        scale = weft.compile(SCALE).scale
        self.assertRegex(scale.__doc__, r"^uniform float scale\(uniform float \*.*values, uniform int32 count, ")
        self.assertEqual(str(inspect.signature(scale)), "(values, count, factor)")

    def test_a_function_keeps_its_code_and_symbols(self):
        variable = ctypes.c_int(30)
        kernel = weft.compile(
            """extern "C" uniform int twice(uniform int x); extern uniform int base;
            export uniform int run() { return twice(6) + base; }""",
            symbols={
                "twice": ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(lambda x: 2 * x),
                "base": ctypes.pointer(variable),
            },
        ).run
        gc.collect()
        self.assertEqual(kernel(), 42)

    def test_code_is_unloaded(self):
        def is_mapped(address):
            spans = (line.split()[0].split("-") for line in Path("/proc/self/maps").read_text().splitlines())
            return any(int(start, 16) <= address < int(end, 16) for start, end in spans)

        kernels = weft.compile("uniform int x; export uniform int *uniform where() { return &x; }")
        address = kernels.where().value
        self.assertTrue(is_mapped(address))
        del kernels
        self.assertFalse(is_mapped(address))

    def test_the_gil_is_released(self):
        kernels = weft.compile("""export uniform bool wait(uniform int flags[]) {
            flags[0] = 1;
            for (uniform int i = 0; i < 1000000000; ++i)
                if (atomic_add_global(&flags[1], 0)) return true;
            return false;
        }""")
        flags = np.zeros(2, np.int32)

        def answer():
            while not flags[0]:
                pass
            flags[1] = 1

        thread = threading.Thread(target=answer)
        thread.start()
        self.assertTrue(kernels.wait(flags))
        thread.join()


class Numbers(unittest.TestCase):
    def test_integers_must_fit(self):
        for name in ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"):
            same, limits = identity(name), np.iinfo(name)
            for value in (limits.min, limits.max, np.dtype(name).type(5)):
                self.assertEqual(same(value), value)
            for value in (limits.min - 1, limits.max + 1, 2**200):
                self.assertRaisesRegex(ValueError, f"'x' must be from {limits.min} to {limits.max}, not", same, value)
            self.assertRaisesRegex(TypeError, "'x' must be an integer, not float", same, 1.0)

    def test_bools(self):
        same = identity("bool")
        self.assertEqual([same(True), same(0), same(np.True_)], [True, False, True])
        self.assertRaises(ValueError, same, 2)
        self.assertRaises(TypeError, same, "yes")

    def test_floats(self):
        for name, rounded in (("float16", np.float16), ("float", np.float32), ("double", np.float64)):
            same = identity(name)
            self.assertEqual([same(0.1), same(3), same(np.float32(-1))], [float(rounded(0.1)), 3, -1])
            self.assertRaisesRegex(TypeError, "'x' must be a real number, not str", same, "1")
            self.assertRaisesRegex(ValueError, "'x'", same, 10**400)

    def test_bfloat16(self):
        kernels = weft.compile("""#include <bfloat16.isph>
            export uniform bfloat16 swap(uniform bfloat16 a[], uniform bfloat16 x) {
                uniform bfloat16 old = a[0];
                a[0] = x;
                return old;
            }""")
        bits = np.array([0x4040], np.uint16)
        self.assertEqual((kernels.swap(bits, 1 + 3 / 256), bits[0]), (3, 0x3F82))

    def test_more_arguments_than_registers(self):
        parameters = ", ".join(f"uniform {('int8', 'double', 'int64', 'float')[i % 4]} p{i}" for i in range(40))
        terms = " + ".join(f"{i}.0d * p{i}" for i in range(40))
        kernel = weft.compile(f"export uniform double f({parameters}) {{ return {terms}; }}").f
        self.assertEqual(kernel(*range(0, -40, -1)), -sum(i * i for i in range(40)))

    def test_default_arguments(self):
        kernels = weft.compile("""
            struct Range { float low, high; };
            enum Mode { Add, Subtract };
            constexpr uniform int twice(uniform int x) { return 2 * x; }
            uniform int table[2] = {100, 200};
            export uniform double mix(uniform int a, uniform int b = -3, uniform double c = 0.5d, uniform bool d = true,
                                      uniform Mode mode = Subtract, uniform int *uniform extra = NULL) {
                return c + a + (mode == Add ? b : -b) + (d ? 10 : 0) + (extra ? *extra : 0);
            }
            export uniform float span(uniform Range range = {1, 4}, const uniform int *uniform p = &table[1],
                                      uniform int n = twice(4), uniform float limit = floatbits(0x7f800000)) {
                return min(range.high - range.low + *p + n, limit);
            }
            export uniform int late(uniform int a = 1, uniform int b = table[0]) { return a + b; }""")
        self.assertEqual(kernels.mix(1), 14.5)
        self.assertEqual(kernels.mix(1, 2, d=False, extra=np.array([20], np.int32)), 19.5)
        self.assertEqual((kernels.span(), kernels.span(n=0), kernels.late(b=5)), (211, 203, 6))
        self.assertRaisesRegex(TypeError, "'a' is missing", kernels.mix)
        self.assertRaisesRegex(TypeError, "'b' is missing", kernels.late)
        self.assertEqual(str(inspect.signature(kernels.mix)), "(a, b=-3, c=0.5, d=True, mode=1, extra=None)")
        self.assertEqual(str(inspect.signature(kernels.span)), "(range=Ellipsis, p=Ellipsis, n=8, limit=Ellipsis)")
        self.assertEqual(str(inspect.signature(kernels.late)), "(a, b)")

    def test_keywords(self):
        scale, values = weft.compile(SCALE).scale, np.ones(2, np.float32)
        self.assertEqual(scale(values, factor=3, count=2), 6)
        self.assertRaisesRegex(TypeError, "'factor' is missing", scale, values, 2)
        self.assertRaisesRegex(TypeError, "'count' was given twice", scale, values, 2, 1, count=2)
        self.assertRaisesRegex(TypeError, "no parameter 'gain'", scale, values, 2, gain=2)
        self.assertRaisesRegex(TypeError, "takes 3 arguments, but was given 4", scale, values, 2, 1, 1)


class Arrays(unittest.TestCase):
    kernels = weft.compile(SCALE)

    def test_no_copy(self):
        for wrap in (lambda values: values, Tensor, memoryview):
            values = np.arange(12, dtype=np.float32).reshape(3, 4)
            self.assertEqual(self.kernels.scale(wrap(values[1:]), 8, 2), 120)
            self.assertEqual(values[:, 3].tolist(), [3, 14, 22])
        self.assertEqual(self.kernels.scale(array.array("f", [1, 2]), 2, 2), 6)
        self.assertEqual(self.kernels.scale((ctypes.c_float * 2)(1, 2), 2, 2), 6)
        self.assertEqual(self.kernels.scale(np.empty(0, np.float32), 0, 2), 0)
        self.assertEqual(self.kernels.first(None), -1)

    def test_refusals(self):
        square = np.ones((4, 4), np.float32)
        for wrap in (lambda values: values, Tensor):
            for error, message, values in (
                (TypeError, "of float32, not of float64", np.ones(4)),
                (TypeError, "of float32, not of int32", np.ones(4, np.int32)),
                (TypeError, "of float32, not", np.ones(4, np.complex64)),
                (ValueError, "strided", square[:, 0]),
                (ValueError, "strided", square.T),
                (ValueError, "strided", square[0, ::-1]),
                (ValueError, "read-?only", np.frombuffer(bytes(16), np.float32)),
                (ValueError, "aligned to 4", np.frombuffer(bytearray(17), np.float32, offset=1)),
            ):
                self.assertRaisesRegex(error, f"'values' .*{message}", self.kernels.scale, wrap(values), 1, 1)
        self.assertRaisesRegex(TypeError, "'values' .* not of >f4", self.kernels.scale, np.ones(4, ">f4"), 1, 1)
        self.assertRaisesRegex(TypeError, "'values' must be an array, not list", self.kernels.scale, [1.0], 1, 1)
        self.assertRaisesRegex(TypeError, "'values' must be an array, not int", self.kernels.scale, 64, 1, 1)

    def test_const_takes_read_only(self):
        self.assertEqual(self.kernels.first(np.frombuffer(np.float32(5).tobytes(), np.float32)), 5)

    def test_a_refused_call_releases_its_arrays(self):
        values = array.array("f", [1])
        self.assertRaises(TypeError, self.kernels.scale, values, None, 1)
        values.append(2)

    def test_references(self):
        add = weft.compile("export void add(uniform int &sum, const uniform int &term) { sum += term; }").add
        total = ctypes.c_int(1)
        add(total, 2)
        add(total, np.array([4], np.int32))
        add(total, np.int64(8))
        self.assertEqual(total.value, 15)
        self.assertRaisesRegex(TypeError, "'sum'", add, 1, 2)
        self.assertRaisesRegex(TypeError, "'sum'", add, None, 2)
        self.assertRaisesRegex(ValueError, "'sum' is too small", add, np.empty(0, np.int32), 2)

    def test_addresses(self):
        kernels = weft.compile("""
            export void *uniform make() { uniform int *uniform p = uniform new uniform int; *p = 9; return p; }
            export uniform int peek(const void *uniform p) { return *(const uniform int *uniform)p; }
            export void drop(uniform int *uniform p) { delete p; }
            export void *uniform nothing() { return NULL; }""")
        handle = kernels.make()
        self.assertEqual([kernels.peek(handle), kernels.peek(b"\7\0\0\0"), kernels.nothing()], [9, 7, None])
        kernels.drop(handle)

    def test_short_vectors(self):
        dot = weft.compile("""export uniform float dot(const uniform float<3> v[], const uniform float<3> &w) {
            return v[1].x * w.x + v[1].y * w.y + v[1].z * w.z;
        }""").dot
        self.assertEqual(dot(np.arange(8, dtype=np.float32).reshape(2, 4), (1, 2, 3)), 32)
        self.assertRaisesRegex(ValueError, "'v' must have 4", dot, np.ones((4, 3), np.float32), (1, 2, 3))
        self.assertRaisesRegex(ValueError, "'w' .* 3 values, not of 2", dot, None, (1, 2))


class Types(unittest.TestCase):
    kernels = weft.compile("""
        enum Shape { Disc = 2, Ring };
        struct Point { float x, y; };
        struct Body { int8 tag; Point at; double mass; int16 cells[2][3]; Shape shape; Body *next; };
        export struct Spare { float<3> one; float<3> two[2]; };
        export uniform double total(const uniform Body bodies[], uniform int count) {
            uniform double sum = 0;
            for (uniform int i = 0; i < count; ++i) sum += bodies[i].mass * bodies[i].at.y + bodies[i].cells[1][2];
            return sum;
        }
        export uniform Point flip(uniform Point p) { uniform Point q = {p.y, p.x}; return q; }
        export uniform Body grow(uniform Body body) { body.mass *= body.tag; return body; }
        export uniform Shape after(uniform Shape shape) { return (uniform Shape)(shape + 1); }""")

    def test_dtypes(self):
        point = np.dtype([("x", "f4"), ("y", "f4")], align=True)
        fields = [
            ("tag", "i1"),
            ("at", point),
            ("mass", "f8"),
            ("cells", "i2", (2, 3)),
            ("shape", "u4"),
            ("next", "u8"),
        ]
        self.assertEqual(self.kernels.Body, np.dtype(fields, align=True))
        spare = np.zeros(1, self.kernels.Spare)[0]
        self.assertEqual((spare.itemsize, spare["one"].shape, spare["two"].shape), (48, (3,), (2, 4)))

        bodies = np.zeros(3, np.dtype(fields, align=True))
        bodies["mass"], bodies["at"]["y"], bodies["cells"][:, 1, 2] = [1, 2, 3], 10, 1
        self.assertEqual(self.kernels.total(bodies, 3), 63)
        for wrong in (np.zeros(3, fields), np.zeros(3, point), np.zeros(48, np.uint8), bytes(48)):
            self.assertRaisesRegex(
                TypeError, "'bodies' must be an array of the dtype 'Body'", self.kernels.total, wrong, 1
            )

    def test_by_value(self):
        flipped = self.kernels.flip((1, 2))
        self.assertEqual((flipped["x"], self.kernels.flip(flipped).item()), (2, (1, 2)))
        body = (3, flipped, 1.5, np.ones((2, 3), int), self.kernels.Shape.Ring, 0)
        self.assertEqual(self.kernels.grow(self.kernels.grow(body))["mass"], 13.5)
        self.assertRaisesRegex(
            ValueError, "'body' has a member 'tag' that must be", self.kernels.grow, (300, *body[1:])
        )
        self.assertRaisesRegex(TypeError, "'p' .* dtype 'Point'", self.kernels.flip, np.zeros(1, "i4,i4")[0])

    def test_unions(self):
        kernels = weft.compile("""
            union Word { float number; uint32 bits; };
            struct Tagged { int8 tag; union { double wide; struct { int16 low, high; }; }; };
            export uniform Word negate(uniform Word word) { word.bits ^= 0x80000000; return word; }
            export uniform int16 high(const uniform Tagged items[]) { return items[1].tag + items[1].high; }""")
        self.assertEqual(kernels.negate(kernels.negate((1,)))["bits"], 0x3F800000)
        items = np.zeros(2, kernels.Tagged)
        self.assertEqual(items.dtype.names, ("tag", "wide", "low", "high"))
        items["tag"], items["high"] = 1, 20
        self.assertEqual((kernels.high(items), items["wide"].view(np.int64)[0]), (21, 20 << 16))

    def test_bit_fields_and_packing(self):
        kernels = weft.compile("""
            struct Pixel { uint16 r : 5, g : 6, : 1; int16 b : 4; uint8 alpha; };
            #pragma pack(1)
            struct Sample { uint8 channel; double value; };
            export uniform Pixel dim(uniform Pixel p) { p.g = p.g / 2 + p.b; return p; }
            export uniform double last(const uniform Sample s[], uniform Sample more) {
                return s[2].value + more.value;
            }""")
        self.assertEqual(kernels.dim((31, 40, -8, 7)).item(), (31 | 12 << 5 | 8 << 12, 7))
        self.assertEqual(kernels.Pixel.names, ("r:5,g:6,b:4", "alpha"))
        self.assertRaisesRegex(ValueError, "member 'b' that must be from -8 to 7", kernels.dim, (0, 0, 8, 0))
        self.assertEqual(kernels.Sample, np.dtype([("channel", "u1"), ("value", "f8")]))
        self.assertEqual(kernels.last(np.array([(0, 1), (0, 2), (0, 3)], kernels.Sample), (0, 0.5)), 3.5)

    def test_templates_and_lanes(self):
        kernels = weft.compile(
            """
            template <typename T, int N> struct Stack { T items[N]; int size; };
            struct Point { float x, y; };
            union Mixed { double wide; int8 narrow; };
            export uniform float top(const uniform Stack<float, 3> &s) { return s.items[s.size - 1]; }
            export uniform float at(const soa<8> Point blocks[], uniform int i) { return blocks[i].y; }
            export void number(varying Point *uniform p, varying Mixed *uniform m) {
                p->y = programIndex;
                m->narrow = 3;
            }""",
            target="sse2-i32x4",
            options=["--wno-perf"],
        )
        self.assertEqual(kernels.top(np.array(([1, 2, 3], 2), kernels.Stack_float_3)), 2)
        blocks = np.zeros(2, kernels.Point_SOA8)
        blocks["y"][1, 2] = 5
        self.assertEqual(kernels.at(blocks, 10), 5)
        points, mixed = np.zeros(1, kernels.v4_varying_Point), np.zeros(4, kernels.Mixed)
        kernels.number(points, mixed)
        self.assertEqual((points["y"].tolist(), mixed["narrow"].tolist()), ([[0, 1, 2, 3]], [3] * 4))

    def test_typed_enums(self):
        kernels = weft.compile("""
            enum Small : int8 { Low = -128, High = 127 };
            enum Large : uint64 { Top = 0xFFFFFFFFFFFFFFFFull };
            export uniform Small flip(uniform Small s[], uniform Small t) { return s[0] == t ? Low : High; }
            export uniform Large same(uniform Large x) { return x; }""")
        self.assertEqual([*kernels.Small, *kernels.Large], [-128, 127, 2**64 - 1])
        self.assertIs(kernels.flip(np.array([-128], np.int8), kernels.Small.Low), kernels.Small.Low)
        self.assertIs(kernels.same(kernels.Large.Top), kernels.Large.Top)
        self.assertRaisesRegex(ValueError, "'t' must be from -128 to 127", kernels.flip, None, 128)

    def test_enums(self):
        shape = self.kernels.Shape
        self.assertTrue(issubclass(shape, enum.IntEnum))
        self.assertIs(self.kernels.after(shape.Disc), shape.Ring)
        self.assertEqual(self.kernels.after(3), 4)


if __name__ == "__main__":
    unittest.main()
