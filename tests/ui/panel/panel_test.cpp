// The real window, under a real pointer and keyboard.

#include <SDL.h>

#include <csignal>

#include "app/edit/bone_outline.hpp"
#include "app/files/load_program.hpp"
#include "app/live/player.hpp"
#include "media/wav_file.hpp"
#include "ui/panel/desktop.hpp"

namespace animac::test {
namespace {

using Catch::Contains;

const std::string post_and_beam = R"(# A post, and a beam across its top.
[[bone]]
name = "post"   # upright
length = 0.5
r = 0.1

[[bone]]
name = "beam"
phi = 90
length = 0.4
r = 0.05
)";

TEST_CASE("A bone is chosen and posed in the picture, and the background turns the camera") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  PanelFixture user(desktop, playing(desktop.folder.write("rig.toml", post_and_beam)));
  user.drag(user.in_picture(0.3F, 0.5F), user.in_picture(0.3F, 0.8F));
  CHECK(user.shows("bone.beam.phi", 45, 1));
  CHECK(user.step_until([&] { return user.model().frame().selection.bone == 2; }));
  CHECK(user.value("bone.post.phi") == 0);

  user.drag(user.in_picture(-0.6F, -0.5F), user.in_picture(-0.3F, -0.7F));
  CHECK(user.shows("camera.yaw", 30, 1));
  CHECK(user.shows("camera.pitch", 20, 1));

  const ImVec2 knob = user.place("bone.post.r").middle();
  user.drag(knob, knob + ImVec2(60, 0));
  CHECK(user.shows("bone.post.r", 0.2, 0.002));
  user.click("beam");
  user.keys({"key", "r"});
  CHECK(user.shows("bone.beam.phi", 90));
  CHECK(read_file(desktop.folder / "rig.toml") == post_and_beam);
}

TEST_CASE("Keys are set from the overrides, moved on the timeline, undone and saved") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  PanelFixture user(desktop, playing(desktop.folder.write("rig.toml", post_and_beam)));
  const auto has_keys_at = [&](const std::vector<double>& times) {
    return user.step_until([&] { return user.model().document().key_times() == times; });
  };
  user.click("Key frames");
  user.drag(user.in_picture(0.3F, 0.5F), user.in_picture(0.3F, 0.8F));
  REQUIRE(user.shows("bone.beam.phi", 45, 1));
  user.click("Set key");
  CHECK(has_keys_at({0}));
  CHECK(user.shows("keys.at", 0.5));
  user.model().send(Nudge{param_id("bone.*.phi", 1), 30});
  user.keys({"key", "exclam"});
  CHECK(has_keys_at({0, 0.5}));

  const ScreenBox ruler = user.place("Timeline");
  const auto at = [&](float time) {
    return ImVec2(ruler.low.x + px(8) + (ruler.size().x - px(16)) * time / 4, ruler.middle().y);
  };
  user.drag(at(0.5), at(2));
  CHECK(has_keys_at({0, 2}));
  user.drag(at(3), at(1));
  CHECK(user.shows("bone.beam.phi", 60, 1));
  user.keys({"key", "ctrl+z"});
  CHECK(has_keys_at({0, 0.5}));
  user.click("Save");
  CHECK(user.step_until(
      [&] { return read_file(desktop.folder / "rig.toml").find("[[key]]") != std::string::npos; }));
}

TEST_CASE(
    "A knob's menu learns a control, which the list of mappings reverses, unlearns and restores") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  PanelFixture user(desktop, playing(desktop.folder.write("rig.toml", post_and_beam)));
  const auto sweeps_down_to = [&](double phi) {
    return user.step_until([&] {
      for (int position = 127; position >= 0; --position)
        user.model().send(message(0xb0, 70, position));
      return std::abs(user.value("bone.beam.phi") - phi) < 0.5;
    });
  };
  user.click("bone.beam.phi", 3);
  user.click("Learn");
  REQUIRE(user.model().learning() == "bone.beam.phi");
  CHECK(user.step_until([&] {
    user.model().send(message(0xb0, 70, 20 + static_cast<int>(SDL_GetTicks() / 10 % 30)));
    return user.model().learning().empty();
  }));
  CHECK(sweeps_down_to(0));

  const std::string file = desktop.folder / "rig.learned.toml";
  user.click("Mappings");
  user.click("Mapping CC 70 ch 1");
  user.click("Direction=reversed");
  REQUIRE(user.step_until([&] { return user.model().mappings().front().is_reversed(); }));
  const float lowest = user.model().mappings().front().control().first;
  CHECK((lowest > 0 && lowest < 70));  // short of the post
  CHECK(sweeps_down_to(90 + lowest));
  user.click("Unlearn CC 70 ch 1");
  CHECK_THAT(read_file(file), !Contains("cc = 70"));
  user.keys({"key", "ctrl+z"});
  CHECK_THAT(read_file(file), Contains("cc = 70") && Contains("bone.beam.phi"));
}

