#include "core/motion/solve/spring.hpp"

#include <utility>

namespace animac {

// A spring's coefficients for one frame. The frame is integrated in steps so short that the refresh
// does not affect the result.
struct SpringSolver::Coefficients {
  static constexpr double longest_step_s = 1.0 / 960;

  Coefficients(const Values& values, MemberIds<spec::spring_rows> ids, double frame_s) noexcept
      : omega(2 * std::numbers::pi * values[ids["spring.*.rate"]]),
        damping(values[ids["spring.*.damping"]]),
        gravity(0, -values[ids["spring.*.gravity"]], 0),
        floor(values[ids["spring.*.floor"]]),
        bounce(values[ids["spring.*.bounce"]]),
        squash(values[ids["spring.*.squash"]]),
        weight(values[ids["spring.*.weight"]]),
        steps(std::clamp(static_cast<int>(std::ceil(frame_s / longest_step_s - 1e-6)), 1, 96)),
        step_s(frame_s / steps) {}

  // Linear interpolation through the frame, at `step`.
  glm::dvec3 partway(const glm::dvec3& from, const glm::dvec3& to, double step) const noexcept {
    return from + (to - from) * (step / steps);
  }

  // The trapezium rule, which is stable for any stiffness and exact for free fall. `force` is the
  // force at the step's start, without the drag.
  void advance(Mass& mass, const glm::dvec3& force, const glm::dvec3& stiffness,
               const glm::dvec3& drag) const noexcept {
    const glm::dvec3 mean = (mass.velocity + force * (step_s / 2)) *
                            (1.0 / (1.0 + drag * (step_s / 2) + stiffness * (step_s * step_s / 4)));
    mass.place += mean * step_s;
    mass.velocity = 2.0 * mean - mass.velocity;
  }

  // One step toward a goal, with this drag.
  void chase(Mass& mass, const glm::dvec3& goal, const glm::dvec3& pull,
             double drag) const noexcept {
    const double stiffness = omega * omega;
    advance(mass, stiffness * (goal - mass.place) + pull, glm::dvec3(stiffness), glm::dvec3(drag));
  }

  double omega, damping;
  glm::dvec3 gravity;
  double floor, bounce, squash, weight;
  int steps;
  double step_s;
};

bool SpringSolver::Mass::follows_rigidly(const glm::dvec3& new_goal, double step_s,
                                         double weight) noexcept {
  const bool is_sound = is_moving && step_s > 0 && glm::length(place) + glm::length(velocity) < 1e9;
  if (is_sound && weight > 0) return false;
  velocity = is_sound ? (new_goal - goal) / step_s : glm::dvec3(0);  // so that it can be thrown
  place = goal = new_goal;
  is_moving = true;
  return true;
}

SpringSolver::SpringSolver(const Rig& rig, const Spring& spring, std::size_t number)
    : spring_(spring),
      ids_(rig.params().ids<spec::spring_rows>(number)),
      values_(spring.targets.size()),
      balls_(spring.balls.size()),
      ends_(spring.swinging.size()) {}

void SpringSolver::migrate_from(const SpringSolver& old) noexcept {
  for (const auto masses : {&SpringSolver::values_, &SpringSolver::balls_, &SpringSolver::ends_}) {
    if ((this->*masses).size() == (old.*masses).size())
      std::ranges::copy(old.*masses, (this->*masses).begin());
  }
}

void SpringSolver::archive(StateArchive& state) {
  if (!state.open_parameter("masses", ids_.first)) return;
  for (std::vector<Mass>* masses : {&values_, &balls_, &ends_}) {
    if (!state.has_count(masses->size())) return;
    for (Mass& mass : *masses)
      state(mass.is_moving, mass.place, mass.velocity, mass.goal, mass.anchor);
  }
}

void SpringSolver::trail(const Rig& rig, Values& values, double step_s,
                         const SolverWeights& solver_weights) noexcept {
  if (const double armed = solver_weights.of_param(ids_.first); spring_.is_on_tape && armed > 0) {
    const auto undo = [&](ParamId id) {
      solver_weights.blend_to_live(rig.params(), id, armed, values);
    };
    std::ranges::for_each(spring_.targets, undo);
    for (const std::size_t bone : spring_.balls) {
      for (std::size_t i = 0; i < 3; ++i) undo(row_id(bone, x_row + i));
      undo(param_id("bone.*.stretch", bone));
    }
    for (const std::size_t bone : spring_.swinging) {
      for (const std::size_t row : angle_rows) undo(row_id(bone, row));
    }
  }

  const Coefficients tuning(values, ids_, step_s);
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const ParamId id = spring_.targets[i];
    const ParamSpec& row = rig.params().spec(id);
    const double weight =
        tuning.weight * std::max(solver_weights.of_param(id), solver_weights.of_param(ids_.first));
    Mass& mass = values_[i];
    const double way = values[id] - mass.goal.x;
    const glm::dvec3 goal(mass.goal.x + (row.kind == Kind::angle ? centred_deg(way) : way), 0, 0);
    if (mass.follows_rigidly(goal, step_s, weight)) continue;
    for (int step = 0; step < tuning.steps; ++step) {
      tuning.chase(mass, tuning.partway(mass.goal, goal, step + 0.5), {},
                   2 * tuning.damping * tuning.omega);
    }
    mass.goal = goal;
    values[id] = row.constrain(values[id] + weight * (mass.place.x - goal.x));
    if (const auto bone = rig.params().bone_of(id)) apply_limits(rig, *bone, values);
  }
}

