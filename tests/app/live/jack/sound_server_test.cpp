// `play` and `devices` behind PipeWire and PulseAudio, judged by what reaches the card itself.

#include <algorithm>
#include <catch2/catch.hpp>
#include <csignal>
#include <cstring>

#include "app/live/jack/pointer_rig.hpp"
#include "app/live/jack/sound_server.hpp"

using namespace animac::test;
using Catch::Contains;

namespace {

std::string slanted_rig(const TempDir& folder) {
  return folder.write("rig.toml", std::string(pointer_rig) + "phi = 30\nr = 0.1\n");
}

// One whole frame of the rig, interleaved.
std::vector<float> rendered_frame(const std::string& rig, int rate_hz, const std::string& channels,
                                  std::size_t width) {
  const std::string bytes = run_animac({"render", rig, "--rate", std::to_string(rate_hz),
                                        "--channels", channels, "--seconds", "0.125", "-o", "-"})
                                .out;
  std::vector<float> samples(rate_hz / 48 * width);
  const std::size_t size = samples.size() * sizeof(float);
  REQUIRE(bytes.size() >= size);
  std::memcpy(samples.data(), bytes.data() + bytes.size() - size, size);
  REQUIRE(std::ranges::max(samples) > 0.25F);
  return samples;
}

bool plays_exactly(const SoundServer& server, const std::string& card, int rate_hz,
                   const std::vector<float>& frame) {
  return eventually(
      [&] {
        const std::vector<float> played = server.played(card, rate_hz);
        return !std::ranges::search(played, frame).empty();
      },
      20);
}

bool has_been_silent(const SoundServer& server, const std::string& card) {
  return std::ranges::all_of(std::array{44100, 48000, 96000}, [&](int rate_hz) {
    return std::ranges::all_of(server.played(card, rate_hz),
                               [](float sample) { return sample == 0; });
  });
}

std::string refusal_by(const SoundServer& server, std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"stick", "--seconds=0.1"});
  const ProcessResult outcome = server.play(arguments)->wait();
  CHECK(outcome.status == 1);
  return outcome.err;
}

}  // namespace

TEST_CASE("Behind a server, a stereo card gets X and Y alone, bit for bit, at its best rate") {
  if (!SoundServer::can_run()) return;
  const auto [kind, device] = GENERATE(table<std::string, std::string>(
      {{"PipeWire", "default"}, {"PipeWire", "pipewire [ALSA]"}, {"PulseAudio", "pulse"}}));
  CAPTURE(kind, device);
  const TempDir folder;
  const std::string rig = slanted_rig(folder);
  SoundServer server(kind);
  server.connect_port("stereo");
  const auto play = server.play({rig, "--device", device});
  REQUIRE(play->says("playing on"));
  CHECK_THAT(play->out(),
             Contains("The stereo card at 96000 Hz, channels x,y") && !Contains("x,y,z"));
  CHECK(plays_exactly(server, "stereo", 96000, rendered_frame(rig, 96000, "x,y", 2)));
  play->signal(SIGTERM);
  CHECK(play->wait().status == 0);
}

TEST_CASE("Behind a server, each signal reaches its own output of six, and the rest are silent") {
  if (!SoundServer::can_run()) return;
  const std::string kind = GENERATE("PipeWire", "PulseAudio");
  CAPTURE(kind);
  const TempDir folder;
  const std::string rig = slanted_rig(folder);
  SoundServer server(kind);
  server.connect_port("surround");
  server.connect_port("speakers");
  const auto play = server.play({rig, "--device=pulse", "--rate=48000"}, "PULSE_SINK=surround");
  std::vector<float> frame;
  for (std::size_t i = 0; const float sample : rendered_frame(rig, 48000, "x,y,z", 3)) {
    frame.push_back(sample);
    if (++i % 3 == 0) frame.insert(frame.end(), 3, 0.0F);
  }
  CHECK(plays_exactly(server, "surround", 48000, frame));
  CHECK(has_been_silent(server, "speakers"));
}

