// The rules on where `break`, `continue`, `return`, `goto` and `case` may stand in one function.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/check/name_lookup.h"
#include "frontend/tree/statements.h"

#include <llvm/ADT/StringMap.h>

#include <deque>
#include <map>

namespace weft::checking {

/// Follows the statements of a function as they are checked. Whether lanes diverge in a loop or a switch is known only
/// at its end, so labels and gotos are judged by finish().
class Jumps {
public:
    enum Construct : std::uint8_t { Body, Branch, Loop, Switch, Foreach, SerialForeach, Unmasked };

    Jumps(Diagnostics &diagnostics, const NameLookup &names);

    /// `isVarying` says whether the construct's own condition can differ between lanes.
    void enter(Construct construct, bool isVarying, SourceLocation location);
    void enterSwitch(weft::Switch &statement);
    void leave();

    void addBreak(SourceLocation location);
    void addContinue(SourceLocation location);
    void addReturn(SourceLocation location);
    void addLabel(const Label &label);
    /// finish() gives `jump` its label.
    void addGoto(Goto &jump, llvm::StringRef label, SourceLocation location);

    /// The switch that a `case` here would belong to; reports if there is none.
    const weft::Switch *switchFor(SourceLocation location);
    void addCase(const Case &label);

    void finish();

    bool hasLabels() const { return !labels.empty(); }
    /// The labels so far that code before this point could jump to: all named ones, and the innermost switch's.
    std::size_t entranceCount() const {
        return labels.size() + (current->selection ? current->selection->cases.size() : 0);
    }

private:
    /// Whether a jump leaves a region, and whether only some of the region's lanes may take it.
    enum Exit : std::uint8_t { None, Together, Divergent };

    struct Region {
        Construct construct = Body;
        Region *parent = nullptr;
        /// The innermost regions of some kinds, which may be this one.
        Region *breakable = nullptr;
        Region *loop = nullptr;
        Region *selection = nullptr;
        Region *foreach = nullptr;
        Region *unmasked = nullptr;
        bool diverges = false;
        bool holdsDivergence = false;
        Exit breaks = None;
        Exit continues = None;

        weft::Switch *statement = nullptr;
        std::map<std::optional<std::uint64_t>, SourceLocation> cases;
        /// Labels with more than blocks between them and the switch.
        std::vector<std::pair<const Case *, const Region *>> nestedCases;
    };

    struct PendingGoto {
        Goto *jump;
        llvm::StringRef label;
        SourceLocation labelLocation;
        const Region *region;
    };

    void resolve(const PendingGoto &pending);

    Diagnostics &diagnostics;
    const NameLookup &names;
    std::deque<Region> regions;
    Region *current;
    llvm::StringMap<std::pair<const Label *, const Region *>> labels;
    std::vector<PendingGoto> gotos;
};

/// Whether control can reach the end of `statement`.
bool canComplete(const Stmt &statement);

} // namespace weft::checking
