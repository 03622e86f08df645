// Uses nothing of animac's but its public header.

#include <algorithm>
#include <animac/animac.hpp>
#include <array>
#include <catch2/catch.hpp>
#include <cmath>
#include <random>
#include <stdexcept>
#include <thread>

#include "support/process.hpp"

namespace {

using animac::Instrument;
using Catch::Contains;

// An upright line 0.5 long.
class Stick {
 protected:
  const animac::test::TempDir folder;
  const std::string rig = folder.write("stick.toml", "[[bone]]\nname = 'arm'\nlength = 0.5\n");
};

std::vector<float> play(Instrument& instrument, double seconds) {
  std::vector<float> out(std::lround(seconds * instrument.rate_hz()) * instrument.channels());
  instrument.process(out);
  return out;
}

// How far to the right the lit beam goes, with the channels x,y,z.
float reach(Instrument& instrument) {
  const std::vector<float> out = play(instrument, 0.05);
  float most = -1;
  for (std::size_t i = 0; i < out.size(); i += 3) {
    if (out[i + 2] > 0.1F) most = std::max(most, out[i]);
  }
  return most;
}

}  // namespace

TEST_CASE("The library gives the samples that `animac render` does", "[api]") {
  Instrument instrument(
      "boxer",
      {.rate_hz = 48000, .channels = "y,-,x,z", .settings = {"camera.yaw=30"}, .start_s = 2});
  const animac::test::ProcessResult rendered = animac::test::run_animac(
      {"render", "boxer", "--rate", "48000", "--channels", "y,-,x,z", "--set", "camera.yaw=30",
       "--start", "2", "--seconds", "0.25", "-o", "-"});
  const std::vector<float> out = play(instrument, 0.25);
  CHECK(out.size() == std::size_t{4} * 12000);
  CHECK(std::ranges::equal(std::as_bytes(std::span(out)), std::as_bytes(std::span(rendered.out))));
}

TEST_CASE("With its load spread, it gives the same samples as late as it says", "[api]") {
  Instrument plain("dancer");
  Instrument spread("dancer", {.spreads_load = true});
  const std::size_t latency = spread.latency();
  CHECK((plain.latency() == 0 && latency > 0 && latency < 4000));
  std::array<std::vector<float>, 2> takes;
  std::vector<float> block(std::size_t{3} * 100);
  for (int i = 0; i < 300; ++i) {
    Instrument& each = i % 2 == 0 ? plain : spread;
    if (i / 2 == 41) each.set("camera.roll", 30);
    if (i == 81) CHECK_THROWS_AS(each.set_rate(100), std::invalid_argument);
    each.process(block);
    takes[i % 2].insert(takes[i % 2].end(), block.begin(), block.end());
  }
  const std::span<const float> late = std::span(takes[1]).subspan(3 * latency);
  CHECK(std::ranges::equal(late, std::span(takes[0]).first(late.size())));

  spread.set_rate(48000);
  CHECK((spread.latency() < latency && reach(spread) > 0));
}

