#pragma once

#include <array>
#include <functional>

#include "app/calibrate/page.hpp"
#include "app/playback/play_plan.hpp"
#include "app/playback/playback.hpp"

namespace animac {

// The questions that come before any signal: which card, outputs and rate.
class OutputWizard {
 public:
  enum class Step { device, outputs, rate, ready, done };

  // The rates that a card runs with so many channels, rising.
  using Rates = std::function<std::vector<int>(const AudioDevice& device, int channels)>;

  // What `given` settles is not asked, and with no cards there is only the virtual scope. The saved
  // set-up offers the first answers for its own card. Throws Error if `given` cannot be done.
  OutputWizard(std::vector<AudioDevice> devices, Rates rates, PlayRequest given, SavedSetup saved);

  void press(CalibrationKey press);

  Step step() const noexcept { return step_; }
  CalibrationPage page() const;

  // The answers, once they are `done`.
  const OutputTarget& output_target() const noexcept { return output_target_; }
  const OutputSetup& output() const noexcept { return output_; }

  // The name that finds the chosen card tomorrow, wherever it is plugged in.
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
  std::size_t device_index_ = 0;  // past the last is the virtual scope
  std::array<int, 3> outputs_{};  // of X, Y and Z, from 1; Z may have 0 for none
  std::size_t selected_signal_ = 0;
  std::vector<int> rates_hz_;  // falling
  std::size_t rate_ = 0;
  std::string warning_;

  OutputTarget output_target_;
  OutputSetup output_;
};

}  // namespace animac
