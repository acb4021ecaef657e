// AddressSanitizer's settings for a compiler whose LLVM libraries are not instrumented.
//
// Their copies of LLVM's allocators do not clear the marks that the instrumented copies set, so marks are off.

extern "C" const char *__asan_default_options() {
    return "allow_user_poisoning=0";
}
