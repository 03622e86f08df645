#include "app/video/live_videos.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <thread>

#include "app/video/blender_feed.hpp"
#include "app/video/video_file_reader.hpp"
#include "core/base/message_format.hpp"
#include "core/base/triple_buffer.hpp"
#include "load/program/unopened_video.hpp"
#include "platform/stop_signals.hpp"

namespace animac {

class LiveVideos::Feed final : public VideoFeed {
 public:
  Feed(std::shared_ptr<const VideoInfo> video_info, MessageQueue& messages)
      : video_info_(std::move(video_info)),
        source_(video_info_->source),
        messages_(messages),
        thread_([this] { run(); }) {}
  ~Feed() override { stop(); }

  bool plays(const UnopenedVideo& video) const noexcept { return video.video_info == video_info_; }

  // [audio] Also requests the next frame's picture, extrapolating from the last time step.
  const Texture* picture_at(double time_s) noexcept override {
    constexpr double longest_step_s = 0.5;
    const double step_s = time_s - std::exchange(time_s_, time_s);
    wanted_s_.store(time_s + (std::abs(step_s) < longest_step_s ? step_s : 0),
                    std::memory_order_relaxed);
    return textures_.latest().texture();
  }

  // [any but audio]
  void ask_to_stop() noexcept { stopping_ = true; }
  void stop() noexcept {
    ask_to_stop();
    if (thread_.joinable()) thread_.join();
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Kind = VideoSource::Kind;
  struct Stopped {};

  static constexpr std::chrono::seconds late{3};
  static constexpr std::chrono::seconds lost{10};
  static constexpr std::chrono::seconds retry{1};

  void run() noexcept {
    block_signals_in_this_thread();
    for (Clock::time_point start; !stopping_;) {
      try {
        wait_until(start);
        start = Clock::now() + retry;
        source_.kind == Kind::file ? play_file() : play_stream();
      } catch (const Stopped&) {
        return;
      } catch (const std::exception& error) {
        warn_once(error.what());
      }
    }
  }

  void play_file() {
    VideoFileReader reader(source_);
    for (std::optional<std::int64_t> shown;;) {
      const double wanted_s = wanted_s_.load(std::memory_order_relaxed);
      const std::int64_t number = source_.number_at(wanted_s);
      if (std::exchange(shown, number) == number) {
        wait_until(Clock::now() + std::chrono::milliseconds(2));
        continue;
      }
      waiting_since_ = Clock::now();
      if (const VideoPicture* picture = reader.picture(number, on_wait_)) show(*picture);
    }
  }

  // A camera paces itself. Other streams are paced by our clock, but may catch up after a delay.
  void play_stream() {
    constexpr auto period =
        std::chrono::nanoseconds(std::chrono::seconds(1)) / VideoSource::stream_rate;
    const bool is_paced = source_.kind == Kind::pipe || source_.path == test_camera;
    VideoDecoder decoder(source_, 0);
    Clock::time_point due = waiting_since_ = Clock::now();
    for (VideoPicture picture; decoder.read(picture, on_wait_); waiting_since_ = Clock::now()) {
      show(picture);
      due = std::max<Clock::time_point>(due + period, Clock::now() - retry);
      wait_until(is_paced ? due : Clock::now());
    }
    throw Error(std::vector{decoder.error(on_wait_)});
  }

  void show(const VideoPicture& picture) {
    textures_.draft().show(picture);
    textures_.publish();
    // A file's warning is not re-armed, since it would repeat on every loop.
    if (source_.kind != Kind::file && std::exchange(has_warned_, false))
      messages_.info("pictures are coming from " + source_.name);
  }

  void warn_once(const std::string& text) {
    if (!std::exchange(has_warned_, true)) messages_.warn(text);
  }

  // Only a camera is reopened: closing a pipe would kill its writer.
  void wait() {
    if (stopping_) throw Stopped{};
    const Clock::duration waited = Clock::now() - waiting_since_;
    if (waited < late) return;
    const Diagnostic silence{SourceLocation{source_.name},
                             fmt::format("no picture has come for {} s", late.count()),
                             "so the last is held until one does"};
    if (waited > lost && source_.kind == Kind::camera) throw Error(std::vector{silence});
    warn_once(to_string(silence));
  }

  void wait_until(Clock::time_point time) const {
    for (; !stopping_; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
      if (Clock::now() >= time) return;
    }
    throw Stopped{};
  }

  const std::shared_ptr<const VideoInfo> video_info_;
  const VideoSource& source_;
  MessageQueue& messages_;

  TripleBuffer<VideoTexture> textures_{VideoTexture{}};
  std::atomic<double> wanted_s_{0};
  std::atomic<bool> stopping_{false};
  double time_s_ = 0;  // audio thread only

  // Decoding thread only.
  const VideoDecoder::WaitCallback on_wait_ = [this] { wait(); };
  Clock::time_point waiting_since_;
  bool has_warned_ = false;
  std::thread thread_;
};

LiveVideos::LiveVideos(MessageQueue& messages, const std::optional<std::string>& blender)
    : messages_(messages) {
  if (!blender) return;
  const std::optional<Endpoint> where = parse_endpoint(*blender);
  if (!where) {
    throw UsageError(in_quotes(*blender) + " is no place to listen for Blender",
                     "give a port, such as 51677, or HOST:PORT, such as 0.0.0.0:51677");
  }
  blender_ = std::make_shared<BlenderFeed>(*where, messages_);
}

void LiveVideos::keep_only(std::span<const Program* const> programs) {
  std::erase_if(feeds_, [&](const std::shared_ptr<Feed>& feed) {
    const auto is_played = [&](const std::shared_ptr<VideoFeed>& video) {
      const auto unopened = std::dynamic_pointer_cast<UnopenedVideo>(video);
      return unopened && feed->plays(*unopened);
    };
    const bool stays = std::ranges::any_of(programs, [&](const Program* program) {
      return std::ranges::any_of(program->videos, is_played);
    });
    if (!stays) feed->stop();
    return !stays;
  });
}

Program LiveVideos::opened(Program program) {
  keep_only(std::array<const Program*, 1>{&program});
  return opened_too(std::move(program));
}

Program LiveVideos::opened_too(Program program) {
  for (std::shared_ptr<VideoFeed>& video : program.videos) {
    if (std::dynamic_pointer_cast<UnopenedBlender>(video)) {
      if (!blender_)
        blender_ = std::make_shared<BlenderFeed>(Endpoint{.port = usual_blender_port}, messages_);
      video = blender_;
    }
    const auto wanted = std::dynamic_pointer_cast<UnopenedVideo>(video);
    if (!wanted) continue;
    const auto known =
        std::ranges::find_if(feeds_, [&](const auto& feed) { return feed->plays(*wanted); });
    video = known != feeds_.end()
                ? *known
                : feeds_.emplace_back(std::make_shared<Feed>(wanted->video_info, messages_));
  }
  return program;
}

void LiveVideos::close() noexcept {
  for (const auto& feed : feeds_) feed->ask_to_stop();
  for (const auto& feed : feeds_) feed->stop();
  if (blender_) blender_->stop();
}

}  // namespace animac
