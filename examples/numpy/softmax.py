"""Compiles a kernel, calls it on NumPy arrays, checks it against NumPy, and times both.

PYTHONPATH=build/python python3 examples/numpy/softmax.py
"""

import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import numpy.typing as npt
import weft

Matrix = npt.NDArray[np.float32]

kernels = weft.compile(Path(__file__).with_name("softmax.ispc"))


def softmax(x: Matrix) -> Matrix:
    y = np.empty_like(x)
    kernels.softmax_rows(x, y, *x.shape)
    return y


def numpy_softmax(x: Matrix) -> Matrix:
    powers: Matrix = np.exp(x - x.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


def milliseconds(function: Callable[[Matrix], Matrix], x: Matrix) -> float:
    return 1000 * min(timeit.repeat(lambda: function(x), number=1, repeat=10))


def main() -> None:
    x = np.random.default_rng(1).standard_normal((500, 1003), dtype=np.float32)
    np.testing.assert_allclose(softmax(x), numpy_softmax(x), rtol=1e-5)
    print(f"NumPy {milliseconds(numpy_softmax, x):.2f} ms, weft {milliseconds(softmax, x):.2f} ms")


if __name__ == "__main__":
    main()
