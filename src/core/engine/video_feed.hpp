#pragma once

#include "core/rig/texture.hpp"

namespace animac {

struct LineArt;

// Brings a video to the engine, as pictures or as lines.
class VideoFeed {
 public:
  virtual ~VideoFeed() = default;

  // [audio] The picture for this time of the show, or the last that came, or else null. Valid
  // until the next call.
  virtual const Texture* picture_at(double /*time_s*/) noexcept { return nullptr; }
  virtual const LineArt* lines_at(double /*time_s*/) noexcept { return nullptr; }
};

}  // namespace animac
