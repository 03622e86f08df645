// The control tape on a JACK server.

#include <catch2/catch.hpp>
#include <csignal>
#include <cstring>

#include "app/live/jack/jack_peer.hpp"
#include "app/live/jack/pointer_rig.hpp"
#include "media/wav_file.hpp"

using namespace animac;
using namespace animac::test;

namespace {

std::vector<float> samples_of(const std::string& path) {
  WavReader reader(path);
  std::vector<float> samples(reader.frames() * reader.channels());
  reader.read(samples);
  return samples;
}

void quit(Client& play) {
  play.signal(SIGTERM);
  const ProcessResult outcome = play.wait();
  CHECK(outcome.err.empty());
  CHECK(outcome.status == 0);
}

}  // namespace

TEST_CASE("A live take, with MIDI from another process, renders to the samples that the card got") {
  if (!can_run("jackd")) return;
  const TempDir folder;
  const JackServer server(96000);
  join(server);
  Probe probe(server, 3, "animac:in");
  const auto play =
      server.play({"dancer", "--device", JackServer::device, "--set", "clock.refresh=47.3",
                   "--record", folder / "take.wav", "--record-beam", folder / "beam.wav"});
  REQUIRE(play->says("recording to"));
  {
    Peer singer("singer");
    REQUIRE(singer.connect("singer:level", "PortAudio:in_1"));
    probe.record(20000);
    probe.turn_knob();
    probe.record(60000);
  }
  const Recording device = probe.finish();
  quit(*play);

  const auto holds_the_capture = [&](const std::string& path) {
    const std::vector<float> samples = samples_of(path);
    std::vector<float> captured;
    for (std::size_t i = device.knob_sample - 10000; i < device.knob_sample + 50000; ++i) {
      for (const std::vector<float>& channel : device.channels) captured.push_back(channel.at(i));
    }
    return !std::ranges::search(samples, captured).empty();
  };
  const auto render = [&](std::vector<std::string> words) {
    words.insert(words.end(), {"--rate", "96000", "-o", folder / "out.wav"});
    REQUIRE(run_animac(words).status == 0);
    return folder / "out.wav";
  };
  CHECK(holds_the_capture(folder / "beam.wav"));
  CHECK(holds_the_capture(render({"render", "--tape", folder / "take.wav"})));
  CHECK_FALSE(holds_the_capture(render({"render", "dancer", "--set", "clock.refresh=47.3"})));

  // Sound outputs block DC, so the level shows only at its step.
  const std::vector<float> right =
      samples_of(render({"render", "--tape", folder / "take.wav", "--channels", "sound_right"}));
  CHECK(std::ranges::count_if(
            right, [](float level) { return std::abs(level - Peer::level) < 1e-3; }) > 100);
}

TEST_CASE("A tape that arrives on the card's inputs plays, and its pose is held when it stops") {
  if (!can_run("jackd")) return;
  const TempDir folder;
  const std::string rig = folder.write("rig.toml", pointer_rig);
  REQUIRE(run_animac({"render", rig, "--set", "navel.x=0.375", "--seconds", "0.25", "--record",
                      folder / "take.wav"})
              .status == 0);
  const JackServer server(48000, 4, 6);
  join(server);
  const Probe probe(server, 4);
  const auto play = server.play(
      {rig, "--device", JackServer::device, "--channels", "x,y,z,navel.x", "--tape-input", "2"});
  REQUIRE(play->says("has not started"));
  {
    Peer daw("daw", samples_of(folder / "take.wav"), 4);
    for (int track = 0; track < 4; ++track)
      REQUIRE(daw.connect("daw:track_" + std::to_string(track),
                          "PortAudio:in_" + std::to_string(track + 1)));
    CHECK(eventually([&] { return probe.latest(3) == 0.375F; }));
  }
  CHECK(play->says("has stopped"));
  CHECK(probe.latest(3) == 0.375F);
}

TEST_CASE("The tape's sound goes to the monitor's own outputs, while the figure plays on no card") {
  if (!can_run("jackd")) return;
  const TempDir folder;
  WavWriter wav(folder / "sound.wav", {48000, 2});
  for (int i = 0; i < 48000; ++i) {
    const float sign = i % 96 < 48 ? 1 : -1;
    wav.write(std::array{0.25F * sign, -0.5F * sign});
  }
  wav.commit();
  REQUIRE(run_animac(
              {"render", "stick", "--sound", folder / "sound.wav", "--record", folder / "take.wav"})
              .status == 0);
  const JackServer server;
  const Probe probe(server, 2);
  const auto play =
      server.play({"--tape", folder / "take.wav", "--loop", ":", "--monitor", JackServer::device});
  CHECK(eventually([&] {
    return std::abs(std::abs(probe.latest(0)) - 0.25F) +
               std::abs(std::abs(probe.latest(1)) - 0.5F) <
           0.01;
  }));
  quit(*play);
}
