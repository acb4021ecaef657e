// The functions of weft.h.
#include "compiler/threads.h"
#include "driver/command.h"
#include "driver/invocation.h"
#include "driver/version.h"
#include "libweft/program.h"

namespace {

using namespace weft;
using namespace weft::library;

/// The library has its own copy of LLVM and of the C++ library, so this changes nothing for the application.
[[gnu::constructor]] void installHandlers() {
    surviveFatalErrors();
}

const weft_program *buildSafely(const weft_input *input, Goal goal) {
    std::unique_ptr<OwnedProgram> program;
    if (const std::optional<Message> failure = runOnThreads(1, [&] { program = build(*input, goal); }))
        program = failedProgram(*failure);
    return program.release();
}

} // namespace

/// The linker sends the library's static destructors here. As the process exits, another thread may be compiling, and
/// the application's own destructors may yet call weft_free.
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void *), void * /*object*/, void * /*library*/) {
    return 0;
}

const weft_program *weft_compile(const weft_input *input) {
    return buildSafely(input, Goal::Compile);
}

const weft_program *weft_load(const weft_input *input) {
    return buildSafely(input, Goal::Load);
}

void *weft_lookup(const weft_program *program, const char *name) {
    const llvm::ArrayRef sorted(program->symbols, program->symbol_count);
    const weft_symbol *found =
        llvm::partition_point(sorted, [&](const weft_symbol &symbol) { return std::strcmp(symbol.name, name) < 0; });
    return found != sorted.end() && std::strcmp(found->name, name) == 0 ? found->address : nullptr;
}

void weft_free(const weft_program *program) {
    delete static_cast<const OwnedProgram *>(program);
}

bool weft_run(const char *const *arguments, size_t count) {
    return runCommand({arguments, count}, /*ownsProcess=*/false);
}

bool weft_check_options(const char *const *arguments, size_t count) {
    const ParsedWords words({arguments, count});
    std::vector<std::string> standIn;
    if (!words.arguments.hasArg(option::INPUT))
        standIn.emplace_back("source.ispc");
    Diagnostics diagnostics({}, llvm::errs());
    return readOptions({arguments, count}, standIn, diagnostics).has_value();
}

const char *weft_version(void) {
    return WEFT_VERSION;
}
