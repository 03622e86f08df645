#pragma once

#include <optional>
#include <vector>

#include "core/deck/deck.hpp"
#include "platform/message_queue.hpp"
#include "tape/codec/clock_track.hpp"

namespace animac {

// Decodes a tape that arrives on an audio device's inputs, and feeds the deck.
class TapeInput {
 public:
  // `first` counts from 1. `deck` and `messages` must outlive this. Throws Error if the device has
  // too few inputs.
  TapeInput(int first, int inputs, double rate_hz, Deck& deck, MessageQueue& messages);

  // [input] Whole frames of every input.
  void receive(std::span<const float> samples) noexcept { queue_.push(samples); }

  // [disk]
  void service();

 private:
  void take(const TapeSamples& tape_samples, const Pulse& pulse);
  bool detect_layout(const TapeSamples& tape_samples, const Pulse& pulse);
  void report(const std::string& state, bool is_warning = true);

  std::size_t first_;
  std::size_t inputs_;
  double rate_hz_;
  Deck& deck_;
  MessageQueue& messages_;
  Queue<float> queue_;
  std::vector<float> block_;
  std::vector<float> tracks_;    // from the clock's input on
  std::ptrdiff_t searched_ = 0;  // the samples at its start that are kept only as a margin
  std::optional<TapeLayout> layout_;
  LaneMap map_;  // from that layout to the deck's lanes
  Values lanes_, mapped_;
  double lost_s_ = 0;  // since the last good frame
  std::string error_;  // why the last pulse gave no frame
  std::string state_;
};

}  // namespace animac
