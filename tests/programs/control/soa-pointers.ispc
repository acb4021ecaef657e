// A pointer into an soa array counts elements across its blocks, in both directions and from any element.
extern "C" uniform int opaque(uniform int value);

struct Particle { int id; int8 flags[3]; double mass; };
static soa<4> Particle particles[20];
static soa<4> Particle *uniform sixth = &particles[5];

static noinline int idAt(soa<4> Particle *uniform origin, int offset) { return origin[offset].id; }

export uniform int check() {
    foreach (i = 0 ... 80) {
        particles[i].id = i;
        particles[i].flags[i % 3] = i;
        particles[i].mass = 2 * i;
    }
    if (sixth->id != 5 || any(idAt(sixth, programIndex - 5) != programIndex))
        return 1;

    soa<4> Particle *own = particles + opaque(3) + programIndex;
    own += 7;
    --own;
    const int index = programIndex + 9;
    if (any(own->mass != 2 * index || own->flags[index % 3] != index))
        return 2;
    if (any(own - sixth != index - 5) || any(own <= sixth) || any(own + 1 < own))
        return 3;
    return sizeof(soa<4> Particle) == 64 ? 0 : 4;
}