// The floor acts on a soft ball as a second spring, damped to give the requested bounce. A hard
// ball is reflected, at its speed of impact.
void SpringSolver::bounce(Mass& ball, const Coefficients& tuning, const glm::dvec3& goal,
                          double lowest, double height) noexcept {
  constexpr double softest_contact_s = 0.16;
  const double contact_s = softest_contact_s * tuning.squash;
  const bool is_soft = contact_s > 8 * Coefficients::longest_step_s;
  const double give = is_soft ? 0.8 * height : 0;
  const double loss = -std::log(std::max(tuning.bounce, 1e-3));
  const double tether = tuning.omega * tuning.omega;

  for (int step = 0; step < tuning.steps; ++step) {
    glm::dvec3 force = tether * (tuning.partway(ball.goal, goal, step + 0.5) - ball.place);
    glm::dvec3 stiffness(tether);
    glm::dvec3 drag(2 * tuning.damping * tuning.omega);
    const double sunk = lowest - ball.place.y;
    if (sunk > -1e-6) drag += 6 * tuning.damping * glm::dvec3(1, 0, 1);
    if (is_soft && sunk > ball.velocity.y * tuning.step_s / 2) {
      const double hardness =
          (std::numbers::pi * std::numbers::pi + loss * loss) / (contact_s * contact_s);
      force.y += hardness * sunk;
      stiffness.y += hardness;
      drag.y += 2 * loss / contact_s;
    }
    tuning.advance(ball, force + tuning.gravity, stiffness, drag);

    const double through = lowest - give - ball.place.y;
    if (through <= 0) continue;
    const double arriving = ball.velocity.y * ball.velocity.y + 2 * tuning.gravity.y * through;
    ball.place.y += through;
    if (ball.velocity.y < 0) ball.velocity.y = tuning.bounce * std::sqrt(std::max(arriving, 0.0));
  }
}

