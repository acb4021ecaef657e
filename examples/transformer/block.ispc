// One block of a transformer, as in Llama, on all cores:
//
//     x += attention(rotate(norm(x) * q), rotate(norm(x) * k), norm(x) * v) * o
//     x += (silu(norm(x) * gate) * (norm(x) * up)) * down
//
// The same code takes a whole prompt (prefill) or one further token (decoding).
#include "attention.isph"
#include "quantised.isph"

// The heads of queries that share each head of keys and values.
#define GROUP 4
// The panels of weights that one task takes.
#define SHARE 8

struct Block {
    // `qkv` gives a token's queries, then its keys, then its values. `gateUp` gives its gates and then what they scale.
    Weights qkv, output, gateUp, down;
    uniform float *uniform attentionGains;
    uniform float *uniform feedForwardGains;
    // One for each head of keys and values.
    uniform Cache *uniform caches;
};

// Room for the tokens of one call, rounded up to a multiple of ROWS, at the longest length that the block has.
struct Workspace {
    Activations quantised;
    uniform float *uniform projected;
    uniform float *uniform mixed;
};

static task void multiplyPanels(const uniform Activations x, const uniform Weights w, uniform float out[],
                                uniform int count, uniform bool adds) {
    const uniform int first = taskIndex * SHARE * PANEL;
    for (uniform int col = first; col < min(first + SHARE * PANEL, w.outputs); col += PANEL)
        multiplyPanel(x, w, out, count, col, adds);
}

static void project(const uniform Activations &x, const uniform Weights &w, uniform float out[], uniform int count,
                    uniform bool adds) {
    launch[(w.outputs + SHARE * PANEL - 1) / (SHARE * PANEL)] multiplyPanels(x, w, out, count, adds);
}

// RMSNorm. Like the next two, it leaves its token quantised for the product that follows.
static task void normalise(const uniform float x[], const uniform float gains[], uniform float room[],
                           const uniform Activations to) {
    const uniform float *uniform token = x + taskIndex * to.length;
    uniform float *uniform normal = room + taskIndex * to.length;
    float squares = 0;
    foreach (i = 0 ... to.length)
        squares += token[i] * token[i];
    const uniform float scale = 1 / sqrt(reduce_add(squares) / to.length + 1e-5f);
    foreach (i = 0 ... to.length)
        normal[i] = token[i] * scale * gains[i];
    quantise_row(normal, to, taskIndex);
}

static task void quantise(const uniform float x[], uniform int stride, const uniform Activations to) {
    quantise_row(x + taskIndex * stride, to, taskIndex);
}

// SwiGLU.
static task void activate(uniform float gateUp[], const uniform Activations to) {
    uniform float *uniform token = gateUp + taskIndex * 2 * to.length;
    foreach (i = 0 ... to.length)
        token[i] = token[i] / (1 + exp(-token[i])) * token[to.length + i];
    quantise_row(token, to, taskIndex);
}

// Turns a token's queries and keys by angles that depend on its position, and adds it to the caches.
static task void rotate(const uniform Block *uniform block, uniform float qkv[], uniform int groups,
                        uniform int position) {
    uniform float *uniform token = qkv + taskIndex * block->qkv.outputs;
    foreach (i = 0 ... HEAD / 2) {
        const float angle = (position + taskIndex) * pow(10000.0f, -2.0f * i / HEAD);
        const float sine = sin(angle), cosine = cos(angle);
        for (uniform int head = 0; head < groups * (GROUP + 1); ++head) {
            const float first = token[head * HEAD + i], second = token[head * HEAD + HEAD / 2 + i];
            token[head * HEAD + i] = first * cosine - second * sine;
            token[head * HEAD + HEAD / 2 + i] = first * sine + second * cosine;
        }
    }
    for (uniform int group = 0; group < groups; ++group)
        remember(block->caches[group], position + taskIndex, token + (groups * GROUP + group) * HEAD,
                 token + (groups * (GROUP + 1) + group) * HEAD);
}

// The rows of a matrix are ROWS tokens of one head, each of which sees one more key.
static task void attendInPrompt(const uniform Block *uniform block, const uniform float qkv[], uniform float out[],
                                uniform int position, uniform int count) {
    const uniform int head = taskIndex0, first = taskIndex1 * ROWS;
    const uniform int stride = block->qkv.outputs, start = first * stride + head * HEAD;
    attend<ROWS>(qkv + start, block->caches[head / GROUP], out + start, stride, min(count - first, ROWS),
                 position + first + 1, 1);
}

// With one token, they are the heads of a group.
static task void attendInGroup(const uniform Block *uniform block, const uniform float qkv[], uniform float out[],
                               uniform int position) {
    const uniform int start = taskIndex * GROUP * HEAD;
    attend<GROUP>(qkv + start, block->caches[taskIndex], out + start, HEAD, GROUP, position + 1, 0);
}

// Takes the `count` tokens in `x`, of which the first has `position`, through the block.
export void run_block(const uniform Block *uniform block, const uniform Workspace &work, uniform float x[],
                      uniform int position, uniform int count) {
    const uniform int heads = block->output.inputs / HEAD, bands = (count + ROWS - 1) / ROWS;
    uniform Activations inputs = work.quantised;
    inputs.rows = count == 1 ? 1 : bands * ROWS;

    inputs.length = block->qkv.inputs;
    launch[count] normalise(x, block->attentionGains, work.mixed, inputs);
    sync;
    project(inputs, block->qkv, work.projected, count, false);
    launch[count] rotate(block, work.projected, heads / GROUP, position);
    sync;
    if (count == 1)
        launch[heads / GROUP] attendInGroup(block, work.projected, work.mixed, position);
    else
        launch[heads, bands] attendInPrompt(block, work.projected, work.mixed, position, count);
    sync;
    inputs.length = block->output.inputs;
    launch[count] quantise(work.mixed, block->qkv.outputs, inputs);
    sync;
    project(inputs, block->output, x, count, true);

    inputs.length = block->gateUp.inputs;
    launch[count] normalise(x, block->feedForwardGains, work.mixed, inputs);
    sync;
    project(inputs, block->gateUp, work.projected, count, false);
    inputs.length = block->down.inputs;
    launch[count] activate(work.projected, inputs);
    sync;
    project(inputs, block->down, x, count, true);
}
