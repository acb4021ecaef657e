// The answers to the protocol's requests. Each is a function of a snapshot.
#pragma once

#include "lsp/snapshot.h"

namespace weft::lsp {

class Workspace;

// diagnostics.cpp
/// Those of `messages` that concern `file`.
json::Array diagnosticsFor(const Snapshot &snapshot, const SourceFile &file, ArrayRef<Message> messages);
/// The code actions that carry out what the messages in `range` suggest.
json::Array quickFixes(const Snapshot &snapshot, const SourceFile &file, protocol::Range range, StringRef uri);

// hover.cpp
std::optional<protocol::Hover> hover(const Cursor &cursor);

// navigation.cpp
std::vector<protocol::Location> definitions(const Cursor &cursor, Workspace &workspace);
std::vector<protocol::Location> references(const Cursor &cursor, Workspace &workspace, bool withDeclarations);

// symbols.cpp
std::vector<protocol::DocumentSymbol> documentSymbols(const Snapshot &snapshot, const SourceFile &file);
json::Array workspaceSymbols(Workspace &workspace, StringRef query);

// completion.cpp
/// With `onlyMembers` there are none unless the cursor follows `.` or `->`.
std::vector<protocol::CompletionItem> completions(const Cursor &cursor, bool onlyMembers);

// signature_help.cpp
std::optional<protocol::SignatureHelp> signatureHelp(const Cursor &cursor);

// semantic_tokens.cpp
json::Object semanticTokenLegend();
std::vector<int> semanticTokens(const Snapshot &snapshot, const SourceFile &file);

// optimiser.cpp
/// Runs the optimiser, which may take seconds. The result has `file`'s inlay "hints", and all its "diagnostics".
json::Object optimiserFindings(const Snapshot &snapshot, const SourceFile &file);

} // namespace weft::lsp
