// The test patterns and their keys, operated by a simulated user who sees only a faulty scope.

#include <catch2/catch.hpp>
#include <functional>
#include <random>

#include "app/calibrate/signal.hpp"
#include "app/calibrate/steps.hpp"
#include "app/view/virtual_scope.hpp"

using namespace animac;

namespace {

using Stage = CalibrationSteps::Step;
using Path = std::vector<BeamPoint>;
using Measure = std::function<float(const Path&)>;

constexpr double rate_hz = 48000;
constexpr std::size_t frame = 1000;

// The mean of `value` over the light that falls in a region.
float mean_of(const Path& path, auto inside, auto value) {
  float light = 1e-9F;
  float sum = 0;
  for (const BeamPoint& spot : path) {
    if (!inside(spot)) continue;
    light += spot.light;
    sum += spot.light * value(spot);
  }
  return sum / light;
}

float brightness_of(const Path& path, auto inside) {
  return mean_of(path, inside, [](const BeamPoint& spot) { return spot.light; });
}

float thickness_of_top(const Path& path) {
  const auto top = [](const BeamPoint& spot) { return spot.y > 0 && std::abs(spot.x) < 0.2F; };
  const float middle = mean_of(path, top, [](const BeamPoint& spot) { return spot.y; });
  return mean_of(path, top, [&](const BeamPoint& spot) { return std::abs(spot.y - middle); });
}

float fading_of_band(const Path& path) {
  const auto near = [&](float x) {
    return brightness_of(path, [&](const BeamPoint& s) { return std::abs(s.x - x) < 0.1F; });
  };
  return std::abs(near(-0.3F) - near(0.3F));
}

float crookedness_of_column(const Path& path) {
  float sum = 0;
  for (const float y : {0.6F, 0.2F, -0.2F, -0.6F}) {
    const auto block = [&](const BeamPoint& spot) { return std::abs(spot.y - y) < 0.15F; };
    sum += std::abs(mean_of(path, block, [](const BeamPoint& spot) { return spot.x; }));
  }
  return sum;
}

class User {
 public:
  explicit User(std::string_view faults) : scope_faults_(parse_scope_faults(faults)) {}

  CalibrationSteps steps{{}, true};

  // One frame, once the scope has settled.
  Path look() const {
    CalibrationSignal signal({rate_hz, {}, steps.playing_profile()});
    signal.show(steps.pattern(), steps.playing_profile());
    const ScreenSetup scope = virtual_scope({rate_hz}, scope_faults_);
    DisplayChain chain(rate_hz, scope.channel_map, scope.display);
    std::vector<float> samples(3 * frame);
    std::span<const BeamPoint> path;
    for (int i = 0; i < 3 + 20 * settling_s(scope.display); ++i) {
      signal.process(samples);
      path = chain.trace(samples);
    }
    return {path.begin(), path.end()};
  }

  void answer_z_question() {
    while (steps.step() == Stage::z) {
      const Path path = look();
      const float cross =
          brightness_of(path, [](const BeamPoint& s) { return std::hypot(s.x, s.y) < 0.3F; });
      const float ring = brightness_of(
          path, [](const BeamPoint& s) { return std::min(std::abs(s.x), std::abs(s.y)) > 0.3F; });
      if (ring < 2 * cross) steps.press(CalibrationKey::down);
      if (ring < 2 * cross && cross < 2 * ring) steps.press(CalibrationKey::down);
      steps.press(CalibrationKey::accept);
    }
  }

  void go_to(Stage step) {
    answer_z_question();
    while (steps.step() < step) steps.press(CalibrationKey::accept);
  }

  // Presses each key for as long as the picture gets better.
  void improve(const Measure& fault, CalibrationKey one_way, CalibrationKey other_way) {
    for (int way = 0; way < 2; ++way, std::swap(one_way, other_way)) {
      for (float best = fault(look());;) {
        const CalibrationSteps before = steps;
        steps.press(one_way);
        const float now = fault(look());
        if (now >= best) {
          steps = before;
          break;
        }
        best = now;
      }
    }
  }

