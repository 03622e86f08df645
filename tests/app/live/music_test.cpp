// Generators, the tempo, and sound.

#include <fmt/format.h>

#include <cstring>
#include <random>

#include "app/live/player.hpp"
#include "core/base/maths.hpp"
#include "core/motion/wave.hpp"
#include "media/wav_file.hpp"
#include "tape/stream/backing_tracks.hpp"

using namespace animac;
using namespace animac::test;

namespace {

constexpr int sound_rate_hz = 44100;

double sine(double cycles) { return std::sin(2 * std::numbers::pi * cycles); }

std::string write_sound(const TempDir& folder, double seconds,
                        const std::function<std::vector<double>(double)>& at) {
  std::vector<float> samples;
  for (int i = 0; i < seconds * sound_rate_hz; ++i) {
    for (const double sample : at(static_cast<double>(i) / sound_rate_hz))
      samples.push_back(static_cast<float>(sample));
  }
  WavWriter wav(folder / "sound.wav", {sound_rate_hz, static_cast<int>(at(0).size())});
  wav.write(samples);
  wav.commit();
  return folder / "sound.wav";
}

Frame heard_at(const std::string& rig, const std::string& sound, double time_s) {
  BackingTracks backing({.sound = sound});
  return frame_at(program_from(one_bone + rig), time_s, backing.engine_ports());
}

std::vector<float> rendered(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"render", "-o", "-", "--rate", "48000"});
  const ProcessResult outcome = run_animac(arguments);
  REQUIRE(outcome.err.empty());
  std::vector<float> samples(outcome.out.size() / sizeof(float));
  std::memcpy(samples.data(), outcome.out.data(), outcome.out.size());
  return samples;
}

// Plays a MIDI sequence up to a time.
BeatPosition beat_position_at(const MidiSequence& sequence, double time_s) {
  return frame_at(program_from(one_bone), time_s, {.sequence = &sequence}).beat_position;
}

void add_clock(MidiSequence& sequence, double from_s, double to_s, double bpm, double grain_s = 0) {
  for (int tick = 0; from_s + tick * 2.5 / bpm < to_s - 1e-9; ++tick) {
    const double time_s = from_s + tick * 2.5 / bpm;
    sequence.messages.push_back(
        {grain_s > 0 ? std::floor(time_s / grain_s) * grain_s : time_s, message(0xf8)});
  }
}

constexpr ParamId x = param_id("navel.x");
constexpr ParamId y = param_id("navel.y");

}  // namespace

TEST_CASE("The regular waves start as a sine does") {
  const auto quarters = [](Shape shape) {
    return std::vector{wave(shape, 3, 0), wave(shape, 3.125, 0), wave(shape, 3.25, 0),
                       wave(shape, -0.25, 0)};
  };
  CHECK(quarters(Shape::triangle) == std::vector<double>{0, 0.5, 1, -1});
  CHECK(quarters(Shape::saw) == std::vector<double>{0, 0.25, 0.5, -0.5});
  CHECK(quarters(Shape::square) == std::vector<double>{1, 1, 1, -1});
}

TEST_CASE("Noise forgets after a cycle, and a walk strays as the root of the time") {
  const auto stray = [](Shape shape, double cycles) {
    double sum = 0;
    for (std::uint32_t seed = 0; seed < 4000; ++seed) {
      const double from = wave(shape, 1000 + seed, seed);
      REQUIRE(std::abs(from) <= 1);
      sum += std::pow(wave(shape, 1000 + seed + cycles, seed) - from, 2);
    }
    return std::sqrt(sum / 4000);
  };
  CHECK(stray(Shape::noise, 1) == Approx(std::sqrt(2.0 / 3)).epsilon(0.05));
  CHECK(stray(Shape::noise, 0.01) < 0.001);
  CHECK(stray(Shape::walk, 8) / stray(Shape::walk, 2) == Approx(2).epsilon(0.2));
  CHECK(wave(Shape::noise, 2.5, 1) != wave(Shape::noise, 2.5, 2));
}

TEST_CASE("A phase spreads along the targets in the order that they are written") {
  const Program program =
      program_from(one_bone +
                   "[[oscillator]]\ntarget = ['navel.z', 'navel.x', 'navel.y']\nrate = "
                   "1\ndepth = 1\nspread = 30\n");
  const Values values = frame_at(program, 2).values;
  CHECK(values[x] == Approx(0.5));
  CHECK(values[y] == Approx(std::sqrt(0.75)));
}

