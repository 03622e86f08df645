#include "app/video/offline_videos.hpp"

#include <algorithm>
#include <chrono>
#include <exception>

#include "platform/stop_signals.hpp"
#include "app/video/video_file_reader.hpp"

namespace animac {

class OfflineVideos::Feed final : public VideoFeed {
 public:
  explicit Feed(const UnopenedVideo& video)
      : footage_(video.footage), source_(footage_->source), place_(video.place), file_(source_) {}

  bool plays(const UnopenedVideo& video) const noexcept { return video.footage == footage_; }

  // This waits, so it is called by way of Engine::begin_frame, and never from `process`.
  const Texture* picture_at(double time_s) noexcept override {
    const std::int64_t number = source_.number_at(time_s);
    try {
      if (!fault_ && std::exchange(shown_, number) != number) show(number);
    } catch (const Stopped&) {
      return nullptr;  // the render hears of that by itself
    } catch (...) {
      fault_ = std::current_exception();
    }
    return slide_.texture();
  }

  void check() const {
    try {
      if (fault_) std::rethrow_exception(fault_);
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
                                      ? file_.picture(number, waiting_)
                                      : streamed(number);
    if (picture != nullptr) slide_.show(*picture);
  }

  // A stream only goes forward, and holds its last picture. A camera's time starts with the render.
  const VideoPicture* streamed(std::int64_t number) {
    const bool is_camera = source_.kind == VideoSource::Kind::camera;
    if (!stream_) stream_.emplace(source_, is_camera ? number : 0);
    const VideoPicture* found = nullptr;
    for (VideoPicture read; !has_ended_ && stream_->next() <= number;) {
      waiting_since_ = Clock::now();
      has_ended_ = !stream_->read(read, waiting_);
      if (has_ended_ && (is_camera || stream_->next() == 0))
        throw Error(std::vector{stream_->fault(waiting_)});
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

  const std::shared_ptr<const Footage> footage_;
  const VideoSource& source_;
  const Place place_;
  const Decoder::Waiting waiting_ = [this] { wait(); };
  Clock::time_point waiting_since_;

  Projector file_;
  std::optional<Decoder> stream_;
  VideoPicture streamed_;
  bool has_ended_ = false;

  std::optional<std::int64_t> shown_;
  Slide slide_;
  std::exception_ptr fault_;
};

Act OfflineVideos::opened(Act act) {
  for (std::shared_ptr<VideoFeed>& video : act.videos) {
    const auto unopened = std::dynamic_pointer_cast<UnopenedVideo>(video);
    if (!unopened) continue;
    const auto known =
        std::ranges::find_if(feeds_, [&](const auto& feed) { return feed->plays(*unopened); });
    video = known != feeds_.end() ? *known : feeds_.emplace_back(std::make_shared<Feed>(*unopened));
  }
  return act;
}

void OfflineVideos::check() const {
  for (const auto& feed : feeds_) feed->check();
}

void freeze_videos(Act& act, double time_s) {
  OfflineVideos videos;
  act = videos.opened(std::move(act));
  std::vector<std::shared_ptr<const Texture>> pictures(act.videos.size());
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    if (const Texture* picture = act.videos[i]->picture_at(time_s))
      pictures[i] = std::make_shared<Texture>(*picture);
  }
  videos.check();
  act.videos.clear();
  for (std::size_t bone = 0; bone < act.rig.bones().size(); ++bone) {
    Artwork artwork = act.rig.artwork()[bone];
    const int video = std::exchange(artwork.video, Artwork::still);
    if (video != Artwork::still && pictures[video]) artwork.raster = pictures[video];
    act.rig.dress(bone, std::move(artwork));
  }
}

}  // namespace animac
