// With no Z, time is brightness.

#include <catch2/catch.hpp>

#include "core/beam/artwork_fixture.hpp"

namespace animac::test {
namespace {

Trace without_z(const Rig& rig, const Settings& played = {}, double rate_hz = 48000) {
  return BeamFixture(rig, rate_hz, false).trace(with(rig, played).rest());
}

// 1.2 square, in the middle of the screen.
Rig grey_picture(const std::function<double(double, double)>& grey) {
  const Painter painter = [&](double x, double y) { return glm::dvec3(grey(x, y)); };
  return pillar({{"bone.a.r", 0}, {"clock.refresh", 24}},
                {.raster = painted(Texture::Use::light, painter)});
}

bool is_on_glass(const BeamPoint& spot) {
  return std::max(std::abs(spot.x), std::abs(spot.y)) < 0.95F;
}

Trace on_glass(Trace trace, float gain = 1) {
  for (BeamPoint& spot : trace) spot.light = is_on_glass(spot) ? gain : 0;
  return trace;
}

Rig two_posts() {
  return with(Rig({{"a"}, {"b"}}), {{"navel.y", -0.4},
                                    {"bone.*.length", 0.8},
                                    {"bone.*.r", 0.08},
                                    {"bone.a.x", -0.3},
                                    {"bone.b.x", 0.3}});
}

double left_light(const Trace& trace) {
  return light(trace, [](const BeamPoint& s) { return is_on_glass(s) && s.x < 0; });
}

double right_light(const Trace& trace) { return light(trace, is_on_glass) - left_light(trace); }

}  // namespace

TEST_CASE("With no Z, black margins take no time, and a black gap little", "[tone]") {
  const Trace trace = without_z(grey_picture([](double x, double y) {
    return std::abs(std::hypot(x - 0.5, y - 0.5) - 0.25) < 0.08 ? 1 : 0;
  }));
  const auto outside = [](const BeamPoint& s) { return std::hypot(s.x, s.y) > 0.48F; };
  CHECK(light(trace, outside) < 0.003);
  CHECK(light_near(trace, 0, 0, 0.04) < 0.05 * light_near(trace, 0.3, 0, 0.04));
}

TEST_CASE("With no Z, greys keep their order, and lines are no brighter at their ends", "[tone]") {
  const Trace ramp = without_z(grey_picture([](double x, double) { return x; }));
  for (const double x : {-0.3, -0.1, 0.1, 0.3})
    CHECK(light_near(ramp, x + 0.15, 0) > 1.25 * light_near(ramp, x, 0));

  const Trace white = without_z(grey_picture([](double, double) { return 1; }));
  const auto strip = [&](float middle) {
    return light(white, [=](const BeamPoint& s) { return std::abs(s.x - middle) < 0.03F; });
  };
  for (const float end : {-0.57F, 0.57F}) CHECK(strip(end) == Approx(strip(0)).epsilon(0.1));
}

TEST_CASE("With no Z, upright bars are scanned upright, so that their gaps stay dark", "[tone]") {
  const Trace trace = without_z(
      grey_picture([](double x, double) { return static_cast<int>(10 * x) % 2 == 0 ? 1 : 0; }));
  const auto in_gap = [](const BeamPoint& s) {
    return std::abs(s.x - 0.3F) < 0.02F && std::abs(s.y) < 0.4F;
  };
  CHECK(light(trace, in_gap) < 1e-3);
  CHECK(light_near(trace, 0.18, 0, 0.03) > 1e-3);
}

TEST_CASE("With no Z, a picture that is nearly black fades, and its noise stays dark", "[tone]") {
  double last = 1.001;
  for (const double grey : {0.3, 0.15, 0.1, 0.05, 0.01, 0.0}) {
    const double now =
        light(without_z(grey_picture([=](double, double) { return grey; })), is_on_glass);
    CAPTURE(grey);
    CHECK(now < last);
    if (grey > 0.2) CHECK(now > 0.999);
    if (grey < 0.02) CHECK(now < 0.05);
    last = now;
  }
}

TEST_CASE("With no Z, paint shows on skin", "[tone]") {
  const auto band = painted(Texture::Use::light, [](double x, double) {
    return glm::dvec3(std::abs(x - 0.5) < 0.06 ? 0 : 1);
  });
  const Trace trace = without_z(pillar({{"clock.refresh", 24}}, {.paint = band}));
  CHECK(light_near(trace, 0, 0, 0.02) < 0.2 * light_near(trace, 0.2, 0, 0.02));
}

TEST_CASE("With no Z, a picture is steady as it turns, and wherever its samples fall", "[tone]") {
  BeamFixture fixture(grey_picture([](double x, double y) {
                        return std::max(std::sin(9 * x) * std::cos(7 * y), 0.0);
                      }),
                      48000, false);
  Values values = fixture.rig.rest();
  Glow last(fixture.trace());
  CHECK(last.distance(Glow(fixture.trace(values, {.first_sample = 0.5F}))) < 0.09);
  for (int step = 0; step < 12; ++step) {
    values[param_id("camera.yaw")] += 0.5F;
    Glow now(fixture.trace(values));
    CHECK(now.distance(last) < 0.06);
    last = std::move(now);
  }
}

TEST_CASE("With no Z, every brightness takes its share of the light off the screen", "[tone]") {
  const std::string target = GENERATE("beam.brightness", "bone.*.brightness", "shade.skin");
  const Rig rig = shipped("boxer").rig;
  for (const double level : {0.98, 0.7, 0.3, 0.1, 0.02, 0.0}) {
    CAPTURE(target, level);
    const auto share = Approx(level).margin(0.005);
    CHECK(light(without_z(rig, {{target, level}}), is_on_glass) == share);
    CHECK(light(without_z(with(rig, {{target, level}})), is_on_glass) == share);
  }
}

TEST_CASE("With no Z, a fade starts with no pop and keeps the figure's shape", "[tone]") {
  const Rig rig = shipped("boxer").rig;
  const Trace full = without_z(rig);
  for (const char* target : {"beam.brightness", "bone.head.brightness"})
    CHECK(Glow(full).distance(Glow(without_z(rig, {{target, 0.999}}))) < 0.06);

  const Trace dim = on_glass(without_z(rig, {{"beam.brightness", 0.1}}), 10);
  for (const float y : {-0.5F, -0.2F, 0.1F, 0.4F}) {
    for (const float side : {-1.0F, 1.0F}) {
      const auto part = [=](const BeamPoint& s) { return s.y > y && side * s.x > 0; };
      CHECK(light(dim, part) == Approx(light(full, part)).margin(0.04));
    }
  }
}

TEST_CASE("With no Z, a bone fades to nothing, and the others stay as they are", "[tone]") {
  const Rig rig = two_posts();
  const Trace full = without_z(rig);
  for (const double level : {0.8, 0.5, 0.2, 0.05, 0.01, 0.0}) {
    CAPTURE(level);
    const Trace trace = without_z(rig, {{"bone.a.brightness", level}});
    CHECK(left_light(trace) == Approx(level * left_light(full)).margin(0.01));
    CHECK(right_light(trace) == Approx(right_light(full)).margin(0.01));
  }
}

TEST_CASE("With no Z, a rig that is written with a dim bone still fills the frame", "[tone]") {
  const Trace trace = without_z(with(two_posts(), {{"bone.a.brightness", 0.1}}));
  CHECK(light(trace, is_on_glass) == Approx(1));
  CHECK(left_light(trace) / right_light(trace) == Approx(0.1).margin(0.02));
}

TEST_CASE("With no Z, an outline alone fades too", "[tone]") {
  const Rig rig = with(two_posts(), {{"shade.skin", 0}, {"shade.outline", 1}});
  for (const double level : {0.6, 0.1, 0.0})
    CHECK(light(without_z(rig, {{"shade.outline", level}}), is_on_glass) ==
          Approx(level).margin(0.01));
}

TEST_CASE("No ring shows through a solid, on a bone that reaches the screen's edge", "[tone]") {
  const Rig rig = with(Rig({{"neck", navel, {1.7F, 1.15F, 1, 0.98F, 1, 1.05F}}, {"screen"}}),
                       {{"navel.y", -1},
                        {"bone.*.length", 0.62},
                        {"bone.neck.r", 0.2},
                        {"bone.screen.r", 0.5},
                        {"bone.screen.y", 0.1},
                        {"bone.screen.brightness", 0}});
  CHECK(light(BeamFixture(rig).trace(), [](const BeamPoint& s) { return s.y > -0.88F; }) < 1e-4);
}

}  // namespace animac::test
