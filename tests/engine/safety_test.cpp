// What protects the tube, whatever the rig and the performer do.

#include <catch2/catch.hpp>
#include <limits>
#include <random>

#include "engine/guarded_beam.hpp"
#include "engine/stage.hpp"

namespace animac::test {
namespace {

constexpr double longest_safe_rest_s = 0.25 / 48;  // a quarter of a frame

// The longest that the beam stays within half a spot's radius, counting time at full light.
double longest_rest_s(const Take& take, double rate_hz) {
  double longest = 0;
  double rest = 0;
  Sample spot;
  for (const Sample& sample : take) {
    if (std::hypot(sample.x - spot.x, sample.y - spot.y) > 0.002F) {
      spot = sample;
      rest = 0;
    }
    rest += sample.z / rate_hz;
    longest = std::max(longest, rest);
  }
  return longest;
}

bool is_valid(const Sample& sample) {
  return std::ranges::all_of(std::array{sample.x, sample.y, sample.z, sample.depth, sample.sync},
                             [](float voltage) { return std::abs(voltage) <= 1; });
}

bool is_dark(const Sample& sample) { return sample.z == 0; }
float from_centre(const Sample& sample) { return std::max(std::abs(sample.x), std::abs(sample.y)); }

void check_races_round_the_border(const Take& take) {
  CHECK(std::ranges::all_of(take, [](const Sample& sample) { return from_centre(sample) > 0.9; }));
  for (const float side : {-1.0F, 1.0F}) {
    CHECK(std::ranges::any_of(take, [=](const Sample& sample) { return side * sample.x > 0.9; }));
    CHECK(std::ranges::any_of(take, [=](const Sample& sample) { return side * sample.y > 0.9; }));
  }
}

// Mostly what a knob might give, or nothing would stay on the screen for the extremes to upset.
float wild_value(const ParamSpec& row, std::mt19937& random) {
  using Float = std::numeric_limits<float>;
  constexpr std::array extremes{0.0F,
                                Float::denorm_min(),
                                1e-30F,
                                1e-12F,
                                1e-6F,
                                1e-3F,
                                1.0F,
                                90.0F,
                                180.0F,
                                1e3F,
                                1e6F,
                                1e12F,
                                1e19F,
                                1e30F,
                                Float::max(),
                                Float::infinity(),
                                Float::quiet_NaN()};
  if (random() % 2 == 0) {
    return std::lerp(row.travel.min, row.travel.max, static_cast<float>(random() % 1001) / 1000);
  }
  const float sign = random() % 3 == 0 ? -1 : 1;
  return sign * extremes[random() % extremes.size()];
}

}  // namespace

TEST_CASE("The measure of rest finds a parked beam", "[engine]") {
  CHECK(longest_rest_s(Take(480), 48000) == Approx(0.01));
  CHECK(longest_rest_s(Take(480, {.z = 0}), 48000) == 0);
}

TEST_CASE("The spot killer darkens where the beam rests, and nowhere else", "[engine]") {
  constexpr std::size_t count = 800;
  Samples samples(count);
  for (std::size_t i = 0; i < count; ++i) {
    samples.x[i] = static_cast<float>(i) / count / 10;  // a line 0.1 long
    samples.z[i] = 1;
  }
  CHECK_FALSE(kill_spots(samples, count));

  const float place = GENERATE(0.5F, std::numeric_limits<float>::quiet_NaN());
  std::fill_n(&samples.x[300], 200, place);
  CHECK(kill_spots(samples, count));
  CHECK(std::count(&samples.z[300], &samples.z[500], 0.0F) == 200);
  CHECK(std::ranges::count(samples.z, 1.0F) == 600);
}

TEST_CASE("A lit beam never rests, from the start to the stop", "[engine]") {
  const Card card{GENERATE(48000.0, 192000.0), GENERATE(true, false)};
  const std::vector<Settings> cases{
      {},
      {{"camera.zoom", 0.05}},
      {{"camera.zoom", 0.01}},
      {{"camera.zoom", 0.002}},
      {{"camera.zoom", 1e-5}},
      {{"bone.*.r", 0}, {"bone.*.length", 0}, {"bone.leg.x", 0.5}},  // points, far apart
      {{"bone.*.r", 0},
       {"bone.*.theta", 90},
       {"bone.*.phi", 90},
       {"bone.*.joint", 0},
       {"camera.pitch", 0}},  // lines, seen end-on
      {{"camera.pan_x", 1.11}},
      {{"camera.pan_x", 1.1}, {"camera.pan_y", 1.1}},
      {{"camera.zoom", 100}},
      {{"bone.*.brightness", 0}},
      {{"camera.perspective", 1e30}, {"navel.z", -1}, {"beam.scan", 1}},
      {{"camera.perspective", -1e30}, {"bone.torso.z", 180}, {"bone.arm.r", 180}},
      {{"clock.refresh", 12}, {"clock.turns", 1}, {"beam.route", 1}, {"beam.flyback", 1}}};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    CAPTURE(card.rate_hz, card.has_z, i);
    Stage stage(figure(cases[i]), card);
    const auto tenth = static_cast<std::size_t>(card.rate_hz / 10);
    CHECK(longest_rest_s(stage.play(tenth), card.rate_hz) < longest_safe_rest_s);
    stage.engine.fade_out();
    CHECK(longest_rest_s(stage.play(2 * tenth), card.rate_hz) < longest_safe_rest_s);
  }
}

