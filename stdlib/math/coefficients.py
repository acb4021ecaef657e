#!/usr/bin/env python3
"""Derives the polynomials and tables of the maths library, and writes coefficients.ispc beside this file.

It needs mpmath. Each polynomial minimises the greatest weighted error, by Remez's exchange on a grid.
"""

import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mpmath as mp  # type: ignore

mp.mp.prec = 256

Real = Any
Function = Callable[[Real], Real]


@dataclass(frozen=True)
class Format:
    """A floating-point type: the library's name for its set, its digits, and the suffix of its literals."""

    name: str
    digits: int
    suffix: str

    def round(self, value: Real) -> Real:
        with mp.workprec(self.digits):
            return +value

    def literal(self, value: Real) -> str:
        digits, exponent = float(self.round(value)).hex().split("p")
        return f"{digits.rstrip('0').rstrip('.')}p{exponent}{self.suffix}"


SINGLE = Format("Single", 24, "")
DOUBLE = Format("Double", 53, "d")


@dataclass(frozen=True)
class Series:
    """A polynomial for `function` on an interval. `weight` turns its error into that of the caller's result."""

    name: str
    meaning: str
    function: Function
    weight: Function
    interval: tuple[float, float]
    terms: dict[Format, int]
    # The leading terms that are added one at a time, which rounds less than adding them in pairs.
    unpaired: int = 2


def odd_remainder(function: Function) -> tuple[Function, Function]:
    """The P with function(r) = r + r z P(z), where z = r^2, and its weight."""
    return (
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
    )


def erfc_exponent(q: Real) -> Real:
    a = 2 * (1 + q) / (1 - q)
    return mp.log(2 * mp.erfc(a) * (a + 0.625)) + a * a


def both(single: int, double: int) -> dict[Format, int]:
    return {SINGLE: single, DOUBLE: double}


EXP_RANGE = (-0.3475, 0.3475)
EXP_SQUARES = (0, 0.3475**2)
# The angle can pass pi/4 a little, since its quadrant comes from a rounded 2/pi.
ANGLE_SQUARES = (0, 0.797**2)

SERIES = [
    Series("exp", "exp(x) = 1 + x P(x)", lambda x: mp.expm1(x) / x, lambda x: x / mp.exp(x), EXP_RANGE, both(5, 11)),
    Series(
        "exp2",
        "2^x = 1 + x P(x)",
        lambda x: (2**x - 1) / x,
        lambda x: x / 2**x,
        (-0.5, 0.5),
        both(5, 11),
    ),
    Series(
        "expm1",
        "exp(x) = 1 + x + x^2 P(x)",
        lambda x: (mp.expm1(x) - x) / x**2,
        lambda x: x * x / mp.expm1(x),
        EXP_RANGE,
        both(5, 10),
        unpaired=0,
    ),
    Series("sinh", "sinh(r) = r + r x P(x), with x = r^2", *odd_remainder(mp.sinh), EXP_SQUARES, both(2, 5)),
    Series(
        "cosh",
        "cosh(r) = 1 + x P(x), with x = r^2",
        lambda z: (mp.cosh(mp.sqrt(z)) - 1) / z,
        lambda z: z,
        EXP_SQUARES,
        both(3, 5),
    ),
    Series(
        "log",
        "log(1 + x) = x + x^2 P(x)",
        lambda x: (mp.log1p(x) - x) / x**2,
        lambda x: x * x / mp.log1p(x),
        (-0.25, 0.5),
        {SINGLE: 8},
        unpaired=0,
    ),
    Series(
        "atanh",
        "2 atanh(s) = 2 s + s x P(x), with x = s^2",
        lambda z: 2 * odd_remainder(mp.atanh)[0](z),
        lambda z: z / 2,
        (0, 0.04),
        {DOUBLE: 7},
    ),
    Series(
        "pow",
        "2 atanh(s) = 2 s + s x (2/3 + x P(x)), with x = s^2",
        lambda z: 2 * (odd_remainder(mp.atanh)[0](z) - mp.mpf(1) / 3) / z,
        lambda z: z * z / 2,
        (0, 0.02945),
        both(3, 7),
    ),
    Series(
        "loose_log",
        "2 atanh(u / 2) = u + u x P(x), with x = u^2",
        *odd_remainder(lambda u: 2 * mp.atanh(u / 2)),
        (0, 0.1178),
        {SINGLE: 4},
    ),
    Series(
        "stepped_log",
        "log(1 + x) = x + x^2 P(x)",
        lambda x: (mp.log1p(x) - x) / x**2,
        lambda x: x,
        (-1 / 32, 1 / 32),
        {SINGLE: 4},
        unpaired=4,
    ),
    Series("cbrt", "the cube root", mp.cbrt, lambda x: 1 / mp.cbrt(x), (0.75, 1.5), both(3, 6)),
    Series("sin", "sin(r) = r + r x P(x), with x = r^2", *odd_remainder(mp.sin), ANGLE_SQUARES, both(3, 6)),
    Series(
        "cos",
        "cos(r) = 1 + x P(x), with x = r^2",
        lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
        lambda z: z / mp.cos(mp.sqrt(z)),
        ANGLE_SQUARES,
        both(3, 7),
    ),
    Series("tan", "tan(r) = r + r x P(x), with x = r^2", *odd_remainder(mp.tan), ANGLE_SQUARES, both(7, 15)),
    Series("asin", "asin(r) = r + r x P(x), with x = r^2", *odd_remainder(mp.asin), (0, 0.25), both(5, 12)),
    Series(
        "acos",
        "acos(x) = sqrt(1 - x) P(x)",
        lambda x: mp.acos(x) / mp.sqrt(1 - x),
        lambda x: 1 / 1.5,
        (0, 1),
        both(8, 20),
    ),
    Series("atan", "atan(r) = r + r x P(x), with x = r^2", *odd_remainder(mp.atan), (0, 1), both(8, 20)),
    Series(
        "erf_near",
        "erf(r) = r + r P(x), with x = r^2",
        lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
        lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
        (0, 1),
        both(7, 12),
        unpaired=4,
    ),
    Series(
        "erf_far",
        "erfc(1 + x) = P(x)^4, to a small absolute error",
        lambda x: mp.root(mp.erfc(1 + x), 4),
        lambda x: 4 * mp.erfc(1 + x) ** 0.75,
        (0, 3),
        {SINGLE: 8},
        unpaired=6,
    ),
    Series(
        "erfc",
        "erfc(a) = exp(P(x) - a^2) / (2 a + 1.25), with x = (a - 2) / (a + 2)",
        erfc_exponent,
        lambda x: 1,
        (-1, 0.867),
        both(13, 29),
    ),
    Series(
        "srgb",
        "the sRGB level of x^4, from 0 to 255",
        lambda x: 255 * (1.055 * x ** (mp.mpf(4) / 2.4) - 0.055),
        lambda x: 1,
        (0.236, 1),
        {SINGLE: 8},
    ),
    Series(
        "gamma", "x^(1 / 2.4)", lambda x: x ** (1 / mp.mpf("2.4")), lambda x: 1, (0.75, 1.5), {SINGLE: 6}, unpaired=6
    ),
]


