#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "load/resources/video_info.hpp"
#include "platform/child_process.hpp"

namespace animac {

// The name of a camera that needs no hardware.
inline constexpr std::string_view test_camera = "test";

// Red, green, blue and alpha, a byte each, the top row first.
struct VideoPicture {
  int width = 0;
  int height = 0;
  std::vector<char> rgba;

  Image image() const;
};

// Runs ffmpeg to read a video's pictures one by one, scaled down and at a constant rate.
class VideoDecoder {
 public:
  using WaitCallback = ChildProcess::WaitCallback;

  // Only a file can start past its first picture. Throws Error if ffmpeg cannot be run.
  VideoDecoder(const VideoSource& source, std::int64_t first);

  // The number of the next picture to be read.
  std::int64_t next() const noexcept { return next_; }

  // False once there are no more.
  bool read(VideoPicture& picture, const WaitCallback& on_wait);

  // After `read` returns false: whether ffmpeg failed, and the error to show the user.
  bool has_failed(const WaitCallback& on_wait) { return ffmpeg_->finish(on_wait) != 0; }
  Diagnostic error(const WaitCallback& on_wait);

 private:
  VideoSource source_;
  std::int64_t next_;
  std::unique_ptr<ChildProcess> ffmpeg_;
};

// These throw Error.
void check_for_ffmpeg();
void probe_video(VideoSource& file,
                 const VideoDecoder::WaitCallback& on_wait);  // fills in its rate and length

}  // namespace animac
