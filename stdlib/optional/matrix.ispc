// <matrix.isph>: the constants, whose values are those in builtins/matrix.h. The type and its functions depend on
// shapes, so they are in frontend/check/matrix.cpp and matrix_values.cpp. docs/matrix.md describes them all.

enum matrix_use { matrix_a, matrix_b, matrix_acc };

enum matrix_layout { matrix_row_major, matrix_col_major, matrix_packed };

enum matrix_reduction { matrix_sum, matrix_min, matrix_max };
