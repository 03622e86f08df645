#include <SDL.h>

#include "app/live/live_app.hpp"
#include "app/live/player.hpp"

namespace animac::test {
namespace {

// SDL's own virtual joystick.
class VirtualStick {
 public:
  explicit VirtualStick(SDL_JoystickType type) {
    SDL_LockJoysticks();
    index_ = SDL_JoystickAttachVirtual(type, 6, 15, 1);
    stick_ = SDL_JoystickOpen(index_);
    SDL_UnlockJoysticks();
  }
  ~VirtualStick() {
    SDL_LockJoysticks();
    SDL_JoystickClose(stick_);
    SDL_JoystickDetachVirtual(index_);
    SDL_UnlockJoysticks();
  }
  SDL_Joystick* operator*() const { return stick_; }

 private:
  int index_ = 0;
  SDL_Joystick* stick_ = nullptr;
};

TEST_CASE(
    "A joystick or a pad drives parameters and actions, is learned, and lets go when it is pulled "
    "out") {
  const TempDir folder;
  setenv("JACK_DEFAULT_SERVER", "animac-test-none", 1);
  SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
  REQUIRE(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0);
  if (SDL_NumJoysticks() > 0) {
    std::puts("SKIPPED: a real joystick is plugged in");
    return;
  }
  PlayRequest request;
  request.signal.rate_hz = 48000;
  request.tape.program.rig = folder.write("rig.toml", R"(
control = [{axis = 1, target = "navel.x"}, {axis = 2, joystick = 1, target = "navel.y"}, {axis = 1, joystick = 2, target = "navel.z"},
           {button = 1, target = "camera.roll", range = [0, 30]}, {button = 2, action = "blackout"}]
)" + one_bone);
  {
    LiveApp app({request, true}, [](auto /*warnings*/) {}, {});
    LiveHost& show = *app.host();
    const auto value = [&](RigParam param) {
      return show.instance()->latest_frame().values[param_id(param)];
    };
    const auto reaches = [&](RigParam param, float level) {
      return eventually([&] { return std::abs(value(param) - level) < 2e-3; }, 20);
    };
    const auto says = [&](const std::string& text) {
      return eventually(
          [&] {
            return show.messages().take().value_or(MessageQueue::Item{}).text.find(text) !=
                   std::string::npos;
          },
          20);
    };
    {
      const VirtualStick stick(
          GENERATE(SDL_JOYSTICK_TYPE_FLIGHT_STICK, SDL_JOYSTICK_TYPE_GAMECONTROLLER));
      REQUIRE(says("joystick 1 is"));
      SDL_JoystickSetVirtualAxis(*stick, 0, 1000);
      SDL_JoystickSetVirtualAxis(*stick, 1, -32768);
      CHECK(reaches("navel.y", 1));
      CHECK(value("navel.x") == 0);  // within the dead zone
      SDL_JoystickSetVirtualAxis(*stick, 0, -32768);
      SDL_JoystickSetVirtualButton(*stick, 0, 1);
      SDL_JoystickSetVirtualButton(*stick, 1, 1);
      CHECK((reaches("navel.x", -1) && reaches("camera.roll", 30) && reaches("beam.blackout", 1)));
      CHECK(value("navel.z") == 0);

      show.midi_learn().set_targets({"camera.yaw"});
      CHECK(eventually(
          [&] {
            SDL_JoystickSetVirtualAxis(*stick, 2,
                                       static_cast<Sint16>(8000 + SDL_GetTicks() % 200 * 100));
            return !show.midi_learn().waiting();
          },
          20));
      CHECK_THAT(read_file(folder / "rig.learned.toml"),
                 Catch::Contains("axis = 3\njoystick = 1\n"));
    }
    CHECK(says("joystick 1 has gone"));
    CHECK((reaches("navel.x", 0) && reaches("camera.roll", 0)));
  }
  SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

}  // namespace
}  // namespace animac::test
