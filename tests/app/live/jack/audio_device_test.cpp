// `play` as a performer runs it, on a private JACK server.

#include <unistd.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <csignal>
#include <cstring>
#include <iostream>
#include <span>

#include "app/live/jack/pointer_rig.hpp"

using namespace animac::test;
using Catch::Contains;

namespace {

constexpr const char* device = JackServer::device;
constexpr std::size_t frame = 1000;  // samples, at 48 kHz and the default refresh

bool is_silent(const std::vector<float>& channel) {
  return std::ranges::all_of(channel, [](float sample) { return sample == 0; });
}

// One past the last sample that is not zero.
std::size_t end_of_signal(const std::vector<float>& channel) {
  return channel.rend() -
         std::find_if(channel.rbegin(), channel.rend(), [](float s) { return s != 0; });
}

float peak(const std::vector<float>& channel, std::size_t first, std::size_t end) {
  float highest = 0;
  for (std::size_t i = first; i < end; ++i) highest = std::max(highest, std::abs(channel.at(i)));
  return highest;
}

}  // namespace

TEST_CASE("A knob in another program bends the bone within two frames and two buffers") {
  if (!can_run("jackd")) return;
  const auto [rate_hz, by_name] = GENERATE(table<int, bool>({{192000, false}, {44100, true}}));
  CAPTURE(rate_hz, by_name);
  const TempDir folder;
  const JackServer server(rate_hz);
  Probe probe(server, 3, by_name ? "" : "animac:in");
  std::vector<std::string> arguments{folder.write("rig.toml", pointer_rig), "--device", device};
  if (by_name) arguments.insert(arguments.end(), {"--midi", "KNOB"});
  const auto play = server.play(arguments);
  REQUIRE(play->says("playing on system at " + std::to_string(rate_hz) + " Hz"));

  const std::size_t frame_samples = rate_hz / 48 + 1;
  probe.record(5 * frame_samples);
  probe.turn_knob();
  probe.record(30 * frame_samples);
  const Recording out = probe.finish();
  const std::size_t end = out.channels[0].size();

  REQUIRE(out.knob_sample > frame_samples);
  CHECK(pointer_phi_deg(out, out.knob_sample - frame_samples, frame_samples) ==
        Approx(0).margin(0.1));
  CHECK(pointer_phi_deg(out, end - frame_samples, frame_samples) ==
        Approx(turned_phi_deg).margin(0.1));

  // Counted in the server's samples, which a busy machine does not stretch.
  std::size_t moved = out.knob_sample;
  while (moved < end && !(pointer_phi_deg(out, moved, 1) > 1)) ++moved;
  CHECK(moved - out.knob_sample <= 2 * (frame_samples + JackServer::buffer_frames));
  CHECK(pointer_phi_deg(out, moved, 1) < turned_phi_deg - 5);  // it glides

  play->signal(SIGTERM);
  const ProcessResult outcome = play->wait();
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, Contains("MIDI messages 2 (0 dropped)"));
  CHECK((outcome.err.empty() || (by_name && outcome.err.starts_with("probe:knobs has gone"))));
}

TEST_CASE("The outputs carry what render computes, where the routing says, and nothing else") {
  if (!can_run("jackd")) return;
  const TempDir folder;
  const std::string rig =
      folder.write("rig.toml", std::string(pointer_rig) + "phi = 30\nr = 0.1\n");
  const JackServer server;
  Probe probe(server, 8);  // seven are routed, and an even count is opened
  const auto play =
      server.play({rig, "--device", device, "--channels", "x=5,y=2,z=7", "--buffer", "100"});
  probe.record(10 * frame);
  const Recording out = probe.finish();

  const std::string bytes =
      run_animac({"render", rig, "--rate", "48000", "--seconds", "0.1", "-o", "-"}).out;
  std::vector<float> rendered(bytes.size() / sizeof(float));
  std::memcpy(rendered.data(), bytes.data(), rendered.size() * sizeof(float));
  REQUIRE(rendered.size() >= 3 * frame * 4);
  std::vector<float> played;
  for (std::size_t i = 0; i < out.channels[0].size(); ++i) {
    played.insert(played.end(), {out.channels[4][i], out.channels[1][i], out.channels[6][i]});
  }
  const auto two_frames = std::span(rendered).last(3 * frame * 2);
  CHECK(std::ranges::max(two_frames) > 0.5F);
  CHECK_FALSE(std::ranges::search(played, two_frames).empty());
  for (const int spare : {0, 2, 3, 5, 7}) CHECK(is_silent(out.channels[spare]));
}

