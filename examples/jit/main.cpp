// Integrates a formula of the user's from 0 to 1, with a kernel that is compiled for that formula and this CPU:
//
//     ./integrate "4 / (1 + x * x)"
#include <weft.h>

#include <cstdio>
#include <memory>

constexpr const char *kKernel = R"(
export uniform double integrate(uniform int steps) {
    double sum = 0;
    foreach (i = 0 ... steps) {
        const double x = (i + 0.5d) / steps;
        sum += (
#include "formula"
        );
    }
    return reduce_add(sum) / steps;
})";

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fputs("usage: integrate <a formula in x>\n", stderr);
        return 2;
    }
    const weft_file source = {"integrate.ispc", kKernel};
    const weft_file formula = {"formula", argv[1]};
    const weft_input input = {.sources = &source, .source_count = 1, .headers = &formula, .header_count = 1};

    const std::unique_ptr<const weft_program, decltype(&weft_free)> program(weft_load(&input), weft_free);
    std::fputs(program->log, stderr);
    if (!program->succeeded)
        return 1;
    const auto integrate = reinterpret_cast<double (*)(int)>(weft_lookup(program.get(), "integrate"));
    std::printf("%.12g\n", integrate(10'000'000));
}
