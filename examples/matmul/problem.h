// One product to compute, c = a * b with all three row-major, and the scalar code that checks it.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string>

/// Int8 is uint8 times int8 with int32 sums. The others have float sums.
enum class Element { Int8, BFloat16, Float };

const char *nameOf(Element element);
int bytesOf(Element element);

struct Shape {
    int m = 0;
    int n = 0;
    int k = 0;

    /// Such as "256" for a square, or "8x1024x512".
    std::string name() const;
    double operations() const { return 2.0 * m * n * k; }
};

/// Memory that starts a cache line.
class Buffer {
public:
    explicit Buffer(std::size_t bytes);
    template <typename T = void> T *data() const { return static_cast<T *>(memory.get()); }

private:
    std::unique_ptr<void, void (*)(void *)> memory;
};

struct Problem {
    /// With seeded random operands.
    Problem(Element element, Shape shape);

    /// Overwrites `c` with values that are no product.
    void spoilResult() const;
    /// Compares `c` with a scalar product: every element of a small one, and an even sample of a large one.
    bool isSolved() const;
    /// Computes the first rows of `c` with a plain loop.
    void multiplyPlainly(int rows) const;

    Element element;
    Shape shape;
    Buffer a;
    Buffer b;
    Buffer c;
};
