#include "core/motion/motion_stack.hpp"

#include "core/motion/locomotion/learned_gait.hpp"
#include "core/rig/rotation.hpp"

namespace animac {
namespace {

void add_poses(const Rig& rig, const MotionSpec& motion, const auto& weight_of,
               Values& values) noexcept {
  for (std::size_t blend = 0; blend < motion.poses.size(); ++blend) {
    const double weight = weight_of(rig.params().ids<spec::blend_rows>(blend).first);
    for (const auto [id, way] :
         weight != 0 ? std::span(motion.poses[blend]) : std::span<const ParamValue>())
      values[id] = rig.params().spec(id).constrain(values[id] + weight * way);
  }
}

// Whether a reach or a look rotates any of the spring's bones, and so must be solved before it.
bool is_downstream(const Rig& rig, const MotionSpec& motion, const Spring& spring) noexcept {
  return std::ranges::any_of(spring.swinging, [&](std::size_t bone) {
    return std::ranges::any_of(
               motion.reaches,
               [&](const Reach& reach) { return rig.is_in_limb(bone, reach.bones.front()); }) ||
           std::ranges::any_of(motion.looks,
                               [&](const LookAt& look) { return rig.is_in_limb(bone, look.bone); });
  });
}

}  // namespace

MotionStack::MotionStack(const Rig& rig, const MotionSpec& motion,
                         std::span<const ParamId> modulated)
    : rig_(rig),
      motion_(motion),
      clips_(rig, motion.clips),
      animated_(animated_ids(rig, motion)),
      playback_values_(rig.rest()),
      is_stateful_(!motion.springs.empty() || !motion.flocks.empty() || !motion.steers.empty()) {
  for (const Steer& steer : motion.steers)
    steer_solvers_.emplace_back(rig, steer, steer_solvers_.size(), motion.reaches);
  for (const Reach& reach : motion.reaches)
    reach_solvers_.emplace_back(rig, reach, reach_solvers_.size());
  for (const Spring& spring : motion.springs) springs_.emplace_back(rig, spring, springs_.size());
  for (const Flock& flock : motion.flocks)
    flock_solvers_.emplace_back(rig, flock, flock_solvers_.size());
  if (is_stateful_ || !motion.reaches.empty() || !motion.looks.empty())
    posed_.resize(rig.bones().size());

  const ParamTable& params = rig.params();
  const auto is_playback_param = [&](ParamId id) {
    const std::string_view group = params.spec(id).group();
    return group == "keys" || group == "clip" || group == "steer";
  };
  for (ParamId id = 0; id < params.size(); ++id) {
    if (!params.bone_of(id) && is_playback_param(id)) playback_params_.push_back({id});
  }
  const std::vector<ParamId> moved = moved_ids(rig, motion);
  const auto affects_timing = [&](ParamId id) {
    const std::string_view path = params.spec(id).path;
    return is_playback_param(id) || path == "reach.*.pin" || path == "clock.refresh" ||
           path == "tempo.bpm" || path == "oscillator.*.rate" || path == "oscillator.*.beats";
  };
  is_stateful_ |=
      std::ranges::any_of(moved, affects_timing) || std::ranges::any_of(modulated, affects_timing);

  std::vector<ParamId> clipped = clips_.ids();
  for (const Steer& steer : motion.steers) {
    if (steer.learned)
      std::ranges::copy(posed_ids(rig, *steer.learned), std::back_inserter(clipped));
  }
  std::ranges::sort(clipped);
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    const JointConstraints& constraints = rig.bones()[bone].constraints;
    if (!constraints.limits.empty()) limited_.push_back(bone);
    if (std::ranges::binary_search(constraints.arcs ? animated_ : clipped, row_id(bone, phi_row)))
      turned_.emplace_back(bone, Angles{});
  }
}

void MotionStack::migrate_from(MotionStack& old, std::span<const std::optional<ParamId>> new_ids,
                               bool same_figure) noexcept {
  // Calls `take` with the new and the old index of each member of a family that is in both rigs.
  const auto for_each_match = [&](spec::Family family, std::size_t old_count, std::size_t count,
                                  auto take) {
    const ParamId first = old.rig_.params().first_of(family);
    const std::size_t rows = spec::families[static_cast<std::size_t>(family)].size();
    for (std::size_t i = 0; i < old_count; ++i) {
      const std::optional<ParamId> new_index = new_ids[first + i * rows];
      if (new_index && rig_.params().member_of(*new_index) < count)
        take(rig_.params().member_of(*new_index), i);
    }
  };
  const auto migrate_family = [&](spec::Family family, auto& ours, const auto& theirs) {
    for_each_match(family, theirs.size(), ours.size(), [&](std::size_t new_index, std::size_t i) {
      ours[new_index].migrate_from(theirs[i]);
    });
  };
  migrate_family(spec::Family::steer, steer_solvers_, old.steer_solvers_);
  migrate_family(spec::Family::reach, reach_solvers_, old.reach_solvers_);
  migrate_family(spec::Family::spring, springs_, old.springs_);
  migrate_family(spec::Family::flock, flock_solvers_, old.flock_solvers_);

  for (std::size_t i = 0; i < motion_.clips.size(); ++i) clips_.playhead(i).rewind();
  for_each_match(spec::Family::clip, old.motion_.clips.size(), motion_.clips.size(),
                 [&](std::size_t new_index, std::size_t i) {
                   clips_.playhead(new_index) = old.clips_.playhead(i);
                 });
  playhead_ = old.playhead_;
  if (!same_figure) playhead_.rewind();
  for (const PlaybackParam& playback : old.playback_params_) {
    const std::optional<ParamId> new_index = new_ids[playback.id];
    if (!new_index) continue;
    const auto found =
        std::ranges::lower_bound(playback_params_, *new_index, {}, &PlaybackParam::id);
    if (found != playback_params_.end() && found->id == *new_index) found->offset = playback.offset;
  }
}

