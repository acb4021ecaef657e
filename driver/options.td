// weft's options. The parser, --help, the man page, completion and the suggestions all come from this table.
include "llvm/Option/OptParser.td"

class Long<string name, string help> : Flag<["--"], name>, HelpText<help>;
class Short<string name, string help> : Flag<["-"], name>, HelpText<help>;
class Valued<string name, string value, string help> : Joined<["--"], name # "=">, MetaVarName<value>, HelpText<help>;
class Path<string name, string help> : Separate<["-"], name>, MetaVarName<"<file>">, HelpText<help>;
class Heading<string title> : OptionGroup<title>, HelpText<title>;

def GeneralGroup : Heading<"General">;
let Group = GeneralGroup in {
def Help : Long<"help", "Print this text">;
def Version : Long<"version", "Print the version">;
def SupportMatrix : Long<"support-matrix", "Print the names of the targets">;
def Complete : Valued<"complete", "<word>", "Print the options that begin with <word>, for a shell">;
def LanguageServer : Long<"lsp", "Run as a language server for editors, with the other options as defaults">;
def TimeTrace : Long<"time-trace", "Write a Chrome trace of the compiler's stages to <output>.json">;
def TimeTraceFile : Valued<"time-trace", "<file>", "Write that trace to <file>">;
def TimeTraceGranularity : Valued<"time-trace-granularity", "<n>", "Leave out of it what takes under <n> microseconds">;
}
def : Flag<["-"], "v">, Alias<Version>;

def OutputGroup : Heading<"Output">;
let Group = OutputGroup in {
def Output : Path<"o", "Write the output to <file>, or to standard output for '-'">;
def Header : Path<"h", "Write a C and C++ header to <file>">;
def NoPragmaOnce : Long<"no-pragma-once", "Leave '#pragma once' out of the header">;
def EmitObject : Long<"emit-obj", "Output an object file (the default)">;
def EmitAssembly : Long<"emit-asm", "Output assembly">;
def EmitBitcode : Long<"emit-llvm", "Output LLVM bitcode">;
def EmitIr : Long<"emit-llvm-text", "Output LLVM IR as text">;
def AttSyntax : Long<"x86-asm-syntax=att", "Write assembly in AT&T syntax (the default)">;
def IntelSyntax : Long<"x86-asm-syntax=intel", "Write assembly in Intel syntax">;
def MakeRule : Short<"M", "Print a Make rule that lists the included files">;
def MakeRuleFile : Path<"MF", "Write that rule to <file>">;
def MakeRuleTarget : Path<"MT", "Make <file> that rule's target">;
def DependencyList : Path<"MMM", "Write the sources and the included files to <file>, one on each line">;
}
def : Joined<["--"], "outfile=">, Alias<Output>;
def : Joined<["--"], "header-outfile=">, Alias<Header>;

def SourceGroup : Heading<"Source">;
let Group = SourceGroup in {
def Define : JoinedOrSeparate<["-"], "D">, MetaVarName<"<name>[=<value>]">, HelpText<"Define a macro">;
def Include : JoinedOrSeparate<["-"], "I">, MetaVarName<"<folder>">,
    HelpText<"Search <folder>, or each of a:b:c, for included files">;
def Preprocess : Short<"E", "Only preprocess">;
def KeepMacros : Short<"dD", "Only preprocess, and print the macro definitions too">;
def OnlyMacros : Short<"dM", "Only preprocess, and print only the macro definitions">;
def NoMacros : Long<"nocpp", "Expand no macros, for a source that is preprocessed already">;
def WeftLanguage : Long<"std=weft", "Accept ISPC's language and weft's additions to it (the default)">;
def IspcLanguage : Long<"std=ispc-1.31", "Refuse those additions, for sources that must also build with ISPC">;
def NoStandardLibrary : Long<"nostdlib", "Leave out the standard library">;
def LlvmIntrinsics : Long<"enable-llvm-intrinsics", "Allow calls to @llvm.* intrinsics">;
def WrapSignedInt : Long<"wrap-signed-int", "Make signed overflow wrap">;
def NoWrapSignedInt : Long<"no-wrap-signed-int", "Assume that signed arithmetic does not overflow (the default)">;
def InternalExports : Long<"internal-export-functions", "Let ISPC code call 'export' functions (the default)">;
def NoInternalExports : Long<"no-internal-export-functions", "Compile 'export' functions only for C">;
}

