"""Asks the server for each of its features. Usage: features.py WEFT [TEST...]

In a test's text, `$` marks the cursor.
"""

import json
import re
import sys
import tempfile
import unittest
from pathlib import Path

from client import Client, ServerError, position_of, whole

WEFT = sys.argv.pop(1)
ROOT = Path(__file__).parents[3]

SHAPES = """#pragma once
#define LIMIT(x) min(x, 4)
struct Point { float x, y; uniform int id; };
// Twice the area,
// with a sign.
float area(Point a, Point b);
enum Side { Left, Right = 5 };
"""


class Session(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="a project é")))
        self.path = self.folder / "main.ispc"
        refreshes = {"workspace": {"semanticTokens": {"refreshSupport": True}}}
        self.client = Client(WEFT, "--target=avx2-i32x8", capabilities=refreshes)
        self.write("shapes.isph", SHAPES)

    def tearDown(self):
        self.assertEqual(self.client.stop(), 0)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def edit(self, text):
        self.text = text.replace("$", "")
        self.client.set_text(self.path, self.text)

    def at_cursor(self, method, text, **params):
        self.edit(text)
        return self.client.ask(method, self.path, position=position_of(text, text.index("$")), **params)

    def covered(self, span, text=None):
        """The text of a range within one line."""
        line = (text or self.text).splitlines()[span["start"]["line"]].encode("utf-16-le")
        return line[2 * span["start"]["character"] : 2 * span["end"]["character"]].decode("utf-16-le")

    def problems(self, text):
        self.edit(text)
        return [(self.covered(each["range"]), each["message"]) for each in self.client.diagnostics(self.path)]


class Diagnostics(Session):
    def test_go_on_past_a_syntax_error(self):
        found = self.problems("void f() { int a = ; }\r\nvoid g() { /* é😀 */ missing(); }")
        self.assertEqual([text for text, _ in found], [";", "missing"])
        self.assertEqual(self.problems("void f() {}"), [])

    def test_an_error_in_a_header_is_shown_at_the_include(self):
        header = self.write("bad.isph", "\nint a = nothing;\n")
        self.edit('// First.\n#include "bad.isph"\n')
        (error,) = self.client.diagnostics(self.path)
        self.assertEqual(error["range"]["start"]["line"], 1)
        self.assertIn("in an included file: 'nothing' is not declared", error["message"])
        self.assertEqual(error["relatedInformation"][0]["location"]["range"]["start"], {"line": 1, "character": 8})
        self.assertTrue(error["relatedInformation"][0]["location"]["uri"].endswith(header.name))

    def test_an_unsaved_header_counts(self):
        self.assertEqual(len(self.problems('#include "shapes.isph"\nint f() { return added; }')), 1)
        self.client.set_text(self.folder / "shapes.isph", SHAPES + "uniform int added;")
        self.assertEqual(self.client.diagnostics(self.path), [])
        self.client.wait_for(lambda message: message.get("method") == "workspace/semanticTokens/refresh")

    def test_a_header_is_seen_through_its_source(self):
        self.edit('typedef float Real;\n#include "part.isph"\n')
        self.client.set_text(self.folder / "part.isph", "Real half(Real x) { return x / 2; }")
        self.assertEqual(self.client.diagnostics(self.folder / "part.isph"), [])

    def test_a_missing_header_leaves_the_rest_usable(self):
        text = '#include "absent.isph"\nvoid f(float value) { val$ue = 1; }'
        self.assertIn("varying float value", self.at_cursor("hover", text)["contents"]["value"])

    def test_the_optimiser_adds_its_warnings(self):
        self.assertEqual(self.problems("float f(uniform float a[], int i) { return a[i]; }"), [])
        (warning,) = self.client.diagnostics(self.path)
        self.assertIn("goes lane by lane", warning["message"])
        self.assertEqual(warning["severity"], 3)

    def test_a_suggestion_is_a_quick_fix(self):
        self.edit("int f(int count) { return cuont; }")
        (action,) = self.client.ask("codeAction", self.path, range=whole(self.text), context={"diagnostics": []})
        ((edit,),) = action["edit"]["changes"].values()
        self.assertEqual((self.covered(edit["range"]), edit["newText"]), ("cuont", "count"))


