"""What this machine's CPU can run."""

from pathlib import Path

CPU_FLAGS = frozenset(Path("/proc/cpuinfo").read_text().partition("flags")[2].partition("\n")[0].split()[1:])

# The flags that each instruction set needs, by how the names of its targets begin.
NEEDS = {
    "sse2": {"sse2"},
    "generic": {"sse2"},
    "host": set(),
    "sse4.1": {"sse4_1"},
    "sse4.2": {"sse4_2"},
    "sse4": {"sse4_2"},
    "avx": {"avx"},
    "avx1": {"avx"},
    "avx2": {"avx2"},
    "avx2vnni": {"avx_vnni"},
    "avx512skx": {"avx512vl"},
    "avx512icl": {"avx512_vnni", "avx512_vbmi2"},
    "avx512spr": {"amx_int8", "avx512_fp16"},
    "avx512gnr": {"amx_fp16", "avx512_fp16"},
    "avx10.2nvl": {"avx10_2"},
    "avx10.2dmr": {"avx10_2", "amx_fp16"},
}

# Whether code for the AMX targets runs once the tile emulator is loaded, and the flags that it must be compiled with.
RUNS_TILE_CODE = {"avx512vl", "avx512_vnni", "avx512_vbmi2", "avx512_bf16"} <= CPU_FLAGS
MISSING = [name for flag, name in (("avx512_fp16", "avx512fp16"), ("avx_vnni", "avxvnni")) if flag not in CPU_FLAGS]
if "amx_tile" in CPU_FLAGS and "amx_fp16" not in CPU_FLAGS:
    MISSING.append("amx-fp16")  # The emulator steps aside on real tiles.
TILE_FLAGS = ["--cpu-features=" + ",".join(f"-{name}" for name in MISSING)] if MISSING else []


def runs(target):
    return NEEDS[target.partition("-")[0]] <= CPU_FLAGS


def runs_with_emulator(target):
    return RUNS_TILE_CODE and target.startswith(("avx512spr", "avx512gnr"))
