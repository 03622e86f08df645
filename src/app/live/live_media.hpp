#pragma once

#include "app/live/audio_devices.hpp"
#include "app/live/beam_recorder.hpp"
#include "app/live/program_manager.hpp"
#include "tape/stream/tape_machine.hpp"

namespace animac {

// The files that play and are recorded from one start of the processor to the next: a song, a MIDI
// file, tapes and the beam.
class LiveMedia {
 public:
  // [stopped] `beam` is what to record as the beam. Throws Error.
  LiveMedia(const PlayPlan& plan, const LoadedProgram& first, AudioDevices& devices,
            AudioSource& beam, MessageQueue& messages);

  // [any]
  const EnginePorts& ports() const noexcept { return ports_; }
  TapeMachine& machine() noexcept { return machine_; }
  AudioSource& source() noexcept { return beam_ ? *beam_ : source_; }  // for the output to play
  bool has_sound() const noexcept { return has_song_ || machine_.has_sound(); }

  // [any] No file is written before this, so that none is left if the device will not open.
  void allow_recording() noexcept { may_record_ = true; }

  // [disk]
  void service(SharedProcessor& processor, ProgramManager& programs);

  // [stopped] Closes the recordings.
  void finish(SharedProcessor& processor);

 private:
  AudioSource& source_;
  MessageQueue& messages_;
  const bool has_song_;
  BackingTracks backing_;
  TapeMachine machine_;
  EnginePorts ports_;
  std::unique_ptr<BeamRecorder> beam_;  // or null
  std::atomic<bool> may_record_{false};
};

}  // namespace animac
