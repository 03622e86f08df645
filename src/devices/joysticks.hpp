#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace animac {

inline constexpr int max_joysticks = 16;

// One change of an axis or a button. All numbers count from 1.
struct JoystickEvent {
  int joystick = 1;
  bool is_button = false;
  int number = 1;
  float level = 0;  // from -1 to 1, or for a button 0 or 1
};

// Polls joysticks and game pads on its own thread, with hot-plugging. A pad that SDL knows has the
// same numbering whoever made it. A hat counts as two more axes.
class Joysticks {
 public:
  struct Hooks {
    std::function<void(const JoystickEvent&)> on_event;
    std::function<void(const std::string& message)> on_status;
  };

  static bool are_supported() noexcept;

  explicit Joysticks(Hooks hooks);
  ~Joysticks();

 private:
  void run();

  Hooks hooks_;
  std::atomic<bool> stopping_{false};
  std::thread thread_;
};

// Only one thread at a time may start or stop SDL's subsystems.
std::mutex& sdl_mutex();

}  // namespace animac
