"""Follows docs/getting-started.md in the current folder. The arguments are the compiler and the project's root."""

import os
import re
import subprocess
import sys
from pathlib import Path

weft, root = Path(sys.argv[1]), Path(sys.argv[2])
page = (root / "docs/getting-started.md").read_text()
guide = page[page.index("## Write a kernel") : page.index("## Look inside")]

BLOCK = re.compile(r"^Save this as `([^`]+)`:\n\n```\w+\n(.*?)^```", re.M | re.S)
for name, text in BLOCK.findall(guide):
    Path(name).write_text(text)

*commands, expected = re.findall(r"^    (.+)", BLOCK.sub("", guide), re.M)
environment = os.environ | {"PATH": f"{weft.parent}:{os.environ['PATH']}"}
output = subprocess.check_output(["bash", "-ec", "\n".join(commands)], env=environment, text=True)
assert output == expected + "\n", output
