// rounds COUNT: two threads share so many rounds of compile, call and unload, and one source in ten is faulty. It
// prints the memory in use as it goes, and fails on a wrong result or if that memory grows.
#include <weft.h>

#include <malloc.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>

namespace {

const char *const kBodies[] = {
    "foreach (i = 0 ... 20) a[i] = i + ROUND;",
    "foreach (i = 0 ... 20) a[i] = round(exp(log(i + 1.0f))) - 1 + ROUND;",
    "launch[20] fill(a);",
    "amx_tile_release(); foreach (i = 0 ... 20) a[i] = ROUND + i;",
};
/// They fail in the preprocessor, the parser, the checker, the optimiser and the linker.
const char *const kFaults[] = {"\n#include \"absent.isph\"\n", "foreach (", "a = missing;",
                               "amx_tile_zero((uniform int)a[0]);", "a[0] = absent();"};

void runRound(int round) {
    const bool isFaulty = round % 10 == 9;
    const std::string text =
        std::string("#include <amx.isph>\n"
                    "extern \"C\" uniform float absent();\n"
                    "static task void fill(uniform float a[]) { a[taskIndex] = taskIndex + ROUND; }\n"
                    "export void run(uniform float a[]) {") +
        (isFaulty ? kFaults[round / 10 % 5] : kBodies[round / 2 % 4]) + "}";
    const std::string definition = "-DROUND=" + std::to_string(round);
    const char *const options[] = {definition.c_str(), "-g"};
    const weft_file source = {"round.ispc", text.c_str()};
    const weft_input input = {&source, 1, nullptr, 0, options, round % 3 == 0 ? 2U : 1U, nullptr, 0};

    const weft_program *program = weft_load(&input);
    float values[20] = {};
    if (program->succeeded)
        reinterpret_cast<void (*)(float *)>(weft_lookup(program, "run"))(values);
    if (isFaulty ? program->succeeded || program->diagnostics[0].line == 0 : values[19] != 19.0F + round) {
        std::printf("round %d went wrong\n%s", round, program->log);
        std::exit(1);
    }
    weft_free(program);
}

struct Usage {
    long heapKib;
    long residentKib;
    long mappings;
};

Usage measure() {
    const struct mallinfo2 heap = mallinfo2();
    Usage usage{static_cast<long>((heap.uordblks + heap.hblkhd) / 1024), 0, 0};
    long pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    usage.residentKib = 4 * pages;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);)
        ++usage.mappings;
    return usage;
}

} // namespace

int main(int, char **argv) {
    constexpr int kParts = 5;
    const int perPart = std::stoi(argv[1]) / kParts;
    Usage first{}, last{};
    for (int part = 0; part < kParts; ++part) {
        const auto work = [&](int start) {
            for (int round = start; round < perPart; round += 2)
                runRound(part * perPart + round);
        };
        std::thread other(work, 1);
        work(0);
        other.join();
        last = measure();
        if (part == 0)
            first = last;
        std::printf("%d rounds: %ld KiB of heap, %ld KiB resident, %ld mappings\n", (part + 1) * perPart, last.heapKib,
                    last.residentKib, last.mappings);
    }
#ifdef SANITIZED
    // The sanitizer holds on to what is freed, and looks for leaks itself.
    first = last;
#endif
    // A program that stayed would hold over 10 KiB and two mappings. oneTBB may yet start a thread for each core.
    const long cores = std::thread::hardware_concurrency();
    return last.heapKib - first.heapKib > 256 + 16 * cores || last.mappings - first.mappings > 32 + 8 * cores;
}
