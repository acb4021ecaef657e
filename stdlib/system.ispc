// The machine, and promises to the optimiser.

inline uniform int64 clock() {
    @llvm.x86.sse2.lfence();
    return @llvm.readcyclecounter();
}

extern "C" __attribute__((symbol("get_nprocs"))) uniform int __online_processors();

inline uniform int num_cores() { return __online_processors(); }

// From here on the thread treats subnormal numbers as zero, as operands and as results.
inline void fastmath() {
    const uniform uint32 denormalsAreZero = 0x40, flushToZero = 0x8000;
    uniform uint32 control;
    @llvm.x86.sse.stmxcsr(&control);
    control |= denormalsAreZero | flushToZero;
    @llvm.x86.sse.ldmxcsr(&control);
}

inline void assume(uniform bool condition) { @llvm.assume(condition); }
