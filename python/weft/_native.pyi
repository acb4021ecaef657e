"""libweft's structs, as weft.h describes them. A Type or a Function is valid only while its Program lives."""

import enum
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

version: str

class Kind(enum.Enum):
    VOID = ...
    BOOL = ...
    INT = ...
    UINT = ...
    FLOAT = ...
    BFLOAT = ...
    ENUM = ...
    POINTER = ...
    REFERENCE = ...
    ARRAY = ...
    STRUCT = ...
    UNION = ...
    OPAQUE = ...

class Member:
    name: str
    type: Type
    offset: int
    bit_count: int
    first_bit: int

class Enumerator:
    name: str
    value: int

class Type:
    kind: Kind
    name: str
    size: int
    element: Type
    count: int
    members: list[Member]
    enumerators: list[Enumerator]

class Diagnostic:
    severity: str
    message: str
    path: str
    line: int
    column: int
    rendered: str

class Function:
    name: str
    result: Type

class Program:
    succeeded: bool
    target: str
    program_count: int
    diagnostics: list[Diagnostic]
    functions: list[Function]
    types: list[Type]
    def bind(
        self,
        index: int,
        kept: object,
        dtype_of: Callable[[Type], np.dtype[Any]],
        wrap_result: Callable[[Any], object] | None,
        /,
    ) -> Callable[..., Any]: ...

def load(
    sources: Sequence[tuple[bytes, bytes | None]],
    headers: Sequence[tuple[bytes, bytes]],
    options: Sequence[bytes],
    symbols: Mapping[str, int],
    /,
) -> Program: ...
