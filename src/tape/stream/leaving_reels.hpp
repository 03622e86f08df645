#pragma once

#include "platform/message_queue.hpp"
#include "tape/file/tape_reader.hpp"

namespace animac {

// Reads the pieces that leave during a take's transitions, each from a file beside its reel.
class LeavingReels {
 public:
  // Adds the lanes of each to `lanes`. One that cannot be read gives a warning, and is a cut.
  LeavingReels(const TapeReader& tape, std::vector<LaneList>& lanes, MessageQueue& messages);

  // The file for this reel, or null.
  const ReelFiles* files_for(std::size_t reel) const noexcept;

  // Completes frames of the tape, which are in order.
  void add_to(std::span<TapeFrame> frames);

 private:
  struct Reel {
    std::unique_ptr<TapeReader> reader;  // null if there is no transition
    std::shared_ptr<AudioReader> progress;
    std::size_t number = 0;  // among the deck's
    TransitionState transition;
  };

  std::vector<Reel> reels_;  // one for each of the tape's
};

}  // namespace animac
