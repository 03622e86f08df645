#include "app/tape_tools/plot_canvas.hpp"

#include <stb_easy_font.h>

#include <algorithm>
#include <cmath>

#include "core/base/utf8.hpp"
#include "media/png_file.hpp"

namespace animac {
namespace {

constexpr int plot_font_scale = 2;

std::string in_plot_font(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const char32_t code = take_character(text).code;
    plain += code >= ' ' && code <= '~' ? static_cast<char>(code) : '?';
  }
  return plain;
}

}  // namespace

PlotCanvas::PlotCanvas(int width, int height, PlotColour paper)
    : width_(width), height_(height), rgb_(paper.size() * width * height) {
  for (std::size_t i = 0; i < rgb_.size(); ++i) rgb_[i] = paper[i % paper.size()];
}

void PlotCanvas::fill(double left, double top, double right, double bottom, PlotColour ink,
                      double opacity) {
  const auto inside = [](double edge, int size) {
    return static_cast<int>(std::clamp<double>(edge, 0, size));
  };
  for (int y = inside(top, height_); y < inside(std::ceil(bottom), height_); ++y) {
    const double tall = std::min<double>(bottom, y + 1) - std::max<double>(top, y);
    for (int x = inside(left, width_); x < inside(std::ceil(right), width_); ++x) {
      const double cover =
          opacity * tall * (std::min<double>(right, x + 1) - std::max<double>(left, x));
      std::uint8_t* pixel = &rgb_[ink.size() * (static_cast<std::size_t>(y) * width_ + x)];
      for (const std::uint8_t level : ink) {
        *pixel = static_cast<std::uint8_t>(std::lround(*pixel + cover * (level - *pixel)));
        ++pixel;
      }
    }
  }
}

void PlotCanvas::write(int left, int top, std::string_view text, PlotColour ink) {
  struct Corner {
    float x, y, z;
    std::uint32_t colour;
  };
  using Quad = std::array<Corner, 4>;
  constexpr std::size_t max_quads_in_letter = 16;
  std::string plain = in_plot_font(text);
  std::vector<Quad> quads(max_quads_in_letter * plain.size());
  quads.resize(stb_easy_font_print(0, 0, plain.data(), nullptr, quads.data(),
                                   static_cast<int>(quads.size() * sizeof(Quad))));
  constexpr double scale = plot_font_scale;
  for (const Quad& quad : quads) {
    fill(left + scale * quad[0].x, top + scale * quad[0].y, left + scale * quad[2].x,
         top + scale * quad[2].y, ink);
  }
}

int PlotCanvas::width_of(std::string_view text) {
  return plot_font_scale * stb_easy_font_width(in_plot_font(text).data());
}

std::string PlotCanvas::shortened(std::string_view text, int width) {
  const std::string plain = in_plot_font(text);
  std::string shown = plain;
  for (std::size_t kept = std::min<std::size_t>(plain.size() / 2, 200);
       kept > 0 && width_of(shown) > width; --kept)
    shown = plain.substr(0, kept - 1) + "..." + plain.substr(plain.size() - kept);
  return shown;
}

std::string PlotCanvas::png() const { return encode_png(width_, height_, rgb_); }

}  // namespace animac
