// load [+SYMBOL]... FILE [OPTION]...: loads a file from the disk, prints the log, and returns what its check() returns.
// Each +SYMBOL is given to it, as the address of a function that adds 1.
#include <weft.h>

#include <cstdio>
#include <vector>

namespace {

int successor(int value) {
    return value + 1;
}

} // namespace

int main(int argc, char **argv) {
    std::vector<weft_symbol> symbols;
    for (++argv, --argc; **argv == '+'; ++argv, --argc)
        symbols.push_back({*argv + 1, reinterpret_cast<void *>(successor)});
    const weft_file source = {argv[0], nullptr};
    const weft_input input = {&source,       1, nullptr, 0, argv + 1, static_cast<size_t>(argc - 1), symbols.data(),
                              symbols.size()};
    const weft_program *program = weft_load(&input);
    std::fputs(program->log, stderr);
    const int status = program->succeeded ? reinterpret_cast<int (*)()>(weft_lookup(program, "check"))() : 1;
    weft_free(program);
    return status;
}
