// Jumps, and the regions of a function that they leave or enter.
#include "frontend/check/jumps.h"

#include "frontend/check/spelling.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(StrayBreak, Error, "'break' is not inside a loop or a switch");
WEFT_DIAGNOSTIC(StrayContinue, Error, "'continue' is not inside a loop");
WEFT_DIAGNOSTIC(StrayCase, Error, "'case' and 'default' belong inside a switch");
WEFT_DIAGNOSTIC(LeavesForeach, Error, "'{0}' cannot leave a foreach loop; use 'continue', or a 'for' loop",
                llvm::StringRef);
WEFT_DIAGNOSTIC(NestedForeach, Error,
                "a foreach loop cannot be directly inside another; give one loop several dimensions instead");
WEFT_DIAGNOSTIC(DuplicateCase, Error, "duplicate {0} in this switch", llvm::StringRef);
WEFT_DIAGNOSTIC(NestedCase, Error, "a label of a switch with varying control flow cannot be inside another statement");
WEFT_DIAGNOSTIC(DuplicateLabel, Error, "label '{0}' is already defined", llvm::StringRef);
WEFT_DIAGNOSTIC(EarlierLabel, Note, "the first one is here");
WEFT_DIAGNOSTIC(UnknownLabel, Error, "there is no label '{0}' in this function{1}", llvm::StringRef, std::string);
WEFT_DIAGNOSTIC(VaryingGoto, Error, "'goto' cannot {0} varying control flow; all lanes must jump together",
                llvm::StringRef);
WEFT_DIAGNOSTIC(GotoAcrossUnmasked, Error, "'goto' cannot enter or leave an 'unmasked' block");

/// Follows control through a function's statements.
class Reachability {
public:
    /// Whether the end of `statement` can be reached, given whether its start can.
    bool after(const Stmt &statement, bool isReachable) {
        switch (statement.kind) {
        case StmtKind::Block:
            for (const Stmt *inner : llvm::cast<Block>(statement).statements)
                isReachable = after(*inner, isReachable);
            return isReachable;
        case StmtKind::If:
            return afterIf(llvm::cast<If>(statement), isReachable);
        case StmtKind::Loop:
            return afterLoop(llvm::cast<Loop>(statement), isReachable);
        case StmtKind::Switch:
            return afterSwitch(llvm::cast<Switch>(statement), isReachable);
        case StmtKind::Unmasked:
            return after(*llvm::cast<Unmasked>(statement).body, isReachable);
        case StmtKind::Assert:
            return isReachable && !isAlways(llvm::cast<Assert>(statement).condition, false);
        case StmtKind::Case:
        case StmtKind::Label:
            return true;
        case StmtKind::Break:
            breaks |= isReachable;
            return false;
        case StmtKind::Continue:
            continues |= isReachable;
            return false;
        case StmtKind::Return:
        case StmtKind::Goto:
            return false;
        default:
            return isReachable;
        }
    }

private:
    static bool isAlways(const Expr *condition, bool value) {
        const auto *constant = llvm::dyn_cast<Constant>(condition);
        return constant && constant->lanes.size() == 1 && constant->lanes.front() == value;
    }

    bool afterIf(const If &branch, bool isReachable) {
        bool afterTrue = after(*branch.whenTrue, isReachable && !isAlways(branch.condition, false));
        bool beforeFalse = isReachable && !isAlways(branch.condition, true);
        return (branch.whenFalse ? after(*branch.whenFalse, beforeFalse) : beforeFalse) || afterTrue;
    }

    bool afterLoop(const Loop &loop, bool isReachable) {
        Reachability inner;
        bool reachesTest = inner.after(*loop.body, isReachable) || inner.continues || (loop.testsFirst && isReachable);
        return inner.breaks || (reachesTest && loop.condition && !isAlways(loop.condition, true));
    }

    bool afterSwitch(const Switch &selection, bool isReachable) {
        Reachability inner;
        bool fallsOut = inner.after(*selection.body, false) || inner.breaks;
        continues |= inner.continues;
        bool hasDefault = llvm::any_of(selection.cases, [](const Case *label) { return !label->value; });
        const auto *widened = llvm::dyn_cast<Convert>(selection.selector);
        const bool isNarrowEnum = widened && bytesOf(widened->operand->type->scalar) < 4;
        const EnumDecl *enumeration = (isNarrowEnum ? widened->operand : selection.selector)->type->enumDecl;
        bool coversEnum = enumeration && selection.cases.size() >= enumeration->enumerators.size();
        return fallsOut || (isReachable && !hasDefault && !coversEnum);
    }

    bool breaks = false;
    bool continues = false;
};

} // namespace

