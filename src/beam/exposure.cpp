#include "beam/exposure.hpp"

namespace animac {
namespace {

// The spot killer. A figure starts to dim when it is as small as a line 0.06 long.
constexpr float safe_area = 1e-3F;
constexpr float speck_area = safe_area / 4;

// With no Z, time is the only way to dim a bone. With Z, a bone gives its time up as it goes out.
float claim(const Stroke& stroke, const Style& style) noexcept {
  if (style.clockwork()) return stroke.area;
  return stroke.area * (style.can_blank ? std::min(20 * stroke.level, 1.0F) : stroke.level);
}

}  // namespace

bool expose(std::span<Stroke> strokes, const Style& style, float frame_samples) noexcept {
  float area = 0;
  float least = 0;
  for (Stroke& stroke : strokes) {
    stroke.area = claim(stroke, style);
    area += stroke.area;
    least += stroke.least_samples;
  }
  if (!(area > speck_area)) return false;

  // Each stroke has its least time. What remains goes to those whose share is more than that. If
  // even the least is too much, all are hurried alike and the picture softens.
  const float due_per_area = frame_samples / area;
  const float haste = std::min(0.9F * frame_samples / std::max(least, 1.0F), 1.0F);
  float wanted = 0;
  for (Stroke& stroke : strokes) {
    stroke.duration = std::max(stroke.area * due_per_area - haste * stroke.least_samples, 0.0F);
    wanted += stroke.duration;
  }
  const float granted = (frame_samples - haste * least) / wanted;

  const float brightness = style.brightness * saturate((area - speck_area) / (safe_area - speck_area));
  double time = -haste * strokes.front().least_samples / 2;
  for (Stroke& stroke : strokes) {
    stroke.start = static_cast<float>(time);
    stroke.duration = haste * stroke.least_samples + granted * stroke.duration;
    time += stroke.duration;
    if (stroke.kind == Stroke::Kind::jump) continue;
    const float due = stroke.area * due_per_area;
    stroke.level *= brightness * std::min(due / (stroke.duration + 1e-6F), 1.0F);
  }
  return true;
}

}  // namespace animac
