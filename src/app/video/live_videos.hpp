#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/engine/program.hpp"
#include "platform/message_queue.hpp"

namespace animac {

// Plays a program's videos for a real-time engine, each on its own thread. A late or lost video
// holds its last picture, warns once, and is retried.
class LiveVideos {
 public:
  // `messages` must outlive this.
  explicit LiveVideos(MessageQueue& messages) : messages_(messages) {}
  LiveVideos(const LiveVideos&) = delete;
  LiveVideos& operator=(const LiveVideos&) = delete;
  ~LiveVideos() { close(); }

  // Returns the program with its videos open. The previous program's videos keep playing if this
  // one uses them too, and otherwise stop, which releases any camera.
  Program opened(Program program);

  // Stops them all. Their last pictures remain for as long as any program holds them.
  void close() noexcept;

 private:
  class Feed;

  MessageQueue& messages_;
  std::vector<std::shared_ptr<Feed>> feeds_;
};

}  // namespace animac
