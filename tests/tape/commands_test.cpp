// Recording, playing and overdubbing from the command line.

#include <csignal>
#include <cstring>

#include "media/wav_file.hpp"
#include "tape/deck_fixture.hpp"

namespace animac::test {
namespace {

using Catch::Contains;
using Words = std::vector<std::string>;

Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

std::vector<float> rendered(const Words& arguments) {
  const std::string bytes = run_ok(Words{"render", "-o", "-"} + arguments);
  std::vector<float> samples(bytes.size() / sizeof(float));
  std::memcpy(samples.data(), bytes.data(), bytes.size());
  return samples;
}

double param(const Words& arguments, double time_s, const std::string& path) {
  const std::string csv =
      run_animac(Words{"params", "--time", std::to_string(time_s)} + arguments).out;
  REQUIRE_THAT(csv, Contains(path + ','));
  return std::stod(csv.substr(csv.find(path + ',') + path.size() + 1));
}

// A MIDI file of control changes on channel 1: each a time in frames of 1/48 s, a number and a
// value.
std::string midi_of(const std::vector<std::array<int, 3>>& changes) {
  std::string track;
  for (int now = 0; const auto& [frame, number, value] : changes) {
    for (const int byte : {frame - now, 0xb0, number, value}) track += static_cast<char>(byte);
    now = frame;
  }
  track += std::string("\0\xff\x2f\0", 4);
  std::string file("MThd\0\0\0\6\0\0\0\1\0\x18MTrk\0\0\0", 21);
  file += static_cast<char>(track.size());
  return file + track;
}

TEST_CASE("A tape gives the take's beam bit for bit, whatever moved it") {
  const TempDir folder;
  const std::string map = folder.write("map.toml", R"(control = [
    {cc = 1, target = "clock.refresh"}, {cc = 2, target = "bone.*.twist"}, {cc = 3, target = "beam.hide"},
    {cc = 4, target = "camera.yaw", range = [0, 123456]}, {cc = 5, target = "clock.turns"}])");
  const std::string midi = folder.write("moves.mid", midi_of({{5, 2, 90},
                                                              {10, 1, 127},
                                                              {20, 4, 77},
                                                              {30, 3, 64},
                                                              {35, 1, 0},
                                                              {45, 5, 9},
                                                              {50, 1, 33}}));
  const Words signal =
      GENERATE(Words{}, Words{"--rate", "44100", "--channels", "x,y", "--start", "0.1234"},
               Words{"--rate", "96000", "--scope", "vectrex", "--set", "clock.interlace=on"});
  const std::string tape = folder / "take.wav";
  const auto take = rendered(
      Words{"dancer", "--seconds", "1.5", "--map", map, "--midi-file", midi, "--record", tape} +
      signal);
  CHECK(take == rendered(Words{"--tape", tape, "--seconds", "1.5"} + signal));
  CHECK(take == rendered(Words{"dancer", "--tape", tape, "--seconds", "1.5"} + signal));
  CHECK(take != rendered(Words{"dancer", "--seconds", "1.5"} + signal));
}

TEST_CASE("A tape plays from anywhere, and at another rate, as the rig itself would") {
  const TempDir folder;
  run_ok({"render", "walker", "--seconds", "3", "--record", folder / "take.wav"});
  const Words signal{"--rate", "88200", "--start", "1.777", "--seconds", "1"};
  CHECK(rendered(Words{"--tape", folder / "take.wav"} + signal) ==
        rendered(Words{"walker"} + signal));
  CHECK(rendered({"--tape", folder / "take.wav"}).size() == std::size_t{3} * 3 * 192000);
}

TEST_CASE("A large rig's take runs on to a wider tape when its refresh outgrows the first") {
  const TempDir folder;
  const std::string rig = folder.write(
      "rig.toml", bones(80) + "[[oscillator]]\ntarget = 'clock.refresh'\nrate = 1\ndepth = 60\n");
  const auto take = rendered({rig, "--seconds", "0.5", "--record", folder / "take.wav"});
  CHECK(folder.names() == Words{"rig.toml", "take-2.wav", "take.wav"});
  CHECK(take == rendered({"--tape", folder / "take.wav", "--seconds", "0.5"}));

  run_ok({"render", "stick", "--seconds", "1", "--record", folder / "take.wav", "--overwrite"});
  CHECK(find_reels(Words{folder / "take.wav"}).size() == 1);
}

TEST_CASE("At another refresh the in-betweens take the short way round") {
  const TempDir folder;
  const std::string rig = folder.write(
      "rig.toml",
      limbs +
          "[[oscillator]]\ntarget = 'bone.arm.theta'\nshape = 'saw'\nrate = 0.9\ndepth = 180\n");
  run_ok({"render", rig, "--seconds", "2", "--set", "clock.refresh=12", "--record",
          folder / "take.wav"});
  for (const int frame : {7, 110, 111, 112, 113}) {
    const double theta = param({"--tape", folder / "take.wav", "--set", "clock.refresh=100"},
                               frame / 100.0, "bone.arm.theta");
    CHECK(std::remainder(theta - 3.24 * frame, 360) == Approx(0).margin(1e-3));
  }
}

TEST_CASE("On another rig a tape finds its bones by name, and the rest are the rig's own") {
  const TempDir folder;
  run_ok({"render", folder.write("rig.toml", limbs + arm_swing), "--seconds", "2", "--record",
          folder / "take.wav"});
  const std::string other = folder.write("other.toml", R"(
bone = [{name = "tail", length = 0.2}, {name = "arm", length = 0.7}]
oscillator = [{target = "bone.tail.phi", rate = 0.25, depth = 10}])");
  const Words playing{other, "--tape", folder / "take.wav"};
  CHECK(param(playing, 1, "bone.arm.phi") == Approx(70));
  CHECK(param(playing, 1, "bone.tail.phi") == Approx(10));
  CHECK(param(playing, 1, "bone.arm.length") == Approx(0.3));
  CHECK(param(playing + Words{"--arm", "bone.*.length"}, 1, "bone.arm.length") == Approx(0.7));
  CHECK(param(playing + Words{"--set", "bone.arm.phi=5"}, 1, "bone.arm.phi") == 5);
  CHECK_THAT(run_animac(Words{"pose"} + playing).err,
             Contains("nothing for tail") && Contains("lacks this tape's hand, leg"));
}

TEST_CASE("Sound comes off the tape on its own sides, at the sample where it went on") {
  const TempDir folder;
  std::vector<float> clicks(std::size_t{2} * 88200);
  clicks[std::size_t{2} * 11025] = 0.5F;  // on a page's edge
  clicks[2 * 66150 + 1] = -0.5F;
  WavWriter wav(folder / "clicks.wav", {44100, 2});
  wav.write(clicks);
  wav.commit();
  run_ok({"render", "stick", "--sound", folder / "clicks.wav", "--record", folder / "a.wav"});
  run_ok({"render", "--tape", folder / "a.wav", "--record", folder / "b.wav", "--start", "1"});

  const int rate_hz = GENERATE(48000, 192000);
  const auto out = rendered({"--tape", folder / "b.wav", "--rate", std::to_string(rate_hz),
                             "--start", "0.125", "--channels", "sound_left,sound_right,sound"});
  const auto left = std::ranges::max_element(out) - out.begin();
  const auto right = std::ranges::min_element(out) - out.begin();
  CHECK(left == 3 * rate_hz / 8);
  CHECK(right == 3 * rate_hz * 11 / 8 + 1);
  CHECK(out[left + 1] == 0);
  CHECK(out[left + 2] == out[left] / 2);
}

TEST_CASE(
    "An overdub takes what is armed from the controls, inside the punch, and all else exactly") {
  const TempDir folder;
  const std::string a = folder / "a.wav";
  const std::string b = folder / "b.wav";
  const std::string rig = folder.write("still.toml", limbs);
  run_ok({"render", folder.write("swing.toml", limbs + clock_ramp + arm_swing), "--seconds", "3",
          "--record", a});
  const std::string before = read_file(a);
  const std::string midi = folder.write("moves.mid", midi_of({{0, 17, 0}}));
  const auto heard = rendered({rig, "--tape", a, "--record", b, "--arm", "bone.arm.*", "--punch",
                               "1:2", "--midi-file", midi});

  CHECK(read_file(a) == before);
  CHECK(heard == rendered({"--tape", b}));
  CHECK(lane_of(b, "navel.x") == lane_of(a, "navel.x"));
  const std::vector<float> old = lane_of(a, "bone.arm.phi");
  const std::vector<float> phi = lane_of(b, "bone.arm.phi");
  REQUIRE(phi.size() == 144);
  for (int frame = 1; frame < 144; ++frame) {
    INFO(frame);
    if (frame <= 48 || frame >= 96) CHECK(phi[frame] == old[frame]);
    if (frame > 52 && frame < 92) CHECK(phi[frame] == 30 - 135);
    CHECK(std::abs(phi[frame] - phi[frame - 1]) < 175.0 / 3);
  }
}

TEST_CASE("Nothing outside a punch changes, however the pass moves or ends") {
  const TempDir folder;
  run_ok(
      {"render", folder.write("rig.toml", limbs), "--seconds", "3", "--record", folder / "a.wav"});
  const Words pass =
      GENERATE(Words{"--speed", "3"}, Words{"--seconds", "1.95"}, Words{"--loop", "0:1.95"});
  run_ok(Words{"render", "--tape", folder / "a.wav", "--record", folder / "b.wav", "--arm",
               "camera.roll", "--set", "camera.roll=30", "--punch", "1.05:2"} +
         pass);
  const std::vector<float> roll = lane_of(folder / "b.wav", "camera.roll");
  CHECK(roll[72] == 30);
  for (int frame = 0; frame < 144; ++frame) {
    if (frame <= 50 || frame >= 96) REQUIRE(roll[frame] == 0);
  }
}

TEST_CASE("An armed follower hears the tape's own sound") {
  const TempDir folder;
  std::vector<float> tone(96000);
  for (std::size_t i = 48000; i < tone.size(); ++i)
    tone[i] = 0.5F * std::sin(0.1F * static_cast<float>(i));
  WavWriter wav(folder / "tone.wav", {48000, 1});
  wav.write(tone);
  wav.commit();
  run_ok({"render", folder.write("still.toml", limbs), "--sound", folder / "tone.wav", "--record",
          folder / "a.wav"});
  const std::string rig =
      folder.write("rig.toml", limbs + "[[follower]]\ntarget = 'bone.hand.phi'\ndepth = 90\n");
  run_ok(
      {"render", rig, "--tape", folder / "a.wav", "--arm", "hand", "--record", folder / "b.wav"});
  const std::vector<float> phi = lane_of(folder / "b.wav", "bone.hand.phi");
  CHECK(phi[47] == 0);
  CHECK(phi[72] ==
        Approx(param({rig, "--sound", folder / "tone.wav"}, 1.5, "bone.hand.phi")).epsilon(0.01));
  CHECK(phi[72] > 20);
}

TEST_CASE(
    "A tape plays with the controls and scenes that made it, even once their files are gone") {
  const TempDir folder;
  const auto knob = [](int cc, const std::string& bone) {
    return "[[control]]\ncc = " + std::to_string(cc) + "\ntarget = 'bone." + bone +
           ".phi'\nrange = [0, 100]\n";
  };
  folder.write("set/limbs.toml", limbs);
  const std::string show = folder.write(
      "set/tonight.toml", "[[control]]\ncc = 3\naction = 'scene'\nnumber = 1\n" + knob(1, "arm") +
                              "[[rig]]\nfile = 'limbs.toml'\n[[rig.scene]]\ntime = 0\n"
                              "set = { 'camera.yaw' = 25 }\n");
  const std::string map = folder.write("set/map.toml", knob(2, "leg"));
  const Words hands{
      "--arm=*", "--arm=camera.yaw", "--midi-file",
      folder.write("m.mid", midi_of({{1, 1, 127}, {1, 2, 64}, {1, 3, 127}, {1, 4, 127}}))};
  run_ok({"render", show, "--map", map, "--seconds=1", "--record", folder / "a.wav"});
  folder.write("set/map.toml", knob(2, "leg") + knob(4, "hand"));  // since the take
  run_ok({"render", "--tape", folder / "a.wav", "--record", folder / "b.wav"});

  const std::string fate = GENERATE("kept", "gone", "broken");
  if (fate == "gone") std::filesystem::remove_all(folder / "set");
  if (fate == "broken") folder.write("set/map.toml", "[[control");
  for (const std::string name : {"a.wav", "b.wav"}) {
    CAPTURE(fate, name);
    const Words played = Words{"--tape", folder / name} + hands;
    CHECK(param(played, 0.9, "bone.arm.phi") == Approx(100));
    CHECK(param(played, 0.9, "bone.leg.phi") == Approx(50));
    CHECK(param(played, 0.9, "camera.yaw") == Approx(25));
    CHECK(param(played, 0.9, "bone.hand.phi") ==
          Approx(fate == "kept" || name == "b.wav" ? 100 : 0));
  }
}

TEST_CASE("With a show, a tape plays on its own piece, and to its own sound") {
  const TempDir folder;
  for (const auto& [name, level, seconds] :
       {std::tuple("own.wav", 0.5F, 1), {"song.wav", -0.5F, 3}}) {
    WavWriter wav(folder / name, {48000, 1});
    std::vector<float> tone(std::size_t{48000} * seconds);
    for (std::size_t i = 0; i < tone.size(); ++i) tone[i] = i / 24 % 2 == 0 ? level : -level;
    wav.write(tone);
    wav.commit();
  }
  const std::string tape = folder / "a.wav";
  run_ok({"render", folder.write("limbs.toml", limbs + arm_swing), "--sound", folder / "own.wav",
          "--record", tape});
  const std::string show = folder.write(
      "tonight.toml", "sound = 'song.wav'\nrig = [{file = 'vase'}, {file = 'limbs.toml'}]");
  const Words signal{"--tape", tape, "--rate=48000", "--channels=x,y,sound"};
  CHECK((rendered(Words{show} + signal) == rendered(signal)));
}

TEST_CASE("What is armed over a tape gives the same frames from --start as in a whole render") {
  const TempDir folder;
  const std::string tail = folder.write(
      "tail.toml", limbs + arm_swing +
                       "[[spring]]\nname = 's'\nbone = 'hand'\nrate = 1\ndamping = 0.05\n"
                       "[[control]]\ncc = 1\ntarget = 'bone.arm.phi'\nsmooth = 1\n");
  const std::string midi = folder.write("m.mid", midi_of({{40, 1, 127}}));
  const std::vector<Words> cases{
      {tail, "--arm=spring.s"},
      {tail, "--set=spring.s.rate=2"},
      {tail, "--arm=spring.s", "--set=clock.refresh=60", "--set=clock.interlace=on"},
      {tail, "--arm=arm", "--punch=0.5:1.8", "--midi-file", midi},
      {"flock", "--arm=flock.*"}};
  const Words& over = cases.at(GENERATE(range(0, 5)));
  CAPTURE(over);
  run_ok({"render", over.front(), "--seconds=2", "--record", folder / "a.wav"});
  const Words played = over + Words{"--tape", folder / "a.wav", "--rate=48000", "--channels=x,y"};
  const std::vector<float> whole = rendered(played);
  const std::vector<float> part = rendered(played + Words{"--start=1.26"});
  REQUIRE(part.size() == std::size_t{2} * (96000 - 60480));
  constexpr int faded_in = 2 * 2000;
  CHECK(std::equal(part.begin() + faded_in, part.end(), whole.end() - std::ssize(part) + faded_in));
}

TEST_CASE("A spring that is overdubbed at half speed swings at its own rate on the tape") {
  const TempDir folder;
  const std::string rig = folder.write(
      "r.toml", limbs + arm_swing +
                    "[[spring]]\nname = 's'\ntarget = 'bone.arm.phi'\nrate = 1\ndamping = 0\n");
  run_ok({"render", folder.write("plain.toml", limbs + arm_swing), "--seconds=1", "--record",
          folder / "a.wav"});
  run_ok({"render", rig, "--tape", folder / "a.wav", "--speed=0.5", "--record", folder / "b.wav"});
  // An undamped mass of 1 Hz, driven from rest by a sine of a quarter of that.
  constexpr double pi = std::numbers::pi;
  for (const double time_s : {0.25, 0.75}) {
    const double swing = (std::sin(pi / 2 * time_s) - std::sin(2 * pi * time_s) / 4) * 16 / 15;
    CHECK(param({"--tape", folder / "b.wav"}, time_s, "bone.arm.phi") ==
          Approx(30 + 40 * swing).margin(1));
  }
}

TEST_CASE("A plain take of a tape has the sound that went with each frame, at any speed") {
  const TempDir folder;
  std::vector<float> click(96000);
  click[72000] = 0.5F;
  WavWriter wav(folder / "click.wav", {48000, 1});
  wav.write(click);
  wav.commit();
  run_ok({"render", "stick", "--sound", folder / "click.wav", "--record", folder / "a.wav"});
  const auto [speed, heard_s] = GENERATE(table<std::string, double>({{"2", 0.75}, {"-0.5", 1}}));
  run_ok({"render", "--tape", folder / "a.wav", "--set=clock.refresh=60", "--speed=" + speed,
          "--record", folder / "b.wav"});
  const auto out = rendered({"--tape", folder / "b.wav", "--rate=48000", "--channels=sound"});
  CHECK(std::ranges::max_element(out) - out.begin() == Approx(48000 * heard_s).margin(1));
}

TEST_CASE("A stop signal ends the wait for a far --start") {
  const TempDir folder;
  const std::string map = folder.write("map.toml", "[[control]]\ncc = 1\ntarget = 'bone.none.r'");
  const Words command =
      GENERATE(true, false) ? Words{"play", "--headless"} : Words{"render", "-o", folder / "a.wav"};
  Process process(Words{animac_path()} + command + Words{"flock", "--map", map, "--start=999999"},
                  {"JACK_DEFAULT_SERVER=animac-test-none"});
  REQUIRE(eventually([&] { return !process.err().empty(); }));  // the map's warning
  process.signal(SIGTERM);
  const int status = process.wait(30).status;
  CHECK((status == 0 || status == 128 + SIGTERM));
  CHECK(folder.names() == Words{"map.toml"});
}

TEST_CASE("A slowed frame has as many times the samples and the turns, and one shutter pulse") {
  const TempDir folder;
  run_ok({"render", folder.write("rig.toml", "[[bone]]\nname = 'post'\nlength = 0.8\nr = 0.2\n"),
          "--seconds", "0.25", "--record", folder / "take.wav"});
  const std::string turns = GENERATE("clock.turns=auto", "clock.turns=40");
  const auto counts = [&](int slow) {
    const auto out =
        rendered({"--tape", folder / "take.wav", "--slow", std::to_string(slow), "--set", turns,
                  "--set", "beam.hide=none", "--channels", "x,sync,z"});
    REQUIRE(std::ssize(out) == std::ptrdiff_t{3} * 48000 * slow);
    std::array<double, 2> rises{0, 1};
    for (std::size_t i = 3; i < out.size(); i += 3) {
      for (const std::size_t channel : {0, 1})
        rises[channel] += out[i + channel] > 0.01F && out[i - 3 + channel] <= 0.01F ? 1 : 0;
    }
    return rises;
  };
  const auto [sweeps, pulses] = counts(8);
  CHECK(pulses == 12);
  CHECK(sweeps / counts(1)[0] == Approx(8).epsilon(0.05));
}

TEST_CASE("No take is replaced unasked, and misuse of a tape is explained") {
  const TempDir folder;
  const std::string a = folder / "a.wav";
  const std::string b = folder / "b.wav";
  run_ok({"render", "stick", "--seconds", "1", "--record", a});
  const std::string take = read_file(a);
  const Words live{"play", "--virtual", "--headless", "--seconds", "0.1"};
  const std::vector<std::tuple<Words, int, std::string>> refusals{
      {{"render", "stick", "--record", a}, 1, "add --overwrite"},
      {live + Words{"--record", a}, 1, "add --overwrite"},
      {live + Words{"--record-beam", a}, 1, "add --overwrite"},
      {live + Words{"--record", folder / "no/b.wav"}, 1, "make its folder"},
      {live + Words{"--record", b, "--record-beam", b}, 2, "two things"},
      {live + Words{"--tape-input", "1"}, 1, "--input-device"},
      {{"render", "--tape", a, "--record", folder / "./a.wav", "--overwrite"}, 1, "being read"},
      {{"render", "--tape", a, "-o", a}, 1, "being read"},
      {{"render", "stick", "--record", b, "--arm", "torso"}, 2, "--arm needs --tape"},
      {{"render", "--tape", a, "--record", b, "--arm", "bone.nose.*"}, 2, "has no value"},
      {{"render", "--tape", a, "--record", b, "--touch", "--punch", "0.5:0.2"}, 2, "after FROM"},
      {{"render", "--tape", a, "--record", b, "--touch", "--punch", "2:3"}, 2, "from 0 to 1 s"},
      {{"render", "--tape", a, "--record", b, "--loop", "2"}, 2, "FROM:TO"},
      {{"render", "--tape", a, "--record", b, "--speed", "0"}, 2, "--speed cannot be"},
      {{"pose", "vase", "--tape", a}, 1, "for other bones"},
      {{"pose"}, 2, "RIG is required"}};
  for (const auto& [words, status, text] : refusals) {
    const ProcessResult outcome = run_animac(words);
    CHECK_THAT(outcome.err, Contains(text));
    CHECK(outcome.status == status);
  }
  CHECK(read_file(a) == take);
  CHECK(folder.names() == Words{"a.wav"});

  run_ok({"render", "stick", "--seconds", "0.5", "--record", a, "--overwrite"});
  CHECK(lane_of(a, "navel.x").size() == 24);
}

}  // namespace
}  // namespace animac::test
