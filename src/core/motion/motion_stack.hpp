#pragma once

#include "core/motion/clips/clip_player.hpp"
#include "core/motion/motion_spec.hpp"

namespace animac {

// Plays a figure's moves, in three steps that have the hands and then a tape between them. All are
// for the audio thread.
class Mover {
 public:
  // Both outlive it. `swayed` is all that oscillators and followers move.
  Mover(const Rig& rig, const Moves& moves, std::span<const ParamId> swayed = {});

  // Keys, gaits, clips and a script. What plays these is itself moved later, so that counts a frame
  // late.
  void lead(const Instant& now, Values& values) noexcept ANIMAC_NONBLOCKING;
  // Blends, exaggeration, limits, and a script's turn of the whole figure.
  void shape(Values& values) noexcept ANIMAC_NONBLOCKING;
  // Springs, flocks, steering, reaches and looks. A step of 0 starts them afresh.
  void solve(double step_s, const Leave& leave, Values& values) noexcept ANIMAC_NONBLOCKING;

  std::span<const ParamId> led() const noexcept { return led_; }
  // Where the keys have got to, within their loop.
  double key_time() const noexcept { return key_time_; }
  // Whether a frame depends on those before it, so that none may be skipped in seeking.
  bool remembers() const noexcept { return remembers_; }

  // `new_ids` leads from the old rig's values to this one's. What has no heir starts from now.
  void inherit(Mover& old, std::span<const std::optional<ParamId>> new_ids,
               bool same_figure) noexcept;

 private:
  struct Dial {
    ParamId id;
    float led = 0;
    float carried = 0;  // what the hands and the oscillators added in the last frame
  };

  void read_dials(const Values& values) noexcept;
  void play_keys(const Instant& now, Values& values) noexcept;
  void steady(std::size_t bone, const Angles& led, Values& values) const noexcept;
  void exaggerate(double times, Values& values) const noexcept;

  const Rig& rig_;
  const Moves& moves_;
  ClipPlayer clips_;
  Playhead playhead_;
  double key_time_ = 0;
  double script_time_ = 0;
  std::vector<Walker> walkers_;
  std::vector<Reacher> reachers_;
  std::vector<Springs> springs_;
  std::vector<Flight> flights_;

  std::vector<ParamId> led_;
  std::vector<Dial> dials_;
  Values dialled_;
  std::vector<std::pair<std::size_t, Angles>> turned_;  // bones that are led as whole turns
  std::vector<std::size_t> limited_;
  std::vector<PosedBone> posed_;  // none if nothing is solved
  bool remembers_;
};

}  // namespace animac
