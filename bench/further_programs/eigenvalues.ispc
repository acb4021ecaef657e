// Rotations of a small matrix in doubles: Jacobi sweeps until each lane has converged.
// tolerance: 1e-9

struct Symmetric {
    double a[3][3];
};

static void turn(Symmetric &m, uniform int p, uniform int q) {
    if (abs(m.a[p][q]) < 1e-14d)
        return;
    double theta = (m.a[q][q] - m.a[p][p]) / (2 * m.a[p][q]);
    double t = (theta < 0 ? -1.0d : 1.0d) / (abs(theta) + sqrt(theta * theta + 1));
    double c = 1 / sqrt(t * t + 1);
    double s = t * c;
    for (uniform int k = 0; k < 3; ++k) {
        double x = m.a[k][p], y = m.a[k][q];
        m.a[k][p] = c * x - s * y;
        m.a[k][q] = s * x + c * y;
    }
    for (uniform int k = 0; k < 3; ++k) {
        double x = m.a[p][k], y = m.a[q][k];
        m.a[p][k] = c * x - s * y;
        m.a[q][k] = s * x + c * y;
    }
}

static noinline unmasked void largest(uniform float out[], const uniform float tensors[], uniform int count) {
    foreach (i = 0 ... count) {
        Symmetric m;
        uniform int at = 0;
        for (uniform int r = 0; r < 3; ++r)
            for (uniform int c = r; c < 3; ++c)
                m.a[r][c] = m.a[c][r] = tensors[6 * i + at++];
        for (int sweep = 0; sweep < 10 && abs(m.a[0][1]) + abs(m.a[0][2]) + abs(m.a[1][2]) > 1e-10d; ++sweep)
            for (uniform int p = 0; p < 2; ++p)
                for (uniform int q = p + 1; q < 3; ++q)
                    turn(m, p, q);
        out[i] = (float)max(m.a[0][0], max(m.a[1][1], m.a[2][2]));
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform float *uniform out, *uniform tensors;

export void setup() {
    out = random_floats(3003, 0, 1);
    tensors = random_floats(6 * 3003, 0, 1);
}

export void run() { largest(out, tensors, opaque(3003)); }

export uniform double digest() { return weighted_sum(out, 3003); }
