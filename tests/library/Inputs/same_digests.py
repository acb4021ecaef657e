"""Builds digests.ispc for each target that this CPU runs, at two levels, and fails if the digests differ.

Usage: same_digests.py WEFT LINK_COMMAND SCRATCH FLAG...
"""

import shlex
import subprocess
import sys
from pathlib import Path

import machine

TARGETS = ["sse2-i32x4", "sse4-i32x8", "avx2-i32x8", "avx512skx-x16"]


def main(weft, link, scratch, *flags):
    expected = None
    for target in filter(machine.runs, TARGETS):
        for level in ("-O0", "-O2"):
            source = Path(__file__).with_name("digests.ispc")
            subprocess.run([weft, source, f"--target={target}", level, *flags, "-o", f"{scratch}.o"], check=True)
            subprocess.run([*shlex.split(link), f"{scratch}.o", "-o", scratch], check=True)
            digests = subprocess.run([scratch], check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
            expected = expected or digests
            if digests != expected:
                sys.exit(f"{target} {level} differs at " + ", ".join(sorted(set(digests) - set(expected))))
            print(f"{target} {level}: {len(digests)} digests")


main(*sys.argv[1:])
