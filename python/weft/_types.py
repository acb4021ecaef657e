"""The types of a program as Python's: structs as NumPy dtypes, and enums as IntEnums."""

import ctypes
import enum
import itertools
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ._native import Kind, Member, Type

Dtype = np.dtype[Any]

# NumPy's letters for the kinds of number. It has no bfloat16, so that is left as its bits.
LETTERS = {Kind.BOOL: "b", Kind.INT: "i", Kind.UINT: "u", Kind.FLOAT: "f", Kind.BFLOAT: "u", Kind.POINTER: "u"}
# What the enum module keeps for itself.
RESERVED_IN_ENUMS = re.compile(r"mro|_.*_")


def dtype_of(described: Type) -> Dtype:
    if described.kind in LETTERS:
        return np.dtype(f"{LETTERS[described.kind]}{described.size}")
    if described.kind == Kind.ENUM:
        return dtype_of(described.element)
    if described.kind == Kind.ARRAY:
        return array_of(described.element, described.count)
    if described.kind in (Kind.STRUCT, Kind.UNION):
        fields = list(fields_of(described.members))
        names, formats, offsets = ([field[column] for field in fields] for column in range(3))
        is_aligned = all(
            offset % dtype.alignment == described.size % dtype.alignment == 0 for _, dtype, offset in fields
        )
        layout: Any = {"names": names, "formats": formats, "offsets": offsets, "itemsize": described.size}
        return np.dtype(layout, align=is_aligned)
    return np.dtype((np.void, described.size))


def array_of(element: Type, count: int) -> Dtype:
    """Elements include their padding, so a `float<3>` in an array is four floats."""
    shape = [count]
    while element.kind == Kind.ARRAY:
        shape.append(element.size // max(element.element.size, 1))
        element = element.element
    return np.dtype((dtype_of(element), tuple(shape)))


def fields_of(members: list[Member]) -> Iterator[tuple[str, Dtype, int]]:
    """Names, dtypes and offsets. NumPy has no bit-fields, so each run of them is one field, such as "r:5,g:6,b:5"."""
    for is_bit_field, group in itertools.groupby(members, lambda member: member.bit_count != 0):
        run = list(group)
        if not is_bit_field:
            for member in run:
                fields = [(member.name, dtype_of(member.type), 0)] if member.name else fields_of(member.type.members)
                yield from ((name, dtype, member.offset + offset) for name, dtype, offset in fields)
            continue
        start = min(member.offset + member.first_bit // 8 for member in run)
        size = max(member.offset + (member.first_bit + member.bit_count + 7) // 8 for member in run) - start
        name = ",".join(f"{member.name}:{member.bit_count}" for member in run)
        yield name, np.dtype(f"u{size}") if size in (1, 2, 4, 8) else np.dtype((np.uint8, (size,))), start


def enum_of(described: Type) -> Any:
    unsigned = described.element.kind != Kind.INT
    values = {
        enumerator.name: enumerator.value % 2 ** (8 * described.size) if unsigned else enumerator.value
        for enumerator in described.enumerators
        if not RESERVED_IN_ENUMS.fullmatch(enumerator.name)
    }
    return enum.IntEnum(described.name, values)


def wrapper_of_result(described: Type, named: dict[str, Any]) -> Callable[[Any], object] | None:
    """What turns the number or the bytes that a call gives into its result. `named` has the program's types."""
    if described.kind in (Kind.POINTER, Kind.REFERENCE):
        return lambda address: ctypes.c_void_p(address) if address else None
    if described.kind == Kind.ENUM and isinstance(named.get(described.name), enum.EnumType):
        members = {int(member): member for member in named[described.name]}
        return lambda value: members.get(value, value)
    if described.kind in (Kind.STRUCT, Kind.UNION):
        dtype = dtype_of(described)
        return lambda data: np.frombuffer(data, dtype, count=1)[0]
    return None
