#include "opt/masks/machine_form.h"

#include "opt/masks/mask_ir.h"

namespace weft {

using namespace llvm;

Type *machineType(Type *type, const Target &target) {
    if (!isMaskType(type))
        return type;
    const unsigned lanes = cast<FixedVectorType>(type)->getNumElements();
    if (target.maskBits == 1)
        return IntegerType::get(type->getContext(), lanes);
    const unsigned bits = lanes <= target.width ? target.maskBits : bit_floor(target.vectorBits() / lanes);
    return FixedVectorType::get(IntegerType::get(type->getContext(), std::clamp(bits, 8U, target.maskBits)), lanes);
}

} // namespace weft
