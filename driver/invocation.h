// What one command line asks for.
#pragma once

#include "codegen/header.h"
#include "diagnostics/diagnostics.h"
#include "driver/options.h"
#include "frontend/frontend.h"
#include "opt/pipeline.h"
#include "target/settings.h"
#include "target/target.h"

namespace weft {

/// The path that stands for standard input or standard output.
constexpr llvm::StringLiteral kStandardStream = "-";

enum class OutputKind : std::uint8_t { Object, Assembly, Bitcode, Ir, UnoptimisedIr, Preprocessed };

/// An output whose path is empty is not wanted.
struct Invocation {
    /// The source files, of which there is at least one.
    std::vector<std::string> inputs;
    std::vector<std::string> includeDirectories;
    std::vector<std::string> definitions;
    bool expandsMacros = true;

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

/// The options that say how messages look, which are needed before the others can be checked.
DiagnosticOptions readDiagnosticOptions(const llvm::opt::ArgList &arguments);

/// Nothing if `diagnostics` has errors by the end.
std::optional<Invocation> readInvocation(const OptionTable &table, const llvm::opt::ArgList &arguments,
                                         Diagnostics &diagnostics);

} // namespace weft
