// Runs real tile code on a CPU without AMX. A SIGILL handler decodes each tile instruction and carries it out as
// Intel's manual says, faults included, and `syscall` stands in for Linux's tile permission. Link this file in or
// preload it. On a CPU with AMX it installs no handler.
//
// With WEFT_TEST_REFUSE_TILES set in the environment, the request for permission fails. With WEFT_TEST_COUNT_TILES set,
// the main thread's counts of instructions, and the cycles that tile_model.h gives them, are printed at exit. A program
// may also call `weft_report_tiles`, which prints them and starts anew.

#include "tile_model.h"

#include <cpuid.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

namespace {

// ---- Faults

/// Ends the process as the CPU's fault would: #UD is SIGILL and #GP is SIGSEGV.
[[noreturn]] void fault(int signal, const char *reason) {
    dprintf(STDERR_FILENO, "tile emulator: %s: %s\n", signal == SIGILL ? "#UD" : "#GP", reason);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    std::abort();
}

void undefinedIf(bool condition, const char *reason) {
    if (condition)
        fault(SIGILL, reason);
}

void protectionFaultIf(bool condition, const char *reason) {
    if (condition)
        fault(SIGSEGV, reason);
}

template <typename T> T readAt(const void *address) {
    T value;
    std::memcpy(static_cast<void *>(&value), address, sizeof value);
    return value;
}

// ---- The tiles

constexpr unsigned kTiles = 8;
constexpr unsigned kRows = 16;
constexpr unsigned kRowBytes = 64;

struct Config {
    std::uint8_t palette, startRow, reserved[14];
    std::uint16_t rowBytes[16];
    std::uint8_t rows[16];
};

struct Tiles {
    Config config;
    std::uint8_t data[kTiles][kRows][kRowBytes];
};

thread_local Tiles tiles;
thread_local TileModel model;
std::atomic<bool> permitted;

void loadConfig(const std::uint8_t *address) {
    const auto config = readAt<Config>(address);
    protectionFaultIf(config.palette > 1, "the palette is above 1");
    tiles = {};
    model.configure();
    if (config.palette == 0)
        return;
    for (const std::uint8_t byte : config.reserved)
        protectionFaultIf(byte != 0, "a reserved byte is set");
    for (unsigned tile = 0; tile < 16; ++tile) {
        const unsigned rows = config.rows[tile], bytes = config.rowBytes[tile];
        protectionFaultIf(tile >= kTiles && (rows != 0 || bytes != 0), "a reserved byte is set");
        protectionFaultIf(rows > kRows || bytes > kRowBytes, "a tile is too large");
        protectionFaultIf((rows == 0) != (bytes == 0), "only one of a tile's rows and row length is 0");
    }
    tiles.config = config;
}

void requireShape(unsigned tile) {
    undefinedIf(tile >= kTiles, "there is no such tile");
    undefinedIf(tiles.config.palette == 0, "no configuration is loaded");
    undefinedIf(tiles.config.rows[tile] == 0, "the tile has no shape");
    undefinedIf(!permitted, "the process has no permission to use tiles");
}

void requireWholeGroups(unsigned tile) {
    requireShape(tile);
    undefinedIf(tiles.config.rowBytes[tile] % 4 != 0, "the row length is not a multiple of 4");
}

void zeroTile(unsigned tile) {
    requireShape(tile);
    std::memset(tiles.data[tile], 0, sizeof tiles.data[tile]);
    model.zero(tile);
    tiles.config.startRow = 0;
}

void moveTile(unsigned tile, std::uint8_t *base, std::int64_t stride, TileModel::Move move) {
    const bool isStore = move == TileModel::Store;
    requireWholeGroups(tile);
    Config &config = tiles.config;
    undefinedIf(config.startRow >= config.rows[tile], "the start row is past the tile's last row");
    for (unsigned row = config.startRow; row < config.rows[tile]; ++row) {
        std::uint8_t *memory = base + row * stride, *held = tiles.data[tile][row];
        std::memcpy(isStore ? memory : held, isStore ? held : memory, config.rowBytes[tile]);
    }
    model.move(move, tile, config.rows[tile] - config.startRow, config.rowBytes[tile]);
    config.startRow = 0;
}

float flushed(float value) {
    return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value;
}

float fromBFloat16(std::uint16_t bits) {
    const std::uint32_t wide = std::uint32_t{bits} << 16;
    return flushed(readAt<float>(&wide));
}

float fromFloat16(std::uint16_t bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const float special = fraction == 0 ? INFINITY : NAN;
    const float size = exponent == 31  ? special
                       : exponent == 0 ? std::ldexp(static_cast<float>(fraction), -24)
                                       : std::ldexp(static_cast<float>(1024 + fraction), exponent - 25);
    return bits >> 15 ? -size : size;
}

/// Adds to the 4 bytes at `sum` the product of a row of A and a column of B, each of `groups` 4-byte groups.
using Dot = void(std::uint8_t *sum, const std::uint8_t *row, const std::uint8_t *column, unsigned groups);

template <typename A, typename B>
void integerDot(std::uint8_t *sum, const std::uint8_t *row, const std::uint8_t *column, unsigned groups) {
    auto total = readAt<std::uint32_t>(sum);
    for (unsigned k = 0; k < 4 * groups; ++k)
        total += static_cast<A>(row[k]) * static_cast<B>(column[k / 4 * kRowBytes + k % 4]);
    std::memcpy(sum, &total, sizeof total);
}

template <float (*widen)(std::uint16_t)>
void floatDot(std::uint8_t *sum, const std::uint8_t *row, const std::uint8_t *column, unsigned groups) {
    float evenAndOdd[2] = {};
    for (unsigned k = 0; k < 2 * groups; ++k) {
        const float a = widen(readAt<std::uint16_t>(row + 2 * k));
        const float b = widen(readAt<std::uint16_t>(column + k / 2 * kRowBytes + k % 2 * 2));
        evenAndOdd[k % 2] = flushed(std::fma(a, b, evenAndOdd[k % 2]));
    }
    const float total = flushed(flushed(readAt<float>(sum)) + flushed(evenAndOdd[0] + evenAndOdd[1]));
    std::memcpy(sum, &total, sizeof total);
}

void multiply(unsigned c, unsigned a, unsigned b, Dot *dot) {
    undefinedIf(c == a || c == b || a == b, "a product names one tile twice");
    for (const unsigned tile : {c, a, b})
        requireWholeGroups(tile);
    Config &config = tiles.config;
    undefinedIf(config.rows[c] != config.rows[a] || config.rowBytes[c] != config.rowBytes[b] ||
                    config.rowBytes[a] != 4 * config.rows[b],
                "the shapes do not fit the product");
    for (unsigned row = 0; row < config.rows[c]; ++row)
        for (unsigned byte = 0; byte < config.rowBytes[c]; byte += 4)
            dot(&tiles.data[c][row][byte], tiles.data[a][row], &tiles.data[b][0][byte], config.rows[b]);
    model.multiply(c, a, b, config.rows[c]);
    config.startRow = 0;
}

// ---- Decoding

enum Prefix : std::uint8_t { NoPrefix, Prefix66, PrefixF3, PrefixF2 };

/// An instruction in the three-byte VEX encoding.
struct Instruction {
    unsigned map, prefix, opcode;
    /// Register numbers: ModRM.reg, ModRM.rm and VEX.vvvv.
    unsigned reg, rm, extra;
    bool hasMemory;
    /// A memory operand is `base + scaledIndex`. A tile's stride is `scaledIndex`.
    std::uint8_t *base;
    std::int64_t scaledIndex;
    const std::uint8_t *end;

