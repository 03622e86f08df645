#pragma once

#include <functional>

#include "app/video/offline_videos.hpp"
#include "tape/stream/backing_tracks.hpp"
#include "tape/stream/tape_machine.hpp"

namespace animac {

// An engine off line, with the files that play along and the tapes that it plays and records.
// Everything throws Error.
class Studio {
 public:
  using Take = std::function<void(std::span<const float>)>;

  // `seconds` is of the show's time. The bulletin outlives the studio.
  Studio(Act act, const OutputSetup& output, const AccompanimentRequest& accompaniment,
         const TapeRequest& tape, double start_s, std::optional<double> seconds,
         Bulletin& bulletin);

  Engine& engine() noexcept { return engine_; }
  bool has_tape_sound() const noexcept { return machine_.has_sound(); }

  // In the show's time, until the tape, or else the sound, the MIDI file, the keys and the clips,
  // have ended.
  std::optional<double> length_s() const;

  // The samples are the same with any number.
  void use_cores(int cores) noexcept { cores_ = cores; }

  // Hands the next samples to `take`, a block at a time. `progress` hears the share that is done.
  void run(std::int64_t samples, const std::function<void(double)>& progress, const Take& take);

  // Closes any recording. Gives the reason if one ended early.
  std::string finish() { return machine_.finish(engine_); }

 private:
  void tend();
  void process(std::span<float> block);
  void run_alone(std::int64_t samples, const Take& take);
  void run_together(std::int64_t most_samples, const Take& take);

  ActRequest request_;
  std::optional<double> moves_s_;
  TapeMachine machine_;
  Accompaniment accompaniment_;
  OfflineVideos videos_;
  Engine engine_;
  int cores_ = 1;
};

// The values in the frame that holds that time.
Values values_at(const Act& act, const AccompanimentRequest& accompaniment, double time_s,
                 const TapeRequest& tape, Bulletin& bulletin);

}  // namespace animac
