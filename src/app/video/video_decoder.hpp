#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "platform/child_process.hpp"
#include "app/video/video_info.hpp"

namespace animac {

// The camera that needs no hardware.
inline constexpr std::string_view test_camera = "test";

// Red, green, blue and alpha, a byte each, the top row first.
struct VideoPicture {
  int width = 0;
  int height = 0;
  std::vector<char> rgba;

  Image image() const;
};

// An ffmpeg that gives a video's pictures one by one, small and at a steady rate.
class Decoder {
 public:
  using Waiting = ChildProcess::Waiting;

  // Only a file can start past its first picture. Throws Error if ffmpeg cannot be run.
  Decoder(const VideoSource& source, std::int64_t first);

  // The number of the picture that is to be read.
  std::int64_t next() const noexcept { return next_; }

  // False once there are no more.
  bool read(VideoPicture& picture, const Waiting& waiting);

  // After that: whether ffmpeg met a fault, and what to tell a user who hoped for more.
  bool has_failed(const Waiting& waiting) { return ffmpeg_->finish(waiting) != 0; }
  Diagnostic fault(const Waiting& waiting);

 private:
  VideoSource source_;
  std::int64_t next_;
  std::unique_ptr<ChildProcess> ffmpeg_;
};

// These throw Error.
void check_for_ffmpeg();
void measure_video(VideoSource& file, const Decoder::Waiting& waiting);  // its rate and length

}  // namespace animac
