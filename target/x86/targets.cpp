// The table of targets, and how a name, a processor and a list of features become a Target.
#include "target/target.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

namespace weft {
namespace {

using llvm::StringLiteral;
using llvm::StringRef;
using Features = llvm::StringMap<bool>;

constexpr StringLiteral kSse4Shapes = "i32x4,i32x8,i16x8,i8x16";
constexpr StringLiteral kAvx512Shapes = "x16,x4,x8,x32,x64";

/// The parts of AVX-512 that the passes take for granted wherever there is any.
constexpr StringLiteral kAvx512Core = "avx512vl,avx512bw,avx512dq,avx512cd";

constexpr InstructionSet kInstructionSets[] = {
    {Isa::Sse2, "sse2", "sse2", "x86-64", "sse2", "i32x4,i32x8"},
    {Isa::Sse41, "sse4.1", "sse4", "penryn", "sse4.1", kSse4Shapes},
    {Isa::Sse42, "sse4.2", "sse4", "nehalem", "sse4.2,popcnt", kSse4Shapes},
    {Isa::Avx, "avx1", "avx", "sandybridge", "avx", "i32x8,i32x4,i32x16,i64x4"},
    {Isa::Avx2, "avx2", "avx2", "haswell", "avx2,fma,f16c,bmi2", "i32x8,i32x4,i32x16,i64x4,i16x16,i8x32"},
    {Isa::Avx2Vnni, "avx2vnni", "avx2vnni", "alderlake", "avx2,avxvnni", "i32x8,i32x4,i32x16"},
    {Isa::Avx512Skx, "avx512skx", "avx512skx", "skylake-avx512", kAvx512Core, kAvx512Shapes},
    {Isa::Avx512Icl, "avx512icl", "avx512icl", "icelake-client", "avx512vnni,avx512vbmi2,avx512bitalg", kAvx512Shapes},
    {Isa::Avx512Spr, "avx512spr", "avx512spr", "sapphirerapids", "avx512fp16,amx-int8,amx-bf16", kAvx512Shapes},
    {Isa::Avx512Gnr, "avx512gnr", "avx512gnr", "graniterapids", "avx512fp16,amx-fp16", kAvx512Shapes},
    {Isa::Avx102Nvl, "avx10.2nvl", "avx10_2nvl", "novalake", "avx10.2", kAvx512Shapes},
    {Isa::Avx102Dmr, "avx10.2dmr", "avx10_2dmr", "diamondrapids", "avx10.2,amx-fp16", kAvx512Shapes},
};

/// A generic target fixes only the gang. Its instructions are those of the processor that is named with it.
constexpr StringLiteral kGeneric = "generic";
constexpr StringLiteral kGenericShapes =
    "i32x4,i32x8,i32x16,i64x4,i16x8,i16x16,i8x16,i8x32,i1x4,i1x8,i1x16,i1x32,i1x64";

struct Alias {
    StringLiteral name;
    StringLiteral meaning;
};

constexpr Alias kTargetAliases[] = {
    {"sse2", "sse2-i32x4"},
    {"sse2-x2", "sse2-i32x8"},
    {"sse4", "sse4.2-i32x4"},
    {"sse4-x2", "sse4.2-i32x8"},
    {"sse4-i32x4", "sse4.2-i32x4"},
    {"sse4-i32x8", "sse4.2-i32x8"},
    {"sse4-i16x8", "sse4.2-i16x8"},
    {"sse4-i8x16", "sse4.2-i8x16"},
    {"avx", "avx1-i32x8"},
    {"avx1", "avx1-i32x8"},
    {"avx-x2", "avx1-i32x16"},
    {"avx1-x2", "avx1-i32x16"},
    {"avx-i64x4", "avx1-i64x4"},
    {"avx2", "avx2-i32x8"},
    {"avx2-x2", "avx2-i32x16"},
    {"avx512skx-i32x4", "avx512skx-x4"},
    {"avx512skx-i32x8", "avx512skx-x8"},
    {"avx512skx-i32x16", "avx512skx-x16"},
    {"avx512skx-i16x32", "avx512skx-x32"},
    {"avx512skx-i8x64", "avx512skx-x64"},
};

/// The short names that ISPC has and LLVM lacks.
constexpr Alias kCpuAliases[] = {
    {"ps4", "btver2"},    {"ps5", "znver2"},    {"icl", "icelake-client"}, {"icx", "icelake-server"},
    {"tgl", "tigerlake"}, {"adl", "alderlake"}, {"mtl", "meteorlake"},     {"spr", "sapphirerapids"},
    {"arl", "arrowlake"}, {"lnl", "lunarlake"}, {"gnr", "graniterapids"},  {"dmr", "diamondrapids"},
    {"nvl", "novalake"},
};

/// How the names of ISPC's targets for other kinds of processor begin.
constexpr Alias kForeignTargets[] = {
    {"neon", "ARM"},         {"xe", "a GPU"},   {"gen9", "a GPU"},
    {"wasm", "WebAssembly"}, {"rvv", "RISC-V"}, {"avx512knl", "Xeon Phi"},
};

constexpr StringLiteral kParserFeatures[] = {
#define X86_FEATURE(Name, spelling) spelling,
#include <llvm/TargetParser/X86TargetParser.def>
};

/// Names in LLVM's list that its back end does not take, and those that x86-64 code cannot do without.
constexpr StringLiteral kUnusableFeatures[] = {"LM", "apxf", "evex512", "avx5124vnniw", "avx5124fmaps"};
constexpr StringLiteral kBaselineFeatures[] = {"64bit", "cmov", "sse", "sse2"};

llvm::Error failure(const llvm::Twine &message) {
    return llvm::createStringError(message);
}

StringRef resolve(llvm::ArrayRef<Alias> aliases, StringRef name) {
    const auto *alias = llvm::find_if(aliases, [&](const Alias &row) { return row.name == name; });
    return alias == aliases.end() ? name : StringRef(alias->meaning);
}

bool hasAll(const Features &features, StringRef list) {
    return llvm::all_of(llvm::split(list, ','), [&](StringRef feature) { return features.lookup(feature); });
}

const InstructionSet &bestInstructionSet(const Features &features) {
    for (const InstructionSet &set : llvm::reverse(kInstructionSets))
        if (hasAll(features, set.keyFeatures))
            return set;
    return kInstructionSets[0];
}

void setFeature(Features &features, StringRef feature, bool isOn) {
    features[feature] = isOn;
    llvm::X86::updateImpliedFeatures(feature, isOn, features);
}

/// Xeon Phi has only the foundation of AVX-512, and so counts as a processor with AVX2.
Features withoutPartialAvx512(Features features) {
    if (features.lookup("avx512f") && !hasAll(features, kAvx512Core))
        setFeature(features, "avx512f", false);
    return features;
}

Features hostFeatures() {
    return withoutPartialAvx512(llvm::sys::getHostCPUFeatures());
}

Features featuresOf(StringRef cpu) {
    // LLVM leaves SSE2 out of its answer.
    llvm::SmallVector<StringRef> names = {"sse2"};
    llvm::X86::getFeaturesForCPU(cpu, names);
    Features features;
    for (StringRef name : names)
        setFeature(features, name, true);
    return withoutPartialAvx512(std::move(features));
}

llvm::Error checkCpu(StringRef cpu) {
    llvm::SmallVector<StringRef> known;
    llvm::X86::fillValidCPUArchList(known, /*Only64Bit=*/true);
    if (llvm::is_contained(known, cpu))
        return llvm::Error::success();
    return failure("'" + cpu + "' is not an x86-64 processor that weft knows" +
                   suggestion(cpu, std::vector<std::string>(known.begin(), known.end())));
}

llvm::Error changeFeatures(Features &features, StringRef changes) {
    llvm::SmallVector<StringRef> list;
    changes.split(list, ',', -1, /*KeepEmpty=*/false);
    for (StringRef feature : list) {
        const bool isOn = feature.consume_front("+");
        if (!isOn && !feature.consume_front("-"))
            return failure("the CPU feature '" + feature + "' needs a '+' or a '-' before it");
        std::vector<std::string> known;
        for (StringRef name : kParserFeatures)
            if (!llvm::is_contained(kUnusableFeatures, name))
                known.emplace_back(name);
        if (!llvm::is_contained(known, feature))
            return failure("unknown CPU feature '" + feature + "'" + suggestion(feature, known));
        if (!isOn && llvm::is_contained(kBaselineFeatures, feature))
            return failure("the CPU feature '" + feature + "' is part of x86-64 and cannot be turned off");
        setFeature(features, feature, isOn);
    }
    return llvm::Error::success();
}

/// Refuses changes to the features that leave a part of AVX-512's core, or take it from a target that is built on it.
llvm::Error checkAvx512(const Target &target) {
    std::vector<std::string> missing;
    for (StringRef feature : llvm::split(kAvx512Core, ','))
        if (!target.has(feature))
            missing.push_back(("+" + feature).str());
    if (missing.empty())
        return llvm::Error::success();
    if (target.isa >= Isa::Avx512Skx)
        return failure("--cpu-features turns off '" + StringRef(missing.front()).drop_front() +
                       "', which the target '" + target.name +
                       "' needs; choose a target without AVX-512, such as 'avx2'");
    if (target.has("avx512f"))
        return failure("--cpu-features gives the target '" + target.name +
                       "' only a part of AVX-512; choose a target such as 'avx512skx-x16', or add '" +
                       llvm::join(missing, ",") + "'");
    return llvm::Error::success();
}

llvm::Error unknownTarget(StringRef name) {
    for (const Alias &foreign : kForeignTargets)
        if (name.starts_with(foreign.name))
            return failure("the target '" + name + "' is for " + foreign.meaning +
                           ", which weft does not support; it compiles for x86-64 CPUs");
    for (const InstructionSet &set : kInstructionSets)
        if (name == set.name)
            return failure("the target '" + name + "' needs a gang width; did you mean '" + name + "-" +
                           set.shapes.split(',').first + "'?");
    std::vector<std::string> known = targetNames();
    for (const Alias &alias : kTargetAliases)
        known.emplace_back(alias.name);
    known.emplace_back("host");
    const std::string hint = suggestion(name, known);
    return failure("unknown target '" + name + "'" + (hint.empty() ? "; --help lists the targets" : hint));
}

/// The default for a processor that no row covers.
const CpuModel &modelOf(StringRef cpu) {
    const CpuModel *model = llvm::find_if(cpuModels(), [&](const CpuModel &row) {
        return row.name == cpu || llvm::is_contained(llvm::split(row.processors, ','), cpu);
    });
    return model == cpuModels().end() ? cpuModels().front() : *model;
}

/// `shape` is as in the table: "i16x8", or "x16" where masks have their own registers.
Target makeTarget(const InstructionSet &set, StringRef family, StringRef shape, StringRef cpu) {
    Target target;
    target.name = (family + "-" + shape).str();
    target.isa = set.isa;
    const auto [mask, width] = shape.split('x');
    llvm::to_integer(width, target.width);
    if (set.isa >= Isa::Avx512Skx)
        target.maskBits = 1;
    else if (mask == "i1")
        target.maskBits = std::clamp(128 / target.width, 8U, 32U);
    else
        llvm::to_integer(mask.drop_front(), target.maskBits);
    target.allowsZmm = set.isa >= Isa::Avx512Skx && target.width >= 16;
    target.cpu = cpu.empty() ? StringRef(set.cpu) : cpu;
    target.features = featuresOf(target.cpu);
    target.model = &modelOf(cpu);
    return target;
}

/// The usual target of the best instruction set that `cpu` has, or the host if there is no `cpu`.
Target hostTarget(StringRef cpu) {
    const Features features = cpu.empty() ? hostFeatures() : featuresOf(cpu);
    const InstructionSet &set = bestInstructionSet(features);
    Target target = makeTarget(set, set.name, set.shapes.split(',').first, cpu);
    for (const auto &feature : features)
        target.features[feature.first()] = feature.second;
    if (cpu.empty())
        target.model = &modelOf(llvm::sys::getHostCPUName());
    return target;
}

llvm::Expected<Target> namedTarget(StringRef name, StringRef cpu) {
    const auto [family, shape] = resolve(kTargetAliases, name).split('-');
    if (family == kGeneric && llvm::is_contained(llvm::split(kGenericShapes, ','), shape))
        return makeTarget(bestInstructionSet(cpu.empty() ? Features() : featuresOf(cpu)), family, shape, cpu);
    for (const InstructionSet &set : kInstructionSets) {
        if (set.name != family || !llvm::is_contained(llvm::split(set.shapes, ','), shape))
            continue;
        Target target = makeTarget(set, family, shape, cpu);
        if (!hasAll(target.features, set.keyFeatures))
            return failure("the processor '" + cpu + "' lacks instructions that the target '" + name + "' needs");
        return target;
    }
    return unknownTarget(name);
}

/// `target` with the user's changes to its features, and with those that LLVM needs.
llvm::Expected<Target> withChanges(Target target, StringRef featureChanges) {
    if (llvm::Error error = changeFeatures(target.features, featureChanges))
        return error;
    if (llvm::Error error = checkAvx512(target))
        return error;
    if (!target.allowsZmm)
        target.avoidZmm();
    // The passes choose between a gather and scalar loads. Without this, LLVM would undo each gather on AVX2.
    if (target.has("avx2"))
        target.features["fast-gather"] = true;
    return target;
}

} // namespace

llvm::ArrayRef<InstructionSet> instructionSets() {
    return kInstructionSets;
}

unsigned Target::vectorBits() const {
    if (allowsZmm && has("avx512f"))
        return 512;
    return has("avx") ? 256 : 128;
}

unsigned Target::integerVectorBits() const {
    return has("avx2") ? vectorBits() : 128;
}

Capabilities Target::capabilities() const {
    constexpr unsigned kNone = Capabilities::kNone;
    const unsigned permutedByAvx512 = has("avx512vbmi") ? 1 : has("avx512bw") ? 2 : kNone;
    return {.vectorRegisters = has("avx512f") ? 32U : 16U,
            .integerArguments = 6,
            .vectorArguments = 8,
            .integerResults = 3,
            .vectorResults = 4,
            .maskedElement = has("avx512bw") ? 1
                             : has("avx")    ? 4
                                             : kNone,
            .gatheredElement = has("avx2") ? 4 : kNone,
            .scatteredElement = has("avx512f") ? 4 : kNone,
            .permutedElement = std::min(permutedByAvx512, has("avx2") ? 4 : kNone),
            .twoRegisterElement = permutedByAvx512,
            .fusesFloats = has("fma"),
            .fusesHalves = has("avx512fp16"),
            .multipliesLanes = has("sse4.1"),
            .shiftsLanes = has("avx2")};
}

void Target::avoidZmm() {
    allowsZmm = false;
    // With IFMA but only 256-bit registers, LLVM 22 crashes on some products of eight 64-bit lanes.
    if (has("avx512ifma"))
        setFeature(features, "avx512ifma", false);
}

StringRef Target::suffix() const {
    return kInstructionSets[static_cast<unsigned>(isa)].suffix;
}

std::string Target::featureString() const {
    std::vector<std::string> list;
    for (const auto &feature : features)
        list.push_back((feature.second ? "+" : "-") + feature.first().str());
    llvm::sort(list);
    return llvm::join(list, ",");
}

llvm::Expected<Target> findTarget(StringRef name, StringRef featureChanges, StringRef cpu) {
    cpu = resolve(kCpuAliases, cpu);
    if (!cpu.empty())
        if (llvm::Error error = checkCpu(cpu))
            return error;
    llvm::Expected<Target> target = name == "host" ? hostTarget(cpu) : namedTarget(name, cpu);
    if (!target)
        return target;
    return withChanges(std::move(*target), featureChanges);
}

llvm::Expected<Target> defaultTarget(StringRef featureChanges) {
    const Features host = hostFeatures();
    const InstructionSet &set = bestInstructionSet(host);
    Target target = makeTarget(set, set.name, set.shapes.split(',').first, "");
    for (const auto &feature : host)
        if (!feature.second && target.has(feature.first()))
            setFeature(target.features, feature.first(), false);
    return withChanges(std::move(target), featureChanges);
}

llvm::Expected<const CpuModel *> findCpuModel(StringRef name) {
    const StringRef cpu = name == "host" ? llvm::sys::getHostCPUName() : resolve(kCpuAliases, name);
    const CpuModel &model = modelOf(cpu);
    const bool isDefault = &model == cpuModels().begin();
    if (!isDefault || name == "host" || name == model.name || !llvm::errorToBool(checkCpu(cpu)))
        return &model;
    return failure(
        "cannot tune for '" + name + "'; name a processor, 'host', or one of " +
        llvm::join(llvm::map_range(cpuModels(), [](const CpuModel &row) { return StringRef(row.name); }), ", "));
}

std::vector<std::string> targetNames() {
    std::vector<std::string> names;
    const auto addFamily = [&](StringRef family, StringRef shapes) {
        for (StringRef shape : llvm::split(shapes, ','))
            names.push_back((family + "-" + shape).str());
    };
    for (const InstructionSet &set : kInstructionSets)
        addFamily(set.name, set.shapes);
    addFamily(kGeneric, kGenericShapes);
    return names;
}

std::string suggestion(StringRef written, llvm::ArrayRef<std::string> candidates) {
    const auto distance = [&](StringRef candidate) { return written.edit_distance_insensitive(candidate); };
    const auto *nearest =
        llvm::min_element(candidates, [&](StringRef a, StringRef b) { return distance(a) < distance(b); });
    if (nearest == candidates.end() || distance(*nearest) > (written.size() + 2) / 3)
        return "";
    return "; did you mean '" + *nearest + "'?";
}

} // namespace weft
