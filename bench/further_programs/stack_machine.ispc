// An interpreter: uniform instructions drive a stack of varying values.
// tolerance: 1e-4

enum Code { INPUT, CONSTANT, ADD, MULTIPLY, SUBTRACT, LEAST, SINE, ROOT, CHOOSE };

struct Instruction {
    Code code;
    int column;
    float value;
};

static float evaluate(const uniform Instruction program[], uniform int length, const uniform float table[],
                      uniform int rows, int row) {
    float stack[16];
    uniform int top = -1;
    for (uniform int at = 0; at < length; ++at) {
        switch (program[at].code) {
        case INPUT: stack[++top] = table[program[at].column * rows + row]; break;
        case CONSTANT: stack[++top] = program[at].value; break;
        case ADD: --top; stack[top] += stack[top + 1]; break;
        case MULTIPLY: --top; stack[top] *= stack[top + 1]; break;
        case SUBTRACT: --top; stack[top] -= stack[top + 1]; break;
        case LEAST: --top; stack[top] = min(stack[top], stack[top + 1]); break;
        case SINE: stack[top] = sin(stack[top]); break;
        case ROOT: stack[top] = sqrt(abs(stack[top])); break;
        case CHOOSE: top -= 2; stack[top] = stack[top] > 0.5f ? stack[top + 1] : stack[top + 2]; break;
        }
    }
    return stack[0];
}

static noinline unmasked void run_all(uniform float out[], const uniform Instruction program[], uniform int length,
                                      const uniform float table[], uniform int rows) {
    foreach (row = 0 ... rows)
        out[row] = evaluate(program, length, table, rows, row);
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform float *uniform out, *uniform table;
static uniform Instruction program[49];

export void setup() {
    out = random_floats(8003, 0, 1);
    table = random_floats(4 * 8003, 0, 1);
    uniform Code codes[16] = {INPUT,    CONSTANT, MULTIPLY, ADD,  INPUT,    INPUT,    LEAST, SINE,
                              CONSTANT, CHOOSE,   INPUT,    ROOT, CONSTANT, SUBTRACT, INPUT, CHOOSE};
    for (uniform int i = 0; i < 49; ++i) {
        uniform Instruction instruction = {i == 0 ? INPUT : codes[(i - 1) % 16], opaque(i % 4), 0.01f * i};
        program[i] = instruction;
    }
}

export void run() { run_all(out, program, opaque(49), table, opaque(8003)); }

export uniform double digest() { return weighted_sum(out, 8003); }