TEST_CASE("What a server would mix or resample is refused, and nothing is played") {
  if (!SoundServer::can_run()) return;
  const std::string kind = GENERATE("PipeWire", "PulseAudio");
  CAPTURE(kind);
  SoundServer server(kind);
  server.connect_port("stereo");
  CHECK_THAT(refusal_by(server, {"--device=default", "--channels=x,y,z"}),
             Contains("has 2 outputs"));
  CHECK_THAT(refusal_by(server, {"--device=default", "--rate=192000"}),
             Contains("use --rate 96000"));
  CHECK_THAT(refusal_by(server, {"--device=stereo", "--monitor=default"}),
             Contains("mixed into X and Y"));
  if (kind == "PipeWire") {
    // The card then runs at 96 kHz, as animac would, with two conversions between them.
    server.run({"pw-metadata", "-n", "settings", "0", "clock.force-rate", "192000"});
    CHECK_THAT(refusal_by(server, {"--device=default"}),
               Contains("would resample") && Contains("clock.force-rate 0"));
  }
  CHECK(has_been_silent(server, "stereo"));
}

TEST_CASE("A card that another program is playing on is not resampled either") {
  if (!SoundServer::can_run()) return;
  // PipeWire moves the other program to the new rate, and PulseAudio keeps to the old.
  const auto [kind, rate_hz] =
      GENERATE(table<std::string, int>({{"PipeWire", 96000}, {"PulseAudio", 48000}}));
  CAPTURE(kind);
  const TempDir folder;
  const std::string rig = slanted_rig(folder);
  SoundServer server(kind);
  server.connect_port("stereo");
  const auto other = server.start({"pacat", "--rate=48000", "--format=float32ne", "/dev/zero"});
  REQUIRE(eventually([&] {
    return server.run({"pactl", "list", "short", "sinks"}).find("RUNNING") != std::string::npos;
  }));
  const auto play = server.play({rig, "--device=default"});
  CHECK(plays_exactly(server, "stereo", rate_hz, rendered_frame(rig, rate_hz, "x,y", 2)));
  CHECK(play->warns("mixed into X and Y"));
}

TEST_CASE("A card opens only at 100% volume, and is turned down to that but never up") {
  if (!SoundServer::can_run()) return;
  const std::string kind = GENERATE("PipeWire", "PulseAudio");
  CAPTURE(kind);
  SoundServer server(kind);
  server.connect_port("stereo");
  const auto turn = [&](const char* left, const char* right) {
    server.run({"pactl", "set-sink-volume", "stereo", left, right});
  };
  const auto is_at = [&](const char* volume) {
    return server.run({"pactl", "get-sink-volume", "stereo"}).find(volume) != std::string::npos;
  };
  for (const auto& [left, right] :
       {std::pair("40%", "40%"), std::pair("150%", "150%"), std::pair("100%", "40%")}) {
    turn(left, right);
    CHECK_THAT(refusal_by(server, {"--device=default"}), Contains("pactl set-sink-volume"));
  }
  CHECK(has_been_silent(server, "stereo"));

  turn("100%", "100%");
  const auto play = server.play({"stick", "--device=default"});
  REQUIRE(play->says("playing on"));
  turn("150%", "150%");
  CHECK(eventually([&] { return is_at("100%"); }));
  turn("150%", "40%");  // which it can only see to if it is still playing
  CHECK(eventually([&] { return is_at("100%") && is_at("40%"); }));
}

TEST_CASE("A card that is unplugged or muted is waited for, and the loudspeakers get nothing") {
  if (!SoundServer::can_run()) return;
  const std::string kind = GENERATE("PipeWire", "PulseAudio");
  CAPTURE(kind);
  SoundServer server(kind);
  server.connect_port("speakers");
  server.connect_port("stereo");
  const auto play = server.play({"stick", "--device=default"});
  REQUIRE(play->says("playing on The stereo card"));
  server.unplug("stereo");
  REQUIRE(play->warns("no sound card has \"The stereo card [" + kind));
  server.connect_port("stereo");
  REQUIRE(play->says("back on The stereo card at 96000 Hz"));

  server.run({"pactl", "set-sink-mute", "stereo", "1"});
  CHECK(play->warns("has been muted"));
  CHECK(play->warns("\"The stereo card\" is muted"));
  CHECK(has_been_silent(server, "speakers"));
}

