#pragma once

#include <optional>
#include <vector>

#include "platform/message_queue.hpp"
#include "tape/codec/clock_track.hpp"
#include "core/deck/deck.hpp"

namespace animac {

// Reads a tape that arrives on a card's inputs, for a wired deck.
class LineIn {
 public:
  // `first` counts from 1. The deck and the bulletin outlive it. Throws Error if the card has too
  // few inputs.
  LineIn(int first, int inputs, double rate_hz, Deck& deck, Bulletin& bulletin);

  // [input] Whole frames of every input.
  void hear(std::span<const float> samples) noexcept { queue_.push(samples); }

  // [disk]
  void tend();

 private:
  void take(const Stretch& stretch, const Pulse& pulse);
  bool learn_layout(const Stretch& stretch, const Pulse& pulse);
  void report(const std::string& state, bool is_trouble = true);

  std::size_t first_;
  std::size_t inputs_;
  double rate_hz_;
  Deck& deck_;
  Bulletin& bulletin_;
  Queue<float> queue_;
  std::vector<float> block_;
  std::vector<float> tracks_;    // from the clock's input on
  std::ptrdiff_t searched_ = 0;  // the samples at its start that are kept only as a margin
  std::optional<Layout> layout_;
  LaneMap map_;  // from that to the deck
  Values lanes_, mapped_;
  double lost_s_ = 0;  // since the last good frame
  std::string fault_;  // why the last pulse gave none
  std::string state_;
};

}  // namespace animac
