#pragma once

#include <memory>

#include "tape/stream/page_loader.hpp"
#include "tape/stream/record_controller.hpp"
#include "tape/stream/tape_input.hpp"

namespace animac {

// Plays one engine a tape, and records what it does. Live, a disk thread tends it. Off line,
// whoever runs the engine does so between frames.
class TapeMachine {
 public:
  struct Setup {
    double start_s = 0;
    std::optional<double> seconds;        // of the show's time
    std::optional<std::string> sound;     // a file, in place of the tape's
    std::optional<int> playback_rate_hz;  // the engine's rate, if the sound goes anywhere

    bool live = false;
    int inputs = 0;  // of the card
    int input_rate_hz = 0;
    int sound_inputs = 0;  // how many of them a take has
  };

  // `act` is what the request loads. Throws Error, and makes no file until it is tended.
  TapeMachine(const TapeRequest& request, const Program& program, const Setup& setup,
              MessageQueue& messages);

  // [stopped] With these, a stop signal ends a seek by throwing Interrupted.
  EnginePorts add_ports(EnginePorts engine_ports);
  double start_s() const noexcept { return start_s_; }  // for the engine
  double count_in_s() const noexcept;
  // Until the tape or its loop has been played once.
  std::optional<double> length_s() const noexcept;
  bool has_sound() const noexcept { return deck_ && deck_->setup().sound_tracks > 0; }
  bool is_idle() const noexcept { return !deck_ && !recording_; }

  // [any] Whether a take is under way that should have the live sound.
  bool wants_inputs() const noexcept {
    return recording_ && recording_->feed().is_on() && recording_->feed().setup().sound_tracks > 0;
  }

  // [any]
  std::filesystem::path last_take() const { return recording_ ? recording_->last_take() : ""; }

  // [any] What the cards add. It is not used if the user gave their own.
  void set_latency(double latency_s) noexcept;

  // [input]
  void receive(std::span<const float> samples) noexcept {
    if (tape_input_) tape_input_->receive(samples);
  }

  // [disk]
  void feed_deck();
  void record(Engine& engine);
  // The time of a reel whose rig should now take the stage.
  std::optional<double> next_rig_time();

  // [stopped] Gives the reason if a recording ended early.
  std::string finish(Engine& engine);

 private:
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
  std::optional<std::size_t> active_reel_;  // if each plays on its own rig
};

}  // namespace animac
