// Puts a buffer where any stray access shows. On one side is a page that faults, and on the other are canary bytes up
// to the next such page. A buffer that the program does not write is read-only.
#pragma once

#include "tests/random/oracle.h"

#include <llvm/ADT/ArrayRef.h>

namespace weft::random {

/// A copy of an image. It lasts until the process ends.
class Placement {
public:
    Placement(const Image &image, bool isAtEnd);

    /// What the program is passed.
    void *pointer() const { return data.data() - start; }
    llvm::ArrayRef<std::uint8_t> bytes() const { return data; }

    /// The offset from pointer() of the first canary that has changed, if any has.
    std::optional<std::int64_t> findDeadCanary() const;

private:
    std::int64_t start;
    llvm::MutableArrayRef<std::uint8_t> data;
    llvm::MutableArrayRef<std::uint8_t> canaries;
};

} // namespace weft::random
