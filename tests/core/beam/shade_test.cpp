#include <catch2/catch.hpp>

#include "core/base/maths.hpp"
#include "core/beam/artwork_fixture.hpp"

namespace animac::test {
namespace {

Trace lit_pillar(const Settings& settings, const Artwork& artwork = {}) {
  return BeamFixture(pillar(settings, artwork)).trace();
}

// Red, green and blue, summed over the samples between two heights.
glm::dvec3 colour_between(const Rig& rig, double low, double high) {
  BeamFixture fixture(rig, 192000, true, true);
  const Samples& drawn = fixture.samples(rig.rest());
  glm::dvec3 sum(0);
  for (std::size_t i = 0; i < fixture.length(rig.rest()); ++i) {
    if (drawn.y[i] < low || drawn.y[i] > high) continue;
    sum += double{drawn.z[i]} *
           (drawn.tinted ? glm::dvec3(drawn.red[i], drawn.green[i], drawn.blue[i]) : glm::dvec3(1));
  }
  return sum;
}

Rig with_modulator(const Rig& plain, const std::string& target, double depth) {
  MemberNames member_names;
  member_names[spec::Family::modulator] = {"m"};
  Rig rig(member_names, {plain.bones().begin(), plain.bones().end()});
  for (ParamId id = 0; id < plain.params().size(); ++id) rig.set_rest(id, plain.rest()[id]);
  rig.set_modulator(0, {1, rig.params().match(target)});
  return with(rig, {{"modulator.m.depth", depth}});
}

}  // namespace

TEST_CASE("The skin is brightest where it faces the light", "[shade]") {
  const double theta = GENERATE(50, 90, 130);
  const Trace trace = lit_pillar({{"shade.light", 1}, {"shade.theta", theta}, {"shade.phi", 90}});
  const auto at = [&](double angle_deg) {
    return light_near(trace, 0.3 * std::cos(radians(angle_deg)), 0, 0.025);
  };
  CHECK(at(theta) > at(theta + 20));
  CHECK(at(theta) > at(theta - 20));
  CHECK(at(theta + (theta < 90 ? 55 : -55)) < 0.7 * at(theta));
}

TEST_CASE("Rounding darkens the edges as the square of the facing, or else the middle", "[shade]") {
  const auto edge_over_middle = [](double rounding) {
    const Trace trace = lit_pillar({{"shade.rounding", rounding}});
    return light_near(trace, 0.21, 0, 0.03) / light_near(trace, 0, 0, 0.03);
  };
  CHECK(edge_over_middle(1) == Approx(1 - 0.7 * 0.7).margin(0.06));
  CHECK(edge_over_middle(-1) > 10);
}

TEST_CASE("Slope picks out what is steeper than the threshold", "[shade]") {
  // From y = -0.12 to 0.12 the radius falls by 0.15, which is a slope of 32 degrees.
  const Artwork shelf{.thickness = painted(Texture::Use::thickness, [](double, double y) {
                        return glm::dvec3(1 - 0.5 * std::clamp(5 * y - 2, 0.0, 1.0));
                      })};
  const Trace picked = lit_pillar({{"shade.slope", 1}, {"shade.threshold", 20}}, shelf);
  CHECK(light_near(picked, 0, -0.4) < 0.01 * light_near(picked, 0, 0));
  CHECK(light(lit_pillar({{"shade.slope", 1}, {"shade.threshold", 45}}, shelf)) <
        0.02 * light(picked));
}

TEST_CASE("Fog dims what is far", "[shade]") {
  const auto at_depth = [](double z) {
    return light(lit_pillar({{"shade.fog", 1}, {"bone.a.r", 0}, {"navel.z", z}}));
  };
  CHECK(at_depth(0) == Approx(at_depth(0.6) / 4).epsilon(0.02));
  CHECK(at_depth(-0.6) < 1e-4);
}

TEST_CASE("With no skin only the outline is drawn, and wobble thickens it", "[shade]") {
  const double wobble = GENERATE(0.0, 0.02);
  const Trace spots =
      lit_spots(pillar({{"shade.skin", 0}, {"shade.outline", 1}, {"shade.wobble", wobble}}));
  double farthest = 0;
  for (const BeamPoint& spot : spots) {
    const double outside = std::max(std::abs(spot.x) - 0.3, std::abs(spot.y) - 0.6);
    farthest = std::max(farthest, std::abs(outside));
  }
  CHECK(farthest == Approx(wobble).margin(0.003));
  for (const double x : {-0.3, 0.3}) CHECK(light_near(spots, x, 0) > 0.005);
}

TEST_CASE("A shaped bone does not hide its own outline", "[shade]") {
  const Trace spots = lit_spots(pillar(
      {{"shade.skin", 0}, {"shade.outline", 1}, {"bone.a.deep", 0.6}, {"bone.a.wring", 400}}));
  for (int i = -11; i <= 11; ++i) {
    for (const double side : {-1, 1}) {
      CAPTURE(i, side);
      CHECK(std::ranges::any_of(spots, [&](const BeamPoint& spot) {
        return side * spot.x > 0.15 && std::abs(spot.y - 0.05 * i) < 0.005;
      }));
    }
  }
}

TEST_CASE("With no Z, the beam shades by its speed", "[shade]") {
  const Trace trace =
      BeamFixture(pillar({{"shade.light", 1}, {"shade.theta", 170}, {"shade.phi", 90}}), 192000,
                  false)
          .trace();
  CHECK(light_near(trace, -0.17, 0) > 2 * light_near(trace, 0.17, 0));
}

TEST_CASE("Colour is the bone's times the picture's, and a pass shows one alone", "[shade]") {
  const Artwork halves{.paint = painted(Texture::Use::light, [](double, double y) {
                         return y > 0.5 ? glm::dvec3(1, 1, 0) : glm::dvec3(0, 1, 1);
                       })};
  const Rig rig = pillar({{"bone.a.green", 0.5}}, halves);
  const glm::dvec3 top = colour_between(rig, 0.1, 0.5);
  const glm::dvec3 bottom = colour_between(rig, -0.5, -0.1);
  CHECK(top.g / top.r == Approx(0.5).margin(0.01));
  CHECK(top.b / top.r < 0.01);
  CHECK(bottom.r / bottom.b < 0.01);

  for (int pass = 0; pass < 3; ++pass) {
    BeamFixture one_tube(with(rig, {{"colour.pass", pass + 1}}));
    const double upper =
        light(one_tube.trace(), [](const BeamPoint& s) { return s.y > 0.1 && s.y < 0.5; });
    CHECK(upper * 4000 == Approx(top[pass]).margin(0.03 * top.r));
  }
}

TEST_CASE("The colouriser gives each band of grey its tone", "[shade]") {
  MemberNames member_names;
  member_names[spec::Family::tone] = {"light", "dark"};
  Rig rig(member_names, {{"a"}});
  rig.set_artwork(
      0, {.raster = painted(Texture::Use::light, [](double, double y) { return glm::dvec3(y); })});
  rig = with(rig, {{"navel.y", -0.5},
                   {"bone.a.length", 1},
                   {"colour.soft", 0.02},
                   {"tone.dark.grey", 0.3},
                   {"tone.dark.blue", 1},
                   {"tone.light.grey", 0.7},
                   {"tone.light.red", 1}});
  const glm::dvec3 middle = colour_between(rig, -0.17, 0.17);
  const glm::dvec3 top = colour_between(rig, 0.23, 0.5);
  CHECK(colour_between(rig, -0.5, -0.23) == glm::dvec3(0));
  CHECK((middle.b > 100 && middle.r + middle.g < 0.01 * middle.b));
  CHECK((top.r > 100 && top.b + top.g < 0.01 * top.r));
}

TEST_CASE("A modulator moves each sample as its target would, by the audio at that sample",
          "[shade]") {
  std::vector<float> sound(4000);
  for (std::size_t i = 0; i < sound.size(); ++i) sound[i] = std::sin(0.05F * static_cast<float>(i));
  const std::array<const float*, 1> sounds{sound.data()};

  using Move = std::function<glm::dvec3(glm::dvec3, double)>;  // from the navel, by a full sample
  const auto [target, depth, move] = GENERATE(table<std::string, double, Move>(
      {{"bone.a.r", 0.06,
        [](glm::dvec3 p, double k) { return p * glm::dvec3(1 + k / 5, 1, 1 + k / 5); }},
       {"bone.a.x", 0.2, [](glm::dvec3 p, double k) { return p + glm::dvec3(0.2 * k, 0, 0); }},
       {"navel.z", 0.2, [](glm::dvec3 p, double k) { return p + glm::dvec3(0, 0, 0.2 * k); }},
       {"bone.a.phi", 20,
        [](glm::dvec3 p, double k) {
          const double c = std::cos(radians(20 * k)), s = std::sin(radians(20 * k));
          return glm::dvec3(c * p.x + s * p.y, c * p.y - s * p.x, p.z);
        }},
       {"bone.a.theta", 20, [](glm::dvec3 p, double k) {
          const double c = std::cos(radians(20 * k)), s = std::sin(radians(20 * k));
          return glm::dvec3(c * p.x - s * p.z, p.y, c * p.z + s * p.x);
        }}}));
  CAPTURE(target);
  BeamFixture fixture(with_modulator(pillar({}), target, depth));
  const Samples still = fixture.samples(fixture.rig.rest());
  const Samples& moved = fixture.samples(fixture.rig.rest(), {}, {.sounds = sounds});
  const auto point = [](const Samples& s, std::size_t i) {
    return glm::dvec3(s.x[i], s.y[i] + 0.6, s.depth[i]);
  };
  double worst = 0;
  for (std::size_t i = 20; i < 3980; ++i) {
    const glm::dvec3 miss = point(moved, i) - move(point(still, i), sound[i]);
    worst = std::max({worst, std::abs(miss.x), std::abs(miss.y), std::abs(miss.z)});
  }
  CHECK(worst < 1e-3);
}

}  // namespace animac::test
