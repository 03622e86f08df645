#pragma once

#include "core/engine/processor.hpp"
#include "core/voice/keyboard.hpp"
#include "hosts/plugin/core/host_block.hpp"
#include "hosts/plugin/core/host_values.hpp"
#include "hosts/plugin/core/rate_converter.hpp"

namespace animac {

// A Processor at one rate and with one scope, and the queues round it. A host never stops for a
// change of those, so another player then takes over.
class Player {
 public:
  struct Setup {
    double host_hz;
    ScopeProfile profile;
    bool has_z;
  };

  // `values` outlives it.
  Player(Program program, const Setup& setup, const ProcessorState& state, HostValues& values);

  // [audio] `resumes` if the host has paused its calls since the last.
  void process(const HostBlock& block, bool resumes) noexcept ANIMAC_NONBLOCKING;

  // [control]
  Processor& processor() noexcept { return processor_; }
  EventQueue& sender() noexcept { return sender_; }
  Queue<Notification>& notifications() noexcept { return notifications_; }
  // [view] What has gone out, interleaved and at the engine's rate.
  Queue<float>& tap() noexcept { return tap_; }
  // [any] Whether a key was held into the latest block.
  bool holds_key() const noexcept { return holds_key_.load(std::memory_order_relaxed); }

 private:
  using Run = std::array<float, RateConverter::max_samples>;

  void watch_keys(std::span<const HostMidi> events) noexcept;
  // Leaps if the host has, and makes its transport the one for the processor.
  void follow(std::optional<HostTransport>& transport) noexcept;
  void draw(const HostBlock& block, std::size_t first, std::size_t count) noexcept;
  void show(std::size_t count) noexcept;

  HostValues& values_;
  RateConverter converter_;
  Queue<Notification> notifications_{8192};
  Processor processor_;
  EventQueue& sender_ = processor_.add_sender();
  Queue<float> tap_;

  std::array<Run, plugin_inputs> in_{};
  std::array<Run, plugin_outputs> out_{};
  std::array<std::array<float, 2>, plugin_outputs> last_out_{};
  bool was_playing_ = false;
  double expected_s_ = 0;
  double next_beats_ = 0;
  Keyboard keyboard_;
  std::atomic<bool> holds_key_{false};
};

}  // namespace animac