TEST_CASE(
    "A set-up that was saved for a server's card holds under its other names, and no others") {
  if (!SoundServer::can_run()) return;
  const TempDir folder;
  SoundServer server("PulseAudio");
  server.connect_port("stereo");
  folder.write("animac/setup.toml", "device = \"The stereo card\"\nchannels = \"y,x\"\n");
  const auto play = [&] {
    return server
        .play({"stick", "--device=default", "--seconds=0.05"},
              "XDG_CONFIG_HOME=" + folder.path().string())
        ->wait()
        .out;
  };
  CHECK_THAT(play(), Contains("channels y,x"));
  server.connect_port("speakers");
  CHECK_THAT(play(), Contains("channels x,y"));
}

TEST_CASE("devices gives a server's cards as they are, and one that it holds as busy") {
  if (!SoundServer::can_run()) return;
  const std::string kind = GENERATE("PipeWire", "PulseAudio");
  CAPTURE(kind);
  SoundServer server(kind);
  server.connect_port("surround");
  server.connect_port("stereo", true);
  const auto other = server.start({"pacat", "--rate=48000", "--format=float32ne", "/dev/zero"});
  REQUIRE(eventually([&] { return !server.played("stereo", 48000).empty(); }));
  // PipeWire 1.4 does not take a volume for the simulated surround card.
  server.run({"pactl", "set-sink-volume", "stereo", "40%"});

  const std::string listed = run_animac({"devices"}, server.environment()).out;
  CHECK_THAT(listed, Contains("The stereo card [" + kind +
                              "]\n      2 outputs, now at 48000 Hz and 40% volume"));
  CHECK_THAT(listed, Contains("6 outputs, now at 48000 Hz;"));
  CHECK_THAT(listed, Contains("The stereo card [" + kind + "]\n      2 inputs"));
  CHECK_THAT(listed, Contains("also called \"pulse\"") && Contains("\"default\""));
  CHECK_THAT(listed, !Contains("default [ALSA]") && !Contains("Monitor"));
  CHECK_THAT(listed, Contains("Box: USB (hw:7,0) [ALSA]\n      busy: " + kind + " has it"));
  CHECK(server.played("surround", 96000).empty());

  CHECK_THAT(refusal_by(server, {"--device=Box: USB (hw:,0) [ALSA]"}),
             Contains("is busy") && Contains("pactl suspend-sink stereo 1") &&
                 Contains("The stereo card"));
}

TEST_CASE("Behind a server, a card's own inputs are heard one by one") {
  if (!SoundServer::can_run()) return;
  const std::string kind = GENERATE("PipeWire", "PulseAudio");
  CAPTURE(kind);
  const TempDir folder;
  SoundServer server(kind);
  server.connect_port("surround", true);
  const std::string rig = folder.write(
      "rig.toml", std::string(pointer_rig) +
                      "[[control]]\ninput = 5\ntarget = \"camera.pan_x\"\nrange = [-1, 1]\n");
  const auto play =
      server.play({rig, "--device=default", "--rate=48000", "--channels=x,y,camera.pan_x"});
  CHECK(eventually(
      [&] {
        const std::vector<float> samples = server.played("surround", 48000);
        return samples.size() >= 6 &&
               samples[samples.size() / 6 * 6 - 4] == Approx(5.0 / 8).margin(0.01);
      },
      20));
}

TEST_CASE("With no server, ALSA's default has the channels and rates of the card beneath it") {
  const TempDir folder;
  const std::string conf = folder.write(
      "alsa.conf",
      alsa_card("card", 2, folder / "card") +
          "pcm.default { type plug slave.pcm card }\n"
          "pcm.converter { type rate converter linear slave { pcm default rate 48000 } }\n");
  const std::vector<std::string> environment{no_server.front(), "ALSA_CONFIG_PATH=" + conf};
  CHECK_THAT(run_animac({"devices"}, environment).out,
             Contains("default [ALSA]\n      2 outputs, 44100 48000 96000 Hz\n"));
  std::vector<std::string> play{"play", "stick", "--headless", "--device=default",
                                "--seconds=0.05"};
  CHECK_THAT(run_animac(play, environment).out,
             Contains("at 96000 Hz, channels x,y") && !Contains("x,y,z"));
  play.emplace_back("--rate=192000");
  CHECK_THAT(run_animac(play, environment).err, Contains("cannot run at 192000 Hz"));
  play[3] = "--device=converter";
  CHECK_THAT(run_animac(play, environment).err, Contains("may resample"));
}
