"""Configures lit for everything under tests/. tests/README.md lists the features and substitutions."""

import json
import os
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
sys.path.insert(0, str(tests / "support"))
import machine  # noqa: E402

build = Path(lit_config.params["build"])
paths = json.loads((build / "tests/paths.json").read_text()) | {"weft": str(build / "bin/weft")}

config.name = "weft"
config.paths = paths
config.test_format = lit.formats.ShTest()
config.suffixes = {".ispc", ".ll", ".test"}
config.excludes = {"Inputs", "support"}
config.test_source_root = str(tests)
config.test_exec_root = str(build / "tests/run")
config.environment["PATH"] = os.pathsep.join([paths["llvm_tools"], os.environ["PATH"]])
config.environment["PYTHONPATH"] = os.pathsep.join([str(tests / "support"), str(Path(lit.__file__).parents[1])])

config.available_features |= machine.CPU_FLAGS
if (build / "examples/built").exists():
    config.available_features.add("built-examples")
# Python has no sanitizer's runtime to give the library.
if paths["package_python"] and not paths["sanitizers"]:
    config.available_features.add("python-package")
if site := next(build.glob("tools/scikit-build-core/lib/python3.*/site-packages"), None):
    config.available_features.add("scikit-build-core")
    config.substitutions.append(("%scikit-build-core", str(site)))
if (neovim := build / "tools/nvim/bin/nvim").exists():
    config.available_features.add("neovim")
    config.substitutions.append(("%nvim", str(neovim)))
if paths["sanitizers"]:
    config.available_features.add("sanitized-compiler")
if machine.RUNS_TILE_CODE:
    config.available_features.add("tile-code")
for target in ("sse4", "avx2", "avx512skx"):
    if not machine.runs(target):
        lit_config.note(f"this CPU cannot run {target} code, so those runs are skipped")
if not machine.RUNS_TILE_CODE:
    lit_config.note("this CPU cannot run code for the AMX targets, so those runs are skipped")

include = tests.parent / "libweft/include"
sanitize = "-fsanitize=" + paths["sanitizers"] if paths["sanitizers"] else ""
config.substitutions += [
    ("%weft-opt", str(build / "bin/weft-opt")),
    ("%weft", paths["weft"]),
    ("%cxx", paths["cxx"] + " -fuse-ld=lld"),
    ("%cc", paths["cc"] + " -fuse-ld=lld"),
    ("%host", paths["host"]),
    ("%tile-emulator", paths["tile_emulator"]),
    ("%tile-flags", " ".join(machine.TILE_FLAGS)),
    ("%libweft", f"-I{include} -I{include}/weft -L{build}/lib -Wl,-rpath,{build}/lib -lweft {sanitize}"),
    ("%load", str(build / "tests/embedding/load")),
    ("%package-python", f"env PYTHONPATH={build}/python {paths['package_python']}"),
    ("%python", sys.executable),
    ("%root", str(tests.parent)),
    ("%build", str(build)),
]
