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

  // Updates the summary with the values being played, which are what an overdub records.
  void redraw(double time_s, const Values& values);

 private:
  struct Table {
    std::vector<float> lanes;  // lane after lane
    std::vector<float> sound;
  };

  Table read(const std::vector<std::string>& tape, const std::optional<std::string>& sound,
             const Rig& rig) const;
  void collect();

  const TapeRange passage_;
  Table table_;
  std::size_t last_column_ = 0;
  std::atomic<bool> cancelled_{false};
  std::future<Table> reading_;
};

}  // namespace animac
