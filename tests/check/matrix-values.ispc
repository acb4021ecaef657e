// A wrong operand of an operator, a function, a conversion or a reduction is an error that says what would fit.
// RUN: %python %S/Inputs/expect.py %weft %s

#include <matrix.isph>

void misuse(matrix<float, 16, 32, matrix_acc> f, matrix<int32, 16, 32, matrix_acc> n, matrix<float, 32, 16, matrix_acc> t,
            matrix<int8, 16, 16, matrix_a> a, matrix<int8, 16, 16, matrix_b> b, float lanes, uniform float out[]) {
    f + n; // error: '+' works element by element on matrices of one type, and these are 'matrix<float, 16, 32, matrix_acc>' and 'matrix<int32, 16, 32, matrix_acc>'; 'matrix_convert' changes the elements and the use
    max(f, t); // error: 'max' works element by element on matrices of one type
    a * b; // error: the matrix product is 'matrix_mad'
    f *= lanes; // error: beside a matrix, '*' takes another of its type or a uniform number, not 'varying float'
    f + out; // error: beside a matrix, '+' takes another of its type
    f < f; // error: matrices have no operator '<'; they have + - * /, and those of integers also & | ^ << >>
    n % 3; // error: matrices have no operator '%'
    n++; // error: matrices have no operator '++'
    f & 1; // error: '&' needs integers, but this operand holds float
    n >> 0.5; // error: '>>' needs integers, but this operand holds float
    n / 0; // warning: division by zero
    exp(n); // error: 'exp' needs a matrix of floating-point numbers, not of int32; 'matrix_convert' makes one
    matrix_convert(t, f); // error: the result of 'matrix_convert' must have 16 rows and 32 columns, so it cannot be a 'matrix<float, 32, 16, matrix_acc>'
    matrix_transpose(f, n); // error: the result of 'matrix_transpose' must have 32 rows and 16 columns
    matrix_reduce_rows(n, f, matrix_sum); // error: the result of 'matrix_reduce_rows' must have 16 rows of float
    matrix_reduce_cols(t, f, matrix_max); // error: the result of 'matrix_reduce_cols' must have 32 columns of float
    matrix_reduce_rows(f, f, matrix_packed); // error: a reduction may be 'matrix_sum', 'matrix_min' or 'matrix_max'
    matrix_convert(f + f, n); // error: 'matrix_convert' changes this matrix, so it cannot be const or a temporary value
}
