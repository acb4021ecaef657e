// The text of the library and of the built-in headers, as the build embeds it.
#pragma once

#include <span>
#include <string_view>

namespace weft {

struct EmbeddedFile {
    /// Within stdlib/, such as "include/amx.isph".
    std::string_view path;
    /// A zero byte follows it.
    std::string_view text;
};

/// Sorted by path.
std::span<const EmbeddedFile> embeddedFiles();

} // namespace weft
