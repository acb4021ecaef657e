"""Prints the kernels of a manual page, with the number of each one's listing after its name."""

import re
import sys
from pathlib import Path

for number, listing in enumerate(re.findall(r"```ispc\n(.*?)```", Path(sys.argv[1]).read_text(), re.DOTALL), 1):
    print(re.sub(r"export void (\w+)", rf"export void \1_{number}", listing))
