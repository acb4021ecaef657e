"""Compiles a file and compares the messages with its comments: expect.py WEFT FILE [FLAG...].

A comment such as `// error: TEXT // note: TEXT` expects messages that hold TEXT, on that line. Every error and warning
must be expected, so a mistake that gives a second message fails the test.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

weft, source, *flags = sys.argv[1:]
expected = [
    (number, severity, text.strip())
    for number, line in enumerate(Path(source).read_text().splitlines(), 1)
    for severity, text in re.findall(r"// (error|warning|note): (.*?)(?= // |$)", line)
]
assert expected, "the file expects nothing"
wanted_status = int(any(severity == "error" for _, severity, _ in expected))

command = [weft, source, "--target=avx2-i32x8", "-O0", "--wno-perf", "--error-limit=0", "-o", os.devnull, *flags]
result = subprocess.run(command, capture_output=True, text=True, check=False)
problems = [] if result.returncode == wanted_status else [f"exit status {result.returncode}\n{result.stderr}"]

for number, severity, message in re.findall(r"^.*?:(\d+):\d+: (error|warning|note): (.*)$", result.stderr, re.M):
    match = next((each for each in expected if each[:2] == (int(number), severity) and each[2] in message), None)
    if match:
        expected.remove(match)
    elif severity != "note":
        problems.append(f"{number}: unexpected {severity}: {message}")
problems += [f"{number}: missing {severity}: {text}" for number, severity, text in expected]
sys.exit("\n".join(problems) or None)
