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
struct LiveBodies;

// An engine's optional connections, besides events and output samples. Each may be null, and must
// outlive the engine.
struct EnginePorts {
  const MidiSequence* sequence = nullptr;  // played as if it came from the first port
  AudioFeed* sound = nullptr;              // for followers and CV inputs, instead of the tape's
  Queue<float>* backing_track = nullptr;   // stereo, at the engine's rate
  Queue<Notification>* notifications = nullptr;
  Deck* deck = nullptr;
  RecordFeed* record = nullptr;
  DriftResampler* live_sound = nullptr;      // live input for the audience
  DriftResampler* monitor_output = nullptr;  // receives the audience's mix
  SidechainFeed* sidechain_file = nullptr;   // the audio file again, for modulators
  int host_inputs = 0;                       // channels in a ProcessContext, which replace `sound`
  std::span<const float> automation;         // a host's parameters, read at each frame's start
  Sidechain* sidechain = nullptr;            // set by the engine itself
  Deck* preroll = nullptr;  // the deck's tape from its beginning, for a seek to play through
  std::function<void()> while_seeking;  // before each frame of a seek: serves that, and may throw
  LiveBodies* bodies = nullptr;
};

}  // namespace animac
