#pragma once

#include <map>
#include <optional>

#include "app/video/video_decoder.hpp"

namespace animac {

// Random access to a video file's pictures. They are cached, so a short video is decoded once, and
// a long one can loop or play backward without a pause at every picture.
class VideoFileReader {
 public:
  explicit VideoFileReader(VideoSource file) : file_(std::move(file)), end_(file_.length) {}

  // Null if the file ends sooner than it claims to. Valid until the next call. Throws Error.
  const VideoPicture* picture(std::int64_t number, const VideoDecoder::WaitCallback& on_wait);

 private:
  void seek(std::int64_t number);
  void make_room(std::int64_t number);
  std::int64_t pictures_in(int seconds) const noexcept;

  VideoSource file_;
  std::int64_t end_;
  std::int64_t last_ = 0;  // the last picture requested
  std::optional<VideoDecoder> decoder_;
  std::map<std::int64_t, VideoPicture> cache_;
};

// A video's current picture, as a texture.
class VideoTexture {
 public:
  void show(const VideoPicture& picture) {
    if (texture_ && size_ == std::pair(picture.width, picture.height))
      return texture_->refill(picture.image());
    texture_.emplace(picture.image(), Texture::Use::light);
    size_ = {picture.width, picture.height};
  }

  const Texture* texture() const noexcept { return texture_ ? &*texture_ : nullptr; }

 private:
  std::optional<Texture> texture_;
  std::pair<int, int> size_;
};

}  // namespace animac
