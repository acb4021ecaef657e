"""Compiles ISPC source into the running process, and calls it on NumPy arrays and PyTorch tensors.

>>> import numpy as np, weft
>>> kernels = weft.compile('''
...     export void scale(uniform float values[], uniform int count, uniform float factor) {
...         foreach (i = 0 ... count) values[i] *= factor;
...     }''')
>>> values = np.ones(3, np.float32)
>>> kernels.scale(values, len(values), 2.0)
>>> values
array([2., 2., 2.], dtype=float32)
"""

import ctypes
import os
import re
import types
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import _native, _types

__all__ = ["CompileError", "CompileWarning", "Diagnostic", "Kernels", "PerformanceWarning", "compile"]
__version__ = _native.version


class Diagnostic(NamedTuple):
    """One message of the compiler's. If it has no place, `path` is empty. `rendered` is as the command prints it."""

    severity: str
    message: str
    path: str
    line: int
    column: int
    rendered: str


class CompileError(Exception):
    """The source or the options are faulty. Its text is what the command would print."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = list(diagnostics)

    def __str__(self) -> str:
        return "".join(diagnostic.rendered for diagnostic in self.diagnostics).rstrip()


class CompileWarning(UserWarning):
    """A warning or a remark of the compiler's."""


class PerformanceWarning(CompileWarning):
    """The code is right, but perhaps slow."""


class Kernels(types.ModuleType):
    """A program's exported functions, with the dtypes of its structs and its enums, as attributes.

    The code is unloaded once nothing refers to this or to one of its functions.
    """

    programCount: int


def compile(
    *sources: str | os.PathLike[str],
    defines: Mapping[str, object] | None = None,
    include_dirs: Iterable[str | os.PathLike[str]] = (),
    headers: Mapping[str, str] | None = None,
    target: str | None = None,
    options: Iterable[str] = (),
    symbols: Mapping[str, Any] | None = None,
) -> Kernels:
    """Compiles `sources` as one program, and loads it. A str is the text of a source, and a path names a file.

    defines: macros, with their values; None defines one as 1.
    include_dirs: the folders that #include searches.
    headers: the text of files, by name, that #include finds in place of those on the disk.
    target: such as "avx2-i32x16". The default is the best for this CPU.
    options: more words of weft's command line, such as "--math-lib=fast".
    symbols: the source's `extern "C"` functions and `extern` variables, as ctypes pointers or as addresses.
    """
    for name, given in (("include_dirs", include_dirs), ("options", options)):
        if isinstance(given, str):
            raise TypeError(f"compile(): argument '{name}' must be a list, not str")
    words = [_definition(name, value) for name, value in (defines or {}).items()]
    words += [f"-I{Path(folder)}" for folder in include_dirs]
    words += [f"--target={target}"] if target else []
    symbols = dict(symbols or {})
    program = _native.load(
        [_file(source, number) for number, source in enumerate(sources, 1)],
        [(os.fsencode(name), text.encode()) for name, text in (headers or {}).items()],
        [os.fsencode(word) for word in (*words, *options)],
        {name: _address(name, value) for name, value in symbols.items()},
    )

    diagnostics = [Diagnostic(*(getattr(each, field) for field in Diagnostic._fields)) for each in program.diagnostics]
    if not program.succeeded:
        raise CompileError(diagnostics)
    for diagnostic in diagnostics:
        category = PerformanceWarning if diagnostic.severity == "performance" else CompileWarning
        warnings.warn(diagnostic.rendered.rstrip(), category, stacklevel=2)
    return _kernels(program, kept=symbols)


def _definition(name: str, value: object) -> str:
    return f"-D{name}" if value is None else f"-D{name}={int(value) if isinstance(value, bool) else value}"


def _file(source: str | os.PathLike[str], number: int) -> tuple[bytes, bytes | None]:
    if isinstance(source, os.PathLike):
        return os.fsencode(source), None
    if not isinstance(source, str):
        raise TypeError(f"compile(): a source must be a str or a path, not {type(source).__name__}")
    if re.fullmatch(r"[^\n;{}]+\.ispc", source):
        raise ValueError(
            f"compile() takes a str as the text of a source; to read a file, pass pathlib.Path({source!r})"
        )
    return b"<source>" if number == 1 else b"<source %d>" % number, source.encode()


def _address(name: str, value: Any) -> int:
    if not isinstance(value, str | bytes):
        try:
            return ctypes.cast(value, ctypes.c_void_p).value or 0
        except ctypes.ArgumentError:
            pass
    raise TypeError(
        f"compile(): the symbol '{name}' must be a ctypes pointer or an address, not {type(value).__name__}"
    )


def _kernels(program: _native.Program, kept: object) -> Kernels:
    named = {
        each.name: _types.enum_of(each) if each.kind == _native.Kind.ENUM else _types.dtype_of(each)
        for each in program.types
    }
    # NumPy compares two dtypes fastest if they are one object.
    shared = {dtype: dtype for dtype in named.values()}

    def dtype_of(described: _native.Type) -> Any:
        dtype = _types.dtype_of(described)
        return shared.get(dtype, dtype)

    functions = {
        function.name: program.bind(index, kept, dtype_of, _types.wrapper_of_result(function.result, named))
        for index, function in enumerate(program.functions)
    }
    kernels = Kernels("kernels", f"ISPC code for {program.target}.")
    vars(kernels).update(named | functions, programCount=program.program_count, __all__=[*functions, *named])
    return kernels
