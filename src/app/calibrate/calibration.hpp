#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "app/calibrate/output_wizard.hpp"
#include "app/calibrate/signal.hpp"
#include "app/calibrate/steps.hpp"
#include "app/view/virtual_scope.hpp"

namespace animac {

// What the user asked of `calibrate`, as they typed it.
struct CalibrateRequest {
  PlayRequest play;
  std::optional<std::string> imitate;
  std::optional<std::string> output;  // for the profile; else among the user's settings
  bool overwrite = false;
  bool virtual_only = false;
  bool fresh = false;  // start from nothing, not from the saved set-up
};

// Calibrates a scope, from the first question to the saved files. No signal is output until the
// user says that the scope is ready, and from then on the beam keeps moving. For one thread.
class Calibration {
 public:
  // Called on another thread when a stop signal or a device failure has closed the stream.
  using Ended = std::function<void(const std::string& error)>;

  // Throws Error or UsageError.
  explicit Calibration(CalibrateRequest request, Ended ended = {});

  bool running() const noexcept;
  void press(CalibrationKey press);
  CalibrationPage page() const;

  // The picture beside the page while a pattern plays: the virtual scope, or else what a real one
  // should show. The samples are those since the last call, and valid until the next.
  bool has_picture() const noexcept { return player_ != nullptr; }
  bool picture_is_ideal() const noexcept {
    return wizard_.output_target().device && !scope_faults_;
  }
  ScreenSetup picture_setup() const;
  std::span<const float> take_samples();

  // Blanks the beam and closes the stream. Throws Error if the device failed.
  void finish();

  bool has_saved() const noexcept { return saved_; }
  // What was saved and where, a line each.
  const std::vector<std::string>& outcome() const noexcept { return outcome_; }

 private:
  // Plays the test patterns.
  struct PatternPlayer {
    PatternPlayer(const OutputTarget& output_target, const OutputSetup& output, Ended ended);

    CalibrationSteps steps;
    CalibrationSignal signal;
    Playback playback;
  };

  SavedSetup earlier_setup();
  void start();
  void save(bool adopt);
  bool adopts(std::size_t choice) const noexcept;
  Routing routing() const;
  CalibrationPage saving_page() const;
  CalibrationPage quit_page() const;

  CalibrateRequest request_;
  Ended ended_;
  std::optional<ScopeFaults> scope_faults_;
  std::string notice_;
  bool device_was_saved_ = false;
  std::unique_ptr<AudioSystem> sound_;
  OutputWizard wizard_;
  std::unique_ptr<PatternPlayer> player_;

  std::size_t choice_ = 0;  // on the saving page
  bool saved_ = false;
  bool confirming_quit_ = false;
  bool has_quit_ = false;
  std::vector<std::string> outcome_{"Nothing was saved."};
  std::vector<float> ideal_;
};

}  // namespace animac
