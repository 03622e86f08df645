#include "screen/colour_table.hpp"

#include <bit>

#include "core/base/maths.hpp"

namespace animac {
namespace {

// Shades are indexed by the top bits of a float, which is to say by its logarithm.
constexpr float hottest = 64;
constexpr unsigned shade_shift = 17;  // leaves 64 shades to each doubling
constexpr std::uint32_t first_shade =
    std::bit_cast<std::uint32_t>(ColourTable::faintest) >> shade_shift;
constexpr std::uint32_t last_shade = std::bit_cast<std::uint32_t>(hottest) >> shade_shift;

std::uint32_t shade_of(float light) noexcept {
  const float seen = light > ColourTable::faintest ? light : ColourTable::faintest;
  return (std::bit_cast<std::uint32_t>(seen < hottest ? seen : hottest) >> shade_shift) -
         first_shade;
}

// Keeps the gaps between lines dark.
float toe(float light) noexcept { return light * (light + 0.03F) / (light + 0.15F); }

std::uint32_t level_of(float drive) noexcept {
  const float linear = -std::expm1(-drive);
  const float coded =
      linear < 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
  return static_cast<std::uint32_t>(std::lround(255 * saturate(coded)));
}

std::uint32_t packed(std::uint32_t red, std::uint32_t green, std::uint32_t blue) noexcept {
  return opaque_black | red << 16U | green << 8U | blue;
}

}  // namespace

ColourTable::ColourTable(const PhosphorSpec& spec)
    : spec_(spec), shades_(last_shade - first_shade + 1, spec_.has_trail() ? 0 : opaque_black) {
  const auto [red, green, blue] = spec_.tint;
  for (std::uint32_t shade = 1; shade < shades_.size(); ++shade) {
    const auto light = std::bit_cast<float>((first_shade + shade) << shade_shift);
    const float drive = toe(light);
    shades_[shade] = spec_.has_trail() ? level_of(light)
                                       : packed(level_of(red * drive), level_of(green * drive),
                                                level_of(blue * drive));
  }
}

// The indices come first, in loops of their own that the compiler can turn into vector code.
void ColourTable::colour(std::span<const float> light, std::span<const float> trail,
                         std::span<std::uint32_t> pixels) const noexcept {
  const std::uint32_t* shades = shades_.data();
  if (!spec_.has_trail()) {
    std::ranges::transform(light, pixels.begin(), shade_of);
    for (std::uint32_t& pixel : pixels) pixel = shades[pixel];
    return;
  }
  constexpr std::size_t run = 256;
  const Tint tint = spec_.tint;
  const Tint trail_tint = spec_.trail_tint;
  std::array<std::array<std::uint32_t, run>, 3> indices{};
  for (std::size_t first = 0; first < light.size(); first += run) {
    const std::size_t count = std::min(run, light.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      const float flash = toe(light[first + i]);
      const float after = toe(trail[first + i]);
      for (std::size_t c = 0; c < 3; ++c) {
        indices[c][i] = shade_of(tint[c] * flash + trail_tint[c] * after);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      pixels[first + i] =
          packed(shades[indices[0][i]], shades[indices[1][i]], shades[indices[2][i]]);
    }
  }
}

std::vector<std::uint32_t> ColourTable::swatches() const {
  const int steps = spec_.has_trail() ? 15 : 32;
  const auto light_at = [steps](int step) {
    const float share = static_cast<float>(step) / static_cast<float>(steps);
    return 0.6F * std::pow(share, 1.6F) / (1 - share);
  };
  std::vector<float> light;
  std::vector<float> trail;
  for (int i = 0; i < (spec_.has_trail() ? steps * steps : steps); ++i) {
    light.push_back(light_at(i % steps));
    trail.push_back(light_at(i / steps));
  }
  std::vector<std::uint32_t> colours(light.size());
  colour(light, trail, colours);
  return colours;
}

}  // namespace animac
