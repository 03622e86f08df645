// Uses nothing of animac's but its public header.

#include <algorithm>
#include <animac/animac.hpp>
#include <catch2/catch.hpp>
#include <cmath>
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

TEST_CASE_METHOD(Stick, "A value that is set by its path moves the beam until released", "[api]") {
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

TEST_CASE_METHOD(Stick, "Faults come as standard exceptions that say what to do", "[api]") {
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

TEST_CASE_METHOD(Stick, "One call can set every value of the largest rig", "[api]") {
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
