// A 3 x 3 convolution that keeps the size of its image, for float and for bytes. Images have their channels innermost.
//
// It is one matrix product, with a row for each pixel. If each pixel is first joined with its left and right
// neighbours, the three taps of a line of the filter are consecutive, and the lines above and below are a constant
// distance away. That copy is made for a band of lines at a time, so that it stays in the cache.
#include <matrix.isph>

// Channels, of the input and of the output, are a multiple of 64.
#define ROWS 32
#define COLUMNS 32
#define DEPTH (3 * 64)
// The bytes that a band aims at.
#define BAND (192 * 1024)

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

template <typename A, typename B, typename Sum>
static inline void multiply(const uniform A joined[], const uniform B panel[], uniform Sum out[], uniform int pixels,
                            uniform int width, uniform int inputs, uniform int outputs) {
    const uniform int length = 3 * inputs;
    for (uniform int row = 0; row < pixels; row += ROWS) {
        matrix<Sum, ROWS, COLUMNS, matrix_acc> sum;
        matrix_fill(sum, 0);
        for (uniform int line = 0; line < 3; ++line)
            for (uniform int depth = 0; depth < length; depth += DEPTH) {
                matrix<A, ROWS, DEPTH, matrix_a> left;
                matrix<B, DEPTH, COLUMNS, matrix_b> right;
                matrix_load_checked(left, joined + line * width * length, length, pixels, length, row, depth);
                matrix_load(right, panel + (line * length + depth) * COLUMNS, COLUMNS * 4 / sizeof(uniform B),
                            matrix_packed);
                matrix_mad(sum, left, right);
            }
        matrix_store_checked(sum, out, outputs, pixels, COLUMNS, row, 0);
    }
}

template <typename A, typename B, typename Sum>
static inline void convolve(const uniform A image[], const uniform B packed[], uniform Sum out[], uniform int8 room[],
                            uniform int height, uniform int width, uniform int inputs, uniform int outputs) {
    const uniform int pixelBytes = inputs * sizeof(uniform A), band = linesInBand(height, width, pixelBytes);
    for (uniform int top = 0; top < height; top += band) {
        const uniform int lines = min(band, height - top);
        for (uniform int line = 0; line < lines + 2; ++line)
            joinLine(room + line * width * 3 * pixelBytes, (const uniform int8 *uniform)image, top + line - 1, height,
                     width, pixelBytes);
        for (uniform int col = 0; col < outputs; col += COLUMNS)
            multiply<A, B, Sum>((const uniform A *uniform)room, packed + col * 9 * inputs,
                                out + top * width * outputs + col, lines * width, width, inputs, outputs);
    }
}

#define KERNELS(name, A, B, Sum)                                                                                       \
    export void pack_##name(const uniform B filter[], uniform B packed[], uniform int inputs, uniform int outputs) {   \
        pack<B>(filter, packed, inputs, outputs);                                                                      \
    }                                                                                                                  \
    export void convolve_##name(const uniform A image[], const uniform B packed[], uniform Sum out[],                  \
                                uniform int8 room[], uniform int height, uniform int width, uniform int inputs,        \
                                uniform int outputs) {                                                                 \
        convolve<A, B, Sum>(image, packed, out, room, height, width, inputs, outputs);                                 \
    }

KERNELS(float, float, float, float)
KERNELS(int8, uint8, int8, int32)