TEST_CASE("However small the figure, no speck of the screen takes much of the beam", "[engine]") {
  const Card card{GENERATE(48000.0, 192000.0), GENERATE(true, false)};
  for (int step = 0; step < 24; ++step) {
    const double zoom = 0.4 * std::pow(0.8, step);
    CAPTURE(card.rate_hz, card.has_z, zoom);
    Stage stage(figure({{"camera.zoom", zoom}}), card, 1);
    stage.play(static_cast<std::size_t>(card.rate_hz / 24));
    const Take take = stage.play(static_cast<std::size_t>(card.rate_hz / 48));
    double light = 0;
    for (const Sample& at : take) light += std::hypot(at.x, at.y) < 0.01F ? at.z : 0;
    CHECK(light / static_cast<double>(take.size()) < 0.15);
  }
}

TEST_CASE("With nothing to show the beam is dark, or races round the border", "[engine]") {
  const Card card{.has_z = GENERATE(true, false)};
  const std::vector<Act> acts{Act{},
                              figure({{"camera.zoom", 0}}),
                              figure({{"bone.*.r", 0}, {"bone.*.length", 0}}),
                              figure({{"camera.pan_x", 3}}),
                              figure({{"navel.y", -1e30}}),
                              figure({{"navel.z", 20}}),  // behind the eye
                              figure({{"beam.brightness", 0}})};
  for (std::size_t i = 0; i < acts.size(); ++i) {
    CAPTURE(card.has_z, i);
    const Take take = Stage(acts[i], card).play(3000);
    CHECK(longest_rest_s(take, card.rate_hz) < longest_safe_rest_s);
    if (card.has_z) {
      CHECK(std::ranges::all_of(take, is_dark));
    } else {
      check_races_round_the_border(take);
    }
  }
}

TEST_CASE("Once stopped, a beam with no Z races round the border", "[engine]") {
  Stage stage(figure(), {.has_z = false});
  stage.play(1500);
  stage.engine.fade_out();
  stage.play(4000);
  REQUIRE(stage.engine.is_dark());
  check_races_round_the_border(stage.play(2000));
}

TEST_CASE("What lies off the screen is dark, not smeared along its edge", "[engine]") {
  const double hide = GENERATE(0, 1, 2);
  const double pan = GENERATE(-1.2, 0.9);
  CAPTURE(hide, pan);
  const Settings settings{
      {"beam.hide", hide}, {"camera.zoom", 3}, {"camera.pan_x", pan}, {"beam.flyback", 0.5}};
  const Take take = Stage(figure(settings), {192000}).play(12000);
  const float edge = from_centre(std::ranges::max(take, {}, from_centre));
  double light = 0;
  double on_edge = 0;
  for (const Sample& sample : take) {
    light += sample.z;
    if (edge > 0.95F && from_centre(sample) == edge) on_edge += sample.z;
  }
  CHECK(light > 100);
  CHECK(on_edge < 0.001 * light);
}

TEST_CASE("No value, however extreme, gives NaN, a sample beyond 1 or a spot", "[engine]") {
  constexpr unsigned seeds = 600;
  unsigned lit = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    std::mt19937 random(seed);
    Act act = figure();
    const ParamTable params = act.rig.params();
    const auto wild_setting = [&] {
      const auto id = static_cast<ParamId>(random() % params.size());
      return SetValue{id, wild_value(params.spec(id), random)};
    };
    act.oscillators[0].targets.push_back(wild_setting().id);
    for (const RigParam choice :
         std::to_array<RigParam>({"beam.hide", "beam.scan", "beam.route"})) {
      act.rig.set_rest(param_id(choice), static_cast<double>(random() % 3));
    }
    for (unsigned i = 0; i < seed % 20; ++i) {
      const SetValue setting = wild_setting();
      act.rig.set_rest(setting.id, setting.value);
    }

    const Card card{.has_z = seed % 3 != 0};
    Stage stage(act, card);
    for (std::int64_t sample = 500; sample < 5000; sample += 500) {
      const SetValue setting = wild_setting();
      const Nudge nudge{setting.id, setting.value};
      stage.events.push({sample, random() % 2 == 0 ? Action(setting) : Action(nudge)});
    }
    const Take take = stage.play(6000);
    CAPTURE(seed);
    CHECK(std::ranges::all_of(take, is_valid));
    CHECK(longest_rest_s(take, card.rate_hz) < 0.25 / 12);  // refresh may be at its least
    CHECK(std::ranges::all_of(stage.engine.cast()->watch().values,
                              [](float v) { return std::isfinite(v); }));
    lit += card.has_z && !std::ranges::all_of(take, is_dark) ? 1 : 0;
  }
  CHECK(lit > seeds / 4);
}

}  // namespace animac::test