def TargetGroup : Heading<"Target">;
let Group = TargetGroup in {
def Targets : Valued<"target", "<name>,...", "Compile for these targets; several get a dispatcher (default: this CPU's best)">;
def Cpu : Valued<"cpu", "<name>", "Use the instructions and tuning of this processor">;
def Tune : Valued<"tune", "<name>", "Tune for this processor or family, with no change to the instructions that may be used">;
def CpuFeatures : Valued<"cpu-features", "<+a,-b>", "Turn LLVM's features on and off">;
def Architecture : Valued<"arch", "{x86-64}", "The architecture">;
def TargetOs : Valued<"target-os", "{linux}", "The operating system">;
def AmxAuto : Long<"amx=auto", "Use the tile instructions that the target has, and vectors for the rest (the default)">;
def AmxNative : Long<"amx=native", "Refuse tile operations that the target lacks">;
def AmxVector : Long<"amx=vector", "Never use tile instructions">;
}
def : Separate<["--"], "target">, Alias<Targets>;
def : Joined<["--"], "device=">, Alias<Cpu>;

def OptimisationGroup : Heading<"Optimisation">;
let Group = OptimisationGroup in {
def O0 : Short<"O0", "Do not optimise">;
def O1 : Short<"O1", "Optimise for size">;
def O2 : Short<"O2", "Optimise for speed (the default)">;
def O3 : Short<"O3", "Optimise for speed">;
def Addressing32 : Long<"addressing=32", "Compute the offsets of gathers and scatters in 32 bits, for arrays below 2 GiB">;
def Addressing64 : Long<"addressing=64", "Give size_t and sizeof 64 bits">;
def MathDefault : Long<"math-lib=default", "Use accurate vector maths (the default)">;
def MathFast : Long<"math-lib=fast", "Use faster, less accurate vector maths">;
def MathSystem : Long<"math-lib=system", "Call the C library's maths for each lane">;
def FastMathLegacy : Long<"opt=fast-math", "Multiply by the reciprocal of a constant or repeated divisor">;
def FastMathBalanced : Long<"opt=fast-math:balanced", "Reorder floating-point arithmetic, and ignore the sign of zero">;
def FastMathAggressive : Long<"opt=fast-math:aggressive", "Also assume that there is no NaN or infinity">;
def Reproducible : Long<"opt=reproducible", "Give the same bits on every target, processor and optimisation level">;
def DisableAssertions : Long<"opt=disable-assertions", "Leave out assertions">;
def DisableFma : Long<"opt=disable-fma", "Do not fuse multiplications and additions">;
def DisableGathers : Long<"opt=disable-gathers", "Do not use gather instructions">;
def DisableScatters : Long<"opt=disable-scatters", "Do not use scatter instructions">;
def DisableUnrolling : Long<"opt=disable-loop-unroll", "Do not unroll loops">;
def DisableZmm : Long<"opt=disable-zmm", "Prefer 256-bit registers on AVX-512">;
def DisableApx : Long<"opt=disable-apx", "Do not use APX">;
def DisableApxParts : Valued<"opt=disable-apx", "<part>,...", "Do not use these parts of APX">;
def FastMaskedLoads : Long<"opt=fast-masked-vload", "Permit loads past the end of an array, where that is quicker">;
def ForceAlignedMemory : Long<"opt=force-aligned-memory", "Promise that vector loads and stores are aligned">;
def ResetFtzDaz : Long<"opt=reset-ftz-daz", "Flush denormals to zero while an exported function runs">;
}
def : Flag<["-"], "O">, Alias<O2>;
def : Flag<["--"], "opt=fast-math:legacy">, Alias<FastMathLegacy>;

