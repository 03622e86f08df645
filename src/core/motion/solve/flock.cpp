#include "core/motion/solve/flock.hpp"

#include <glm/matrix.hpp>

#include "core/base/maths.hpp"
#include "core/motion/wave.hpp"

namespace animac {
namespace {

constexpr std::size_t most_heeded = 64;

// Smooth noise from -1 to 1 on each axis, with a new value for each unit of `time`.
glm::dvec3 wander(std::uint32_t seed, std::size_t bird, double time) noexcept {
  const auto part = [&](std::uint32_t i) {
    return wave(Shape::noise, time, seed + 3 * static_cast<std::uint32_t>(bird) + i);
  };
  return {part(0), part(1), part(2)};
}

}  // namespace

FlockSolver::FlockSolver(const Rig& rig, const Flock& flock, std::size_t number)
    : flock_(flock), ids_(rig.params().ids<spec::flock_rows>(number)), birds_(flock.bones.size()) {}

void FlockSolver::migrate_from(const FlockSolver& old) noexcept {
  if (old.birds_.size() != birds_.size()) return;
  std::ranges::copy(old.birds_, birds_.begin());
  is_flying_ = old.is_flying_;
  flown_ = old.flown_;
}

void FlockSolver::archive(StateArchive& state) {
  if (!state.open_parameter("birds", ids_.first) || !state.has_count(birds_.size())) return;
  state(is_flying_, flown_);
  for (Bird& bird : birds_) state(bird.place, bird.heading, bird.turn_rate);
}

void FlockSolver::scatter(const Values& values) noexcept {
  for (std::size_t i = 0; i < birds_.size(); ++i) {
    birds_[i] = {point_at(values, ids_["flock.*.x"]) +
                     0.7 * values[ids_["flock.*.range"]] * wander(flock_.seed, i, -1),
                 unit_or_zero(wander(flock_.seed, i, -2) + glm::dvec3(1.01, 0, 0))};
  }
  is_flying_ = true;
  flown_ = 0;
}

// A bird's desired turn, for each unit of spacing that it flies.
glm::dvec3 FlockSolver::steering_of(std::size_t bird, const Values& values) const noexcept {
  const Bird& own = birds_[bird];
  const double spacing = values[ids_["flock.*.spacing"]];
  const double per_spacing = 1 / spacing;
  glm::dvec3 away(0), along(0), toward(0);
  double total_weight = 1e-3;
  // In a large flock it heeds a different sample in each frame, which its slow turning averages.
  const std::size_t every = (birds_.size() + most_heeded - 1) / most_heeded;
  const auto first = static_cast<std::size_t>(
      saturate(static_cast<float>(std::fmod(997 * flown_, 1.0))) * static_cast<float>(every));
  for (std::size_t i = (bird + first) % every; i < birds_.size(); i += every) {
    const Bird& other = birds_[i];
    if (&other == &own) continue;
    const glm::dvec3 gap = (other.place - own.place) * per_spacing;
    const double distance = std::sqrt(glm::dot(gap, gap)) + 1e-9;
    const double heed = positive_part(1 - distance * (1.0 / 3));
    away -= gap * (positive_part(1 - distance) / distance);
    along += heed * other.heading;
    toward += heed * gap;
    total_weight += heed;
  }
  away *= static_cast<double>(every);

  const double range = values[ids_["flock.*.range"]];
  const glm::dvec3 home = point_at(values, ids_["flock.*.x"]) - own.place;
  const double homing = std::max(glm::length(home) / range - 0.7, 0.0) * spacing / range;
  // One that flies straight away from home must still pick a side.
  const glm::dvec3 back = unit_or_zero(perpendicular_part(home, own.heading));
  return 3.0 * values[ids_["flock.*.separation"]] * away +
         (0.6 * values[ids_["flock.*.alignment"]] * along +
          0.2 * values[ids_["flock.*.cohesion"]] * toward) /
             total_weight +
         7 * homing * glm::distance(own.heading, unit_or_zero(home)) * back +
         0.2 * wander(flock_.seed, bird, flown_ / 4) - glm::dvec3(0, 0.3 * own.heading.y, 0);
}

void FlockSolver::fly(Skeleton& skeleton, double step_s,
                      const SolverWeights& solver_weights) noexcept {
  const Values& values = skeleton.values;
  if (!is_flying_ || step_s <= 0) scatter(values);
  const double stride = step_s * values[ids_["flock.*.speed"]];
  const double step = std::min(stride / values[ids_["flock.*.spacing"]], 0.5);
  flown_ += step;
  for (std::size_t i = 0; i < birds_.size(); ++i) {
    Bird& bird = birds_[i];
    bird.turn_rate += (perpendicular_part(steering_of(i, values), bird.heading) - bird.turn_rate) *
                      (1 - decay(step, 0.2));
    skeleton.paced.after(1000);
  }

  const double weight =
      values[ids_["flock.*.weight"]] * solver_weights.of(ids_, flock_.bones, x_row);
  for (std::size_t i = 0; i < birds_.size(); ++i) {
    Bird& bird = birds_[i];
    bird.heading = unit_or_zero(bird.heading + step * bird.turn_rate);
    bird.place += stride * bird.heading;
    if (weight == 0) continue;

    // It flies along its v, and banks into the turn.
    const std::size_t bone = flock_.bones[i];
    const glm::dvec3 lean = bird.turn_rate / (0.7 + glm::length(bird.turn_rate));
    const glm::dvec3 up =
        unit_or_zero(perpendicular_part(glm::dvec3(0, 1, 0) + lean, bird.heading));
    if (up != glm::dvec3(0) && bird.heading != glm::dvec3(0)) {
      const glm::dmat3 axes(glm::cross(up, bird.heading), up, bird.heading);
      skeleton.turn_limb(
          bone, partial_rotation(glm::quat_cast(axes * glm::transpose(skeleton[bone].start.axes)),
                                 weight));
    }
    skeleton.shift(bone, weight * (bird.place - skeleton[bone].start.position));
    skeleton.place_limb(bone);
  }
}

}  // namespace animac
