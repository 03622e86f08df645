#pragma once

#include <variant>

#include "core/base/midi_message.hpp"
#include "core/base/queue.hpp"
#include "core/control/control_command.hpp"
#include "core/control/control_input.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

// For the light rings and motors of some ports: a bit for each.
struct Feedback {
  MidiMessage message;
  std::uint16_t ports;
};

// What the audio thread leaves for another to do. A Gesture was made while learning. An Order is
// a change of rig, or else the storing of a scene or a key, whose Settings came just before it.
struct Notification {
  std::variant<Feedback, ControlInput, ParamValue, ControlCommand> payload;
  std::uint32_t generation = 0;  // of the act that it came from
};

// Where an act's notices go, if anywhere.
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
