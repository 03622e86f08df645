#include "core/motion/solve/steer.hpp"

#include <utility>

#include "core/motion/locomotion/learned_solver.hpp"

namespace animac {

SteerSolver::SteerSolver(const Rig& rig, const Steer& steer, std::size_t number,
                         std::span<const Reach> reaches)
    : rig_(rig),
      steer_(steer),
      ids_(rig.params().ids<spec::steer_rows>(number)),
      faster_(rig.rest()) {
  if (steer.learned) {
    if (steer.learned->network) learned_ = std::make_unique<LearnedSolver>(rig, *steer.learned);
    return;
  }
  Values rest = rig.rest();
  std::vector<PosedBone> posed = pose(rig, rest);
  const glm::dmat3 ground = Skeleton(rig, rest, posed).joint(steer.bone).axes;
  for (const std::size_t reach : steer.feet) {
    const glm::dvec3 ankle = posed[reaches[reach].bones.back()].end.position;
    feet_.push_back({(ankle - posed[steer.bone].start.position) * ground});
  }
  for (const Gait& gait : steer.gaits) {
    std::ranges::copy(gait.keys.ids(), std::back_inserter(keyed_));
    if (gait.clip) cues_.push_back({*gait.clip, 0, 0});
  }
  std::ranges::sort(keyed_);
  keyed_.erase(std::unique(keyed_.begin(), keyed_.end()), keyed_.end());
}

SteerSolver::SteerSolver(SteerSolver&&) noexcept = default;
SteerSolver::~SteerSolver() = default;

void SteerSolver::migrate_from(const SteerSolver& old) noexcept {
  if (old.feet_.size() != feet_.size() || !old.learned_ != !learned_) return;
  body_ = old.body_;
  if (learned_) learned_->migrate_from(*old.learned_);
  for (std::size_t i = 0; i < feet_.size(); ++i) {
    const glm::dvec3 home = feet_[i].home;
    (feet_[i] = old.feet_[i]).home = home;
  }
}

void SteerSolver::archive(StateArchive& state) {
  if (steer_.learned) {
    if (!learned_ || !state.open_parameter("learned walk", ids_.first)) return;
    state(body_.has_begun, body_.asked_deg, body_.aim_deg);
    return learned_->archive(state);
  }
  if (!state.open_parameter("walk", ids_.first) || !state.has_count(feet_.size())) return;
  state(body_.has_begun, body_.asked_deg, body_.aim_deg, body_.speed, body_.heading_deg,
        body_.phase, body_.place, body_.velocity, body_.shown);
  for (Foot& foot : feet_) {
    state(foot.place, foot.left, foot.lifted_at, foot.phase);
    if (state.restores() && foot.lifted_at >= 1) foot.lifted_at = -1;  // a step with no time in it
  }
}

glm::dquat SteerSolver::facing() const noexcept {
  return glm::angleAxis(radians(body_.heading_deg), glm::dvec3(0, 1, 0));
}

double SteerSolver::read_aim(const Values& playback_params, double fastest) noexcept {
  double speed = std::min<double>(playback_params[ids_["steer.*.speed"]], fastest);
  const double asked_deg = playback_params[ids_["steer.*.heading"]];
  if (!body_.has_begun) body_ = {.aim_deg = asked_deg};
  // After the stick is released it keeps that heading, until the heading parameter changes.
  if (std::exchange(body_.asked_deg, asked_deg) != asked_deg) body_.aim_deg = asked_deg;
  const double x = playback_params[ids_["steer.*.x"]];
  const double z = playback_params[ids_["steer.*.z"]];
  if (const double push = std::hypot(x, z); push > 0.05) {
    speed = fastest * std::min(push * push, 1.0);
    body_.aim_deg = std::atan2(x, z) / radians(1);
  }
  return speed;
}

void SteerSolver::advance_learned(const Values& playback_params, double step_s) noexcept {
  const double speed = read_aim(playback_params, learned_->fastest());
  if (!std::exchange(body_.has_begun, true)) learned_->restart(radians(body_.aim_deg));
  learned_->advance(
      {speed, radians(body_.aim_deg), playback_params[ids_["steer.*.lag"]]},
      {playback_params[ids_["steer.*.travel"]], playback_params[ids_["steer.*.range"]]},
      std::max(step_s, 0.0));
}

void SteerSolver::pose_learned(Values& values) noexcept {
  if (learned_) learned_->pose(values);
}

void SteerSolver::update_velocity(const Values& playback_params, double step_s) noexcept {
  constexpr double fastest_turn_deg = 240;  // per second: the feet cannot keep up with more
  const double fastest = steer_.gaits.back().speed;
  const double speed = read_aim(playback_params, fastest);
  if (!body_.has_begun) {
    body_.speed = speed;
    body_.heading_deg = body_.aim_deg;
  }

  const double share = 1 - decay(step_s, playback_params[ids_["steer.*.lag"]]);
  body_.speed += share * (speed - body_.speed);
  const double turn_deg = share * centred_deg(body_.aim_deg - body_.heading_deg);
  body_.heading_deg += std::clamp(turn_deg, -fastest_turn_deg * step_s, fastest_turn_deg * step_s);
  body_.velocity = facing() * glm::dvec3(0, 0, body_.speed);

  // It slows as it nears the edge of its range, and may then slide along the edge.
  const double travel = playback_params[ids_["steer.*.travel"]];
  if (const double range = playback_params[ids_["steer.*.range"]]; range > 0 && travel > 0) {
    const glm::dvec3 outward = unit_or_zero(body_.shown);
    const double most = 3 * (range - glm::length(body_.shown));
    body_.velocity -=
        outward * std::max(glm::dot(body_.velocity, outward) - std::max(most, -fastest), 0.0);
  }
  body_.place += step_s * body_.velocity;
  body_.shown += step_s * travel * body_.velocity;
}

// A foot that is down stays where it is. One in the air aims for where its home will be halfway
// through its next stance, so a figure that stands still steps no more.
void SteerSolver::step(Foot& foot, double phase, const Gait& gait) noexcept {
  const double cycle = phase - std::floor(phase);
  const auto home_after = [&](double cycles) {
    return body_.place + body_.velocity * (cycles / gait.rate_hz) + facing() * foot.home;
  };
  if (!body_.has_begun) {
    foot.place = foot.left = home_after(gait.stance / 2 - cycle);
    foot.lifted_at = cycle >= gait.stance ? gait.stance : -1;
  }
  if (cycle < std::exchange(foot.phase, cycle) && foot.lifted_at >= 0) {
    foot.place = home_after(gait.stance / 2 - cycle);
    foot.lifted_at = -1;
  }
  if (foot.lifted_at < 0 && cycle >= gait.stance) {
    foot.left = foot.place;
    foot.lifted_at = gait.stance;
  }
  if (foot.lifted_at < 0) return;

  const double share = std::max(cycle - foot.lifted_at, 0.0) / (1 - foot.lifted_at);
  const glm::dvec3 way = home_after(1 - cycle + gait.stance / 2) - foot.left;
  const double lift = std::min(gait.lift, 0.6 * glm::length(way));
  foot.place = foot.left + way * double{smoothstep(static_cast<float>(share))};
  foot.place.y += lift * std::sin(std::numbers::pi * share * (1.4 - 0.4 * share));
}

void SteerSolver::stride(const Values& playback_params, double step_s, Values& values) noexcept {
  if (step_s <= 0) body_.has_begun = false;
  if (learned_) advance_learned(playback_params, step_s);
  if (steer_.learned) return;
  update_velocity(playback_params, step_s);

  const double speed = glm::length(body_.velocity);
  const std::span<const Gait> gaits = steer_.gaits;
  const auto next = std::ranges::upper_bound(gaits, speed, {}, &Gait::speed);
  const Gait& slow = next == gaits.begin() ? *next : next[-1];
  const Gait& fast = next == gaits.end() ? slow : *next;
  const double share = &fast == &slow ? 0 : (speed - slow.speed) / (fast.speed - slow.speed);
  const Gait gait{.rate_hz = std::lerp(slow.rate_hz, fast.rate_hz, share),
                  .stance = std::lerp(slow.stance, fast.stance, share),
                  .lift = std::lerp(slow.lift, fast.lift, share)};

  body_.phase += step_s * gait.rate_hz;
  body_.phase -= std::floor(body_.phase);
  for (std::size_t i = 0; i < feet_.size(); ++i)
    step(feet_[i], body_.phase - static_cast<double>(i) / static_cast<double>(feet_.size()), gait);
  body_.has_begun = true;

  // All gaits share one phase, so blending them never cancels a swing.
  for (const ParamId id : keyed_) faster_[id] = values[id];
  slow.keys.apply(rig_.params(), body_.phase, {1, true}, 1, values);
  fast.keys.apply(rig_.params(), body_.phase, {1, true}, 1, faster_);
  for (const ParamId id : keyed_) {
    const double way = double{faster_[id]} - values[id];
    values[id] += static_cast<float>(
        share * (rig_.params().spec(id).wrap == Wrap::none ? way : centred_deg(way)));
  }
  for (ClipCue& cue : cues_) {
    cue.phase = body_.phase;
    cue.weight = (slow.clip == cue.clip ? 1 - share : 0) + (fast.clip == cue.clip ? share : 0);
  }
}

void SteerSolver::apply_root_motion(Skeleton& skeleton, std::span<ReachSolver> reach_solvers,
                                    const SolverWeights& solver_weights) noexcept {
  if (learned_) learned_->solve(skeleton, solver_weights);
  if (steer_.learned) {  // which bends the legs itself
    for (const std::size_t foot : steer_.feet)
      skeleton.values[rig_.params().ids<spec::reach_rows>(foot)["reach.*.weight"]] = 0;
    return;
  }
  const std::size_t root = steer_.bone;
  // A tape already contains its movement, so it applies only if its bones are armed.
  const double share = solver_weights.of_param(row_id(root, x_row));
  if (share == 0) return;

  const BoneEnd ground = skeleton.joint(root);
  const glm::dvec3 rest = point_at(rig_.rest(), row_id(root, x_row));
  const glm::dvec3 sway = point_at(skeleton.values, row_id(root, x_row)) - rest;
  const glm::dquat turn = partial_rotation(facing(), share);
  skeleton.turn_limb(root, glm::dquat(turn.w, ground.axes * glm::dvec3(turn.x, turn.y, turn.z)));
  skeleton.shift(root, ground.axes * (share * body_.shown + turn * sway - sway));
  skeleton.place_limb(root);

  // The hips sink as far as they must for every foot to reach.
  const glm::dvec3 up = ground.axes[1];
  double sink = 0;
  for (std::size_t i = 0; i < feet_.size(); ++i) {
    ReachSolver& reach_solver = reach_solvers[steer_.feet[i]];
    const std::span<const std::size_t> leg = reach_solver.reach().bones;
    const glm::dvec3 place =
        ground.position + ground.axes * (rest + feet_[i].place - body_.place + body_.shown);
    reach_solver.plant(place, share);

    double length =
        glm::distance(skeleton[leg.back()].start.position, skeleton[leg.back()].end.position);
    for (std::size_t n = 1; n < leg.size(); ++n)
      length += glm::distance(skeleton[leg[n - 1]].start.position, skeleton[leg[n]].start.position);
    const glm::dvec3 span = skeleton[leg.front()].start.position - place;
    const glm::dvec3 aside = perpendicular_part(span, up);
    const double tallest =
        std::sqrt(std::max(0.995 * length * length - glm::dot(aside, aside), 0.0));
    sink = std::max(sink, std::min(glm::dot(span, up) - tallest, length / 2));
  }
  if (sink == 0) return;
  skeleton.shift(root, -share * sink * up);
  skeleton.place_limb(root);
}

}  // namespace animac
