#pragma once

#include <functional>

#include "app/video/offline_videos.hpp"
#include "tape/stream/backing_tracks.hpp"
#include "tape/stream/tape_machine.hpp"

namespace animac {

// An engine off line, with the files that play along and the tapes that it plays and records.
// Everything throws Error.
class OfflineHost {
 public:
  using BlockSink = std::function<void(std::span<const float>)>;

  // `seconds` is of the show's time. The bulletin outlives the studio.
  OfflineHost(Program program, const OutputSetup& output, const BackingRequest& backing,
              const TapeRequest& tape, double start_s, std::optional<double> seconds,
              MessageQueue& messages);

  Engine& engine() noexcept { return engine_; }
  bool has_tape_sound() const noexcept { return machine_.has_sound(); }

  // In the show's time, until the tape, or else the sound, the MIDI file, the keys and the clips,
  // have ended.
  std::optional<double> length_s() const;

  // The samples are the same with any number.
  void use_cores(int cores) noexcept { cores_ = cores; }

  // Hands the next samples to `take`, a block at a time. `progress` hears the share that is done.
  void run(std::int64_t samples, const std::function<void(double)>& progress,
           const BlockSink& sink);

  // Closes any recording. Gives the reason if one ended early.
  std::string finish() { return machine_.finish(engine_); }

 private:
  void service();
  void process(std::span<float> block);
  void run_serial(std::int64_t samples, const BlockSink& sink);
  void run_parallel(std::int64_t max_samples, const BlockSink& sink);

  ProgramRequest request_;
  std::optional<double> motion_s_;
  TapeMachine machine_;
  BackingTracks backing_;
  OfflineVideos videos_;
  Engine engine_;
  int cores_ = 1;
};

// The values in the frame that holds that time.
Values values_at(const Program& program, const BackingRequest& backing, double time_s,
                 const TapeRequest& tape, MessageQueue& messages);

}  // namespace animac
