// `print` and `assert`, through the C library.

#include "codegen/body/function_emitter.h"
#include "target/libc_calls.h"

#include <clang/Basic/SourceManager.h>

namespace weft {
namespace {

llvm::StringRef conversionOf(const Type *type) {
    if (type->kind == Type::Pointer)
        return "%p";
    if (type->isBool())
        return "%s";
    return isFloating(type) ? "%f" : isSigned(type) ? "%lld" : "%llu";
}

void callPrintf(llvm::IRBuilderBase &builder, llvm::Value *format, llvm::ArrayRef<llvm::Value *> arguments) {
    callVariadicC(builder, "printf", builder.getInt32Ty(), format, arguments);
}

} // namespace

/// `value` as printf's conversion for `type` expects it.
llvm::Value *FunctionEmitter::printable(llvm::Value *value, const Type *type) {
    if (type->kind == Type::Pointer)
        return value;
    if (type->isBool())
        return builder.CreateSelect(value, module.stringConstant("true"), module.stringConstant("false"));
    return convertLanes(value, type,
                        types.number(isFloating(type) ? Scalar::Double : Scalar::Int64, Variability::Uniform));
}

/// Prints "1,2,((3)),((4))", with the lanes that are off in brackets, or for bools as a line.
void FunctionEmitter::printLanes(llvm::Value *values, const Type *type) {
    const std::string conversion = conversionOf(type).str();
    llvm::Value *onFormat = module.stringConstant("%s" + conversion);
    llvm::Value *offFormat = module.stringConstant(type->isBool() ? "%s_________" : "%s((" + conversion + "))");
    llvm::Value *bits = laneBits(mask);
    values = builder.CreateFreeze(values);
    llvm::BranchInst *backEdge =
        emitCountedLoop(builder.getInt64(0), builder.getInt64(module.target.width), 1, true, [&](llvm::Value *lane) {
            llvm::Value *isOn = builder.CreateTrunc(builder.CreateLShr(bits, lane), builder.getInt1Ty());
            llvm::Value *format = builder.CreateSelect(isOn, onFormat, offFormat);
            llvm::Value *separator =
                builder.CreateSelect(builder.CreateIsNull(lane), module.stringConstant(""), module.stringConstant(","));
            callPrintf(builder, format, {separator, printable(builder.CreateExtractElement(values, lane), type)});
        });
    annotateLoop(*backEdge, {Unrolling::Never}, "");
}

/// Prints "1,2]\n[3,4" for a row-major matrix.
void FunctionEmitter::printMatrix(llvm::Value *elements, const Type *type) {
    const Type *element = types.number(type->scalar, Variability::Uniform);
    llvm::Value *format = module.stringConstant("%s" + conversionOf(element).str());
    const auto printElement = [&](llvm::Value *index) {
        llvm::Value *startsRow = builder.CreateIsNull(builder.CreateURem(index, builder.getInt64(type->columns)));
        llvm::Value *separator =
            builder.CreateSelect(startsRow, module.stringConstant("]\n["), module.stringConstant(","));
        separator = builder.CreateSelect(builder.CreateIsNull(index), module.stringConstant(""), separator);
        llvm::Value *value = loadSimple({.pointer = offsetBy(elements, index, types.sizeOf(element)), .type = element});
        callPrintf(builder, format, {separator, printable(value, element)});
    };
    annotateLoop(
        *emitCountedLoop(builder.getInt64(0), builder.getInt64(type->rows * type->columns), 1, true, printElement),
        {Unrolling::Never}, "");
}

void FunctionEmitter::emitPrint(const Print &print) {
    const Values values = emitArguments(print.arguments);
    setPosition(print.location);
    // The stream stays locked, so that the lines of different threads do not mix.
    llvm::Value *stream =
        builder.CreateLoad(builder.getPtrTy(), module.module.getOrInsertGlobal("stdout", builder.getPtrTy()));
    callC(builder, "flockfile", builder.getVoidTy(), stream);

    std::string format;
    Values pending;
    const auto flush = [&] {
        callPrintf(builder, module.stringConstant(std::exchange(format, {})), std::exchange(pending, {}));
    };
    unsigned next = 0;
    for (const char character : print.format) {
        if (character == '\0') {
            format += "%c";
            pending.push_back(builder.getInt32(0));
        } else if (character != '%') {
            format += character;
        } else if (next == values.size()) {
            format += "%%";
        } else if (const Type *type = print.arguments[next]->type; type->isVarying() || type->kind == Type::Matrix) {
            format += '[';
            flush();
            if (type->kind == Type::Matrix)
                printMatrix(values[next++], type);
            else
                printLanes(values[next++], type);
            format += ']';
        } else {
            format += conversionOf(type);
            pending.push_back(printable(values[next++], type));
        }
    }
    flush();
    callC(builder, "fflush", builder.getInt32Ty(), stream);
    callC(builder, "funlockfile", builder.getVoidTy(), stream);
}

void FunctionEmitter::emitAssert(const Assert &check) {
    if (!settings.assertions)
        return;
    llvm::Value *fails = builder.CreateNot(emitValue(*check.condition));
    setPosition(check.location);
    if (check.condition->type->isVarying())
        fails = anyOn(lanesWhere(fails));
    stopIf(fails, check.location, "Assertion failed: %s", module.stringConstant(check.text));
}

void FunctionEmitter::stopIf(llvm::Value *fails, SourceLocation location, llvm::StringRef format,
                             llvm::ArrayRef<llvm::Value *> arguments) {
    llvm::BasicBlock *failed = newBlock("assert.failed");
    llvm::BasicBlock *held = newBlock("assert.held");
    builder.CreateCondBr(fails, failed, held);

    enter(failed);
    const clang::PresumedLoc place = module.diagnostics.sources().getPresumedLoc(location);
    Values values{module.stringConstant(
        llvm::formatv("{0}:{1}:{2}", place.getFilename(), place.getLine(), place.getColumn()).str())};
    llvm::append_range(values, arguments);
    emitAbort(builder, "%s: " + format, values);
    builder.CreateUnreachable();
    enter(held);
}

} // namespace weft
