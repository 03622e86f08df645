#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "core/base/triple_buffer.hpp"
#include "core/engine/video_feed.hpp"
#include "core/rig/line_art.hpp"
#include "platform/line_server.hpp"
#include "platform/message_queue.hpp"

namespace animac {

inline constexpr std::uint16_t usual_blender_port = 51677;
inline constexpr std::size_t max_blender_line_megabytes = 16;

// The drawings that osci-render's Blender add-on sends. One thread reads the port and another
// prepares the newest drawing, since the add-on hangs up if it is kept waiting for a second.
class BlenderFeed final : public VideoFeed, private LineServer::Handler {
 public:
  // If the port cannot be had, it warns once and keeps trying. `messages` must last until `stop`.
  BlenderFeed(Endpoint where, MessageQueue& messages);
  ~BlenderFeed() override { stop(); }

  // [audio]
  const LineArt* lines_at(double time_s) noexcept override;

  // [control] Frees the port. The last drawing remains.
  void stop() noexcept;

 private:
  using Clock = std::chrono::steady_clock;

  // [port]
  void listen() noexcept;
  void on_first_connection() noexcept override;
  void on_last_disconnection() noexcept override;
  bool on_line(std::string_view line) noexcept override;
  void on_long_line() noexcept override;

  void prepare_drawings() noexcept;
  bool show(std::string_view line);
  void warn_of(std::string_view fault);

  const Endpoint where_;
  MessageQueue& messages_;
  TripleBuffer<LineArt> drawings_{LineArt{}};  // a slot is freed by its writer, on reuse

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> waiting_;  // the last few lines, in case the newest is broken
  Clock::time_point next_warning_;
  std::atomic<bool> stopping_{false};

  std::thread listener_, preparer_;
};

}  // namespace animac
