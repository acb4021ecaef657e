// Checks a 3 x 3 convolution against scalar code, and times it on three layers of a ResNet.
#include "convolution_ispc.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <random>
#include <string_view>
#include <vector>

namespace {

struct Layer {
    int height, width, inputs, outputs;
};

/// An array that starts a cache line.
template <typename T> class Array {
public:
    explicit Array(int count) : lines((count * sizeof(T) + sizeof(Line) - 1) / sizeof(Line)) {}

    /// Of small whole numbers, whose sums are exact in any order.
    Array(int count, int least, int most) : Array(count) {
        std::mt19937 random(count);
        std::uniform_int_distribution<int> distribution(least, most);
        std::generate_n(data(), count, [&] { return static_cast<T>(distribution(random)); });
    }

    T *data() { return reinterpret_cast<T *>(lines.data()); }

private:
    struct alignas(64) Line {
        unsigned char bytes[64];
    };
    std::vector<Line> lines;
};

template <typename A, typename B>
double scalarSum(const A *image, const B *filter, Layer layer, int y, int x, int channel) {
    double sum = 0;
    for (int tap = 0; tap < 9; ++tap) {
        const int line = y + tap / 3 - 1, place = x + tap % 3 - 1;
        if (line >= 0 && line < layer.height && place >= 0 && place < layer.width)
            for (int input = 0; input < layer.inputs; ++input)
                sum += static_cast<double>(image[(line * layer.width + place) * layer.inputs + input]) *
                       filter[(tap * layer.inputs + input) * layer.outputs + channel];
    }
    return sum;
}

template <typename A, typename B, typename Sum>
bool run(const char *type, Layer layer, bool isJoined, bool isTimed, void (*pack)(const B *, B *, int, int),
         void (*convolve)(const A *, const B *, Sum *, std::int8_t *, int, int, int, int)) {
    const int pixels = layer.height * layer.width, weights = 9 * layer.inputs * layer.outputs;
    Array<A> image(pixels * layer.inputs, 0, 255);
    Array<B> filter(weights, -9, 9), packed(weights);
    Array<Sum> out(pixels * layer.outputs);
    Array<std::int8_t> room(ispc::room_bytes(layer.height, layer.width, layer.inputs * sizeof(A)));
    pack(filter.data(), packed.data(), layer.inputs, layer.outputs);
    const auto once = [&] {
        convolve(image.data(), packed.data(), out.data(), isJoined ? room.data() : nullptr, layer.height, layer.width,
                 layer.inputs, layer.outputs);
    };

    once();
    // A step that is prime to the channels meets every pixel and every channel.
    for (int index = 0; index < pixels * layer.outputs; index += 7) {
        const int pixel = index / layer.outputs, channel = index % layer.outputs;
        if (out.data()[index] !=
            scalarSum(image.data(), filter.data(), layer, pixel / layer.width, pixel % layer.width, channel)) {
            std::printf("%s: channel %d of pixel %d is wrong\n", type, channel, pixel);
            return false;
        }
    }
    if (!isTimed)
        return true;
    using Clock = std::chrono::steady_clock;
    double best = INFINITY;
    for (const auto end = Clock::now() + std::chrono::milliseconds(200); Clock::now() < end;) {
        const auto start = Clock::now();
        once();
        best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
    }
    std::printf("%-6s%3d x %2d x %3d, %-7s%8.1f Gop/s on one core\n", type, layer.height, layer.width, layer.inputs,
                isJoined ? "joined" : "direct", 2.0 * pixels * weights / best / 1e9);
    return true;
}

} // namespace

int main(int argc, char **argv) {
    const bool isTimed = argc == 1;
    if (!isTimed && (argc != 2 || std::string_view(argv[1]) != "--check")) {
        std::fputs("usage: convolution [--check]\n", stderr);
        return 1;
    }
    const std::vector<Layer> timed{{56, 56, 64, 64}, {14, 14, 256, 256}, {7, 7, 512, 512}};
    const std::vector<Layer> odd{{1, 1, 64, 64}, {2, 37, 64, 64}, {7, 7, 128, 64}, {23, 19, 64, 128}};
    for (const Layer layer : isTimed ? timed : odd)
        for (const bool isJoined : {false, true})
            if (!run("float", layer, isJoined, isTimed, ispc::pack_float, ispc::convolve_float) ||
                !run("int8", layer, isJoined, isTimed, ispc::pack_int8, ispc::convolve_int8))
                return 1;
    std::printf("The convolutions agree with scalar code.\n");
}
