#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "core/base/diagnostic.hpp"
#include "core/engine/video_feed.hpp"
#include "load/program/file_stamp.hpp"

namespace animac {

// Where a video's pictures come from.
struct VideoSource {
  enum class Kind { file, pipe, camera };
  static constexpr int most_side = 176;  // a frame has too few samples for more
  static constexpr int stream_rate = 30;

  Kind kind;
  std::string name;  // as the user knows it
  std::string path;  // valid from any working directory

  // The frame rate is `pictures` / `seconds`.
  int pictures = stream_rate;
  int seconds = 1;
  std::int64_t length = 0;  // of a file, in pictures

  // The number of the picture shown at this time. A file loops.
  std::int64_t number_at(double time_s) const noexcept;
};

// What is known about a video before it plays. Each source has one at a time.
struct VideoInfo {
  VideoSource source;
  Texture first;  // for a pipe or a camera, black and 4 by 3
  std::uint32_t hash = 0;
};

// Whether a plain file is a still picture, or at least is named like one.
bool is_still(const std::filesystem::path& path);

// These throw Error if ffmpeg is missing, or a file is not a video. Only a file is opened.
std::shared_ptr<const VideoInfo> file_video_info(const std::filesystem::path& path);
std::shared_ptr<const VideoInfo> pipe_video_info(const std::filesystem::path& path);
std::shared_ptr<const VideoInfo> camera_video_info(const std::string& device);

// A placeholder for a video in a loaded program. The host replaces it with a real feed: see
// `OfflineVideos` and `LiveVideos`.
struct UnopenedVideo final : VideoFeed {
  UnopenedVideo(std::shared_ptr<const VideoInfo> of, SourceLocation at)
      : video_info(std::move(of)), place(std::move(at)) {}
  const Texture* picture_at(double /*time_s*/) noexcept override { return nullptr; }

  std::shared_ptr<const VideoInfo> video_info;
  SourceLocation place;  // in the rig
};

}  // namespace animac
