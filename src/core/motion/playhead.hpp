#pragma once

#include "core/motion/tempo.hpp"

namespace animac {

// When a frame starts, in every way that something may keep time by.
struct Instant {
  double time_s = 0;  // the show's, or a tape's
  double step_s = 0;  // since the last frame
  Bar bar;
};

// Counts at a rate that may change, and never jumps. It counts from the last change, so that no
// rounding builds up.
class Playhead {
 public:
  // `rate` is for each beat if `in_beats`, and otherwise for each second.
  double advance(double time_s, const Bar& bar, bool in_beats, double rate) noexcept {
    if (leaps_ < 0 || (in_beats && leaps_ != bar.leaps)) go_on(in_beats, 0, 0, rate);
    leaps_ = bar.leaps;
    const double count = then_ + rate_ * ((in_beats_ ? bar.beats : time_s) - since_);
    if (in_beats != in_beats_ || rate != rate_)
      go_on(in_beats, in_beats ? bar.beats : time_s, count, rate);
    return count;
  }

  // The same, but it waits at 0 while it is not to run.
  double play(const Instant& now, bool runs, bool in_beats, double rate) noexcept {
    if (runs && !waits_) return advance(now.time_s, now.bar, in_beats, rate);
    waits_ = !runs;
    leaps_ = now.bar.leaps;
    go_on(in_beats, in_beats ? now.bar.beats : now.time_s, 0, rate);
    return 0;
  }

  // Has `play` start from the next frame.
  void rewind() noexcept { waits_ = true; }

 private:
  void go_on(bool in_beats, double since, double then, double rate) noexcept {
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
  int leaps_ = -1;  // the bar's
};

}  // namespace animac