TEST_CASE_METHOD(Stick, "Artwork that the decoder reads is as the program reads it", "[api]") {
  folder.write("ring.svg", "<svg xmlns='http://www.w3.org/2000/svg'><circle r='9'/></svg>");
  const std::string model =
      folder.write("flat.ply",
                   "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                   "property float z\nelement face 1\nproperty list uchar int vertex_indices\n"
                   "end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
  const std::string file = folder.write("art.toml",
                                        "[[bone]]\nname = 'a'\nlength = 0.5\nart = 'ring.svg'\n"
                                        "[[bone]]\nname = 'b'\nlength = 0.3\nart = 'flat.ply'\n");
  Instrument instrument(file);
  const std::vector<float> out = play(instrument, 0.05);
  const std::string rendered =
      animac::test::run_animac({"render", file, "--seconds", "0.05", "-o", "-"}).out;
  CHECK(std::ranges::equal(std::as_bytes(std::span(out)), std::as_bytes(std::span(rendered))));

  folder.write("flat.ply", "ply\nformat ascii 1.0\n");
  CHECK_THROWS_WITH(Instrument(file), Contains(model));
}

TEST_CASE_METHOD(Stick, "A parameter that is set by its path moves the beam until released",
                 "[api]") {
  Instrument instrument(rig);
  CHECK(std::ranges::count(instrument.paths(), "bone.arm.phi") == 1);
  CHECK(instrument.get("bone.arm.length") == 0.5);

  CHECK(instrument.set("bone.*.phi", 450));
  CHECK(instrument.set("beam.hide", "none"));
  CHECK(reach(instrument) == Approx(0.5).margin(0.02));
  CHECK(instrument.get("bone.#1.phi") == 90);
  CHECK(instrument.get("beam.hide") == 2);

  CHECK(instrument.release("bone.arm.*"));
  play(instrument, 1.5);
  CHECK(reach(instrument) == Approx(0).margin(0.02));
}

TEST_CASE_METHOD(Stick, "MIDI plays the default map, or the maps that are given", "[api]") {
  Instrument plain(rig);
  CHECK(plain.send_midi(0xb0, 17, 127));
  play(plain, 0.5);
  CHECK(reach(plain) == Approx(0.5 * std::sqrt(0.5)).margin(0.02));  // at 135 degrees

  const std::string map = folder.write("map.toml", R"(
      control = [{cc = 1, target = "navel.x", range = [0, 0.25]},
                 {cc = 2, target = "bone.tail.r"}])");
  Instrument mapped(rig, {.maps = {map}});
  CHECK_THAT(mapped.warnings().at(0), Contains("map.toml:3:") && Contains("tail"));
  CHECK(mapped.send_midi(0xb5, 1, 127));
  play(mapped, 0.5);
  CHECK(reach(mapped) == Approx(0.25).margin(0.02));
}

TEST_CASE_METHOD(Stick, "Errors are standard exceptions that say what to do", "[api]") {
  const std::string bad = folder.write("bad.toml", "[[bone]]\nname = 'arm'\nlenght = 1\n");
  CHECK_THROWS_AS(Instrument(bad), std::runtime_error);
  CHECK_THROWS_WITH(Instrument(bad), Contains("bad.toml:3:1") && Contains("length"));
  CHECK_THROWS_AS(Instrument(rig, {.scope = folder / "none.toml"}), std::runtime_error);
  CHECK_THROWS_AS(Instrument(rig, {.rate_hz = 0}), std::invalid_argument);
  CHECK_THROWS_AS(Instrument(rig, {.channels = "x,q"}), std::invalid_argument);

  Instrument instrument(rig);
  CHECK_THROWS_AS(instrument.set("bone.amr.phi", 0), std::invalid_argument);
  CHECK_THROWS_WITH(instrument.set("bone.amr.phi", 0), Contains("bone.arm.phi"));
  CHECK_THROWS_AS(instrument.set("bone.arm.phi", std::nan("")), std::invalid_argument);
  CHECK_THROWS_AS(instrument.get("navel.*"), std::invalid_argument);
  CHECK_THROWS_WITH(instrument.set("beam.*", "none"), Contains("beam.scan") && Contains("spin"));
  play(instrument, 0.01);
  CHECK(instrument.get("beam.hide") == 0);  // though the word was valid for this one
}

TEST_CASE_METHOD(Stick, "A flood is refused, and the next frame makes room again", "[api]") {
  Instrument instrument(rig);
  int taken = 0;
  while (taken < 1000000 && instrument.send_midi(0xb0, 16, 0)) ++taken;
  CHECK(taken == 16384);
  play(instrument, 0.001);
  CHECK(instrument.send_midi(0xb0, 16, 0));
}

TEST_CASE_METHOD(Stick, "One call can set every parameter of the largest rig", "[api]") {
  std::string bones;
  for (int i = 0; i < 4096; ++i) bones += "[[bone]]\nlength=0\nname='" + std::to_string(i) + "'\n";
  Instrument instrument(folder.write("large.toml", bones));
  CHECK(instrument.set("bone.*.*", 1));
  play(instrument, 0.001);
  CHECK(instrument.get("bone.4095.joint") == 1);
}

TEST_CASE_METHOD(Stick, "Samples past the last whole set of channels are zero", "[api]") {
  Instrument instrument(rig);
  std::vector<float> out(8, 99);
  instrument.process({});
  instrument.process(out);
  CHECK(std::ranges::count(out, 99) == 0);
  CHECK(std::pair(out[6], out[7]) == std::pair(0.0F, 0.0F));
}

TEST_CASE_METHOD(Stick, "Audio, MIDI and control may each have a thread", "[api]") {
  Instrument loaded(rig);
  Instrument instrument = std::move(loaded);
  std::thread audio([&] {
    while (!instrument.is_dark()) play(instrument, 0.001);
  });
  std::thread midi([&] {
    for (std::uint8_t position = 0; position < 128; ++position) {
      instrument.send_midi(0xb0, 17, position);
    }
  });
  for (int yaw = 0; yaw <= 1000; ++yaw) instrument.set("camera.yaw", yaw);
  CHECK(animac::test::eventually([&] {
    return instrument.get("camera.yaw") == 1000 && instrument.get("bone.arm.phi") == 135;
  }));
  instrument.fade_out();
  midi.join();
  audio.join();
  CHECK(reach(instrument) == -1);
}

TEST_CASE("A restored instrument gives the samples that the saved one goes on to", "[api]") {
  const std::string rig =
      GENERATE("dancer", "ball", "flock", "runner", "robot", "face", "serpent", "hiker");
  CAPTURE(rig);
  const animac::InstrumentOptions options{.rate_hz = 48000, .channels = "x,y"};
  Instrument saved(rig, options), restored(rig, options);
  saved.set("clock.refresh", 50);
  play(saved, 0.5);
  saved.send_midi(0xb0, 17, 90);  // which is still gliding when the state is saved
  play(saved, 0.02);
  play(restored, 0.125);
  const std::string state = saved.save();
  const std::vector<float> expected = play(saved, 0.5);

  restored.restore(state);
  const std::vector<float> out = play(restored, 0.6);
  // It finishes the frame that it was drawing.
  CHECK_FALSE(std::ranges::search(out, std::span(expected).subspan(100)).empty());
}

TEST_CASE("A state with any of its numbers damaged is refused, or plays within bounds", "[api]") {
  const std::string rig = GENERATE("ball", "flock", "runner", "hiker");
  Instrument instrument(rig, {.rate_hz = 48000});
  instrument.send_midi(0xb0, 17, 90);
  play(instrument, 0.1);
  const std::string state = instrument.save();
  CHECK_THROWS_AS(instrument.restore(state.substr(0, state.find("[timeline]"))),
                  std::runtime_error);

  const std::array numbers{"0", "-1", "1e-300", "7", "1e15", "-1e15", "1e300"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    std::string damaged = state;
    for (std::size_t at = 0; (at = damaged.find_first_of("[,", at + 1)) != std::string::npos;) {
      if (damaged[at - 1] == '\n' || random() % 8 != 0) continue;
      const std::size_t end = damaged.find_first_of(",]", at + 1);
      damaged.replace(at + 1, end - at - 1, numbers[random() % numbers.size()]);
    }
    instrument.restore(damaged);
    const std::vector<float> out = play(instrument, 0.1);
    REQUIRE(std::ranges::all_of(out, [](float sample) { return std::abs(sample) <= 1; }));
  }
}

TEST_CASE_METHOD(Stick, "A block's input reaches followers, even in place", "[api]") {
  const std::string follower = folder.write("follower.toml", R"(
      bone = [{name = "arm", length = 0.5}]
      follower = [{target = "navel.x", depth = 0.25, input = 1}])");
  const auto moved_by = [&](float level, std::size_t block) {
    Instrument instrument(follower, {.rate_hz = 48000, .inputs = 1});
    for (std::size_t at = 0; at < 24000; at += block) {
      std::vector<float> buffer(block);
      for (std::size_t i = 0; i < block; ++i) buffer[i] = (at + i) % 48 < 24 ? level : -level;
      const std::array<const float*, 1> in{buffer.data()};
      const std::array out{buffer.data()};
      instrument.process_block({.in = in, .out = out, .samples = block});
    }
    return instrument.get("navel.x");
  };
  CHECK(moved_by(0, 480) == 0);
  CHECK(moved_by(1, 480) == Approx(0.25).margin(0.01));
  CHECK(moved_by(0.3F, 480) == moved_by(0.3F, 75));
}

TEST_CASE_METHOD(Stick, "A block's events set values, and outlast a change of rate", "[api]") {
  Instrument instrument(rig);
  const std::vector<std::string> paths = instrument.paths();
  const std::size_t phi = std::ranges::find(paths, "bone.arm.phi") - paths.begin();
  const auto events = std::to_array<Instrument::Event>(
      {{10, Instrument::Set{phi, 90}}, {20, Instrument::Set{paths.size(), 0}}});
  CHECK_FALSE(instrument.process_block({.samples = 8000, .events = events}));

  CHECK_THROWS_AS(instrument.set_rate(0), std::invalid_argument);
  instrument.set_rate(48000);
  CHECK(instrument.rate_hz() == 48000);
  CHECK(reach(instrument) == Approx(0.5).margin(0.02));
}
