#include "core/beam/art/scan_direction.hpp"

#include <array>
#include <cmath>

#include "core/base/maths.hpp"
#include "core/rig/colour.hpp"

namespace animac {
namespace {

constexpr std::size_t survey_side = 20;
using Survey = std::array<float, survey_side * survey_side>;

Survey survey(const Texture& picture, const Crop& crop) noexcept {
  const glm::vec2 step = (crop.high - crop.low) / static_cast<float>(survey_side);
  const Texture::Level level = picture.level(1.4F / step.x, 1.4F / step.y);
  const auto texel_of = [&](std::size_t i, int axis, int size) {
    const float place = saturate(crop.low[axis] + (static_cast<float>(i) + 0.5F) * step[axis]);
    return std::min(static_cast<int>(place * static_cast<float>(size)), size - 1);
  };
  constexpr int bits = Texture::light_bits;
  constexpr int full = (1 << bits) - 1;
  Survey light{};
  for (std::size_t i = 0; i < light.size(); ++i) {
    const int index = texel_of(i / survey_side, 1, level.height) * level.pitch() +
                      texel_of(i % survey_side, 0, level.width);
    const std::int32_t texel = level.texels[index];
    light[i] = luminance(glm::vec3(texel & full, texel >> bits & full, texel >> 2 * bits));
  }
  return light;
}

// The mean over the lines of the depth of their gaps: all that a line climbs beyond its peak.
float gaps(const Survey& light, std::size_t along, std::size_t across) noexcept {
  float sum = 0;
  for (std::size_t line = 0; line < survey_side; ++line) {
    float last = 0;
    float peak = 0;
    for (std::size_t i = 0; i < survey_side; ++i) {
      const float here = light[line * across + i * along];
      sum += positive_part(here - last);
      peak = std::max(peak, last = here);
    }
    sum -= peak;
  }
  return sum / survey_side;
}

}  // namespace

ScanDirection best_scan_direction(const Texture& picture, const Crop& crop) noexcept {
  const Survey light = survey(picture, crop);
  const glm::vec2 part = crop.high - crop.low;
  // There are as many lines as the side that they start from is long.
  const float of_rows = gaps(light, 1, survey_side) * part.y;
  const float of_columns = gaps(light, survey_side, 1) * part.x * picture.aspect();
  constexpr float rounding = 1;  // a step of the texture
  return 3 * of_columns + rounding < of_rows ? ScanDirection::columns : ScanDirection::rows;
}

}  // namespace animac
