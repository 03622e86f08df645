// What protects the tube, whatever the rig and the performer do.

#include <catch2/catch.hpp>
#include <complex>
#include <limits>
#include <random>

#include "core/base/maths.hpp"
#include "core/engine/engine_fixture.hpp"
#include "core/engine/light.hpp"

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

void check_rests_on_the_edge(const Take& take) {
  CHECK(std::ranges::all_of(take, [](const Sample& sample) { return from_centre(sample) > 0.9; }));
  for (const float side : {-1.0F, 1.0F}) {
    CHECK(std::ranges::any_of(take, [=](const Sample& sample) { return side * sample.x > 0.9; }));
    CHECK(std::ranges::any_of(take, [=](const Sample& sample) { return side * sample.y > 0.9; }));
  }
}

// Of X and Y, in dB(A) by IEC 61672. The take is a whole number of periods, and what lies above
// 3 kHz counts in full if `at_most`, and otherwise not at all.
double loudness_db(const Take& take, double rate_hz, bool at_most) {
  const auto count = static_cast<double>(take.size());
  double weighted = 0;
  double uncounted = 0;
  for (const Sample& at : take) uncounted += (1.0 * at.x * at.x + 1.0 * at.y * at.y) / count;
  for (int harmonic = 0; harmonic * rate_hz / count < 3000; ++harmonic) {
    const std::complex<double> step = std::polar(1.0, radians(360.0 * harmonic / count));
    std::complex<double> turn = 1 / count, x, y;
    for (const Sample& at : take) {
      x += turn * static_cast<double>(at.x);
      y += turn * static_cast<double>(at.y);
      turn *= step;
    }
    const double power = (harmonic > 0 ? 2 : 1) * (std::norm(x) + std::norm(y));
    const double f2 = std::pow(harmonic * rate_hz / count, 2);
    const auto pole = [f2](double hz) { return f2 + hz * hz; };
    const double gain = 1.2589 * 12194 * 12194 * f2 * f2 /
                        (pole(20.6) * std::sqrt(pole(107.7) * pole(737.9)) * pole(12194));
    weighted += gain * gain * power;
    uncounted -= power;
  }
  return 10 * std::log10(weighted + (at_most ? 1.35 * uncounted : 0));
}

float longest_step(std::span<const Sample> take) {
  float longest = 0;
  for (std::size_t i = 1; i < take.size(); ++i)
    longest = std::max(longest, std::hypot(take[i].x - take[i - 1].x, take[i].y - take[i - 1].y));
  return longest;
}

// A ring 0.01 across, facing the eye.
Program end_on(double r = 0.005) {
  return figure({{"bone.*.length", 0},
                 {"bone.*.r", 0},
                 {"bone.leg.length", 1},
                 {"bone.leg.r", r},
                 {"bone.leg.theta", 90},
                 {"bone.leg.phi", 90},
                 {"beam.hide", 2},
                 {"camera.pitch", 0},
                 {"camera.perspective", 0}});
}

// Mostly values within a knob's range, or nothing would stay on the screen for the extremes to
// affect.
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

TEST_CASE("The measure of light finds the worst square, wherever it lies", "[engine]") {
  Take line(1000);
  for (std::size_t i = 0; i < line.size(); ++i)
    line[i].x = line[i].y = static_cast<float>(i) / 2500;
  CHECK(worst_square(line) == Approx(0.05).margin(0.002));
  for (std::size_t i = 0; i < 300; ++i)
    line[i] = {i % 2 == 0 ? -0.509F : -0.491F, 0.3F, 0, 0, 0.5F};
  CHECK(worst_square(line) == Approx(0.15));
}

TEST_CASE("No square 0.02 wide gets over a tenth of the beam, whatever the values and profile",
          "[engine][slow]") {
  constexpr unsigned seeds = 200;
  unsigned near_limit = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) {
      return std::lerp(low, high, static_cast<double>(random() % 10001) / 10000);
    };
    const auto level = [&](double low, double high) {
      return static_cast<float>(between(low, high));
    };
    const auto one_in = [&](unsigned n) { return random() % n == 0; };
    Program program = one_in(3) ? end_on(std::exp(between(-7, -3))) : figure();
    const auto set = [&](const char* target, double value) {
      for (const ParamId id : program.rig.params().match(target)) program.rig.set_rest(id, value);
    };
    const int refresh_hz = std::array{12, 48, 48, 120}[random() % 4];
    set("clock.refresh", refresh_hz);
    set("camera.zoom", std::exp(between(-4.5, 1)));
    for (const char* pan : {"camera.pan_x", "camera.pan_y"})
      set(pan, one_in(3) ? between(0.95, 1.05) : between(-0.5, 0.5));
    for (const char* choice : {"beam.hide", "beam.scan", "beam.route"})
      if (one_in(2)) set(choice, static_cast<double>(random() % 3));
    if (one_in(3)) set("depth.display", static_cast<double>(random() % 5));
    if (one_in(4)) set("clock.turns", std::exp(between(0, 7)));
    if (one_in(4)) set("bone.*.r", 0);
    if (one_in(4)) set("beam.flyback", 1);
    if (one_in(4)) set("shade.outline", 1);
    if (seed % 3 == 0) set("beam.brightness", std::fmod(0.618 * seed, 1));

    DeviceSpec device{seed % 8 == 0 ? 192000.0 : 48000.0, one_in(2)};
    if (one_in(2)) {
      for (ScopeProfile::Deflection* axis : {&device.profile.x, &device.profile.y})
        *axis = {std::exp(level(-4.6, 2)), one_in(2) ? level(-1, 1) : 0, one_in(2)};
      if (one_in(2)) device.profile.rotation_deg = level(-180, 180);
      if (one_in(3)) device.profile.slew_per_ms = level(20, 100);
    }

    EngineFixture fixture(program, device);
    const auto frame = static_cast<std::size_t>(device.rate_hz / refresh_hz);
    fixture.play(frame * (1 + refresh_hz / 40));  // the fade
    const Take first = fixture.play(frame);
    const double worst = std::max(
        {worst_square(first), worst_square(joined(first)), worst_square(fixture.play(frame))});
    CAPTURE(seed);
    CHECK(worst <= 0.1);
    near_limit += worst > 0.04 ? 1 : 0;
  }
  CHECK(near_limit > seeds / 4);
}