void SpringSolver::drop(Skeleton& skeleton, double step_s,
                        const SolverWeights& solver_weights) noexcept {
  const Coefficients tuning(skeleton.values, ids_, step_s);
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    const std::size_t bone = spring_.balls[i];
    const double weight = tuning.weight * solver_weights.of(ids_, {&bone, 1}, x_row + 1);
    const glm::dvec3 goal = skeleton[bone].start.position;
    const glm::dvec3 along = skeleton[bone].end.position - goal;
    Mass& ball = balls_[i];
    if (ball.follows_rigidly(goal, step_s, weight)) continue;

    const double length = std::max(glm::length(along), 1e-9);
    const double upright = std::abs(along.y) / length;
    const double girth =
        stretched_r(skeleton.values, bone) * std::sqrt(std::max(1 - upright * upright, 0.0));
    const double lowest = tuning.floor + std::max(-along.y, 0.0) + girth;
    bounce(ball, tuning, goal, lowest, upright * length);
    ball.goal = goal;

    // What has sunk into the floor shows as squash. In the air it stretches with its speed.
    const double sunk = std::max(lowest - ball.place.y, 0.0);
    const double haste = std::abs(ball.velocity.y) * std::max(1 - 8 * sunk / length, 0.0);
    const double stretch =
        1 - sunk / length + tuning.squash * upright * std::min(0.15 * haste, 1.0);
    const double lift = along.y < 0 ? (stretch - 1) * -along.y + sunk : sunk;
    skeleton.shift(bone, weight * (ball.place + glm::dvec3(0, lift, 0) - goal));
    constexpr std::size_t stretch_row = BoneParam("bone.*.stretch").index;
    skeleton.set(bone, stretch_row,
                 skeleton.values[row_id(bone, stretch_row)] * (1 + weight * (stretch - 1)));
    skeleton.place_limb(bone);
  }
}

// Each end is a mass on a rod, and follows its parent without pulling on it, so no chain can feed
// energy back into itself.
void SpringSolver::swing(Skeleton& skeleton, double step_s,
                         const SolverWeights& solver_weights) noexcept {
  const Coefficients tuning(skeleton.values, ids_, step_s);
  const std::size_t* limb_end = skeleton.rig.parents_first().data();
  for (std::size_t i = 0; i < ends_.size(); ++i) {
    const std::size_t bone = spring_.swinging[i];
    const double weight = tuning.weight * solver_weights.of(ids_, {&bone, 1});
    const glm::dvec3 start = skeleton[bone].start.position;
    const glm::dvec3 goal = skeleton[bone].end.position;
    const double length = glm::distance(start, goal);
    Mass& end = ends_[i];
    const glm::dvec3 last_start = std::exchange(end.anchor, start);

    if (!end.follows_rigidly(goal, step_s, length > 1e-9 ? weight : 0)) {
      const double pendulum = std::sqrt(std::abs(tuning.gravity.y) / length);
      const double drag = 2 * tuning.damping * std::max(tuning.omega, pendulum);
      const glm::dvec3 carrying = (start - last_start) / step_s;
      const double lowest = tuning.floor + stretched_r(skeleton.values, bone) *
                                               skeleton.rig.bones()[bone].profile.back();
      for (int step = 0; step < tuning.steps; ++step) {
        tuning.chase(end, tuning.partway(end.goal, goal, step + 0.5), tuning.gravity, drag);
        const glm::dvec3 joint = tuning.partway(last_start, start, step + 1);
        glm::dvec3 rod = unit_or_zero(end.place - joint);
        if (joint.y + length * rod.y < lowest) {
          const double least = std::min((lowest - joint.y) / length, 1.0);
          rod = std::sqrt(1 - least * least) * unit_or_zero({rod.x + 1e-9, 0, rod.z}) +
                glm::dvec3(0, least, 0);
          end.velocity.y = std::max(end.velocity.y, 0.0);
          end.velocity *= 1 - 8 * tuning.step_s;  // friction with the floor
        }
        end.place = joint + length * rod;
        end.velocity = carrying + perpendicular_part(end.velocity - carrying, rod);
      }
      end.goal = goal;
      skeleton.turn(bone,
                    partial_rotation(rotation_between(goal - start, end.place - start), weight));
    }

    // Each bone is posed once: up to the next that swings, or else to the end of the limb.
    const std::span<const std::size_t> limb = skeleton.rig.limb(bone);
    limb_end = std::max(limb_end, limb.data() + limb.size());
    const std::size_t* next =
        i + 1 < ends_.size() ? skeleton.rig.limb(spring_.swinging[i + 1]).data() + 1 : limb_end;
    skeleton.place({limb.data(), std::min(next, limb_end)});
  }
}

}  // namespace animac
