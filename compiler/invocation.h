// What one compilation is asked to do.
#pragma once

#include "codegen/header.h"
#include "diagnostics/diagnostics.h"
#include "frontend/frontend.h"
#include "opt/pipeline.h"
#include "target/settings.h"
#include "target/target.h"

#include <llvm/ADT/SmallString.h>

namespace weft {

/// The path that stands for standard input or standard output.
constexpr llvm::StringLiteral kStandardStream = "-";

enum class OutputKind : std::uint8_t { Object, Assembly, Bitcode, Ir, UnoptimisedIr, Preprocessed };

/// An output whose path is empty is not wanted.
struct Invocation {
    /// The source files, of which there is at least one.
    std::vector<std::string> inputs;
    /// The text of files, by path, that is used in place of what the disk has. They may be sources or included files.
    llvm::StringMap<std::string> filesInMemory;
    std::vector<std::string> includeDirectories;
    std::vector<std::string> definitions;
    bool expandsMacros = true;
    bool allowsAdditions = true;

    /// In the order of `Isa`.
    std::vector<Target> targets;
    Settings settings;
    DiagnosticOptions diagnostics;
    Inspection inspection;
    bool instrument = false;
    bool largeCodeModel = false;
    bool intelSyntax = false;

    OutputKind outputKind = OutputKind::Object;
    PreprocessedOutput preprocessedOutput = PreprocessedOutput::Text;
    std::string output;
    std::string header;
    HeaderOptions headerOptions;
    std::string makeRule;
    std::string makeRuleTarget;
    std::string dependencyList;
    std::string timeTrace;
    /// In microseconds.
    unsigned timeTraceGranularity = 100;
};

struct OutputFile {
    std::string path;
    llvm::SmallString<0> contents;
};

} // namespace weft
