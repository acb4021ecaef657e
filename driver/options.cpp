// The table of options in options.td, and the texts that are made from it.
#include "driver/options.h"

#include "driver/version.h"
#include "target/target.h"

#include <llvm/Config/llvm-config.h>

namespace weft {
namespace {

using namespace llvm::opt;
using namespace option;

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "driver/options.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr OptTable::Info kOptions[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO_WITH_ID_PREFIX(, __VA_ARGS__),
#include "driver/options.inc"
#undef OPTION
};

/// Build systems take the first x.y.z, after "ISPC), ", as the version of the language.
constexpr const char *kVersionLine =
    "weft (compatible with ISPC), 1.31.0 (weft " WEFT_VERSION ", LLVM " LLVM_VERSION_STRING ")";

/// One line for each instruction set.
void printTargets(llvm::raw_ostream &out) {
    llvm::StringRef previousFamily;
    out << "Targets:\n  host";
    const std::vector<std::string> names = targetNames();
    for (llvm::StringRef name : names) {
        const llvm::StringRef family = name.split('-').first;
        out << (family == previousFamily ? " " : "\n  ") << name;
        previousFamily = family;
    }
    out << "\n";
}

} // namespace

OptionTable::OptionTable() : GenericOptTable(OptionStrTable, OptionPrefixesTable, kOptions) {}

std::vector<std::string> OptionTable::spellings() const {
    std::vector<std::string> all;
    for (const Info &info : kOptions)
        if (!info.hasNoPrefix() && !(info.Flags & HelpHidden))
            all.push_back(info.getPrefixedName(OptionStrTable).str());
    return all;
}

std::vector<std::string> OptionTable::completions(llvm::StringRef word) const {
    std::vector<std::string> found;
    if (word.starts_with("--target=")) {
        const llvm::StringRef finished = word.take_front(word.find_last_of("=,") + 1);
        for (const std::string &name : targetNames())
            found.push_back(finished.str() + name);
        found.push_back(finished.str() + "host");
    } else {
        found = spellings();
    }
    llvm::erase_if(found, [&](llvm::StringRef candidate) { return !candidate.starts_with(word); });
    llvm::sort(found);
    return found;
}

std::string OptionTable::advice(llvm::StringRef written) const {
    const auto [name, value] = written.split('=');
    const std::string prefix = (name + "=").str();
    std::vector<std::string> values;
    for (const std::string &spelling : completions(prefix))
        values.push_back(spelling.substr(prefix.size()));

    if (!values.empty() && !values.front().empty()) {
        const std::string hint = suggestion(value, values);
        return hint.empty() ? "; " + prefix + " takes one of: " + llvm::join(values, ", ") : hint;
    }
    std::string nearest;
    const unsigned distance = findNearest(written, nearest, /*FlagsToInclude=*/0, /*FlagsToExclude=*/HelpHidden);
    return distance <= 2 ? "; did you mean '" + nearest + "'?" : "; --help lists the options";
}

bool OptionTable::answerQuery(const ArgList &arguments, llvm::raw_ostream &out) const {
    const Arg *query = arguments.getLastArg(Help, Version, SupportMatrix, Complete);
    if (!query)
        return false;
    switch (query->getOption().getID()) {
    case Help:
        printHelp(out, "weft [options] [@<file of options>] <source file, or - for standard input>...", kVersionLine);
        out << "\n";
        printTargets(out);
        break;
    case Version:
        out << kVersionLine << "\n";
        break;
    case SupportMatrix:
        printTargets(out);
        break;
    default:
        for (const std::string &spelling : completions(query->getValue()))
            out << spelling << "\n";
    }
    return true;
}

} // namespace weft