TEST_CASE("A stop signal fades the beam out, keeps it moving until it is dark, and exits with 0") {
  if (!can_run("jackd")) return;
  const int signal = GENERATE(SIGINT, SIGTERM);
  CAPTURE(signal);
  const TempDir folder;
  const JackServer server;
  Probe probe(server, 3);
  const auto play = server.play({folder.write("rig.toml", pointer_rig), "--device", device});
  probe.record(6 * frame);
  play->signal(signal);
  const ProcessResult outcome = play->wait();
  const Recording out = probe.finish();

  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, Contains("load ") && Contains("dropouts "));
  CHECK(outcome.err.empty());
  const std::vector<float>& z = out.channels[2];
  const std::size_t dark = end_of_signal(z);
  REQUIRE(dark > 3 * frame);
  const float full = peak(z, dark - 3 * frame, dark - 2 * frame);
  CHECK(full > 0.2F);
  CHECK(peak(z, dark - frame / 10, dark) < full / 4);
  CHECK(end_of_signal(out.channels[1]) >= dark + frame);
}

TEST_CASE(
    "Each time that the server dies the take ends whole, and the pose returns with a new one") {
  if (!can_run("jackd")) return;
  const TempDir folder;
  JackServer server;
  auto probe = std::make_unique<Probe>(server, 3);
  const auto play =
      server.play({folder.write("rig.toml", pointer_rig), "--device", device, "--rate=48000",
                   "--midi=knobs", "--record", folder / "take.wav", "--overwrite"});
  REQUIRE(play->says("recording to"));
  probe->record(5 * frame);
  probe->turn_knob();
  probe->record(30 * frame);
  probe.reset();
  folder.write("rig.toml", "[[bone");  // so the last good one must play

  std::string first_take;
  for (int deaths = 0; const int rate_hz : {96000, 48000}) {
    server.crash();
    REQUIRE(play->warns("\"system\" has stopped or gone, turn the scope's intensity", ++deaths));
    REQUIRE(play->warns("waiting for \"system [JACK]\"", deaths));
    if (deaths == 1) first_take = read_file(folder / "take.wav");
    server.restart(rate_hz, 512 * deaths);
    REQUIRE(play->says("back on system at " + std::to_string(rate_hz) + " Hz"));
    REQUIRE(play->says("recording to " + folder / "take-" + std::to_string(deaths + 1) + ".wav"));

    // A knob that has not moved leaves the bone where it is.
    Probe scope(server, 3, "animac:in");
    const std::size_t frame_samples = rate_hz / 48;
    scope.record(5 * frame_samples);
    if (deaths == 2) scope.turn_knob();
    scope.record(20 * frame_samples);
    const Recording out = scope.finish();
    for (const std::size_t first : {frame_samples, out.channels[0].size() - frame_samples})
      CHECK(pointer_phi_deg(out, first, frame_samples) == Approx(turned_phi_deg).margin(0.1));
  }
  server.crash();
  REQUIRE(play->warns("waiting for \"system [JACK]\"", 3));
  play->signal(SIGINT);
  CHECK(play->wait().status == 0);

  CHECK((read_file(folder / "take.wav") == first_take));
  for (const char* take : {"take.wav", "take-2.wav", "take-3.wav"}) {
    CAPTURE(take);
    CHECK_THAT(play->out(), Contains(" s in " + folder / take));
    const ProcessResult played =
        run_animac({"render", "--tape", folder / take, "--rate=48000", "-o", "-"});
    CHECK(played.err.empty());
    CHECK(played.out.size() > 20 * frame * 3 * sizeof(float));
  }
}

