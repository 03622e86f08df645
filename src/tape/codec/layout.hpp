#pragma once

#include <span>
#include <vector>

#include "core/deck/frame.hpp"
#include "tape/codec/directory.hpp"

namespace animac {

inline constexpr int tape_version = 3;  // the latest
inline constexpr int gate_samples = 8;
inline constexpr int min_gates = 50;   // fill a frame at the fastest refresh
inline constexpr int max_gates = 500;  // and at the slowest
inline constexpr int spare_gates = 4;  // of each track: two pilots, a check and a 0

// Which gate of which track holds what. docs/tape-format.md has the rules.
class TapeLayout {
 public:
  struct Run : LaneList::Run, LevelScale {};

  // What one gate holds: a member of a run, the run's gear, a digit of the directory, or nothing.
  struct Slot {
    static constexpr int empty = -1;  // instead of a run
    static constexpr int digit = -2;  // likewise, and the member is its value
    static constexpr int gear = -1;   // instead of a member
    int run = empty;
    int member = 0;
  };

  // `directory` must describe `lanes`.
  TapeLayout(LaneList lanes, const TapeDirectory& directory, int gates);

  // Uses the fewest gates that fit in eight tracks, if a frame at this refresh has room for them.
  static TapeLayout planned(const LaneList& lanes, double refresh_hz);

  // If the layout was read from a signal, the members have numbers for names.
  const LaneList& lanes() const noexcept { return lanes_; }
  // Nothing if it was made for other warps, tones or the like. Bone names are checked by the clock
  // word instead.
  std::optional<LaneList> lanes_named(MemberNames member_names) const;

  std::size_t bones() const noexcept { return lanes_.bones().size(); }
  int gates() const noexcept { return gates_; }
  int version() const noexcept { return version_; }
  // Including the clock track, excluding the audio tracks.
  int tracks() const noexcept { return 1 + static_cast<int>(slots_.size()) / width(); }
  // How many samples of a frame its gates take.
  int samples() const noexcept { return gates_ * gate_samples; }

  std::span<const Run> runs() const noexcept { return runs_; }
  // The slots between a track's pilots and its check. The clock is track 0, and has none.
  std::span<const Slot> slots(int track) const noexcept {
    return std::span(slots_).subspan(static_cast<std::size_t>(track - 1) * width(), width());
  }
  std::size_t lane(const Slot& slot) const noexcept { return runs_[slot.run].lane(slot.member); }

  // The track and slot of a directory's nth digit, whatever the directory contains.
  std::pair<int, int> place_of_digit(std::size_t digit) const noexcept;

 private:
  int width() const noexcept { return gates_ - spare_gates; }
  std::size_t place_of(std::size_t listed) const noexcept;
  void list(const Slot& slot);
  void add_run(const LaneList::Run& run, const LevelScale& scale);

  LaneList lanes_;
  unsigned names_;
  int gates_;
  int version_ = 1;
  std::vector<Run> runs_;
  std::vector<Slot> slots_;
  std::size_t listed_ = 0;       // slots, after those that begin the first three tracks
  std::size_t first_digit_ = 0;  // among those
};

}  // namespace animac
