#include <catch2/catch.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <random>

#include "core/base/maths.hpp"
#include "core/beam/beam_fixture.hpp"
#include "core/rig/pose.hpp"

namespace animac::test {
namespace {

using Places = std::vector<glm::vec2>;

Places scattered(std::size_t count) {
  std::mt19937 random(static_cast<unsigned>(count));
  const auto next = [&] { return static_cast<float>(random() % 1601) / 1000 - 0.8F; };
  Places places(count);
  for (glm::vec2& place : places) place = {next(), next()};
  return places;
}

// Written from side to side, which is the longest way round.
Places two_columns() {
  Places places;
  for (int row = 0; row < 10; ++row) {
    for (const float x : {0.8F, -0.8F})
      places.emplace_back(x, 0.16F * static_cast<float>(row) - 0.8F);
  }
  return places;
}

Values moved(Values values, const Places& places) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    values[param_id("bone.*.x", i)] = places[i].x;
    values[param_id("bone.*.y", i)] = places[i].y;
  }
  return values;
}

// An upright line at each place.
Rig dashes(const Places& places, double length) {
  std::vector<Bone> bones(places.size());
  for (std::size_t i = 0; i < bones.size(); ++i) bones[i].name = "b" + std::to_string(i);
  Rig rig = with(Rig(bones), {{"bone.*.length", length}, {"bone.*.r", 0}});
  for (std::size_t i = 0; i < places.size(); ++i) {
    rig.set_rest(param_id("bone.*.x", i), places[i].x);
    rig.set_rest(param_id("bone.*.y", i), places[i].y);
  }
  return rig;
}

Places path_of(const Samples& samples, std::size_t count) {
  Places path(count);
  for (std::size_t i = 0; i < count; ++i) path[i] = {samples.x[i], samples.y[i]};
  return path;
}

float length_round(const Places& path) {
  float sum = glm::distance(path.back(), path.front());
  for (std::size_t i = 1; i < path.size(); ++i) sum += glm::distance(path[i - 1], path[i]);
  return sum;
}

std::size_t nearest(const Places& places, const glm::vec2& to) {
  const auto gap = [&](const glm::vec2& place) { return glm::dot(place - to, place - to); };
  return static_cast<std::size_t>(std::ranges::min_element(places, {}, gap) - places.begin());
}

}  // namespace

TEST_CASE("Separate parts are visited by a short route, which holds as they sway", "[beam]") {
  const bool can_blank = GENERATE(true, false);
  CAPTURE(can_blank);
  BeamFixture fixture(dashes(two_columns(), 0.1), 48000, can_blank);
  // Up one column, across, down and across. With no Z each is out and back, but it crosses once.
  const double shortest = can_blank ? 2 * (1.54 + 1.6) : 2 * (2 * 1.54 + 1.6);
  CHECK(length_round(path_of(fixture.samples(fixture.rig.rest()), 1000)) < 1.02 * shortest);

  std::vector<float> crossings;
  for (int frame = 0; frame < 20; ++frame) {
    Places places = two_columns();
    for (std::size_t i = 0; i < places.size(); ++i)
      places[i].x += 0.02F * std::sin(static_cast<float>(frame + 7 * i * i));
    const Places path = path_of(fixture.samples(moved(fixture.rig.rest(), places)), 1000);
    const auto across = std::ranges::adjacent_find(
        path, [](const glm::vec2& a, const glm::vec2& b) { return a.x > 0 && b.x <= 0; });
    REQUIRE(across != path.end());
    crossings.push_back(across->y);
  }
  CHECK(std::ranges::max(crossings) - std::ranges::min(crossings) < 0.11F);
}

