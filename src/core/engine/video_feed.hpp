#pragma once

#include "core/rig/texture.hpp"

namespace animac {

// Brings a video's pictures to the engine.
class VideoFeed {
 public:
  virtual ~VideoFeed() = default;

  // [audio] The picture for this time of the show, or the last that came, or else null. Valid
  // until the next call.
  virtual const Texture* picture_at(double time_s) noexcept = 0;
};

}  // namespace animac
