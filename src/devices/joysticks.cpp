#include "devices/joysticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#ifdef ANIMAC_HAS_SDL
#include <SDL.h>
#endif

namespace animac {

std::mutex& sdl_mutex() {
  static std::mutex mutex;
  return mutex;
}

Joysticks::Joysticks(Hooks hooks) : hooks_(std::move(hooks)), thread_([this] { run(); }) {}

Joysticks::~Joysticks() {
  stopping_ = true;
  thread_.join();
}

#ifndef ANIMAC_HAS_SDL

bool Joysticks::are_supported() noexcept { return false; }

void Joysticks::run() {
  hooks_.on_status("joysticks need SDL2, and this animac was built without it");
}

#else

namespace {

// Applies a dead zone, since a stick does not centre exactly. Up is made positive, as on the
// screen.
float stick_level(int position, int axis) {
  constexpr float dead = 0.06F;
  const float level = std::clamp(static_cast<float>(position) / 32767, -1.0F, 1.0F);
  const float size = std::max(std::abs(level) - dead, 0.0F) / (1 - dead);
  return (level < 0) != (axis == 1 || axis == 3) ? 0 - size : size;
}

class Stick {
 public:
  explicit Stick(int index)
      : pad_(SDL_GameControllerOpen(index)), stick_(SDL_JoystickOpen(index)) {}
  ~Stick() {
    if (pad_ != nullptr) SDL_GameControllerClose(pad_);
    if (stick_ != nullptr) SDL_JoystickClose(stick_);
  }
  Stick(const Stick&) = delete;

  bool is_attached() const {
    return stick_ != nullptr && SDL_JoystickGetAttached(stick_) == SDL_TRUE;
  }
  SDL_JoystickID id() const { return SDL_JoystickInstanceID(stick_); }
  std::string name() const {
    const char* name = SDL_JoystickName(stick_);
    return name != nullptr ? name : "a joystick";
  }

  // The initial state produces no events. An unplugged joystick returns everything to that state.
  void poll(int number, const std::function<void(const JoystickEvent&)>& on_event) {
    const std::array now = is_attached() ? std::array{axes(), buttons()} : rest_;
    if (++polls_ < settling_polls) rest_ = last_ = now;
    for (const bool is_button : {false, true}) {
      for (std::size_t i = 0; i < std::min(now[is_button].size(), last_[is_button].size()); ++i) {
        if (now[is_button][i] != last_[is_button][i])
          on_event({number, is_button, static_cast<int>(i) + 1, now[is_button][i]});
      }
    }
    last_ = now;
    polls_ = std::min(polls_, settling_polls);
  }

  bool has_just_settled() { return polls_ == settling_polls && !std::exchange(announced_, true); }

 private:
  static constexpr int settling_polls = 3;

  std::vector<float> axes() const {
    std::vector<float> levels;
    for (int axis = 0; pad_ != nullptr && axis < SDL_CONTROLLER_AXIS_MAX; ++axis) {
      const float level = stick_level(
          SDL_GameControllerGetAxis(pad_, static_cast<SDL_GameControllerAxis>(axis)), axis);
      levels.push_back(axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT ? 2 * level - 1 : level);
    }
    if (pad_ != nullptr) return levels;
    for (int axis = 0; axis < SDL_JoystickNumAxes(stick_); ++axis)
      levels.push_back(stick_level(SDL_JoystickGetAxis(stick_, axis), axis));
    for (int hat = 0; hat < SDL_JoystickNumHats(stick_); ++hat) {
      const auto is = [way = SDL_JoystickGetHat(stick_, hat)](unsigned flag) {
        return (way & flag) != 0 ? 1.0F : 0.0F;
      };
      levels.insert(levels.end(),
                    {is(SDL_HAT_RIGHT) - is(SDL_HAT_LEFT), is(SDL_HAT_UP) - is(SDL_HAT_DOWN)});
    }
    return levels;
  }

  std::vector<float> buttons() const {
    std::vector<float> levels(pad_ != nullptr ? SDL_CONTROLLER_BUTTON_MAX
                                              : std::max(SDL_JoystickNumButtons(stick_), 0));
    for (int i = 0; i < std::ssize(levels); ++i) {
      levels[i] = pad_ != nullptr
                      ? SDL_GameControllerGetButton(pad_, static_cast<SDL_GameControllerButton>(i))
                      : SDL_JoystickGetButton(stick_, i);
    }
    return levels;
  }

  SDL_GameController* pad_;
  SDL_Joystick* stick_;
  std::array<std::vector<float>, 2> rest_, last_;
  int polls_ = 0;
  bool announced_ = false;
};

using Sticks = std::array<std::unique_ptr<Stick>, max_joysticks>;

void open_new_sticks(Sticks& sticks) {
  for (int index = 0; index < SDL_NumJoysticks(); ++index) {
    const auto is_it = [id = SDL_JoystickGetDeviceInstanceID(index)](const auto& stick) {
      return stick && stick->id() == id;
    };
    const auto free = std::ranges::find(sticks, std::unique_ptr<Stick>());
    if (free == sticks.end() || std::ranges::any_of(sticks, is_it)) continue;
    *free = std::make_unique<Stick>(index);
    if (!(*free)->is_attached()) free->reset();
  }
}

}  // namespace

bool Joysticks::are_supported() noexcept { return true; }

// Polls, so that it works with a stalled window or with none.
void Joysticks::run() {
  std::unique_lock lock(sdl_mutex());
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
  SDL_SetHint(SDL_HINT_AUTO_UPDATE_JOYSTICKS, "0");
  if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) != 0)
    return hooks_.on_status(fmt::format("joysticks cannot be read ({})", SDL_GetError()));
  SDL_JoystickEventState(SDL_IGNORE);
  SDL_GameControllerEventState(SDL_IGNORE);
  lock.unlock();

  Sticks sticks;
  for (; !stopping_; std::this_thread::sleep_for(std::chrono::milliseconds(4))) {
    SDL_LockJoysticks();
    SDL_JoystickUpdate();
    open_new_sticks(sticks);
    for (int number = 1; number <= max_joysticks; ++number) {
      std::unique_ptr<Stick>& stick = sticks[number - 1];
      if (!stick) continue;
      stick->poll(number, hooks_.on_event);
      if (stick->has_just_settled())
        hooks_.on_status(fmt::format("joystick {} is {}", number, stick->name()));
      if (stick->is_attached()) continue;
      hooks_.on_status(fmt::format("joystick {} has gone; plug it in again to go on", number));
      stick.reset();
    }
    SDL_UnlockJoysticks();
  }
  lock.lock();
  sticks = {};
  SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
  SDL_TLSCleanup();
}

#endif

}  // namespace animac