 private:
  ScopeFaults scope_faults_;
};

}  // namespace

TEST_CASE("The ring and the cross tell which way up Z is", "[calibrate]") {
  const auto [faults, dark, full] = GENERATE(table<std::string, float, float>(
      {{"none", 0, 1}, {"invert-z", 1, 0}, {"invert-z,z-ac=20,ac=5,z-delay=40", 1, 0}}));
  User user(faults);
  user.answer_z_question();
  CHECK(user.steps.blanks());
  CHECK(user.steps.profile().z == ScopeProfile::Intensity{dark, full});
}

TEST_CASE("A Z that does not blank is given up, along with its steps", "[calibrate]") {
  User user("no-z");
  user.answer_z_question();
  CalibrationSteps& steps = user.steps;
  CHECK_FALSE(steps.blanks());
  CHECK_THAT(steps.page().notice, Catch::Contains("needs no Z"));
  CHECK(steps.playing_profile().z == ScopeProfile::Intensity{0, 0});
  steps.press(CalibrationKey::accept);
  CHECK(steps.step() == Stage::way_up);

  // As if the user had found a loose cable.
  while (steps.press(CalibrationKey::back)) continue;
  CHECK(steps.step() == Stage::z);
  CHECK(steps.playing_profile() == ScopeProfile{});
}

TEST_CASE("Before it is given up, Z is tried below 0 V", "[calibrate]") {
  CalibrationSteps steps({.z = {0, 0.5F}}, true);
  for (const CalibrationKey press :
       {CalibrationKey::down, CalibrationKey::down, CalibrationKey::accept, CalibrationKey::accept})
    steps.press(press);
  CHECK(steps.blanks());
  CHECK(steps.profile().z == ScopeProfile::Intensity{-0.5F, 0.5F});
}

TEST_CASE("The square's sides are thinnest at the corner of the AC coupling", "[calibrate]") {
  User user("ac=3");
  user.go_to(Stage::droop);
  CHECK(thickness_of_top(user.look()) > 0.01F);
  user.improve(thickness_of_top, CalibrationKey::right, CalibrationKey::left);
  CHECK(thickness_of_top(user.look()) < 0.001F);
  CHECK(user.steps.profile().x.droop_hz == 3);
  CHECK(user.steps.profile().y.droop_hz == 3);
}

TEST_CASE("The band is most even near the corner of Z's coupling", "[calibrate]") {
  User user("z-ac=12");
  user.go_to(Stage::z_droop);
  CHECK(fading_of_band(user.look()) > 0.08F);
  user.improve(fading_of_band, CalibrationKey::right, CalibrationKey::left);
  CHECK(user.steps.profile().z.droop_hz == Approx(12).margin(2));
}

TEST_CASE("The column is straight when the delay cancels the scope's", "[calibrate]") {
  const int skew_us = GENERATE(-63, 0, 7, 90);
  User user("z-delay=" + std::to_string(skew_us));
  user.go_to(Stage::z_delay);
  user.improve(crookedness_of_column, CalibrationKey::up, CalibrationKey::down);
  user.improve(crookedness_of_column, CalibrationKey::right, CalibrationKey::left);
  user.steps.press(CalibrationKey::fine);
  user.improve(crookedness_of_column, CalibrationKey::right, CalibrationKey::left);
  CHECK(user.steps.profile().z.delay_us == Approx(-skew_us).margin(1));  // 1/20 of a sample
}