TEST_CASE("A shrinking figure loses its light by degrees, and stays in sight", "[engine][slow]") {
  const DeviceSpec device{192000, GENERATE(true, false)};
  std::vector<double> lights;
  for (int step = 0; step <= 60; ++step) {
    const double r = 0.15 * std::pow(0.95, step);
    EngineFixture fixture(end_on(r), device);
    fixture.play(4000);
    double& light = lights.emplace_back();
    for (const Sample& at : fixture.play(4000))
      light += from_centre(at) < 1.5 * r ? at.z / 4000 : 0;
    CAPTURE(device.has_z, step);
    if (step > 0) CHECK(light == Approx(lights[step - 1]).epsilon(0.3));
  }
  CHECK(lights.front() > 0.8);
  CHECK(lights.back() == Approx(0.075).margin(0.025));
}

TEST_CASE("A Z that is AC-coupled or too weak is not trusted to dim a spot", "[engine]") {
  const ScopeProfile profile =
      GENERATE(ScopeProfile{.z = {.droop_hz = 20}},
               ScopeProfile{.z = {.least_volts = 3.8F}, .card_volts = 2.88F});
  Take take = EngineFixture(end_on(), {.profile = profile}).play(1000);
  for (Sample& sample : take) sample.z = 1;
  CHECK(worst_square(take) <= 0.1);
}

TEST_CASE("The spot killer follows a change of profile", "[engine]") {
  EngineFixture fixture(figure());
  fixture.play(1000);
  fixture.engine.set_profile({.x = {0.02F}, .y = {0.02F}});
  CHECK(worst_square(fixture.play(1000)) <= 0.1);
  fixture.engine.offer(figure(), ProgramChangeKind::edit);
  CHECK(worst_square(fixture.play(1000)) <= 0.1);
}

TEST_CASE("A blackout is over 10 dB(A) quieter than a figure", "[engine]") {
  const double rate_hz = GENERATE(48000, 192000);
  const auto loudness = [&](double blackout) {
    EngineFixture fixture(figure({{"beam.blackout", blackout}}), {rate_hz, false});
    return loudness_db(fixture.play(static_cast<std::size_t>(rate_hz / 24)), rate_hz, blackout > 0);
  };
  CHECK(loudness(1) < loudness(0) - 10);
}

TEST_CASE("A blackout begins, goes on and ends with no step and no spot", "[engine]") {
  const double refresh_hz = GENERATE(12, 48, 53.7, 120);
  EngineFixture fixture(figure({{"clock.refresh", refresh_hz}}), {.has_z = false});
  const auto frames = [&](double count) {
    return static_cast<std::size_t>(std::ceil(count * 48000 / refresh_hz));
  };
  fixture.events.push({1, SetValue{param_id("beam.blackout"), 1}});
  fixture.events.push(
      {static_cast<std::int64_t>(frames(19.5)), SetValue{param_id("beam.blackout"), 0}});
  const Take take = fixture.play(frames(21));
  const std::span<const Sample> all(take);
  CHECK(from_centre(take[frames(2)]) > 0.99);
  CHECK(from_centre(take.back()) < 0.9);
  CHECK(longest_step(all.subspan(frames(1) - 1, frames(19) + 12)) < 0.06);
  CHECK(longest_step(all.subspan(frames(2), frames(17))) < 0.006);
  for (const double first : {0.5, 1.0, 5.0, 19.5})
    CHECK(worst_square(all.subspan(frames(first), frames(1))) <= 0.1);
}

