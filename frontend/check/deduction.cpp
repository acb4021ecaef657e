// Deduces a template's arguments by matching its parameters, as they were written, against the types of a call.
#include "frontend/check/template_parameters.h"

namespace weft::checking {

namespace {

class Deduction {
public:
    Deduction(Checker &checker, ArrayRef<syntax::TemplateParameter> parameters, const TemplateArguments &given)
        : checker(checker), types(checker.types), parameters(parameters), givenCount(given.size()), deduced(given),
          settled(parameters.size()) {
        deduced.resize(parameters.size());
        settle();
    }

    /// Keeps what is known so far from being contradicted: later arguments must convert to it.
    void settle() {
        for (auto [index, argument] : llvm::enumerate(deduced))
            settled[index] = argument.type != nullptr;
    }

    /// False if the argument contradicts an earlier one. What merely does not match is left to the overload's cost.
    bool matchArgument(const syntax::Parameter &parameter, const Expr *argument) {
        ArrayRef<syntax::Derivation> derivations = parameter.declarator.derivations;
        if (checker.overloadedName(argument) || checker.untypedList(argument))
            return true;
        if (derivations.empty())
            return matchBase(parameter.specifiers, checker.valueType(argument));
        if (derivations.back().kind == syntax::Derivation::Reference) {
            const auto *place = dyn_cast<Place>(argument);
            bool isItself = place && !place->hasVaryingAddress && !place->type->isSoa();
            return match(parameter.specifiers, derivations.drop_back(),
                         isItself ? place->type : checker.valueType(argument));
        }
        const Type *pointer = checker.valueType(argument);
        return pointer->kind != Type::Pointer || match(parameter.specifiers, derivations.drop_back(), pointer->element);
    }

    /// Those that nothing has given or deduced have no type.
    const TemplateArguments &result() const { return deduced; }

private:
    bool match(const syntax::Specifiers &specifiers, ArrayRef<syntax::Derivation> derivations, const Type *type) {
        if (derivations.empty())
            return matchBase(specifiers, type);
        const syntax::Derivation &outer = derivations.back();
        constexpr std::array kKinds{Type::Pointer, Type::Reference, Type::Array, Type::Function};
        if (type->kind != kKinds[outer.kind])
            return true;
        if (outer.length && !matchValue(outer.length, length(type->count)))
            return false;
        for (auto [written, actual] : llvm::zip(outer.parameters, type->parameters))
            if (!match(written->specifiers, written->declarator.derivations, actual))
                return false;
        return match(specifiers, derivations.drop_back(), type->element);
    }

    bool matchBase(const syntax::Specifiers &specifiers, const Type *type) {
        const syntax::BaseType &base = specifiers.base;
        if (base.kind == syntax::BaseType::Matrix)
            return type->kind != Type::Matrix || matchMatrix(base.arguments, type);
        if (base.kind == syntax::BaseType::Instance)
            return matchInstance(base, type);
        if (base.vectorLength) {
            if (type->kind != Type::Vector)
                return true;
            if (!matchValue(base.vectorLength, length(type->count)))
                return false;
            type = type->element;
        }
        std::optional<std::size_t> index = base.kind == syntax::BaseType::Named ? indexOf(base.name) : std::nullopt;
        if (!index)
            return true;
        if (specifiers.qualifiers.isConst)
            type = checker.unqualified(type);
        // A variability in front of T is taken to be there to change it, so T itself gets the other one.
        if (Variability written = specifiers.qualifiers.variability; written != Variability::Unbound)
            type = types.withVariability(type,
                                         written == Variability::Uniform ? Variability::Varying : Variability::Uniform);
        if (const syntax::TypeName *set = parameters[*index].type) {
            type = checker.unqualified(type);
            if (Variability only = set->specifiers.qualifiers.variability; only != Variability::Unbound)
                type = types.withVariability(type, only);
        }
        return matchType(*index, type);
    }

