// The language server, `weft --lsp`.
#pragma once

#include <string>
#include <vector>

namespace weft::lsp {

/// Speaks the Language Server Protocol on standard input and output, and returns whether the client shut it down in
/// good order. `fallbackOptions` are the compiler's options for a file that belongs to no project.
bool runServer(std::vector<std::string> fallbackOptions);

} // namespace weft::lsp