    std::uint8_t *address() const { return base + scaledIndex; }
};

greg_t &generalRegister(mcontext_t &context, unsigned number) {
    constexpr int kSlots[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                              REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    return context.gregs[kSlots[number]];
}

/// Decodes the memory operand after `modrm`. `high` holds the prefix's inverted X and B bits.
void decodeMemory(Instruction &instruction, mcontext_t &context, unsigned modrm, unsigned high) {
    const std::uint8_t *&next = instruction.end;
    const unsigned mode = modrm >> 6;
    const bool hasSib = (modrm & 7) == 4;
    unsigned baseField = modrm & 7;
    if (hasSib) {
        const unsigned sib = *next++, index = (sib >> 3 & 7) | (high & 0x40 ? 0 : 8);
        baseField = sib & 7;
        if (index != 4)
            instruction.scaledIndex = generalRegister(context, index) * (1 << (sib >> 6));
    }
    const bool hasBase = mode != 0 || baseField != 5;
    greg_t base = hasBase ? generalRegister(context, baseField | (high & 0x20 ? 0 : 8)) : 0;
    if (mode == 1) {
        base += static_cast<std::int8_t>(*next++);
    } else if (mode == 2 || !hasBase) {
        base += readAt<std::int32_t>(next);
        next += 4;
    }
    if (!hasBase && !hasSib)
        base += reinterpret_cast<greg_t>(next);
    instruction.base = readAt<std::uint8_t *>(&base);
}

Instruction decode(mcontext_t &context) {
    const auto *code = readAt<const std::uint8_t *>(&context.gregs[REG_RIP]);
    undefinedIf(code[0] != 0xc4, "not a tile instruction; for AVX512-FP16, compile with --cpu-features=-avx512fp16");
    Instruction instruction{};
    instruction.map = code[1] & 31;
    instruction.prefix = code[2] & 3;
    instruction.extra = ~code[2] >> 3 & 15;
    instruction.end = code + 3;
    instruction.opcode = *instruction.end++;
    const unsigned modrm = *instruction.end++;
    instruction.reg = (modrm >> 3 & 7) | (code[1] & 0x80 ? 0 : 8);
    instruction.rm = (modrm & 7) | (code[1] & 0x20 ? 0 : 8);
    instruction.hasMemory = modrm >> 6 != 3;
    if (instruction.hasMemory)
        decodeMemory(instruction, context, modrm, code[1]);
    return instruction;
}

void runTileInstruction(const Instruction &instruction) {
    constexpr unsigned kMap0F38 = 2;
    const auto is = [&](unsigned opcode, Prefix prefix, bool hasMemory) {
        return instruction.map == kMap0F38 && instruction.opcode == opcode && instruction.prefix == prefix &&
               instruction.hasMemory == hasMemory;
    };
    const auto product = [&](Dot *dot) { multiply(instruction.reg, instruction.rm, instruction.extra, dot); };
    if (is(0x49, NoPrefix, true))
        loadConfig(instruction.address());
    else if (is(0x49, Prefix66, true))
        std::memcpy(instruction.address(), &tiles.config, sizeof tiles.config);
    else if (is(0x49, NoPrefix, false))
        tiles = {};
    else if (is(0x49, PrefixF2, false))
        zeroTile(instruction.reg);
    else if (is(0x4b, PrefixF2, true) || is(0x4b, Prefix66, true) || is(0x4b, PrefixF3, true))
        moveTile(instruction.reg, instruction.base, instruction.scaledIndex,
                 instruction.prefix == PrefixF3   ? TileModel::Store
                 : instruction.prefix == Prefix66 ? TileModel::StreamingLoad
                                                  : TileModel::Load);
    else if (is(0x5e, PrefixF2, false))
        product(integerDot<std::int8_t, std::int8_t>);
    else if (is(0x5e, PrefixF3, false))
        product(integerDot<std::int8_t, std::uint8_t>);
    else if (is(0x5e, Prefix66, false))
        product(integerDot<std::uint8_t, std::int8_t>);
    else if (is(0x5e, NoPrefix, false))
        product(integerDot<std::uint8_t, std::uint8_t>);
    else if (is(0x5c, PrefixF3, false))
        product(floatDot<fromBFloat16>);
    else if (is(0x5c, PrefixF2, false))
        product(floatDot<fromFloat16>);
    else
        fault(SIGILL, "not a tile instruction");
}

// ---- Installing

void onIllegalInstruction(int, siginfo_t *, void *frame) {
    mcontext_t &context = static_cast<ucontext_t *>(frame)->uc_mcontext;
    const Instruction instruction = decode(context);
    runTileInstruction(instruction);
    context.gregs[REG_RIP] = reinterpret_cast<greg_t>(instruction.end);
}

bool hasRealTiles() {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) || !(edx >> 24 & 1))
        return false;
    asm("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    return (eax >> 17 & 3) == 3;
}

__attribute__((constructor)) void install() {
    if (hasRealTiles())
        return;
    struct sigaction action = {};
    action.sa_sigaction = onIllegalInstruction;
    action.sa_flags = SA_SIGINFO | SA_NODEFER;
    sigaction(SIGILL, &action, nullptr);
}

__attribute__((destructor)) void reportAtExit() {
    if (std::getenv("WEFT_TEST_COUNT_TILES"))
        model.print(stderr);
}

long askLinux(long number, const long (&arguments)[6]) {
    register long fourth asm("r10") = arguments[3];
    register long fifth asm("r8") = arguments[4];
    register long sixth asm("r9") = arguments[5];
    asm volatile("syscall"
                 : "+a"(number)
                 : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth), "r"(fifth), "r"(sixth)
                 : "rcx", "r11", "memory");
    return number;
}

long answer(long number, const long (&arguments)[6]) {
    constexpr int kRequestPermission = 0x1023, kTileData = 18;
    if (number != SYS_arch_prctl || static_cast<int>(arguments[0]) != kRequestPermission ||
        static_cast<int>(arguments[1]) != kTileData)
        return askLinux(number, arguments);
    if (std::getenv("WEFT_TEST_REFUSE_TILES"))
        return -ENOSPC;
    if (hasRealTiles())
        return askLinux(number, arguments);
    permitted = true;
    return 0;
}

} // namespace

extern "C" void weft_report_tiles() {
    model.print(stdout);
    model = {};
}

extern "C" long syscall(long number, ...) noexcept {
    va_list list;
    va_start(list, number);
    long arguments[6];
    for (long &argument : arguments)
        argument = va_arg(list, long);
    va_end(list);
    const long result = answer(number, arguments);
    if (result >= 0 || result < -4095)
        return result;
    errno = static_cast<int>(-result);
    return -1;
}
