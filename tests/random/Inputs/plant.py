#!/usr/bin/env python3
"""A compiler with a fault: it damages the IR between weft's passes, as a wrong rewrite would, and then finishes it.

It takes weft's own command line, with --weft=PATH and --fault=NAME added.
"""

import re
import subprocess
import sys

# Each is a pattern and its replacement, for the IR that the passes give.
MASK = r"<(\d+) x i1> %[\w.]+"
FAULTS = {
    "none": ("$^", ""),
    "store-ignores-mask": (rf"(call void @llvm\.masked\.store.*){MASK}\)", r"\1<\2 x i1> splat (i1 true))"),
    "load-ignores-mask": (rf"(call .* @llvm\.masked\.load[^,]*, ){MASK}", r"\1<\2 x i1> splat (i1 true)"),
    "blend-ignores-mask": (rf"= select {MASK}, (<\d+ x i32>)", r"= select <\1 x i1> splat (i1 true), \2"),
    "narrow-value-keeps-sign": (r"= zext (<\d+ x i8>)", r"= sext \1"),
    "shuffle-takes-wrong-lane": (r"(= shufflevector .*<i32 0, i32 )[23],", r"\g<1>1,"),
}

arguments = sys.argv[1:]


def take(prefix):
    (found,) = [argument for argument in arguments if argument.startswith(prefix)]
    arguments.remove(found)
    return found.removeprefix(prefix)


weft, fault = take("--weft="), take("--fault=")
output = arguments[arguments.index("-o") + 1]
arguments[arguments.index("-o") + 1] = "-"
ir = subprocess.run([weft, *arguments, "--emit-llvm-text"], capture_output=True, text=True, check=True).stdout
command = ["llc", "-O1", "-mcpu=haswell", "-relocation-model=pic", "-filetype=obj", "-o", output]
subprocess.run(command, input=re.sub(*FAULTS[fault], ir), text=True, check=True)
