#pragma once

#include <algorithm>

#include "core/base/flicks.hpp"
#include "core/base/state_archive.hpp"

namespace animac {

// A half-open range of tape time.
struct TapeRange {
  Flicks from = 0;
  Flicks to = 0;
};

// Where the tape is, and how it moves.
class Transport {
 public:
  static constexpr double slowest = 1.0 / 64;
  static constexpr double fastest = 8;

  // It may start before the tape does, for a count-in.
  Transport(TapeRange tape, Flicks position) noexcept
      : tape_(tape), loop_(tape), position_(position) {}

  TapeRange tape() const noexcept { return tape_; }
  TapeRange loop() const noexcept { return loop_; }
  Flicks position() const noexcept { return position_; }
  double speed() const noexcept { return speed_; }  // below 0 in reverse
  bool rolling() const noexcept { return rolling_; }
  bool looping() const noexcept { return looping_; }
  // Increments on every jump, start, stop or reversal.
  unsigned jump_count() const noexcept { return jump_count_; }

  void play() noexcept;  // from the other end, if it has run out
  void roll(bool rolling) noexcept;
  void locate(Flicks time) noexcept;
  void set_speed(double speed) noexcept;
  void set_looping(bool looping) noexcept { looping_ = looping; }
  // A loop point that would pass the other one resets that one to its end of the tape.
  void mark_loop_start(Flicks time) noexcept;
  void mark_loop_end(Flicks time) noexcept;

  // Wraps round the loop, or stops at the tape's end.
  void advance(Flicks time) noexcept;

  void archive(StateArchive& state);

 private:
  TapeRange tape_;
  TapeRange loop_;
  Flicks position_;
  double speed_ = 1;
  bool rolling_ = true;
  bool looping_ = false;
  unsigned jump_count_ = 0;
};

}  // namespace animac
