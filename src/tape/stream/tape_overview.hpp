#pragma once

#include <atomic>
#include <future>
#include <span>
#include <string>
#include <vector>

#include "core/deck/frame.hpp"
#include "core/deck/transport.hpp"

namespace animac {

// A summary of a tape for a timeline: each lane and the sound's level at evenly spaced times. It is
// read on its own thread.
class TapeOverview {
 public:
  static constexpr std::size_t columns = 512;

  // Lanes are indexed as in `rig`.
  TapeOverview(std::vector<std::string> tape, std::optional<std::string> sound, Rig rig,
               TapeRange range);
  ~TapeOverview();

  // Empty until it has been read, or if it cannot be.
  std::span<const float> lane(std::size_t lane);
  std::span<const float> sound();

  // Marks a lane as recorded over. From then on `redraw` changes it, which also shows an undo.
  void overdub(std::size_t lane) {
    if (lane < is_overdubbed_.size()) is_overdubbed_[lane] = true;
  }

  // Draws the values being played into those lanes, in a line from the last call's.
  void redraw(double time_s, const Values& values);

 private:
  struct Table {
    std::vector<float> lanes;  // lane after lane
    std::vector<float> sound;
  };

  Table read(const std::vector<std::string>& tape, const std::optional<std::string>& sound) const;
  Flicks time_of(std::size_t column) const noexcept;
  void collect();

  const Rig rig_;
  const TapeRange passage_;
  Table table_;
  std::vector<bool> is_overdubbed_;
  Flicks last_time_ = 0;
  Values last_values_;
  std::atomic<bool> cancelled_{false};
  std::future<Table> reading_;
};

}  // namespace animac
