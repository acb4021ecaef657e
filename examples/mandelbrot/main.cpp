// Times the Mandelbrot set in plain C++, as a kernel, and as a kernel on every core, and checks that they agree.
//
//     mandelbrot [width] [picture.pgm]
#include "mandelbrot_ispc.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <vector>

namespace {

using Draw = void (*)(const ispc::View &view, int32_t *pixels);

int escapeTime(float cx, float cy, int limit) {
    float x = cx;
    float y = cy;
    int iteration = 0;
    for (; iteration < limit && x * x + y * y <= 4; ++iteration) {
        const float next = cx + (x * x - y * y);
        y = cy + 2 * x * y;
        x = next;
    }
    return iteration;
}

void drawInCpp(const ispc::View &view, int32_t *pixels) {
    for (int row = 0; row < view.height; ++row)
        for (int column = 0; column < view.width; ++column)
            *pixels++ = escapeTime(view.left + column * view.step, view.top + row * view.step, view.limit);
}

struct Drawing {
    std::vector<int32_t> pixels;
    /// The least of several runs.
    double milliseconds = 1e30;
};

Drawing measure(Draw draw, const ispc::View &view) {
    Drawing drawing{std::vector<int32_t>(static_cast<size_t>(view.width) * view.height)};
    for (int run = 0; run < 5; ++run) {
        const auto start = std::chrono::steady_clock::now();
        draw(view, drawing.pixels.data());
        const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
        drawing.milliseconds = std::min(drawing.milliseconds, taken.count());
    }
    return drawing;
}

bool save(const char *path, const ispc::View &view, const Drawing &drawing) {
    std::ofstream file(path, std::ios::binary);
    file << "P5 " << view.width << " " << view.height << " " << view.limit << "\n";
    for (const int32_t iterations : drawing.pixels)
        file.put(static_cast<char>(view.limit - iterations));
    return static_cast<bool>(file.flush());
}

} // namespace

int main(int argc, char **argv) {
    const int width = argc > 1 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : 1536;
    if (width < 2 || width > 32768) {
        std::fprintf(stderr, "usage: mandelbrot [width, from 2 to 32768] [picture.pgm]\n");
        return EXIT_FAILURE;
    }
    const ispc::View view{-2.0F, -1.0F, 3.0F / width, width, width * 2 / 3, 255};

    const Drawing plain = measure(drawInCpp, view);
    const Drawing kernel = measure(ispc::draw, view);
    const Drawing parallel = measure(ispc::draw_in_parallel, view);
    std::printf("%d x %d pixels, %d lanes\n", view.width, view.height, ispc::gang_width());
    std::printf("C++              %8.2f ms\n", plain.milliseconds);
    std::printf("weft             %8.2f ms  %5.2f times C++\n", kernel.milliseconds,
                plain.milliseconds / kernel.milliseconds);
    std::printf("weft, all cores  %8.2f ms  %5.2f times one core\n", parallel.milliseconds,
                kernel.milliseconds / parallel.milliseconds);

    if (kernel.pixels != plain.pixels || parallel.pixels != plain.pixels) {
        std::fprintf(stderr, "the pictures differ\n");
        return EXIT_FAILURE;
    }
    if (argc > 2 && !save(argv[2], view, parallel)) {
        std::perror(argv[2]);
        return EXIT_FAILURE;
    }
}