TEST_CASE("Parts that mingle keep a short route, and none leaps in the frame", "[beam]") {
  constexpr std::size_t count = 12;
  BeamFixture fixture(dashes(Places(count), 0.04), 48000);
  std::vector<double> times(count);
  double leap = 0, route = 0, as_written = 0;
  for (int frame = 0; frame < 200; ++frame) {
    Places places;
    for (std::size_t i = 0; i < count; ++i) {  // each on its own orbit, so that they never touch
      const auto n = static_cast<float>(i);
      const float angle = 2.4F * n + 0.015F * std::cos(2 * n) * static_cast<float>(frame);
      places.push_back((0.25F + 0.05F * n) * glm::vec2(std::cos(angle), std::sin(angle)));
    }
    const Places path = path_of(fixture.samples(moved(fixture.rig.rest(), places)), 1000);
    for (std::size_t i = 0; i < count; ++i) {
      const auto time = static_cast<double>(nearest(path, places[i] + glm::vec2(0, 0.02F)));
      if (frame > 0) leap = std::max(leap, std::abs(time - times[i]) / 1000);
      times[i] = time;
    }
    route += length_round(path);
    as_written += length_round(places);
  }
  CHECK(leap < 0.3);  // of a frame. From last to first would be over 0.9.
  CHECK(route < 0.7 * as_written);
}

TEST_CASE("The beam is dark between two hundred scattered bones at 48 kHz", "[beam]") {
  const Places places = scattered(200);
  std::vector<double> lights(places.size());
  double astray = 0;
  for (const BeamPoint& spot : BeamFixture(dashes(places, 0.02), 48000).trace()) {
    const glm::vec2 at(spot.x, spot.y - 0.01F);
    const std::size_t bone = nearest(places, at);
    (glm::distance(at, places[bone]) < 0.025F ? lights[bone] : astray) += spot.light;
  }
  CHECK(astray < 0.03 * std::reduce(lights.begin(), lights.end()));
  CHECK(std::ranges::min(lights) > std::ranges::max(lights) / 5);
}

TEST_CASE("With no Z, lines that cross on the screen are joined there, at any depth", "[beam]") {
  // The second runs from (-0.58, 0.2, 0) to (0.62, -0.2, 1.6), so its start is the nearest in
  // space.
  const Rig rig = with(dashes({{-0.6F, 0}, {-0.58F, 0.2F}}, 1.2), {{"bone.b0.phi", 90},
                                                                   {"bone.b1.phi", 101.31},
                                                                   {"bone.b1.theta", 53.13},
                                                                   {"bone.b1.length", 2.04}});
  const auto off_both = [](const BeamPoint& s) {
    return std::abs(s.y) > 0.03F && std::abs(s.y + (s.x - 0.02F) / 3) > 0.03F;
  };
  CHECK(light(BeamFixture(rig, 48000, false).trace(), off_both) == 0);
}

TEST_CASE("With no Z, the beam does not cut across a cap that is seen from above", "[beam]") {
  BeamFixture vase(shipped("vase").rig, 192000, false);
  for (const double pitch : {50, 57, 65}) {
    CAPTURE(pitch);
    const Places path =
        path_of(vase.samples(with(vase.rig, {{"camera.pitch", pitch}}).rest()), 4000);
    // The cap's rings are ellipses round the top of the axis, 0.75 above the middle.
    const auto tilt = static_cast<float>(pitch) * pi / 180;
    const float nearness = 1 / (1 - 0.15F * 0.75F * std::sin(tilt));
    const auto ring_at = [&](const glm::vec2& spot) {
      return std::hypot(spot.x, (spot.y - 0.75F * std::cos(tilt) * nearness) / std::sin(tilt));
    };
    float most_outward = 0;
    for (std::size_t i = 1; i < path.size(); ++i) {
      const float from = ring_at(path[i - 1]);
      const float to = ring_at(path[i]);
      if (std::min(from, to) < 0.2F) most_outward = std::max(most_outward, std::abs(to - from));
    }
    CHECK(most_outward > 0);
    CHECK(most_outward < 0.04F);
  }
}

