// The animac executable, in tmux and on a private JACK server.

#include <algorithm>
#include <catch2/catch.hpp>
#include <regex>

#include "app/live/jack/jack_server.hpp"

using namespace animac::test;
using Catch::Contains;

namespace {

using Words = std::vector<std::string>;

// animac in a tmux server of its own, which keeps its settings in `folder`.
class TmuxWindow {
 public:
  TmuxWindow(const TempDir& folder, Words environment, const Words& arguments)
      : socket_(folder / "socket"), environment_(std::move(environment)) {
    environment_.push_back("XDG_CONFIG_HOME=" + folder.path().string());
    Words words{"new-session", "-d", "-x",
                "80",          "-y", "24",
                "sh",          "-c", "trap : INT; \"$0\" \"$@\"; echo ended with $?; read line",
                animac_path()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    tmux(words);
  }
  ~TmuxWindow() {
    try {
      tmux({"kill-session"});
    } catch (const std::exception& error) {
      WARN(error.what());
    }
  }

  // Presses the keys, and waits for the text.
  void after(Words keys, const std::string& text) const {
    keys.insert(keys.begin(), "send-keys");
    if (keys.size() > 1) tmux(keys);
    eventually([&] { return screen().find(text) != std::string::npos; });
    REQUIRE_THAT(screen(), Contains(text));
  }

  std::string screen() const { return tmux({"capture-pane", "-p"}); }

 private:
  std::string tmux(Words words) const {
    words.insert(words.begin(), {"tmux", "-f", "/dev/null", "-S", socket_});
    return Process(words, environment_).wait().out;
  }

  std::string socket_;
  Words environment_;
};

}  // namespace

TEST_CASE("After calibrating a card, a bare play uses it and its profile", "[calibrate]") {
  if (!can_run("tmux") || !can_run("jackd")) return;
  const JackServer server;
  const TempDir home;
  const TmuxWindow window(home, server.environment(),
                          {"calibrate", "--device", JackServer::device});
  window.after({}, "Z: output 3");
  window.after({"Down", "Down", "Right", "Enter"}, "x,y,-,z at 48000 Hz");
  window.after({"Enter"}, "Only a cross");
  window.after({"Down", "Enter", "-", "-"}, "0.9 to 0");
  window.after({"Enter", "Enter", "Enter", "Enter", "Enter", "Enter", "Enter"}, "from now on");
  window.after({"Enter"}, "Turn the intensity down");
  window.after({"Enter"}, "ended with 0");

  Words environment = server.environment();
  environment.push_back("XDG_CONFIG_HOME=" + home.path().string());
  const Client play({animac_path(), "play", "--headless"}, environment);
  REQUIRE(play.says("playing on system"));
  Probe probe(server, 4);
  probe.record(10000);
  const std::vector<float> z = probe.finish().channels.at(3);
  CHECK(std::ranges::max(z) == Approx(0.9));
  CHECK(std::ranges::count(z, 0.0F) > std::ssize(z) / 10);
}

TEST_CASE("Ctrl-C ends a calibration, and saves nothing", "[calibrate]") {
  if (!can_run("tmux")) return;
  const TempDir home;
  const TmuxWindow window(home, no_server,
                          {"calibrate", "--channels", "x,y", "--rate", "48000", "--virtual"});
  window.after({}, "Before the signal starts");
  window.after({"Enter"}, "1 of 5: Droop");
  window.after({"C-c"}, "Nothing was saved");
  window.after({}, "ended with 0");
  CHECK(home.names() == Words{"socket"});
}

TEST_CASE("view draws a file's picture in the terminal", "[view]") {
  if (!can_run("tmux")) return;
  const TempDir home;
  const std::string rig = home.write("level.toml", "bone = [{name = 'a', length = 0.8, phi = 90}]");
  REQUIRE(run_animac({"render", rig, "-o", home / "s.wav", "--seconds", "0.25"}).status == 0);
  Words environment = no_server;
  environment.emplace_back("LC_ALL=C.UTF-8");
  const TmuxWindow window(home, environment, {"view", home / "s.wav"});
  window.after({}, "looping");

  // The screen is 44 cells wide, so the bone covers 0.8 of 22, from the middle of 80 to the right.
  const std::regex line_of_braille("\n {38,40}(\xe2[\xa0\xa1\xa2\xa3].){17,21}\n");
  CHECK(eventually([&] { return std::regex_search(window.screen(), line_of_braille); }));
  window.after({"q"}, "ended with 0");
}
