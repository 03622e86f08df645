#pragma once

#include <functional>

#include "app/render/show_player.hpp"
#include "app/video/offline_videos.hpp"
#include "core/engine/processor.hpp"
#include "tape/stream/backing_tracks.hpp"
#include "tape/stream/tape_machine.hpp"

namespace animac {

// Runs an engine off line, with its backing tracks, the pieces of its show, and the tapes that it
// plays and records. Everything throws Error.
class OfflineHost {
 public:
  using BlockSink = std::function<void(std::span<const float>)>;

  // `seconds` is in show time. `messages` must outlive this.
  OfflineHost(Program program, const OutputSetup& output, const BackingRequest& backing,
              const TapeRequest& tape, double start_s, std::optional<double> seconds,
              MessageQueue& messages);

  Processor& engine() noexcept { return engine_; }

  // In show time, until the tape ends, or else the sound, the MIDI file, the keys, the clips and
  // the pieces that follow by themselves.
  std::optional<double> length_s() const;

  // The output does not depend on the number of cores.
  void use_cores(int cores) noexcept { cores_ = cores; }

  // Passes the next samples to `sink`, a block at a time. `progress` receives the fraction done.
  void run(std::int64_t samples, const std::function<void(double)>& progress,
           const BlockSink& sink);

  // Closes any recording. Returns the reason if one ended early.
  std::string finish() {
    engine_.close_frame();
    return machine_.finish(engine_);
  }

 private:
  EnginePorts ports(const OutputSetup& output);
  std::shared_ptr<Piece> start_show(const OutputSetup& output);
  void play_up_to_start();
  void service();
  void process(std::span<float> block);
  void run_serial(std::int64_t samples, const BlockSink& sink);
  void run_parallel(std::int64_t max_samples, const BlockSink& sink);

  ProgramRequest request_;
  MessageQueue& messages_;
  std::optional<LoadedProgram> first_;  // if it is of a show
  // A show that goes on by itself is played from 0, since that alone tells where it has got to.
  bool plays_from_0_;
  std::optional<double> motion_s_;
  TapeMachine machine_;
  BackingTracks backing_;
  OfflineVideos videos_;
  std::unique_ptr<Queue<Notification>> notifications_;  // for a show, whose gates may change pieces
  EnginePorts ports_;
  std::mutex mutex_;
  ShowPlayer show_;
  Processor engine_;
  int cores_ = 1;
};

// Whether that time of a show may have a later piece, a transition or a piece's own song. No one
// program can then stand still for it.
bool needs_playing(const Program& program, const TapeRequest& tape, double time_s);

// The parameter values of the frame that contains that time.
Values values_at(const Program& program, BackingRequest backing, double time_s, TapeRequest tape,
                 MessageQueue& messages);

}  // namespace animac
