#pragma once

#include <array>
#include <functional>

#include "app/calibrate/page.hpp"
#include "app/playback/play_plan.hpp"
#include "app/playback/playback.hpp"

namespace animac {

// The questions that come before any signal: which card, outputs and rate.
class CalibrationCabling {
 public:
  enum class Step { card, outputs, rate, ready, done };

  // The rates that a card runs with so many channels, rising.
  using Rates = std::function<std::vector<int>(const SoundCard& card, int channels)>;

  // What `given` settles is not asked, and with no cards there is only the virtual scope. The saved
  // set-up offers the first answers for its own card. Throws Error if `given` cannot be done.
  CalibrationCabling(std::vector<SoundCard> cards, Rates rates, PlayRequest given,
                     SavedSetup saved);

  void press(Press press);

  Step step() const noexcept { return step_; }
  CalibrationPage page() const;

  // The answers, once they are `done`.
  const Outlet& outlet() const noexcept { return outlet_; }
  const OutputSetup& output() const noexcept { return output_; }

  // The name that finds the chosen card tomorrow, wherever it is plugged in.
  std::optional<std::string> lasting_name() const;

 private:
  bool asks(Step step) const noexcept;
  void go_on();
  void go_back() noexcept;
  void take_card();
  void take_outputs();
  int output_count() const noexcept;

  std::vector<SoundCard> cards_;
  Rates rates_of_;
  PlayRequest given_;
  SavedSetup saved_;

  Step step_ = Step::card;
  std::size_t card_ = 0;          // past the last is the virtual scope
  std::array<int, 3> sockets_{};  // of X, Y and Z, from 1; Z may have 0 for none
  std::size_t socket_ = 0;
  std::vector<int> rates_hz_;  // falling
  std::size_t rate_ = 0;
  std::string notice_;

  Outlet outlet_;
  OutputSetup output_;
};

}  // namespace animac
