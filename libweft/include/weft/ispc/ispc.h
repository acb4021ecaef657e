// The C++ interface that ISPC's guide gives for libispc, on libweft. New programs should use weft.h.
#pragma once

#include "../../weft.h"

#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace ispc {

namespace detail {

inline std::vector<const char *> pointersTo(const std::vector<std::string> &words) {
    std::vector<const char *> pointers;
    pointers.reserve(words.size());
    for (const std::string &word : words)
        pointers.push_back(word.c_str());
    return pointers;
}

/// As for main(), the first word is the program's name.
inline std::vector<std::string> argumentsOf(int argc, char *argv[]) {
    return argc > 1 ? std::vector<std::string>(argv + 1, argv + argc) : std::vector<std::string>();
}

} // namespace detail

/// libweft has no global state to set up or to release.
inline bool Initialize() {
    return true;
}

inline void Shutdown() {}

/// Returns 0 on success.
inline int CompileFromArgs(const std::vector<std::string> &args) {
    return weft_run(detail::pointersTo(args).data(), args.size()) ? 0 : 1;
}

inline int CompileFromCArgs(int argc, char *argv[]) {
    return CompileFromArgs(detail::argumentsOf(argc, argv));
}

class ISPCEngine {
public:
    /// Null if the options are not valid.
    static std::unique_ptr<ISPCEngine> CreateFromArgs(const std::vector<std::string> &args) {
        if (!weft_check_options(detail::pointersTo(args).data(), args.size()))
            return nullptr;
        return std::unique_ptr<ISPCEngine>(new ISPCEngine(args));
    }

    static std::unique_ptr<ISPCEngine> CreateFromCArgs(int argc, char *argv[]) {
        return CreateFromArgs(detail::argumentsOf(argc, argv));
    }

    int Execute() { return CompileFromArgs(arguments); }

    /// Returns 0 on success. The file may use what earlier files define.
    int CompileFromFileToJit(const std::string &filename) {
        std::vector<const char *> options;
        for (const std::string &argument : arguments)
            if (argument != filename)
                options.push_back(argument.c_str());
        std::vector<weft_symbol> symbols;
        symbols.reserve(runtime.size());
        for (const auto &function : runtime)
            symbols.push_back({function.first.c_str(), function.second});
        for (const Program &earlier : programs)
            symbols.insert(symbols.end(), earlier->symbols, earlier->symbols + earlier->symbol_count);

        const weft_file source = {filename.c_str(), nullptr};
        const weft_input input = {&source,       1, nullptr, 0, options.data(), options.size(), symbols.data(),
                                  symbols.size()};
        Program program(weft_load(&input), weft_free);
        std::fputs(program->log, stderr);
        if (!program->succeeded)
            return 1;
        programs.insert(programs.begin(), std::move(program));
        return 0;
    }

    /// Null if no file defines it.
    void *GetJitFunction(const std::string &name) const {
        for (const Program &program : programs)
            if (void *address = weft_lookup(program.get(), name.c_str()))
                return address;
        return nullptr;
    }

    /// It holds for the files that are compiled afterwards.
    bool SetJitRuntimeFunction(const std::string &name, void *function) {
        if (name.empty() || !function)
            return false;
        runtime[name] = function;
        return true;
    }

    void ClearJitRuntimeFunction(const std::string &name) { runtime.erase(name); }
    void ClearJitRuntimeFunctions() { runtime.clear(); }
    void ClearJitCode() { programs.clear(); }

private:
    using Program = std::unique_ptr<const weft_program, void (*)(const weft_program *)>;

    explicit ISPCEngine(std::vector<std::string> arguments) : arguments(std::move(arguments)) {}

    std::vector<std::string> arguments;
    std::map<std::string, void *> runtime;
    /// The latest first.
    std::vector<Program> programs;
};

} // namespace ispc
