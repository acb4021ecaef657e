// One compilation, from sources on disk or in memory to messages and the contents of every output. It writes no file,
// has no effect on other compilations, and frees its memory when it is destroyed.
#pragma once

#include "codegen/link/resolution.h"
#include "compiler/invocation.h"
#include "compiler/machine_cache.h"
#include "diagnostics/message.h"

namespace weft {

/// Each gives: the typed trees; width-generic IR; lowered IR, with the optimiser's messages; the output's bytes.
enum class Stage : std::uint8_t { Check, Generate, Optimise, Emit };

/// The compilation for one target. The stages fill it from the top down.
struct Variant {
    Variant(const Invocation &invocation, const Target &target);

    const Target &target;
    Settings settings;
    llvm::raw_null_ostream discarded;
    /// One for all the source files, since the optimiser mixes their code. Its source manager has the trees' locations.
    Diagnostics diagnostics;
    /// Of the files that follow one with errors, or of a thread of the back end that was stopped.
    std::vector<Message> laterMessages;
    /// One of each for each source file, up to the first with errors.
    std::vector<Analysis> analyses;
    std::vector<TranslationUnit> units;
    Resolution resolution;
    llvm::LLVMContext context;
    std::unique_ptr<llvm::TargetMachine> machine;
    std::unique_ptr<llvm::Module> module;
    llvm::SmallString<0> output;
};

/// The stages run on threads of its own, so the caller needs no large stack.
class Compilation {
public:
    /// Reads the source files. A program that compiles often saves time by giving all its compilations one cache.
    explicit Compilation(Invocation invocation,
                         std::shared_ptr<MachineCache> machines = std::make_shared<MachineCache>());
    ~Compilation();

    /// Runs the stages that the invocation's outputs need, and makes those. Call it once. Returns whether there have
    /// been no errors.
    bool run();
    /// Runs the stages up to `last` that have not run yet, and makes no outputs. Returns the same.
    bool runThrough(Stage last);

    /// Each once, however many targets give it.
    llvm::ArrayRef<Message> messages() const;
    /// Those of `-o`, then the headers, then the lists of dependencies. None if there were errors.
    llvm::ArrayRef<OutputFile> outputs() const;
    /// The source files, but for standard input, and then the files that they include.
    std::vector<std::string> filesRead() const;
    /// For the invocation's target of that index. Null after a failure of `runOnThreads`, which is the last message.
    Variant *variant(size_t index = 0) const;

private:
    struct State;
    std::unique_ptr<State> state;
};

} // namespace weft
