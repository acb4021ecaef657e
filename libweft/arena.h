// The memory behind the pointers of a weft_program.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/StringSaver.h>

namespace weft::library {

class Arena {
public:
    /// A copy with a null byte after it.
    const char *keep(llvm::StringRef text) { return llvm::StringSaver(allocator).save(text).data(); }

    /// A copy of `items`, whose number goes to `count`.
    template <typename T> T *keep(const std::vector<T> &items, size_t &count) {
        count = items.size();
        return items.empty() ? nullptr : llvm::ArrayRef(items).copy(allocator).data();
    }

    template <typename T> T *make() { return new (allocator) T{}; }

private:
    llvm::BumpPtrAllocator allocator;
};

} // namespace weft::library
