// Calls a kernel from C++, through the header that weft writes.
#include "saxpy_ispc.h"

#include <cstdio>
#include <numeric>
#include <vector>

int main() {
    constexpr int kCount = 10;
    std::vector<float> x(kCount);
    std::vector<float> y(kCount, 1.0F);
    std::iota(x.begin(), x.end(), 0.0F);

    ispc::saxpy(2.0F, x.data(), y.data(), kCount);

    for (const float value : y)
        std::printf("%g ", value);
    std::printf("\n");
}