TEST_CASE("Arrows move the cross their own way, even on a mirrored scope", "[calibrate]") {
  const bool mirrored = GENERATE(false, true);
  User user(mirrored ? "invert-x,invert-y" : "none");
  const auto middle = [&] {
    const Path path = user.look();
    const auto all = [](const BeamPoint&) { return true; };
    return BeamPoint{mean_of(path, all, [](const BeamPoint& spot) { return spot.x; }),
                     mean_of(path, all, [](const BeamPoint& spot) { return spot.y; })};
  };
  user.go_to(Stage::way_up);
  CHECK((middle().y > 0) != mirrored);  // an F is top-heavy
  if (mirrored) {
    user.steps.press(CalibrationKey::left);
    user.steps.press(CalibrationKey::up);
  }
  CHECK(middle().y > 0);

  user.go_to(Stage::centre);
  for (const CalibrationKey press :
       {CalibrationKey::right, CalibrationKey::right, CalibrationKey::down})
    user.steps.press(press);
  CHECK(middle().x == Approx(0.05).margin(0.002));
  CHECK(middle().y == Approx(-0.025).margin(0.002));
}

TEST_CASE("Size goes by axis, and stops at what the card can draw", "[calibrate]") {
  User user("none");
  user.go_to(Stage::size);
  for (const CalibrationKey press :
       {CalibrationKey::more, CalibrationKey::less, CalibrationKey::less, CalibrationKey::left,
        CalibrationKey::up}) {
    user.steps.press(press);
  }
  CHECK(user.steps.profile() == ScopeProfile{.x = {0.925F}, .y = {0.975F}});
}

TEST_CASE("No run of keys parks the beam or makes a profile that cannot be used", "[calibrate]") {
  const double rate = GENERATE(44100, 192000);
  const bool has_z = GENERATE(false, true);
  const Routing routing = parse_routing(has_z ? "x,y,z" : "x,y");
  const std::size_t width = routing.outputs.size();
  CalibrationSteps steps({}, has_z);
  CalibrationSignal signal({rate, routing, {}});
  std::vector<float> out(static_cast<std::size_t>(rate / 20) * width);
  const auto two_ms = static_cast<std::size_t>(rate / 500);
  std::mt19937 random(3);

  for (int trial = 0; trial < 150; ++trial) {
    const auto press =
        static_cast<CalibrationKey>(random() % static_cast<unsigned>(CalibrationKey::quit));
    const bool held = press < CalibrationKey::fine && random() % 2 == 0;
    for (int i = held ? 60 : 1; i > 0; --i) steps.press(press);
    if (trial % 12 == 0) steps.press(CalibrationKey::accept);
    const ScopeProfile profile = steps.profile();
    REQUIRE(within_limits(profile) == profile);
    REQUIRE(std::abs(profile.z.full - profile.z.dark) > profile_limits::least_swing);

    signal.show(steps.pattern(), steps.playing_profile());
    if (trial == 147) signal.darken();
    signal.process(out);
    // Whatever Z says, since the tube may ignore it.
    for (std::size_t first = 0; (first + two_ms) * width <= out.size(); first += two_ms) {
      float travel = 0;
      for (std::size_t i = (first + 1) * width; i < (first + two_ms) * width; i += width) {
        travel += std::hypot(out[i] - out[i - width], out[i + 1] - out[i + 1 - width]);
      }
      REQUIRE(travel > 0.02F);
    }
  }
}

TEST_CASE("The patterns begin and end in the dark, in blocks of any size", "[calibrate]") {
  const ScopeProfile profile{.z = {.dark = 0.5F, .full = 0, .delay_us = 300}};
  const auto played = [&](std::size_t block) {
    CalibrationSignal signal({rate_hz, {}, profile});
    signal.show(TestPattern::circle, profile);
    std::vector<float> out(frame * 3 * 5);
    for (std::size_t i = 0; i < 5 * frame; i += block) {
      if (i >= 3 * frame) CHECK(signal.darken() == (i > 4 * frame));
      signal.process(std::span(out).subspan(3 * i, 3 * block));
    }
    return out;
  };
  const std::vector<float> out = played(frame);
  CHECK(played(125) == out);
  for (std::size_t i = 0; i < frame; ++i) {
    REQUIRE(out[3 * i + 2] == 0.5F);
    REQUIRE(out[3 * (2 * frame + i) + 2] == 0);
    REQUIRE(out[3 * (4 * frame + i) + 2] == 0.5F);
  }
}
