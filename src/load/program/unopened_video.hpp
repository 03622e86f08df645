#pragma once

#include <memory>

#include "core/base/diagnostic.hpp"
#include "core/engine/video_feed.hpp"
#include "load/resources/video_info.hpp"

namespace animac {

// A placeholder for a video in a loaded program. The host replaces it with a real feed: see
// `OfflineVideos` and `LiveVideos`.
struct UnopenedVideo final : VideoFeed {
  UnopenedVideo(std::shared_ptr<const VideoInfo> of, SourceLocation at)
      : video_info(std::move(of)), place(std::move(at)) {}

  std::shared_ptr<const VideoInfo> video_info;
  SourceLocation place;  // in the rig
};

// The same for Blender's live drawings, which only `LiveVideos` opens.
struct UnopenedBlender final : VideoFeed {
  explicit UnopenedBlender(SourceLocation at) : place(std::move(at)) {}

  SourceLocation place;
};

}  // namespace animac
