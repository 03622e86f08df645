#include <catch2/catch.hpp>
#include <csignal>
#include <cstdlib>

#include "hosts/plugin/clap_host.hpp"
#include "platform/executables.hpp"
#include "support/process.hpp"

namespace animac::test {

TEST_CASE("With two windows open, a drag in one is a gesture for that instance's host",
          "[plugin]") {
  if (find_executables("Xvfb").empty() || find_executables("xdotool").empty())
    return void(std::puts("SKIPPED: it needs Xvfb and xdotool"));
  Process server({"Xvfb", "-displayfd", "1", "-screen", "0", "2400x660x24", "-nolisten", "tcp"});
  REQUIRE(eventually([&] { return server.out().ends_with('\n'); }));
  const std::string display = ':' + std::to_string(std::stoi(server.out()));
  setenv("DISPLAY", display.c_str(), 1);
  {
    ClapHost left, right;
    const auto step = [&] {
      for (ClapHost* host : {&left, &right}) {
        host->play({}, 500);
        host->idle();
      }
    };
    const auto xdotool = [&](std::vector<std::string> words) {
      words.insert(words.begin(), "xdotool");
      REQUIRE(Process(words, {"DISPLAY=" + display}).wait().status == 0);
      for (int i = 0; i < 3; ++i) step();
    };
    left.open_window("left");
    right.open_window("right");
    step();
    xdotool({"search", "--name", "^left$", "windowmove", "0", "0"});
    xdotool({"search", "--name", "^right$", "windowmove", "1200", "0"});

    // On the picture's background, beside the dancer.
    xdotool({"mousemove", "1610", "110"});
    xdotool({"mousedown", "1"});
    xdotool({"mousemove", "1710", "110"});
    CHECK(eventually([&] { return step(), right.value("Camera yaw") > 10; }));
    xdotool({"mouseup", "1"});
    CHECK(eventually([&] { return step(), right.edits.size() >= 3; }));
    CHECK(right.edits ==
          std::vector<std::string>{"begin Camera yaw", "set Camera yaw", "end Camera yaw"});
    CHECK((left.edits.empty() && left.value("Camera yaw") == 0));
  }
  server.signal(SIGTERM);
  server.wait();
}

}  // namespace animac::test