    /// An argument of the instance that has no variability gives a type with the struct's.
    bool matchInstance(const syntax::BaseType &base, const Type *type) {
        const StructInstance *instance = checker.structTemplates.instanceOf(type);
        if (!instance || instance->origin->name() != base.name)
            return true;
        for (auto [written, actual] : llvm::zip(base.arguments, instance->arguments)) {
            if (actual.value || !written.type) {
                if (actual.value && !matchValue(written.value, actual))
                    return false;
                continue;
            }
            const syntax::Specifiers &specifiers = written.type->specifiers;
            const Type *bound =
                checker.bindVariability(actual.type, type->isSoa() ? Variability::Uniform : type->variability);
            if (!match(specifiers, written.type->derivations, bound))
                return false;
            std::optional<std::size_t> index = indexOf(specifiers.base.name);
            if (index && bound == actual.type && specifiers.qualifiers.variability == Variability::Unbound &&
                written.type->derivations.empty())
                deduced[*index].isPinned = true;
        }
        return true;
    }

    bool matchMatrix(ArrayRef<syntax::TemplateArgument> written, const Type *type) {
        if (written.size() != 4)
            return true;
        return (!written[0].type || matchBase(written[0].type->specifiers, checker.uniformOf(type->scalar))) &&
               matchValue(written[1].value, length(type->rows)) &&
               matchValue(written[2].value, length(type->columns)) &&
               matchValue(written[3].value, length(static_cast<unsigned>(type->use)));
    }

    /// A varying type takes in any uniform one, whose argument is then converted. A uniform type can still become
    /// varying.
    bool matchType(std::size_t index, const Type *type) {
        const Type *&known = deduced[index].type;
        if (!known)
            known = type;
        if (index < givenCount || known == type || (known->isVarying() && type->isUniform()))
            return true;
        const Type *varying = types.withVariability(known, Variability::Varying);
        if (!settled[index] && varying != types.withVariability(type, Variability::Varying))
            return false;
        if (type->isVarying())
            known = varying;
        return true;
    }

    bool matchValue(const syntax::Expr *written, const TemplateArgument &value) {
        const auto *name = llvm::dyn_cast_if_present<syntax::Name>(written);
        std::optional<std::size_t> index = name ? indexOf(name->text) : std::nullopt;
        if (!index || settled[*index])
            return true;
        if (!deduced[*index].type)
            deduced[*index] = value;
        return deduced[*index].value == value.value;
    }

    TemplateArgument length(std::uint64_t count) { return {checker.uniformOf(Scalar::Int64), count}; }

    std::optional<std::size_t> indexOf(StringRef name) const {
        for (auto [index, parameter] : llvm::enumerate(parameters))
            if (parameter.name.text == name)
                return index;
        return std::nullopt;
    }

    Checker &checker;
    TypeTable &types;
    ArrayRef<syntax::TemplateParameter> parameters;
    std::size_t givenCount;
    TemplateArguments deduced;
    llvm::SmallVector<bool> settled;
};

} // namespace

Callee *Checker::deduce(Template &pattern, const TemplateArguments &given, ArrayRef<Argument> arguments) {
    const syntax::Declaration &declaration = *pattern.declaration;
    ArrayRef<const syntax::Parameter *> parameters = parametersOf(declaration.declarators.front());
    if (given.size() > declaration.templateParameters.size() || arguments.size() > parameters.size())
        return nullptr;

    auto attempt = [&](bool defersLiterals) -> std::optional<TemplateArguments> {
        Deduction deduction(*this, declaration.templateParameters, given);
        for (bool deferred : {false, true}) {
            for (auto [parameter, argument] : llvm::zip(parameters, arguments))
                if ((defersLiterals && argument.isLiteral) == deferred &&
                    !deduction.matchArgument(*parameter, argument.expr))
                    return std::nullopt;
            deduction.settle();
        }
        TemplateArguments result = deduction.result();
        llvm::SaveAndRestore trying(mode, Mode::Trying);
        return addDefaultArguments(*this, pattern.withDefaults, pattern.scope, result) ? std::optional(result)
                                                                                       : std::nullopt;
    };
    // If the arguments disagree, literals only fill in what the others leave open, so `larger(1, x)` takes a float x.
    std::optional<TemplateArguments> deduced = attempt(/*defersLiterals=*/false);
    if (!deduced)
        deduced = attempt(/*defersLiterals=*/true);
    return deduced ? instantiate(pattern, *deduced) : nullptr;
}

} // namespace weft::checking
