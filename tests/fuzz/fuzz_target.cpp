// libFuzzer's entry points. Half of the changes are its own, to bytes, and half are to tokens.
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/mutator.h"

extern "C" size_t LLVMFuzzerMutate(std::uint8_t *data, size_t size, size_t maxSize);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, size_t size) {
    weft::fuzz::exercise(llvm::toStringRef(llvm::ArrayRef(data, size)), weft::fuzz::Depth::Codegen);
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(std::uint8_t *data, size_t size, size_t maxSize, unsigned seed) {
    if (seed % 2 == 0)
        return LLVMFuzzerMutate(data, size, maxSize);
    return weft::fuzz::mutate(llvm::toStringRef(llvm::ArrayRef(data, size)), seed)
        .copy(reinterpret_cast<char *>(data), maxSize);
}
