"""Lists the types that two files define under one name, and fails if there are any.

The linker would give both the same constructors and destructor, and say nothing.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

FOLDERS = ["builtins", "codegen", "diagnostics", "driver", "frontend", "opt", "target", "runtime"]

root = Path(sys.argv[1])
files = defaultdict(list)
for path in sorted(path for folder in FOLDERS for path in (root / folder).rglob("*") if path.suffix in (".h", ".cpp")):
    namespaces = []
    for line in path.read_text().splitlines():
        if opening := re.fullmatch(r"namespace ?([\w:]*) \{", line):
            namespaces.append(opening[1])
        elif line.startswith("} // namespace"):
            namespaces.pop()
        elif all(namespaces) and (found := re.match(r"(?:struct|class|enum class|enum) ([\w:]+)[^;]*\{", line)):
            files["::".join([*namespaces, found[1]])].append(str(path.relative_to(root)))

clashes = {name: paths for name, paths in files.items() if len(paths) > 1}
for name, paths in clashes.items():
    print(f"defined twice: {name} in {' and '.join(paths)}")
sys.exit(bool(clashes))
