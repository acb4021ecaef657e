// What the body of a `launch foreach` may not do.
// RUN: %python %S/Inputs/expect.py %weft %s
#include <matrix.isph>

struct Totals { float sum; float *cells; };
uniform int counter;
varying int perLane;
void changes(uniform float &x);

void loops(uniform float cells[], uniform int n, float lane, uniform Totals &totals) {
    uniform float sum = 0, table[4];
    matrix<float, 16, 16, matrix_acc> block;
    launch foreach (i = 0 ... n) {
        cells[i] = lane; // error: the body of a 'launch foreach' may read only the uniform variables around it, and 'lane' is varying
        cells[i] = perLane; // error: 'perLane' is varying
        matrix_fill(block, 0); // error: 'block' is a matrix
        sum += reduce_add(cells[i]); // error: the body of a 'launch foreach' writes only through pointers and to its own variables, but this changes 'sum', which its tasks share
        table[i] = 0; // error: this changes 'table'
        ++counter; // error: this changes 'counter'
        cells++; // error: this changes 'cells'
        totals.sum = 1; // error: this changes 'totals'
        changes(sum); // error: this reference, which is not 'const', could change 'sum'
        totals.cells[i] = sum + sizeof(lane);
        cells[i] = taskIndex; // error: 'taskIndex' exists only inside a 'task' function
        cells[i] = threadIndex; // error: the body of a 'launch foreach' has no 'threadIndex'; write a 'task' function to keep data for each thread
        break; // error: 'break' cannot leave a foreach loop
        return; // error: 'return' cannot leave a foreach loop
        goto end; // error: there is no label 'end'
    }
    foreach (y = 0 ... n)
        launch foreach (x = 0 ... n) {} // error: a foreach loop cannot be directly inside another
end:;
}
