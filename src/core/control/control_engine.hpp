#pragma once

#include <vector>

#include "core/base/realtime.hpp"
#include "core/control/cv_inputs.hpp"
#include "core/control/event.hpp"
#include "core/control/midi_decoder.hpp"
#include "core/control/patch.hpp"
#include "core/control/scenes.hpp"

namespace animac {

struct TimedCommand {
  ControlCommand command;
  double time_s;
};

// Where the performer's hands are: takes actions, and lays their smoothed effect over the rig's
// values once a frame.
class ControlEngine {
 public:
  // `rig` outlives the desk.
  ControlEngine(const Rig& rig, std::vector<Control> controls,
                const std::vector<Scene>& scenes = {}, NotificationSender notifier = {});

  // Actions that mean nothing here are ignored.
  void receive(const Action& action, double time_s) noexcept ANIMAC_NONBLOCKING;
  void process_audio(const AudioBlock& block) noexcept ANIMAC_NONBLOCKING;

  // `values` comes in as the rig's own. `step_s` is the time since the last call.
  void apply(Values& values, double time_s, double step_s) noexcept ANIMAC_NONBLOCKING;

  // For the lamps of buttons whose work is done elsewhere. `armed` has a flag for each bone.
  void set_led(CommandType type, bool lit) noexcept {
    led_states_[static_cast<std::size_t>(type)] = lit;
  }
  void show_armed(std::span<const std::uint8_t> armed) noexcept { armed_ = armed; }

  // The orders for the tempo and the tape that have come since this was last cleared.
  BoundedVector<TimedCommand>& transport() noexcept { return transport_; }

  const Selection& selection() const noexcept { return selection_; }
  bool untouched() const noexcept {
    return overrides_.touched().empty() && !decoder_.waiting() && !fader_;
  }

  // For carrying on from the desk of an earlier act, which is of no use afterwards.
  void take_state_from(ControlEngine& old, bool same_figure) noexcept;
  ParamOverrides& overrides() noexcept { return overrides_; }
  Patch& patch() noexcept { return patch_; }

 private:
  void handle_midi(const MidiMessage& message, double time_s) noexcept;
  void play(std::span<const ControlInput> inputs) noexcept;
  void press(Binding& binding, ControlCommand command, const ControlInput& input) noexcept;
  void execute(const ControlCommand& command, double time_s) noexcept;
  int count_of(CommandType type) const noexcept;
  double led_value(const Binding& binding) const noexcept;

  const Rig& rig_;
  NotificationSender notifier_;
  Patch patch_;
  ParamOverrides overrides_;
  SceneStore scenes_;
  MidiDecoder decoder_;
  CvInputs cv_inputs_;
  Selection selection_;
  std::optional<ControlCommand> fader_;  // a morph is worked out only once a frame
  BoundedVector<TimedCommand> transport_{1024};
  TimedCommand clock_{{}, -1e9};  // the last tick, with its port for a number
  std::bitset<64> led_states_;
  std::span<const std::uint8_t> armed_;
  bool learning_ = false;
};

}  // namespace animac
