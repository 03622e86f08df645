#pragma once

#include "core/motion/clips/clip.hpp"
#include "core/motion/playhead.hpp"
#include "core/motion/solve/steer.hpp"

namespace animac {

// Plays a rig's clips, and mixes them by weight. Any remaining weight goes to the existing pose.
class ClipPlayer {
 public:
  // Both must outlive this. A clip whose file has not been read is skipped.
  ClipPlayer(const Rig& rig, std::span<const Clip> clips);

  // Overrides a clip's time for the next `play`. The cue's weight scales the clip's.
  void cue(const SteerSolver::ClipCue& cue) noexcept { cues_[cue.clip] = cue; }
  void play(const Values& playback_params, const MotionTime& now, Values& values) noexcept;
  // Instead: plays the first clip alone, with its joints placed like this.
  void play_frame(std::span<const Capture::Placed> placed, Values& values) noexcept;

  // Every parameter that it may change.
  std::vector<ParamId> ids() const;

  Playhead& playhead(std::size_t clip) noexcept { return playheads_[clip]; }

 private:
  struct Mix {
    double turn_weight = 0;
    glm::dquat turn{0, 0, 0, 0};  // in the figure's own space
    double length_weight = 0, length = 0;
    double shift_weight = 0;
    glm::dvec3 shift{0};
    double swell = 0;  // of its radius, as a share
  };
  struct BlendMix {
    double weight = 0, sum = 0;
  };
  // A bone as one clip alone would have it.
  struct Sampled {
    glm::dquat turn{1, 0, 0, 0};
    double length = 0;
  };

  void add(const Clip& clip, double time_s, double weight, double travel) noexcept;
  void add_placed(const Clip& clip, double time_s, double weight, double travel) noexcept;
  void add_shape(const Retarget& fit, double time_s, double weight) noexcept;
  void add_offsets(const Retarget& fit, double frame, double weight, double travel) noexcept;
  void write(Values& values) noexcept;

  const Rig& rig_;
  std::span<const Clip> clips_;
  std::vector<Playhead> playheads_;
  std::vector<std::optional<SteerSolver::ClipCue>> cues_;
  std::vector<std::size_t> order_;  // the bones of every figure that has a clip, parents first
  std::vector<Capture::Placed> placed_;
  std::vector<Sampled> sampled_;
  std::vector<Mix> mixes_;
  std::vector<BlendMix> blend_mixes_;
  std::vector<glm::dquat> turns_;  // of each bone's end
};

}  // namespace animac