TEST_CASE("While performing, a knob is given an oscillator that is edited, undone and saved") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  const std::string path = desktop.folder.write("rig.toml", post_and_beam);
  PanelFixture user(desktop, playing(path));
  user.click("tempo.bpm");
  user.enter("90");
  CHECK(user.shows("tempo.bpm", 90));
  user.click("bone.beam.phi", 3);
  user.click("Add oscillator");
  CHECK(user.shows("bone.beam.phi", 115, 5));
  const ImVec2 depth = user.place("oscillator.beam_tilt.depth").middle();
  user.drag(depth, depth + ImVec2(10, 0));
  user.click("oscillator.beam_tilt.shape=square");
  user.keys({"key", "ctrl+z"});
  CHECK(user.shows("oscillator.beam_tilt.shape", 0));
  CHECK(user.model().setting(param_id("bone.*.phi", 1)) == 90);
  user.keys({"key", "ctrl+s"});
  CHECK(read_file(path) ==
        post_and_beam +
            "\n[[oscillator]]\nname = \"beam_tilt\"\ntarget = \"bone.beam.phi\"\n"
            "beats = 4\ndepth = 42\n");
  user.click("Remove oscillator.beam_tilt");
  CHECK(user.step_until([&] { return user.model().program().oscillators.empty(); }));
}

TEST_CASE("A creature is built, undone, saved with its comments, and opened again") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  const std::string path = desktop.folder.write("rig.toml", post_and_beam);
  PanelFixture user(desktop, playing(path));
  const auto plays_bones = [&](std::size_t count) {
    return user.step_until([&] { return user.model().program().rig.bones().size() == count; });
  };
  user.click("Build");
  user.click("bone beam");
  user.click("Add");
  CHECK(plays_bones(3));
  user.click("Name");
  user.enter("claw_l");
  user.click("bone beam");
  user.click("Mirror");
  CHECK(plays_bones(5));
  user.click("Remove");
  CHECK(plays_bones(4));
  user.keys({"key", "ctrl+z"});
  CHECK(plays_bones(5));

  user.drag(user.in_picture(-0.2F, 0.5F), user.in_picture(-0.2F, 0.3F));
  user.click("bone post");
  const ScreenBox outline = user.place("Profile");
  user.drag({outline.low.x + 2, outline.low.y + 2}, {outline.high.x - 2, outline.middle().y});
  user.drag(user.place("bone claw_r").middle(), user.place("bone post").middle());
  CHECK(read_file(path) == post_and_beam);
  user.click("Save");

  const Rig saved = load_program({path}).program.rig;
  CHECK(saved.bone_names() ==
        std::vector<std::string>{"post", "beam", "claw_l", "beam_twin", "claw_r"});
  CHECK(saved.bones()[4].parent == 0);
  CHECK(saved.rest()[param_id("bone.*.phi", 3)] == Approx(-135).margin(1));
  CHECK((saved.bones()[0].profile.front() > 1.4 && saved.bones()[0].profile.back() < 0.1));
  CHECK_THAT(read_file(path), Contains("# A post, and a beam across its top.") &&
                                  Contains("name = \"post\"   # upright"));

  const std::string scene = "[[scene]]\nset = { 'bone.post.phi' = 1 }\n";
  const std::string map = desktop.folder.write("map.toml", scene);
  user.drop(map);
  CHECK(user.step_until([&] { return !user.model().program().scenes.empty(); }));
  user.click("New");
  CHECK(plays_bones(1));
  user.keys({"key", "ctrl+s"});
  user.place("File name");
  user.enter(map);
  user.click("Replace");
  CHECK(user.step_until([&] {
    const MessageQueue::Item* current_message = user.model().current_message();
    return current_message != nullptr &&
           current_message->text.find("being read") != std::string::npos;
  }));
  CHECK(read_file(map) == scene);
  user.keys({"key", "ctrl+s"});
  user.place("File name");
  user.enter(desktop.folder / "egg");
  CHECK(user.step_until([&] { return user.model().playing().name == "egg"; }));
  user.drop(path);
  CHECK(plays_bones(5));
  CHECK(user.model().program().rig.bones() == saved.bones());
}

TEST_CASE("Unsaved work outlives a crash") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  const PlayRequest request = playing(desktop.folder.write("rig.toml", post_and_beam));
  const TempDir before_crash;
  {
    PanelFixture user(desktop, request);
    user.click("Build");
    user.click("Add");
    // As the disk is now, with no chance to tidy up.
    std::filesystem::copy(desktop.folder / "settings", before_crash.path(),
                          std::filesystem::copy_options::recursive);
  }
  setenv("XDG_CONFIG_HOME", before_crash.path().c_str(), 1);
  PanelFixture user(desktop, request);
  CHECK(user.model().program().rig.bones().size() == 2);
  user.click("Restore it");
  CHECK(user.step_until([&] { return user.model().program().rig.bones().size() == 3; }));
}

