// Sets up Clang's preprocessor, and hands the spelling of each of its tokens to the lexer.
#include "frontend/syntax/preprocessor.h"

#include "frontend/syntax/grammar.h"
#include "frontend/syntax/macro_indexer.h"
#include "frontend/syntax/pragmas.h"
#include "frontend/syntax/predefined_macros.h"
#include "frontend/syntax/token_watcher.h"
#include "stdlib/embedded.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/PreprocessorOutputOptions.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace weft::syntax {
namespace {

WEFT_DIAGNOSTIC(WrongEncoding, Error, "'{0}' is encoded as {1}; save it as UTF-8", llvm::StringRef, llvm::StringRef);
WEFT_DIAGNOSTIC(HostHeaderWithoutInclude, Error, "an '#include' must follow '#pragma weft host_header'");

/// The built-in headers that ISPC has too.
constexpr llvm::StringLiteral kIspcHeaders[] = {"amx.isph", "short_vec.isph", "stdlib.isph"};
/// Where the built-in headers seem to be.
constexpr llvm::StringLiteral kBuiltInRoot = "/<weft>/";

clang::LangOptions languageOptions() {
    clang::LangOptions options;
    options.C99 = true;
    options.LineComment = true;
    options.HexFloats = true;
    options.DollarIdents = false;
    return options;
}

clang::TargetInfo *makeTargetInfo(clang::TargetOptions &options, clang::DiagnosticsEngine &engine) {
    options.Triple = kTriple;
    return clang::TargetInfo::CreateTargetInfo(engine, options);
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystemWithBuiltInHeaders(llvm::vfs::FileSystem *files) {
    auto headers = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    for (const EmbeddedFile &file : embeddedFiles())
        if (file.path.starts_with("include/"))
            headers->addFile(kBuiltInRoot + llvm::StringRef(file.path), 0, llvm::MemoryBuffer::getMemBuffer(file.text));
    // The upper layer is asked first, and an in-memory one would answer for "/".
    auto layers = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(headers);
    layers->pushOverlay(files ? files : llvm::vfs::getRealFileSystem());
    return layers;
}

struct Includes {
    llvm::SetVector<llvm::StringRef> files;
    /// Each with its spelling in the `#include`.
    llvm::DenseMap<const clang::FileEntry *, std::string> hostHeaders;
};

class IncludeRecorder : public clang::PPCallbacks {
public:
    IncludeRecorder(Includes &includes, PragmaState &pragmas, Dialect dialect)
        : includes(includes), pragmas(pragmas), dialect(dialect) {}

    void InclusionDirective(SourceLocation hash, const clang::Token & /*keyword*/, llvm::StringRef name, bool isAngled,
                            clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                            llvm::StringRef /*searchPath*/, llvm::StringRef /*relativePath*/,
                            const clang::Module * /*suggested*/, bool /*isImport*/,
                            clang::SrcMgr::CharacteristicKind /*kind*/) override {
        const bool isHostHeader = std::exchange(pragmas.hostHeader, {}).isValid();
        if (!file)
            return;
        if (isHostHeader)
            includes.hostHeaders[&file->getFileEntry()] = (isAngled ? "<" + name + ">" : "\"" + name + "\"").str();
        if (!file->getName().starts_with(kBuiltInRoot))
            includes.files.insert(llvm::sys::path::remove_leading_dotslash(file->getName()));
        else if (!llvm::is_contained(kIspcHeaders, name))
            dialect.useAddition(hash, "<" + name + ">");
    }

private:
    Includes &includes;
    PragmaState &pragmas;
    Dialect dialect;
};

} // namespace

struct Preprocessor::State {
    explicit State(Diagnostics &diagnostics)
        : diagnostics(diagnostics), sources(diagnostics.sources()),
          targetInfo(makeTargetInfo(targetOptions, diagnostics.engine())),
          headers(headerOptions, sources, diagnostics.engine(), language, targetInfo.get()),
          clang(options, diagnostics.engine(), language, sources, headers, modules) {
        options.DisablePragmaDebugCrash = true;
        clang.Initialize(*targetInfo);
        for (const unsigned warning : {clang::diag::pp_pragma_once_in_main_file, clang::diag::trigraph_ignored,
                                       clang::diag::ext_unterminated_char_or_string, clang::diag::ext_empty_character})
            diagnostics.engine().setSeverity(warning, clang::diag::Severity::Ignored, {});
    }

    void addSearchPath(llvm::StringRef path) {
        if (const auto directory = sources.getFileManager().getOptionalDirectoryRef(path))
            headers.AddSearchPath({*directory, clang::SrcMgr::C_User, /*isFramework=*/false}, /*isAngled=*/true);
    }

    void setMainFile(llvm::MemoryBufferRef file) {
        llvm::StringRef text = file.getBuffer();
        // Clang would skip a byte-order mark, but count it in the columns of the first line.
        text.consume_front("\xEF\xBB\xBF");
        if (const char *encoding = clang::SrcMgr::ContentCache::getInvalidBOM(text)) {
            diagnostics.report({}, WrongEncoding, file.getBufferIdentifier(), encoding);
            text = "";
        }
        const clang::FileEntryRef entry =
            sources.getFileManager().getVirtualFileRef(file.getBufferIdentifier(), text.size(), 0);
        sources.overrideFileContents(entry, llvm::MemoryBuffer::getMemBufferCopy(text, entry.getName()));
        sources.setMainFileID(sources.createFileID(entry, {}, clang::SrcMgr::C_User));
    }

