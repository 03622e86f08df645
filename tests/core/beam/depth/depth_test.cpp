// Each display is built here from its geometry, and fed from the output channels alone.

#include <catch2/catch.hpp>
#include <functional>
#include <random>

#include "core/base/maths.hpp"
#include "core/engine/engine_fixture.hpp"

namespace animac::test {
namespace {

using Floats = std::vector<float>;

constexpr int rate_hz = 96000;
constexpr std::size_t cycle = 3840;  // samples, at the drive's 25 Hz
constexpr std::size_t frame = 2000;
constexpr double eyes = 1.4;
constexpr double distance = 10;
constexpr double swing = 0.9;
constexpr double gap = 2.5;

// Seen from above: to the right, and toward the eye.
struct Place {
  double x, depth;
};

// Upright lines, one above another so that Y tells them apart. The first two are equally deep.
constexpr double post_length = 0.3;
constexpr std::array<Place, 4> posts{{{0.3, 0.5}, {-0.4, 0.5}, {0.1, 0.03}, {-0.2, -0.6}}};
constexpr double foot_of(std::size_t post) { return -0.75 + 0.4 * static_cast<double>(post); }

bool is_on(std::size_t post, double y) {
  return y > foot_of(post) - 0.02 && y < foot_of(post) + post_length + 0.02;
}

Settings showing(DepthDisplay display, Settings more = {}) {
  more.emplace_back("depth.display", static_cast<double>(display));
  return more;
}

Program fence(const Settings& changes) {
  Rig rig({{"a"}, {"b"}, {"c"}, {"d"}});
  const Settings usual{
      {"bone.*.length", post_length}, {"bone.*.r", 0},      {"bone.*.phi", 0},
      {"camera.perspective", 0},      {"depth.eyes", eyes}, {"depth.distance", distance},
      {"depth.swing", swing},         {"depth.gap", gap},   {"depth.rate", 25}};
  for (std::size_t i = 0; i < posts.size(); ++i) {
    rig.set_rest(param_id("bone.*.x", i), posts[i].x);
    rig.set_rest(param_id("bone.*.y", i), foot_of(i));
    rig.set_rest(param_id("bone.*.z", i), posts[i].depth);
  }
  for (const Settings* settings : {&usual, &changes}) {
    for (const auto& [target, value] : *settings) {
      const std::vector<ParamId> ids = rig.params().match(target);
      REQUIRE(!ids.empty());
      for (const ParamId id : ids) rig.set_rest(id, value);
    }
  }
  return {rig};
}

// An engine with a recorder on each output.
struct Bench {
  Bench(Program program, std::string_view channels)
      : engine(std::move(program), {rate_hz, parse_routing(channels)}),
        events(engine.add_sender()),
        tracks(static_cast<std::size_t>(engine.channels())) {}

  void play(std::size_t samples, std::size_t block = 512) {
    Floats out(block * tracks.size());
    for (std::size_t i = 0; i < samples; i += block) {
      const auto part = std::span(out).first(std::min(block, samples - i) * tracks.size());
      engine.process(part);
      for (std::size_t k = 0; k < part.size(); ++k) tracks[k % tracks.size()].push_back(part[k]);
    }
  }

  void set(ParamId id, float value) { events.push({engine.now(), SetValue{id, value}}); }

