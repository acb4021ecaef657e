// Lists of unequal length: pressure and viscosity between the particles of neighbouring cells.
// tolerance: 1e-3

struct Vec3 {
    float x, y, z;
};

static inline Vec3 vec3(float x, float y, float z) {
    Vec3 v = {x, y, z};
    return v;
}
static inline Vec3 operator+(Vec3 a, Vec3 b) { return vec3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline Vec3 operator-(Vec3 a, Vec3 b) { return vec3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline Vec3 operator*(Vec3 a, float s) { return vec3(a.x * s, a.y * s, a.z * s); }
static inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

struct Particle {
    Vec3 position, velocity;
    float density, pressure;
};

struct Grid {
    const uniform int *uniform starts;
    uniform int side;
    uniform float reach;
};

static void add_pair(Vec3 &force, const Particle &self, const Particle &other, uniform float reach) {
    Vec3 apart = self.position - other.position;
    float squared = dot(apart, apart);
    if (squared >= reach * reach || squared < 1e-10f)
        return;
    float distance = sqrt(squared);
    float weight = reach - distance;
    force = force + apart * ((self.pressure + other.pressure) * weight * weight / (2 * other.density * distance));
    force = force + (other.velocity - self.velocity) * (0.1f * weight / other.density);
}

static noinline unmasked void find_forces(uniform Vec3 forces[], const uniform Particle particles[], uniform int count,
                                          const uniform Grid &grid) {
    foreach (i = 0 ... count) {
        Particle self = particles[i];
        int cx = (int)(self.position.x / grid.reach), cy = (int)(self.position.y / grid.reach);
        Vec3 force = {0, 0, 0};
        for (int y = max(cy - 1, 0); y <= min(cy + 1, grid.side - 1); ++y) {
            for (int x = max(cx - 1, 0); x <= min(cx + 1, grid.side - 1); ++x) {
                int cell = y * grid.side + x;
                for (int j = grid.starts[cell]; j < grid.starts[cell + 1]; ++j) {
                    Particle other = particles[j];
                    add_pair(force, self, other, grid.reach);
                }
            }
        }
        forces[i] = force;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static const uniform int SIDE = 14;
static uniform Particle *uniform particles;
static uniform Vec3 *uniform forces;
static uniform Grid grid;
static uniform int count;

export void setup() {
    uniform int *uniform starts = random_ints(SIDE * SIDE + 1, 5, 14);
    count = 0;
    for (uniform int c = 0; c <= SIDE * SIDE; ++c) {
        uniform int here = c < SIDE * SIDE ? starts[c] : 0;
        starts[c] = count;
        count += here;
    }
    particles = (uniform Particle * uniform) random_floats(8 * count, 0.02f, 0.98f);
    forces = (uniform Vec3 * uniform) random_floats(3 * count, 0, 1);
    for (uniform int c = 0; c < SIDE * SIDE; ++c)
        for (uniform int i = starts[c]; i < starts[c + 1]; ++i) {
            particles[i].position.x += c % SIDE;
            particles[i].position.y += c / SIDE;
        }
    grid.starts = starts;
    grid.side = SIDE;
    grid.reach = 1;
}

export void run() { find_forces(forces, particles, opaque(count), grid); }

export uniform double digest() { return weighted_sum((uniform float *uniform)forces, 3 * count); }
