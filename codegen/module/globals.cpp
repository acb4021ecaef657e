// Global variables, and the constants that initialise them.

#include "codegen/body/function_emitter.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/ConstantFold.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace weft {
namespace {

WEFT_DIAGNOSTIC(
    InitializerNotLinkable, Error,
    "the initializer of '{0}' computes with an address in a way that is not possible before the program runs",
    llvm::StringRef);

llvm::Constant *zeroBytes(llvm::LLVMContext &context, std::uint64_t count) {
    return llvm::ConstantAggregateZero::get(llvm::ArrayType::get(llvm::Type::getInt8Ty(context), count));
}

/// Lays constants end to end, with zeros between them.
class ObjectBuilder {
public:
    explicit ObjectBuilder(const llvm::Module &module) : module(module) {}

    void place(llvm::Constant *part, std::uint64_t offset) {
        padTo(offset);
        parts.push_back(part);
        size += module.getDataLayout().getTypeAllocSize(part->getType());
    }

    /// Its first byte may be the last of the bit-field before it.
    void placeBitField(const llvm::APInt &value, std::uint64_t offset, BitRange range) {
        llvm::APInt bytes = value.zextOrTrunc(range.width).zext(8 * range.bytes()) << range.offset;
        if (offset < size) {
            bytes |= llvm::cast<llvm::ConstantInt>(parts.back())->getZExtValue();
            parts.pop_back();
            --size;
        }
        for (unsigned byte = 0; byte < range.bytes(); ++byte)
            place(llvm::ConstantInt::get(module.getContext(), bytes.extractBits(8, 8 * byte)), offset + byte);
    }

    /// Parts of one type in a row become an array.
    llvm::Constant *finish(std::uint64_t totalSize) {
        const auto hasFirstType = [&](llvm::Constant *part) { return part->getType() == parts.front()->getType(); };
        if (!parts.empty() && llvm::all_of(parts, hasFirstType))
            parts = {llvm::ConstantArray::get(llvm::ArrayType::get(parts.front()->getType(), parts.size()), parts)};
        padTo(totalSize);
        return parts.size() == 1 ? parts.front()
                                 : llvm::ConstantStruct::getAnon(module.getContext(), parts, /*Packed=*/true);
    }

private:
    void padTo(std::uint64_t offset) {
        if (offset > size)
            parts.push_back(zeroBytes(module.getContext(), offset - size));
        size = offset;
    }

    const llvm::Module &module;
    std::vector<llvm::Constant *> parts;
    std::uint64_t size = 0;
};

/// Whether a value is made only of constants and the addresses of globals and functions.
bool isKnownToLinker(const Expr &expr) {
    const auto either = [](const Expr *left, const Expr *right) {
        return isKnownToLinker(*left) && isKnownToLinker(*right);
    };
    if (const auto *list = llvm::dyn_cast<InitList>(&expr))
        return llvm::all_of(list->elements, [](const Expr *element) { return isKnownToLinker(*element); });
    if (const auto *convert = llvm::dyn_cast<Convert>(&expr))
        return isKnownToLinker(*convert->operand);
    if (const auto *address = llvm::dyn_cast<AddressOf>(&expr))
        return isKnownToLinker(*address->place);
    if (const auto *deref = llvm::dyn_cast<Deref>(&expr))
        return isKnownToLinker(*deref->pointer);
    if (const auto *member = llvm::dyn_cast<Member>(&expr))
        return isKnownToLinker(*member->base);
    if (const auto *index = llvm::dyn_cast<Index>(&expr))
        return either(index->base, index->index);
    if (const auto *sum = llvm::dyn_cast<PointerAdd>(&expr))
        return either(sum->pointer, sum->index);
    if (const auto *name = llvm::dyn_cast<VariableRef>(&expr))
        return name->variable->storage != Variable::Automatic;
    return llvm::isa<Constant, FunctionAddress>(expr);
}

/// The back end can write out an expression of addresses for each lane, but not one of whole vectors.
llvm::Constant *laneByLane(llvm::Constant *vector) {
    llvm::SmallVector<llvm::Constant *> lanes;
    for (const unsigned lane : llvm::seq(llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements()))
        lanes.push_back(llvm::ConstantFoldExtractElementInstruction(
            vector, llvm::ConstantInt::get(llvm::Type::getInt32Ty(vector->getContext()), lane)));
    return llvm::is_contained(lanes, nullptr) ? nullptr : llvm::ConstantVector::get(lanes);
}

/// The value of an expression that does not live in memory, if IRBuilder folds all of it.
llvm::Constant *fold(ModuleEmitter &module, const Expr &expr) {
    if (const auto *constant = llvm::dyn_cast<Constant>(&expr))
        return module.representation.constant(constant->type, constant->lanes);
    if (!isKnownToLinker(expr))
        return nullptr;
    llvm::Function *scratch =
        llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(module.context), /*isVarArg=*/false),
                               llvm::GlobalValue::InternalLinkage, "", module.module);
    auto *result = llvm::dyn_cast<llvm::Constant>(FunctionEmitter(module, *scratch).emitValue(expr));
    scratch->eraseFromParent();
    return llvm::isa_and_nonnull<llvm::ConstantExpr>(result) && result->getType()->isVectorTy() ? laneByLane(result)
                                                                                                : result;
}

