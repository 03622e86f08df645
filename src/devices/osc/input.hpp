#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "devices/osc/packet.hpp"
#include "devices/osc/pattern.hpp"

namespace animac {

// Listens for OSC over UDP, on a thread of its own.
class OscInput {
 public:
  // `where` is "PORT", for this machine alone, or "HOST:PORT". Port 0 picks a free one. Throws
  // UsageError for any other form, and Error if it cannot listen.
  // `on_message` runs on that thread, and returns false if it ignored the message. Any
  // `on_packet` follows each packet, and is told whether none of it was ignored. It must not throw.
  OscInput(const std::string& where, std::function<bool(const OscMessage&)> on_message,
           std::function<void(bool)> on_packet = {});
  ~OscInput();
  OscInput(const OscInput&) = delete;
  OscInput& operator=(const OscInput&) = delete;

  // [control] On return `on_message` is not running and will not be, and the port is free.
  void close() noexcept;

  // [any]
  std::string address() const;  // "127.0.0.1:9000"
  std::int64_t received() const noexcept;
  std::int64_t ignored() const noexcept;  // of those: malformed, or refused by `on_message`

 private:
  struct Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace animac
