#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace animac {

// A UDP port on chosen addresses. liblo's own server listens on all that the machine has.
class UdpPort {
 public:
  // An empty host is this machine alone, and port 0 any that is free. Throws Error.
  UdpPort(const std::string& host, int port);
  ~UdpPort();
  UdpPort(const UdpPort&) = delete;
  UdpPort& operator=(const UdpPort&) = delete;

  // "127.0.0.1:9000", or "[::1]:9000"
  const std::string& address() const noexcept { return address_; }

  // Passes the packets that have come to `take`, which must not throw. Waits at most `timeout`.
  void receive(std::chrono::milliseconds timeout, const std::function<void(std::span<char>)>& take);

 private:
  struct State;
  std::unique_ptr<State> state_;
  std::string address_;
};

}  // namespace animac
