// Runs the rows of the phases under LLVM's pass managers.
#include "opt/pipeline.h"

#include "builtins/calls.h"
#include "opt/analysis/access_alias.h"
#include "opt/analysis/registry.h"
#include "opt/phases.h"
#include "opt/transform/masks/passes.h"
#include "opt/transform/memory/passes.h"
#include "opt/transform/uniform/passes.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TimeProfiler.h>

namespace weft {
namespace {

WEFT_DIAGNOSTIC(CannotGenerateCode, Error, "cannot generate code for this target: {0}", std::string);
WEFT_DIAGNOSTIC(InvalidIr, Error, "internal error: the IR is invalid after '{0}': {1}", llvm::StringRef, std::string);

/// Turns LLVM's errors into weft's. Its warnings and remarks speak of IR that the user never wrote.
class LlvmMessages : public llvm::DiagnosticHandler {
public:
    explicit LlvmMessages(Diagnostics &diagnostics) : diagnostics(diagnostics) {}

    bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
        if (info.getSeverity() != llvm::DS_Error)
            return true;
        std::string text;
        llvm::raw_string_ostream out(text);
        llvm::DiagnosticPrinterRawOStream printer(out);
        info.print(printer);
        diagnostics.report(SourceLocation(), CannotGenerateCode, llvm::StringRef(text).trim().str());
        return true;
    }

private:
    Diagnostics &diagnostics;
};

/// One of weft's passes in the form that LLVM's pass managers take.
template <typename Unit> struct WeftPass : llvm::PassInfoMixin<WeftPass<Unit>> {
    using Function = bool(Unit &, llvm::AnalysisManager<Unit> &, const PassContext &);

    WeftPass(std::function<Function> function, const PassContext &context)
        : function(std::move(function)), context(&context) {}

    llvm::PreservedAnalyses run(Unit &unit, llvm::AnalysisManager<Unit> &analyses) {
        return function(unit, analyses, *context) ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
    }

    std::function<Function> function;
    const PassContext *context;
};

/// Teaches `builder` the names of weft's passes on a function or on a module.
template <typename Unit> void registerPasses(llvm::PassBuilder &builder, const PassContext &context) {
    builder.registerPipelineParsingCallback([&context](llvm::StringRef name, llvm::PassManager<Unit> &passes,
                                                       llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
        for (const NamedPass &pass : namedPasses()) {
            const auto *function = std::get_if<typename WeftPass<Unit>::Function *>(&pass.run);
            if (function && pass.name == name) {
                passes.addPass(WeftPass<Unit>(*function, context));
                return true;
            }
        }
        if constexpr (std::is_same_v<Unit, llvm::Function>) {
            if (auto print =
                    name.consume_front("print<") && name.consume_back(">") ? analysis::findPrinter(name) : nullptr) {
                passes.addPass(WeftPass<Unit>(std::move(print), context));
                return true;
            }
        }
        return false;
    });
}

/// `uniform(...)` and the like: passes that are worth their time only in the functions that a test picks.
struct ConditionalPasses : llvm::PassInfoMixin<ConditionalPasses> {
    llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses) {
        return applies(function, analyses) ? passes.run(function, analyses) : llvm::PreservedAnalyses::all();
    }

    bool (*applies)(llvm::Function &, llvm::FunctionAnalysisManager &) = nullptr;
    llvm::FunctionPassManager passes;
};

/// `elements` in the syntax that they were parsed from.
std::string spell(llvm::ArrayRef<llvm::PassBuilder::PipelineElement> elements) {
    return llvm::join(llvm::map_range(elements,
                                      [](const llvm::PassBuilder::PipelineElement &element) {
                                          return element.InnerPipeline.empty()
                                                     ? element.Name.str()
                                                     : (element.Name + "(" + spell(element.InnerPipeline) + ")").str();
                                      }),
                      ",");
}

void registerConditionalPasses(llvm::PassBuilder &builder) {
    builder.registerPipelineParsingCallback([&builder](llvm::StringRef name, llvm::FunctionPassManager &passes,
                                                       llvm::ArrayRef<llvm::PassBuilder::PipelineElement> inner) {
        ConditionalPasses group;
        group.applies = llvm::StringSwitch<decltype(group.applies)>(name)
                            .Case("uniform", transform::uniform::hasUniformLoop)
                            .Case("scalar", transform::uniform::hasScalarWork)
                            .Case("narrow", transform::masks::hasNarrowBranches)
                            .Case("channels", transform::memory::hasGuessedChannels)
                            .Case("switching", transform::uniform::hasFixedSwitch)
                            .Default(nullptr);
        if (!group.applies ||
            (!inner.empty() && llvm::errorToBool(builder.parsePassPipeline(group.passes, spell(inner)))))
            return false;
        passes.addPass(std::move(group));
        return true;
    });
}

/// Tells LLVM how wide a vector register to use, in place of the processor's own preference.
void setVectorWidth(llvm::Module &module, const Target &target) {
    const std::string bits = std::to_string(target.vectorBits());
    for (llvm::Function &function : module) {
        if (function.isDeclaration())
            continue;
        function.addFnAttr("prefer-vector-width", bits);
        function.addFnAttr("min-legal-vector-width", bits);
    }
}

/// A row on functions, in a run of such rows that each function goes through while it is in the cache.
struct FunctionRow : llvm::PassInfoMixin<FunctionRow> {
    llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses) {
        // After an error, the row that found it still looks at the other functions.
        if (number > *lastAllowed)
            return llvm::PreservedAnalyses::all();
        const llvm::TimeTraceScope scope(row, [&] { return function.getName().str(); });
        const bool hadErrors = diagnostics->hasErrors();
        llvm::PreservedAnalyses preserved = passes.run(function, analyses);
        if (!hadErrors && diagnostics->hasErrors())
            *lastAllowed = number;
        return preserved;
    }

    llvm::StringRef row;
    size_t number = 0;
    size_t *lastAllowed = nullptr;
    const Diagnostics *diagnostics = nullptr;
    llvm::FunctionPassManager passes;
};