TEST_CASE("A wrong file that is dropped shows its error, and the figure plays on") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  PanelFixture user(desktop, playing("stick"));
  for (const auto& [path, complaint] :
       {std::pair(desktop.folder.write("bad.toml", "[[bone]]\nname = 'a'\nlenght = 1\n"),
                  "bad.toml:"),
        {desktop.folder.write("photo.png", std::string("\x89PNG\r\n\x1a\n\0\0\0", 11)),
         "photo.png"},
        {desktop.folder.write("tune.mid", "no"), "tune.mid"},
        {desktop.folder.write("song.wav", "RIFF"), "song.wav"},
        {desktop.folder.path().string(), "folder"}}) {
    user.drop(path);
    user.place("Trouble");
    CHECK_THAT(user.model().current_message()->text, Contains(complaint));
  }
  CHECK(user.app.open_count() == 1);
  CHECK(user.model().playing().name == "stick");
  CHECK(user.step_until(
      [&, then = user.model().frame().number] { return user.model().frame().number > then; }));
}

TEST_CASE(
    "A dropped character is picked by its skin, and a broken one says why and changes nothing") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  PanelFixture user(desktop, playing("stick"));
  user.click("paint");
  const std::string model = read_file(ANIMAC_SOURCE_DIR "/rigs/art/pip.glb");
  user.drop(desktop.folder.write("cut.glb", model.substr(0, model.size() / 2)));
  user.place("Trouble");
  CHECK_THAT(user.model().current_message()->text, Contains("cut.glb"));
  CHECK(user.model().playing().name == "stick");
  CHECK_FALSE(std::filesystem::exists(desktop.folder / "cut.toml"));
  for (const auto& [name, box] : user.model().places)
    CHECK_THAT(name, !Contains("note") && !Contains(".mesh") && !Contains(".opaque"));

  user.click("paint");
  user.drop(desktop.folder.write("hero.glb", model));
  user.place("bone.model.mesh=solid");
  const Rig& rig = user.model().program().rig;
  const std::vector<std::string> clips = rig.params().names(spec::Family::clip);
  user.click("Fade to " + clips.at(1));
  CHECK((user.shows("clip.#1.weight", 0) && user.shows("clip.#2.weight", 1)));
  user.model().send(SetValue{rig.params().match("clip.#2.weight").at(0), 0});
  REQUIRE(user.shows("clip.#2.weight", 0, 0));

  // Beside the bone, farther than a bare line could be picked from.
  const std::size_t head =
      std::ranges::find(rig.bone_names(), "Head_end") - rig.bone_names().begin();
  const BoneOutline line(rig, user.model().frame().values, head);
  const glm::vec2 cheek = (line.start() + line.end()) / 2.0F + glm::vec2(0.07F, 0);
  user.drag(user.in_picture(cheek.x, cheek.y), user.in_picture(cheek.x, cheek.y));
  CHECK(user.model().bone() == head);
}

TEST_CASE("The deck records a take, plays it, arms a limb and scrubs, and stores a scene") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  PlayRequest request = playing(desktop.folder.write("rig.toml", post_and_beam));
  request.tape.record = desktop.folder / "take.wav";
  request.tape.standby = true;
  PanelFixture user(desktop, request);
  user.keys({"key", "l"});
  REQUIRE(user.shows("camera.yaw", 5));
  user.click("Store");
  user.click("2");
  user.click("Record");
  REQUIRE(user.step_until([&, then = user.model().frame().start_s] {
    return user.model().frame().start_s > then + 1;
  }));
  CHECK(user.model().take_s() > 0.5);
  user.click("Record");
  user.click("Play the take");
  REQUIRE(user.step_until(
      [&] { return user.model().frame().tape.present && !user.model().frame().tape.rolling; }));
  CHECK(user.shows("camera.yaw", 5));
  CHECK(user.model().program().scenes.at(0).number == 2);

  user.click("Arm beam");
  CHECK(user.step_until(
      [&] { return user.model().frame().armed == std::vector<std::uint8_t>{0, 1}; }));
  user.click("Ruler");
  const TapeStatus& tape = user.model().frame().tape;
  CHECK(user.step_until([&] { return std::abs(tape.time_s - tape.end_s / 2) < 0.03; }));
  user.click("Eject");
  CHECK(user.step_until([&] { return !user.model().frame().tape.present; }));
}

