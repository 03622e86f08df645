#include <catch2/catch.hpp>

#include "core/beam/beam_fixture.hpp"

namespace animac::test {
namespace {

struct Unrest {
  double picture = 0;  // the greatest Glow::distance between two frames
  double light = 0;    // the greatest change in the whole picture's light, as a share
};

Unrest watch(Easel& easel, const std::function<Values(int frame)>& values_at) {
  constexpr int frames = 60;
  Unrest unrest;
  Trace before = easel.trace(values_at(0));
  for (int frame = 1; frame <= frames; ++frame) {
    Trace now = easel.trace(values_at(frame));
    unrest.picture = std::max(unrest.picture, Glow(now).distance(Glow(before)));
    unrest.light = std::max(unrest.light, std::abs(light(now) / light(before) - 1));
    before = std::move(now);
  }
  return unrest;
}

// Each step is about a thousandth of the screen.
struct Move {
  const char* path;
  float from, step;
};

}  // namespace

TEST_CASE("A slowly moving figure neither shimmers nor pops", "[beam]") {
  const auto [rate_hz, can_blank, most] = GENERATE(table<double, bool, double>(
      {{192000, true, 0.02}, {192000, false, 0.025}, {48000, true, 0.03}, {48000, false, 0.04}}));
  CAPTURE(rate_hz, can_blank);

  Easel boxer(shipped("boxer").rig, rate_hz, can_blank);
  for (const Move& move :
       {Move{"camera.yaw", 25, 0.1F}, Move{"bone.forearm_r.phi", 60, 0.2F},
        Move{"bone.torso.r", 0.12F, 0.0002F}, Move{"bone.shin_l.length", 0.3F, 0.0005F}}) {
    CAPTURE(move.path);
    const ParamId id = boxer.rig.params().match(move.path).at(0);
    const Unrest unrest = watch(boxer, [&](int frame) {
      Values values = boxer.rig.rest();
      values[id] = move.from + move.step * static_cast<float>(frame);
      return values;
    });
    CHECK(unrest.picture < most);
    CHECK(unrest.light < 0.02);
  }

  // The dance, two hundred times slower.
  const Act act = shipped("dancer");
  const Values from = frame_at(act, 2).values;
  const Values to = frame_at(act, 2.03).values;
  Easel dancer(act.rig, rate_hz, can_blank);
  const Unrest unrest = watch(dancer, [&](int frame) {
    Values values = from;
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] += (to[i] - from[i]) * static_cast<float>(frame) / 200;
    return values;
  });
  CHECK(unrest.picture < most);
  CHECK(unrest.light < 0.02);
}

TEST_CASE("The measure of unrest sees lines that jump, and a limb that blinks", "[beam]") {
  Easel easel(with(shipped("boxer").rig, {{"clock.interlace", 1}}), 48000);
  const Glow plain(easel.trace());
  CHECK(plain.distance(Glow(easel.trace(easel.rig.rest(), {.odd = true}))) > 0.1);
  CHECK(plain.distance(
            Glow(easel.trace(with(easel.rig, {{"bone.forearm_l.brightness", 0}}).rest()))) > 0.05);
}

TEST_CASE("The picture does not depend on where the frame falls between samples", "[beam]") {
  for (const double scan : {0, 1}) {
    CAPTURE(scan);
    Easel easel(with(shipped("boxer").rig, {{"beam.scan", scan}}));
    const Glow on_sample(easel.trace());
    for (const float late : {0.25F, 0.5F, 0.75F}) {
      CHECK(on_sample.distance(Glow(easel.trace(easel.rig.rest(), {.first_sample = late}))) <
            0.015);
    }
  }
}

TEST_CASE("An edge follows the limb that makes it, smoothly and not from sample to sample",
          "[beam]") {
  // A dark post slides across a lit one, by a fortieth of the distance between two samples.
  Easel easel(with(Rig({{"lit"}, {"dark"}}), {{"bone.*.length", 0.8},
                                              {"bone.*.r", 0.2},
                                              {"bone.dark.z", 0.5},
                                              {"bone.dark.brightness", 0}}));
  for (int step = 0; step < 40; ++step) {
    Values values = easel.rig.rest();
    const float edge = 0.0003F * static_cast<float>(step);
    values[param_id("bone.*.x", 1)] = edge + 0.2F;
    float farthest = -1;
    for (const Spot& spot : easel.trace(values)) {
      if (spot.light > 0.5F && std::abs(spot.y - 0.4F) < 0.3F)
        farthest = std::max(farthest, spot.x);
    }
    CHECK(farthest == Approx(edge).margin(6e-4));
  }
}

TEST_CASE("A frame depends on its own values alone", "[beam]") {
  const Act act = shipped("dancer");
  for (const bool can_blank : {true, false}) {
    Easel fresh(act.rig, 48000, can_blank);
    Easel used(act.rig, 48000, can_blank);
    used.samples(with(act.rig, {{"beam.hide", 2}, {"camera.zoom", 3}}).rest());
    used.samples(frame_at(act, 5).values);
    const Samples& first = fresh.samples(act.rig.rest());
    const Samples& again = used.samples(act.rig.rest());
    for (const auto signal : {&Samples::x, &Samples::y, &Samples::z, &Samples::depth}) {
      CHECK(std::equal((first.*signal).begin(), (first.*signal).begin() + 1000,
                       (again.*signal).begin()));
    }
  }
}

}  // namespace animac::test
