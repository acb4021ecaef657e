// An array of structs: move particles, bounce them off the floor and respawn the dead ones.
// tolerance: 1e-4

struct Particle {
    float x, y, z, vx, vy, vz, life;
};

struct World {
    float step, gravity, bounce;
};

static void advance(Particle &p, const uniform World &world) {
    p.life -= world.step;
    if (p.life <= 0) {
        p.x = p.y = p.z = 0;
        p.life = 5;
        return;
    }
    p.vy -= world.gravity * world.step;
    p.x += p.vx * world.step;
    p.y += p.vy * world.step;
    p.z += p.vz * world.step;
    if (p.y < 0) {
        p.y = -p.y;
        p.vy *= -world.bounce;
    }
}

static noinline unmasked void advance_all(uniform Particle next[], const uniform Particle now[],
                                          const uniform World *uniform world, uniform int count) {
    foreach (i = 0 ... count) {
        Particle p = now[i];
        advance(p, *world);
        next[i] = p;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);

static const uniform int COUNT = 3001;
static uniform float *uniform next, *uniform now;

export void setup() {
    next = random_floats(7 * COUNT, 0, 1);
    now = random_floats(7 * COUNT, -0.5f, 3);
}

export void run() {
    uniform World world = {opaque(2) * 0.01f, 9.8f, 0.7f};
    for (uniform int pass = 0; pass < 30; ++pass)
        advance_all((uniform Particle * uniform) next, (uniform Particle * uniform) now, &world, opaque(COUNT));
}

export uniform double digest() { return weighted_sum(next, 7 * COUNT); }
