// The whole instrument on a JACK server. Each test reads navel.x off a spare channel.

#include <catch2/catch.hpp>
#include <csignal>

#include "app/live/jack/jack_peer.hpp"
#include "app/live/jack/pointer_rig.hpp"

using namespace animac::test;
using Catch::Contains;

namespace {

class LiveFixture {
 public:
  LiveFixture(const std::string& rest_of_rig, std::vector<std::string> arguments,
              const std::string& value = "navel.x") {
    arguments.insert(arguments.end(),
                     {folder.write("rig.toml", pointer_rig + rest_of_rig), "--device",
                      JackServer::device, "--channels", "x,y,z," + value});
    join(server);
    play = server.play(arguments);
    REQUIRE(play->says("playing on system"));
  }

  bool reaches(double level) const {
    return eventually([&] { return std::abs(probe.latest(3) - level) < 2e-5; }, 30);
  }
  bool warns(const std::string& text) const {
    return eventually([&] { return play->err().find(text) != std::string::npos; });
  }

  std::string summary() const {
    play->signal(SIGTERM);
    const ProcessResult outcome = play->wait();
    CHECK(outcome.status == 0);
    return outcome.out;
  }

  TempDir folder;
  JackServer server;
  Probe probe{server, 4};
  std::unique_ptr<Client> play;
};

std::string to_x(const std::string& lines) {
  return "[[control]]\ntarget = 'navel.x'\nrange = [0, 1]\n" + lines + '\n';
}

}  // namespace

TEST_CASE(
    "A 14-bit knob that is first plugged in mid-show plays, is told its value, and can be "
    "replugged") {
  if (!can_run("jackd")) return;
  const LiveFixture show(to_x("cc = 1\nbits = 14\nfeedback = true"), {"--midi", "pad"});
  CHECK(show.warns("no MIDI port has \"pad\" in its name yet"));
  const auto turn = [&](Peer& pad, std::uint8_t high, std::uint8_t low) {
    return eventually([&] {
      pad.send({0xb0, 1, high});
      pad.send({0xb0, 33, low});
      return std::abs(show.probe.latest(3) - (128 * high + low) / 16384.0) < 2e-5;
    });
  };
  {
    Peer pad("pad");
    CHECK(turn(pad, 40, 3));
  }
  CHECK(show.warns("pad:out has gone"));
  Peer pad("pad");
  CHECK(eventually([&] { return std::ranges::count(pad.heard(), Bytes{0xb0, 33, 3}) > 0; }));
  CHECK(turn(pad, 20, 100));
}

TEST_CASE("A known controller gets its map with no flag, and its first touch causes no jump") {
  if (!can_run("jackd")) return;
  const LiveFixture show("", {}, "bone.pointer.phi");
  Peer korg("nanoKONTROL2");
  REQUIRE(show.play->says("by the map nanokontrol2"));
  for (int round = 0; round < 10; ++round) {
    for (std::uint8_t position = 120; position >= 70; --position) korg.send({0xb0, 0, position});
    show.probe.record(3000);
  }
  CHECK(show.probe.latest(3) == 0);
  CHECK(eventually([&] {
    for (const std::uint8_t position : {70, 66, 62, 32}) korg.send({0xb0, 0, position});
    return show.probe.latest(3) < 0;
  }));
}

TEST_CASE("A MIDI clock starts, places and stops the generators") {
  if (!can_run("jackd")) return;
  const LiveFixture show(
      "[[oscillator]]\ntarget = 'navel.x'\nshape = 'saw'\nbeats = 128\ndepth = 1\n", {});
  Peer drums("drums");
  REQUIRE(drums.connect("drums:out", "animac:in"));
  drums.send({0xfc});
  drums.send({0xf2, 64, 0});  // 16 beats
  CHECK(show.reaches(0.25));
  show.probe.record(20000);
  CHECK(show.reaches(0.25));

  // Forty beats at once. By itself it would take twenty seconds to get there.
  drums.send({0xfb});
  for (int tick = 0; tick < 40 * 24; ++tick) drums.send({0xf8});
  CHECK(eventually([&] { return show.probe.latest(3) > 0.85; }, 15));
}

TEST_CASE("A voltage on the card's input moves a parameter") {
  if (!can_run("jackd")) return;
  const LiveFixture show(to_x("input = 2\nspan = [0, 0.5]"), {});
  Peer modular("modular");
  REQUIRE(modular.connect("modular:level", "PortAudio:in_1"));
  CHECK(eventually([&] { return std::abs(show.probe.latest(3) - 2 * Peer::level) < 1e-3; }));
}

