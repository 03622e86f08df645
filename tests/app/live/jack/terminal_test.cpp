// `play` in a terminal: tmux to see the screen, and a bare pseudo-terminal to break it.

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <csignal>
#include <cstdlib>
#include <sstream>

#include "app/live/jack/pointer_rig.hpp"

using namespace animac::test;
using Catch::Contains;

namespace {

// `animac play` in a tmux server of the test's own.
class TmuxWindow {
 public:
  TmuxWindow(const std::string& rig, const std::string& locale, const JackServer* server = nullptr)
      : environment_(server != nullptr ? server->environment() : no_server) {
    environment_.push_back("XDG_CONFIG_HOME=" + folder_.path().string());
    tmux({"new-session", "-d", "-x", "80", "-y", "24", "-c", folder_.path().string(), "sh", "-c",
          "trap : INT; LC_ALL=$0 \"$@\"; echo ended with $?; read line", locale, animac_path(),
          "play", folder_.write("rig.toml", rig), "--rate", "48000",
          server != nullptr ? std::string("--device=") + JackServer::device : "--virtual"});
  }
  ~TmuxWindow() {
    try {
      tmux({"kill-session"});
    } catch (const std::exception& error) {
      WARN(error.what());
    }
  }

  std::string screen() const { return tmux({"capture-pane", "-p"}); }
  bool shows(const std::string& text) const {
    return eventually([&] { return screen().find(text) != std::string::npos; }, 30);
  }
  void press(std::vector<std::string> keys) const {
    keys.insert(keys.begin(), "send-keys");
    tmux(keys);
  }
  void resize(int columns, int rows) const {
    tmux({"resize-window", "-x", std::to_string(columns), "-y", std::to_string(rows)});
  }

  // How many lines have any braille.
  int lit_rows() const {
    std::istringstream lines(screen());
    int count = 0;
    for (std::string line; std::getline(lines, line);) {
      for (const char* start : {"\xe2\xa0", "\xe2\xa1", "\xe2\xa2", "\xe2\xa3"}) {
        if (line.find(start) == std::string::npos) continue;
        ++count;
        break;
      }
    }
    return count;
  }

 private:
  std::string tmux(std::vector<std::string> words) const {
    words.insert(words.begin(), {"tmux", "-u", "-f", "/dev/null", "-S", folder_ / "socket"});
    return Process(words, environment_).wait().out;
  }

  TempDir folder_;
  std::vector<std::string> environment_;
};

class PseudoTerminal {
 public:
  PseudoTerminal() : master_(posix_openpt(O_RDWR | O_NOCTTY)) {
    REQUIRE((master_ >= 0 && grantpt(master_) == 0 && unlockpt(master_) == 0));
    fcntl(master_, F_SETFL, O_NONBLOCK);
    fcntl(master_, F_SETFD, FD_CLOEXEC);
    path_ = ptsname(master_);
    slave_ = open(path_.c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC);
    const winsize size{.ws_row = 24, .ws_col = 80};
    ioctl(slave_, TIOCSWINSZ, &size);
  }
  ~PseudoTerminal() {
    close(slave_);
    close(master_);
  }

  // The command line that runs `animac play` on it, leaving no core file.
  std::vector<std::string> play(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(),
                     {"sh", "-c", R"(ulimit -c 0; TERM=xterm-256color exec "$@" <"$0" >"$0")",
                      path_, animac_path(), "play"});
    return arguments;
  }

  // Whether this comes in time, after whatever came last.
  bool receives(const std::string& text) {
    return eventually([&] {
      std::array<char, 4096> bytes{};
      const ssize_t count = read(master_, bytes.data(), bytes.size());
      if (count > 0) unread_.append(bytes.data(), count);
      const std::size_t found = unread_.find(text);
      if (found != std::string::npos) unread_.erase(0, found + text.size());
      return found != std::string::npos;
    });
  }

  // From here on, whoever writes to it waits.
  void jam() const { tcflow(slave_, TCOOFF); }

  std::array<tcflag_t, 3> modes() const {
    termios now{};
    tcgetattr(slave_, &now);
    return {now.c_iflag, now.c_oflag, now.c_lflag};
  }

 private:
  int master_;
  int slave_ = -1;
  std::string path_;
  std::string unread_;
};

}  // namespace

TEST_CASE("The keys choose a bone and turn it, and the picture follows") {
  if (!can_run("tmux")) return;
  const TmuxWindow window(std::string("[[bone]]\nname = \"stub\"\nlength = 0\n") + pointer_rig,
                          "C.UTF-8");
  REQUIRE(window.shows(">stub"));
  // 0.6 of the 11 rows above the centre.
  CHECK(eventually([&] { return window.lit_rows() >= 6 && window.lit_rows() <= 8; }));

  window.press({"Tab"});
  window.press({"-N", "18", "Down"});
  CHECK(window.shows(">pointer         0.0   90.0 0.000"));
  CHECK(eventually([&] { return window.lit_rows() >= 1 && window.lit_rows() <= 2; }));

  window.press({"Left", "+", "f", "Up", "h"});
  CHECK(window.shows(">pointer       355.0   89.0 0.005"));
  CHECK(window.shows("48 Hz    back"));
  window.press({"r"});
  CHECK(window.shows(">pointer         0.0    0.0 0.000"));
  CHECK(window.shows("48 Hz     all"));

  window.press({"?"});
  CHECK(window.shows("fade out and quit"));
  window.press({"q"});
  CHECK(window.shows("ended with 0"));
  CHECK_THAT(window.screen(), Contains("played ") && !Contains("fade out"));
}

