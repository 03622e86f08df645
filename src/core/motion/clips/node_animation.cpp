#include "core/motion/clips/node_animation.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "core/rig/angles.hpp"

namespace animac {
namespace {

struct KeyInterval {
  std::size_t from, to;
  double length_s, share;
};

KeyInterval interval_at(const KeyCurve& curve, double time_s) noexcept {
  constexpr double rounding_s = 2e-6;  // so that a step on a frame's start is not a frame late
  const std::vector<float>& times = curve.times_s;
  const auto next = static_cast<std::size_t>(
      std::upper_bound(times.begin(), times.end(), time_s + rounding_s) - times.begin());
  const std::size_t from = std::max<std::size_t>(next, 1) - 1;
  if (next == 0 || next == times.size() || curve.interpolation == KeyCurve::Interpolation::step)
    return {from, from, 0, 0};
  const double length_s = double{times[next]} - times[from];
  return {from, next, length_s, std::max((time_s - times[from]) / length_s, 0.0)};
}

glm::dquat unit_quaternion(const glm::dvec4& value) noexcept {
  return glm::normalize(glm::dquat(value.w, value.x, value.y, value.z));
}

// A mirror in one axis is a half turn about it and a scale of -1, which commutes with rotations.
// So the rotations of a mirrored skeleton can be chained apart from its scales.
void make_signs_alike(NodeTransform& local) noexcept {
  const glm::bvec3 is_negative = glm::lessThan(local.scale, glm::dvec3(0));
  if (!glm::any(is_negative)) return;
  const bool mirrors = (is_negative.x != is_negative.y) != is_negative.z;
  for (int axis = 0; axis < 3 && !glm::all(is_negative); ++axis) {
    if (is_negative[axis] == mirrors) local.turn *= glm::dquat(0, glm::dmat3(1)[axis]);
  }
  local.scale = glm::abs(local.scale) * (mirrors ? -1.0 : 1.0);
}

Capture::Placed placed_under(const Capture::Placed& parent, NodeTransform local) noexcept {
  make_signs_alike(local);
  const glm::dmat3 above(parent.stretch);
  const glm::dmat3 axes = glm::mat3_cast(local.turn);
  glm::dmat3 stretch = glm::transpose(axes) * above * axes;
  const glm::dvec3 place = parent.place + parent.turn * (above * local.place);
  double size = glm::length(place);
  for (int axis = 0; axis < 3; ++axis) size += glm::length(stretch[axis] *= local.scale[axis]);
  if (!(size < 1e15)) return parent;  // it would overflow a parameter
  return {place, parent.turn * local.turn, glm::mat3(stretch)};
}

}  // namespace

glm::dvec4 KeyCurve::value_at(double time_s) const noexcept {
  const auto [from, to, length_s, t] = interval_at(*this, time_s);
  const auto at = [this](std::size_t i) { return glm::dvec4(values[i]); };
  if (interpolation != Interpolation::cubic) return glm::mix(at(from), at(to), t);
  return glm::mix(at(3 * from + 1), at(3 * to + 1), t * t * (3 - 2 * t)) +
         length_s * t * (1 - t) * ((1 - t) * at(3 * from + 2) - t * at(3 * to));
}

glm::dquat KeyCurve::turn_at(double time_s) const noexcept {
  if (interpolation != Interpolation::linear) return unit_quaternion(value_at(time_s));
  const KeyInterval keys = interval_at(*this, time_s);
  return slerp_unclamped(unit_quaternion(values[keys.from]), unit_quaternion(values[keys.to]),
                         keys.share);
}

void NodeAnimation::sample(double time_s, std::span<const Capture::Joint> joints,
                           std::span<Capture::Placed> placed) const noexcept {
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const int parent = joints[i].parent;
    placed[i] = parent >= 0 ? placed[parent] : Capture::Placed{glm::dvec3(0), {1, 0, 0, 0}};
    for (const std::uint32_t index : paths[i]) {
      const Node& node = nodes[index];
      NodeTransform local = node.rest;
      if (!node.place.empty()) local.place = node.place.value_at(time_s);
      if (!node.turn.empty()) local.turn = node.turn.turn_at(time_s);
      if (!node.scale.empty()) local.scale = node.scale.value_at(time_s);
      placed[i] = placed_under(placed[i], local);
    }
  }
}

}  // namespace animac
