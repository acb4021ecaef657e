// Keeps the open documents, and hands each request to its feature.
//
// There is one thread. An edit only marks documents as stale; they are checked when a request needs them or no message
// is waiting, so a burst of edits costs one check. The optimiser is slower, and runs in a child that the next edit
// stops.
#include "lsp/server.h"

#include "compiler/threads.h"
#include "driver/version.h"
#include "lsp/background_job.h"
#include "lsp/features.h"
#include "lsp/workspace.h"

#include <llvm/Support/LSP/Transport.h>

#include <poll.h>
#include <unistd.h>

namespace weft::lsp {
namespace {

using Reply = protocol::Callback<json::Value>;

/// How long the user must have paused before the optimiser starts.
constexpr int kPauseMilliseconds = 100;

/// The parameters of a message that LLVM has no type for.
struct RawParams {
    json::Object fields;
};

bool fromJSON(const json::Value &value, RawParams &params, json::Path /*path*/) {
    if (const json::Object *object = value.getAsObject())
        params.fields = *object;
    return true;
}

/// Whether standard input has something to read, after waiting for that or for `other`. A negative time has no end.
bool hasInput(int milliseconds, int other = -1) {
    pollfd watched[] = {{STDIN_FILENO, POLLIN}, {other, POLLIN}};
    return poll(watched, std::size(watched), milliseconds) < 0 || watched[0].revents != 0;
}

struct Document {
    protocol::URIForFile uri;
    std::int64_t version = 0;
    /// Null while it is stale.
    std::unique_ptr<Snapshot> snapshot;
    const SourceFile *file = nullptr;
    /// Nothing until the optimiser has run on the snapshot.
    std::optional<json::Array> hints;
    std::vector<std::pair<protocol::Range, Reply>> waitingForHints;

    Cursor at(protocol::Position position) const { return {*snapshot, *file, file->at(position)}; }
};

class Server {
public:
    explicit Server(std::vector<std::string> fallbackOptions)
        : workspace(std::move(fallbackOptions)), transport(std::make_unique<Input>(*this), llvm::outs()),
          handler(transport) {
        handler.method("initialize", this, &Server::onInitialize);
        handler.method("shutdown", this, &Server::onShutdown);
        handler.notification("textDocument/didOpen", this, &Server::onOpen);
        handler.notification("textDocument/didChange", this, &Server::onChange);
        handler.notification("textDocument/didClose", this, &Server::onClose);
        handler.notification("textDocument/didSave", this, &Server::onSave);
        handler.notification("workspace/didChangeWatchedFiles", this, &Server::onDiskChange);
        handler.method("workspace/symbol", this, &Server::onWorkspaceSymbol);
        handler.method("textDocument/inlayHint", this, &Server::onInlayHint);
        answer<&Server::onHover>("textDocument/hover");
        answer<&Server::onDefinition>("textDocument/definition");
        answer<&Server::onReferences>("textDocument/references");
        answer<&Server::onCompletion>("textDocument/completion");
        answer<&Server::onSignatureHelp>("textDocument/signatureHelp");
        answer<&Server::onDocumentSymbol>("textDocument/documentSymbol");
        answer<&Server::onSemanticTokens>("textDocument/semanticTokens/full");
        answer<&Server::onCodeAction>("textDocument/codeAction");
    }

    bool run() {
        const bool hasExited = !llvm::errorToBool(transport.run(handler));
        return hasExited && isShutDown;
    }

private:
    /// Standard input, with the server's own work in the pauses.
    class Input : public protocol::JSONTransportInput {
    public:
        explicit Input(Server &server) : server(server) {}

        bool hasError() const override { return file.hasError(); }
        bool isEndOfInput() const override { return file.isEndOfInput(); }
        llvm::LogicalResult readDelimitedMessage(std::string &json) override { return file.readDelimitedMessage(json); }
        llvm::LogicalResult readStandardMessage(std::string &json) override {
            server.workUntilInput();
            return file.readStandardMessage(json);
        }

    private:
        Server &server;
        protocol::JSONTransportInputOverFile file{stdin};
    };

    // Documents.

    void onOpen(const protocol::DidOpenTextDocumentParams &params) {
        const std::string path = normalPath(params.textDocument.uri.file());
        documents[path].uri = params.textDocument.uri;
        setText(path, params.textDocument.text, params.textDocument.version);
    }

    void onChange(const protocol::DidChangeTextDocumentParams &params) {
        const std::string path = normalPath(params.textDocument.uri.file());
        if (documents.contains(path) && !params.contentChanges.empty())
            setText(path, params.contentChanges.back().text, params.textDocument.version);
    }

    void onClose(const protocol::DidCloseTextDocumentParams &params) {
        const std::string path = normalPath(params.textDocument.uri.file());
        if (!documents.contains(path))
            return;
        invalidateReadersOf(path);
        publish(documents[path], {});
        documents.erase(path);
        workspace.texts.erase(path);
    }

