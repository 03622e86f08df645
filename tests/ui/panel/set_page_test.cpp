// What the first show leaves out: titles, the order of a set, a WAV, and the projector.

#include "app/live/player.hpp"
#include "media/wav_file.hpp"
#include "ui/panel/desktop.hpp"

namespace animac::test {
namespace {

TEST_CASE("A title joins a set, which is reordered, and a piece is exported as the knobs have it") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  PanelFixture user(desktop, playing(desktop.folder.write("arm.toml", one_bone)));
  const auto is_listed = [&](const std::vector<std::string>& names) {
    return user.step_until([&] { return user.model().playing().names == names; });
  };
  user.click("Set");
  user.click("Add playing");
  user.keys({"key", "ctrl+s"});
  user.enter(desktop.folder / "tonight");
  user.click("Add title…");
  user.step_until([] { return ImGui::GetIO().WantTextInput; });
  user.keys({"type", "Hi"});
  user.click("Font=serif");
  user.keys({"key", "space"});
  user.click("Make title");
  CHECK(user.value("beam.blackout") == 0);
  REQUIRE(is_listed({"arm", "hi"}));
  user.click("Piece length");
  user.enter("0.25");
  user.drag(user.place("Piece 2").middle(), user.place("Piece 1").middle());
  CHECK(is_listed({"hi", "arm"}));
  user.keys({"key", "ctrl+z"});
  CHECK(is_listed({"arm", "hi"}));
  user.click("Go to piece 2");
  REQUIRE(user.step_until([&] { return user.model().program().name == "hi"; }));
  user.model().send(SetValue{param_id("camera.pan_x"), 0.5F});
  user.model().send(SetValue{param_id("camera.zoom"), 0.2F});

  user.click("Export…");
  user.click("Export of=This piece");
  user.click("Export as=WAV");
  user.click("Export to…");
  user.click("OK");
  user.place("Exported");
  WavReader beam(desktop.folder / "hi-beam.wav");
  std::vector<float> samples(24000);
  REQUIRE((beam.frames() == 12000 && beam.read(samples) == 12000));
  CHECK(samples[20000] == Approx(0.5).margin(0.25));  // X, where the knobs have put it
}

TEST_CASE("The projector's picture keeps moving while the panel is busy") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  PanelFixture user(desktop, playing("walker"));
  user.click("Projector");
  user.click("Display 1");
  REQUIRE(user.step_until([&] { return user.panel.projector() != nullptr; }));
  std::set<std::string> pictures;
  user.model().defer([&] {
    eventually(
        [&] {
          pictures.insert(desktop.screen());
          return pictures.size() > 3;
        },
        20);
  });
  user.panel.step();
  CHECK(pictures.size() > 3);
}

}  // namespace
}  // namespace animac::test
