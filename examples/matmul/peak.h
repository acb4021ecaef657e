// The instructions that multiply each type on this CPU, and a loop of nothing else, which shows the core's peak.
#pragma once

#include "kernels.h"

struct Peak {
    const char *instructions;
    void (*run)(long turns);
    double operationsPerTurn;
};

Peak peakOf(Element element, Variant variant);
