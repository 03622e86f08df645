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

// Processes controller input: receives actions, and once a frame applies their smoothed overrides
// to the parameters.
class ControlEngine {
 public:
  // `rig` must outlive this.
  ControlEngine(const Rig& rig, std::vector<Control> controls,
                const std::vector<Scene>& scenes = {}, NotificationSender notifier = {});

  // Actions that it does not handle are ignored.
  void receive(const Action& action, double time_s) noexcept ANIMAC_NONBLOCKING;
  void process_audio(const AudioBlock& block) noexcept ANIMAC_NONBLOCKING;

  // `values` holds the values before any override. `step_s` is the time since the last call.
  void apply(Values& values, double time_s, double step_s) noexcept ANIMAC_NONBLOCKING;

  // Sets the LEDs of buttons whose commands run elsewhere. `armed` has a flag for each bone.
  void set_led(CommandType type, bool lit) noexcept {
    led_states_[static_cast<std::size_t>(type)] = lit;
  }
  void show_armed(std::span<const std::uint8_t> armed) noexcept { armed_ = armed; }

  // The commands for the tempo, the tape and the fader received since this was last cleared.
  BoundedVector<TimedCommand>& transport() noexcept { return transport_; }

  const Selection& selection() const noexcept { return selection_; }
  bool untouched() const noexcept {
    return overrides_.touched().empty() && !decoder_.waiting() && !fader_;
  }

  // While its piece is leaving it still plays, but stores no scene and sends no notification.
  void set_leaving(bool is_leaving) noexcept;

  // Takes over the state of the previous program's control engine, which loses any half-read
  // message.
  void take_state_from(ControlEngine& old, bool same_figure) noexcept;
  ParamOverrides& overrides() noexcept { return overrides_; }
  Patch& patch() noexcept { return patch_; }
  SceneStore& scenes() noexcept { return scenes_; }

  // All but the scenes, which seldom change.
  void archive(StateArchive& state);

 private:
  void handle_midi(const MidiMessage& message, double time_s) noexcept;
  void handle_reset(const MidiMessage& message, double time_s) noexcept;
  void handle_machine_control(const MidiMessage& message, double time_s) noexcept;
  void play(std::span<const ControlInput> inputs) noexcept;
  void press(Binding& binding, ControlCommand command, const ControlInput& input) noexcept;
  void execute(const ControlCommand& command, double time_s) noexcept;
  int count_of(CommandType type) const noexcept;
  double led_value(const Binding& binding) const noexcept;

  const Rig& rig_;
  Queue<Notification>* notifications_;
  NotificationSender notifier_;
  Patch patch_;
  ParamOverrides overrides_;
  SceneStore scenes_;
  MidiDecoder decoder_;
  CvInputs cv_inputs_;
  Selection selection_;
  std::optional<ControlCommand> fader_;  // the pending morph, computed once a frame
  BoundedVector<TimedCommand> transport_{1024};
  TimedCommand clock_{{}, -1e9};  // the last tick; its `number` is the port
  std::bitset<64> led_states_;
  std::span<const std::uint8_t> armed_;
  bool learning_ = false;
  bool is_leaving_ = false;
  bool punched_in_ = false;  // by MMC, whose stop then ends the recording too
};

}  // namespace animac
