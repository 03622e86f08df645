#pragma once

#include <memory>
#include <vector>

#include "core/engine/program.hpp"

namespace animac {

// Plays an act's videos for an engine that is off line. Each frame waits for its pictures, so what
// is drawn never depends on how quickly they came.
class OfflineVideos {
 public:
  // The act with its videos open. One that an earlier act had plays on.
  Program opened(Program program);

  bool any() const noexcept { return !feeds_.empty(); }

  // Throws the Error that kept a picture from coming, if one has.
  void check() const;

 private:
  class Feed;
  std::vector<std::shared_ptr<Feed>> feeds_;
};

// Puts the pictures that its videos have at that time in their place. Throws Error.
void freeze_videos(Program& program, double time_s);

}  // namespace animac
