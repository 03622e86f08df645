#pragma once

#include "base/score.hpp"
#include "base/sound_feed.hpp"
#include "control/notice.hpp"

namespace animac {

// What joins an engine to the world, besides events and samples. Each may be null, and outlives it.
struct Feeds {
  const Score* score = nullptr;  // played as if it came from the first port
  SoundFeed* sound = nullptr;    // for followers and jacks
  Queue<float>* monitor =
      nullptr;  // the same sound for the `sound` channel: mono, at the engine's rate
  Queue<Notice>* notices = nullptr;
};

}  // namespace animac