TEST_CASE(
    "Saving the rig changes the picture with no gap, and a broken one is reported and ignored") {
  if (!can_run("jackd")) return;
  LiveFixture show("", {});
  show.probe.record(5000);
  show.folder.write("rig.toml", std::string("navel.x = 0.25\n") + pointer_rig);
  CHECK(show.reaches(0.25));
  show.folder.write("rig.toml", "navel.x = \n");
  CHECK(show.warns("rig.toml:1:"));
  show.folder.write("rig.toml", std::string("navel.x = -0.125\n") + pointer_rig);
  CHECK(show.reaches(-0.125));

  const std::vector<float> z = show.probe.finish().channels[2];
  const auto lit = std::ranges::find_if(z, [](float level) { return level > 0.5F; });
  CHECK(std::search_n(lit, z.end(), 100, 0.0F) == z.end());
}

TEST_CASE("Learning binds the knob that moves, and a scene that a note stores is saved") {
  if (!can_run("jackd")) return;
  const LiveFixture show("", {"--learn", "navel.x", "--learn", "store 2"});
  Peer pad("pad");
  REQUIRE(pad.connect("pad:out", "animac:in"));
  for (const std::uint8_t position : {60, 61, 62}) pad.send({0xb0, 70, position});
  REQUIRE(show.play->says("learned cc = 70 for navel.x"));
  pad.send({0x90, 1, 100});
  REQUIRE(show.play->says("learned note = 1 for store 2"));
  show.probe.record(5000);
  for (const std::uint8_t position : {64, 32}) pad.send({0xb0, 70, position});
  CHECK(show.reaches(-0.5));
  pad.send({0x90, 1, 100});
  REQUIRE(show.play->says("stored scene 2"));
  CHECK_THAT(read_file(show.folder / "rig.scenes.toml"), Contains("\"navel.x\" = -0.5\n"));
}

TEST_CASE("OSC over a socket sets a parameter, and ignored messages are counted") {
  if (!can_run("jackd") || !can_run("oscsend")) return;
  const LiveFixture show("", {"--osc", "0"});
  const std::string said = show.play->out();
  const std::size_t colon = said.find("OSC on 127.0.0.1:");
  REQUIRE(colon != std::string::npos);
  const std::string port = std::to_string(std::stoi(said.substr(colon + 17)));
  const auto send = [&](const char* address, const char* number) {
    Process({"oscsend", "127.0.0.1", port, address, "f", number}).wait();
  };
  send("/navel/x", "nan");
  send("/nowhere", "1");
  send("/navel/[x-y]", "0.125");
  CHECK(show.reaches(0.125));
  CHECK_THAT(show.summary(), Contains("OSC messages 3 (2 ignored)"));
}

TEST_CASE("After a kill, --resume waits for the card, and has the same rig, map and knobs") {
  if (!can_run("jackd")) return;
  const TempDir folder;
  folder.write("one.toml", pointer_rig);
  folder.write("two.toml", std::string(pointer_rig) + "[navel]\nx = 0.25\n");
  const std::string show = folder.write(
      "show.toml",
      "channels = 'x,y,z,navel.x'\n[[rig]]\nfile = 'one.toml'\n[[rig]]\nfile = 'two.toml'\n");
  const std::string map =
      folder.write("map.toml",
                   "[[control]]\nnote = 1\naction = 'next_rig'\n"
                   "[[control]]\ncc = 1\ntarget = 'navel.x'\nadd = true\nrange = [0, 0.5]\n");
  JackServer server;
  join(server);
  std::vector<std::string> environment = server.environment();
  environment.push_back("XDG_CONFIG_HOME=" + folder.path().string());
  const auto reaches = [](const Probe& probe, double level) {
    return eventually([&] { return std::abs(probe.latest(3) - level) < 2e-5; }, 30);
  };
  {
    Client play({animac_path(), "play", show, "--headless", "--device", JackServer::device, "--map",
                 map, "--midi=knobs:out"},
                environment);
    {
      Peer knobs("knobs");
      REQUIRE(play.says("knobs:out"));
      knobs.send({0x90, 1, 100});
      REQUIRE(play.says("rig 2 of 2"));
      REQUIRE(reaches(Probe(server, 4), 0.25));
      knobs.send({0xb0, 1, 127});
      REQUIRE(eventually([&] {
        return read_file(folder / "animac/resume.toml").find("override navel.x") !=
               std::string::npos;
      }));
    }
    play.signal(SIGKILL);
    server.crash();
  }
  const Client play({animac_path(), "play", "--resume"}, environment);
  REQUIRE(play.warns("waiting for"));
  server.restart(48000);
  REQUIRE(play.says("back on system"));
  const Probe probe(server, 4);
  CHECK(reaches(probe, 0.75));
  Peer knobs("knobs");
  REQUIRE(play.says("MIDI from knobs:out"));
  knobs.send({0xb0, 1, 0});
  CHECK(reaches(probe, 0.25));
}
