// The functions on matrices that the checker has built in, and that therefore have no declaration in the library.
#pragma once

#include <string>
#include <vector>

namespace weft {

/// Each as the manual writes it, such as "matrix_mad(c, a, b)".
std::vector<std::string> matrixSignatures();

} // namespace weft