bool canComplete(const Stmt &statement) {
    return Reachability().after(statement, true);
}

Jumps::Jumps(Diagnostics &diagnostics, const NameLookup &names)
    : diagnostics(diagnostics), names(names), current(&regions.emplace_back()) {}

void Jumps::enter(Construct construct, bool isVarying, SourceLocation location) {
    Region *outer = current;
    if (construct == Foreach && outer->construct == Foreach)
        diagnostics.report(location, NestedForeach);

    current = &regions.emplace_back(Region{.construct = construct, .parent = outer, .diverges = isVarying});
    bool isForeach = construct == Foreach || construct == SerialForeach;
    bool isLoop = isForeach || construct == Loop;
    current->breakable = isLoop || construct == Switch ? current : outer->breakable;
    current->loop = isLoop ? current : outer->loop;
    current->selection = construct == Switch ? current : outer->selection;
    current->foreach = isForeach ? current : outer->foreach;
    current->unmasked = construct == Unmasked ? current : outer->unmasked;
}

void Jumps::enterSwitch(weft::Switch &statement) {
    enter(Switch, statement.selector->type->isVarying(), statement.location);
    current->statement = &statement;
}

void Jumps::leave() {
    Region &inner = *current;
    current = inner.parent;
    if (inner.breakable == &inner)
        inner.diverges |= inner.breaks == Divergent || inner.continues == Divergent;
    auto seenOutside = [&](Exit exit) { return exit != None && inner.diverges ? Divergent : exit; };
    if (inner.breakable != &inner)
        current->breaks = std::max(current->breaks, seenOutside(inner.breaks));
    if (inner.loop != &inner)
        current->continues = std::max(current->continues, seenOutside(inner.continues));

    inner.holdsDivergence |= inner.diverges;
    current->holdsDivergence |= inner.holdsDivergence;
    for (auto [label, region] : inner.nestedCases)
        if (inner.holdsDivergence || region->unmasked != inner.unmasked)
            diagnostics.report(label->location, NestedCase);
}

void Jumps::addBreak(SourceLocation location) {
    if (!current->breakable)
        diagnostics.report(location, StrayBreak);
    else if (current->breakable == current->foreach)
        diagnostics.report(location, LeavesForeach, "break");
    else
        current->breaks = std::max(current->breaks, Together);
}

void Jumps::addContinue(SourceLocation location) {
    if (!current->loop)
        diagnostics.report(location, StrayContinue);
    current->continues = std::max(current->continues, Together);
}

void Jumps::addReturn(SourceLocation location) {
    if (current->foreach)
        diagnostics.report(location, LeavesForeach, "return");
}

void Jumps::addLabel(const Label &label) {
    auto [entry, isNew] = labels.try_emplace(label.name, &label, current);
    if (isNew)
        return;
    diagnostics.report(label.location, DuplicateLabel, label.name);
    diagnostics.report(entry->second.first->location, EarlierLabel);
}

void Jumps::addGoto(Goto &jump, llvm::StringRef label, SourceLocation location) {
    gotos.push_back({&jump, label, location, current});
}

const Switch *Jumps::switchFor(SourceLocation location) {
    if (current->selection)
        return current->selection->statement;
    diagnostics.report(location, StrayCase);
    return nullptr;
}

void Jumps::addCase(const Case &label) {
    Region &selection = *current->selection;
    auto [entry, isNew] = selection.cases.try_emplace(label.value, label.location);
    if (!isNew) {
        diagnostics.report(label.location, DuplicateCase, label.value ? "case value" : "'default'");
        diagnostics.report(entry->second, EarlierLabel);
    }
    selection.statement->cases.push_back(&label);
    if (current != &selection)
        selection.nestedCases.emplace_back(&label, current);
}

void Jumps::finish() {
    for (Region &region : regions)
        region.diverges |= region.parent && region.parent->diverges;
    for (const PendingGoto &pending : gotos)
        resolve(pending);
}

void Jumps::resolve(const PendingGoto &pending) {
    auto [label, region] = labels.lookup(pending.label);
    pending.jump->label = label;
    if (!label) {
        if (names.wasSkipped(pending.label))
            return;
        Spelling spelling(pending.label);
        for (llvm::StringRef name : labels.keys())
            spelling.consider(name);
        diagnostics.report(spelling.caret(pending.labelLocation), UnknownLabel, pending.label, spelling.advice());
    } else if (pending.region->diverges || region->diverges) {
        diagnostics.report(pending.jump->location, VaryingGoto, pending.region->diverges ? "stand under" : "jump into");
    } else if (pending.region->unmasked != region->unmasked) {
        diagnostics.report(pending.jump->location, GotoAcrossUnmasked);
    }
}

} // namespace weft::checking
