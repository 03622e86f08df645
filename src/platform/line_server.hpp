#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "platform/endpoint.hpp"

namespace animac {

// A TCP port that takes lines of text from a few clients at once, and answers nothing. For one
// thread.
class LineServer {
 public:
  static constexpr std::size_t max_clients = 8;  // one more replaces the one longest silent

  // Called from `receive`.
  class Handler {
   public:
    virtual ~Handler() = default;
    virtual void on_first_connection() noexcept = 0;
    virtual void on_last_disconnection() noexcept = 0;
    virtual bool on_line(std::string_view line) noexcept = 0;  // false closes that connection
    virtual void on_long_line() noexcept = 0;                  // which is skipped
  };

  // `handler` must outlive this. Throws Error with the reason alone.
  LineServer(const Endpoint& where, std::size_t max_line_bytes, Handler& handler);
  ~LineServer();
  LineServer(const LineServer&) = delete;
  LineServer& operator=(const LineServer&) = delete;

  std::string address() const;  // in numbers

  // Handles what has come. Waits at most `timeout`.
  void receive(std::chrono::milliseconds timeout) noexcept;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace animac