class Flags(Session):
    TEXT = '#include "config.isph"\nuniform int a[WIDTH == TARGET_WIDTH ? 1 : -1];'

    def test_compile_commands(self):
        self.write("include/config.isph", "")
        self.write("build/more.rsp", "-DWIDTH=4")
        command = "weft -I../include @more.rsp --target=sse2-i32x4 -o main.o ../main.ispc"
        entries = [
            {"directory": str(self.folder), "file": "other.ispc", "arguments": ["weft", "other.ispc"]},
            {"directory": str(self.folder / "build"), "file": "../main.ispc", "command": command},
            {"directory": str(self.folder), "file": "main.cpp", "command": "c++ -Wall main.cpp"},
        ]
        self.assertNotEqual(self.problems(self.TEXT), [])
        self.write("build/compile_commands.json", json.dumps(entries))
        self.assertEqual(self.problems(self.TEXT), [])

    def test_compile_flags(self):
        self.write("include/config.isph", "")
        self.write("compile_flags.txt", "-I\r\ninclude\r\n-DWIDTH=16\r\n--target=avx2-i32x16")
        self.assertEqual(self.problems(self.TEXT), [])

    def test_bad_options_are_named(self):
        self.write("compile_commands.json", "[{")
        self.write("compile_flags.txt", "--frobnicate")
        ((_, message),) = self.problems("void f() {}")
        self.assertIn("options for this file are ignored: unknown option '--frobnicate'", message)


class Hover(Session):
    def shows(self, text, *expected):
        shown = self.at_cursor("hover", '#include "shapes.isph"\n' + text)["contents"]["value"]
        self.assertEqual([line for line in shown.splitlines() if not line.startswith("```")], list(expected))

    def test_values(self):
        self.shows("void f() { float $x; }", "varying float x")
        self.shows("void f(const uniform float a[]) { foreach (i = 0 ... 4) a[i$]; }", "const varying int32 i")
        self.shows("void f(float *p) { $p; }", "uniform float *varying p")
        self.shows("uniform int grid$[2][3];", "uniform int32 grid[2][3]")
        self.shows(
            "const uniform float k = 0.1; // Small.\nfloat f() { return $k; }", "const uniform float k = 0.1", "Small."
        )
        self.shows("int f() { return Rig$ht; }", "uniform Side Right = 5")
        self.shows("int f() { return program$Count; }", "uniform int32 programCount = 8")

    def test_members(self):
        self.shows("void f(uniform float<3> v[], int i) { v[i].$zx; }", "varying float<2> zx")
        self.shows("float f(Point p) { return p.$y; }", "varying float y")
        self.shows("float f(uniform Point p[]) { return p[0].$y; }", "uniform float y")
        self.shows("float f(uniform Point p[], int i) { return p[i].$y; }", "varying float y")

    def test_functions(self):
        self.shows("float f(float a) { return p$ow(a, 2); }", "varying float pow(varying float x, varying float y)")
        signature = "varying float area(varying Point a, varying Point b)"
        self.shows("float f(Point p) { return $area(p, p); }", signature, "Twice the area,", "with a sign.")

    def test_each_instance_of_a_template(self):
        text = "template <typename T> T f(T v) { return $v; }\nvoid g() { f(1); f((varying float)1); }"
        self.shows(text, "varying float v", "uniform int32 v")

    def test_types_and_macros(self):
        self.shows("Po$int p;", "struct Point")
        self.shows("int f(int n) { return LIM$IT(n); }", "#define LIMIT(x) min(x, 4)")
        self.shows("int f(int n) { return LIMIT($n); }", "varying int32 n")

    def test_nothing(self):
        self.assertIsNone(self.at_cursor("hover", "void f() { $ }"))


