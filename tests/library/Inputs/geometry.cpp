// Measures fma, cross and normalize as accuracy.cpp does the functions of one or two numbers. fma must be exact.
//
//     geometry SAMPLES
#include "ulp.h"

#include <array>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

template <typename T> using Operands = std::array<T, 6>;
template <typename T> using Results = std::array<T, 3>;
template <typename T> using Kernel = void(const Operands<T> *, Results<T> *, int);

extern "C" Kernel<float> fma_float_varying, fma_float_uniform, cross_float_varying, cross_float_uniform,
    normalize_float_varying, normalize_float_uniform;
extern "C" Kernel<double> fma_double_varying, fma_double_uniform, cross_double_varying, cross_double_uniform,
    normalize_double_varying, normalize_double_uniform;

namespace {

template <typename T> class Measurement {
public:
    // NOLINTNEXTLINE(bugprone-random-generator-seed): every run should measure the same arguments.
    explicit Measurement(int count) : count(count) {}

    bool ofFma(Kernel<T> *varying, Kernel<T> *uniform) {
        std::vector<Operands<T>> all;
        const T special[] = {0, 1, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity(), NAN};
        for (const T a : special)
            for (const T b : special)
                for (const T c : special)
                    for (const int signs : {0, 1, 2, 3})
                        all.push_back({signs & 1 ? -a : a, b, signs & 2 ? -c : c});
        for (int sample = 0; sample < count; ++sample) {
            // Sparse digits make sums that lie halfway between two results, or nearly so.
            const int scale = sample / 64 % 2 == 0 ? 0 : anyExponent();
            const int share = between(-Limits::max_exponent / 2, Limits::max_exponent / 2);
            const T a = sparse(scale / 2 + share), b = sparse(scale / 2 - share);
            const T c = sparse(scale + between(-3 * Limits::digits, 2 * Limits::digits));
            all.push_back({a, b, sample % 4 == 0 ? c - a * b : c});
        }
        const auto exact = [](const Operands<T> &in, int) { return std::fma(in[0], in[1], in[2]); };
        return measure("fma", {varying, uniform}, all, 1, exact, 0);
    }

    bool ofCross(Kernel<T> *varying, Kernel<T> *uniform) {
        std::vector<Operands<T>> all(count);
        for (Operands<T> &in : all) {
            // The nearer the vectors are to parallel, the more digits cancel.
            const T factor = dense(0);
            const int deviation = -between(0, Limits::digits);
            for (int i = 0; i < 3; ++i) {
                in[i] = dense(between(-3, 3));
                in[i + 3] = in[i] * factor + dense(deviation);
            }
        }
        const auto exact = [](const Operands<T> &in, int element) {
            const int next = (element + 1) % 3, last = (element + 2) % 3;
            return static_cast<long double>(__float128(in[next]) * in[3 + last] - __float128(in[last]) * in[3 + next]);
        };
        return measure("cross", {varying, uniform}, all, 3, exact, 3.5);
    }

    bool ofNormalize(Kernel<T> *varying, Kernel<T> *uniform) {
        std::vector<Operands<T>> all;
        for (int sample = 0; sample < count; ++sample) {
            const int scale = sample / 64 % 4 == 0 ? std::min(anyExponent(), Limits::max_exponent - 2) : 0;
            all.push_back({dense(scale), dense(scale - between(0, 2)), dense(scale - between(0, 1) * between(0, 100))});
        }
        const auto exact = [](const Operands<T> &in, int element) {
            const long double x = in[0], y = in[1], z = in[2];
            return in[element] / std::sqrt(x * x + y * y + z * z);
        };
        return measure("normalize", {varying, uniform}, all, 3, exact, 3.5);
    }

private:
    using Limits = std::numeric_limits<T>;

    int between(int low, int high) { return std::uniform_int_distribution(low, high)(random); }
    T anySign() { return between(0, 1) ? 1 : -1; }
    T dense(int exponent) { return anySign() * std::ldexp(std::uniform_real_distribution<T>(1, 2)(random), exponent); }

    /// Most are near the ends of the range.
    int anyExponent() {
        const int near[] = {Limits::min_exponent, Limits::max_exponent, between(Limits::min_exponent, 0)};
        return near[between(0, 2)] - between(0, Limits::digits);
    }

    T sparse(int exponent) {
        if (between(0, 3) == 0)
            return dense(exponent);
        T digits = 1;
        for (int terms = between(0, 3); terms > 0; --terms)
            digits += std::ldexp(anySign(), -between(1, Limits::digits - 1));
        return anySign() * std::ldexp(digits, exponent);
    }

    bool measure(const char *name, std::array<Kernel<T> *, 2> kernels, const std::vector<Operands<T>> &all,
                 int elements, auto exact, double bound) {
        double greatest = 0;
        Operands<T> worst{};
        std::vector<Results<T>> results(all.size());
        for (Kernel<T> *kernel : kernels) {
            kernel(all.data(), results.data(), static_cast<int>(all.size()));
            for (std::size_t sample = 0; sample < all.size(); ++sample) {
                for (int element = 0; element < elements; ++element) {
                    const double error = errorInUlp(results[sample][element], exact(all[sample], element));
                    if (error > greatest) {
                        greatest = error;
                        worst = all[sample];
                    }
                }
            }
        }
        std::printf("%-14s %-6s %8.2f at %a, %a, %a%s\n", name, sizeof(T) == 4 ? "float" : "double", greatest,
                    double{worst[0]}, double{worst[1]}, double{worst[2]}, greatest <= bound ? "" : "  TOO GREAT");
        return greatest <= bound;
    }

    int count;
    std::mt19937_64 random;
};

} // namespace

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fprintf(stderr, "usage: geometry SAMPLES\n");
        return 2;
    }
    Measurement<float> singles(std::stoi(argv[1]));
    Measurement<double> doubles(std::stoi(argv[1]));
    bool passes = singles.ofFma(fma_float_varying, fma_float_uniform);
    passes &= doubles.ofFma(fma_double_varying, fma_double_uniform);
    passes &= singles.ofCross(cross_float_varying, cross_float_uniform);
    passes &= doubles.ofCross(cross_double_varying, cross_double_uniform);
    passes &= singles.ofNormalize(normalize_float_varying, normalize_float_uniform);
    passes &= doubles.ofNormalize(normalize_double_varying, normalize_double_uniform);
    return passes ? 0 : 1;
}
