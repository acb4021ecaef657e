// From a source file to a typed tree.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/tree/program.h"
#include "frontend/tree/source_index.h"
#include "target/settings.h"
#include "target/target.h"

#include <llvm/Support/MemoryBufferRef.h>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace weft {

struct Source {
    /// The main file's text, and its path as the user gave it. It outlives the compilation.
    llvm::MemoryBufferRef file;
    std::vector<std::string> includeDirectories;
    /// As after `-D`: "NAME" or "NAME=value".
    std::vector<std::string> definitions;
    bool expandsMacros = true;
    /// Where included files are read from; null for the disk.
    llvm::vfs::FileSystem *fileSystem = nullptr;
    /// False under `--std=ispc-1.31`.
    bool allowsAdditions = true;
};

struct Analysis {
    /// From analyse(), null if there were errors.
    std::unique_ptr<Program> program;
    /// The files that were included, each once and in order, without the built-in headers.
    std::vector<std::string> includedFiles;
};

/// Preprocesses, parses and checks.
Analysis analyse(const Source &source, const Target &target, const Settings &settings, Diagnostics &diagnostics);

/// The same for an editor. It checks what is left after syntax errors, fills `index`, and always gives a program, which
/// must not go to codegen.
Analysis analyseForEditor(const Source &source, const Target &target, const Settings &settings,
                          Diagnostics &diagnostics, SourceIndex &index);

enum class PreprocessedOutput : std::uint8_t { Text, TextAndMacros, Macros };

/// Only preprocesses, as for `-E`, `-dD` and `-dM`. Returns the included files.
std::vector<std::string> preprocess(const Source &source, const Target &target, const Settings &settings,
                                    PreprocessedOutput output, llvm::raw_ostream &out, Diagnostics &diagnostics);

} // namespace weft