class Navigation(Session):
    def places(self, method, text, **params):
        found = self.at_cursor(method, text, **params)
        return [(each["uri"].rpartition("/")[2], *each["range"]["start"].values()) for each in found]

    def test_definition(self):
        # Each place is a file, a column and a line.
        self.assertEqual(self.places("definition", "int x;\nint f(int x) { return $x; }"), [("main.ispc", 10, 1)])
        text = "int f(int);\nint f(float);\nint g() { return $f(1.5); }\nint f(float x) { return 1; }"
        self.assertEqual(self.places("definition", text), [("main.ispc", 4, 3)])
        self.assertEqual(self.places("definition", '#include "shapes.isph"\nint a = $Left;'), [("shapes.isph", 12, 6)])
        self.assertEqual(self.places("definition", '#include "sha$pes.isph"'), [("shapes.isph", 0, 0)])
        self.write("marked.isph", "\ufeffint first;")
        self.assertEqual(self.places("definition", '#include "marked.isph"\nint a = $first;'), [("marked.isph", 4, 0)])
        self.assertEqual(self.places("definition", "#define N 1\nint a = $N;"), [("main.ispc", 8, 0)])
        self.assertEqual(self.places("definition", "float f() { return $sqrt(2.0); }"), [])

    def test_references(self):
        text = "const uniform int $n = 2;\nint a[n];\nint f(int n) { return n; }\nint g() { return n; }"
        found = self.places("references", text, context={"includeDeclaration": False})
        self.assertEqual(found, [("main.ispc", 6, 1), ("main.ispc", 17, 3)])

    def test_across_the_project(self):
        self.write("area.ispc", '#include "shapes.isph"\nfloat area(Point a, Point b) { return a.x * b.y; }')
        entry = {"directory": str(self.folder), "file": "area.ispc", "command": "weft area.ispc"}
        self.write("compile_commands.json", json.dumps([entry]))
        text = '#include "shapes.isph"\nfloat f(Point p) { return $area(p, p); }'
        self.assertEqual(self.places("definition", text), [("area.ispc", 6, 1)])
        found = self.places("references", text, context={"includeDeclaration": True})
        self.assertEqual([place[0] for place in found], ["area.ispc", "main.ispc", "shapes.isph"])
        symbols = self.client.request("workspace/symbol", {"query": "ARE"})
        self.assertEqual([symbol["name"] for symbol in symbols], ["area", "area"])

    def test_outline(self):
        self.edit(SHAPES + "export void run(uniform int n) {\n    int local;\n}\ntypedef struct { int one; } last;")
        symbols = self.client.ask("documentSymbol", self.path)
        outline = [(each["name"], [part["name"] for part in each.get("children", [])]) for each in symbols]
        parts = {"Point": ["x", "y", "id"], "Side": ["Left", "Right"], "last": ["one"]}
        self.assertEqual(
            outline, [(name, parts.get(name, [])) for name in ["LIMIT", "Point", "area", "Side", "run", "last"]]
        )
        self.assertEqual(
            symbols[4]["range"], {"start": {"line": 7, "character": 0}, "end": {"line": 9, "character": 1}}
        )


