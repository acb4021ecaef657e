// What only the optimiser knows: how each indexed access is done, and the warnings on performance.
#include "compiler/compilation.h"
#include "lsp/features.h"
#include "opt/ir/access_log.h"

namespace weft::lsp {
namespace {

/// The end of the access whose position is `place`. That is a member's name, a `*`, or the first token of an element
/// or a call, which ends with the last bracket of the postfix expression.
const char *endOfAccess(const SourceFile &file, const char *place) {
    const ArrayRef<StringRef> tokens = file.tokens();
    std::size_t next = file.tokensBefore(place);
    if (next == tokens.size())
        return place;
    if (next > 0 && isMemberOperator(tokens[next - 1]))
        return tokens[next].end();
    if (tokens[next] == "*" && next + 1 < tokens.size())
        ++next;
    next = std::max(next, file.partnerOf(next).value_or(next));
    const char *end = tokens[next].end();
    while (++next < tokens.size()) {
        if (isMemberOperator(tokens[next])) {
            ++next;
        } else if (tokens[next] == "[" || tokens[next] == "(") {
            next = file.partnerOf(next).value_or(next);
            end = tokens[next].end();
        } else {
            break;
        }
    }
    return end;
}

json::Array inlayHints(const Snapshot &snapshot, const SourceFile &file, const llvm::Module &module) {
    std::map<const char *, llvm::SmallSetVector<StringRef, 2>> labels;
    for (const ir::LoggedAccess &access : ir::readAccessLog(module))
        if (snapshot.file(access.file) == &file)
            labels[endOfAccess(file, file.at(access.line, access.column))].insert(access.how);
    json::Array hints;
    for (const auto &[place, all] : labels)
        hints.push_back(json::Object{
            {"position", file.positionOf(place)}, {"label", llvm::join(all, ", ")}, {"paddingLeft", true}});
    return hints;
}

} // namespace

json::Object optimiserFindings(const Snapshot &snapshot, const SourceFile &file) {
    // A debug build's options would leave every access a gather, which tells nothing.
    Invocation invocation = snapshot.invocation;
    invocation.settings.optLevel = std::max(invocation.settings.optLevel, Settings().optLevel);
    invocation.settings.debugInfo = invocation.settings.sanitizeAddress = invocation.instrument = false;
    invocation.outputKind = OutputKind::Object;
    invocation.inspection = {};

    Compilation compilation(std::move(invocation));
    json::Array hints;
    if (compilation.runThrough(Stage::Generate)) {
        ir::startAccessLog(*compilation.variant()->module);
        if (compilation.runThrough(Stage::Optimise))
            hints = inlayHints(snapshot, file, *compilation.variant()->module);
    }
    std::vector<Message> messages = snapshot.messages;
    for (const Message &message : compilation.messages())
        if (!llvm::is_contained(llvm::map_range(snapshot.messages, std::mem_fn(&Message::rendered)), message.rendered))
            messages.push_back(message);
    return json::Object{{"hints", std::move(hints)}, {"diagnostics", diagnosticsFor(snapshot, file, messages)}};
}

} // namespace weft::lsp
