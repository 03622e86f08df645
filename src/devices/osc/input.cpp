#include "devices/osc/input.hpp"

#include <fmt/format.h>

#include <atomic>
#include <optional>
#include <thread>

#include "core/base/diagnostic.hpp"
#include "devices/osc/udp_port.hpp"
#include "platform/endpoint.hpp"
#include "platform/stop_signals.hpp"

namespace animac {
namespace {

constexpr std::chrono::milliseconds longest_wait{20};  // for a packet, and so for `close`

}  // namespace

struct OscInput::Listener {
  // [osc]
  void listen(const std::function<bool(const OscMessage&)>& on_message) {
    block_signals_in_this_thread();
    const auto take_message = [&](const OscMessage& message) {
      count(dispatch(on_message, message));
    };
    const auto take_packet = [&](std::span<char> packet) {
      const std::int64_t ignored_before = ignored;
      for (int errors = read_osc_packet(packet, take_message); errors > 0; --errors) count(false);
      if (on_packet) on_packet(ignored == ignored_before);
    };
    while (!closing) port->receive(longest_wait, take_packet);
  }

  // No network input may stop playback.
  static bool dispatch(const std::function<bool(const OscMessage&)>& on_message,
                       const OscMessage& message) {
    try {
      return on_message(message);
    } catch (const std::exception&) {
      return false;
    }
  }

  // `received` is updated last, so that a reader who sees it change also sees the rest.
  void count(bool handled) noexcept {
    if (!handled) ++ignored;
    ++received;
  }

  std::function<void(bool)> on_packet;
  std::unique_ptr<UdpPort> port;
  std::string address;
  std::atomic<std::int64_t> received{0};
  std::atomic<std::int64_t> ignored{0};
  std::atomic<bool> closing{false};
  std::thread thread;
};

OscInput::OscInput(const std::string& where, std::function<bool(const OscMessage&)> on_message,
                   std::function<void(bool)> on_packet)
    : listener_(std::make_unique<Listener>()) {
  const std::optional<Endpoint> parsed = parse_endpoint(where);
  if (!parsed) {
    throw UsageError(fmt::format("\"{}\" is no place to listen for OSC", where),
                     "give a port up to 65535, such as 9000, or HOST:PORT, such as 0.0.0.0:9000");
  }
  listener_->on_packet = std::move(on_packet);
  listener_->port = std::make_unique<UdpPort>(parsed->host, parsed->port);
  listener_->address = listener_->port->address();
  listener_->thread = std::thread(&Listener::listen, listener_.get(), std::move(on_message));
}

OscInput::~OscInput() { close(); }

void OscInput::close() noexcept {
  listener_->closing = true;
  if (listener_->thread.joinable()) listener_->thread.join();
  listener_->port.reset();
}

std::string OscInput::address() const { return listener_->address; }
std::int64_t OscInput::received() const noexcept { return listener_->received; }
std::int64_t OscInput::ignored() const noexcept { return listener_->ignored; }

}  // namespace animac
