#pragma once

#include "base/sound_feed.hpp"
#include "devices/card_input.hpp"
#include "show/play_plan.hpp"
#include "show/playback.hpp"

namespace animac {

// The sound cards that a plan comes to, and what will be sent to them. It opens no output.
class Venue {
 public:
  // Throws Error.
  explicit Venue(const PlayPlan& plan);

  const Outlet& outlet() const noexcept { return outlet_; }
  const OutputSetup& output() const noexcept { return output_; }

  // Null if there are no inputs.
  SoundFeed* inputs() noexcept { return feed_.get(); }
  // Starts them, which is left until something listens. Throws Error.
  void open_inputs();

  void close() noexcept;

 private:
  void find_inputs(const SoundSystem& sound, const PlayPlan& plan);

  std::optional<SoundSystem> sound_;
  Outlet outlet_;
  OutputSetup output_;
  SoundCard input_card_;
  int input_rate_hz_ = 0;
  std::unique_ptr<SoundFeed> feed_;
  std::optional<CardInput> input_;
};

}  // namespace animac
