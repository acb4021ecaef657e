// How many tile registers of each shape some products need.
#include "opt/matrix/tiles/demand.h"

namespace weft::matrix {

using namespace llvm;

Demand Demand::forSteps(ArrayRef<Step> steps, ArrayRef<Patch> kept) {
    SmallVector<Patch> held;
    for (const Patch &sum : kept)
        append_range(held, tilesOfSum(sum));
    Demand demand;
    for (const Patch &patch : held)
        ++demand.registers[patch.shape];
    // The two operands of a step need a register each even if they are the same memory, so count them apart.
    for (unsigned role = 0; role < std::tuple_size_v<Step>; ++role, held.clear())
        for (const Step &step : steps)
            if (!is_contained(held, step[role])) {
                held.push_back(step[role]);
                ++demand.registers[step[role].shape];
            }
    return demand;
}

Demand Demand::least(ArrayRef<Product> products, ArrayRef<Patch> kept) {
    Demand demand;
    for (const Product &product : products)
        for (const auto &group : product.groups)
            for (const Step &step : group)
                demand = demand.merged(forSteps(step, kept));
    return demand;
}

Demand Demand::ample(ArrayRef<Product> products, ArrayRef<Patch> kept) {
    Demand wanted;
    SmallVector<Step> firstGroups;
    for (const Product &product : products) {
        for (const auto &group : product.groups)
            wanted = wanted.merged(forSteps(group, kept));
        append_range(firstGroups, product.groups.front());
    }
    // Small products may share operands with one another.
    wanted = wanted.merged(forSteps(ArrayRef(firstGroups).take_front(kTileCount), kept));

    Demand demand = least(products, kept);
    for (unsigned iteration = 0; iteration < kTileCount; ++iteration)
        for (auto &[shape, count] : demand.registers)
            if (count < wanted.registers[shape] && demand.total() < kTileCount)
                ++count;
    return demand;
}

Demand Demand::merged(const Demand &other) const {
    Demand both = *this;
    for (const auto &[shape, count] : other.registers)
        both.registers[shape] = std::max(both.registers[shape], count);
    return both;
}

unsigned Demand::total() const {
    return sum_of(make_second_range(registers));
}

Allocation Demand::allocation() const {
    Allocation allocation;
    unsigned tile = 0;
    for (const auto &[shape, count] : registers)
        for (unsigned index = 0; index < count; ++index)
            allocation[tile++] = shape;
    return allocation;
}

SmallVector<TileConfig, 1> configsOf(const Allocation &allocation) {
    unsigned limits = 1;
    for (const RegisterShape &shape : allocation)
        if (shape.limitedFrom)
            limits = std::max(limits, *shape.limitedFrom + shape.rows);
    SmallVector<TileConfig, 1> configs(limits);
    for (auto [index, config] : enumerate(configs))
        for (const auto [tile, shape] : enumerate(allocation)) {
            const int inside = shape.limitedFrom ? static_cast<int>(index + 1 - *shape.limitedFrom) : kTileRows;
            config.setShape(tile, {std::min<unsigned>(std::max(inside, 1), shape.rows), shape.rowBytes});
        }
    return configs;
}

} // namespace weft::matrix