TEST_CASE("A picture that gets only part of a frame still hides what is behind", "[beam]") {
  const Rig rig = with(dashes({{0, -0.2F}, {0, -0.4F}}, 0.4), {{"bone.b0.r", 0.1},
                                                               {"bone.b1.r", 0.3},
                                                               {"bone.b1.z", 0.5},
                                                               {"bone.b1.length", 0.8},
                                                               {"bone.b1.brightness", 0}});
  const FrameTiming timing{.length = 750, .samples = 750};
  Beam beam(rig, 48000, true);
  for (const bool hides : {true, false}) {
    const Values values = with(rig, {{"bone.b1.x", hides ? 0 : 0.6}}).rest();
    Values stereo = values;
    stereo[param_id("depth.display")] = static_cast<float>(DepthDisplay::side_by_side);
    beam.draw(stereo, timing);
    CHECK((beam.samples().resting_pace > 0) == hides);
    CHECK(beam.draw_briefly(values, timing, {}, 0.3F) != hides);
  }
}

TEST_CASE("With no Z, each of four hundred long lines is drawn at 48 kHz", "[beam]") {
  Places places;
  for (int i = 0; i < 400; ++i) places.emplace_back(0.004F * static_cast<float>(i) - 0.8F, -0.5F);
  BeamFixture fixture(dashes(places, 1), 48000, false);
  const Trace trace = fixture.trace();
  CHECK(light(trace, [](const BeamPoint& s) { return s.x > 0; }) ==
        Approx(light(trace) / 2).epsilon(0.1));
}

TEST_CASE("Among more bones than samples, a solid still hides those behind it", "[beam]") {
  const bool can_blank = GENERATE(true, false);
  Places places = scattered(600);
  places[0] = {-0.45F, -0.95F};
  const auto share_behind = [&](double depth) {
    const Rig rig = with(dashes(places, 0.02), {{"bone.b0.r", 0.45},
                                                {"bone.b0.length", 1.9},
                                                {"bone.b0.z", depth},
                                                {"bone.b0.brightness", 0}});
    const Trace trace = BeamFixture(rig, 48000, can_blank).trace();
    return light(trace, [](const BeamPoint& s) { return s.x < -0.1F; }) / light(trace);
  };
  CHECK(share_behind(0.6) < 0.01);
  CHECK(share_behind(-0.6) > 0.3);
}

TEST_CASE("In the cycle of a note, the figure is one closed path that moves smoothly", "[beam]") {
  const auto count = GENERATE(std::size_t{20}, std::size_t{100}, std::size_t{399});
  const bool can_blank = GENERATE(true, false);
  CAPTURE(count, can_blank);
  const Rig rig = shipped("boxer").rig;
  Beam beam(rig, 48000, can_blank);
  const auto path_at = [&](float yaw_deg) {
    Values values = rig.rest();
    values[param_id("camera.yaw")] = yaw_deg;
    beam.draw(values, {.length = static_cast<float>(count), .samples = count});
    return path_of(beam.samples(), count);
  };

  // No joint moves more than 0.002 in a step. Samples also slide along the path.
  Places before = path_at(0);
  float farthest = 0;
  for (int step = 1; step <= 300; ++step) {
    const Places path = path_at(0.2F * static_cast<float>(step));
    for (std::size_t i = 0; i < count; ++i)
      farthest = std::max(farthest, glm::distance(path[i], before[i]));
    before = path;
  }
  CHECK(farthest < 0.02F);

  const float stride = length_round(before) / static_cast<float>(count);
  CHECK(glm::distance(before.front(), before.back()) < 2 * stride + 0.05F);
  Values values = rig.rest();
  values[param_id("camera.yaw")] = 60;
  const Camera camera(values);
  for (const PosedBone& bone : pose(rig, values)) {
    const glm::vec2 end = camera.lens.project(camera.to_view(bone.end.position));
    CHECK(glm::distance(end, before[nearest(before, end)]) < stride + 0.07F);
  }
}

}  // namespace animac::test
