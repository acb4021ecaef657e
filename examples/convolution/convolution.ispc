// A 3 x 3 convolution that keeps the size of its image, for float and for bytes. Images have their channels innermost.
//
// It is a matrix product with a row for each pixel, in which the three taps of a line of the filter are consecutive.
// There are two ways to treat the border:
//
// - Directly, its pixels are short products of their own that leave out the taps beyond the image. That is the least
//   arithmetic, which suits vector registers.
// - A copy joins each pixel with its left and right neighbours, or with zeros. The image is then one tall product,
//   which suits tiles.
#include <matrix.isph>

// Channels, of the input and of the output, are a multiple of 64.
constexpr int ROWS = 32, COLUMNS = 32, DEPTH = 64;
// The copy is made for a band of lines at a time, so that it stays in the cache. It aims at this many bytes.
constexpr int BAND = 192 * 1024;

static inline uniform int linesInBand(uniform int height, uniform int width, uniform int pixelBytes) {
    const uniform int most = max(BAND / (3 * width * pixelBytes) - 2, (256 + width - 1) / width);
    const uniform int bands = (height + most - 1) / most;
    return (height + bands - 1) / bands;
}

// What `room` must hold, in bytes.
export uniform int room_bytes(uniform int height, uniform int width, uniform int pixelBytes) {
    return (linesInBand(height, width, pixelBytes) + 2) * width * 3 * pixelBytes;
}

// `filter` is 3 x 3 x inputs x outputs.
template <typename B>
static inline void pack(const uniform B filter[], uniform B packed[], uniform int inputs, uniform int outputs) {
    for (uniform int col = 0; col < outputs; col += COLUMNS)
        for (uniform int depth = 0; depth < 9 * inputs; depth += DEPTH, packed += DEPTH * COLUMNS) {
            matrix<B, DEPTH, COLUMNS, matrix_b> block;
            matrix_load(block, filter + depth * outputs + col, outputs);
            matrix_store(block, packed, COLUMNS * 4 / sizeof(uniform B), matrix_packed);
        }
}

// Joins each pixel of a line with its neighbours. Beyond the image they are zero.
static inline void joinLine(uniform int8 to[], const uniform int8 image[], uniform int line, uniform int height,
                            uniform int width, uniform int pixelBytes) {
    if (line < 0 || line >= height) {
        memset(to, 0, 3 * width * pixelBytes);
        return;
    }
    memset(to, 0, pixelBytes);
    memset(to + (3 * width - 1) * pixelBytes, 0, pixelBytes);
    for (uniform int x = 0; x < width; ++x) {
        const uniform int first = max(x - 1, 0), end = min(x + 2, width);
        memcpy(to + (2 * x + 1 + first) * pixelBytes, (void *uniform)(image + (line * width + first) * pixelBytes),
               (end - first) * pixelBytes);
    }
}

// `count` pixels that use the same taps: `length` elements in each of `lines` lines. Strides count elements.
struct Run {
    int count, lines, length;
    int pixelStride, lineStride, outStride;
};

template <typename A, typename B, typename Sum>
static inline void multiply(const uniform A pixels[], const uniform B weights[], uniform Sum out[], uniform int inputs,
                            const uniform Run run) {
    for (uniform int row = 0; row < run.count; row += ROWS) {
        matrix<Sum, ROWS, COLUMNS, matrix_acc> sum;
        matrix_fill(sum, 0);
        for (uniform int line = 0; line < run.lines; ++line)
            for (uniform int depth = 0; depth < run.length; depth += DEPTH) {
                matrix<A, ROWS, DEPTH, matrix_a> left;
                matrix<B, DEPTH, COLUMNS, matrix_b> right;
                matrix_load_checked(left, pixels + line * run.lineStride + depth, run.pixelStride, run.count, DEPTH,
                                    row, 0);
                matrix_load(right, weights + (line * 3 * inputs + depth) * COLUMNS, COLUMNS * 4 / sizeof(uniform B),
                            matrix_packed);
                matrix_mad(sum, left, right);
            }
        matrix_store_checked(sum, out, run.outStride, run.count, COLUMNS, row, 0);
    }
}

template <typename A, typename B, typename Sum>
static noinline void convolveJoined(const uniform A image[], const uniform B packed[], uniform Sum out[],
                                    uniform int8 room[], uniform int height, uniform int width, uniform int inputs,
                                    uniform int outputs) {
    const uniform int pixelBytes = inputs * sizeof(uniform A), band = linesInBand(height, width, pixelBytes);
    for (uniform int top = 0; top < height; top += band) {
        const uniform int lines = min(band, height - top);
        for (uniform int line = 0; line < lines + 2; ++line)
            joinLine(room + line * width * 3 * pixelBytes, (const uniform int8 *uniform)image, top + line - 1, height,
                     width, pixelBytes);
        const uniform Run run = {lines * width, 3, 3 * inputs, 3 * inputs, 3 * inputs * width, outputs};
        for (uniform int col = 0; col < outputs; col += COLUMNS)
            multiply((const uniform A *uniform)room, packed + col * 9 * inputs, out + top * width * outputs + col,
                     inputs, run);
    }
}

// Of the three taps around `at`, the number that lie in 0 ... size.
static inline uniform int tapsAt(uniform int at, uniform int size) { return min(at + 2, size) - max(at - 1, 0); }

template <typename A, typename B, typename Sum>
static noinline void convolveDirectly(const uniform A image[], const uniform B packed[], uniform Sum out[],
                                      uniform int height, uniform int width, uniform int inputs, uniform int outputs) {
    // The middle of each line is one run. Then each side has three: a corner, a column and a corner.
    const uniform int starts[] = {1, 0, width - 1};
    for (uniform int col = 0; col < outputs; col += COLUMNS, packed += 9 * inputs * COLUMNS)
        for (uniform int part = 0; part < 3; ++part)
            for (uniform int y = 0; y < height;) {
                const uniform bool isColumn = part > 0 && y > 0 && y < height - 1;
                const uniform int count = part == 0 ? width - 2 : isColumn ? height - 2 : 1;
                const uniform int step = isColumn ? width : 1;
                const uniform int x = starts[part], top = max(y - 1, 0), left = max(x - 1, 0);
                const uniform int firstTap = 3 * (top - y + 1) + left - x + 1;
                const uniform Run run = {count, tapsAt(y, height), tapsAt(x, width) * inputs,
                                         step * inputs, width * inputs, step * outputs};
                multiply(image + (top * width + left) * inputs, packed + firstTap * inputs * COLUMNS,
                         out + (y * width + x) * outputs + col, inputs, run);
                y += isColumn ? count : 1;
            }
}

// Without `room`, a convolution reads the image directly.
#define KERNELS(name, A, B, Sum)                                                                                       \
    export void pack_##name(const uniform B filter[], uniform B packed[], uniform int inputs, uniform int outputs) {   \
        pack<B>(filter, packed, inputs, outputs);                                                                      \
    }                                                                                                                  \
    export void convolve_##name(const uniform A image[], const uniform B packed[], uniform Sum out[],                  \
                                uniform int8 room[], uniform int height, uniform int width, uniform int inputs,        \
                                uniform int outputs) {                                                                 \
        if (room)                                                                                                      \
            convolveJoined(image, packed, out, room, height, width, inputs, outputs);                                  \
        else                                                                                                           \
            convolveDirectly(image, packed, out, height, width, inputs, outputs);                                      \
    }

KERNELS(float, float, float, float)
KERNELS(int8, uint8, int8, int32)
