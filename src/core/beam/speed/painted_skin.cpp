#include "core/beam/speed/painted_skin.hpp"

#include <glm/geometric.hpp>

#include "core/beam/skin/surface.hpp"
#include "core/beam/spacing.hpp"

namespace animac {
namespace {

bool paints_by_speed(const DrawStyle& style) noexcept {
  return style.is_painted && !style.can_blank && !style.spin;
}

}  // namespace

float least_spacing(std::span<const Solid> solids, const DrawStyle& style,
                    float frame_samples) noexcept {
  constexpr float of_stride = 0.16F;
  if (!paints_by_speed(style) || style.turns > 0) return 0;
  // The stride is inversely proportional to the spacing.
  return std::sqrt(of_stride * sample_stride(solids, 1, frame_samples / style.slow)) / style.slow;
}

float sharpening(const DrawStyle& style) noexcept { return paints_by_speed(style) ? 1.6F : 1; }

DrawStyle style_of_rows(DrawStyle style, const Solid& solid, float stride) noexcept {
  constexpr float few_strides = 9;
  if (style.can_blank) return style;
  const bool is_bent = solid.surface != nullptr && !solid.surface->ribs.empty();
  if (paints_by_speed(style) && style.tours() && !is_bent) {
    style.written_order = style.returns_along_edge = true;
  } else if (2 * solid.widest < few_strides * stride) {
    style.evenness = 0;
  }
  return style;
}

void return_along_edge(const Solid& solid, std::size_t first, Strokes& strokes) noexcept {
  constexpr std::size_t lines_in_leg = 3;
  constexpr float samples_in_unit = 3;
  constexpr float near_end = 0.6F;  // since the filter shortens dark lines
  if (strokes.size() <= first) return;
  ProfilePoint place = strokes.back().profile_point(1);
  float angle = strokes.back().angle.at(1);
  glm::vec2 spot = solid.point(place, angle);
  const auto go_to = [&](const Stroke& line, float end) {
    const ProfilePoint to = line.profile_point(end);
    const float to_angle = angle + std::remainder(line.angle.at(end) - angle, two_pi);
    const glm::vec2 to_spot = solid.point(to, to_angle);
    const float length = std::min(solid.scale * glm::distance(spot, to_spot), 2.0F);
    strokes.push_back({Cubic::line(place.along, to.along), Cubic::line(place.radius, to.radius),
                       Cubic::line(angle, to_angle), 0, samples_in_unit * length});
    place = to;
    angle = to_angle;
    spot = to_spot;
  };
  const auto rises = [](const Stroke& line) { return line.angle.at(1) > line.angle.at(-1); };
  const bool first_rises = rises(strokes[first]);
  for (std::size_t legs = (strokes.size() - 1 - first) / lines_in_leg + 1; legs-- > 0;) {
    const Stroke line = strokes[first + legs * lines_in_leg];
    go_to(line, legs == 0 ? -1 : rises(line) == first_rises ? -near_end : near_end);
  }
}

}  // namespace animac
