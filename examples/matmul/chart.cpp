#include "chart.h"

#include <algorithm>
#include <cmath>
#include <ostream>

namespace {

constexpr int kMargin = 50;
constexpr int kLegendHeight = 30;
constexpr int kBarWidth = 18;
constexpr int kGroupWidth = 100;
constexpr int kPlotHeight = 140;
constexpr int kPanelHeight = kPlotHeight + 70;
constexpr std::array kColours{"#b0b7bf", "#7fb8e0", "#1565c0", "#ef8a2c"};
constexpr int kBars = kColours.size();

void text(std::ostream &out, int x, int y, const char *anchor, const std::string &words) {
    out << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << "'>" << words << "</text>\n";
}

void box(std::ostream &out, int x, int y, int width, int height, const char *colour) {
    out << "<rect x='" << x << "' y='" << y << "' width='" << width << "' height='" << height << "' fill='" << colour
        << "'/>\n";
}

void drawPanel(std::ostream &out, const Table &table, int top, int width) {
    const int floor = top + 35 + kPlotHeight;
    text(out, kMargin, top + 20, "start", table.title);
    for (int percent = 0; percent <= 100; percent += 25) {
        const int y = floor - kPlotHeight * percent / 100;
        box(out, kMargin, y, width, 1, "#dde1e5");
        text(out, kMargin - 6, y + 4, "end", std::to_string(percent) + "%");
    }
    int left = kMargin;
    for (const Result &result : table.results) {
        for (int bar = 0; bar < kBars; ++bar) {
            const auto height = static_cast<int>(std::lround(kPlotHeight * result.speeds[bar] / table.peak));
            const int x = left + (kGroupWidth - kBars * kBarWidth) / 2 + bar * kBarWidth;
            box(out, x, floor - height, kBarWidth - 2, height, kColours[bar]);
        }
        text(out, left + kGroupWidth / 2, floor + 16, "middle", result.shape.name());
        left += kGroupWidth;
    }
}

} // namespace

void writeSvg(std::ostream &out, const std::vector<Table> &tables) {
    int plotWidth = kBars * kGroupWidth;
    for (const Table &table : tables)
        plotWidth = std::max(plotWidth, static_cast<int>(table.results.size()) * kGroupWidth);
    const int width = plotWidth + 2 * kMargin;
    const int height = kLegendHeight + static_cast<int>(tables.size()) * kPanelHeight;

    out << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height
        << "' font-family='sans-serif' font-size='12'>\n";
    box(out, 0, 0, width, height, "white");
    for (int bar = 0; bar < kBars; ++bar) {
        box(out, kMargin + bar * kGroupWidth, 10, 12, 12, kColours[bar]);
        text(out, kMargin + bar * kGroupWidth + 17, 20, "start", kColumnNames[bar]);
    }
    int top = kLegendHeight;
    for (const Table &table : tables) {
        drawPanel(out, table, top, plotWidth);
        top += kPanelHeight;
    }
    out << "</svg>\n";
}
