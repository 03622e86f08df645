#pragma once

#include "core/engine/delayed_processor.hpp"
#include "core/voice/keyboard.hpp"
#include "hosts/plugin/core/automation_track.hpp"
#include "hosts/plugin/core/host_block.hpp"
#include "hosts/plugin/core/rate_converter.hpp"

namespace animac {

// A Processor at one rate, with one scope and one latency, and the queues round it. A host never
// stops for a change of those, so another player then takes over.
class Player {
 public:
  struct Setup {
    double host_hz;
    ScopeProfile profile;
    bool has_z;
  };

  // `values` outlives it.
  Player(Program program, const Setup& setup, const ProcessorState& state,
         const HostValues& values);

  // [audio] `resumes` if the host has paused its calls since the last.
  void process(const HostBlock& block, bool resumes) noexcept ANIMAC_NONBLOCKING;

  // [control]
  Processor& processor() noexcept { return processor_; }
  void send(const Action& action, std::uint32_t generation = 0) noexcept {
    sender_.push(Event{delayed_.now(), action, generation});
  }
  // Whether its latency is about right for this rig too.
  bool suits(const Rig& rig) const;
  Queue<Notification>& notifications() noexcept { return notifications_; }
  // [view] What has gone out, interleaved and at the engine's rate.
  Queue<float>& tap() noexcept { return tap_; }
  // [any] In the host's samples.
  std::size_t latency() const noexcept { return converter_.host_samples(delayed_.latency()); }
  // [any] Whether a key was held into the latest block.
  bool holds_key() const noexcept { return holds_key_.load(std::memory_order_relaxed); }
  // [any] Whether the song has been stopped, and no key held, for long enough that notes have
  // ended.
  bool is_idle() const noexcept { return until_idle_s_.load(std::memory_order_relaxed) == 0; }

 private:
  using Run = std::array<float, RateConverter::max_samples>;

  void watch_keys(std::span<const HostMidi> events) noexcept;
  // Leaps if the host has, and makes its transport the one for the processor.
  void follow(std::optional<HostTransport>& transport) noexcept;
  void count_idle_time(const HostBlock& block) noexcept;
  void draw(const HostBlock& block, std::size_t first, std::size_t count) noexcept;
  void show(std::size_t count) noexcept;

  const HostValues& values_;
  AutomationTrack automation_;
  RateConverter converter_;
  Queue<Notification> notifications_{8192};
  Processor processor_;
  EventQueue& sender_ = processor_.add_sender();
  DelayedProcessor delayed_;
  Queue<float> tap_;

  std::array<Run, plugin_inputs> in_{};
  std::array<Run, plugin_outputs> out_{};
  std::array<std::array<float, 2>, plugin_outputs> last_out_{};
  bool was_playing_ = false;
  double expected_s_ = 0;
  double next_beats_ = 0;
  Keyboard keyboard_;
  std::atomic<bool> holds_key_{false};
  std::atomic<double> until_idle_s_{0};
};

}  // namespace animac