TEST_CASE("Turning a rate, the beats or the tempo never jumps the phase") {
  Player player(one_bone + "[[oscillator]]\nname = 'o'\ntarget = 'navel.x'\nrate = 1\ndepth = 1\n");
  std::mt19937 random(5);
  const auto choices = std::to_array<std::pair<std::string, float>>({{"oscillator.o.rate", 0.3F},
                                                                     {"oscillator.o.rate", -1},
                                                                     {"oscillator.o.beats", 0},
                                                                     {"oscillator.o.beats", 3},
                                                                     {"tempo.bpm", 70},
                                                                     {"tempo.bpm", 180}});
  for (int frame = 0; frame < 2000; ++frame) {
    const auto& [path, value] = choices[random() % choices.size()];
    player.send(SetValue{player.program.rig.params().match(path).at(0), value});
    const double before = player.now("navel.x");
    REQUIRE(std::abs(player.after(1, "navel.x") - before) <= two_pi / 48);  // at most 1 Hz
  }
}

TEST_CASE("The beat follows a MIDI clock through start, stop, song position and continue") {
  MidiSequence sequence;
  add_clock(sequence, 0, 1, 100);
  sequence.messages.push_back({1, message(0xfa)});
  add_clock(sequence, 1, 7, 100);
  sequence.messages.push_back({7, message(0xfc)});
  sequence.messages.push_back({8, message(0xf2, 0, 1)});
  sequence.messages.push_back({9, message(0xfb)});
  add_clock(sequence, 9, 15, 150);
  CHECK(beat_position_at(sequence, 4).beats == Approx(5).margin(1e-3));
  CHECK(beat_position_at(sequence, 4).bpm == Approx(100));
  CHECK(beat_position_at(sequence, 7.5).beats == Approx(10).margin(1e-3));
  CHECK(beat_position_at(sequence, 8.5).beats == 32);
  CHECK(beat_position_at(sequence, 13).beats == Approx(42).margin(1e-3));
  CHECK(beat_position_at(sequence, 19).beats ==
        Approx(57).margin(1e-3));  // the clock has stopped, and the beat runs on

  const Program program =
      program_from(one_bone + "[[oscillator]]\ntarget = 'navel.x'\nbeats = 8\ndepth = 1\n");
  CHECK(frame_at(program, 13, {.sequence = &sequence}).values[x] ==
        Approx(sine(42.0 / 8)).margin(1e-3));
}

TEST_CASE("A clock that comes in whole buffers still gives a steady beat") {
  MidiSequence sequence{{{0, message(0xfa)}}};
  add_clock(sequence, 0, 20, 133, 1024 / 48000.0);
  const Program program = program_from(one_bone);
  Animator animator(program, {.sequence = &sequence});
  animator.seek(3);
  while (animator.frame().start_s < 19) {
    const double before = animator.frame().beat_position.beats;
    animator.advance();
    REQUIRE(animator.frame().beat_position.beats - before == Approx(133.0 / 60 / 48).epsilon(0.03));
  }
  CHECK(animator.frame().beat_position.beats == Approx(19 * 133.0 / 60).margin(0.04));
}

TEST_CASE("Taps set the tempo, and fall on the beat") {
  MidiSequence sequence;
  for (int tap = 0; tap < 4; ++tap)
    sequence.messages.push_back({1.2 + 0.7 * tap, message(0x90, 1, 100)});
  const Program program = program_from(one_bone + "[[control]]\nnote = 1\naction = 'tap'\n");
  const BeatPosition beat_position = frame_at(program, 11, {.sequence = &sequence}).beat_position;
  CHECK(beat_position.bpm == Approx(60 / 0.7));
  CHECK(std::remainder(beat_position.beats, 1) ==
        Approx(0).margin(1e-3));  // 11 s is 14 taps after the first
}

TEST_CASE("A level follower gives a sine's amplitude, and a band hears only its own") {
  const TempDir folder;
  const std::string sound = write_sound(
      folder, 1, [](double t) { return std::vector{0.5 * sine(80 * t), 0.25 * sine(5000 * t)}; });
  const auto level = [&](const std::string& lines, double time_s = 0.9) {
    return heard_at("[[follower]]\ntarget = 'navel.x'\ndepth = 2\n" + lines, sound, time_s)
               .values[x] /
           2;
  };
  CHECK(level("input = 1") == Approx(0.5).epsilon(0.05));
  CHECK(level("input = 2") == Approx(0.25).epsilon(0.01));
  CHECK(level("input = 2\ngain = 10") == Approx(1));
  CHECK(level("input = 3") == 0);
  CHECK(level("kind = 'band'\nlow = 1000") == Approx(0.125).epsilon(0.01));
  CHECK(level("kind = 'band'\nhigh = 300") == Approx(0.25).epsilon(0.05));
  CHECK(level("kind = 'band'\nlow = 400\nhigh = 1000") < 0.005);
  CHECK(level("input = 2\nrelease = 0.5", 1.5) == Approx(0.25 / std::numbers::e).epsilon(0.08));
}

