#pragma once

#include <variant>

#include "core/base/midi_message.hpp"
#include "core/base/queue.hpp"
#include "core/control/control_command.hpp"
#include "core/control/control_input.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

// A message for LED rings and motor faders. `ports` has a bit for each port.
struct Feedback {
  MidiMessage message;
  std::uint16_t ports;
};

// A message from the audio thread to another thread. A `ControlInput` arrived while learning. A
// `ControlCommand` changes the rig, or else stores a scene or a key, whose `ParamValue` items came
// just before it.
struct Notification {
  std::variant<Feedback, ControlInput, ParamValue, ControlCommand> payload;
  std::uint32_t generation = 0;  // of the program that sent it
};

// Sends a program's notifications, if there is a queue.
struct NotificationSender {
  Queue<Notification>* queue = nullptr;
  std::uint32_t generation = 0;

  bool has_room(std::size_t count) const noexcept {
    return queue != nullptr && queue->room() >= count;
  }
  void post(const auto& payload) const noexcept {
    if (queue != nullptr) queue->push(Notification{payload, generation});
  }
};

}  // namespace animac
