// "Did you mean": the nearest known name to a misspelt one.
#pragma once

#include "diagnostics/diagnostics.h"

#include <algorithm>

namespace weft::checking {

class Spelling {
public:
    explicit Spelling(llvm::StringRef written) : written(written), bestDistance(reach() + 1) {}

    /// Of equally near names the first in the alphabet wins, so the order of the calls does not matter.
    void consider(llvm::StringRef name) {
        if (name == written || (name.starts_with("__") && !written.starts_with("_")))
            return;
        unsigned distance = written.edit_distance_insensitive(name, true, reach() + 1);
        // Two letters that have changed places are one slip.
        if (distance == 2 && std::ranges::is_permutation(written, name))
            distance = 1;
        if (distance < bestDistance || (distance == bestDistance && !best.empty() && name < best)) {
            best = name;
            bestDistance = distance;
        }
    }

    /// Offers `name` whatever its distance, unless it is empty.
    void prefer(llvm::StringRef name) { best = name.empty() ? best : name; }

    /// The end of a message, which is empty if no name was near enough.
    std::string advice() const { return best.empty() ? "" : ("; did you mean '" + best + "'?").str(); }

    /// Points at the misspelt token, and offers the nearest name in its place.
    Caret caret(SourceLocation location) const { return {location, location, best}; }

private:
    /// The most edits that still leave a name recognisable.
    unsigned reach() const { return written.size() < 3 ? 0 : (written.size() + 2) / 3; }

    llvm::StringRef written;
    llvm::StringRef best;
    unsigned bestDistance;
};

} // namespace weft::checking