    clang::Token lex() {
        clang::Token token;
        clang.Lex(token);
        return token;
    }

    llvm::StringRef spell(const clang::Token &token) {
        if (token.isAnnotation())
            return "#";
        llvm::SmallString<0> buffer;
        const llvm::StringRef text = clang.getSpelling(token, buffer);
        return buffer.empty() ? text : save(text);
    }

    /// For C, the name after `@` is many tokens.
    llvm::StringRef spellIntrinsic() {
        std::string name = "@";
        clang::Token token = lex();
        for (; token.isOneOf(clang::tok::period, clang::tok::numeric_constant) ||
               (!token.isAnnotation() && token.getIdentifierInfo());
             token = lex())
            name += spell(token);
        clang.EnterToken(token, /*IsReinject=*/true);
        return save(name);
    }

    llvm::StringRef save(llvm::StringRef text) {
        return llvm::StringSaver(clang.getPreprocessorAllocator()).save(text);
    }

    Diagnostics &diagnostics;
    clang::SourceManager &sources;
    clang::LangOptions language = languageOptions();
    clang::TargetOptions targetOptions;
    llvm::IntrusiveRefCntPtr<clang::TargetInfo> targetInfo;
    clang::HeaderSearchOptions headerOptions;
    clang::HeaderSearch headers;
    clang::PreprocessorOptions options;
    clang::TrivialModuleLoader modules;
    clang::Preprocessor clang;
    Dialect dialect;
    Includes includes;
    PragmaState pragmas;
    bool isAtEnd = false;
};

Preprocessor::Preprocessor(const Source &source, const Target &target, const Settings &settings,
                           Diagnostics &diagnostics)
    : state(std::make_unique<State>(diagnostics)) {
    state->sources.getFileManager().setVirtualFileSystem(fileSystemWithBuiltInHeaders(source.fileSystem));
    for (const std::string &directory : source.includeDirectories)
        state->addSearchPath(directory);
    state->addSearchPath((kBuiltInRoot + "include").str());
    state->setMainFile(source.file);
    state->clang.setPredefines(predefinedMacros(target, settings, source.definitions));
    if (!source.expandsMacros)
        state->clang.SetMacroExpansionOnlyInDirectives();
    state->dialect = Dialect(source.allowsAdditions, diagnostics);
    state->clang.addPPCallbacks(std::make_unique<IncludeRecorder>(state->includes, state->pragmas, state->dialect));
    watchTokens(state->clang, diagnostics);
}

Preprocessor::~Preprocessor() = default;

void Preprocessor::start(Library &library, SourceIndex *index) {
    if (index)
        indexMacros(state->clang, *index);
    handlePragmas(state->clang, library, state->pragmas, state->dialect, state->diagnostics);
    state->clang.EnterMainSourceFile();
}

Token Preprocessor::next() {
    if (state->isAtEnd)
        return {};
    const clang::Token raw = state->lex();
    if (const SourceLocation waiting = std::exchange(state->pragmas.hostHeader, {}); waiting.isValid())
        state->diagnostics.report(waiting, HostHeaderWithoutInclude);
    state->isAtEnd = raw.is(clang::tok::eof);
    if (state->isAtEnd)
        return {};
    if (const IgnoredWarnings ignored = std::exchange(state->pragmas.ignored, IgnoredWarnings::None);
        ignored != IgnoredWarnings::None)
        state->diagnostics.ignoreWarnings(raw.getLocation(), ignored == IgnoredWarnings::Performance);

    llvm::StringRef text = state->spell(raw);
    if (text == "@")
        text = state->spellIntrinsic();
    llvm::StringRef rest = text;
    Token token = scan(rest);
    if (token.kind == Grammar::token::END || (!rest.empty() && token.kind != Grammar::token::UNROLL_BY))
        token = {.kind = Grammar::token::YYUNDEF, .text = text};
    token.location = raw.getLocation();
    if (token.kind == '{')
        token.detail = state->pragmas.packing;
    return token;
}

void Preprocessor::print(PreprocessedOutput output, llvm::raw_ostream &out) {
    clang::PreprocessorOutputOptions options;
    options.ShowCPP = output != PreprocessedOutput::Macros;
    options.ShowMacros = output != PreprocessedOutput::Text;
    clang::DoPrintPreprocessedInput(state->clang, &out, options);
}

std::vector<std::string> Preprocessor::includedFiles() const {
    return {state->includes.files.begin(), state->includes.files.end()};
}

std::string Preprocessor::hostHeaderAround(SourceLocation location) const {
    const clang::SourceManager &sources = state->sources;
    while (location.isValid() && !state->includes.hostHeaders.empty()) {
        const clang::FileID file = sources.getFileID(sources.getExpansionLoc(location));
        if (std::string spelling = state->includes.hostHeaders.lookup(sources.getFileEntryForID(file));
            !spelling.empty())
            return spelling;
        location = sources.getIncludeLoc(file);
    }
    return "";
}

} // namespace weft::syntax