/// `value` as it lies in memory as a `type`, which may be varying where the value is uniform.
llvm::Constant *storedConstant(ModuleEmitter &module, llvm::Constant *value, const Type *type,
                               std::optional<unsigned> lane) {
    if (type->kind == Type::Vector) {
        ObjectBuilder object(module.module);
        for (unsigned index = 0; index < type->count; ++index) {
            llvm::Constant *element = value->getAggregateElement(index);
            if (element)
                element = storedConstant(module, element, type->element, lane);
            if (!element)
                return nullptr;
            object.place(element, index * module.types.sizeOf(type->element));
        }
        return object.finish(module.types.sizeOf(type));
    }
    if (lane && value->getType()->isVectorTy())
        value = value->getAggregateElement(*lane);
    if (!value)
        return nullptr;
    if (type->isVarying() && !value->getType()->isVectorTy())
        value = llvm::ConstantVector::getSplat(llvm::ElementCount::getFixed(module.target.width), value);
    if (!type->isBool())
        return value;
    return llvm::ConstantFoldCastOperand(llvm::Instruction::ZExt, value, Representation::storedType(value->getType()),
                                         module.module.getDataLayout());
}

} // namespace

llvm::Constant *ModuleEmitter::constantObject(const Expr &value, const Type *type, std::optional<unsigned> lane) {
    if (!livesInMemory(type) && !type->isSoa()) {
        llvm::Constant *folded = fold(*this, value);
        return folded ? storedConstant(*this, folded, type, lane) : nullptr;
    }
    if (const auto *convert = llvm::dyn_cast<Convert>(&value))
        return constantObject(*convert->operand, type, lane);
    const auto *list = llvm::dyn_cast<InitList>(&value);
    if (!list)
        return nullptr;

    ObjectBuilder object(module);
    if (types.hasLaneCopies(type)) {
        const Type *copyType = types.withVariability(type, Variability::Uniform);
        for (unsigned each = 0; each < target.width; ++each) {
            llvm::Constant *copy = constantObject(value, copyType, each);
            if (!copy)
                return nullptr;
            object.place(copy, each * types.sizeOf(copyType));
        }
        return object.finish(types.sizeOf(type));
    }
    for (auto [position, element] : llvm::enumerate(list->elements)) {
        const std::uint64_t index = list->unionMember + position;
        if (type->kind == Type::Struct && type->structDecl->fields[index].isPadding())
            continue;
        const Part part = representation.partOf(type, index);
        llvm::Constant *constant = constantObject(*element, part.type, lane);
        const std::optional<BitRange> bits = type->kind == Type::Struct ? types.bitsOf(type, index) : std::nullopt;
        if (!constant || (bits && !llvm::isa<llvm::ConstantInt>(constant)))
            return nullptr;
        if (bits)
            object.placeBitField(constant->getUniqueInteger(), part.offset, *bits);
        else
            object.place(constant, part.offset);
    }
    return object.finish(types.sizeOf(type));
}

