"""Compiles the ```ispc blocks of the README and of docs/. The arguments are the compiler and the project's root."""

import re
import subprocess
import sys
from pathlib import Path

from program_format import directive

weft, root = sys.argv[1], Path(sys.argv[2])
compiled = failed = 0
for page in sorted([*root.glob("README.md"), *root.glob("docs/**/*.md")]):
    text = page.read_text()
    for block in re.finditer(r"^ *```ispc\n(.*?)^ *```", text, re.M | re.S):
        line = text.count("\n", 0, block.start(1)) + 1
        command = [weft, "-", "--target=avx2-i32x8", "-o", "/dev/null", *directive(block[1], "flags")]
        failed += subprocess.run(command, input=f'#line {line} "{page}"\n{block[1]}', text=True).returncode != 0
        compiled += 1
print(f"{failed} of {compiled} blocks failed")
sys.exit(failed > 0 or compiled == 0)
