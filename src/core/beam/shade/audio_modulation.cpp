#include "core/beam/shade/audio_modulation.hpp"

#include <bit>
#include <glm/geometric.hpp>

#include "core/rig/angles.hpp"
#include "core/rig/rotation.hpp"

namespace animac {
namespace {

// Catmull-Rom.
float between_samples(const float* sound, std::size_t traced, Oversampling oversampling) noexcept {
  const float place = static_cast<float>(traced) / oversampling.factor;
  const auto whole = static_cast<std::size_t>(place);
  const auto at = [&](std::size_t i) { return sound[std::min(i, oversampling.card_samples - 1)]; };
  const float a = at(whole > 0 ? whole - 1 : 0), b = at(whole), c = at(whole + 1),
              d = at(whole + 2);
  const float t = place - static_cast<float>(whole);
  return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

}  // namespace

AudioModulation::AudioModulation(const Rig& rig, std::size_t max_samples) : rig_(rig) {
  if (rig.modulators().empty()) return;
  joints_.resize(rig.bones().size());
  sum_.resize(max_samples);
  points_.resize(max_samples);
  for (std::size_t i = 0; i < rig.modulators().size(); ++i) {
    for (const ParamId id : rig.modulators()[i].targets) {
      const std::optional<std::size_t> bone = rig.params().bone_of(id);
      Hinge& joint = bone ? joints_[*bone] : navel_;
      const std::string_view field = rig.params().spec(id).field();
      Set& set = field == "r"       ? joint.r
                 : field == "theta" ? joint.theta
                 : field == "phi"   ? joint.phi
                                    : joint.offset.at(field[0] - 'x');
      set |= Set{1} << i;
    }
  }
}

void AudioModulation::set(const Values& values, const ViewScene& scene,
                          std::span<const float* const> sounds,
                          Oversampling oversampling) noexcept {
  constexpr float deepest = 1e4F;  // keeps every sum finite
  sounds_ = sounds;
  oversampling_ = oversampling;
  active_ = 0;
  for (std::size_t i = 0; i < std::min(sounds.size(), rig_.modulators().size()); ++i) {
    depths_[i] =
        std::clamp(values[rig_.params().modulator_id("modulator.*.depth", i)], -deepest, deepest);
    if (sounds[i] != nullptr && depths_[i] != 0) active_ |= Set{1} << i;
  }
  if (!is_on()) return;

  zoom_ = static_cast<float>(scene.zoom());
  navel_.axes = scene.turn();
  const std::span<const PosedBone> posed = scene.posed();
  const auto in_view = [&](const BoneEnd& end) {
    return glm::vec3(scene.zoom() * (scene.turn() * end.position));
  };
  for (const std::size_t bone : rig_.parents_first()) {
    Hinge& joint = joints_[bone];
    joint.pivot = in_view(posed[bone].start);
    joint.axes = scene.turn() * joint_axes(rig_, values, posed, bone);
    joint.heading = scene.turn() * posed[bone].start.axes[1];
    joint.phi_axis =
        joint.axes * glm::vec3(rotation(Axis::y, -values[param_id("bone.*.theta", bone)])[2]);

    const int parent = rig_.bones()[bone].parent;
    if (parent == navel) continue;
    const Hinge& last = joints_[parent];
    const bool is_absolute =
        as_choice<Joint>(values[param_id("bone.*.joint", bone)]) == Joint::absolute;
    joint.above = last.moves() ? parent : last.above;
    joint.hook = is_absolute ? std::optional(in_view(posed[parent].end)) : std::nullopt;
    if (!last.moves() && last.hook) joint.hook = last.hook;
  }
}

// Empty if none of them is active.
std::span<const float> AudioModulation::sum(Set set, std::size_t first, std::size_t size) noexcept {
  set &= active_;
  if (set == 0) return {};
  std::fill_n(sum_.begin(), size, 0.0F);
  for (; set != 0; set &= set - 1) {
    const auto modulator = static_cast<std::size_t>(std::countr_zero(set));
    const float depth = depths_[modulator];
    const float* const sound = sounds_[modulator];
    if (oversampling_.factor == 1) {
      for (std::size_t i = 0; i < size; ++i) sum_[i] += depth * sound[first + i];
    } else {
      for (std::size_t i = 0; i < size; ++i)
        sum_[i] += depth * between_samples(sound, first + i, oversampling_);
    }
  }
  return std::span(sum_).first(size);
}

void AudioModulation::modulate_radius(const Chain& chain, std::size_t first, std::size_t size,
                                      float* radius, float* angle) noexcept {
  const Surface& surface = *chain.solid->surface;
  if (!is_on() || surface.is_sheet) return;
  const std::span<const float> added = sum(joints_[surface.bone].r, first, size);
  const bool is_line = chain.stroke_kind == StrokeKind::wire || surface.r == 0;
  for (std::size_t i = 0; i < added.size(); ++i) {
    if (!is_line) {
      radius[i] *= positive_part(
          1 + zoom_ * added[i] *
                  (surface.relief > 0 ? 1 / (surface.at_black + surface.by_grey) : 1) / surface.r);
      continue;
    }
    // A line has no radius to modulate, so it shows the waveform instead.
    radius[i] = zoom_ * added[i];
    if (chain.stroke_kind == StrokeKind::wire) angle[i] = pi / 2;
  }
}

// Both angles turn a bone the negative way about their axes.
void AudioModulation::turn(Set set, const glm::vec3& pivot, const glm::vec3& axis,
                           std::size_t first, std::span<glm::vec3> points) noexcept {
  const float handed = glm::dot(glm::cross(navel_.axes[0], navel_.axes[1]), navel_.axes[2]);
  const std::span<const float> degrees = sum(set, first, points.size());
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    const float angle = degrees[i] * handed * (-pi / 180);
    const glm::vec3 sideways = glm::cross(axis, points[i] - pivot);
    points[i] += std::sin(angle) * sideways + (1 - std::cos(angle)) * glm::cross(axis, sideways);
  }
}

// A mesh has no radius, so its points move away from the bone instead.
void AudioModulation::swell(const Hinge& joint, std::size_t first,
                            std::span<glm::vec3> points) noexcept {
  const std::span<const float> added = sum(joint.r, first, points.size());
  for (std::size_t i = 0; i < added.size(); ++i) {
    const glm::vec3 offset = points[i] - joint.pivot;
    const glm::vec3 away = offset - glm::dot(offset, joint.heading) * joint.heading;
    points[i] += away * std::max(zoom_ * added[i] / (glm::length(away) + 1e-6F), -1.0F);
  }
}

void AudioModulation::slide(const Hinge& joint, std::size_t first,
                            std::span<glm::vec3> points) noexcept {
  for (int axis = 0; axis < 3; ++axis) {
    const std::span<const float> added = sum(joint.offset.at(axis), first, points.size());
    for (std::size_t i = 0; i < added.size(); ++i) points[i] += zoom_ * added[i] * joint.axes[axis];
  }
}

// From the bone up to the navel. Each sample is split into a point, which the next joint moves, and
// a remainder, which is only translated with it.
void AudioModulation::modulate_points(const Surface& surface, std::size_t first, std::size_t size,
                                      float* x, float* y, float* z) noexcept {
  if (!is_on() || surface.is_backdrop) return;
  const std::span<glm::vec3> points = std::span(points_).first(size);
  const auto hook_to = [&](const glm::vec3& hook) {
    for (std::size_t i = 0; i < size; ++i) {
      x[i] += points[i].x - hook.x;
      y[i] += points[i].y - hook.y;
      z[i] += points[i].z - hook.z;
      points[i] = hook;
    }
  };
  for (std::size_t i = 0; i < size; ++i)
    points[i] = {std::exchange(x[i], 0), std::exchange(y[i], 0), std::exchange(z[i], 0)};

  if (surface.is_mesh) swell(joints_[surface.bone], first, points);
  int bone = static_cast<int>(surface.bone);
  for (int level = 0; level <= most_inherited && bone != none; ++level) {
    const Hinge& joint = joints_[bone];
    turn(joint.phi, joint.pivot, joint.phi_axis, first, points);
    turn(joint.theta, joint.pivot, joint.axes[1], first, points);
    slide(joint, first, points);
    if (joint.hook) hook_to(*joint.hook);
    bone = joint.above;
  }
  slide(navel_, first, points);
  hook_to(glm::vec3(0));
}

}  // namespace animac
