#pragma once

#include "app/live/controllers.hpp"

namespace animac {

// Does for the audio thread what it must not: writes scenes and key frames, changes the rig, and
// answers controllers.
class NotificationHandler {
 public:
  // [stopped] All must outlive this.
  NotificationHandler(SharedProcessor& processor, ProgramManager& programs,
                      Controllers& controllers)
      : processor_(processor),
        programs_(programs),
        controllers_(controllers),
        sender_(processor.add_sender()) {}

  Queue<Notification>& queue() noexcept { return notifications_; }

  // [periodic] Throws Error.
  void service();

  // [view] For a view that edits the rig itself. Until the first call, key frames are written to
  // the rig's file.
  std::vector<KeyframeRequest> take_keyframe_requests();

 private:
  void save_keyframe(KeyframeRequest press);

  SharedProcessor& processor_;
  ProgramManager& programs_;
  Controllers& controllers_;
  EventQueue& sender_;
  Queue<Notification> notifications_{std::size_t{1} << 16U};
  std::vector<ParamValue> stored_;
  std::mutex keys_mutex_;
  std::optional<std::vector<KeyframeRequest>> keyframe_requests_;
};

}  // namespace animac
