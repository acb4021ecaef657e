#!/usr/bin/env python3
"""A compiler with a fault: it damages the IR between weft's passes, as a wrong rewrite would, and then finishes it.

It takes weft's own command line, with --weft=PATH and --fault=NAME added.
"""

import re
import subprocess
import sys
from pathlib import Path

MASK = r"<(\d+) x i1> %[\w.]+"
# The back end fuses arithmetic that has the flag `contract` at -O2, and not at -O0.
ARITHMETIC, CONTRACT = r"= f(?:mul|add|sub) ", r"\g<0>contract "


def contract_second_half(function):
    half = len(re.findall(ARITHMETIC, function)) // 2
    parts = re.split(f"(?={ARITHMETIC})", function)
    return "".join(parts[: half + 1]) + re.sub(ARITHMETIC, CONTRACT, "".join(parts[half + 1 :]))


# Each is a pattern and its replacement, for the IR that the passes give with no product fused.
FAULTS = {
    "none": ("$^", ""),
    "store-ignores-mask": (rf"(call void @llvm\.masked\.store.*){MASK}\)", r"\1<\2 x i1> splat (i1 true))"),
    "load-ignores-mask": (rf"(call .* @llvm\.masked\.load[^,]*, ){MASK}", r"\1<\2 x i1> splat (i1 true)"),
    "blend-ignores-mask": (rf"= select {MASK}, (<\d+ x i32>)", r"= select <\1 x i1> splat (i1 true), \2"),
    "narrow-value-keeps-sign": (r"= zext (<\d+ x i8>)", r"= sext \1"),
    "store-before-buffer": (
        r"(define void @p\d+\(.*\n.*:\n)",
        r"\1  %stray = getelementptr i8, ptr %5, i64 -1\n  store i8 0, ptr %stray\n",
    ),
    "raises-flag": (
        r"  ret void",
        r'  call void asm sideeffect "xorps %xmm0, %xmm0; divss %xmm0, %xmm0", "~{xmm0}"()\n\g<0>',
    ),
    "leaves-fusion-open": (ARITHMETIC, CONTRACT),
    "fuses-only-the-tail": (r"(?s)define .*?\n}", lambda function: contract_second_half(function[0])),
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
command = [weft, *arguments, "--opt=disable-fma", "--emit-llvm-text"]
ir = re.sub(*FAULTS[fault], subprocess.run(command, capture_output=True, text=True, check=True).stdout)
if "--emit-llvm-text" in arguments:
    Path(output).write_text(ir)
else:
    command = ["llc", "-O1", "-mcpu=haswell", "-relocation-model=pic", "-filetype=obj", "-o", output]
    subprocess.run(command, input=ir, text=True, check=True)
