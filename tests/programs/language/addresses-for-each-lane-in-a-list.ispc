// A list in braces may hold a constant address that differs from lane to lane.
uniform int numbers[2] = {10, 20};

struct Holder {
    int8 tag;
    uniform int *varying pointer;
    int64 address;
};

static noinline int read(const Holder &holder) { return *holder.pointer + *(uniform int *varying)holder.address; }

export uniform int check() {
    const Holder first = {2, &numbers[programIndex & 1], (int64)numbers};
    const Holder second = {2, numbers, (int64)&numbers[programIndex & 1]};
    return any(read(first) != 20 + 10 * (programIndex & 1) || read(second) != 20 + 10 * (programIndex & 1));
}
