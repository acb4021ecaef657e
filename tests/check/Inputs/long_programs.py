"""Writes a program with a long `else if` chain, a long sum and a large table, whose `check()` returns 0."""

BRANCHES, TERMS, ENTRIES = 3000, 5000, 200_000

print('extern "C" uniform int opaque(uniform int value);')
print("static const uniform int table[] = {", ", ".join(str(n % 977) for n in range(ENTRIES)), "};")
print("static uniform int choose(uniform int x) {")
print(" else ".join(f"if (x == {n}) return {3 * n};" for n in range(BRANCHES)), "return -1; }")
print("static uniform int sum(uniform int x) { return", " + ".join(["x"] * TERMS), "; }")
print(f"""export uniform int check() {{
    if (table[opaque({ENTRIES - 1})] != {(ENTRIES - 1) % 977} || sizeof(table) != {4 * ENTRIES}) return 1;
    if (choose(opaque({BRANCHES - 1})) != {3 * (BRANCHES - 1)}) return 2;
    return sum(opaque(2)) == {2 * TERMS} ? 0 : 3;
}}""")
