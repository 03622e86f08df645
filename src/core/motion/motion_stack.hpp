#pragma once

#include "core/motion/clips/clip_player.hpp"
#include "core/motion/motion_spec.hpp"

namespace animac {

// The animation pipeline, in three steps. Controller overrides apply after the first, and a tape
// after the second. All are for the audio thread.
class MotionStack {
 public:
  // Both must outlive this. `modulated` lists the parameters that oscillators and followers move.
  MotionStack(const Rig& rig, const MotionSpec& motion, std::span<const ParamId> modulated = {});

  // Applies keys, gaits, clips and a script. Their playback parameters are overridden after this
  // step, so such changes take effect a frame late.
  void animate(const MotionTime& now, Values& values) noexcept ANIMAC_NONBLOCKING;
  // After the overrides: steadies animated bones that those have bent near the vertical.
  void stabilise(Values& values) const noexcept ANIMAC_NONBLOCKING;
  // Applies blends, exaggeration, limits, and a script's rotation of the whole figure.
  void shape(Values& values) noexcept ANIMAC_NONBLOCKING;
  // Solves springs, flocks, steering, reaches and looks. A step of 0 resets them.
  void solve(double step_s, const SolverWeights& solver_weights, Values& values,
             Yield yield = {}) noexcept ANIMAC_NONBLOCKING;

  std::span<const ParamId> animated() const noexcept { return animated_; }
  // The keys' current time, within their loop.
  double key_time() const noexcept { return key_time_; }
  // Whether a frame depends on those before it, so that a seek may skip none.
  bool is_stateful() const noexcept { return is_stateful_; }

  // `new_ids` maps the old rig's parameter ids to this one's. Anything unmatched starts from now.
  void migrate_from(MotionStack& old, std::span<const std::optional<ParamId>> new_ids,
                    bool same_figure) noexcept;
  void reset_playheads() noexcept;
  void archive(StateArchive& state);

 private:
  struct PlaybackParam {
    ParamId id;
    float animated = 0;
    float offset = 0;  // what overrides and oscillators added in the last frame
  };

  void read_playback_params(const Values& values) noexcept;
  void play_keys(const MotionTime& now, Values& values) noexcept;
  void stabilise_theta(std::size_t bone, const Angles& animated, Values& values) const noexcept;
  void exaggerate(double times, Values& values) const noexcept;

  const Rig& rig_;
  const MotionSpec& motion_;
  ClipPlayer clips_;
  Playhead playhead_;
  double key_time_ = 0;
  double script_time_ = 0;
  std::vector<SteerSolver> steer_solvers_;
  std::vector<ReachSolver> reach_solvers_;
  std::vector<SpringSolver> springs_;
  std::vector<FlockSolver> flock_solvers_;

  std::vector<ParamId> animated_;
  std::vector<PlaybackParam> playback_params_;
  Values playback_values_;
  std::vector<std::pair<std::size_t, Angles>>
      turned_;  // bones that are animated as whole rotations
  std::vector<std::size_t> limited_;
  std::vector<PosedBone> posed_;  // none if nothing is solved
  bool is_stateful_;
};

}  // namespace animac
