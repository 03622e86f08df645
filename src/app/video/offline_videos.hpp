#pragma once

#include <memory>
#include <vector>

#include "core/engine/program.hpp"

namespace animac {

// Plays a program's videos for an off-line engine. Each frame waits for its pictures, so the output
// never depends on decoding speed.
class OfflineVideos {
 public:
  // Returns the program with its videos open. One that an earlier program used keeps playing.
  Program opened(Program program);

  bool any() const noexcept { return !feeds_.empty(); }

  // Rethrows any Error that occurred while decoding.
  void check() const;

 private:
  class Feed;
  std::vector<std::shared_ptr<Feed>> feeds_;
};

// Of what only a live host can show.
std::vector<Diagnostic> offline_warnings(const Program& program);

// Replaces each video and film with its picture at that time. Throws Error.
void freeze_videos(Program& program, double time_s);

}  // namespace animac
