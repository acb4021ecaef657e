// Counts tile instructions, and estimates their time on Sapphire Rapids from the figures in Intel's optimisation
// manual.
//
// Loads, stores and products each have a unit that takes them in order. A whole tile keeps it busy for the manual's
// cycles between issues, and one of fewer rows in proportion. Tiles are not renamed, so the data of a load
// waits for earlier reads. Nothing else takes any time: no cache misses, and no vector or scalar instruction.
#pragma once

#include <algorithm>
#include <cstdio>

class TileModel {
public:
    enum Move : unsigned char { Load, StreamingLoad, Store };

    void configure() {
        ++configurations;
        finish += 204;
        loadsFree = storesFree = productsFree = finish;
    }

    void zero(unsigned tile) {
        ++zeroings;
        write(tile, std::max(read[tile], written[tile]) + 16);
    }

    void move(Move kind, unsigned tile, unsigned rows, unsigned rowBytes) {
        if (kind == Store) {
            ++stores;
            storedBytes += rows * rowBytes;
            issue(storesFree, written[tile], rows, 16);
            finish = std::max(finish, read[tile] = storesFree);
            return;
        }
        ++loads;
        streamingLoads += kind == StreamingLoad;
        loadedBytes += rows * rowBytes;
        const double start = issue(loadsFree, 0, rows, kind == Load ? 8 : 33);
        write(tile, std::max(start + (kind == Load ? 45 : 48), std::max(read[tile], written[tile]) + rows / 2.0));
    }

    void multiply(unsigned sum, unsigned left, unsigned right, unsigned rows) {
        ++products;
        const double start =
            issue(productsFree, std::max({read[sum], written[sum], written[left], written[right]}), rows, 16);
        read[left] = read[right] = productsFree;
        write(sum, start + 52);
    }

    void print(std::FILE *file) const {
        std::fprintf(file,
                     "%ld products, %ld loads (%ld t1, %ld bytes), %ld stores (%ld bytes), %ld zeroings, "
                     "%ld configurations; modelled: %.0f cycles\n",
                     products, loads, streamingLoads, loadedBytes, stores, storedBytes, zeroings, configurations,
                     finish);
        std::fflush(file);
    }

private:
    /// Returns when the instruction starts.
    static double issue(double &unitFree, double ready, unsigned rows, double cyclesOfWholeTile) {
        const double start = std::max(unitFree, ready);
        unitFree = start + cyclesOfWholeTile * rows / 16;
        return start;
    }

    void write(unsigned tile, double time) { finish = std::max(finish, written[tile] = time); }

    long configurations = 0, zeroings = 0, products = 0;
    long loads = 0, streamingLoads = 0, loadedBytes = 0, stores = 0, storedBytes = 0;
    double loadsFree = 0, storesFree = 0, productsFree = 0, finish = 0;
    /// When each tile's last reader is done with it, and when its last value is complete.
    double read[8] = {}, written[8] = {};
};
