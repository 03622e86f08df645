#include "app/live/notification_handler.hpp"

#include <utility>

namespace animac {

void NotificationHandler::service() {
  for (Notification notification; notifications_.pop({&notification, 1}) == 1;) {
    if (const auto* control_input = std::get_if<ControlInput>(&notification.payload))
      controllers_.midi_learn().receive(*control_input);
    if (const auto* setting = std::get_if<ParamValue>(&notification.payload))
      stored_.push_back(*setting);
    if (const auto* command = std::get_if<ControlCommand>(&notification.payload);
        command != nullptr && command->type == CommandType::store) {
      programs_.save_stored_scene(notification.generation, command->number,
                                  std::exchange(stored_, {}));
    } else if (command != nullptr && command->type == CommandType::key) {
      save_keyframe({processor_.program_of(notification.generation), notification.generation,
                     *command, std::exchange(stored_, {})});
    } else if (command != nullptr) {
      programs_.handle_command(*command);
    }
    if (const auto* feedback = std::get_if<Feedback>(&notification.payload)) {
      for (int slot = 0; slot < MidiHub::slots; ++slot) {
        if (PortSet(feedback->ports)[slot]) controllers_.midi().send(slot, feedback->message);
      }
    }
  }
}

void NotificationHandler::save_keyframe(KeyframeRequest press) {
  if (!press.program) return;
  if (const std::scoped_lock lock(keys_mutex_); keyframe_requests_)
    return keyframe_requests_->push_back(std::move(press));
  programs_.save_keyframe(press);
  for (const Action& action : press.follow_up_actions())
    sender_.push(Event{processor_.now(), action, press.generation});
}

std::vector<KeyframeRequest> NotificationHandler::take_keyframe_requests() {
  const std::scoped_lock lock(keys_mutex_);
  return std::exchange(keyframe_requests_, std::vector<KeyframeRequest>())
      .value_or(std::vector<KeyframeRequest>());
}

}  // namespace animac
