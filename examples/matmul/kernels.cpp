#include "kernels.h"

#include "matrix_avx2.h"
#include "matrix_host.h"
#include "tiles_avx2.h"
#include "tiles_host.h"

namespace {

using namespace ispc;

using Multiply = void (*)(const void *a, const void *packed, void *c, int m, int n, int k);

struct Kernels {
    void (*pack)(const void *b, void *packed, int n, int k);
    Multiply multiply;
    Multiply launch;
    Multiply tiles;
};

const Kernels &kernelsFor(Element element, Variant variant) {
    static const Kernels kTable[][3] = {
        {{pack_int8_host, multiply_int8_host, launch_int8_host, tiles_int8_host},
         {pack_bf16_host, multiply_bf16_host, launch_bf16_host, tiles_bf16_host},
         {pack_float_host, multiply_float_host, launch_float_host, nullptr}},
        {{pack_int8_avx2, multiply_int8_avx2, launch_int8_avx2, tiles_int8_avx2},
         {pack_bf16_avx2, multiply_bf16_avx2, launch_bf16_avx2, tiles_bf16_avx2},
         {pack_float_avx2, multiply_float_avx2, launch_float_avx2, nullptr}},
    };
    return kTable[static_cast<int>(variant)][static_cast<int>(element)];
}

Solver solver(const Problem &problem, Variant variant, Multiply Kernels::*which) {
    const Kernels &kernels = kernelsFor(problem.element, variant);
    const Multiply multiply = kernels.*which;
    if (!multiply)
        return nullptr;
    const Shape shape = problem.shape;
    const auto packedBytes = variant == Variant::Host ? packed_bytes_host : packed_bytes_avx2;
    const auto packed = std::make_shared<Buffer>(packedBytes(shape.n, shape.k, bytesOf(problem.element)));
    kernels.pack(problem.b.data(), packed->data(), shape.n, shape.k);
    return [=, &problem] { multiply(problem.a.data(), packed->data(), problem.c.data(), shape.m, shape.n, shape.k); };
}

} // namespace

Solver withMatrixType(const Problem &problem, Variant variant) {
    return solver(problem, variant, &Kernels::multiply);
}

Solver withMatrixTypeOnAllCores(const Problem &problem, Variant variant) {
    return solver(problem, variant, &Kernels::launch);
}

Solver withRawTiles(const Problem &problem, Variant variant) {
    const auto [m, n, k] = problem.shape;
    const bool isWholeTiles = m % 32 == 0 && n % 32 == 0 && k * bytesOf(problem.element) % 64 == 0;
    return isWholeTiles ? solver(problem, variant, &Kernels::tiles) : nullptr;
}
