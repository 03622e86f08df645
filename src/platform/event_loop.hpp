#pragma once

#include <uv.h>

#include <chrono>
#include <system_error>

namespace animac {

// Throws system_error if libuv's `status` is a failure.
inline void check_uv(int status) {
  if (status >= 0) return;
#ifdef _WIN32  // where its numbers are its own
  const int code = status == UV_ENOENT ? ENOENT : status == UV_EACCES ? EACCES : EIO;
#else
  const int code = -status;
#endif
  throw std::system_error(code, std::generic_category());
}

// A libuv loop, for one thread at a time. It closes its handles when it ends, so declare it after
// them.
class EventLoop {
 public:
  EventLoop() {
    check_uv(uv_loop_init(&loop_));
    uv_timer_init(&loop_, &timer_);
  }
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop() {
    uv_walk(&loop_, [](uv_handle_t* handle, void*) { close(*handle); }, nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
  }

  uv_loop_t* get() noexcept { return &loop_; }

  // Waits at most `timeout` for events, and runs their callbacks.
  void run_once(std::chrono::milliseconds timeout) noexcept {
    uv_update_time(&loop_);
    uv_timer_start(&timer_, [](uv_timer_t* timer) { uv_stop(timer->loop); }, timeout.count(), 0);
    uv_run(&loop_, UV_RUN_ONCE);
  }

  template <class Handle>
  static void close(Handle& any) noexcept {
    auto* const handle = reinterpret_cast<uv_handle_t*>(&any);
    if (uv_is_closing(handle) == 0) uv_close(handle, nullptr);
  }

 private:
  uv_loop_t loop_{};
  uv_timer_t timer_{};
};

}  // namespace animac
