#pragma once

#include "core/motion/tempo.hpp"

namespace animac {

// A frame's start, in seconds and in beats.
struct MotionTime {
  double time_s = 0;  // the show's, or a tape's
  double step_s = 0;  // since the last frame
  BeatPosition beat_position;
};

// A position that advances at a variable rate and never jumps. It counts from the last change of
// rate, so that no rounding builds up.
class Playhead {
 public:
  // `rate` is per beat if `in_beats`, and otherwise per second.
  double advance(double time_s, const BeatPosition& beat_position, bool in_beats,
                 double rate) noexcept {
    if (jump_count_ < 0 || (in_beats && jump_count_ != beat_position.jump_count))
      rebase(in_beats, 0, 0, rate);
    jump_count_ = beat_position.jump_count;
    const double count = then_ + rate_ * ((in_beats_ ? beat_position.beats : time_s) - since_);
    if (in_beats != in_beats_ || rate != rate_)
      rebase(in_beats, in_beats ? beat_position.beats : time_s, count, rate);
    return count;
  }

  // The same, but it stays at 0 while `runs` is false.
  double play(const MotionTime& now, bool runs, bool in_beats, double rate) noexcept {
    if (runs && !waits_) return advance(now.time_s, now.beat_position, in_beats, rate);
    waits_ = !runs;
    jump_count_ = now.beat_position.jump_count;
    rebase(in_beats, in_beats ? now.beat_position.beats : now.time_s, 0, rate);
    return 0;
  }

  // Makes `play` restart from 0 at the next frame.
  void rewind() noexcept { waits_ = true; }

  void archive(StateArchive& state) {
    state(then_, since_, rate_, in_beats_, waits_);
    state.bounded(jump_count_, -1, BeatPosition::max_jumps);
  }

 private:
  void rebase(bool in_beats, double since, double then, double rate) noexcept {
    in_beats_ = in_beats;
    since_ = since;
    then_ = then;
    rate_ = rate;
  }

  bool in_beats_ = false;
  bool waits_ = false;
  double since_ = 0;
  double then_ = 0;
  double rate_ = 0;
  int jump_count_ = -1;  // copied from the beat position
};

}  // namespace animac
