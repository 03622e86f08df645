#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <vector>

#include "core/base/realtime.hpp"
#include "devices/callback_gate.hpp"
#include "devices/midi/bytes.hpp"
#include "devices/midi/hooks.hpp"
#include "devices/midi/slots.hpp"

namespace animac {

// The application side of a MidiHub: it runs the hooks and keeps the names and counts. It never
// calls a driver, so it can be closed even when one is stuck.
class MidiDispatcher {
 public:
  static constexpr int backends = MidiSlots::own + 1;  // serial ports have no animac:in

  explicit MidiDispatcher(MidiHooks hooks) : hooks_(std::move(hooks)) {}

  // [hub] A slot's messages are delivered from `activate_slot` until `deactivate_slot`.
  bool wants(const MidiPort& port);
  void activate_slot(int backend, int slot, const std::string& name);
  void deactivate_slot(int backend, int slot);
  void on_error(const std::string& message);
  const std::vector<std::string>& serial_patterns() const noexcept { return hooks_.serial; }

  // [port]
  void receive(int backend, int slot, MidiBytes bytes, double ahead_s = 0) noexcept
      ANIMAC_NONBLOCKING;

  // [control] On return no hook is running, and none will be.
  void close() noexcept;

  // [any]
  std::vector<std::string> names() const;
  std::int64_t received() const noexcept { return received_; }
  std::int64_t dropped() const noexcept { return dropped_; }

 private:
  std::string rename(int slot, std::string name);

  MidiHooks hooks_;
  std::mutex hooks_mutex_;  // held around [hub] hooks and while opening a gate
  bool closed_ = false;
  // A gate serves one thread, and a slot may move from one backend's thread to another's.
  std::array<std::array<CallbackGate, MidiSlots::count>, backends> gates_;

  mutable std::mutex names_mutex_;
  std::array<std::string, MidiSlots::count> names_;
  std::atomic<std::int64_t> received_{0};
  std::atomic<std::int64_t> dropped_{0};
};

}  // namespace animac
