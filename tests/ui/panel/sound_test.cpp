// The window's voice, piano and effects.

#include <SDL.h>

#include <catch2/catch.hpp>
#include <set>

#include "ui/panel/desktop.hpp"

namespace animac::test {
namespace {

const std::string lone_post = "[[bone]]\nname = \"post\"\nlength = 0.5\nr = 0.1\n";

bool holds_keys(PanelFixture& user, const std::set<long>& wanted) {
  return user.step_until([&] {
    std::set<long> keys;
    LiveHost& host = user.model().host();  // a closed window's own frame stands still
    const Frame frame = host.frame_of(*host.instance());
    for (const SoundingNote& note : frame.sounding()) {
      if (note.is_held) keys.insert(std::lround(note.key));
    }
    return keys == wanted;
  });
}

void send_window_event(const PanelFixture& user, Uint8 what) {
  SDL_Event event{};
  event.window = {.type = SDL_WINDOWEVENT, .windowID = user.panel.window().id(), .event = what};
  SDL_PushEvent(&event);
}

TEST_CASE("The piano turns the voice on, takes letters only when asked, and leaves no note stuck") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  PlayRequest request =
      playing(desktop.folder.write("rig.toml", lone_post + "[voice]\npitch = 55\n"));
  request.tape.record = desktop.folder / "take.wav";
  PanelFixture user(desktop, request);
  user.click("Voice");
  user.point_at(user.place("Key 61").middle());
  user.keys({"mousedown", "1"});
  CHECK(holds_keys(user, {61}));
  user.point_at(user.place("Key 64").high - ImVec2(4, 4));
  CHECK(holds_keys(user, {64}));
  user.keys({"mouseup", "1", "key", "l"});
  CHECK((holds_keys(user, {}) && user.shows("camera.yaw", 5)));

  user.keys({"key", "ctrl+k", "keydown", "l", "key", "r", "key", "x", "keydown", "a"});
  user.model().send(PlayNote{40, 1});  // as another keyboard would
  CHECK(holds_keys(user, {40, 60, 62}));
  user.keys({"keyup", "l"});
  CHECK(holds_keys(user, {40, 60}));
  send_window_event(user, SDL_WINDOWEVENT_FOCUS_LOST);
  CHECK(holds_keys(user, {40}));
  user.keys({"keyup", "a"});
  user.click("All notes off");
  CHECK(holds_keys(user, {}));
  CHECK(user.value("camera.yaw") == Approx(5).margin(0.01));

  user.click("Record");
  user.click("Play the take");
  user.click("Arm notes");
  user.keys({"keydown", "s"});
  CHECK(holds_keys(user, {62}));
  send_window_event(user, SDL_WINDOWEVENT_CLOSE);
  CHECK(holds_keys(user, {}));
}

TEST_CASE("Effects are added, turned, reordered and saved, and a bad formula leaves the last one") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  const std::string path = desktop.folder.write("rig.toml", lone_post);
  PanelFixture user(desktop, playing(path));
  const auto plays = [&](const std::vector<std::string>& names) {
    return user.step_until(
        [&] { return user.model().program().rig.params().names(spec::Family::effect) == names; });
  };
  user.click("Effects");
  for (const std::string kind : {"dash", "formula"}) {
    user.click("Add effect…");
    user.click("Add " + kind);
  }
  const ImVec2 knob = user.place("effect.dash.count").middle();
  CHECK_FALSE(user.model().places.contains("effect.dash.radius"));
  user.drag(knob, knob + ImVec2(30, 0));  // a tenth of 1 to 128
  CHECK(user.shows("effect.dash.count", 45, 1e-4));
  user.click("Keep knobs");
  user.click("Move formula earlier");
  CHECK(plays({"formula", "dash"}));

  const std::string good = user.model().document().text();
  user.click("formula y");
  user.enter("y * q");
  user.place("Mistake");
  CHECK(user.model().document().text() == good);
  user.click("formula let");
  user.enter("q = 2");
  user.click("Remove dash");
  CHECK(plays({"formula"}));
  user.keys({"key", "ctrl+z"});
  CHECK((plays({"formula", "dash"}) && user.shows("effect.dash.count", 45)));
  user.click("Save");
  CHECK(read_file(path) == lone_post + R"toml(
[[effect]]
name = "formula"
kind = "formula"
x = "x + 0.15 * a * sin(14 * b * y - 3 * time)"
let = "q = 2"
y = "y * q"

[[effect]]
name = "dash"
kind = "dash"
count = 45
)toml");
}

}  // namespace
}  // namespace animac::test
