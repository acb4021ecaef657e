// A message as data, for a program that shows it in its own way.
#pragma once

#include "diagnostics/diagnostics.h"

#include <vector>

namespace weft {

/// A stretch of a file, whatever `#line` calls it. Lines and columns count from 1, and a column is a byte.
struct Span {
    /// Empty if there is no place.
    std::string file;
    unsigned line = 0;
    unsigned column = 0;
    /// Just past the end.
    unsigned endLine = 0;
    unsigned endColumn = 0;
};

/// A suggested edit. An empty span inserts.
struct Fix {
    Span span;
    std::string replacement;
};

struct Message {
    /// `Error` for a warning that counts as one.
    Severity severity = Severity::Error;
    std::string text;
    /// The token at the caret. In the body of a macro, it is the macro's name where that is used.
    Span caret;
    /// From the first underlined character to the last, or else `caret`.
    Span underlined;
    /// The `#include` lines that lead to the caret's file, innermost first.
    std::vector<Span> includedFrom;
    std::vector<Fix> fixes;
    std::vector<Message> notes;
    /// As the command prints it, with its notes. Empty in a note.
    std::string rendered;
};

/// What `diagnostics` has shown so far.
std::vector<Message> messagesOf(const Diagnostics &diagnostics);

} // namespace weft
