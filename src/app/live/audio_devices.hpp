#pragma once

#include "core/base/audio_feed.hpp"
#include "devices/sound/device_input_stream.hpp"
#include "app/live/monitor_output.hpp"
#include "app/playback/play_plan.hpp"
#include "app/playback/playback.hpp"

namespace animac {

// Once the scope's card has gone, "default" leads to the loudspeakers. So if the plan has such an
// alias, this gives the request the card's own name and what the saved set-up added, and says so.
bool pin_card(PlayRequest& request, const PlayPlan& plan, const Outlet& outlet);

// The sound cards that a plan comes to, and what will be sent to them. It opens no output itself.
class Venue {
 public:
  using Listener = std::function<void(std::span<const float>)>;

  // The virtual scope's channels suit the act, unless the plan has any. Throws Error.
  Venue(const PlayPlan& plan, const Act& act);

  const Outlet& outlet() const noexcept { return outlet_; }
  const OutputSetup& output() const noexcept { return output_; }
  Loudspeakers* loudspeakers() noexcept { return loudspeakers_.get(); }  // or null
  // The engine's rate, if any sound will be heard.
  std::optional<int> heard_at_hz() const noexcept {
    return heard_at(output_, loudspeakers_ != nullptr);
  }

  int input_count() const noexcept { return input_card_.inputs; }
  int input_rate_hz() const noexcept { return input_rate_hz_; }
  // These are null if there are no inputs. Asking for the second passes the first two on to it.
  SoundFeed* inputs() noexcept { return feed_.get(); }
  Bridge* pass_inputs_on();
  // Starts them, which is left until something listens. `listener` must not wait. Throws Error.
  void open_inputs(Listener listener);

  // The name of a card for sound, in or out, that has stopped since the last call. Call it often.
  std::optional<std::string> take_loss();

  void close() noexcept;

 private:
  void find_loudspeakers(const SoundSystem& sound, const std::string& name);
  void find_inputs(const SoundSystem& sound, const PlayPlan& plan);

  std::optional<SoundSystem> sound_;
  Outlet outlet_;
  OutputSetup output_;
  std::unique_ptr<Loudspeakers> loudspeakers_;
  SoundCard input_card_;
  int input_rate_hz_ = 0;
  std::unique_ptr<SoundFeed> feed_;
  std::unique_ptr<Bridge> bridge_;
  Heartbeat input_heartbeat_;
  std::optional<CardInput> input_;
};

}  // namespace animac
