"""Runs the ```python blocks of the README and of docs/ that end in `print(...)  # output`."""

import contextlib
import io
import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
ran = 0
for page in [root / "README.md", *root.glob("docs/*.md")]:
    for block in re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S):
        if expected := re.search(r"^print\(.*\)  # (.*)\n\Z", block, re.M):
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(block, {})
            assert output.getvalue().strip() == expected[1], (page, output.getvalue())
            ran += 1
assert ran > 0
