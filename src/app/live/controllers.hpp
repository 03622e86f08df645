#pragma once

#include <map>

#include "app/live/input/midi_learn.hpp"
#include "app/live/input/osc_dispatcher.hpp"
#include "app/playback/play_plan.hpp"
#include "devices/joysticks.hpp"
#include "devices/midi/hub.hpp"

namespace animac {

// MIDI, OSC and joysticks. They stay open, whatever plays and on whichever card.
class Controllers {
 public:
  // [stopped] The last three must outlive this. Throws Error and UsageError.
  Controllers(const PlayPlan& plan, SharedProcessor& processor, ProgramManager& programs,
              MessageQueue& messages);

  // [control] Takes the plan's choice of MIDI ports, and what it is to learn. Throws UsageError.
  void configure(const PlayPlan& plan);

  // [any]
  MidiHub& midi() noexcept { return midi_; }
  const OscInput* osc() const noexcept { return osc_.get(); }
  MidiLearn& midi_learn() noexcept { return midi_learn_; }

  // [periodic] Opens the joysticks once a control, or learning, needs them.
  void open_joysticks(bool has_control);

  // [control] Once the periodic thread has stopped.
  void close() noexcept;

 private:
  MidiHub::Hooks midi_hooks(const PlayPlan& plan);
  bool is_wanted(const MidiPort& port) const;
  void mute_unwanted();
  void end_notes_of(std::size_t slot);

  SharedProcessor& processor_;
  ProgramManager& programs_;
  MessageQueue& messages_;

  // A port that is no longer wanted stays open, but is muted.
  std::mutex ports_mutex_;  // guards the next four
  std::vector<std::string> named_;
  std::map<std::string, MidiPort> opened_;
  PortNames slots_;
  EventQueue& port_sender_;
  std::array<std::atomic<bool>, max_midi_ports> is_muted_{};

  EventQueue& joystick_sender_;
  MidiLearn midi_learn_;
  OscDispatcher osc_dispatcher_;
  std::unique_ptr<OscInput> osc_;
  MidiHub midi_;
  std::unique_ptr<Joysticks> joysticks_;
};

}  // namespace animac
