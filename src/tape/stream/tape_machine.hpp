#pragma once

#include <memory>

#include "tape/stream/leaving_reels.hpp"
#include "tape/stream/page_loader.hpp"
#include "tape/stream/record_controller.hpp"
#include "tape/stream/tape_input.hpp"

namespace animac {

// Plays a tape into one engine, and records that engine. Live, a disk thread services it. Off line,
// the host does so between frames.
class TapeMachine {
 public:
  struct Setup {
    double start_s = 0;
    std::optional<double> seconds;        // in show time
    std::optional<std::string> sound;     // a file, in place of the tape's
    std::optional<int> playback_rate_hz;  // the engine's rate, if sound is output

    bool live = false;
    int inputs = 0;  // on the audio device
    int input_rate_hz = 0;
    int sound_inputs = 0;  // how many of them a take records
  };

  // Where a reel's rig is to be found, and that of any piece which leaves as it begins.
  struct ReelRigs {
    double begin_s = 0;
    std::string leaving_file, leaving_name;
    double piece_begin_s = 0, leaving_begin_s = 0;  // when each of the two began
  };

  // `program` is what the request loads. Throws Error. Creates no file until it is serviced.
  TapeMachine(const TapeRequest& request, const Program& program, const Setup& setup,
              MessageQueue& messages);

  // [stopped] With these, a stop signal ends a seek by throwing Interrupted.
  EnginePorts add_ports(EnginePorts engine_ports);
  double start_s() const noexcept { return start_s_; }  // for the engine
  double count_in_s() const noexcept;
  // Until the tape or its loop has been played once.
  std::optional<double> length_s() const noexcept;
  bool has_sound() const noexcept { return deck_ && deck_->setup().sound_tracks > 0; }
  // Empty unless each reel plays on its own rig.
  std::vector<ReelRigs> reel_rigs() const;
  bool is_idle() const noexcept { return !deck_ && !recording_; }

  // [any] Whether a take is in progress that should record the live sound.
  bool wants_inputs() const noexcept {
    return recording_ && recording_->feed().is_on() && recording_->feed().setup().sound_tracks > 0;
  }

  // [any]
  std::filesystem::path last_take() const { return recording_ ? recording_->last_take() : ""; }

  // [any] The devices' latency. Ignored if the user gave --latency.
  void set_latency(double latency_s) noexcept;

  // [input]
  void receive(std::span<const float> samples) noexcept {
    if (tape_input_) tape_input_->receive(samples);
  }

  // [disk]
  void feed_deck();
  // Of a processor it needs only `program_of`.
  void record(auto& processor) {
    if (recording_) recording_->service(lookup_in(processor));
  }

  // [stopped] Returns the reason if a recording ended early.
  std::string finish(auto& processor) {
    if (recording_) recording_->finish(lookup_in(processor));
    feed_deck();
    return recording_ ? recording_->error() : "";
  }

 private:
  static ProgramLookup lookup_in(auto& processor) {
    return [&processor](std::uint32_t generation) { return processor.program_of(generation); };
  }

  void load_tape(const TapeRequest& request, const Program& program, const Setup& setup,
                 bool overdubs);
  void set_up_recording(const TapeRequest& request, const Program& program, const Setup& setup,
                        bool overdubs);
  void load_preroll();

  MessageQueue& messages_;
  double start_s_;
  bool measures_latency_ = false;
  std::unique_ptr<TapeReader> reader_;
  std::shared_ptr<AudioReader> sound_;  // or null
  std::unique_ptr<Deck> deck_, preroll_;
  std::unique_ptr<PageLoader> page_loader_, preroll_pager_;
  std::unique_ptr<TapeInput> tape_input_;
  std::unique_ptr<RecordController> recording_;
  bool follows_reels_ = false;             // each plays on its own rig
  std::unique_ptr<LeavingReels> leaving_;  // only then
};

}  // namespace animac
