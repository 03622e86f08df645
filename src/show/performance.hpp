#pragma once

#include "devices/midi_input.hpp"
#include "engine/engine.hpp"
#include "show/play_plan.hpp"
#include "show/playback.hpp"

namespace animac {

// An act, live: the engine, the card or clock that pulls from it, and the hands that play it.
class Performance {
 public:
  // Called on another thread once every device is closed. The fault is empty after a clean end.
  using Ended = std::function<void(const std::string& fault)>;

  // [control] Opens the card last, when nothing else can go wrong, and fades in. Throws Error.
  Performance(Act act, const PlayPlan& plan, Ended ended = {});

  // [any]
  const Act& act() const noexcept { return engine_.act(); }
  const Rig& rig() const noexcept { return act().rig; }
  const OutputSetup& setup() const noexcept { return engine_.setup(); }
  const MidiInput& midi() const noexcept { return midi_; }
  Playback& playback() noexcept { return playback_; }

  // [control] The frame being drawn. Valid until the next call.
  const Frame& watch() noexcept { return engine_.watch(); }

  // [control] These take effect at the next frame.
  void send(const Action& action) noexcept { hand_.push(Event{engine_.now(), action}); }
  void set_profile(const ScopeProfile& profile) noexcept { engine_.set_profile(profile); }

 private:
  // The card that a plan comes to, and what will be sent to it.
  struct Stage {
    explicit Stage(const PlayPlan& plan);

    std::optional<SoundSystem> sound;
    Outlet outlet;
    OutputSetup output;
  };

  MidiInput::Sink midi_sink();
  Playback::Hooks hooks(Ended ended);

  // In the order in which they must start; the engine outlives all that feeds on it.
  Stage stage_;
  Engine engine_;
  EventQueue& hand_;
  MidiInput midi_;
  Playback playback_;
};

}  // namespace animac
