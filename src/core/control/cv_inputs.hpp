#pragma once

#include <array>
#include <bitset>

#include "core/base/bounded_vector.hpp"
#include "core/base/audio_feed.hpp"
#include "core/control/control_input.hpp"

namespace animac {

using JackSet = std::bitset<max_inputs>;

// Reads a sound card's inputs as control voltages and as gates.
class Jacks {
 public:
  // The gates' edges, each at its own sample. Both are valid until the next call.
  std::span<const Gesture> hear(const SoundBlock& block, JackSet wired) noexcept;
  // The voltages that have moved since the last call.
  std::span<const Gesture> moves(double time_s) noexcept;

  // Gates stay as they are. A new figure is told the voltages afresh.
  void inherit(const Jacks& old, bool same_figure) noexcept {
    jacks_ = old.jacks_;
    if (same_figure) return;
    for (Jack& jack : jacks_) jack = {.level = jack.level, .open = jack.open};
  }

 private:
  struct Jack {
    double level = 0;
    double told = 0;
    bool awake = false;
    bool open = false;
  };

  std::array<Jack, max_inputs> jacks_;
  BoundedVector<Gesture> gestures_{std::size_t{4} * max_inputs};
};

}  // namespace animac