void MotionStack::reset_playheads() noexcept {
  playhead_ = {};
  for (std::size_t i = 0; i < motion_.clips.size(); ++i) clips_.playhead(i) = {};
}

void MotionStack::archive(StateArchive& state) {
  if (state.open("keys")) {
    playhead_.archive(state);
    state(key_time_);
  }
  for (std::size_t i = 0; i < motion_.clips.size(); ++i) {
    if (state.open_parameter("phase", rig_.params().ids<spec::clip_rows>(i).first))
      clips_.playhead(i).archive(state);
  }
  for (PlaybackParam& playback : playback_params_) {
    if ((playback.offset != 0 || state.visits_all()) &&
        state.open_parameter("modulation", playback.id))
      state(playback.offset);
  }
  for (SteerSolver& steer_solver : steer_solvers_) steer_solver.archive(state);
  for (ReachSolver& reach_solver : reach_solvers_) reach_solver.archive(state);
  for (SpringSolver& springs : springs_) springs.archive(state);
  for (FlockSolver& flock_solver : flock_solvers_) flock_solver.archive(state);
}

void MotionStack::read_playback_params(const Values& values) noexcept {
  for (PlaybackParam& playback : playback_params_) {
    playback.animated = values[playback.id];
    playback_values_[playback.id] =
        rig_.params().spec(playback.id).constrain(double{playback.animated} + playback.offset);
  }
}

void MotionStack::play_keys(const MotionTime& now, Values& values) noexcept {
  const auto playback = [this](RigParam param) -> double {
    return playback_values_[param_id(param)];
  };
  const double time =
      playback("keys.at") + playhead_.play(now, playback("keys.run") != 0,
                                           playback("keys.tempo") != 0, playback("keys.speed"));
  if (motion_.script_player) script_time_ = motion_.script_player->time_at(now.time_s, time);
  const double weight = playback("keys.weight");
  for (const auto& [keys, cycle, speed, lead] : motion_.part_keys)
    keys.apply(rig_.params(), speed * time + lead, cycle, weight, values);
  // While stopped, the time can go to the loop's end and past it, to set keys there.
  const Cycle cycle =
      playback("keys.run") != 0 ? cycle_of(motion_.keys, playback_values_) : Cycle{};
  motion_.keys.apply(rig_.params(), time, cycle, weight, values);
  key_time_ = cycle.length > 0 ? time - cycle.length * std::floor(time / cycle.length) : time;
}

void MotionStack::animate(const MotionTime& now, Values& values) noexcept ANIMAC_NONBLOCKING {
  read_playback_params(values);
  play_keys(now, values);
  if (animated_.empty() && steer_solvers_.empty()) return;
  read_playback_params(values);
  for (SteerSolver& steer_solver : steer_solvers_) {
    steer_solver.stride(playback_values_, now.step_s, values);
    for (const SteerSolver::ClipCue& cue : steer_solver.cues()) clips_.cue(cue);
  }
  clips_.play(playback_values_, now, values);
  for (SteerSolver& steer_solver : steer_solvers_) steer_solver.pose_learned(values);
  if (motion_.script_player) motion_.script_player->animate(script_time_, values);
  for (auto& [bone, angles] : turned_) angles = angles_of(values, bone);
}

// Near the vertical, a tiny rotation can spin a bone's theta. So there, an offset to phi bends the
// bone toward its rest theta instead.
void MotionStack::stabilise_theta(std::size_t bone, const Angles& animated,
                                  Values& values) const noexcept {
  constexpr double near_vertical = 0.35;  // as a sine
  const Angles now = angles_of(values, bone);
  if (now.phi_deg == animated.phi_deg) return;
  const double trust = std::abs(std::sin(radians(animated.phi_deg))) / near_vertical;
  if (trust >= 1) return;

  const double own_deg = rig_.rest()[row_id(bone, theta_row)];
  const double heading_deg = own_deg + trust * trust * centred_deg(animated.theta_deg - own_deg);
  const glm::dquat bend = quaternion_of({heading_deg + now.theta_deg - animated.theta_deg,
                                         now.phi_deg - animated.phi_deg, -heading_deg});
  const glm::dquat turn =
      bend * quaternion_of({animated.theta_deg, animated.phi_deg, now.twist_deg});
  set_angles(values, bone, angles_for(turn, now));
}

