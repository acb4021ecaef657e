#include "opt/memory/records.h"

#include <llvm/Analysis/VectorUtils.h>

namespace weft {

using namespace llvm;

namespace {

/// Members that one access in each lane covers.
struct Record {
    /// In bytes from the leader's address.
    std::int64_t start;
    /// The members at each element.
    SmallVector<SmallVector<Access, 1>, 4> fields;
};

/// Elements of 32 bits or more fill a vector register's 16 bytes, and narrower ones a 32- or 64-bit integer.
unsigned mostFields(unsigned elementBytes) {
    return std::min(4U, 16 / elementBytes);
}

SmallVector<Record> recordsOf(const Group &group) {
    const std::int64_t bytes = group.leader().elementBytes();
    SmallVector<std::pair<std::int64_t, Access>> sorted;
    for (const GroupMember &member : group.members)
        sorted.emplace_back(member.shape.offsets()[0] - group.shape().offsets()[0], member.access);
    sort(sorted, less_first());

    SmallVector<Record> records;
    for (const auto &[offset, access] : sorted) {
        const std::size_t field = records.empty() ? 0 : (offset - records.back().start) / bytes;
        const bool fits = !records.empty() && field < mostFields(bytes);
        if (!fits || (access.isStore() && field > records.back().fields.size()))
            records.push_back({offset, {}});
        Record &record = records.back();
        record.fields.resize((offset - record.start) / bytes + 1);
        record.fields.back().push_back(access);
    }
    return records;
}

/// Transposes each square block of as many elements as there are vectors.
SmallVector<Value *> transposeBlocks(IRBuilderBase &builder, SmallVector<Value *> vectors) {
    const unsigned size = vectors.size();
    const unsigned lanes = lanesOf(vectors.front());
    for (unsigned round = 1; round < size; round *= 2) {
        SmallVector<Value *> zipped;
        for (const unsigned index : seq(size)) {
            SmallVector<int> mask;
            for (const unsigned lane : seq(lanes))
                mask.push_back(lane - lane % size + index % 2 * size / 2 + lane % size / 2 + lane % 2 * lanes);
            zipped.push_back(builder.CreateShuffleVector(vectors[index / 2], vectors[index / 2 + size / 2], mask));
        }
        vectors = std::move(zipped);
    }
    return vectors;
}

class Emitter {
public:
    Emitter(IRBuilderBase &builder, const Group &group, const Record &record, ArrayRef<Value *> addresses)
        : builder(builder), record(record), addresses(addresses), type(group.type()), bits(type->getScalarSizeInBits()),
          fields(record.fields.size()), block(128 / bits) {}

    SmallVector<Value *> load() { return isPacked() ? loadPacked() : loadTransposed(); }

    void store(const SmallVector<Value *> &values) {
        if (isPacked())
            storePacked(values);
        else
            storeTransposed(values);
    }

private:
    bool isPacked() const { return bits < 32 || fields == 1; }
    Type *packedRecord() const { return fields == 1 ? type->getElementType() : builder.getIntNTy(fields * bits); }
    Type *packedVector() const { return fields == 1 ? type : type->getWithNewBitWidth(bit_ceil(fields) * bits); }
    Value *addressOf(unsigned lane) { return offsetBy(builder, addresses[lane], record.start); }

    SmallVector<Value *> loadPacked() {
        Value *packed = PoisonValue::get(packedVector());
        for (const unsigned lane : seq(addresses.size())) {
            Value *loaded = builder.CreateAlignedLoad(packedRecord(), addressOf(lane), Align(1));
            packed =
                builder.CreateInsertElement(packed, builder.CreateZExt(loaded, packedVector()->getScalarType()), lane);
        }
        SmallVector<Value *> values;
        for (const unsigned field : seq(fields))
            values.push_back(builder.CreateTrunc(field == 0 ? packed : builder.CreateLShr(packed, field * bits), type));
        return values;
    }

    void storePacked(ArrayRef<Value *> values) {
        Value *packed = builder.CreateZExt(values.front(), packedVector());
        for (const unsigned field : seq(1U, fields))
            packed = builder.CreateOr(
                packed, builder.CreateShl(builder.CreateZExt(builder.CreateFreeze(values[field]), packedVector()),
                                          field * bits));
        for (const unsigned lane : seq(addresses.size()))
            builder.CreateAlignedStore(builder.CreateTrunc(builder.CreateExtractElement(packed, lane), packedRecord()),
                                       addressOf(lane), Align(1));
    }

    SmallVector<Value *> loadTransposed() {
        auto *recordType = FixedVectorType::get(type->getElementType(), fields);
        SmallVector<Value *> vectors;
        for (const unsigned first : seq(block)) {
            SmallVector<Value *> rows;
            for (unsigned lane = first; lane < addresses.size(); lane += block)
                rows.push_back(
                    builder.CreateShuffleVector(builder.CreateAlignedLoad(recordType, addressOf(lane), Align(1)),
                                                createSequentialMask(0, fields, block - fields)));
            vectors.push_back(rows.size() == 1 ? rows.front() : concatenateVectors(builder, rows));
        }
        return transposeBlocks(builder, vectors);
    }

    void storeTransposed(SmallVector<Value *> values) {
        values.resize(block, PoisonValue::get(type));
        values = transposeBlocks(builder, values);
        for (const unsigned lane : seq(addresses.size()))
            builder.CreateAlignedStore(
                builder.CreateShuffleVector(values[lane % block], createSequentialMask(lane - lane % block, fields, 0)),
                addressOf(lane), Align(1));
    }

    IRBuilderBase &builder;
    const Record &record;
    const ArrayRef<Value *> addresses;
    FixedVectorType *const type;
    const unsigned bits;
    const unsigned fields;
    /// The elements in 16 bytes.
    const unsigned block;
};

} // namespace

unsigned recordsCost(const Group &group) {
    unsigned cost = 0;
    for (const Record &record : recordsOf(group)) {
        const unsigned fields = record.fields.size();
        cost += group.leader().lanes() * (has_single_bit(fields) ? 2 : 3) + 2 * (fields - 1);
    }
    return cost;
}

void emitRecords(IRBuilderBase &builder, const Group &group, ArrayRef<Value *> addresses, Replacements &replacements) {
    for (const Record &record : recordsOf(group)) {
        Emitter emitter(builder, group, record, addresses);
        SmallVector<Value *> values;
        if (group.leader().isStore()) {
            for (const ArrayRef<Access> field : record.fields)
                values.push_back(builder.CreateBitOrPointerCast(field.front().stored(), group.type()));
            emitter.store(values);
        } else {
            values = emitter.load();
        }
        for (const auto &[field, value] : zip(record.fields, values))
            for (const Access &access : field)
                replacements.replace(access, access.isStore() ? nullptr
                                                              : builder.CreateBitOrPointerCast(
                                                                    builder.CreateFreeze(value), access.type()));
    }
}

} // namespace weft
