"""Saves one program in the ways that editors do. Each form must give the same object, or name its encoding."""

import subprocess
import sys
from pathlib import Path

weft, folder = sys.argv[1], Path(sys.argv[2])

HEADER = "// Größe\n#define SCALE(x) \\\n    (2 * (x))\n"
MAIN = """#include "scale.isph"
/* café */
export void f(uniform int a[]) {
#pragma unroll 2
    foreach (i = 0...9) a[i] = SCALE(i); // naïve
    print("%\\n", a[0]);
}
"""


def compile_form(name, save_main, save_header=None, main=MAIN):
    place = folder / name
    place.mkdir(parents=True, exist_ok=True)
    (place / "main.ispc").write_bytes(save_main(main))
    (place / "scale.isph").write_bytes((save_header or save_main)(HEADER))
    command = [weft, place / "main.ispc", "--target=sse2-i32x4", "-o", "-"]
    result = subprocess.run(command, capture_output=True, check=False)
    return result.returncode, result.stdout, result.stderr.decode(errors="replace")


clean = compile_form("clean", str.encode)
assert clean[0] == 0 and clean[1] and not clean[2], clean[2]

SAME = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "latin-1": lambda text: text.encode("latin-1"),
    "tabs and form feeds": lambda text: text.replace("    ", "\t").replace("export", "\fexport").encode(),
    "dossier à accents": str.encode,
}
for name, save in SAME.items():
    assert compile_form(name, save) == clean, name

for encoding in ("utf-8", "latin-1"):
    status, code, messages = compile_form(
        encoding, lambda text, e=encoding: text.encode(e), main=MAIN.replace("%", "café %")
    )
    assert status == 0 and not messages and "café ".encode(encoding) in code, encoding

for name, saves in {
    "main": (lambda text: text.encode("utf-16"), str.encode),
    "header": (str.encode, lambda text: text.encode("utf-16")),
    "wide": (lambda text: text.encode("utf-32"), str.encode),
    "no mark": (lambda text: text.encode("utf-16-le"), str.encode),
}.items():
    status, code, messages = compile_form("utf-16 " + name, *saves)
    assert status == 1 and not code, name
    print(messages)

print(compile_form("column", lambda text: text.encode("utf-8-sig"), main="int 1;")[2])
