#include <catch2/catch.hpp>

#include "core/beam/beam_fixture.hpp"

namespace animac::test {
namespace {

struct Flicker {
  double picture = 0;  // the greatest Glow::distance between two frames
  double light = 0;    // the greatest relative change in the whole picture's light
};

Flicker measure_flicker(BeamFixture& fixture, const std::function<Values(int frame)>& values_at) {
  constexpr int frames = 60;
  Flicker flicker;
  Trace before = fixture.trace(values_at(0));
  for (int frame = 1; frame <= frames; ++frame) {
    Trace now = fixture.trace(values_at(frame));
    flicker.picture = std::max(flicker.picture, Glow(now).distance(Glow(before)));
    flicker.light = std::max(flicker.light, std::abs(light(now) / light(before) - 1));
    before = std::move(now);
  }
  return flicker;
}

// Each step is about a thousandth of the screen.
struct Move {
  const char* path;
  float from, step;
};

}  // namespace

TEST_CASE("A slowly moving figure neither shimmers nor pops", "[beam][slow]") {
  const auto [rate_hz, can_blank, most] = GENERATE(table<double, bool, double>(
      {{192000, true, 0.02}, {192000, false, 0.025}, {48000, true, 0.03}, {48000, false, 0.04}}));
  CAPTURE(rate_hz, can_blank);

  BeamFixture boxer(shipped("boxer").rig, rate_hz, can_blank);
  for (const Move& move :
       {Move{"camera.yaw", 25, 0.1F}, Move{"bone.forearm_r.phi", 60, 0.2F},
        Move{"bone.torso.r", 0.12F, 0.0002F}, Move{"bone.shin_l.length", 0.3F, 0.0005F}}) {
    CAPTURE(move.path);
    const ParamId id = boxer.rig.params().match(move.path).at(0);
    const Flicker flicker = measure_flicker(boxer, [&](int frame) {
      Values values = boxer.rig.rest();
      values[id] = move.from + move.step * static_cast<float>(frame);
      return values;
    });
    CHECK(flicker.picture < most);
    CHECK(flicker.light < 0.02);
  }

  // The dance, two hundred times slower.
  const Program program = shipped("dancer");
  const Values from = frame_at(program, 2).values;
  const Values to = frame_at(program, 2.03).values;
  BeamFixture dancer(program.rig, rate_hz, can_blank);
  const Flicker flicker = measure_flicker(dancer, [&](int frame) {
    Values values = from;
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] += (to[i] - from[i]) * static_cast<float>(frame) / 200;
    return values;
  });
  CHECK(flicker.picture < most);
  CHECK(flicker.light < 0.02);
}

TEST_CASE("The flicker measure detects lines that jump, and a limb that blinks", "[beam]") {
  BeamFixture fixture(with(shipped("boxer").rig, {{"clock.interlace", 1}}), 48000);
  const Glow plain(fixture.trace());
  CHECK(plain.distance(Glow(fixture.trace(fixture.rig.rest(), {.odd = true}))) > 0.1);
  CHECK(plain.distance(Glow(
            fixture.trace(with(fixture.rig, {{"bone.forearm_l.brightness", 0}}).rest()))) > 0.05);
}

TEST_CASE("The picture does not depend on where the frame falls between samples", "[beam]") {
  for (const double scan : {0, 1}) {
    CAPTURE(scan);
    BeamFixture fixture(with(shipped("boxer").rig, {{"beam.scan", scan}}));
    const Glow on_sample(fixture.trace());
    for (const float late : {0.25F, 0.5F, 0.75F}) {
      CHECK(on_sample.distance(Glow(fixture.trace(fixture.rig.rest(), {.first_sample = late}))) <
            0.015);
    }
  }
}

TEST_CASE("With no Z at 48 kHz, corners do not tremble with the samples' phase", "[beam]") {
  BeamFixture fixture(shipped("boxer").rig, 48000, false);
  const Glow on_sample(fixture.trace());
  CHECK(on_sample.distance(Glow(fixture.trace(fixture.rig.rest(), {.first_sample = 0.5F}))) < 0.02);
}

TEST_CASE("An edge follows the limb that makes it, smoothly and not from sample to sample",
          "[beam]") {
  // A dark post slides across a lit one, by a fortieth of the distance between two samples.
  BeamFixture fixture(with(Rig({{"lit"}, {"dark"}}), {{"bone.*.length", 0.8},
                                                      {"bone.*.r", 0.2},
                                                      {"bone.dark.z", 0.5},
                                                      {"bone.dark.brightness", 0}}));
  for (int step = 0; step < 40; ++step) {
    Values values = fixture.rig.rest();
    const float edge = 0.0003F * static_cast<float>(step);
    values[param_id("bone.*.x", 1)] = edge + 0.2F;
    float farthest = -1;
    for (const BeamPoint& spot : fixture.trace(values)) {
      if (spot.light > 0.5F && std::abs(spot.y - 0.4F) < 0.3F)
        farthest = std::max(farthest, spot.x);
    }
    CHECK(farthest == Approx(edge).margin(6e-4));
  }
}

TEST_CASE("With no Z, a frame begins half way along a bone, however much of its end is hidden",
          "[beam]") {
  std::vector<Bone> bones(2);
  bones[0].name = "post";
  bones[1].name = "shutter";
  bones[0].parent = bones[1].parent = navel;
  BeamFixture fixture(with(Rig(bones), {{"bone.*.length", 0.8},
                                        {"bone.post.r", 0.1},
                                        {"bone.post.y", -0.4},
                                        {"bone.shutter.r", 0.15},
                                        {"bone.shutter.z", 0.4},
                                        {"bone.shutter.brightness", 0}}),
                      48000, false);
  const auto start_at = [&](float shutter_y) {
    Values values = fixture.rig.rest();
    values[param_id("bone.*.y", 1)] = shutter_y;
    const Samples& samples = fixture.samples(values);
    return std::pair(samples.x[0], samples.y[0]);
  };
  const auto [x, y] = start_at(0.5F);
  CHECK(std::abs(y) < 0.06F);
  for (const float shutter_y : {0.35F, 0.3F, 0.25F, 0.2F, 0.15F}) {
    const auto [next_x, next_y] = start_at(shutter_y);
    CHECK(std::hypot(next_x - x, next_y - y) < 0.002F);
  }
}

TEST_CASE("A frame depends on its own values alone", "[beam]") {
  const Program program = shipped("dancer");
  for (const bool can_blank : {true, false}) {
    BeamFixture fresh(program.rig, 48000, can_blank);
    BeamFixture used(program.rig, 48000, can_blank);
    used.samples(with(program.rig, {{"beam.hide", 2}, {"camera.zoom", 3}}).rest());
    used.samples(frame_at(program, 5).values);
    const Samples& first = fresh.samples(program.rig.rest());
    const Samples& again = used.samples(program.rig.rest());
    for (const auto signal : {&Samples::x, &Samples::y, &Samples::z, &Samples::depth}) {
      CHECK(std::equal((first.*signal).begin(), (first.*signal).begin() + 1000,
                       (again.*signal).begin()));
    }
  }
}

}  // namespace animac::test
