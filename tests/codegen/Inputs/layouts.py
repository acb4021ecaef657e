"""Writes random structs and unions, and programs that compare their layouts: layouts.py SEED COUNT.

types.h is for both languages. probes.ispc has weft's sizes and offsets as data, with an object for each bit-field in
which only that field's bits are set. It also reads and writes the members of the first few types, one object for each
lane. main.c compares all that with what C gives.
"""

import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

INTEGERS = {f"{sign}int{bits}_t": bits for sign in ("", "u") for bits in (8, 16, 32, 64)}
BIT_FIELDS = {**INTEGERS, "bool": 1}
SCALARS = [*BIT_FIELDS, "float", "double", "void *"]
ACCESSED = 25
OBJECTS = 11


@dataclass
class Record:
    spelling: str
    text: str = ""
    # The paths of the members that have an offset, of the bit-fields, and of all the integers.
    placed: list = field(default_factory=list)
    bit_fields: list = field(default_factory=list)
    integers: list = field(default_factory=list)
    depth: int = 0


def member(record, earlier, name, is_in_union):
    """Adds a member's paths to `record`, and returns its declaration."""
    packed = " __attribute__((packed))" if rng.random() < 0.1 else ""
    kind = rng.random()
    if kind < 0.45:
        type_name = rng.choice(list(BIT_FIELDS))
        if rng.random() < 0.2 and not name.endswith("0"):
            return f"{type_name} : {rng.choice([0, rng.randint(0, BIT_FIELDS[type_name])])};"
        record.bit_fields.append(name)
        record.integers.append(name)
        return f"{type_name} {name} : {rng.randint(1, BIT_FIELDS[type_name])}{packed};"
    if kind < 0.52 and len(name) < 4:
        keyword = "struct" if is_in_union else "union"
        inner = [member(record, earlier, f"{name}{index}", not is_in_union) for index in range(rng.randint(1, 3))]
        return f"{keyword} {{ {' '.join(inner)} }};"
    record.placed.append(name)
    length = rng.randint(1, 3) if rng.random() < 0.25 else 0
    last = f"{name}[{length - 1}]" if length else name
    shallow = [each for each in earlier[-20:] if each.depth < 2]
    if kind < 0.65 and shallow:
        inner = rng.choice(shallow)
        record.depth = max(record.depth, inner.depth + 1)
        record.integers += [f"{last}.{path}" for path in inner.integers[:2]]
        type_name, aligned = inner.spelling, ""
    else:
        type_name = rng.choice(SCALARS)
        aligned = f"alignas({rng.choice([8, 16, 32])}) " if rng.random() < 0.08 else ""
        if type_name in INTEGERS:
            record.integers.append(last)
    return f"{aligned}{type_name} {name}{f'[{length}]' if length else ''}{packed};"


def make_record(number, earlier):
    is_union = rng.random() < 0.25
    record = Record(f"{'union' if is_union else 'struct'} T{number}")
    members = [member(record, earlier, f"m{index}", is_union) for index in range(rng.randint(1, 7))]
    attributes = " __attribute__((packed))" if rng.random() < 0.2 else ""
    if rng.random() < 0.08:
        attributes += f" __attribute__((aligned({rng.choice([2, 8, 64])})))"
    record.text = f"{record.spelling} {{ {' '.join(members)} }}{attributes};\n"
    if rng.random() < 0.25:
        record.text = f"#pragma pack(push, {rng.choice([1, 2, 4, 8])})\n{record.text}#pragma pack(pop)\n"
    return record


def facts(record, uniform):
    """Expressions for the size, the alignment and the offsets."""
    whole = uniform + record.spelling
    return [f"sizeof({whole})", f"alignof({whole})", *(f"offsetof({whole}, {path})" for path in record.placed)]


def updates(record, target):
    """Statements that change the integers of an object, each from the one before."""
    paths = record.integers
    return "".join(
        f"{target}.{path} = (uint64_t){target}.{before} * 0x9e3779b97f4a7c15ull + {index}; "
        for index, (before, path) in enumerate(zip(paths[-1:] + paths, paths, strict=False))
    )


def holds_bool(record):
    return "bool" in record.text or any(
        f"{each.spelling} " in record.text and holds_bool(each) for each in records[: records.index(record)]
    )


rng = random.Random(int(sys.argv[1]))
records = []
for number in range(int(sys.argv[2])):
    records.append(make_record(number, records))

Path("types.h").write_text(
    "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n" + "".join(each.text for each in records)
)
ispc = ['#include "types.h"']
c = ['#include <stdalign.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include "types.h"']
c.append('#define EXPECT(test) if (!(test)) return printf("differs: %s\\n", #test), 1;')
checks = []
for number, record in enumerate(records):
    spelling = record.spelling
    ispc.append(
        f"export {spelling};\nconst uniform uint64 facts{number}[] = {{{', '.join(facts(record, 'uniform '))}}};"
    )
    c.append(f"extern const uint64_t facts{number}[];")
    checks += [f"EXPECT(facts{number}[{index}] == {fact})" for index, fact in enumerate(facts(record, ""))]
    for name in record.bit_fields:
        ispc.append(f"const uniform {spelling} only{number}{name} = {{.{name} = -1}};")
        c.append(f"extern const {spelling} only{number}{name};")
        c.append(f"static const {spelling} own{number}{name} = {{.{name} = -1}};")
        checks.append(f"EXPECT(!memcmp(&only{number}{name}, &own{number}{name}, sizeof({spelling})))")

# Random bytes are not a valid bool.
for number, record in enumerate([each for each in records if each.integers and not holds_bool(each)][:ACCESSED]):
    spelling = record.spelling
    ispc.append(f"""export void change{number}(uniform {spelling} all[]) {{
    {updates(record, "all[0]")}
    foreach (i = 0 ... {OBJECTS}) {{
        {updates(record, "all[i]")}
        {spelling} own = all[i];
        if (i % 3 != 0) {{ {updates(record, "own")} }}
        all[i] = own;
    }}
}}""")
    same = " && ".join(f"ours[i].{path} == theirs[i].{path}" for path in record.integers)
    c.append(f"void change{number}({spelling} *);")
    checks.append(f"""{{
    {spelling} ours[{OBJECTS}], theirs[{OBJECTS}];
    for (size_t i = 0; i < sizeof ours; ++i) ((uint8_t *)ours)[i] = ((uint8_t *)theirs)[i] = rand();
    change{number}(theirs);
    {updates(record, "ours[0]")}
    for (int i = 0; i < {OBJECTS}; ++i) {{
        {updates(record, "ours[i]")}
        if (i % 3 != 0) {{ {updates(record, "ours[i]")} }}
        EXPECT({same})
    }}
}}""")

Path("probes.ispc").write_text("\n".join(ispc) + "\n")
Path("main.c").write_text(
    "\n".join([*c, "int main(void) {", *checks, f'printf("{len(checks)} checks agree\\n");', "}\n"])
)