    /// The file that was missing may be there now.
    void onSave(const RawParams & /*params*/) {
        invalidateIf([](const Snapshot &snapshot) { return snapshot.hasErrors(); });
    }

    void onDiskChange(const RawParams & /*params*/) {
        invalidateIf([](const Snapshot &) { return true; });
    }

    void setText(const std::string &path, const std::string &text, std::int64_t version) {
        invalidateReadersOf(path);
        workspace.texts[path] = text;
        documents[path].version = version;
    }

    void invalidateReadersOf(const std::string &path) {
        const bool wasDue = std::exchange(isRefreshDue, false);
        invalidate(documents[path]);
        // The client asks again by itself about the document that has changed.
        isRefreshDue = wasDue;
        invalidateIf([&](const Snapshot &snapshot) { return snapshot.file(path) != nullptr; });
    }

    void invalidateIf(llvm::function_ref<bool(const Snapshot &)> isStale) {
        for (Document &document : llvm::make_second_range(documents)) {
            if (document.snapshot && isStale(*document.snapshot)) {
                invalidate(document);
                isRefreshDue = true;
            }
        }
    }

    void invalidate(Document &document) {
        if (optimised == &document)
            stopOptimiser();
        document.snapshot.reset();
        document.hints.reset();
        for (auto &[range, reply] : std::exchange(document.waitingForHints, {}))
            reply(llvm::make_error<protocol::LSPError>("the text has changed", protocol::ErrorCode::ContentModified));
    }

    void check(const std::string &path, Document &document) {
        if (document.snapshot)
            return;
        document.snapshot = workspace.check(path);
        document.file = document.snapshot->file(path);
        if (document.snapshot->hasErrors())
            document.hints.emplace();
        publish(document, diagnosticsFor(*document.snapshot, *document.file, document.snapshot->messages));
    }

    void publish(const Document &document, json::Array diagnostics) {
        transport.notify("textDocument/publishDiagnostics", json::Object{{"uri", document.uri},
                                                                         {"version", document.version},
                                                                         {"diagnostics", std::move(diagnostics)}});
    }

    // Work between messages.

    void workUntilInput() {
        for (auto &[path, document] : documents) {
            if (hasInput(0))
                return;
            check(path, document);
        }
        if (std::exchange(isRefreshDue, false))
            for (auto &refresh : refreshes)
                refresh(nullptr, ++lastRequest);
        while (optimised || startOptimiser()) {
            if (job->descriptor() >= 0 && hasInput(-1, job->descriptor()))
                return;
            finishOptimiser();
        }
    }

    /// On a document that needs it, and first on one whose hints have been asked for.
    bool startOptimiser() {
        Document *next = nullptr;
        for (Document &document : llvm::make_second_range(documents))
            if (!document.hints && (!next || !document.waitingForHints.empty()))
                next = &document;
        if (!next || hasInput(kPauseMilliseconds))
            return false;
        optimised = next;
        job = std::make_unique<BackgroundJob>([&] { return optimiserFindings(*next->snapshot, *next->file); });
        return true;
    }

    void finishOptimiser() {
        Document &document = *optimised;
        json::Value result = job->result();
        stopOptimiser();
        json::Array &hints = document.hints.emplace();
        if (json::Object *findings = result.getAsObject()) {
            hints = std::move(*findings->getArray("hints"));
            publish(document, std::move(*findings->getArray("diagnostics")));
        } else {
            protocol::Logger::error("the optimiser failed on {0}", document.uri.file());
        }
        for (auto &[range, reply] : std::exchange(document.waitingForHints, {}))
            reply(hintsWithin(hints, range));
    }

    void stopOptimiser() {
        job.reset();
        optimised = nullptr;
    }

    // Requests.

    void onInitialize(const RawParams &params, Reply reply) {
        const json::Object *client = params.fields.getObject("capabilities");
        const json::Object *ofWorkspace = client ? client->getObject("workspace") : nullptr;
        const auto allowRefresh = [&](StringRef feature, llvm::StringLiteral method) {
            const json::Object *offered = ofWorkspace ? ofWorkspace->getObject(feature) : nullptr;
            if (offered && offered->getBoolean("refreshSupport").value_or(false))
                refreshes.push_back(handler.outgoingRequest<json::Value, RawParams>(
                    method,
                    [](const json::Value &, llvm::Expected<RawParams> done) { consumeError(done.takeError()); }));
        };
        allowRefresh("semanticTokens", "workspace/semanticTokens/refresh");
        allowRefresh("inlayHint", "workspace/inlayHint/refresh");

        const int wholeText = static_cast<int>(protocol::TextDocumentSyncKind::Full);
        json::Object capabilities{
            {"textDocumentSync", json::Object{{"openClose", true}, {"change", wholeText}, {"save", true}}},
            {"hoverProvider", true},
            {"definitionProvider", true},
            {"referencesProvider", true},
            {"completionProvider", json::Object{{"triggerCharacters", {".", ">"}}}},
            {"signatureHelpProvider", json::Object{{"triggerCharacters", {"(", ","}}}},
            {"documentSymbolProvider", true},
            {"workspaceSymbolProvider", true},
            {"semanticTokensProvider", json::Object{{"legend", semanticTokenLegend()}, {"full", true}}},
            {"inlayHintProvider", true},
            {"codeActionProvider", true},
        };
        reply(json::Object{{"serverInfo", json::Object{{"name", "weft"}, {"version", WEFT_VERSION}}},
                           {"capabilities", std::move(capabilities)}});
    }

