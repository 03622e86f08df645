#include <catch2/catch.hpp>
#include <numbers>

#include "core/base/maths.hpp"
#include "core/beam/beam_fixture.hpp"

namespace animac::test {
namespace {

constexpr double back = 1;  // beam.hide
constexpr double none = 2;
constexpr double spin = 1;  // beam.scan

// Upright cylinders, each from the navel, 0.8 long and centred on the screen's middle line.
Rig posts(std::size_t count, const Settings& settings) {
  std::vector<Bone> bones(count);
  for (std::size_t i = 0; i < count; ++i) bones[i].name = "abc"[i];
  return with(with(Rig(bones), {{"navel.y", -0.4}, {"bone.*.length", 0.8}, {"bone.*.r", 0.2}}),
              settings);
}

// The farthest that any point of a box on the screen lies from a lit spot.
float widest_hole(const Trace& trace, float left, float right, float bottom, float top) {
  float widest = 0;
  for (int i = 0; i < 100; ++i) {
    const int row = i / 10;
    const float x = mix(left, right, static_cast<float>(i % 10) / 9);
    const float y = mix(bottom, top, static_cast<float>(row) / 9);
    float nearest = 9;
    for (const BeamPoint& spot : trace) {
      const float squared = (spot.x - x) * (spot.x - x) + (spot.y - y) * (spot.y - y);
      if (spot.light > 0.1F) nearest = std::min(nearest, squared);
    }
    widest = std::max(widest, std::sqrt(nearest));
  }
  return widest;
}

// How often the beam goes round the upright axis.
double turns(const Trace& trace) {
  double sum = 0;
  for (std::size_t i = 1; i < trace.size(); ++i) {
    const BeamPoint& a = trace[i - 1];
    const BeamPoint& b = trace[i];
    sum += std::atan2(a.x * b.depth - a.depth * b.x, a.x * b.x + a.depth * b.depth);
  }
  return sum / (2 * std::numbers::pi);
}

}  // namespace

TEST_CASE("A bone's far side is dark, unless nothing is hidden", "[beam]") {
  const auto far_share = [](const Settings& settings) {
    const Trace trace = BeamFixture(posts(1, settings)).trace();
    return light(trace, [](const BeamPoint& spot) { return spot.depth < -0.05F; }) / light(trace);
  };
  CHECK(far_share({{"beam.hide", back}}) < 1e-4);
  CHECK(far_share({{"beam.hide", back}, {"beam.scan", spin}}) < 0.01);
  CHECK(far_share({{"beam.hide", none}}) > 0.3);
}

TEST_CASE("Scanning the near side gives far more light than spinning", "[beam]") {
  CHECK(light(BeamFixture(posts(1, {})).trace()) > 0.97);
  CHECK(light(BeamFixture(posts(1, {{"beam.scan", spin}})).trace()) < 0.5);
}

TEST_CASE("What is behind another part is dark, and its time goes to what shows", "[beam]") {
  const Settings one_behind{{"bone.b.x", 0.2}, {"bone.b.z", -0.6}};
  const auto covered = [](const BeamPoint& s) { return s.depth < -0.3F && s.x < 0.19F; };
  for (const bool can_blank : {true, false}) {
    CAPTURE(can_blank);
    const Trace trace = BeamFixture(posts(2, one_behind), 192000, can_blank).trace();
    CHECK(light(trace, covered) < 1e-3);
    CHECK(light(trace) > 0.95);
    CHECK(widest_hole(trace, -0.18F, 0.38F, -0.38F, 0.38F) < 0.02F);
    // It shows half as much as the one in front.
    CHECK(light(trace, [](const BeamPoint& s) { return s.depth < -0.3F; }) ==
          Approx(1.0 / 3).margin(0.03));
  }
  CHECK(light(BeamFixture(with(posts(2, one_behind), {{"beam.hide", back}})).trace(), covered) >
        0.2);
}

TEST_CASE("A dark bone still hides, and a skinless one is hidden", "[beam]") {
  const Trace trace = BeamFixture(posts(2, {{"bone.a.brightness", 0},
                                            {"bone.b.r", 0},
                                            {"bone.b.phi", 90},
                                            {"bone.b.x", -0.4},
                                            {"bone.b.y", 0.4},
                                            {"bone.b.z", -0.5}}))
                          .trace();
  CHECK(light(trace, [](const BeamPoint& s) { return std::abs(s.x) < 0.195F; }) < 1e-3);
  CHECK(widest_hole(trace, -0.39F, -0.21F, 0, 0) < 0.003F);
  CHECK(widest_hole(trace, 0.21F, 0.39F, 0, 0) < 0.003F);
}

TEST_CASE("Light is shared by area on the screen, and scaled by brightness", "[beam]") {
  const Settings apart{{"bone.a.x", -0.5}, {"bone.b.x", 0.5}, {"bone.b.r", 0.1}};
  const auto ratio = [&](const Settings& more, bool can_blank = true) {
    const Trace trace = BeamFixture(with(posts(2, apart), more), 192000, can_blank).trace();
    return light(trace, [](const BeamPoint& s) { return s.x > 0; }) /
           light(trace, [](const BeamPoint& s) { return s.x < 0; });
  };
  CHECK(ratio({}) == Approx(0.5).epsilon(0.05));
  CHECK(ratio({{"bone.b.length", 0.4}}) == Approx(0.25).epsilon(0.05));
  CHECK(ratio({{"bone.b.brightness", 0.5}}) == Approx(0.25).epsilon(0.05));
  CHECK(ratio({{"bone.b.brightness", 0.5}}, false) == Approx(0.25).epsilon(0.05));
}

TEST_CASE("A bone seen end-on shows its whole cap, in whole turns", "[beam]") {
  for (const double pitch : {90, -90}) {
    CAPTURE(pitch);
    Trace trace = BeamFixture(posts(1, {{"camera.pitch", pitch}})).trace();
    CHECK(widest_hole(trace, -0.14F, 0.14F, -0.14F, 0.14F) < 0.012F);
    CHECK(light(trace, [](const BeamPoint& s) { return s.depth < 0.39F; }) < 1e-3);
    for (BeamPoint& spot : trace) spot.depth = spot.y;
    CHECK(std::abs(turns(trace)) > 15);
  }
}

TEST_CASE("Fixed turns spin the skin that often in a frame", "[beam]") {
  for (const double count : {64, 512}) {
    const Trace trace =
        BeamFixture(posts(1, {{"clock.refresh", 24}, {"clock.turns", count}})).trace();
    const auto quarter =
        std::ssize(trace) / 4;  // the middle half of the frame is clear of the caps
    CHECK(turns({trace.begin() + quarter, trace.end() - quarter}) ==
          Approx(count / 2).margin(0.05));
  }
}

TEST_CASE("Twist turns a spinning skin's lines about the bone", "[beam]") {
  BeamFixture plain(posts(1, {{"clock.turns", 32}}));
  BeamFixture twisted(with(plain.rig, {{"bone.a.twist", 90}}));
  const Samples& before = plain.samples(plain.rig.rest());
  const Samples& after = twisted.samples(twisted.rig.rest());
  for (std::size_t i = 100; i < 3900; i += 97) {
    CHECK(after.depth[i] == Approx(before.x[i]).margin(1e-3));
    CHECK(after.x[i] == Approx(-before.depth[i]).margin(1e-3));
  }
}

TEST_CASE("The written route keeps the file's order, and can show its flyback", "[beam]") {
  const Rig rig =
      posts(3, {{"bone.*.r", 0}, {"bone.a.x", 0.5}, {"bone.b.x", -0.5}, {"beam.route", 1}});
  const Trace trace = BeamFixture(rig).trace();
  for (const auto& [third, x] : {std::pair{0U, 0.5}, {1U, -0.5}, {2U, 0.0}}) {
    const BeamPoint& early = trace[trace.size() * (4 * third + 1) / 12];
    const BeamPoint& late = trace[trace.size() * (4 * third + 3) / 12];
    CHECK(early.x == Approx(x).margin(1e-3));
    CHECK(early.y == Approx(-0.2).margin(0.01));
    CHECK(late.y == Approx(0.2).margin(0.01));
  }

  const auto between = [](const BeamPoint& s) { return std::abs(std::abs(s.x) - 0.25F) < 0.2F; };
  const double shown = light(BeamFixture(with(rig, {{"beam.flyback", 1}})).trace(), between);
  CHECK(shown > 1e-3);
  CHECK(light(trace, between) < shown / 50);
}

TEST_CASE("With no Z, parts that do not touch are joined by the shortest jump", "[beam]") {
  // The right one stands higher, so only their corners are near: (-0.2, 0.4) and (0.2, 0.5).
  const Rig rig =
      posts(2, {{"bone.a.x", -0.4}, {"bone.b.x", 0.4}, {"bone.b.y", 0.9}, {"bone.b.length", 0.4}});
  const Trace trace = BeamFixture(rig, 192000, false).trace();
  const auto in_gap = [](const BeamPoint& s) { return std::abs(s.x) < 0.17F; };
  CHECK(light(trace, in_gap) > 0);
  CHECK(light(trace, in_gap) * 4000 < 4);  // samples, there and back
  CHECK(light(trace,
              [&](const BeamPoint& s) { return in_gap(s) && std::abs(s.y - 0.45F) > 0.09F; }) == 0);
}

TEST_CASE("Where rings are sparse, a thin limb has an unbroken outline", "[beam]") {
  const Rig rig = posts(3, {{"bone.*.length", 1.5},
                            {"navel.y", -0.75},
                            {"bone.a.x", -0.5},
                            {"bone.b.x", 0.5},
                            {"bone.c.r", 0.03}});
  for (const bool can_blank : {true, false}) {
    CAPTURE(can_blank);
    const Trace trace = BeamFixture(rig, 48000, can_blank).trace();
    const auto between_lines = [](const BeamPoint& s) {
      return std::abs(std::abs(s.x) - 0.015F) < 0.01F && std::abs(s.y) < 0.6F;
    };
    CHECK(light(trace, between_lines) < 1e-3);
    for (const float edge : {-0.03F, 0.03F})
      CHECK(widest_hole(trace, edge, edge, -0.7F, 0.7F) < 0.008F);
  }
}

TEST_CASE("A thin limb's outline is lit as skin is", "[beam]") {
  const Rig rig = posts(3, {{"bone.*.length", 1.5},
                            {"navel.y", -0.75},
                            {"bone.a.x", -0.5},
                            {"bone.b.x", 0.5},
                            {"bone.c.r", 0.03},
                            {"shade.light", 1},
                            {"shade.theta", 0},
                            {"shade.phi", 90}});
  for (const bool can_blank : {true, false}) {
    CAPTURE(can_blank);
    const Trace trace = BeamFixture(rig, 48000, can_blank).trace();
    const auto on_edge = [&](float x) {
      return light(trace, [x](const BeamPoint& s) { return std::abs(s.x - x) < 0.012F; });
    };
    CHECK(on_edge(0.03F) > 2 * on_edge(-0.03F));
  }
}

TEST_CASE("Interlace draws the odd frame between the lines of the even one", "[beam]") {
  const auto heights = [](const Trace& trace) {  // at which it crosses the middle, going up
    std::vector<float> found;
    for (std::size_t i = 1; i < trace.size(); ++i) {
      if (trace[i].x * trace[i - 1].x < 0 && std::abs(trace[i].y) < 0.3F && trace[i].light > 0.5F)
        found.push_back(trace[i].y);
    }
    return found;
  };
  BeamFixture fixture(posts(1, {{"clock.turns", 20}, {"beam.scan", 2}, {"clock.interlace", 1}}));
  const std::vector<float> even = heights(fixture.trace());
  const std::vector<float> odd = heights(fixture.trace(fixture.rig.rest(), {.odd = true}));
  REQUIRE(even.size() > 10);
  const float spacing = even[1] - even[0];
  for (const float height : odd) {
    CHECK(std::abs(std::remainder(height - even[0], spacing)) == Approx(spacing / 2).epsilon(0.1));
  }
}

TEST_CASE("With too many bones the picture coarsens, but every bone is there", "[beam]") {
  const auto side = GENERATE(std::size_t{4}, std::size_t{8}, std::size_t{16});
  CAPTURE(side);
  const auto cell = 1.6F / static_cast<float>(side);
  const auto middle = [&](std::size_t i) { return -0.8F + cell * (static_cast<float>(i) + 0.5F); };
  std::vector<Bone> bones(side * side);
  for (std::size_t i = 0; i < bones.size(); ++i) bones[i].name = "b" + std::to_string(i);
  Rig rig = with(Rig(bones), {{"bone.*.length", 0.7 * cell}, {"bone.*.r", 0.2 * cell}});
  for (std::size_t i = 0; i < bones.size(); ++i) {
    rig.set_rest(param_id("bone.*.x", i), middle(i % side));
    rig.set_rest(param_id("bone.*.y", i), middle(i / side) - 0.35 * cell);
  }

  std::vector<double> lights(bones.size());
  for (const BeamPoint& spot : BeamFixture(rig, 96000).trace()) {
    const auto index = [&](float at) {
      return std::min(static_cast<std::size_t>(std::max(at + 0.8F, 0.0F) / cell), side - 1);
    };
    lights[index(spot.y) * side + index(spot.x)] += spot.light;
  }
  CHECK(std::ranges::min(lights) > std::ranges::max(lights) / 3);
}

TEST_CASE("The shipped figures stay on the screen all through their dance", "[beam]") {
  const std::string name = GENERATE("boxer", "dancer", "original", "stick", "vase", "walker");
  CAPTURE(name);
  const Program program = shipped(name);
  BeamFixture fixture(program.rig, 48000);
  float farthest = 0;
  for (int i = 0; i < 400; ++i) {
    const Samples& samples = fixture.samples(frame_at(program, 0.613 * i).values);
    for (std::size_t k = 0; k < 1000; ++k) {
      farthest = std::max({farthest, std::abs(samples.x[k]), std::abs(samples.y[k])});
    }
  }
  CHECK(farthest > 0.7F);
  CHECK(farthest < 0.98F);
}

}  // namespace animac::test