TEST_CASE(
    "The set-up can be changed, a bad one changes nothing, and calibration hands back to the "
    "show") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  PanelFixture user(desktop, playing("stick"));
  user.click("Help");
  user.keys({"key", "space", "Escape"});
  CHECK(user.shows("beam.blackout", 1));
  user.click("Set-up");
  user.click("Rate");
  user.click("Rate=96000");
  user.click("Scope profile");
  user.click("Scope profile=vectrex");
  user.click("Apply");
  CHECK(user.model().host().setup().rate_hz == 96000);
  CHECK(user.model().host().instance()->latest_frame().values[param_id("beam.blackout")] == 1);
  CHECK(user.step_until([&, then = user.model().frame().start_s] {
    return user.model().frame().start_s > then + 0.3;
  }));
  CHECK(user.value("beam.blackout") == 1);
  CHECK(user.model().host().setup().profile != ScopeProfile{});

  user.click("Channels");
  user.enter("x,why");
  user.click("Apply");
  user.place("Trouble");
  CHECK(user.app.open_count() == 2);

  user.click("Calibrate…");
  REQUIRE(user.app.calibration() != nullptr);
  for (int step = 0; step < 8 && !user.app.calibration()->has_picture(); ++step) {
    for (const std::string& choice : user.app.calibration()->page().choices) {
      if (choice.find("virtual") != std::string::npos) user.click(choice);
    }
    user.click("Next");
  }
  CHECK(user.app.calibration()->has_picture());
  for (int i = 0; i < 2 && user.app.calibration() != nullptr; ++i) user.click("Leave");
  REQUIRE(user.app.host() != nullptr);
  CHECK(user.model().host().setup().rate_hz == 96000);
}

TEST_CASE("The projector fills its display with the tube's light alone, and outlives the panel") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  PanelFixture user(desktop, playing(desktop.folder.write("rig.toml", post_and_beam)));
  user.drop(desktop.folder / "none.toml");
  user.click("Projector");
  user.click("Display 1");
  REQUIRE(user.step_until([&] { return user.panel.projector() != nullptr; }));
  desktop.xdotool({"mousemove", "600", "300"});
  CHECK(user.step_until([] { return SDL_ShowCursor(SDL_QUERY) == SDL_DISABLE; }));

  SDL_Event close{};
  close.window = {.type = SDL_WINDOWEVENT,
                  .windowID = user.panel.window().id(),
                  .event = SDL_WINDOWEVENT_CLOSE};
  SDL_PushEvent(&close);
  std::vector<std::uint8_t> pixels(std::size_t{3} * 1280 * 720);
  const auto green = [&](int x, int y) { return pixels[3 * (1280 * y + x) + 1]; };
  CHECK(user.step_until([&] {
    SDL_RenderReadPixels(user.panel.projector()->renderer(), nullptr, SDL_PIXELFORMAT_RGB24,
                         pixels.data(), 3 * 1280);
    return green(640, 270) + green(640, 271) + green(640, 272) > 100;
  }));
  int lit_outside = 0;
  for (int y = 0; y < 720; ++y) {
    for (int x = 0; x < 1280; ++x)
      lit_outside += (x < 500 || x > 900 || y < 60 || y > 460) && green(x, y) > 24 ? 1 : 0;
  }
  CHECK(lit_outside == 0);
  CHECK(user.panel.step());
}

TEST_CASE("play opens the window by itself, and the beam goes on untouched when the display dies") {
  if (!Desktop::is_possible()) return;
  Desktop desktop;
  const std::string beam = desktop.folder / "beam.wav";
  Process play(
      {animac_path(), "play", "walker", "--virtual", "--rate", "48000", "--record-beam", beam},
      desktop.environment());
  REQUIRE(eventually(
      [&] { return !desktop.xdotool({"search", "--onlyvisible", "--name", "^animac$"}).empty(); }));
  REQUIRE(eventually([&] { return play.out().find("playing on") != std::string::npos; }));
  desktop.end();
  REQUIRE(eventually([&] { return play.err().find("the display has gone") != std::string::npos; }));
  const auto size = [&] {
    return std::filesystem::exists(beam) ? std::filesystem::file_size(beam) : 0;
  };
  REQUIRE(eventually([&, then = size()] { return size() > then + 400000; }));
  play.signal(SIGTERM);
  CHECK(play.wait().status == 0);

  WavReader recording(beam);
  std::vector<float> heard(3 * (recording.frames() - 9600));
  recording.read(heard);
  const std::string ideal = run_animac({"render", "walker", "--rate", "48000", "--seconds",
                                        std::to_string(recording.frames() / 48000 + 1), "-o", "-"})
                                .out;
  CHECK(ideal.starts_with(
      std::string_view(reinterpret_cast<const char*>(heard.data()), 4 * heard.size())));

  const ProcessResult blind =
      run_animac({"play", "--virtual", "--seconds", "0.1"}, desktop.environment());
  CHECK(blind.status == 0);
  CHECK_THAT(blind.err, Contains("no window can be opened"));
}

}  // namespace
}  // namespace animac::test
