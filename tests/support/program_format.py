"""The lit format of tests/programs, which tests/README.md describes."""

import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

import lit.formats
import lit.Test
import machine

USUAL_TARGETS = ["sse4-i32x4", "avx2-i32x8", "avx512skx-x16"]
TILE_TARGET = "avx512gnr-x16"
SECONDS = 300


class Failure(Exception):
    pass


def directive(text, name):
    found = re.search(rf"^// {name}:(.*)$", text, re.M)
    return shlex.split(found[1]) if found else []


def execute(command, environment=None, status=0):
    """Returns what the command printed, and fails unless it ends with `status`."""
    environment = environment or {}
    line = shlex.join([*(f"{name}={value}" for name, value in environment.items()), *command])
    try:
        done = subprocess.run(
            command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"{line}\ndid not end in {SECONDS} s") from None
    output = done.stdout.decode(errors="replace")
    if done.returncode != status:
        raise Failure(f"{line}\nended with status {done.returncode}, not {status}:\n{output}")
    return output


def check_refusal(source, text, command, folder):
    output = execute([*command, "-o", f"{folder}/program.o"], status=1)
    if re.search("Stack dump|internal error|LLVM ERROR", output) or os.listdir(folder):
        raise Failure(f"the compiler did not stop cleanly:\n{output}")
    # A diagnostic quotes its source line, marker and all, so leave quoted lines out.
    messages = "\n".join(row for row in output.splitlines() if "// error:" not in row).replace(str(source), "")
    for number, line in enumerate(text.splitlines(), 1):
        marker = re.search(r"// error:(.*)", line)
        if marker and not (f"{source.name}:{number}:" in output and re.search(marker[1].strip(), messages, re.I)):
            raise Failure(f"no diagnostic on line {number} matches /{marker[1].strip()}/:\n{output}")


def check_run(paths, target, command, folder):
    environment = {"WEFT_TEST_PROGRAM": f"{folder}/program.so"}
    if not machine.runs(target):
        command = [*command, *machine.TILE_FLAGS]
        environment["LD_PRELOAD"] = paths["tile_emulator"]
    execute([*command, "-o", f"{folder}/program.o"])
    execute(["ld", "-shared", "-Bsymbolic", f"{folder}/program.o", "-o", f"{folder}/program.so"])
    execute([paths["loader"]], environment)


def choose_targets(text, params):
    if own := directive(text, "targets"):
        return own
    if "targets" in params:
        return params["targets"].split(",")
    uses_tiles = re.search(r"#include <(amx|matrix)\.isph>", text)
    return [*USUAL_TARGETS, TILE_TARGET] if uses_tiles else USUAL_TARGETS


class ProgramTest(lit.formats.ShTest):
    def execute(self, test, lit_config):
        source = Path(test.getSourcePath())
        text = source.read_bytes().decode(errors="replace")
        if re.search(r"^(//|;|#) RUN:", text, re.M):
            return super().execute(test, lit_config)

        must_fail = "// error:" in text
        targets = choose_targets(text, lit_config.params)
        targets = [t for t in targets if must_fail or machine.runs(t) or machine.runs_with_emulator(t)]
        if not targets:
            return lit.Test.Result(lit.Test.UNSUPPORTED, "this CPU runs none of the test's targets")
        paths = test.config.paths
        for target in targets:
            for level in lit_config.params.get("levels", "0,2").split(","):
                flags = [f"--target={target}", f"-O{level}", "--pic", *directive(text, "flags")]
                command = [paths["weft"], str(source), *flags]
                try:
                    with tempfile.TemporaryDirectory() as folder:
                        if must_fail:
                            check_refusal(source, text, command, folder)
                        else:
                            check_run(paths, target, command, folder)
                except Failure as failure:
                    return lit.Test.Result(lit.Test.FAIL, f"With {shlex.join(flags)}:\n{failure}")
        return lit.Test.Result(lit.Test.PASS)
