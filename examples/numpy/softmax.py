"""Calls a kernel on NumPy arrays through ctypes, checks it against NumPy, and times both.

weft --target=host softmax.ispc -o softmax.o
cc -shared softmax.o -o libsoftmax.so
python3 softmax.py ./libsoftmax.so
"""

import argparse
import ctypes
import timeit
from collections.abc import Callable

import numpy as np
import numpy.typing as npt

Matrix = npt.NDArray[np.float32]


def load_softmax(library: str) -> Callable[[Matrix], Matrix]:
    # With these types, ctypes refuses an array that the kernel would misread.
    matrix = np.ctypeslib.ndpointer(np.float32, ndim=2, flags="C_CONTIGUOUS")
    kernel = ctypes.CDLL(library).softmax_rows
    kernel.argtypes = [matrix, matrix, ctypes.c_int64, ctypes.c_int32]
    kernel.restype = None

    def softmax(x: Matrix) -> Matrix:
        y = np.empty_like(x)
        kernel(x, y, *x.shape)
        return y

    return softmax


def numpy_softmax(x: Matrix) -> Matrix:
    powers: Matrix = np.exp(x - x.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


def milliseconds(function: Callable[[Matrix], Matrix], x: Matrix) -> float:
    return 1000 * min(timeit.repeat(lambda: function(x), number=1, repeat=10))


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare a softmax kernel with NumPy's.")
    parser.add_argument("library", help="the path of the shared library that holds softmax.ispc")
    softmax = load_softmax(parser.parse_args().library)

    x = np.random.default_rng(1).standard_normal((500, 1003), dtype=np.float32)
    np.testing.assert_allclose(softmax(x), numpy_softmax(x), rtol=1e-5)
    print(f"NumPy {milliseconds(numpy_softmax, x):.2f} ms, weft {milliseconds(softmax, x):.2f} ms")


if __name__ == "__main__":
    main()