class Completion(Session):
    def offered(self, text):
        items = self.at_cursor("completion", '#include "shapes.isph"\n' + text)
        return {item["label"]: item.get("detail") for item in items}

    def test_names_in_scope(self):
        names = self.offered("void g(int other) {}\nvoid f(int n) { { int gone; } float n2; if (n < $\n int later; }")
        self.assertLessEqual({"n", "n2", "g", "area", "Point", "Left", "LIMIT", "sqrt", "foreach"}, names.keys())
        self.assertEqual(names["n2"], "varying float n2")
        self.assertFalse({"other", "gone", "later", "id", "__exp", "Reals", "amx_tile_zero"} & names.keys())
        self.assertIn("amx_tile_zero", self.offered("#include <amx.isph>\nvoid f() { amx$ }"))
        self.assertLessEqual({"matrix_mad", "matrix_acc"}, self.offered("#include <matrix.isph>\n$").keys())
        self.assertIn("step", self.offered("void f() { for (int step = 0; $"))
        self.assertIn("total", self.offered("template <typename T> T f(T x) { T total = x; return $ }"))

    def test_members(self):
        fields = {"x": "varying float x", "y": "varying float y", "id": "uniform int32 id"}
        self.assertEqual(self.offered("void f(Point p) { p.$ }"), fields)
        self.assertEqual(self.offered("void f(Point p) { float a = min(1, p.$\n return; }"), fields)
        self.assertEqual(self.offered("void f(varying Point *p) { (p + 1)->i$; }"), fields)
        nested = "struct Line { Point ends[2]; float<3> colour; };\nLine make();\nvoid f(Line &l) { %s }"
        self.assertEqual(self.offered(nested % "l.ends[l.ends[0].id].$"), fields)
        self.assertEqual(list(self.offered(nested % "make().colour.$")), ["x", "y", "z"])
        cell = "template <typename T> struct Cell { union { T f; int bits; }; };\n"
        cell += "void f(Cell<float> c) { auto d = c; d.$ }"
        self.assertEqual(self.offered(cell), {"f": "varying float f", "bits": "varying int32 bits"})

    def test_nothing_in_text(self):
        for text in ("// so$", "/* a\n $ */", 'void f() { print("a $"); }', "float a = 1.$"):
            self.assertEqual(self.offered(text), {}, text)

    def test_every_keyword_is_offered_and_coloured(self):
        keywords = set(re.findall(r'\{"([a-zA-Z]\w*)", ', (ROOT / "frontend/syntax/keywords.cpp").read_text()))
        keywords.remove("invoke_sycl")
        self.assertGreater(len(keywords), 50)
        self.assertEqual(keywords - self.offered("$").keys(), set())
        grammar = (ROOT / "editors/vscode/ispc.tmLanguage.json").read_text()
        self.assertEqual(keywords - set(re.findall(r"\w+", grammar)), set())


class SignatureHelp(Session):
    def active(self, text):
        shown = self.at_cursor("signatureHelp", '#include "shapes.isph"\n' + text)
        signature = shown["signatures"][shown["activeSignature"]]
        start, end = signature["parameters"][shown["activeParameter"]]["label"]
        return signature["label"][start:end], [each["label"] for each in shown["signatures"]]

    def test_own_function(self):
        self.assertEqual(self.active("void f(Point p) { area(make(1, 2), $")[0], "varying Point b")
        self.assertEqual(self.active("template <typename T> T g(T a, T b);\nvoid f() { g<int<2>>(1, $")[0], "T b")
        self.assertEqual(self.active("void f() { LIMIT($")[0], "x")

    def test_library(self):
        self.assertEqual(self.active("double f(double a) { return atan2(a, (1 + $2)); }")[0], "varying double x")
        self.assertIn("uniform float ldexp(uniform float x, uniform int32 n)", self.active("void f() { ldexp($")[1])
        self.assertEqual(self.active("void f() { dot(a, $")[0], "T<N> b")
        self.assertEqual(self.active("void f() { min(1, $")[0], "varying float b")
        self.assertEqual(self.active("#include <matrix.isph>\nvoid f() { matrix_load(m, p, $")[0], "stride")

    def test_hidden_library_function(self):
        self.assertEqual(len(self.active("int lerp(int a);\nvoid f() { lerp($")[1]), 1)

    def test_outside_a_call(self):
        self.assertIsNone(self.at_cursor("signatureHelp", "void f() { if ($"))