TEST_CASE("An onset follower strikes once for each drum, over a held note") {
  const TempDir folder;
  const std::string sound = write_sound(folder, 4, [](double t) {
    const double since = std::fmod(t, 0.4);
    return std::vector{0.1 * sine(220 * t) + 0.7 * std::exp(-since / 0.04) * sine(70 * since)};
  });
  BackingTracks backing({.sound = sound});
  const Program program =
      program_from(one_bone + "[[follower]]\nkind = 'onset'\ntarget = 'navel.x'\ndepth = 1\n");
  Animator animator(program, backing.engine_ports());
  int strikes = 0;
  for (int frame = 0; frame < 5 * 48; ++frame) {
    animator.seek(frame / 48.0);
    if (animator.frame().values[x] < 1) continue;
    CHECK(frame / 48.0 - 0.4 * strikes++ == Approx(0.015).margin(0.015));
  }
  CHECK(strikes == 10);
}

TEST_CASE("A voltage moves a parameter, and gates clock the beat and recall a scene") {
  const TempDir folder;
  const std::string sound = write_sound(folder, 4, [](double t) {
    return std::vector{t < 1 ? 0.001 : 0.25, std::fmod(t, 0.2) < 0.001 ? 0.5 : 0, t > 2 ? 0.5 : 0};
  });
  const std::string rig = R"(
    [[control]]
    input = 1
    span = [0, 0.5]
    target = "navel.x"
    range = [10, 20]
    [[control]]
    input = 2
    action = "clock"
    pulses = 4
    [[control]]
    input = 3
    action = "scene"
    number = 1
    [[scene]]
    set.navel.y = 7)";
  CHECK(heard_at(rig, sound, 0.9).values[x] == 0);  // an unconnected input does nothing
  CHECK(heard_at(rig, sound, 1.9).values[y] == 0);
  const Frame late = heard_at(rig, sound, 3.9);
  CHECK(late.values[x] == Approx(15).margin(0.01));
  CHECK(late.values[y] == 7);
  CHECK(late.beat_position.bpm == Approx(75).margin(0.01));
}

TEST_CASE("Spare channels carry a value and the sound, for as long as the sound lasts") {
  const TempDir folder;
  const std::string sound =
      write_sound(folder, 3, [](double t) { return std::vector{0.5 * sine(1000 * t)}; });
  const std::string rig = folder.write(
      "rig.toml", one_bone + "[[oscillator]]\ntarget = 'camera.yaw'\nrate = 1\ndepth = 90\n");
  const std::vector<float> out =
      rendered({rig, "--sound", sound, "--start", "0.5", "--channels", "camera.yaw=2,sound=1"});
  REQUIRE(out.size() == 240000);
  for (std::size_t i = 2000; i < 118000; i += 7) {
    const double t = 0.5 + static_cast<double>(i) / 48000;
    REQUIRE(out[2 * i] == Approx(0.5 * sine(1000 * t)).margin(1e-4));
    REQUIRE(out[2 * i + 1] ==
            Approx(0.5 * sine(t - 1.0 / 48)).margin(2e-3));  // it slopes, a frame behind
  }
  CHECK_THAT(run_animac({"render", rig, "-o", "-", "--channels", "x,y,camera.yew"}).err,
             Catch::Contains("did you mean \"camera.yaw\""));
}

TEST_CASE("A MIDI file moves the figure at its times, and sets the length of a render") {
  const TempDir folder;
  // 96 ticks to a beat of one second. CC 17 = 0 comes after one beat, and the end after two.
  constexpr auto bytes = std::to_array<unsigned char>(
      {'M',  'T',  'h',  'd', 0,    0,  0, 6,  0,    0,    0,    1,    0,
       96,   'M',  'T',  'r', 'k',  0,  0, 0,  15,   0,    0xff, 0x51, 3,
       0x0f, 0x42, 0x40, 96,  0xb0, 17, 0, 96, 0xff, 0x2f, 0});
  const std::string song = folder.write("song.mid", std::string(bytes.begin(), bytes.end()));
  const std::string rig = folder.write("rig.toml", one_bone);
  CHECK_THAT(run_animac({"params", rig, "--midi-file", song, "--time", "0.99"}).out,
             Catch::Contains("bone.arm.phi,30\n"));
  CHECK_THAT(run_animac({"params", rig, "--midi-file", song, "--time", "1.9"}).out,
             Catch::Contains("bone.arm.phi,-105\n"));

  const std::vector<float> whole = rendered({rig, "--midi-file", song});
  const std::vector<float> end = rendered({rig, "--midi-file", song, "--start", "1.05"});
  REQUIRE(whole.size() == 288000);
  CHECK(std::equal(end.begin() + 3000, end.end(), whole.end() - std::ssize(end) + 3000));
}
