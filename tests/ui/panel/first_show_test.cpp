// The first show of docs/start.md, from an empty home folder. It also makes that page's pictures.

#include <SDL.h>

#include "app/files/load_program.hpp"
#include "app/live/player.hpp"
#include "platform/executables.hpp"
#include "tape/file/reel_files.hpp"
#include "ui/panel/desktop.hpp"

namespace animac::test {
namespace {

// A star in a ring, which is wider than either figure.
constexpr const char* ring_logo =
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='-50 -50 100 100' fill='none' stroke='#000'>"
    "<circle r='48'/>"
    "<path d='M0-40 9-13 38-12 15 5 24 32 0 16-24 32-15 5-38-12-9-13Z'/></svg>";

// The current folder, for as long as it lives.
struct HomeFolder : TempDir {
  HomeFolder() { std::filesystem::current_path(path()); }
  ~HomeFolder() { std::filesystem::current_path(before); }

  const std::filesystem::path before = std::filesystem::current_path();
};

struct FilmFrame {
  double left = 0,
         all = 0;  // the light in a patch at the middle of its left edge, and in the whole
};

std::vector<FilmFrame> frames_of(const std::string& film) {
  constexpr std::size_t side = 20;
  const std::string pixels =
      Process({"ffmpeg", "-v", "error", "-i", film, "-vf", "scale=20:20:flags=area", "-pix_fmt",
               "gray", "-f", "rawvideo", "-"})
          .wait()
          .out;
  std::vector<FilmFrame> frames(pixels.size() / (side * side));
  for (std::size_t i = 0; i < frames.size() * side * side; ++i) {
    FilmFrame& frame = frames[i / (side * side)];
    const double light = static_cast<unsigned char>(pixels[i]);
    const std::size_t row = i / side % side;
    frame.all += light;
    if (i % side < 3 && row >= 8 && row < 12) frame.left += light;
  }
  return frames;
}

TEST_CASE("A first show is built, played, recorded and filmed with the pointer and the keys") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  const HomeFolder home;
  home.write("logo.svg", ring_logo);
  home.write("bear.glb", read_file(ANIMAC_SOURCE_DIR "/rigs/art/pip.glb"));
  PanelFixture user(desktop, {.tape = {.program = {"dancer"}}});
  const PieceStatus& piece = user.model().frame().piece;
  const auto plays = [&](const std::string& name) {
    return user.step_until(
        [&] { return user.model().playing().name == name && !piece.is_arriving; });
  };

  user.click("camera.roll", 3);
  user.click("Add oscillator");
  REQUIRE(user.shows("oscillator.camera_roll.depth", 15));
  user.photograph("panel");
  user.keys({"key", "Escape"});

  user.click("Set");
  user.click("Add playing");
  for (const char* file : {"logo.svg", "bear.glb"}) {
    user.click("Add…");
    user.click(file);
    user.finish_opening();
  }
  user.click("Transition=Morph");
  user.click("Piece fade");
  user.enter("0.5");
  user.click("Piece 2");
  user.click("Start=By fader");

  // Her oscillator is not saved yet, and still she arrives with it.
  user.click("Go to piece 3");
  REQUIRE(plays("bear"));
  user.click("Go to piece 1");
  REQUIRE(user.step_until([&] { return user.model().program().name == "dancer"; }));
  CHECK(user.value("oscillator.camera_roll.depth") == 15);

  user.click("Perform");
  user.click("camera.yaw", 3);
  user.click("Learn");
  REQUIRE(user.step_until([&] {  // a controller's knob, being turned
    user.model().send(message(0xb0, 70, 50 + static_cast<int>(SDL_GetTicks() / 10 % 30)));
    return user.model().learning().empty();
  }));
  user.keys({"key", "ctrl+s"});
  user.enter("tonight");
  REQUIRE(user.step_until([&] { return !user.model().is_set_unsaved(); }));
  CHECK(read_file("tonight.toml") ==
        "format = 1\n\n[[rig]]\nfile = \"dancer.toml\"\n\n"
        "[[rig]]\nfile = \"logo.toml\"\nstart = \"fader\"\n\n"
        "[[rig]]\nfile = \"bear.toml\"\nfade = 0.5\ntransition = \"morph\"\n");
  CHECK(load_program({"tonight.toml"})
            .program.rig.params()
            .match("oscillator.camera_roll.depth")
            .size() == 1);
  CHECK_THAT(read_file("tonight.learned.toml"),
             Catch::Contains("cc = 70") && Catch::Contains("camera.yaw"));
  const auto turns_to_the_middle = [&] {
    for (int position = 0; position <= 64; ++position)
      user.model().send(message(0xb0, 70, position));
    return std::abs(user.value("camera.yaw")) < 45;
  };
  CHECK(user.step_until(turns_to_the_middle));

  user.click("Set");
  user.click("Record");
  const ScreenBox fader = user.place("Fader");
  const ImVec2 start{fader.low.x + px(8), fader.middle().y};
  const ImVec2 half{(fader.size().x - px(16)) / 2, 0};
  user.drag(start, start + half);
  CHECK(user.step_until([&] { return std::abs(piece.progress - 0.5) < 0.03; }));
  user.photograph("set");
  user.drag(start + half, start + half * 2.1F);
  REQUIRE(plays("logo"));
  user.keys({"key", "Page_Down"});
  REQUIRE(plays("bear"));
  user.click("Record");
  REQUIRE(user.step_until([&] { return !user.model().session.last_take().empty(); }));
  std::vector<std::string> reels;
  for (const ReelFiles& reel : find_reels(std::array<std::string, 1>{"take.wav"})) {
    if (reel.label) reels.push_back(reel.label->name + (reel.leaving ? ", arriving" : ""));
  }
  CHECK(reels == std::vector<std::string>{"dancer", "logo, arriving", "bear, arriving"});

  if (find_executables("ffmpeg").empty()) return void(std::puts("SKIPPED: the film needs ffmpeg"));
  user.keys({"key", "ctrl+e"});
  user.click("Export size");
  user.click("Export size=Small square, 480");
  user.photograph("export");
  user.click("Export to…");
  user.click("OK");
  REQUIRE(user.step_until([&] { return user.model().session.exporting != nullptr; }));
  // It gives way to all other work, so it may take any time, but must not stand still.
  for (const ExportJob& job = *user.model().session.exporting; job.outcome() == nullptr;) {
    const double done = job.progress();
    REQUIRE(eventually([&] { return job.progress() != done || job.outcome() != nullptr; }, 120));
  }
  user.place("Exported");
  CHECK(user.app.open_count() == 1);  // the show never stopped

  const std::vector<FilmFrame> film = frames_of("take.mp4");
  REQUIRE(film.size() > 30);
  const double ring = std::ranges::max(film, {}, &FilmFrame::left).left;
  const auto is_half_way = [&](const FilmFrame& frame) {
    return frame.left > 0.3 * ring && frame.left < 0.85 * ring;
  };
  CHECK(film.front().left < 0.2 * ring);
  CHECK(std::ranges::count_if(film, is_half_way) > 3);
  CHECK(film.back().left < 0.2 * ring);
  CHECK(std::ranges::min(film, {}, &FilmFrame::all).all > 3 * ring);  // and none is dark
}

}  // namespace
}  // namespace animac::test
