// A set, made, played and exported with the pointer and the keys.

#include "app/live/player.hpp"
#include "media/wav_file.hpp"
#include "ui/panel/desktop.hpp"

namespace animac::test {
namespace {

TEST_CASE("A set is built, reordered, saved, faded through by hand and exported") {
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
  user.drop(desktop.folder.write("logo.obj", "v 0 0 0\nv 0 1 0\nv 1 1 0\nl 1 2 3\n"));
  user.click("Transition=Morph");
  user.click("Start=By fader");
  user.click("Add title…");
  user.step_until([] { return ImGui::GetIO().WantTextInput; });
  user.keys({"type", "Hi"});
  user.click("Font=serif");
  user.keys({"key", "space"});
  user.click("Make title");
  CHECK(user.value("beam.blackout") == 0);
  REQUIRE(is_listed({"arm", "logo", "hi"}));
  user.click("Piece length");
  user.enter("0.25");
  user.drag(user.place("Piece 3").middle(), user.place("Piece 1").middle());
  CHECK(is_listed({"hi", "arm", "logo"}));
  user.keys({"key", "ctrl+z"});
  CHECK(is_listed({"arm", "logo", "hi"}));
  user.click("Save set");
  CHECK(read_file(desktop.folder / "tonight.toml") ==
        "format = 1\n\n[[rig]]\nfile = \"arm.toml\"\n\n"
        "[[rig]]\nfile = \"logo.toml\"\nfade = 2\ntransition = \"morph\"\nstart = \"fader\"\n\n"
        "[[rig]]\nfile = \"hi.toml\"\nlength = 0.25\n");
  CHECK(user.model().playing().name == "arm");

  const ScreenBox fader = user.place("Fader");
  user.drag(fader.middle(), fader.middle() + ImVec2((fader.size().x - px(16)) / 2, 0));
  CHECK(
      user.step_until([&] { return std::abs(user.model().frame().piece.progress - 0.5) < 0.03; }));
  CHECK(user.model().playing().name == "logo");
  const auto go_to = [&](const std::string& place, const std::string& name) {
    user.click("Go to piece " + place);
    return user.step_until([&] { return user.model().playing().name == name; });
  };
  REQUIRE(go_to("3", "hi"));
  user.model().edit([](RigEditor& text) { text.add_bone(0); });
  REQUIRE((go_to("1", "arm") && go_to("3", "hi")));
  CHECK(user.step_until([&] { return user.model().program().rig.bones().size() == 2; }));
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
