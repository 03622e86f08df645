#pragma once

#include <array>
#include <functional>

#include "app/calibrate/page.hpp"
#include "app/playback/play_plan.hpp"
#include "app/playback/playback.hpp"

namespace animac {

// The questions asked before any signal plays: which device, outputs and rate.
class OutputWizard {
 public:
  enum class Step { device, outputs, rate, ready, done };

  // The rates that a device supports with that many channels, ascending.
  using Rates = std::function<std::vector<int>(const AudioDevice& device, int channels)>;

  // Questions that `given` answers are skipped. With no devices, only the virtual scope is offered.
  // The saved set-up supplies the defaults for its own device. Throws Error if `given` is
  // impossible.
  OutputWizard(std::vector<AudioDevice> devices, Rates rates, PlayRequest given, SavedSetup saved);

  void press(CalibrationKey press);

  Step step() const noexcept { return step_; }
  CalibrationPage page() const;

  // The answers, once the step is `done`.
  const OutputTarget& output_target() const noexcept { return output_target_; }
  const OutputSetup& output() const noexcept { return output_; }

  // A name that will find the chosen device again, wherever it is plugged in.
  std::optional<std::string> stable_device_name() const;

 private:
  bool asks(Step step) const noexcept;
  void advance();
  void go_back() noexcept;
  void apply_device();
  void apply_outputs();
  int output_count() const noexcept;

  std::vector<AudioDevice> devices_;
  Rates rates_of_;
  PlayRequest given_;
  SavedSetup saved_;

  Step step_ = Step::device;
  std::size_t device_index_ = 0;  // one past the last means the virtual scope
  std::array<int, 3> outputs_{};  // of X, Y and Z, from 1; Z may have 0 for none
  std::size_t selected_signal_ = 0;
  std::vector<int> rates_hz_;  // descending
  std::size_t rate_ = 0;
  std::string warning_;

  OutputTarget output_target_;
  OutputSetup output_;
};

}  // namespace animac
