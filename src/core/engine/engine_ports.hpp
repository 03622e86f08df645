#pragma once

#include <functional>

#include "core/base/audio_feed.hpp"
#include "core/base/drift_resampler.hpp"
#include "core/base/midi_sequence.hpp"
#include "core/control/notification.hpp"
#include "core/deck/deck.hpp"
#include "core/deck/record_feed.hpp"

namespace animac {

class Sidechain;
class SidechainFeed;

// What joins an engine to the world, besides events and samples. Each may be null, and outlives it.
struct EnginePorts {
  const MidiSequence* sequence = nullptr;  // played as if it came from the first port
  AudioFeed* sound = nullptr;              // for followers and jacks, in place of the tape's
  Queue<float>* monitor = nullptr;  // a sound file for the audience: stereo, at the engine's rate
  Queue<Notification>* notifications = nullptr;
  Deck* deck = nullptr;
  RecordFeed* record = nullptr;
  DriftResampler* live_sound = nullptr;      // for the audience too
  DriftResampler* monitor_output = nullptr;  // gets all that the audience hears
  SidechainFeed* sidechain_file = nullptr;   // a sound file again, for modulators
  Sidechain* sidechain = nullptr;            // the engine's own, which it fills in
  Deck* preroll = nullptr;  // the deck's tape from its beginning, for a seek to play through
  std::function<void()> while_seeking;  // before each frame of a seek: serves that, and may throw
};

}  // namespace animac
