// A check() for host.cpp that calls the one in the shared library $WEFT_TEST_PROGRAM. Making that library takes a
// small part of the time that linking an executable would.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

extern "C" int check() {
    void *program = dlopen(std::getenv("WEFT_TEST_PROGRAM"), RTLD_NOW);
    void *entry = program ? dlsym(program, "check") : nullptr;
    if (!entry) {
        std::fprintf(stderr, "%s\n", dlerror());
        std::exit(EXIT_FAILURE);
    }
    return reinterpret_cast<int (*)()>(entry)();
}