@dataclass(frozen=True)
class Sample:
    x: Real
    value: Real
    weight: Real

    def error(self, coefficients: list[Real]) -> Real:
        return self.weight * (mp.polyval(coefficients[::-1], self.x) - self.value)


def alternating_peaks(errors: list[Real], count: int) -> list[int]:
    """The positions of up to `count` great errors whose signs alternate."""
    peaks: list[int] = []
    for position, error in enumerate(errors):
        if not peaks or (error > 0) != (errors[peaks[-1]] > 0):
            peaks.append(position)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = position
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def remez(samples: list[Sample], terms: int) -> list[Real]:
    nodes = [(2 * index + 1) * len(samples) // (2 * terms + 2) for index in range(terms + 1)]
    attempts: list[tuple[Real, list[Real]]] = []
    while len(attempts) < 12:
        chosen = [samples[node] for node in nodes]
        rows = [[s.x**power for power in range(terms)] + [(-1) ** i / s.weight] for i, s in enumerate(chosen)]
        coefficients = list(mp.lu_solve(mp.matrix(rows), mp.matrix([s.value for s in chosen])))[:terms]
        errors = [sample.error(coefficients) for sample in samples]
        attempts.append((max(abs(error) for error in errors), coefficients))
        peaks = alternating_peaks(errors, terms + 1)
        if peaks == nodes or len(peaks) <= terms:
            break
        nodes = peaks
    return min(attempts)[1]


def fit(samples: list[Sample], terms: int, form: Format, refits: int = 3) -> list[Real]:
    """Rounds the leading coefficients one at a time, and lets the others make up for each if they can."""
    rounded = [form.round(coefficient) for coefficient in remez(samples, terms)]
    if refits == 0 or terms == 1:
        return rounded
    rest = [Sample(s.x, (s.value - rounded[0]) / s.x, s.weight * abs(s.x)) for s in samples]
    refitted = [rounded[0], *fit(rest, terms - 1, form, refits - 1)]
    return refitted if greatest_error(samples, refitted) < greatest_error(samples, rounded) else rounded


def greatest_error(samples: list[Sample], coefficients: list[Real]) -> Real:
    return max(abs(sample.error(coefficients)) for sample in samples)


def sample(series: Series, count: int = 400) -> list[Sample]:
    low, high = series.interval
    points = [low + (high - low) * (1 - mp.cospi(mp.mpf(2 * index + 1) / (2 * count))) / 2 for index in range(count)]
    return [Sample(x, series.function(x), abs(series.weight(x))) for x in points]


def statements(literals: list[str], unpaired: int) -> list[str]:
    """Horner's rule. A long polynomial takes its terms in pairs, which halves the chain of dependent operations."""
    lines = [f"T p = {literals[-1]};"]
    left = literals[:-1]
    if len(literals) - unpaired >= 4:
        lines.insert(0, "const T square = x * x;")
        if len(left) % 2 == 1:
            lines.append(f"p = p * x + {left.pop()};")
        while len(left) > unpaired:
            lines.append(f"p = p * square + ({left.pop()} * x + {left.pop()});")
    lines += [f"p = p * x + {literal};" for literal in reversed(left)]
    return [*lines, "return p;"]


def write_series(series: Series) -> str:
    samples = sample(series)
    text = f"// On [{series.interval[0]:.4g}, {series.interval[1]:.4g}]: {series.meaning}.\n"
    for form, terms in series.terms.items():
        coefficients = fit(samples, terms, form)
        error = greatest_error(samples, coefficients)
        print(f"{series.name} {form.name}: error 2^{float(mp.log(error, 2)):.1f}", file=sys.stderr)
        literals = [form.literal(coefficient) for coefficient in coefficients]
        body = "".join(f"    {line}\n" for line in statements(literals, series.unpaired))
        text += f"template <{form.name} T> inline T __{series.name}_series(T x) {{\n{body}}}\n"
    return text


def write_table(comment: str, declaration: str, entries: list[str]) -> str:
    body = textwrap.fill(", ".join(entries), width=120, initial_indent="    ", subsequent_indent="    ")
    return f"// {comment}\nstatic const uniform {declaration}[{len(entries)}] = {{\n{body}}};\n"


def turn_words(count: int = 20) -> list[str]:
    with mp.workprec(64 * (count + 1)):
        bits = int(mp.ldexp(1 / (2 * mp.pi), 64 * (count - 1)))
    return [f"0x{bits >> 64 * word & (2**64 - 1):016x}ull" for word in reversed(range(count))]


def srgb_levels() -> list[str]:
    values = [mp.mpf(level) / 255 for level in range(256)]
    return [SINGLE.literal(v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4) for v in values]


def srgb_octaves() -> list[str]:
    """By the last four bits of the exponent's field, which is 127 for 2^0."""
    return [SINGLE.literal(255 * mp.mpf("1.055") * 2 ** ((field - 15) / mp.mpf("2.4"))) for field in range(16)]


def log_steps(count: int = 32) -> list[str]:
    """Tables over equal steps of a significand from 1 to 2, which pow has halved from 1.5 on."""
    # With six digits, the product with such a significand leaves an exact difference from 1.
    inner = [mp.nint(64 / (1 + mp.mpf(2 * step + 1) / (2 * count))) / 64 for step in range(1, count - 1)]
    # Those at the ends add nothing to the logarithm of a number near 1, which so keeps its digits.
    inverses = [mp.mpf(1), *inner, mp.mpf(0.5)]
    highs = [mp.ldexp(mp.nint(mp.ldexp(-mp.log(inverse), 15)), -15) for inverse in inverses]
    rests = [-mp.log(inverse) - high for inverse, high in zip(inverses, highs, strict=True)]
    factors = [inverse * (1 + 2 * step // count) for step, inverse in enumerate(inverses)]
    tables = [
        ("By the first digits of m in [0.75, 1.5): about 1 / m.", "inverses", factors),
        ("About log(m), or log(2 m) below 1. A multiple of __ln2_high can be added exactly.", "logs", highs),
        ("What those lack of the logarithms that match __step_inverses.", "log_rests", rests),
    ]
    return [write_table(text, f"float __step_{name}", list(map(SINGLE.literal, row))) for text, name, row in tables]


def main() -> None:
    parts = ["// Written by coefficients.py, which is the file to edit.\n", *map(write_series, SERIES)]
    parts.append(write_table("1 / (2 pi), with the point after the first word.", "uint64 __turns", turn_words()))
    parts.append(write_table("The linear value of each sRGB level.", "float __srgb_levels", srgb_levels()))
    parts.append(write_table("255 * 1.055 * (2^k)^(1 / 2.4), for k from -15.", "float __srgb_octaves", srgb_octaves()))
    parts += log_steps()
    Path(__file__).with_suffix(".ispc").write_text("\n".join(parts))


if __name__ == "__main__":
    main()
