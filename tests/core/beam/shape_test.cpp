// Each shape is defined independently here, as a test of whether a point is inside it.

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>
#include <random>

#include "core/base/maths.hpp"
#include "core/beam/artwork_fixture.hpp"
#include "core/rig/pose.hpp"
#include "core/rig/rotation.hpp"

namespace animac::test {
namespace {

using Point = glm::dvec3;

// How far outside the skin a point is, roughly; below 0 inside.
using Shape = std::function<double(const Point&)>;

double wave_at(BendWave wave, double cycles, double s) {
  const double angle = radians(360 * cycles * s);
  if (wave == BendWave::sine) return std::sin(angle);
  if (wave == BendWave::triangle) return std::asin(std::sin(angle)) / radians(90.0);
  if (wave == BendWave::saw) return std::atan(std::tan(angle / 2)) / radians(90.0);
  if (wave == BendWave::square) return std::sin(angle) > 0 ? 1 : -1;
  return s;
}

std::vector<Point> axis_of(const Rig& rig, int steps) {
  const auto value = [&](BoneParam param) { return double{rig.rest()[param_id(param, 0)]}; };
  std::vector<Point> axis{{0, rig.rest()[param_id("navel.y")], 0}};
  for (int i = 0; i < steps; ++i) {
    const double wave = wave_at(static_cast<BendWave>(value("bone.*.wave")), value("bone.*.cycles"),
                                (i + 0.5) / steps);
    const double theta = radians(value("bone.*.theta") + wave * value("bone.*.bend_theta"));
    const double phi = radians(value("bone.*.phi") + wave * value("bone.*.bend_phi"));
    const Point heading(sin(phi) * cos(theta), cos(phi), sin(phi) * sin(theta));
    axis.push_back(axis.back() + heading * value("bone.*.length") / static_cast<double>(steps));
  }
  return axis;
}

Shape tube(const std::vector<Point>& axis, double radius) {
  return [=](const Point& point) {
    const auto nearest = std::ranges::min_element(
        axis, {}, [&](const Point& p) { return dot(p - point, p - point); });
    const double side = distance(*nearest, point) - radius;
    if (nearest == axis.begin())
      return std::max(side, dot(point - axis[0], normalize(axis[0] - axis[1])));
    if (nearest + 1 != axis.end()) return side;
    return std::max(side, dot(point - nearest[0], normalize(nearest[0] - nearest[-1])));
  };
}

// The pillar, with a radius for each place along it and angle round it.
Shape column(const Rig& rig, const std::function<double(double, double)>& radius) {
  const auto value = [&](BoneParam param) { return rig.rest()[param_id(param, 0)]; };
  const glm::dmat3 axes = bone_axes(value("bone.*.theta"), value("bone.*.phi"), 0);
  return [=](const Point& point) {
    const Point own = (point - Point(0, -0.6, 0)) * axes;
    const double side = std::hypot(own.x, own.z) - radius(own.y / 1.2, std::atan2(own.z, own.x));
    return std::max({side, -own.y, own.y - 1.2});
  };
}

// The depth of the skin that an eye sees at a place on the screen, if it goes `margin` under it.
std::optional<double> front(const Shape& shape, double x, double y, double margin) {
  for (double depth = 1.5; depth > -1.5;) {
    const double outside = shape({x, y, depth}) + margin;
    if (outside < 0) return depth;
    depth -= std::max(outside / 4, 0.005);
  }
  return std::nullopt;
}

// All the light is on skin that the eye can see, and all of that skin has light.
void check_drawn_as(const Rig& rig, const Shape& shape) {
  constexpr double margin = 0.015;
  const Trace spots = lit_spots(rig);
  REQUIRE(spots.size() > 1000);
  int tried = 0, astray = 0, hidden = 0;
  for (std::size_t i = 0; i < spots.size(); i += 7, ++tried) {
    const BeamPoint& spot = spots[i];
    astray += std::abs(shape({spot.x, spot.y, spot.depth})) > margin ? 1 : 0;
    hidden += front(shape, spot.x, spot.y, margin).value_or(-9) > spot.depth + margin ? 1 : 0;
  }
  CHECK(astray <= tried / 100);
  CHECK(hidden <= tried / 100);

  int covered = 0, dark = 0;
  for (int row = -12; row <= 12; ++row) {
    for (int place = -12; place <= 12; ++place) {
      const double x = 0.075 * place, y = 0.075 * row;
      if (!front(shape, x, y, margin)) continue;
      ++covered;
      dark += std::ranges::none_of(
          spots, [&](const BeamPoint& spot) { return std::hypot(spot.x - x, spot.y - y) < 0.04; });
    }
  }
  CHECK(covered > 20);
  CHECK(dark <= covered / 50);
}

double widest_between(const Trace& spots, double low, double high) {
  double widest = 0;
  for (const BeamPoint& spot : spots) {
    if (spot.y > low && spot.y < high) widest = std::max<double>(widest, std::abs(spot.x));
  }
  return widest;
}

}  // namespace

TEST_CASE("A bent bone ends where its wave leads, and its child starts there", "[shape]") {
  const int wave = GENERATE(range(0, 5));
  CAPTURE(wave);
  const Rig rig = with(Rig({{"a"}, {"b", 0}}), {{"bone.a.length", 1.3},
                                                {"bone.a.theta", 30},
                                                {"bone.a.phi", 50},
                                                {"bone.a.bend_theta", 70},
                                                {"bone.a.bend_phi", -40},
                                                {"bone.a.cycles", 2.3},
                                                {"bone.a.wave", wave}});
  std::vector<PosedBone> posed(2);
  pose(rig, rig.rest(), posed);
  CHECK(distance(posed[0].end.position, axis_of(rig, 200000).back()) < 1e-4);
  CHECK(posed[1].start.position == posed[0].end.position);
}

TEST_CASE("A ramp of one turn makes a circle", "[shape]") {
  const Trace spots = lit_spots(pillar({{"bone.a.r", 0},
                                        {"bone.a.length", std::numbers::pi * 1.2},
                                        {"bone.a.phi", -90},
                                        {"bone.a.wave", 4},
                                        {"bone.a.bend_phi", 360}}));
  REQUIRE(spots.size() > 1000);
  double worst = 0;
  for (const BeamPoint& spot : spots)
    worst = std::max(worst, std::abs(std::hypot(spot.x, spot.y) - 0.6));
  CHECK(worst < 1e-3);
}

TEST_CASE("A bent bone's skin is a tube, and its coils hide one another", "[shape]") {
  const auto settings =
      GENERATE(Settings{{"bone.a.bend_phi", 50}, {"bone.a.theta", 60}, {"bone.a.length", 1.6}},
               Settings{{"bone.a.wave", 4},
                        {"bone.a.bend_theta", 900},
                        {"bone.a.phi", 76},
                        {"bone.a.length", 4.5}},
               Settings{{"bone.a.wave", 4},
                        {"bone.a.bend_phi", 200},
                        {"bone.a.phi", -60},
                        {"bone.a.theta", 75},
                        {"bone.a.length", 1.8}});
  const Rig rig = with(pillar({{"bone.a.r", 0.12}}), settings);
  check_drawn_as(rig, tube(axis_of(rig, 150), 0.12));
}

TEST_CASE("An ellipse, wrung along its bone, shows only its near side", "[shape]") {
  const double wring = GENERATE(0, 270);
  const Rig rig = pillar(
      {{"bone.a.deep", 0.4}, {"bone.a.wring", wring}, {"bone.a.theta", 60}, {"bone.a.phi", 35}});
  check_drawn_as(rig, column(rig, [=](double s, double angle) {
                   angle -= radians(wring) * s;
                   return 0.3 / std::hypot(std::cos(angle), std::sin(angle) / 0.4);
                 }));
}

TEST_CASE("A picture gives the thickness, and its ridges hide what is behind them", "[shape]") {
  const auto grey = [](double x, double y) {
    return 0.5 + 0.3 * std::sin(radians(3 * 360 * y)) + 0.2 * std::sin(radians(2 * 360 * x));
  };
  const auto picture =
      painted(Texture::Use::thickness, [&](double x, double y) { return Point(grey(x, y)); });
  const Rig rig = pillar({{"bone.a.relief", 0.6}, {"bone.a.theta", 70}, {"bone.a.phi", 50}},
                         {.thickness = picture});
  check_drawn_as(rig, column(rig, [&](double s, double angle) {
                   return 0.3 * (0.4 + 0.6 * grey(0.75 - angle / radians(360.0), s));
                 }));
}

TEST_CASE("A shaped bone hides a line by its real shape", "[shape]") {
  const Rig rig = with(Rig({{"a"}, {"b"}}), {{"bone.a.y", -0.6},
                                             {"bone.a.length", 1.2},
                                             {"bone.a.r", 0.2},
                                             {"bone.a.wide", 2},
                                             {"bone.a.wring", 180},
                                             {"bone.a.brightness", 0},
                                             {"bone.b.x", -0.8},
                                             {"bone.b.z", -0.7},
                                             {"bone.b.phi", 90},
                                             {"bone.b.length", 1.6}});
  // At the middle the ellipse has turned edge on.
  const auto [y, half_width] = GENERATE(std::pair(-0.59, 0.4), std::pair(0.0, 0.2));
  double nearest = 1;
  for (const BeamPoint& spot : lit_spots(with(rig, {{"bone.b.y", y}})))
    nearest = std::min<double>(nearest, std::abs(spot.x));
  CHECK(nearest == Approx(half_width).margin(0.01));
}

TEST_CASE("Detail finer than the lines gives its mean, and does not alias", "[shape]") {
  const auto stripes = painted(Texture::Use::thickness, [](double x, double y) {
    return Point(0.5 + 0.25 * std::sin(radians(100 * 360 * y)) +
                 0.25 * std::sin(radians(100 * 360 * x)));
  });
  double worst = 0;
  for (const BeamPoint& spot :
       lit_spots(pillar({{"clock.refresh", 100}}, {.thickness = stripes}))) {
    if (std::abs(spot.y) < 0.5)
      worst = std::max(worst, std::abs(std::hypot(spot.x, spot.depth) - 0.15));
  }
  CHECK(worst < 0.005);  // of 0.15 unfiltered
}

TEST_CASE("A warp moves and stretches what is at its centre, and nothing beyond its reach",
          "[shape]") {
  MemberNames member_names;
  member_names[spec::Family::warp] = {"lips"};
  Rig rig(member_names, {{"a"}});
  rig.set_warped_bone(0, 0);
  rig.set_artwork(0, {.paint = painted(Texture::Use::light, [](double, double y) {
                        return Point(std::abs(y - 0.5) < 0.03 || std::abs(y - 0.92) < 0.03 ? 1 : 0);
                      })});
  rig = with(rig, {{"navel.y", -0.6},
                   {"bone.a.length", 1.2},
                   {"bone.a.r", 0.3},
                   {"warp.lips.width", 4},
                   {"warp.lips.height", 0.7}});
  struct Band {
    double middle, light;
  };
  const auto band = [&](const Settings& settings, double low, double high) {
    double light = 0, moment = 0;
    for (const BeamPoint& spot : BeamFixture(with(rig, settings)).trace()) {
      if (spot.y < low || spot.y > high || std::abs(spot.x) > 0.15) continue;
      light += spot.light;
      moment += spot.light * spot.y;
    }
    return Band{moment / light, light};
  };
  const Settings moved{{"warp.lips.move_y", 0.04}};
  CHECK(band(moved, -0.4, 0.4).middle == Approx(0.04 * 1.2).margin(0.005));
  CHECK(band(moved, 0.4, 1).middle == Approx(0.42 * 1.2).margin(0.005));
  CHECK(band({{"warp.lips.stretch_y", 2}}, -0.4, 0.4).light ==
        Approx(2 * band({}, -0.4, 0.4).light).epsilon(0.1));
}

TEST_CASE("Wrinkles deepen with a joint's angle, most on its inside", "[shape]") {
  const auto deepest = [](double bend_deg, double side) {
    const Rig rig = with(Rig({{"a"}, {"b", 0}}), {{"navel.y", -0.6},
                                                  {"bone.a.length", 1.2},
                                                  {"bone.a.r", 0.2},
                                                  {"bone.a.wrinkle", 0.4},
                                                  {"bone.b.length", 0.1},
                                                  {"bone.b.brightness", 0},
                                                  {"bone.b.phi", bend_deg}});
    double thinnest = 1;
    for (const BeamPoint& spot : lit_spots(rig)) {
      const double radius = std::hypot(spot.x, spot.depth);
      if (side * spot.x > 0.9 * radius && std::abs(spot.y) < 0.58)
        thinnest = std::min(thinnest, radius);
    }
    return 1 - thinnest / 0.2;
  };
  CHECK(deepest(0, 1) < 1e-3);
  CHECK(deepest(90, 1) == Approx(0.4).margin(0.04));
  CHECK(deepest(45, 1) == Approx(0.2).margin(0.02));
  CHECK(deepest(90, -1) < 0.02);
}

TEST_CASE("Wide stretches the skin", "[shape]") {
  CHECK(widest_between(lit_spots(pillar({{"bone.a.wide", 1.5}})), -1, 1) ==
        Approx(0.45).margin(0.003));
}

TEST_CASE("Whatever the values of skin, shade and shape, the beam stays on the screen", "[shape]") {
  const auto noise = [](double x, double y) { return Point(std::fmod(97 * x * y, 1.0)); };
  Rig rig({{"a"}, {"b", 0}, {"c", 1}});
  rig.set_artwork(0, {.thickness = painted(Texture::Use::thickness, noise),
                      .paint = painted(Texture::Use::light, noise)});
  rig.set_artwork(2, {.raster = rig.artwork()[0].paint});
  for (const bool can_blank : {true, false}) {
    BeamFixture fixture(rig, 48000, can_blank, can_blank);
    for (unsigned seed = 0; seed < 150; ++seed) {
      std::mt19937 random(seed);
      std::uniform_real_distribution<double> share;
      Rig tried = with(rig, {{"bone.*.length", 0.5}, {"bone.*.r", 0.1}});
      for (ParamId id = 0; id < tried.params().size(); ++id) {
        if (random() % 3 != 0) continue;
        const ParamSpec& spec = tried.params().spec(id);
        const double far =
            std::clamp<double>(random() % 2 ? spec.limits.min : spec.limits.max, -1e3, 1e3);
        tried.set_rest(
            id, random() % 8 ? std::lerp(spec.travel.min, spec.travel.max, share(random)) : far);
      }
      const Samples& drawn = fixture.samples(tried.rest());
      std::size_t wild = 0;
      for (std::size_t i = 0; i < fixture.length(tried.rest()); ++i) {
        const bool is_tame = std::abs(drawn.x[i]) <= 1 && std::abs(drawn.y[i]) <= 1 &&
                             drawn.z[i] >= 0 && drawn.z[i] <= 1 && std::isfinite(drawn.depth[i]) &&
                             (!drawn.tinted || (drawn.red[i] >= 0 && drawn.red[i] <= 1));
        wild += is_tame ? 0 : 1;
      }
      CAPTURE(seed, can_blank);
      CHECK(wild == 0);
    }
  }
}

}  // namespace animac::test
