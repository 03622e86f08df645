// What stays open when something else is put on.

#include <catch2/catch.hpp>

#include "app/live/jack/jack_peer.hpp"
#include "app/live/jack/pointer_rig.hpp"
#include "app/live/live_app.hpp"

using namespace animac;
using namespace animac::test;

TEST_CASE("A DAW's connections, and its knob's position, outlast a tape, Eject and a new set-up") {
  if (!can_run("jackd")) return;
  const TempDir folder;
  const std::string rig = folder.write(
      "rig.toml", std::string(pointer_rig) +
                      "[[control]]\ncc = 1\ntarget = 'navel.x'\nadd = true\nrange = [0, 1.28]\n");
  const std::string tape = folder / "tape.wav";
  REQUIRE(run_animac({"render", rig, "--set=navel.x=-0.5", "--seconds=0.25", "--record", tape})
              .status == 0);
  const JackServer server;
  join(server);
  LiveConfig config{.ignores_saved = true};
  config.play.device = JackServer::device;
  config.play.signal.channels = "x,y,z,navel.x";
  config.play.tape.program.rig = rig;
  LiveApp app(config, [](auto /*warnings*/) {}, {});
  Peer daw("daw");
  REQUIRE(daw.connect("daw:out", "animac:in"));
  {
    // It connects once, so it hears nothing more if the outputs are reopened.
    const Probe probe(server, 4);
    const auto reaches = [&](double level) {
      return eventually([&] { return std::abs(probe.latest(3) - level) < 1e-3; }, 20);
    };
    daw.send({0xb0, 1, 20});
    REQUIRE(reaches(0.2));
    app.open_file(tape);
    CHECK(reaches(-0.5));
    app.eject();
    CHECK(reaches(0.2));
    daw.send({0xb0, 1, 30});
    CHECK(reaches(0.3));
  }
  config = app.config();
  config.play.signal.channels = "x,y,z";
  app.change(config);
  LiveHost& host = *app.host();
  CHECK(host.setup().routing.channels() == 3);
  daw.send({0xb0, 1, 40});
  CHECK(eventually(
      [&] {
        return std::abs(host.frame_of(*host.instance()).values[param_id("navel.x")] - 0.4) < 1e-3;
      },
      20));
}
