#pragma once

#include <memory>

#include "tape/stream/tape_input.hpp"
#include "tape/stream/page_loader.hpp"
#include "tape/stream/record_controller.hpp"

namespace animac {

// Plays one engine a tape, and records what it does. Live, a disk thread tends it. Off line,
// whoever runs the engine does so between frames.
class TapeMachine {
 public:
  struct Setup {
    double start_s = 0;
    std::optional<double> seconds;     // of the show's time
    std::optional<std::string> sound;  // a file, in place of the tape's
    std::optional<int> heard_at_hz;    // the engine's rate, if the sound goes anywhere

    bool live = false;
    int inputs = 0;  // of the card
    int input_rate_hz = 0;
    int sound_inputs = 0;  // how many of them a take has
  };

  // `act` is what the request loads. Throws Error, and makes no file until it is tended.
  TapeMachine(const TapeRequest& request, const Act& act, const Setup& setup, Bulletin& bulletin);

  // [stopped] With these, a stop signal ends a seek by throwing Interrupted.
  Feeds joined(Feeds feeds);
  double start_s() const noexcept { return start_s_; }  // for the engine
  double count_in_s() const noexcept;
  // Until the tape or its loop has been played once.
  std::optional<double> length_s() const noexcept;
  bool has_sound() const noexcept { return deck_ && deck_->setup().sound_tracks > 0; }
  bool is_idle() const noexcept { return !deck_ && !desk_; }

  // [any] Whether a take is under way that should have the live sound.
  bool wants_inputs() const noexcept {
    return desk_ && desk_->feed().is_on() && desk_->feed().setup().sound_tracks > 0;
  }

  // [any]
  std::filesystem::path last_take() const { return desk_ ? desk_->last_take() : ""; }

  // [any] What the cards add. It is not used if the user gave their own.
  void set_latency(double latency_s) noexcept;

  // [input]
  void hear(std::span<const float> samples) noexcept {
    if (line_) line_->hear(samples);
  }

  // [disk]
  void feed_deck();
  void record(Engine& engine);
  // The time of a reel whose rig should now take the stage.
  std::optional<double> next_rig_time();

  // [stopped] Gives the reason if a recording ended early.
  std::string finish(Engine& engine);

 private:
  void load_tape(const TapeRequest& request, const Act& act, const Setup& setup, bool overdubs);
  void set_up_desk(const TapeRequest& request, const Act& act, const Setup& setup, bool overdubs);
  void load_preroll();

  Bulletin& bulletin_;
  double start_s_;
  bool measures_latency_ = false;
  std::unique_ptr<TapeReader> reader_;
  std::shared_ptr<Tracks> sound_;  // or null
  std::unique_ptr<Deck> deck_, preroll_;
  std::unique_ptr<Pager> pager_, preroll_pager_;
  std::unique_ptr<LineIn> line_;
  std::unique_ptr<RecordDesk> desk_;
  std::optional<std::size_t> staged_reel_;  // if each plays on its own rig
};

}  // namespace animac
