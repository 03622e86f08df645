#pragma once

#include <atomic>
#include <memory>

#include "show/calibrate/calibration.hpp"
#include "show/play/performance.hpp"

namespace animac {

// All of one `play`: a performance, which can be closed and opened again with another card, tape or
// sound, or make way for a calibration. For one thread.
class Evening {
 public:
  struct Wish {
    PlayRequest play;
    bool is_virtual = false;  // no card is opened, whatever names one
    bool ignores_saved = false;
  };

  // `warn` hears of faults that do not stop it. `ended` hears only of the evening's end. Throws
  // Error and UsageError.
  Evening(Wish wish, std::function<void(std::span<const Diagnostic>)> warn,
          Performance::Ended ended);

  // Null only while calibrating.
  Performance* performance() noexcept { return performance_.get(); }
  unsigned openings() const noexcept { return openings_; }  // goes up with each performance
  bool is_over() const noexcept;

  // Whether anything but a view has a use for it: a card, a recording, or a set length.
  bool outlives_its_view() const;

  // As things stand, with the rig that is playing.
  Wish wish() const;
  const PlayPlan& plan() const noexcept { return plan_; }

  // Checks all that it can, fades out, and opens anew. Throws Error, and then plays as it did.
  void change(Wish wish);
  // Takes a rig, a show, a map, a scope profile, a tape or a MIDI file for what it is. Throws
  // Error.
  void take_file(const std::string& path);
  // Takes the tape off, and with it any rig that it brought.
  void eject();

  // Throws Error, and then plays as it did.
  void calibrate();
  Calibration* calibration() noexcept { return calibration_.get(); }
  void end_calibration(bool plays_on);

 private:
  struct Ready {
    Wish wish;
    LoadedAct first;
    PlayPlan plan;
  };

  Ready prepare(Wish wish) const;
  void open(Ready ready);
  void close();
  void reopen(Wish wish);

  std::function<void(std::span<const Diagnostic>)> warn_;
  Performance::Ended ended_;
  Wish wish_;
  PlayPlan plan_;
  std::string last_rig_ = "dancer";
  std::atomic<bool> changing_{false};
  unsigned openings_ = 0;
  std::unique_ptr<Performance> performance_;
  std::unique_ptr<Calibration> calibration_;
};

}  // namespace animac
