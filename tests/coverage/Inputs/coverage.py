"""Lists the diagnostics and the builtins that no test mentions, and fails if there are any.

A diagnostic is tested if a line that expects a message quotes a stretch of its fixed text that no other diagnostic has.
A builtin is tested if a test names it, or calls a library function that leads to it.
"""

import re
import sys
from pathlib import Path

# What no program or command line can bring about, and why.
EXEMPT = {
    "NoSuchRelatedType": "only the library's own code can use a type operator",
}

# The least that a test must quote, unless the message has no fixed text that long.
QUOTE = 12
STRING = r'"(?:[^"\\]|\\.)*"'
EXPECTATION = re.compile(r"^(?!.*(?:RUN|-NOT):).*?(?:error|warning|note|remark|\b[A-Z][A-Z0-9-]+): *(.*)", re.MULTILINE)

root = Path(sys.argv[1])


def read(folders, suffixes):
    paths = sorted(path for folder in folders for path in (root / folder).rglob("*") if path.suffix in suffixes)
    return [path.read_text(errors="replace") for path in paths if "coverage" not in path.relative_to(root).parts]


def diagnostics():
    """Pairs of a name and the pieces of text between the arguments."""
    folders = [folder.name for folder in root.iterdir() if (folder / "CMakeLists.txt").exists()]
    for source in read(set(folders) - {"examples", "tests"}, {".cpp", ".h"}):
        for name, strings in re.findall(rf"WEFT_DIAGNOSTIC\(\s*(\w+),\s*\w+,\s*((?:{STRING}\s*)+)", source):
            text = re.sub(r"\\(.)", r"\1", "".join(string[1:-1] for string in re.findall(STRING, strings)))
            yield name, re.split(r"\{\d[^}]*\}", text.lower().replace("{{", "{"))


def untested_diagnostics(tests):
    expected = "\n".join(line for test in tests for line in EXPECTATION.findall(test)).lower()
    expected += expected.replace("\\", "")
    everything = list(diagnostics())
    for name, pieces in everything:
        others = "\n".join(piece for _, other in everything if other != pieces for piece in other)
        length = min(QUOTE, max(map(len, pieces)))
        quotes = [piece[start : start + length] for piece in pieces for start in range(len(piece) - length + 1)]
        # A message whose every stretch is in another too must be quoted in all its pieces.
        telling = [quote for quote in quotes if quote not in others]
        whole = ".*".join(map(re.escape, pieces))
        if not any(quote in expected for quote in telling) and not re.search(whole, expected):
            yield name


def untested_builtins(tests):
    uses = {}
    for source in read(["stdlib"], {".ispc", ".isph"}):
        for declaration in re.split(r"(?<=[;}])\n+(?=[^\s}])", re.sub(r"//.*", "", source)):
            if name := re.search(r"\b(?!__attribute__|__like|__wider|__\w+_of\b|symbol)(\w+)\(", declaration):
                uses.setdefault(name[1], set()).update(re.findall(r"\b(\w+)[(<]", declaration))
    reached = {name for test in tests for name in re.findall(r"\w+", test)}
    pending = list(reached)
    while pending:
        fresh = uses.get(pending.pop(), set()) - reached
        reached |= fresh
        pending += fresh
    for table in read(["builtins"], {".def"}):
        for name, spelling in re.findall(r'^WEFT_BUILTIN\((\w+), "(\w+)"', table, re.MULTILINE):
            if "__ispc_" + spelling not in reached:
                yield name


tests = read(["tests"], {".ispc", ".ll", ".test"})
untested = {*untested_diagnostics(tests), *untested_builtins(tests)}
problems = [f"no test: {name}" for name in sorted(untested - EXEMPT.keys())]
problems += [f"needlessly exempt: {name}" for name in sorted(EXEMPT.keys() - untested)]
print("\n".join(problems))
sys.exit(bool(problems))
