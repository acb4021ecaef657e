// oneDNN's matmul primitive, with the weights in whatever form it likes best.
#include "kernels.h"

#include <oneapi/dnnl/dnnl.hpp>

#include <dlfcn.h>

#if DNNL_CPU_THREADING_RUNTIME != DNNL_RUNTIME_OMP && DNNL_CPU_THREADING_RUNTIME != DNNL_RUNTIME_SEQ
#error "Only the OpenMP and the sequential builds of oneDNN can be held to one thread here"
#endif

std::string setUpOneDnn(Variant variant) {
    // This must reach the OpenMP library that oneDNN was linked with, which may not be this compiler's.
    if (void *setThreads = dlsym(RTLD_DEFAULT, "omp_set_num_threads"))
        reinterpret_cast<void (*)(int)>(setThreads)(1);
    if (variant == Variant::Avx2)
        dnnl::set_max_cpu_isa(dnnl::cpu_isa::avx2);
    const dnnl::version_t &version = *dnnl::version();
    return std::to_string(version.major) + "." + std::to_string(version.minor) + "." + std::to_string(version.patch);
}

Solver withOneDnn(const Problem &problem) {
    using dnnl::memory;
    using Type = memory::data_type;
    const auto [m, n, k] = problem.shape;
    const bool isInt8 = problem.element == Element::Int8;
    const Type floats = problem.element == Element::BFloat16 ? Type::bf16 : Type::f32;
    const Type weights = isInt8 ? Type::s8 : floats;

    const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    dnnl::stream stream(engine);
    const memory a({{m, k}, isInt8 ? Type::u8 : floats, memory::format_tag::ab}, engine, problem.a.data());
    memory b({{k, n}, weights, memory::format_tag::ab}, engine, problem.b.data());
    const memory c({{m, n}, isInt8 ? Type::s32 : Type::f32, memory::format_tag::ab}, engine, problem.c.data());

    const dnnl::matmul::primitive_desc description(engine, a.get_desc(), {{k, n}, weights, memory::format_tag::any},
                                                   c.get_desc(), {}, /*allow_empty=*/true);
    if (!description)
        return nullptr;
    memory packed(description.weights_desc(), engine);
    dnnl::reorder(b, packed).execute(stream, b, packed);
    stream.wait();

    const dnnl::matmul matmul(description);
    const std::unordered_map<int, memory> arguments{{DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, packed}, {DNNL_ARG_DST, c}};
    return [engine, stream, matmul, arguments]() mutable {
        matmul.execute(stream, arguments);
        stream.wait();
    };
}
