// Short vectors and early exits: boxes go through a matrix and are tested against six planes.
// tolerance: 0

typedef float<3> Vector;
typedef float<4> Plane;

struct Object {
    Plane rows[3];
    Vector centre, extent;
};

static inline float dot3(Plane a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static bool is_visible(const Object &object, const uniform Plane planes[6]) {
    Vector centre, extent;
    for (uniform int r = 0; r < 3; ++r) {
        Plane row = object.rows[r];
        Plane sizes = {abs(row.x), abs(row.y), abs(row.z), 0};
        centre[r] = dot3(row, object.centre) + row.w;
        extent[r] = dot3(sizes, object.extent);
    }
    for (uniform int p = 0; p < 6; ++p) {
        uniform Plane plane = planes[p];
        uniform Plane sizes = {abs(plane.x), abs(plane.y), abs(plane.z), 0};
        cif (dot3(plane, centre) + plane.w < -0.05f * dot3(sizes, extent))
            return false;
    }
    return true;
}

static noinline unmasked void cull(uniform bool visible[], const uniform Object objects[], uniform int count,
                                   const uniform Plane planes[6]) {
    foreach (i = 0 ... count) {
        Object object = objects[i];
        visible[i] = is_visible(object, planes);
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform bool *uniform visible;
static uniform Object *uniform objects;
static uniform Plane *uniform planes;

export void setup() {
    visible = (uniform bool *uniform)random_bytes(4004);
    objects = (uniform Object * uniform) random_floats(20 * 4004, -1, 1);
    planes = (uniform Plane * uniform) random_floats(24, -0.3f, 1);
}

export void run() { cull(visible, objects, opaque(4004), planes); }

export uniform double digest() { return fingerprint(visible, 4004); }
