// Measures the maths library against libm's long double, and fails if a function passes its bound, or if
// a lane's result depends on the other lanes.
//
//     accuracy SAMPLES [--everyday] [FUNCTION...]
//
// It prints each function's greatest error in ULP, in float and in double, with the arguments that gave it. A wrong
// sign, infinity or NaN counts as an infinite error. --everyday keeps to ordinary arguments, for --math-lib=fast.
#include "ulp.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>
#include <string>
#include <vector>

template <typename T> using Kernel = void(const T *, const T *, T *, int);

#define FUNCTION(name, ...)                                                                                            \
    extern "C" Kernel<float> name##_float_varying, name##_float_uniform;                                               \
    extern "C" Kernel<double> name##_double_varying, name##_double_uniform;
#include "functions.def"

namespace {

enum Domain { Exponent, Positive, Small, Unit, Angle, Power };
enum Judgement { Bounded, BoundedIfNormal, Rounded };

struct Function {
    const char *name;
    Kernel<float> *singles[2];
    Kernel<double> *doubles[2];
    long double (*exact)(long double, long double);
    Domain domain;
    Judgement judgement;
};

int wholeWithin(long double value, long double limit) {
    return static_cast<int>(std::fmin(std::fmax(value, -limit), limit));
}

const Function kFunctions[] = {
#define FUNCTION(name, call, exact, domain, judgement)                                                                 \
    {#name,                                                                                                            \
     {name##_float_varying, name##_float_uniform},                                                                     \
     {name##_double_varying, name##_double_uniform},                                                                   \
     [](long double x, [[maybe_unused]] long double y) { return exact; },                                              \
     domain,                                                                                                           \
     judgement},
#include "functions.def"
};

template <typename T> class Arguments {
public:
    // NOLINTNEXTLINE(bugprone-random-generator-seed): every run should measure the same arguments.
    Arguments(Domain domain, int count, bool everyday) {
        if (!everyday)
            addLandmarks();
        for (int sample = 0; sample < count; ++sample) {
            // In runs, so that whole gangs take the common path.
            if (everyday || sample / 256 % 4 != 0)
                addFrom(domain, everyday);
            else
                add(anyBits(), anyBits());
        }
    }

    std::vector<T> xs, ys;

private:
    using Limits = std::numeric_limits<T>;

    void add(long double x, long double y) {
        xs.push_back(static_cast<T>(x));
        ys.push_back(static_cast<T>(y));
    }

    void addLandmarks() {
        std::vector<T> values = {0,
                                 0.5,
                                 1,
                                 1.5,
                                 2,
                                 2.5,
                                 3,
                                 10,
                                 1e9,
                                 1 / Limits::epsilon() + 1,
                                 1 + Limits::epsilon(),
                                 1 - Limits::epsilon() / 2,
                                 Limits::denorm_min(),
                                 Limits::min(),
                                 Limits::max(),
                                 Limits::infinity(),
                                 Limits::quiet_NaN(),
                                 std::log(Limits::max())};
        // The arguments that come nearest to a multiple of pi/2.
        values.push_back(sizeof(T) == 4 ? T(0x1.f37c8ap+95) : T(0x1.6ac5b262ca1ffp+849));
        for (const T x : values)
            for (const T y : values)
                for (const int signs : {0, 1, 2, 3})
                    add(signs & 1 ? -x : x, signs & 2 ? -y : y);
    }

    T anyBits() {
        const std::uint64_t bits = random();
        T value;
        std::memcpy(&value, &bits, sizeof value);
        return std::isnan(value) ? Limits::quiet_NaN() : value;
    }

    double between(double low, double high) { return std::uniform_real_distribution(low, high)(random); }
    double within(double lowPower, double highPower) {
        return between(-1, 1) * std::exp2(between(lowPower, highPower));
    }

    void addFrom(Domain domain, bool everyday) {
        const double widestExponent = 1.01 * std::log(Limits::max() / static_cast<long double>(Limits::epsilon()));
        switch (domain) {
        case Exponent:
            return add(random() % 2 ? within(-2, 3) : between(-1, 1) * widestExponent, within(2, 12));
        case Positive:
            return add(std::exp2(within(-4, 4)), 0);
        case Small:
            return add(within(-2, 6), within(-2, 6));
        case Unit:
            return add(between(-1, 1), 0);
        case Angle:
            if (everyday || random() % 4 != 0)
                return add(within(0, everyday ? 12 : 13), 0);
            return add(std::rint(within(0, 32)) * std::acos(0.0L), 0);
        case Power: {
            const T base = std::exp2(within(-3, 3));
            const double power = between(-1, 1) * (everyday ? 10 : widestExponent) / std::log(base);
            return random() % 8 == 0 ? add(-base, std::rint(power)) : add(base, power);
        }
        }
    }

    std::mt19937_64 random;
};

/// Estimates may flush subnormal arguments and results.
template <typename T> bool meetsSubnormal(T x, long double exact) {
    const auto isTiny = [](long double value) {
        return value != 0 && std::fabs(value) < 2 * std::numeric_limits<T>::min();
    };
    return isTiny(x) || isTiny(exact);
}

/// Whether each result keeps its bits when every other lane holds an argument that takes a slow path.
template <typename T>
bool ignoresNeighbours(Kernel<T> *kernel, const Arguments<T> &arguments, const std::vector<T> &results) {
    using Limits = std::numeric_limits<T>;
    for (const T rare : {-Limits::denorm_min(), Limits::max(), Limits::quiet_NaN()}) {
        std::vector<T> xs = arguments.xs, ys = arguments.ys, again(xs.size());
        for (std::size_t sample = 1; sample < xs.size(); sample += 2)
            xs[sample] = ys[sample] = rare;
        kernel(xs.data(), ys.data(), again.data(), static_cast<int>(xs.size()));
        for (std::size_t sample = 0; sample < xs.size(); sample += 2) {
            const T before = results[sample], after = again[sample];
            if (std::isnan(before) ? !std::isnan(after)
                                   : after != before || std::signbit(after) != std::signbit(before))
                return false;
        }
    }
    return true;
}

template <typename T> bool measure(const Function &function, Kernel<T> *const (&kernels)[2], int count, bool everyday) {
    const Arguments<T> arguments(function.domain, count, everyday);
    const std::vector<T> &xs = arguments.xs, &ys = arguments.ys;
    std::vector<T> varying(xs.size()), uniform(xs.size());
    kernels[0](xs.data(), ys.data(), varying.data(), static_cast<int>(xs.size()));
    kernels[1](xs.data(), ys.data(), uniform.data(), static_cast<int>(xs.size()));
    double greatest = 0;
    std::size_t worst = 0;
    for (std::size_t sample = 0; sample < xs.size(); ++sample) {
        const long double exact = function.exact(xs[sample], ys[sample]);
        if (function.judgement == BoundedIfNormal && meetsSubnormal(xs[sample], exact))
            continue;
        const double error = std::max(errorInUlp(varying[sample], exact), errorInUlp(uniform[sample], exact));
        if (error > greatest) {
            greatest = error;
            worst = sample;
        }
    }
    const bool passes = greatest <= (function.judgement == Rounded ? 0.5 : 3.5);
    const bool isIndependent = ignoresNeighbours(kernels[0], arguments, varying);
    std::printf("%-14s %-6s %8.2f at %a, %a%s%s\n", function.name, sizeof(T) == 4 ? "float" : "double", greatest,
                static_cast<double>(xs[worst]), static_cast<double>(ys[worst]), passes ? "" : "  TOO GREAT",
                isIndependent ? "" : "  DEPENDS ON OTHER LANES");
    return passes && isIndependent;
}

} // namespace

int main(int argc, char **argv) {
    if (argc < 2) {
        std::fprintf(stderr, "usage: accuracy SAMPLES [--everyday] [FUNCTION...]\n");
        return 2;
    }
    const int count = std::stoi(argv[1]);
    std::vector<std::string> names(argv + 2, argv + argc);
    const bool everyday = std::erase(names, "--everyday") != 0;
    bool passes = true;
    for (const Function &function : kFunctions) {
        if (!names.empty() && std::ranges::count(names, function.name) == 0)
            continue;
        passes &= measure(function, function.singles, count, everyday);
        passes &= measure(function, function.doubles, count, everyday);
    }
    return passes ? 0 : 1;
}
