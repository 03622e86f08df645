#pragma once

#include <span>
#include <vector>

#include "tape/frame.hpp"

namespace animac {

inline constexpr int tape_version = 1;
inline constexpr int gate_samples = 8;
inline constexpr int least_gates = 50;  // fill a frame at the fastest refresh
inline constexpr int most_gates = 500;  // and at the slowest
inline constexpr int spare_gates = 4;   // of each track: two pilots, a check and a 0

// Which gate of which track holds what. docs/tape.md has the rules.
class Layout {
 public:
  // One row of the parameter table, for all that have it.
  struct Run {
    const ParamSpec* row;
    std::size_t first_lane;
    std::size_t count;
    int exponent;  // a level is its value over two to this power, and to that of any gear
    bool geared;
  };

  // What one gate holds: a member of a run, the run's gear, or nothing.
  struct Slot {
    static constexpr int gear = -1;
    int run = -1;
    int member = 0;
  };

  Layout(std::size_t bones, int gates, int version = tape_version);

  // As few gates as keep it to eight tracks, if a frame at this refresh has room for them.
  static Layout planned(std::size_t bones, double refresh_hz);

  std::size_t bones() const noexcept { return bones_; }
  int gates() const noexcept { return gates_; }
  int version() const noexcept { return version_; }
  // With the clock, and without the sound.
  int tracks() const noexcept { return 1 + static_cast<int>(slots_.size()) / width(); }
  // How much of a frame its gates take.
  int samples() const noexcept { return gates_ * gate_samples; }

  std::span<const Run> runs() const noexcept { return runs_; }
  // Those between a track's pilots and its check. The clock is track 0, and has none.
  std::span<const Slot> slots(int track) const noexcept {
    return std::span(slots_).subspan(static_cast<std::size_t>(track - 1) * width(), width());
  }
  std::size_t lane(const Slot& slot) const noexcept {
    return runs_[slot.run].first_lane + slot.member * spec::bone_rows.size();
  }

 private:
  int width() const noexcept { return gates_ - spare_gates; }
  void add_run(const ParamSpec& row, std::size_t first_lane, std::size_t count);

  std::size_t bones_;
  int gates_;
  int version_;
  std::vector<Run> runs_;
  std::vector<Slot> slots_;
};

// A level stays within this, so that it may ring in a resampler and not clip.
inline constexpr float highest_level = 0.75F;

// The least power of two, from `exponent` up, that brings a value within `highest_level`.
int exponent_for(float magnitude, int exponent) noexcept;

}  // namespace animac