class Colours(Session):
    def test_uniform_and_varying(self):
        self.edit("#if 0\nint off;\n#endif\nfloat f(uniform float a[], int i) {\n  return a[i] + programIndex; }")
        legend = self.client.capabilities["semanticTokensProvider"]["legend"]
        data = self.client.ask("semanticTokens/full", self.path)["data"]
        tokens, line, column = [], 0, 0
        for down, right, length, kind, bits in zip(*[iter(data)] * 5, strict=True):
            line, column = line + down, right + (0 if down else column)
            modifiers = [name for bit, name in enumerate(legend["tokenModifiers"]) if bits >> bit & 1]
            text = self.text.splitlines()[line][column : column + length]
            tokens.append(" ".join([text, legend["tokenTypes"][kind], *modifiers]))
        expected = [
            "int off; comment",
            "f function declaration",
            "a parameter declaration uniform",
            "i parameter declaration varying",
            "a parameter uniform",
            "i parameter varying",
            "programIndex variable readonly defaultLibrary varying",
        ]
        self.assertEqual(tokens, expected)


class InlayHints(Session):
    KERNEL = """struct Pair { float a, b; };
export void f(uniform float x[], const uniform float y[], uniform int k[], uniform Pair p[], uniform int n) {
    foreach (i = 0 ... n)
        x[i] += y[2 * i] * y[2 * i + 1];
    foreach (i = 0 ... n)
        x[k[i]] = p[k[i + n]].a - p[k[i + n]].b;
}
"""

    def test_each_access_is_marked(self):
        self.write("compile_flags.txt", "-O0\n-g\n--target=avx2-i32x8")
        self.edit(self.KERNEL)
        lines = self.text.splitlines()
        for hint in reversed(self.client.ask("inlayHint", self.path, range=whole(self.text))):
            line, column = hint["position"]["line"], hint["position"]["character"]
            lines[line] = f"{lines[line][:column]}<{hint['label']}>{lines[line][column:]}"
        self.assertEqual(
            lines[3].strip(), "x[i]<vector load, vector store> += y[2 * i]<shuffle> * y[2 * i + 1]<shuffle>;"
        )
        expected = "x[k[i]<vector load>]<scatter> = p[k[i + n]<vector load>].a<gather> - p[k[i + n]].b<gather>;"
        self.assertEqual(lines[5].strip(), expected)

    def test_a_burst_of_edits_gets_the_last_hints(self):
        self.edit(self.KERNEL)
        request = {"textDocument": {"uri": self.path.as_uri()}, "range": whole(self.text)}
        outdated = self.client.start("textDocument/inlayHint", request)
        self.edit("float f(uniform float a[], int i) { return a[i]; }")
        self.assertEqual([hint["label"] for hint in self.client.request("textDocument/inlayHint", request)], ["gather"])
        # The earlier request has an answer too, which is an error if the edit overtook it.
        self.client.wait_for(lambda message: message.get("id") == outdated)

    def test_none_with_errors(self):
        self.edit(self.KERNEL + "?")
        self.assertEqual(self.client.ask("inlayHint", self.path, range=whole(self.text)), [])


class Protocol(Session):
    def test_bad_messages_are_survived(self):
        self.client.send_bytes(b"{not json")
        self.client.notify("textDocument/didOpen", {"textDocument": 3})
        for method, code in (("textDocument/fold", -32601), ("textDocument/hover", -32602)):
            with self.assertRaisesRegex(ServerError, str(code)):
                self.client.request(method, {})
        with self.assertRaisesRegex(ServerError, "-32602"):
            self.client.ask("documentSymbol", self.folder / "closed.ispc")
        self.edit("int a;")
        for line, character in ((-1, -1), (0, 99), (99, 0)):
            self.client.ask("completion", self.path, position={"line": line, "character": character})

    def test_closing_clears_the_diagnostics(self):
        self.assertEqual(len(self.problems("int a = b;")), 1)
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.path.as_uri()}})
        self.assertEqual(self.client.diagnostics(self.path), [])

    def test_the_end_of_input_ends_the_server(self):
        other = Client(WEFT)
        other.process.communicate()
        self.assertEqual(other.process.returncode, 1)


unittest.main()
