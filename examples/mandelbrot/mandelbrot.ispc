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

static inline void draw_pixel(const uniform View &view, int row, int column, uniform int pixels[]) {
    pixels[row * view.width + column] =
        escape_time(view.left + column * view.step, view.top + row * view.step, view.limit);
}

export void draw(const uniform View &view, uniform int pixels[]) {
    foreach (row = 0 ... view.height, column = 0 ... view.width)
        draw_pixel(view, row, column, pixels);
}

export void draw_in_parallel(const uniform View &view, uniform int pixels[]) {
    launch foreach (row = 0 ... view.height, column = 0 ... view.width)
        draw_pixel(view, row, column, pixels);
}

export uniform int gang_width() {
    return programCount;
}
