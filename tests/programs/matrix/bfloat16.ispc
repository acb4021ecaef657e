// bfloat16 widens exactly, and narrows to the nearest even value while keeping NaN, at both variabilities.
#include <bfloat16.isph>
extern "C" uniform int opaque(uniform int value);

// Only <matrix.isph> takes this name.
struct matrix { int unused; };

static const uniform uint32 cases[][2] = {
    {0x3f800000, 0x3f80}, {0x3f808000, 0x3f80}, {0x3f808001, 0x3f81}, {0x3f818000, 0x3f82}, {0xbf817fff, 0xbf81},
    {0x7f7fffff, 0x7f80}, {0xff800000, 0xff80}, {0x80000000, 0x8000}, {0x00018000, 0x0002}, {0x007fffff, 0x0080},
};

export uniform int check() {
    if (sizeof(uniform bfloat16) != 2 || sizeof(varying bfloat16) != 2 * programCount) return 1;
    uniform bfloat16 stored[10];
    foreach (i = 0 ... opaque(10)) stored[i] = (bfloat16)floatbits(cases[i][0]);
    for (uniform int i = 0; i < opaque(10); ++i) {
        const uniform float narrowed = (uniform bfloat16)floatbits(cases[i][0]), loaded = stored[i];
        if (intbits(narrowed) != cases[i][1] << 16 || intbits(loaded) != cases[i][1] << 16) return 2 + i;
    }
    const uniform float low = (uniform bfloat16)floatbits(opaque(0x7f800001));
    const float high = (bfloat16)floatbits(opaque(-1) - programIndex);
    if (!isnan(low) || !all(isnan(high))) return 20;
    const uniform float folded = (uniform bfloat16)1.00390625f;
    return folded == 1 && stored[0] + stored[2] == 2.0078125f ? 0 : 21;
}