llvm::GlobalVariable *ModuleEmitter::privateConstant(llvm::Constant *value, llvm::Align alignment) {
    auto *global = new llvm::GlobalVariable(module, value->getType(), /*isConstant=*/true,
                                            llvm::GlobalValue::PrivateLinkage, value, "constant.data");
    global->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
    global->setAlignment(alignment);
    return global;
}

llvm::Constant *ModuleEmitter::stringConstant(llvm::StringRef text) {
    llvm::Constant *&global = strings[text];
    if (!global)
        global = privateConstant(llvm::ConstantDataArray::getString(context, text), llvm::Align(1));
    return global;
}

llvm::Align ModuleEmitter::alignmentOf(const Variable &variable) const {
    const std::uint64_t size = variable.type->kind == Type::Array ? types.sizeOf(variable.type) : 0;
    const std::uint64_t vector = std::min<std::uint64_t>(llvm::bit_floor(size), target.vectorBits() / 8);
    const unsigned forced = variable.storage == Variable::Automatic ? 0 : settings.forcedAlignment;
    return llvm::Align(std::max<std::uint64_t>(
        {types.alignmentOf(variable.type), variable.alignment, forced, vector >= 16 ? vector : 0}));
}

llvm::GlobalVariable *ModuleEmitter::globalOf(const Variable &variable) {
    if (auto known = globals.find(&variable); known != globals.end())
        return known->second;

    const bool isDefined = variable.storage != Variable::External;
    const bool isSized = isDefined || variable.type->kind != Type::Struct || variable.type->structDecl->isComplete;
    llvm::Constant *zeros = zeroBytes(context, isSized ? types.sizeOf(variable.type) : 0);
    const bool isInternal = variable.storage == Variable::Internal;
    auto *global =
        new llvm::GlobalVariable(module, zeros->getType(), variable.type->isConst,
                                 isInternal ? llvm::GlobalValue::InternalLinkage : llvm::GlobalValue::ExternalLinkage,
                                 isDefined ? zeros : nullptr);
    // A static may have the name of a C function that generated code calls.
    claimName(*global, isInternal ? variable.name + ".static" : variable.name, variable.location);
    if (isDefined) {
        global->setAlignment(alignmentOf(variable));
        uninitialised.push_back(&variable);
    }
    globals[&variable] = global;
    return global;
}

void ModuleEmitter::initialise(const Variable &variable) {
    if (variable.initializer) {
        if (llvm::Constant *value = constantObject(*variable.initializer, variable.type))
            globalOf(variable)->replaceInitializer(value);
        else
            diagnostics.report(variable.initializer->location, InitializerNotLinkable, variable.name);
    }
    if (settings.debugInfo && !variable.isFromLibrary) {
        const llvm::Function *owner = bodies.lookup(variable.owner);
        debugInfo.describeGlobal(variable.name, variable.type, variable.location,
                                 owner ? owner->getSubprogram() : nullptr, *globalOf(variable));
        if (settings.optLevel == 0 && variable.storage == Variable::Internal)
            keptForDebugger.push_back(globalOf(variable));
    }
}

/// Lets a debugger print `programIndex` and `programCount`, which the program only has as constants.
void ModuleEmitter::describeGangConstants() {
    llvm::Type *int32 = llvm::Type::getInt32Ty(context);
    const auto describe = [&](llvm::StringRef name, Variability variability, llvm::Constant *value) {
        llvm::GlobalVariable *global = privateConstant(value, llvm::Align(4));
        debugInfo.describeGlobal(name, types.number(Scalar::Int32, variability), {}, nullptr, *global);
        keptForDebugger.push_back(global);
    };
    describe("programIndex", Variability::Varying, representation.laneNumbers(int32));
    describe("programCount", Variability::Uniform, llvm::ConstantInt::get(int32, target.width));
    llvm::appendToCompilerUsed(module, keptForDebugger);
}

} // namespace weft
