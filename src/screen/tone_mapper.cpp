#include "screen/tone_mapper.hpp"

#include <algorithm>

namespace animac {
namespace {

// Light is in units of a typical lit line.
constexpr float bloom_share = 0.17F;
constexpr float graticule_light = 0.09F;
constexpr float graticule_shade = 0.6F;  // the fraction of a trace that passes through a line

std::uint8_t* unpack(std::span<const std::uint32_t> pixels, std::uint8_t* rgb) noexcept {
  for (const std::uint32_t pixel : pixels) {
    for (const unsigned shift : {16U, 8U, 0U}) *rgb++ = static_cast<std::uint8_t>(pixel >> shift);
  }
  return rgb;
}

}  // namespace

ToneMapper::ToneMapper(int size, bool monitor)
    : size_(static_cast<std::size_t>(std::max(size, 1))),
      monitor_(monitor),
      colours_(spec()),
      graticule_(size_),
      bloom_(size_),
      row_(size_),
      trail_row_(size_),
      pixel_row_(size_) {}

void ToneMapper::set_look(const ScreenLook& look) {
  if (look.phosphor_type != look_.phosphor_type && !monitor_)
    colours_ = ColourTable(look.phosphor_type);
  look_ = look;
  const float flash = spec().has_trail() ? 0 : graticule_light;
  colours_.colour({&flash, 1}, {&graticule_light, 1}, {&graticule_colour_, 1});
}

std::span<const float> ToneMapper::brightness(const GlowMap& glow) {
  brightness_.resize(glow.light.size());
  std::ranges::transform(glow.light, brightness_.begin(), [gain = gain()](float light) {
    return light * gain / (light * gain + 0.35F);
  });
  return brightness_;
}

// A trail is too faint and too diffuse for its own bloom to show.
void ToneMapper::scatter(const GlowMap& glow) noexcept {
  const float faintest = ColourTable::faintest / std::max(gain(), 1e-9F);
  bloom_.scatter(glow, bloom_share * look_.bloom, faintest);
}

void ToneMapper::paint_row(const GlowMap& glow, const GlowMap& trail, std::size_t y,
                           std::span<std::uint32_t> pixels) noexcept {
  const bool has_trail = spec().has_trail();
  PixelRun part = bloom_.reach(y);
  part.cover(glow.lit[y]);
  if (has_trail) part.cover(trail.lit[y]);

  bloom_.light_row(glow, y, part, gain(), row_);
  if (has_trail) {
    std::ranges::transform(trail.light.subspan(y * size_ + part.first, part.size()),
                           &trail_row_[part.first],
                           [gain = gain()](float light) { return gain * light; });
  }

  std::ranges::fill(pixels.first(part.first), opaque_black);
  std::ranges::fill(pixels.subspan(part.end), opaque_black);
  if (look_.graticule) {
    float* light = has_trail ? trail_row_.data() : row_.data();
    graticule_.for_each_mark(y, [&](std::size_t x) {
      pixels[x] = graticule_colour_;
      if (x >= part.first && x < part.end) light[x] = graticule_shade * light[x] + graticule_light;
    });
  }
  colours_.colour(std::span(row_).subspan(part.first, part.size()),
                  std::span(trail_row_).subspan(part.first, part.size()),
                  pixels.subspan(part.first, part.size()));
}

void ToneMapper::paint(const GlowMap& glow, const GlowMap& trail,
                       std::span<std::uint32_t> pixels) noexcept {
  scatter(glow);
  for (std::size_t y = 0; y < std::min(size_, pixels.size() / size_); ++y) {
    paint_row(glow, trail, y, pixels.subspan(y * size_, size_));
  }
}

const Picture& ToneMapper::picture(const GlowMap& glow, const GlowMap& trail) {
  picture_.width = picture_.height = static_cast<int>(size_);
  picture_.rgb.resize(3 * size_ * size_);
  scatter(glow);
  std::uint8_t* rgb = picture_.rgb.data();
  for (std::size_t y = 0; y < size_; ++y) {
    paint_row(glow, trail, y, pixel_row_);
    rgb = unpack(pixel_row_, rgb);
  }
  return picture_;
}

// Each primary is rendered as a white picture, and masked to its own bits.
void ToneMapper::paint(std::span<const Primary> primaries,
                       std::span<std::uint32_t> pixels) noexcept {
  const std::size_t rows = std::min(size_, pixels.size() / size_);
  std::ranges::fill(pixels.first(rows * size_), opaque_black);
  for (const Primary& primary : primaries) {
    scatter(primary.glow);
    for (std::size_t y = 0; y < rows; ++y) {
      paint_row(primary.glow, primary.glow, y, pixel_row_);
      std::ranges::transform(pixel_row_, pixels.subspan(y * size_, size_), &pixels[y * size_],
                             [mask = primary.mask](std::uint32_t own, std::uint32_t rest) {
                               return (own & mask) | rest;
                             });
    }
  }
}

const Picture& ToneMapper::picture(std::span<const Primary> primaries) {
  picture_.width = picture_.height = static_cast<int>(size_);
  picture_.rgb.resize(3 * size_ * size_);
  pixels_.resize(size_ * size_);
  paint(primaries, pixels_);
  unpack(pixels_, picture_.rgb.data());
  return picture_;
}

}  // namespace animac