    void onShutdown(const protocol::NoParams & /*params*/, Reply reply) {
        for (Document &document : llvm::make_second_range(documents))
            invalidate(document);
        documents.clear();
        isShutDown = true;
        reply(nullptr);
    }

    /// The document, checked. If it is not open, this is null and the request has been answered.
    Document *find(const protocol::TextDocumentIdentifier &identifier, Reply &reply) {
        const auto found = documents.find(normalPath(identifier.uri.file()));
        if (found == documents.end()) {
            reply(llvm::make_error<protocol::LSPError>("the document is not open", protocol::ErrorCode::InvalidParams));
            return nullptr;
        }
        check(found->first, found->second);
        return &found->second;
    }

    /// Makes `Handler`, which takes a checked document and the parameters, the answer to `method`.
    template <auto Handler> void answer(llvm::StringLiteral method) { answerWith<Handler>(method, Handler); }

    template <auto Handler, typename Params>
    void answerWith(llvm::StringLiteral method, json::Value (Server::*)(const Document &, const Params &)) {
        handler.method(method, this, &Server::onRequest<Handler, Params>);
    }

    template <auto Handler, typename Params> void onRequest(const Params &params, Reply reply) {
        if (const Document *document = find(params.textDocument, reply))
            reply((this->*Handler)(*document, params));
    }

    // NOLINTBEGIN(readability-convert-member-functions-to-static): `answer` takes members.
    json::Value onHover(const Document &document, const protocol::TextDocumentPositionParams &params) {
        return hover(document.at(params.position));
    }

    json::Value onDefinition(const Document &document, const protocol::TextDocumentPositionParams &params) {
        return owned(definitions(document.at(params.position), workspace));
    }

    json::Value onReferences(const Document &document, const protocol::ReferenceParams &params) {
        return owned(references(document.at(params.position), workspace, params.context.includeDeclaration));
    }

    json::Value onCompletion(const Document &document, const protocol::CompletionParams &params) {
        const bool onlyMembers = params.context.triggerKind == protocol::CompletionTriggerKind::TriggerCharacter;
        return completions(document.at(params.position), onlyMembers);
    }

    json::Value onSignatureHelp(const Document &document, const protocol::TextDocumentPositionParams &params) {
        return signatureHelp(document.at(params.position));
    }

    json::Value onDocumentSymbol(const Document &document, const protocol::DocumentSymbolParams & /*params*/) {
        return documentSymbols(*document.snapshot, *document.file);
    }

    json::Value onSemanticTokens(const Document &document, const protocol::DocumentSymbolParams & /*params*/) {
        return json::Object{{"data", semanticTokens(*document.snapshot, *document.file)}};
    }

    json::Value onCodeAction(const Document &document, const protocol::CodeActionParams &params) {
        return quickFixes(*document.snapshot, *document.file, params.range, document.uri.uri());
    }
    // NOLINTEND(readability-convert-member-functions-to-static)

    void onWorkspaceSymbol(const RawParams &params, Reply reply) {
        reply(workspaceSymbols(workspace, params.fields.getString("query").value_or("")));
    }

    void onInlayHint(const protocol::InlayHintsParams &params, Reply reply) {
        if (Document *document = find(params.textDocument, reply); document && document->hints)
            reply(hintsWithin(*document->hints, params.range));
        else if (document)
            document->waitingForHints.emplace_back(params.range, std::move(reply));
    }

    static json::Array hintsWithin(const json::Array &hints, protocol::Range range) {
        return json::Array(llvm::make_filter_range(hints, [&](const json::Value &hint) {
            const std::int64_t line = hint.getAsObject()->getObject("position")->getInteger("line").value_or(0);
            return range.start.line <= line && line <= range.end.line;
        }));
    }

    Workspace workspace;
    /// By normal path.
    std::map<std::string, Document> documents;
    /// The optimiser's run, and the document that it is for.
    std::unique_ptr<BackgroundJob> job;
    Document *optimised = nullptr;

    protocol::JSONTransport transport;
    protocol::MessageHandler handler;
    /// They ask the client to fetch colours and hints again, when a document has changed with no edit of its own.
    std::vector<protocol::OutgoingRequest<json::Value>> refreshes;
    bool isRefreshDue = false;
    std::int64_t lastRequest = 0;
    bool isShutDown = false;
};

} // namespace

bool runServer(std::vector<std::string> fallbackOptions) {
    surviveFatalErrors();
    // `poll` cannot see what the C library has read ahead.
    std::setvbuf(stdin, nullptr, _IONBF, 0);
    return Server(std::move(fallbackOptions)).run();
}

} // namespace weft::lsp