TEST_CASE("The view lives through any size of window, and Ctrl-C ends it") {
  if (!can_run("tmux")) return;
  const TmuxWindow window(pointer_rig, "C.UTF-8");
  REQUIRE(window.shows(">pointer"));
  window.resize(20, 3);
  CHECK(window.shows("too"));
  window.resize(2, 2);
  CHECK(eventually([&] { return window.screen() == "to\nvi\n"; }));
  window.press({"?"});
  CHECK(eventually([&] { return window.screen() == "ta\nvi\n"; }));  // the list of keys
  window.press({"?"});
  window.resize(200, 62);
  CHECK(eventually([&] { return window.lit_rows() >= 17; }));
  window.press({"C-c"});
  CHECK(window.shows("ended with 0"));
}

TEST_CASE("Quitting names every take, even one that was under way") {
  if (!can_run("tmux")) return;
  const TmuxWindow window(pointer_rig, "C.UTF-8");
  REQUIRE(window.shows("virtual scope"));
  for (const char* message :
       {"recording to take.wav", "s in take.wav", "recording to take-2.wav"}) {
    window.press({"*"});
    REQUIRE(window.shows(message));
  }
  window.press({"q"});
  REQUIRE(window.shows("ended with 0"));
  CHECK_THAT(window.screen(), Contains("s in take.wav") && Contains("s in take-2.wav"));
}

TEST_CASE("Without UTF-8 the picture is plain characters") {
  if (!can_run("tmux")) return;
  const TmuxWindow window("[[bone]]\nname = \"b\\u00e9b\\u00e9\"\nlength = 0.6\nr = 0.3\n", "C");
  CHECK(window.shows(">b?b?"));
  CHECK(eventually([&] { return window.screen().find_first_of("#*") != std::string::npos; }));
  CHECK(std::ranges::all_of(window.screen(), [](unsigned char byte) { return byte < 128; }));
}

TEST_CASE("The terminal is put back after a stop signal, and after a crash") {
  const auto [signal, status] =
      GENERATE(table<int, int>({{SIGTERM, 0}, {SIGHUP, 0}, {SIGABRT, 128 + SIGABRT}}));
  CAPTURE(signal);
  const TempDir folder;
  PseudoTerminal terminal;
  const auto before = terminal.modes();
  Process play(terminal.play({folder.write("rig.toml", pointer_rig)}), no_server);
  REQUIRE(terminal.receives("virtual scope"));
  CHECK(terminal.modes() != before);

  play.signal(signal);
  CHECK(terminal.receives("\x1b[?1049l"));  // leaves the alternate screen
  CHECK(play.wait().status == status);
  CHECK(terminal.modes() == before);
}

TEST_CASE("A stuck terminal holds up neither the beam, the knobs nor the end") {
  if (!can_run("jackd")) return;
  const TempDir folder;
  const JackServer server;
  PseudoTerminal terminal;
  const auto before = terminal.modes();
  Probe probe(server, 3, "animac:in");
  Client play(
      terminal.play({folder.write("rig.toml", pointer_rig), "--device", JackServer::device}),
      server.environment());
  REQUIRE(terminal.receives("dropouts"));

  terminal.jam();
  probe.record(10'000);
  probe.turn_knob();
  probe.record(30'000);
  const Recording out = probe.finish();
  CHECK(pointer_phi_deg(out, out.channels[0].size() - 1000, 1000) ==
        Approx(turned_phi_deg).margin(0.1));

  play.signal(SIGTERM);
  CHECK(play.wait().status == 0);
  CHECK(terminal.modes() == before);
}

TEST_CASE("The terminal reports a lost card, still takes keys, and reconnects") {
  if (!can_run("tmux") || !can_run("jackd")) return;
  JackServer server;
  const TmuxWindow window(pointer_rig, "C.UTF-8", &server);
  REQUIRE(window.shows("system  load"));
  window.press({"Space"});
  REQUIRE(window.shows("BLACKOUT"));
  server.crash();
  REQUIRE(window.shows("turn the intensity down: waiting for"));
  CHECK(window.shows("virtual scope  BLACKOUT"));
  window.press({"Space"});
  CHECK(window.shows("virtual scope  load"));

  server.restart(48000);
  const bool is_back = window.shows("system  load");
  CAPTURE(window.screen());
  CHECK(is_back);
  CHECK_THAT(window.screen(), !Contains("waiting for"));
  window.press({"q"});
  CHECK(window.shows("ended with 0"));
}
