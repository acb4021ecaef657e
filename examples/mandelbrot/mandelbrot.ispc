// The Mandelbrot set: a loop that each lane leaves at a different time, on one core and on all of them.

struct View {
    float left, top, step;
    int width, height, limit;
};

static inline int escape_time(float cx, float cy, uniform int limit) {
    float x = cx, y = cy;
    int iteration = 0;
    for (; iteration < limit && x * x + y * y <= 4; ++iteration) {
        float next = cx + (x * x - y * y);
        y = cy + 2 * x * y;
        x = next;
    }
    return iteration;
}

static void draw_row(const uniform View &view, uniform int row, uniform int pixels[]) {
    foreach (column = 0 ... view.width)
        pixels[row * view.width + column] =
            escape_time(view.left + column * view.step, view.top + row * view.step, view.limit);
}

export void draw(const uniform View &view, uniform int pixels[]) {
    for (uniform int row = 0; row < view.height; ++row)
        draw_row(view, row, pixels);
}

static task void row_task(const uniform View *uniform view, uniform int pixels[]) {
    draw_row(*view, taskIndex, pixels);
}

export void draw_in_parallel(const uniform View &view, uniform int pixels[]) {
    launch[view.height] row_task(&view, pixels);
}

export uniform int gang_width() {
    return programCount;
}
