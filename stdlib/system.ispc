// The machine, and promises to the optimiser.

inline uniform int64 clock() {
    @llvm.x86.sse2.lfence();
    return @llvm.readcyclecounter();
}

extern "C" __attribute__((symbol("get_nprocs"))) uniform int __online_processors();

inline uniform int num_cores() { return __online_processors(); }

inline void assume(uniform bool condition) { @llvm.assume(condition); }