def CodeGroup : Heading<"Code">;
let Group = CodeGroup in {
def SmallPic : Long<"pic", "Make position-independent code (the default)">;
def BigPic : Long<"PIC", "The same, with no limit on the global offset table">;
def SmallCodeModel : Long<"mcmodel=small", "Assume that code and data fit in 2 GiB (the default)">;
def LargeCodeModel : Long<"mcmodel=large", "Assume nothing of their size">;
def ForceAlignment : Valued<"force-alignment", "<n>", "Align globals and the results of 'new' to <n> bytes">;
def FunctionSections : Short<"ffunction-sections", "Put each function in a section of its own">;
def NoFunctionSections : Short<"fno-function-sections", "Put all functions in one section (the default)">;
def ProtectNone : Long<"stack-protector=none", "Guard no stack frames (the default)">;
def ProtectOn : Long<"stack-protector=on", "Guard frames that hold large arrays">;
def ProtectStrong : Long<"stack-protector=strong", "Guard frames that hold any array, or whose address is taken">;
def ProtectAll : Long<"stack-protector=all", "Guard every frame">;
def Float16Conversions : Long<"include-float16-conversions", "Need no library for float16 conversions (always so)">;
def NoVectorcall : Long<"no-vectorcall", "Use the System V calling convention (always so)">;
}
def : Flag<["--"], "stack-protector">, Alias<ProtectOn>;

def DebuggingGroup : Heading<"Debugging">;
let Group = DebuggingGroup in {
def DebugInfo : Short<"g", "Write debug information">;
def DwarfVersion : Valued<"dwarf-version", "<2-5>", "Write it in this version of DWARF (default: 5)">;
def KeepFramePointer : Long<"no-omit-frame-pointer", "Keep the frame pointer">;
def Instrument : Long<"instrument", "Report the active lanes to the application's ISPCInstrument()">;
def SanitizeAddress : Long<"sanitize=address", "Check each active lane's accesses with AddressSanitizer">;
}

def MessagesGroup : Heading<"Messages">;
let Group = MessagesGroup in {
def WarningsAreErrors : Long<"werror", "Treat warnings as errors">;
def NoWarnings : Long<"woff", "Give no warnings">;
def NoPerformanceWarnings : Long<"wno-perf", "Give no warnings about performance">;
def Quiet : Long<"quiet", "Print no messages, not even errors">;
def Remarks : Long<"remarks", "List what the optimiser did, by source line">;
def ErrorLimit : Valued<"error-limit", "<n>", "Stop after <n> errors (default: 100; 0 for no limit)">;
def NoWrap : Long<"nowrap", "Keep each message on one line (always so)">;
def Colour : Long<"colored-output", "Use colour even when not on a terminal">;
}

def DevelopmentGroup : Heading<"Working on weft">;
let Group = DevelopmentGroup in {
def EmitUnoptimisedIr : Long<"emit-unoptimised-ir", "Output the IR as it is before any pass">;
def PrintAfterEach : Long<"print-after-each", "Print the IR to standard error after each pass">;
def VerifyEach : Long<"verify-each", "Run LLVM's verifier after each pass">;
}

// ISPC's options that weft refuses, each with what to do instead. Anything may follow the name.
def UnsupportedGroup : OptionGroup<"Unsupported">;
class Refused<string name, string advice>
    : Joined<["--"], name>, Group<UnsupportedGroup>, Flags<[HelpHidden]>, HelpText<advice>;

foreach name = ["dev-stub", "host-stub", "emit-spirv", "emit-zebin", "xe-", "vc-options", "opt=emit-xe", "opt=disable-xe",
                "opt=enable-xe"] in
    def : Refused<name, "weft compiles for x86-64 CPUs, not GPUs">;
foreach name = ["dllexport", "vectorcall", "darwin-version-min"] in
    def : Refused<name, "weft compiles for Linux only">;
foreach name = ["help-dev", "ast-dump", "binary-type", "debug", "discard-value-names", "no-discard-value-names",
                "dump-file", "gen-stdlib", "check-bitcode-libs", "off-phase", "print-target", "time-trace-pm", "yydebug",
                "opt=enable-ldst-vectorizer", "opt=enable-slp-vectorizer", "opt=disable-all-on-optimizations",
                "opt=disable-blend", "opt=disable-coalescing", "opt=disable-coherent-control-flow",
                "opt=disable-gather-scatter-", "opt=disable-handle-pseudo-memory-ops", "opt=disable-uniform-"] in
    def : Refused<name, "it controls the insides of ISPC's own compiler">;
foreach name = ["profile-sample-use", "sample-profiling-debug-info"] in
    def : Refused<name, "to profile a kernel, compile it with -g and use a sampling profiler">;
def : Refused<"math-lib=svml", "the default library is vectorised already">;
def : Refused<"nanobind-wrapper", "weft's Python package calls the source with no wrapper">;
def : Refused<"ignore-preprocessor-errors", "a preprocessor error always stops weft">;