TEST_CASE("The window opens again when the server dies, and goes back to the card") {
  if (!can_run("jackd") || !can_run("Xvfb") || !can_run("xdotool")) return;
  const Client desktop({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"});
  REQUIRE(desktop.says("\n"));
  JackServer server;
  std::vector<std::string> environment = server.environment();
  environment.insert(environment.end(),
                     {"DISPLAY=:" + std::to_string(std::stoi(desktop.out())), "SDL_VIDEODRIVER=x11",
                      "SDL_RENDER_DRIVER=software", "SDL_FRAMEBUFFER_ACCELERATION=0",
                      "DBUS_SESSION_BUS_ADDRESS=disabled:"});
  Client play({animac_path(), "play", "stick", "--panel", "--device", device}, environment);
  REQUIRE(play.says("playing on system"));
  if (play.err().find("has no panel") != std::string::npos) {
    std::cout << "SKIPPED: this animac has no panel\n";
    return;
  }
  server.crash();
  REQUIRE(play.says("playing on the virtual scope"));
  server.restart(44100);
  CHECK(play.says("back on system at 44100 Hz"));
  CHECK(Process({"xdotool", "search", "--name", "^animac$"}, environment).wait().status == 0);
  play.signal(SIGTERM);
  CHECK(play.wait().status == 0);
}

TEST_CASE("A server that freezes is given up, and taken again when it thaws") {
  if (!can_run("jackd")) return;
  const TempDir folder;
  const JackServer server;
  const auto play = server.play({folder.write("rig.toml", pointer_rig), "--device", device});
  REQUIRE(play->says("playing on system"));
  server.signal(SIGSTOP);
  CHECK(play->warns("\"system\" has stopped or gone"));
  server.signal(SIGCONT);
  CHECK(play->says("back on system at 48000 Hz"));
}

TEST_CASE("A show of a set length ends with 1 if its card is still away") {
  if (!can_run("jackd")) return;
  JackServer server;
  const auto play = server.play({"stick", "--device", device, "--seconds=2"});
  REQUIRE(play->says("playing on system"));
  server.crash();
  const ProcessResult outcome = play->wait();
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("time ran out"));
}

TEST_CASE("Refused real-time priority, play says what to do and plays on") {
  if (!can_run("jackd") || !can_run("prlimit") || !can_run("setpriv")) return;
  const JackServer server;
  std::vector<std::string> words{"prlimit", "--rtprio=0", "--memlock=65536", animac_path(), "play",
                                 "stick",   "--headless", "--device",        device};
  if (geteuid() == 0)
    words.insert(words.begin(), {"setpriv", "--bounding-set=-sys_nice,-ipc_lock"});
  Client play(words, server.environment());
  REQUIRE(play.says("playing without real-time priority"));
  CHECK_THAT(play.out(), Contains("give your user rtprio 95"));
  play.signal(SIGTERM);
  CHECK(play.wait().status == 0);
}

TEST_CASE("What the card or the MIDI system lacks is reported in one line, with the choices") {
  if (!can_run("jackd")) return;
  const TempDir folder;
  const std::string rig = folder.write("rig.toml", pointer_rig);
  const JackServer server(96000, 2);
  const Probe probe(server, 0);
  const auto refusal = [&](std::vector<std::string> arguments) {
    arguments.push_back(rig);
    const ProcessResult outcome = server.play(arguments)->wait();
    CHECK(outcome.status == 1);
    CHECK(outcome.out.empty());
    CHECK(std::ranges::count(outcome.err, '\n') == 1);
    return outcome.err;
  };

  CHECK_THAT(refusal({"--device", "theremin"}),
             Contains("no sound card has \"theremin\" in its name") && Contains("\"system\""));
  CHECK_THAT(refusal({"--device", device, "--rate", "48000"}),
             Contains("cannot run at 48000 Hz, use --rate 96000"));
  CHECK_THAT(refusal({"--device", device, "--channels", "x,y,z"}),
             Contains("has 2 outputs and the routing needs 3"));
  CHECK_THAT(server.play({rig, "--midi", "theremin", "--headless", "--seconds", "0"})->wait().err,
             Contains("no MIDI port has \"theremin\" in its name") && Contains("\"probe:knobs\""));

  const ProcessResult listed = run_animac({"devices"}, server.environment());
  CHECK(listed.status == 0);
  CHECK_THAT(listed.out,
             Contains("system [JACK]\n      2 outputs, 96000 Hz\n") && Contains("probe:knobs"));
  CHECK(listed.err.empty());
}

TEST_CASE("A card is opened only by --device or a saved set-up") {
  if (!can_run("jackd")) return;
  const TempDir folder;
  const std::string rig = folder.write("rig.toml", pointer_rig);
  const JackServer server(48000, 2);
  std::vector<std::string> environment = server.environment();
  environment.push_back("XDG_CONFIG_HOME=" + folder.path().string());
  const auto play = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"play", rig, "--headless", "--seconds", "0.05"});
    const ProcessResult outcome = run_animac(arguments, environment);
    return outcome.status == 0 ? outcome.out : "failed: " + outcome.err;
  };

  CHECK_THAT(play({}), Contains("virtual scope") && Contains("192000 Hz") && Contains("x,y,z") &&
                           Contains("animac:in"));
  CHECK_THAT(play({"--device", device}), Contains("on system at 48000 Hz, channels x,y, MIDI"));

  folder.write("animac/setup.toml", "device = \"system [JACK]\"\nchannels = \"y,x\"\n");
  CHECK_THAT(play({}), Contains("on system at 48000 Hz, channels y,x, MIDI"));
  CHECK_THAT(play({"--virtual"}), Contains("on the virtual scope"));

  folder.write("animac/setup.toml", "device = \"theremin\"\nchannels = \"x=9,y=10\"\n");
  CHECK_THAT(play({}),
             Contains("failed: " + folder / "animac/setup.toml") && Contains("--virtual"));
  CHECK_THAT(play({"--device", device}), Contains("on system at 48000 Hz, channels x,y, MIDI"));

  folder.write("animac/setup.toml", "rate = 96000\nchannels = \"y,x\"\n");  // from practice
  CHECK_THAT(play({}), Contains("on the virtual scope at 96000 Hz, channels y,x"));
  CHECK_THAT(play({"--device", device}), Contains("on system at 48000 Hz, channels x,y, MIDI"));
}

TEST_CASE("With no MIDI system, play says so and plays on") {
  if (!std::filesystem::exists("/proc/self") || std::filesystem::exists("/dev/snd/seq")) {
    std::cout << "SKIPPED: this machine has a MIDI system of its own\n";
    return;
  }
  const TempDir folder;
  const ProcessResult outcome =
      run_animac({"play", folder.write("rig.toml", pointer_rig), "--headless", "--seconds", "0.1",
                  "--midi", "nanoKONTROL"},
                 no_server);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.err, Contains("without MIDI"));
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
  CHECK_THAT(outcome.out, Contains("\nplayed 0."));
}
