// The two forms in which a build system learns which files were read.
#include "compiler/dependencies.h"

#include <clang/Basic/MakeSupport.h>

namespace weft {
namespace {

WEFT_DIAGNOSTIC(LineBreakInDependency, Error, "a list of dependencies cannot name '{0}', which has a line break in it",
                llvm::StringRef);

llvm::SmallString<0> makeRule(llvm::StringRef target, llvm::ArrayRef<std::string> inputs) {
    llvm::SmallString<0> rule;
    clang::quoteMakeTarget(target, rule);
    rule += ":";
    for (const std::string &input : inputs) {
        rule += &input == inputs.begin() ? " " : " \\\n ";
        clang::quoteMakeTarget(input, rule);
    }
    rule += "\n";
    return rule;
}

llvm::SmallString<0> plainList(llvm::ArrayRef<std::string> inputs) {
    llvm::SmallString<0> list;
    for (const std::string &input : inputs)
        list.append({input, "\n"});
    return list;
}

} // namespace

std::vector<OutputFile> describeDependencies(const Invocation &invocation, llvm::ArrayRef<std::string> inputs,
                                             Diagnostics &diagnostics) {
    std::vector<OutputFile> files;
    const auto checkName = [&](llvm::StringRef name) {
        if (name.contains('\n'))
            diagnostics.report({}, LineBreakInDependency, name);
    };
    if (!invocation.makeRule.empty()) {
        checkName(invocation.makeRuleTarget);
        files.push_back({invocation.makeRule, makeRule(invocation.makeRuleTarget, inputs)});
    }
    if (!invocation.dependencyList.empty())
        files.push_back({invocation.dependencyList, plainList(inputs)});
    if (!files.empty())
        llvm::for_each(inputs, checkName);
    return files;
}

} // namespace weft
