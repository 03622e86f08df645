#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace animac {

inline constexpr int max_joysticks = 16;

// One change of a stick or a button. All count from 1.
struct JoystickEvent {
  int joystick = 1;
  bool is_button = false;
  int number = 1;
  float level = 0;  // from -1 to 1, or for a button 0 or 1
};

// Joysticks and game pads, as they are plugged in and out, on a thread of their own. A pad that SDL
// knows has the same numbers whoever made it. A hat is two more axes.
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

// SDL's parts may be started and stopped by only one thread at a time.
std::mutex& sdl_mutex();

}  // namespace animac
