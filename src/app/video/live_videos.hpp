#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/engine/program.hpp"
#include "platform/message_queue.hpp"

namespace animac {

// Plays an act's videos for an engine that never waits. Each has a thread of its own. One that is
// late or lost holds its last picture, says so once, and is tried again.
class LiveVideos {
 public:
  // The bulletin outlives this.
  explicit LiveVideos(MessageQueue& messages) : messages_(messages) {}
  LiveVideos(const LiveVideos&) = delete;
  LiveVideos& operator=(const LiveVideos&) = delete;
  ~LiveVideos() { close(); }

  // The act with its videos open. Those of the act before play on if it has them too, and
  // otherwise stop, so that a camera is let go of.
  Program opened(Program program);

  // Stops them all. Their last pictures stay for as long as any act has them.
  void close() noexcept;

 private:
  class Feed;

  MessageQueue& messages_;
  std::vector<std::shared_ptr<Feed>> feeds_;
};

}  // namespace animac