class Runner {
public:
    Runner(llvm::Module &module, llvm::TargetMachine &machine, const PassContext &context, const Inspection &inspection)
        : module(module), context(context), inspection(inspection), builder(&machine) {
        module.getContext().setDiagnosticHandler(std::make_unique<LlvmMessages>(context.diagnostics));
        functionAnalyses.registerPass([] { return analysis::AccessAlias(); });
        functionAnalyses.registerPass([&] {
            llvm::AAManager aliases = builder.buildDefaultAAPipeline();
            aliases.registerFunctionAnalysis<analysis::AccessAlias>();
            return aliases;
        });
        analysis::registerAnalyses(functionAnalyses);
        builder.registerLoopAnalyses(loopAnalyses);
        builder.registerFunctionAnalyses(functionAnalyses);
        builder.registerCGSCCAnalyses(callGraphAnalyses);
        builder.registerModuleAnalyses(moduleAnalyses);
        builder.crossRegisterProxies(loopAnalyses, functionAnalyses, callGraphAnalyses, moduleAnalyses);
        registerPasses<llvm::Function>(builder, context);
        registerPasses<llvm::Module>(builder, context);
        registerConditionalPasses(builder);
    }

    llvm::Error run(llvm::ArrayRef<llvm::StringRef> rows, const llvm::Twine &prefix = "") {
        while (!rows.empty() && !context.diagnostics.hasErrors()) {
            const bool isInspected = inspection.printAfterEach || inspection.verifyEach;
            size_t done = runOnFunctions(isInspected ? rows.take_front() : rows);
            if (done == 0) {
                if (llvm::Error error = runOnModule(rows.front()))
                    return error;
                done = 1;
            }
            inspect((prefix + rows[done - 1]).str());
            rows = rows.drop_front(done);
        }
        return llvm::Error::success();
    }

    void inspect(llvm::StringRef row) const {
        if (inspection.printAfterEach)
            *inspection.printAfterEach << "; *** After " << row << " ***\n" << module;
        std::string faults;
        llvm::raw_string_ostream out(faults);
        if (inspection.verifyEach && llvm::verifyModule(module, &out))
            context.diagnostics.report(SourceLocation(), InvalidIr, row, faults);
    }

private:
    /// Runs as many of the first `rows` as work on functions, and returns their number.
    size_t runOnFunctions(llvm::ArrayRef<llvm::StringRef> rows) {
        llvm::FunctionPassManager together;
        size_t lastAllowed = rows.size();
        size_t count = 0;
        for (; count < rows.size(); ++count) {
            FunctionRow row;
            if (llvm::errorToBool(builder.parsePassPipeline(row.passes, rows[count].split(' ').first)))
                break;
            row.row = rows[count];
            row.number = count;
            row.lastAllowed = &lastAllowed;
            row.diagnostics = &context.diagnostics;
            together.addPass(std::move(row));
        }
        if (count != 0) {
            llvm::ModulePassManager manager;
            manager.addPass(llvm::createModuleToFunctionPassAdaptor(std::move(together), /*EagerlyInvalidate=*/true));
            manager.run(module, moduleAnalyses);
        }
        return count;
    }

    llvm::Error runOnModule(llvm::StringRef row) {
        const llvm::TimeTraceScope scope(row);
        llvm::ModulePassManager manager;
        if (llvm::Error error = builder.parsePassPipeline(manager, row.split(' ').first))
            return error;
        manager.run(module, moduleAnalyses);
        return llvm::Error::success();
    }

    llvm::Module &module;
    const PassContext &context;
    const Inspection &inspection;
    llvm::LoopAnalysisManager loopAnalyses;
    llvm::FunctionAnalysisManager functionAnalyses;
    llvm::CGSCCAnalysisManager callGraphAnalyses;
    llvm::ModuleAnalysisManager moduleAnalyses;
    llvm::PassBuilder builder;
};

} // namespace

llvm::Error runPasses(llvm::ArrayRef<llvm::StringRef> passes, llvm::Module &module, llvm::TargetMachine &machine,
                      const PassContext &context, const Inspection &inspection) {

    Runner runner(module, machine, context, inspection);
    runner.inspect("codegen");
    return runner.run(passes);
}

MachineDescription describeOptimiserMachine(const Target &target, const Settings &settings) {
    Target withoutGathers = target;
    withoutGathers.features["prefer-no-gather"] = withoutGathers.features["prefer-no-scatter"] = true;
    return describeMachine(withoutGathers, settings);
}

void optimise(llvm::Module &module, llvm::TargetMachine &machine, const PassContext &context,
              const Inspection &inspection) {
    const llvm::TimeTraceScope scope("Optimise");
    setVectorWidth(module, context.target);
    Runner runner(module, machine, context, inspection);
    runner.inspect("codegen");
    llvm::SmallVector<Family> lowered;
    for (const Phase &phase : phases()) {
        llvm::cantFail(runner.run(rowsFor(phase, context.settings), phase.name + "/"));
        if (context.diagnostics.hasErrors())
            return;
        llvm::append_range(lowered, phase.lowers);
        for (const llvm::Function &function : module)
            if (const std::optional<Builtin> builtin = builtinOf(&function);
                builtin && llvm::is_contained(lowered, infoOf(*builtin).family) && !function.use_empty())
                context.diagnostics.report(SourceLocation(), InvalidIr, phase.name,
                                           (function.getName() + " is still called").str());
    }
}

} // namespace weft
