// Calls of LLVM's target-independent intrinsics that its back end would stop on.
// RUN: %python %S/Inputs/expect.py %weft %s --enable-llvm-intrinsics

void internal(void *uniform p) {
    @llvm.coro.resume(p);                           // error: weft does not support '@llvm.coro.resume'
    @llvm.va_start(p);                              // error: weft does not support '@llvm.va_start'
    @llvm.returnaddress(1000);                      // error: weft does not support '@llvm.returnaddress'
}

void types(float x, int i, int8 small, bool flag, uniform int<3> three, void *uniform p) {
    @llvm.expect(i, i);                             // error: needs uniform arguments
    @llvm.scmp.v4i32(i, i);                         // error: needs numbers, and a result with as many elements
    @llvm.fptosi.sat.v8i32((float16)x);             // error: a result with as many integers
    @llvm.bswap(small);                             // error: needs integers of 16 bits or more
    @llvm.llrint.v8i32(x);                          // error: as many elements of 64 bits
    @llvm.lrint.v8i8(x);                            // error: as many elements of 32 or 64 bits
    @llvm.ldexp(x, 1);                              // error: needs a uniform float or double
    @llvm.powi(x, i);                               // error: needs a uniform int32 exponent
    @llvm.sdiv.fix(three, three, 1);                // error: needs uniform integers
    @llvm.vector.reduce.xor(x);                     // error: needs integers or bools
    @llvm.vector.reduce.add(x);                     // error: needs integers
    @llvm.vector.reduce.fmax(i);                    // error: needs floating-point numbers
    @llvm.experimental.vector.compress(x, flag, x); // error: needs a vector of integers
    @llvm.masked.load(p, flag, flag);               // error: needs elements that are not bools
    @llvm.masked.store(flag, p, flag);              // error: needs elements that are not bools
    @llvm.memcpy(p, p, i, false);                   // error: needs a uniform length
}

void constants(float x, int i, uniform int<4> four, void *uniform p, uniform int n) {
    @llvm.smul.fix(i, i, 32);                       // error: a scale below their number of bits
    @llvm.is.fpclass(x, 1024);                      // error: needs a set of classes
    @llvm.vector.splice.left(x, x, 8);              // error: an offset below their length
    @llvm.vector.extract.v4i32(i, 2ll);             // error: needs a result that is one of the equal pieces
    @llvm.vector.insert(i, four, 8ll);              // error: needs a second argument that replaces
    @llvm.matrix.transpose(x, 3, 3);                // error: whose product is the vector's length
    @llvm.matrix.transpose(x, n, 2);                // error: must be a constant
    @llvm.prefetch(p, 0, 4, 1);                     // error: a locality from 0 to 3
}
