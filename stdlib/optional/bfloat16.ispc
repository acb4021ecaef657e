// <bfloat16.isph>: the upper half of a float. docs/matrix.md describes it.

typedef __bfloat16 bfloat16;
