#include "app/video/blender_feed.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/text.hpp"
#include "load/import/gpla/file.hpp"
#include "platform/stop_signals.hpp"

namespace animac {

BlenderFeed::BlenderFeed(Endpoint where, MessageQueue& messages)
    : where_(std::move(where)),
      messages_(messages),
      listener_([this] { listen(); }),
      preparer_([this] { prepare_drawings(); }) {}

const LineArt* BlenderFeed::lines_at(double /*time_s*/) noexcept {
  const LineArt& latest = drawings_.latest();
  return latest.levels.empty() ? nullptr : &latest;
}

void BlenderFeed::stop() noexcept {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (listener_.joinable()) listener_.join();
  if (preparer_.joinable()) preparer_.join();
}

void BlenderFeed::listen() noexcept {
  constexpr std::chrono::milliseconds longest_wait{20};  // for data, and so for `stop`
  constexpr std::chrono::milliseconds retry{500};
  block_signals_in_this_thread();
  for (bool has_warned = false; !stopping_;) {
    try {
      LineServer server(where_, max_blender_line_megabytes << 20U, *this);
      messages_.info("listening for Blender on " + server.address());
      while (!stopping_) server.receive(longest_wait);
    } catch (const std::exception& error) {
      if (!std::exchange(has_warned, true)) {
        messages_.warn(fmt::format(
            "cannot listen for Blender on {} ({}), close the program that has the port, such as "
            "osci-render, or give --blender another",
            printable(format_address(where_.host.empty() ? "127.0.0.1" : where_.host, where_.port)),
            error.what()));
      }
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, retry, [this] { return stopping_.load(); });
    }
  }
}

void BlenderFeed::on_first_connection() noexcept {
  const std::scoped_lock lock(mutex_);
  next_warning_ = {};
  messages_.info("Blender has connected");
}

void BlenderFeed::on_last_disconnection() noexcept {
  messages_.info("Blender has disconnected, so its last picture is held");
}

bool BlenderFeed::on_line(std::string_view line) noexcept {
  constexpr std::size_t most_waiting = 8;
  line = trimmed(line);
  if (line == "CLOSE") return false;
  if (starts_like_gpla_message(line)) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.size() == most_waiting) waiting_.pop_front();
    waiting_.emplace_back(line);
    changed_.notify_all();
  } else if (!line.empty()) {
    warn_of("this is not a Grease Pencil frame");
  }
  // Any web page can have a browser post to this machine's ports.
  return !line.ends_with(" HTTP/1.1");
}

void BlenderFeed::on_long_line() noexcept {
  warn_of(fmt::format("a frame is over the limit of {} MB", max_blender_line_megabytes));
}

void BlenderFeed::prepare_drawings() noexcept {
  block_signals_in_this_thread();
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return stopping_ || !waiting_.empty(); });
    if (stopping_) return;
    std::deque<std::string> lines = std::exchange(waiting_, {});
    lock.unlock();
    while (!lines.empty() && !show(lines.back())) lines.pop_back();
  }
}

bool BlenderFeed::show(std::string_view line) {
  try {
    drawings_.draft() = read_gpla_message(line);
    drawings_.publish();
    return true;
  } catch (const std::exception& error) {
    warn_of(error.what());
    return false;
  }
}

// Seldom, since a fault may come again with every frame.
void BlenderFeed::warn_of(std::string_view fault) {
  constexpr std::chrono::seconds quiet{10};
  const std::scoped_lock lock(mutex_);
  if (Clock::now() < next_warning_) return;
  next_warning_ = Clock::now() + quiet;
  messages_.warn(
      fmt::format("Blender sent something broken ({}), so the last picture is held", fault));
}

}  // namespace animac