  Processor engine;
  EventQueue& events;
  std::vector<Floats> tracks;
};

template <std::size_t Channels>
std::array<Floats, Channels> recorded(Program program, std::string_view channels,
                                      std::size_t samples) {
  Bench bench(std::move(program), channels);
  bench.play(samples);
  std::array<Floats, Channels> tracks;
  std::ranges::move(bench.tracks, tracks.begin());
  return tracks;
}

// Where two eyes' lines of sight cross. Each passes through a point of the screen.
Place crossing(double left_eye, double left_x, double right_eye, double right_x) {
  const double share = (left_x - right_x) / (left_x - right_x + right_eye - left_eye);
  return {left_x + share * (left_eye - left_x), share * distance};
}

// The mean X of a post's light, among the samples that pass a test. The first cycle has the fade.
double mean_x(
    const Floats& x, const Floats& y, const Floats& z, std::size_t post,
    const std::function<bool(std::size_t)>& counts = [](std::size_t) { return true; }) {
  double sum = 0;
  double light = 0;
  for (std::size_t i = 2 * cycle; i < x.size(); ++i) {
    if (!(z[i] > 0.1F && is_on(post, y[i]) && counts(i))) continue;
    sum += static_cast<double>(z[i]) * x[i];
    light += z[i];
  }
  REQUIRE(light > 1);
  return sum / light;
}

// A stereo pair keeps each point in line with the flat picture, as seen from between the eyes.
void check_stereo(std::size_t post, double left_x, double right_x) {
  const Place seen = crossing(-eyes / 2, left_x, eyes / 2, right_x);
  CHECK(seen.depth == Approx(posts[post].depth).margin(1e-3));
  CHECK(seen.x * distance / (distance - seen.depth) == Approx(posts[post].x).margin(1e-3));
}

// The slit or the mirror's image, which follows its drive late.
double moving_part(const Floats& drive, std::size_t i, std::size_t lag_deg) {
  return swing * drive[i - cycle * lag_deg / 360];
}

// The farthest that the beam moves from one sample to the next, if both have some light.
float longest_lit_step(const Floats& x, const Floats& y, const Floats& z) {
  float longest = 0;
  for (std::size_t i = 1; i < x.size(); ++i) {
    if (z[i - 1] > 0.05F && z[i] > 0.05F)
      longest = std::max(longest, std::hypot(x[i] - x[i - 1], y[i] - y[i - 1]));
  }
  return longest;
}

// In samples of full light.
float longest_stay(const Floats& x, const Floats& y, const Floats& z) {
  float longest = 0;
  float stay = 0;
  for (std::size_t i = 0, since = 0; i < x.size(); ++i) {
    if (std::hypot(x[i] - x[since], y[i] - y[since]) > 0.002F) {
      since = i;
      stay = 0;
    }
    longest = std::max(longest, stay += z[i]);
  }
  return longest;
}

TEST_CASE("Two scopes show each point at its depth", "[depth]") {
  const auto [left, right, y, z] = recorded<4>(fence({}), "x_left,x_right,y,z", 3 * cycle);
  for (std::size_t post = 0; post < posts.size(); ++post) {
    check_stereo(post, mean_x(left, y, z, post), mean_x(right, y, z, post));
  }
}

TEST_CASE("What falls off either scope, or nears the eyes, is dark on both", "[depth]") {
  const Settings far_out{{"bone.a.x", 0.97}, {"bone.b.z", 9.5}};
  const auto [left, right, y, z] = recorded<4>(fence(far_out), "x_left,x_right,y,z", 2 * cycle);
  CHECK(std::ranges::max(left) == 1);
  CHECK(std::ranges::max(z) > 0.5);
  for (std::size_t i = 0; i < z.size(); ++i) {
    if (is_on(0, y[i]) || is_on(1, y[i])) REQUIRE(z[i] < 0.01);
  }
}

TEST_CASE("A line that points at one eye does not burn that eye's scope", "[depth]") {
  // From the screen's middle toward the right eye, which sees it end on.
  const Settings aimed{{"bone.*.length", 0},
                       {"bone.*.x", 0},
                       {"bone.*.y", 0},
                       {"bone.*.z", 0},
                       {"bone.a.length", 0.5},
                       {"bone.a.phi", 90},
                       {"bone.a.theta", std::atan(2.0) / radians(1)},
                       {"depth.distance", 100},
                       {"depth.eyes", 100}};
  const auto flat = recorded<3>(fence(aimed), "x,y,z", 2 * cycle);
  CHECK(std::ranges::max(flat[2]) > 0.5);
  const auto [right, y, z] = recorded<3>(fence(aimed), "x_right,y,z", 2 * cycle);
  CHECK(std::ranges::max(right) < 0.002);
  CHECK(longest_stay(right, y, z) < frame / 4.0);
}

TEST_CASE("Side by side is that pair at half size, crossed if the eyes are negative", "[depth]") {
  const double sign = GENERATE(1, -1);
  Floats x, y, z;
  std::tie(x, y, z) = std::tuple_cat(
      recorded<3>(fence(showing(DepthDisplay::side_by_side, {{"depth.eyes", sign * eyes}})),
                  "x,y,z", 3 * cycle));
  CHECK(longest_lit_step(x, y, z) < 0.02);
  for (float& height : y) height *= 2;
  for (std::size_t post = 0; post < posts.size(); ++post) {
    const auto half = [&](double side) {
      return 2 * mean_x(x, y, z, post, [&](std::size_t i) { return side * x[i] > 0; }) - side;
    };
    check_stereo(post, half(-sign), half(sign));
  }
}

TEST_CASE("Red is the left eye's picture, and cyan the right's", "[depth]") {
  const auto [x, y, red, green, blue] =
      recorded<5>(fence(showing(DepthDisplay::red_cyan)), "x,y,red,green,blue", 3 * cycle);
  CHECK(green == blue);
  for (std::size_t post = 0; post < posts.size(); ++post) {
    check_stereo(post, mean_x(x, y, red, post), mean_x(x, y, green, post));
  }
}

TEST_CASE("Through a slit, any two eyes find each point in its place, if the phase is right",
          "[depth]") {
  const auto tracks = recorded<4>(fence(showing(DepthDisplay::slit, {{"depth.phase", 45}})),
                                  "x,y,z,slit", 27 * cycle);
  // The worst of the two ways that the slit goes, whose errors would cancel.
  const auto error = [&](double left_eye, double right_eye, std::size_t lag_deg) {
    const Floats& x = tracks[0];
    const auto slit = [&](std::size_t i) { return moving_part(tracks[3], i, lag_deg); };
    double worst = 0;
    for (std::size_t post = 0; post < posts.size(); ++post) {
      for (const bool rightward : {false, true}) {
        const auto seen_by = [&](double eye) {
          return mean_x(x, tracks[1], tracks[2], post, [&](std::size_t i) {
            const double sight = x[i] + (eye - x[i]) * gap / distance;
            return std::abs(sight - slit(i)) < 0.01 && (slit(i) > slit(i - 1)) == rightward;
          });
        };
        const Place seen = crossing(left_eye, seen_by(left_eye), right_eye, seen_by(right_eye));
        worst = std::max(worst, std::hypot(seen.x - posts[post].x, seen.depth - posts[post].depth));
      }
    }
    return worst;
  };
  CHECK(error(-0.7, 0.7, 45) < 0.01);
  CHECK(error(0.2, 2, 45) < 0.01);
  CHECK(error(-0.7, 0.7, 75) > 0.08);
}

TEST_CASE("What comes near the slit is dark", "[depth]") {
  const auto [x, y, z] =
      recorded<3>(fence(showing(DepthDisplay::slit, {{"bone.a.z", gap}, {"bone.b.z", gap + 1}})),
                  "x,y,z", 2 * cycle);
  CHECK(std::ranges::max(z) > 0.5);
  for (std::size_t i = 0; i < z.size(); ++i) {
    if (is_on(0, y[i]) || is_on(1, y[i])) REQUIRE(z[i] < 0.01);
  }
}

TEST_CASE("In a swept volume, two eyes find each point within a layer, if the phase is right",
          "[depth]") {
  const double layers = GENERATE(12, 40);
  const auto tracks = recorded<4>(
      fence(showing(DepthDisplay::sweep, {{"depth.phase", -90}, {"depth.layers", layers}})),
      "x,y,z,mirror", 6 * cycle);
  const auto error = [&](std::size_t lag_deg) {
    double worst = 0;
    for (std::size_t i = 2 * cycle; i < tracks[0].size(); ++i) {
      const double image = moving_part(tracks[3], i, lag_deg);
      const auto seen_by = [&](double eye) {
        return eye + (tracks[0][i] - eye) * distance / (distance - image);
      };
      const Place seen = crossing(-0.7, seen_by(-0.7), 0.7, seen_by(0.7));
      for (std::size_t post = 0; post < posts.size(); ++post) {
        if (!(tracks[2][i] > 0.1F && is_on(post, tracks[1][i]))) continue;
        worst = std::max(worst, std::hypot(seen.x - posts[post].x, seen.depth - posts[post].depth));
      }
    }
    return worst;
  };
  CHECK(error(270) < 2 * swing / layers);
  CHECK(error(300) > 0.4);
}

TEST_CASE("Every pass of the mirror draws all of the figure, evenly, wherever frames fall",
          "[depth]") {
  const double refresh_hz = GENERATE(48, 113);
  const auto [x, y, z] = recorded<3>(
      fence(showing(DepthDisplay::sweep, {{"clock.refresh", refresh_hz}})), "x,y,z", 26 * cycle);
  CHECK(longest_lit_step(x, y, z) < 0.03);

  // The mirror turns a quarter of a cycle after its drive passes 0.
  Floats lights;
  for (std::size_t turn = cycle + cycle / 4; turn + cycle / 2 < z.size(); turn += cycle / 2) {
    for (std::size_t post = 0; post < posts.size(); ++post) {
      Floats heights{static_cast<float>(foot_of(post)),
                     static_cast<float>(foot_of(post) + post_length)};
      float& light = lights.emplace_back();
      for (std::size_t i = turn; i < turn + cycle / 2; ++i) {
        if (z[i] == 0 || !is_on(post, y[i])) continue;
        light += z[i];
        heights.push_back(y[i]);
      }
      std::ranges::sort(heights);
      REQUIRE(std::ranges::adjacent_find(heights, [](float a, float b) { return b - a > 0.02F; }) ==
              heights.end());
    }
  }
  CHECK(std::ranges::min(lights) > 0.88 * std::ranges::max(lights));
  // The first two posts share a layer, and all but fill the 84 samples that the mirror is in it.
  CHECK(std::ranges::min(lights) > 30);
}

TEST_CASE("With no Z, a swept volume spends its spare time on the resting track", "[depth]") {
  const auto [x, y, drive] =
      recorded<3>(fence(showing(DepthDisplay::sweep)), "x,y,slit", 4 * cycle);
  struct Tally {
    double samples = 0, length = 0;
  } on_posts, astray;
  for (std::size_t i = 2 * cycle; i + 1 < x.size(); ++i) {
    if (std::max(std::abs(x[i]), std::abs(y[i])) > 0.98) continue;
    bool found = false;
    for (std::size_t post = 0; post < posts.size(); ++post) {
      found |= is_on(post, y[i]) && std::abs(x[i] - posts[post].x) < 0.01 &&
               std::abs(swing * drive[i] - posts[post].depth) < 2 * swing / 16;
    }
    Tally& tally = found ? on_posts : astray;
    ++tally.samples;
    tally.length += std::hypot(x[i + 1] - x[i], y[i + 1] - y[i]);
  }
  CHECK(on_posts.samples > 400);
  CHECK(astray.samples < 0.1 * 2 * cycle);
  // A line's brightness is its time over its length.
  CHECK(on_posts.samples / on_posts.length > 5 * astray.samples / astray.length);
}

TEST_CASE("The drive is a sine that never jumps, and is silent unless a display needs it",
          "[depth]") {
  Bench bench(fence({{"clock.refresh", 47.3}}), "x,y,z,slit");
  const Floats& drive = bench.tracks[3];
  const auto peak_of_next = [&](std::size_t samples) {
    bench.play(2 * cycle + samples);
    return std::ranges::max(std::span(drive).last(samples));
  };
  CHECK(peak_of_next(cycle) == 0);
  bench.set(param_id("depth.display"), static_cast<float>(DepthDisplay::slit));
  bench.play(2 * cycle);
  for (const ParamValue idle :
       {ParamValue{param_id("beam.blackout"), 1}, ParamValue{param_id("camera.zoom"), 0}}) {
    bench.set(idle.id, idle.value);
    bench.play(cycle);
    for (std::size_t i = drive.size() - cycle; i < drive.size(); ++i) {
      REQUIRE(drive[i] ==
              Approx(std::sin(radians(360.0 * static_cast<double>(i) / cycle))).margin(1e-5));
    }
  }
  bench.set(param_id("depth.rate"), 31);
  CHECK(peak_of_next(cycle) > 0.999);
  bench.set(param_id("depth.rate"), 0);
  CHECK(peak_of_next(cycle) == 0);  // not a steady level
  bench.set(param_id("depth.rate"), 31);
  bench.set(param_id("depth.display"), static_cast<float>(DepthDisplay::red_cyan));
  CHECK(peak_of_next(cycle) == 0);
  bench.set(param_id("depth.display"), static_cast<float>(DepthDisplay::sweep));
  CHECK(peak_of_next(cycle) > 0.999);
  bench.engine.fade_out();
  while (!bench.engine.is_dark()) bench.play(64);
  CHECK(drive.back() == 0);

  // A sine of 31 Hz moves by up to 0.002 in a sample.
  CHECK(std::ranges::adjacent_find(
            drive, [](float a, float b) { return std::abs(b - a) > 0.0025F; }) == drive.end());
}

TEST_CASE("No display depends on the block size or rests lit, whatever its settings", "[depth]") {
  constexpr std::string_view channels = "x,x_left,x_right,y,z,red,green,slit";
  std::mt19937 random(7);
  for (int trial = 0; trial < 60; ++trial) {
    Program program = figure({{"depth.display", trial % 5}, {"oscillator.sway.depth", 30}});
    for (const char* target :
         {"depth.eyes", "depth.distance", "depth.rate", "depth.phase", "depth.swing", "depth.gap",
          "depth.layers", "clock.refresh", "camera.zoom"}) {
      const ParamId id = program.rig.params().match(target).front();
      const ParamSpec& row = program.rig.params().spec(id);
      const std::array choices{
          row.default_value, row.default_value, row.limits.min, row.limits.max, 1e-30F, 1.37F};
      program.rig.set_rest(id, choices[random() % choices.size()]);
    }
    const float refresh_hz = program.rig.rest()[param_id("clock.refresh")];
    Bench whole(program, channels);
    Bench pieces(program, channels);
    whole.play(9000, 9000);
    pieces.play(9000, 37);
    INFO("trial " << trial);
    REQUIRE((whole.tracks == pieces.tracks));
    for (std::size_t x = 0; x < 3; ++x) {
      CHECK(longest_stay(whole.tracks[x], whole.tracks[3], whole.tracks[4]) <
            rate_hz / refresh_hz / 4);
    }
  }
}

}  // namespace
}  // namespace animac::test