void MotionStack::exaggerate(double times, Values& values) const noexcept {
  // The effect fades past a right angle, so that a full turn stays continuous.
  const auto times_at = [times](double degrees) {
    return times > 1
               ? std::lerp(1.0, times, smoothstep(static_cast<float>(2 - std::abs(degrees) / 90)))
               : times;
  };
  const auto magnify = [&](ParamId id) {
    const ParamSpec& row = rig_.params().spec(id);
    const double way = double{values[id]} - rig_.rest()[id];
    if (way == 0 || row.kind == Kind::choice) return;
    const double swing = row.wrap == Wrap::none ? way : centred_deg(way);
    values[id] =
        row.constrain(rig_.rest()[id] + swing * (row.wrap == Wrap::none ? times : times_at(swing)));
  };
  for (ParamId axis = 0; axis < 3; ++axis) magnify(param_id("navel.x") + axis);
  auto turned = turned_.begin();
  for (std::size_t bone = 0; bone < rig_.bones().size(); ++bone) {
    const Angles angles = angles_of(values, bone);
    for (const BoneParam param : std::to_array<BoneParam>(
             {"bone.*.theta", "bone.*.phi", "bone.*.twist", "bone.*.length", "bone.*.x", "bone.*.y",
              "bone.*.z", "bone.*.bend_theta", "bone.*.bend_phi", "bone.*.stretch"}))
      magnify(param_id(param, bone));
    if (turned == turned_.end() || turned->first != bone) continue;
    ++turned;
    const glm::dquat rest = quaternion_of(angles_of(rig_.rest(), bone));
    const double swing_deg =
        2 * std::acos(std::min(std::abs(glm::dot(rest, quaternion_of(angles))), 1.0)) / radians(1);
    const glm::dquat turn = slerp_unclamped(rest, quaternion_of(angles), times_at(swing_deg));
    set_angles(values, bone, angles_for(turn, angles));
  }
}

void MotionStack::stabilise(Values& values) const noexcept ANIMAC_NONBLOCKING {
  for (const auto& [bone, angles] : turned_) stabilise_theta(bone, angles, values);
}

void MotionStack::shape(Values& values) noexcept ANIMAC_NONBLOCKING {
  add_poses(rig_, motion_, [&](ParamId weight) { return values[weight]; }, values);
  for (PlaybackParam& playback : playback_params_)
    playback.offset = values[playback.id] - playback.animated;
  if (const double times = values[param_id("motion.exaggerate")]; times != 1)
    exaggerate(times, values);
  for (const std::size_t bone : limited_) apply_limits(rig_, bone, values);
  if (motion_.script_player) motion_.script_player->apply_root_motion(script_time_, values);
}

// Solvers that position a whole figure run first, and those that depend on it last.
void MotionStack::solve(double step_s, const SolverWeights& solver_weights, Values& values,
                        Yield yield) noexcept ANIMAC_NONBLOCKING {
  // Blend weights and playback parameters have already been used, so a spring's change to them is
  // applied as a correction.
  for (ParamId id = rig_.params().first_of(spec::Family::blend);
       id < rig_.params().first_of(spec::Family::effect); ++id)
    playback_values_[id] = values[id];
  for (PlaybackParam& playback : playback_params_)
    playback_values_[playback.id] = values[playback.id];
  for (SpringSolver& springs : springs_) springs.trail(rig_, values, step_s, solver_weights);
  for (PlaybackParam& playback : playback_params_)
    playback.offset += values[playback.id] - playback_values_[playback.id];
  add_poses(
      rig_, motion_, [&](ParamId weight) { return values[weight] - playback_values_[weight]; },
      values);
  if (posed_.empty()) return;
  yield();
  pose(rig_, values, posed_);
  Skeleton skeleton(rig_, values, posed_, yield);
  for (FlockSolver& flock_solver : flock_solvers_)
    flock_solver.fly(skeleton, step_s, solver_weights);
  for (SteerSolver& steer_solver : steer_solvers_)
    steer_solver.apply_root_motion(skeleton, reach_solvers_, solver_weights);
  for (SpringSolver& springs : springs_) springs.drop(skeleton, step_s, solver_weights);
  const auto swing = [&](bool downstream) {
    for (std::size_t i = 0; i < springs_.size(); ++i) {
      if (is_downstream(rig_, motion_, motion_.springs[i]) == downstream)
        springs_[i].swing(skeleton, step_s, solver_weights);
    }
  };
  swing(false);
  int step_budget = 6000;  // single-bone steps; about two milliseconds in all
  for (ReachSolver& reach_solver : reach_solvers_)
    reach_solver.solve(skeleton, solver_weights, step_budget);
  for (std::size_t i = 0; i < motion_.looks.size(); ++i)
    solve_look(motion_.looks[i], i, skeleton, solver_weights);
  swing(true);
}

}  // namespace animac