TEST_CASE("With no Z, a fade goes out and comes back with no flash", "[engine]") {
  const std::size_t frames_dark = GENERATE(1, 2);  // each ends on another side of the track
  EngineFixture fixture(figure({{"beam.brightness", 0.01}}), {.has_z = false});
  fixture.play(1000);
  const auto dark_until = static_cast<std::int64_t>(1500 + 1000 * frames_dark);
  fixture.events.push({1500, SetValue{param_id("beam.brightness"), 0}});
  fixture.events.push({dark_until, SetValue{param_id("beam.brightness"), 0.01F}});
  std::ptrdiff_t least = 1000;
  for (int frame = 0; frame < 5; ++frame) {
    const auto lit = std::ranges::count_if(
        fixture.play(1000), [](const Sample& at) { return from_centre(at) < 0.95F; });
    CHECK(lit <= 12);
    least = std::min(least, lit);
  }
  CHECK(least == 0);
}

TEST_CASE("The resting track can lie outside the picture", "[engine]") {
  const ScopeProfile profile{.x = {.gain = 0.3F, .offset = 0.1F, .rest = 0.8F},
                             .y = {.gain = 0.5F}};
  const Take take = EngineFixture(Program{}, {48000, false, profile}).play(2000);
  for (const Sample& at : take)
    REQUIRE(std::max(std::abs(at.x - 0.1) / 0.8, std::abs(at.y) / 0.5) == Approx(1));
}

TEST_CASE("A lit beam never rests, from the start to the stop", "[engine]") {
  const DeviceSpec device{GENERATE(48000.0, 192000.0), GENERATE(true, false)};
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
    CAPTURE(device.rate_hz, device.has_z, i);
    EngineFixture fixture(figure(cases[i]), device);
    const auto tenth = static_cast<std::size_t>(device.rate_hz / 10);
    CHECK(longest_rest_s(fixture.play(tenth), device.rate_hz) < longest_safe_rest_s);
    fixture.engine.fade_out();
    CHECK(longest_rest_s(fixture.play(2 * tenth), device.rate_hz) < longest_safe_rest_s);
  }
}

TEST_CASE("With nothing to show the beam is dark, or rests on the edge", "[engine]") {
  const DeviceSpec device{.has_z = GENERATE(true, false)};
  const std::vector<Program> programs{Program{},
                                      figure({{"camera.zoom", 0}}),
                                      figure({{"bone.*.r", 0}, {"bone.*.length", 0}}),
                                      figure({{"camera.pan_x", 3}}),
                                      figure({{"navel.y", -1e30}}),
                                      figure({{"navel.z", 20}}),  // behind the eye
                                      figure({{"beam.brightness", 0}})};
  for (std::size_t i = 0; i < programs.size(); ++i) {
    CAPTURE(device.has_z, i);
    const Take take = EngineFixture(programs[i], device).play(3000);
    CHECK(longest_rest_s(take, device.rate_hz) < longest_safe_rest_s);
    if (device.has_z) {
      CHECK(std::ranges::all_of(take, is_dark));
    } else {
      check_rests_on_the_edge(take);
    }
  }
}

TEST_CASE("Once stopped, a beam with no Z rests on the edge", "[engine]") {
  EngineFixture fixture(figure(), {.has_z = false});
  fixture.play(1500);
  fixture.engine.fade_out();
  fixture.play(4000);
  REQUIRE(fixture.engine.is_dark());
  check_rests_on_the_edge(fixture.play(2000));
}

TEST_CASE("What lies off the screen is dark, not smeared along its edge", "[engine]") {
  const double hide = GENERATE(0, 1, 2);
  const double pan = GENERATE(-1.2, 0.9);
  CAPTURE(hide, pan);
  const Settings settings{
      {"beam.hide", hide}, {"camera.zoom", 3}, {"camera.pan_x", pan}, {"beam.flyback", 0.5}};
  const Take take = EngineFixture(figure(settings), {192000}).play(12000);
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
    Program program = figure();
    const ParamTable params = program.rig.params();
    const auto wild_setting = [&] {
      const auto id = static_cast<ParamId>(random() % params.size());
      return SetValue{id, wild_value(params.spec(id), random)};
    };
    program.oscillators[0].targets.push_back(wild_setting().id);
    for (const RigParam choice :
         std::to_array<RigParam>({"beam.hide", "beam.scan", "beam.route"})) {
      program.rig.set_rest(param_id(choice), static_cast<double>(random() % 3));
    }
    for (unsigned i = 0; i < seed % 20; ++i) {
      const SetValue setting = wild_setting();
      program.rig.set_rest(setting.id, setting.value);
    }

    const DeviceSpec device{.has_z = seed % 3 != 0};
    EngineFixture fixture(program, device);
    for (std::int64_t sample = 500; sample < 5000; sample += 500) {
      const SetValue setting = wild_setting();
      const Nudge nudge{setting.id, setting.value};
      fixture.events.push({sample, random() % 2 == 0 ? Action(setting) : Action(nudge)});
    }
    const Take take = fixture.play(6000);
    CAPTURE(seed);
    CHECK(std::ranges::all_of(take, is_valid));
    CHECK(longest_rest_s(take, device.rate_hz) < 0.25 / 12);  // refresh may be at its least
    CHECK(std::ranges::all_of(fixture.engine.instance()->latest_frame().values,
                              [](float v) { return std::isfinite(v); }));
    lit += device.has_z && !std::ranges::all_of(take, is_dark) ? 1 : 0;
  }
  CHECK(lit > seeds / 4);
}

}  // namespace animac::test
