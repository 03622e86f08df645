#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/engine/program.hpp"
#include "platform/message_queue.hpp"

namespace animac {

class BlenderFeed;

// Plays a program's videos for a real-time engine, each on its own thread. A late or lost video
// holds its last picture, warns once, and is retried.
class LiveVideos {
 public:
  // `messages` must outlive this. If `blender` gives a [HOST:]PORT, it listens there at once, and
  // otherwise on the usual port of this machine when a program first needs it. Throws UsageError.
  explicit LiveVideos(MessageQueue& messages, const std::optional<std::string>& blender = {});
  LiveVideos(const LiveVideos&) = delete;
  LiveVideos& operator=(const LiveVideos&) = delete;
  ~LiveVideos() { close(); }

  // Returns the program with its videos open. The previous program's videos keep playing if this
  // one uses them too, and otherwise stop, which releases any camera. Blender stays connected.
  Program opened(Program program);
  // The same, but no video stops until `keep_only` is given programs that lack it, unopened.
  Program opened_too(Program program);
  void keep_only(std::span<const Program* const> programs);

  // Stops them all. Their last pictures remain for as long as any program holds them.
  void close() noexcept;

 private:
  class Feed;

  MessageQueue& messages_;
  std::vector<std::shared_ptr<Feed>> feeds_;
  std::shared_ptr<BlenderFeed> blender_;  // or null
};

}  // namespace animac
