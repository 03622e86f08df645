#include "app/video/offline_videos.hpp"

#include <algorithm>
#include <chrono>
#include <exception>

#include "app/video/video_file_reader.hpp"
#include "core/rig/line_film.hpp"
#include "load/program/unopened_video.hpp"
#include "platform/stop_signals.hpp"

namespace animac {

class OfflineVideos::Feed final : public VideoFeed {
 public:
  explicit Feed(const UnopenedVideo& video)
      : video_info_(video.video_info),
        source_(video_info_->source),
        place_(video.place),
        file_(source_) {}

  bool plays(const UnopenedVideo& video) const noexcept { return video.video_info == video_info_; }

  // This waits, so it is called by way of Processor::begin_frame, and never from `process`.
  const Texture* picture_at(double time_s) noexcept override {
    const std::int64_t number = source_.number_at(time_s);
    try {
      if (!error_ && std::exchange(shown_, number) != number) show(number);
    } catch (const Stopped&) {
      return nullptr;  // the render sees the stop request itself
    } catch (...) {
      error_ = std::current_exception();
    }
    return texture_.texture();
  }

  void check() const {
    try {
      if (error_) std::rethrow_exception(error_);
    } catch (const Error& error) {
      throw Error(place_, error.what(), "");
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  struct Stopped {};

  void show(std::int64_t number) {
    if (stop_requested()) return;
    waiting_since_ = Clock::now();
    const VideoPicture* picture = source_.kind == VideoSource::Kind::file
                                      ? file_.picture(number, on_wait_)
                                      : streamed(number);
    if (picture != nullptr) texture_.show(*picture);
  }

  // A stream only goes forward, and holds its last picture. A camera's time starts with the render.
  const VideoPicture* streamed(std::int64_t number) {
    const bool is_camera = source_.kind == VideoSource::Kind::camera;
    if (!stream_) stream_.emplace(source_, is_camera ? number : 0);
    const VideoPicture* found = nullptr;
    for (VideoPicture read; !has_ended_ && stream_->next() <= number;) {
      waiting_since_ = Clock::now();
      has_ended_ = !stream_->read(read, on_wait_);
      if (has_ended_ && (is_camera || stream_->next() == 0))
        throw Error(std::vector{stream_->error(on_wait_)});
      if (has_ended_) break;
      std::swap(read, streamed_);
      found = &streamed_;
    }
    return found;
  }

  void wait() const {
    if (stop_requested()) throw Stopped{};
    if (Clock::now() - waiting_since_ > std::chrono::seconds(30))
      throw Error({source_.name}, "no picture has come for 30 s", "check what is sending them");
  }

  const std::shared_ptr<const VideoInfo> video_info_;
  const VideoSource& source_;
  const SourceLocation place_;
  const VideoDecoder::WaitCallback on_wait_ = [this] { wait(); };
  Clock::time_point waiting_since_;

  VideoFileReader file_;
  std::optional<VideoDecoder> stream_;
  VideoPicture streamed_;
  bool has_ended_ = false;

  std::optional<std::int64_t> shown_;
  VideoTexture texture_;
  std::exception_ptr error_;
};

Program OfflineVideos::opened(Program program) {
  for (std::shared_ptr<VideoFeed>& video : program.videos) {
    const auto unopened = std::dynamic_pointer_cast<UnopenedVideo>(video);
    if (!unopened) continue;
    const auto known =
        std::ranges::find_if(feeds_, [&](const auto& feed) { return feed->plays(*unopened); });
    video = known != feeds_.end() ? *known : feeds_.emplace_back(std::make_shared<Feed>(*unopened));
  }
  return program;
}

void OfflineVideos::check() const {
  for (const auto& feed : feeds_) feed->check();
}

std::vector<Diagnostic> offline_warnings(const Program& program) {
  std::vector<Diagnostic> warnings;
  for (const std::shared_ptr<VideoFeed>& video : program.videos) {
    if (const auto blender = std::dynamic_pointer_cast<UnopenedBlender>(video)) {
      warnings.push_back({blender->place, "Blender's live drawings show only in `play`",
                          "save them as a .gpla file, and name that as the bone's art"});
    }
  }
  return warnings;
}

void freeze_videos(Program& program, double time_s) {
  OfflineVideos videos;
  program = videos.opened(std::move(program));
  std::vector<std::shared_ptr<const Texture>> pictures(program.videos.size());
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    if (const Texture* picture = program.videos[i]->picture_at(time_s))
      pictures[i] = std::make_shared<Texture>(*picture);
  }
  videos.check();
  program.videos.clear();
  for (std::size_t bone = 0; bone < program.rig.bones().size(); ++bone) {
    Artwork artwork = program.rig.artwork()[bone];
    const int video = std::exchange(artwork.video, Artwork::still);
    if (video != Artwork::still && pictures[video]) artwork.raster = pictures[video];
    if (artwork.film) {
      artwork.film = std::make_shared<LineFilm>(
          LineFilm{.drawings = {artwork.film->at(time_s)}, .frames = {0}});
    }
    program.rig.set_artwork(bone, std::move(artwork));
  }
}

}  // namespace animac
