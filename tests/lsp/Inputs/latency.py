"""Measures the time from an edit to its diagnostics. Usage: latency.py WEFT [FILE]

Without a file, it makes one of 5,000 lines from renamed copies of bench/programs.
"""

import itertools
import re
import statistics
import sys
import time
from pathlib import Path

from client import Client, whole

LINES = 5000
ENUM = 10


def long_program(client, path):
    texts = []
    for program in itertools.cycle(sorted((Path(__file__).parents[3] / "bench/programs").glob("*.ispc"))):
        text = program.read_text()
        client.set_text(path, text)
        symbols = client.ask("documentSymbol", path)
        enumerators = [part for symbol in symbols if symbol["kind"] == ENUM for part in symbol.get("children", [])]
        names = "|".join(symbol["name"] for symbol in symbols + enumerators if symbol["name"].isidentifier())
        texts.append(re.sub(rf"\b({names})\b", rf"\1_{len(texts)}", text))
        if "".join(texts).count("\n") >= LINES:
            return "".join(texts)


def main(weft, file=None):
    path = Path(file or "long.ispc").resolve()
    client = Client(weft)
    text = path.read_text() if file else long_program(client, path)
    client.set_text(path, text)
    assert not any(each["severity"] == 1 for each in client.diagnostics(path)), "the file must compile"
    start = time.perf_counter()
    hints = client.ask("inlayHint", path, range=whole(text))
    print(f"{text.count(chr(10))} lines; {len(hints)} inlay hints after {time.perf_counter() - start:.1f} s")

    times = []
    for edit in range(20):
        # Every other edit has an error, and arrives while the optimiser works on the one before.
        time.sleep(0.2)
        start = time.perf_counter()
        client.set_text(path, text + "\nint added = ;" * (edit % 2))
        assert any(each["severity"] == 1 for each in client.diagnostics(path)) == edit % 2
        times.append(1000 * (time.perf_counter() - start))
    print(f"diagnostics after {statistics.median(times):.0f} ms, and at most {max(times):.0f} ms")
    client.stop()


main(*sys.argv[1:])
