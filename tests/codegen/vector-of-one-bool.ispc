// A short vector of one bool is passed at -O0 on a target with mask registers.
// RUN: %weft %s --target=avx512skx-x16 -O0 --emit-asm -o - | FileCheck %s

// CHECK-LABEL: first.body:
// CHECK: call{{.*}} inspect
extern "C" void inspect(void *uniform address);

void first(uniform bool<1> flags) { inspect(&flags); }

void throughPointer(void (*uniform function)(uniform bool<1>), uniform bool<1> *uniform flags) { function(*flags); }
