#include "core/motion/oscillator.hpp"

#include <catch2/catch.hpp>

#include "core/base/maths.hpp"

namespace animac {
namespace {

const ParamTable params({}, {"slow", "fast"});
constexpr ParamId x = param_id("navel.x");
constexpr ParamId y = param_id("navel.y");

struct Sine {
  float rate_hz = 0;
  float depth = 0;
  float phase_deg = 0;
};

Values at(double time_s, OscillatorBank& bank, const std::vector<Sine>& sines) {
  Values values = params.defaults();
  for (std::size_t i = 0; i < sines.size(); ++i) {
    values[params.id("oscillator.*.rate", i)] = sines[i].rate_hz;
    values[params.id("oscillator.*.depth", i)] = sines[i].depth;
    values[params.id("oscillator.*.phase", i)] = sines[i].phase_deg;
  }
  bank.add_to(values, time_s);
  return values;
}

double sine_of(double cycles) { return std::sin(2 * std::numbers::pi * cycles); }

}  // namespace

TEST_CASE("Each oscillator adds depth times sin(360 rate t + phase), even a week on", "[motion]") {
  OscillatorBank bank(params, {{{x, y}}, {{x}}});
  for (const double t : {0.0, 0.3, 1.7, 604800.3}) {
    const Values values = at(t, bank, {{0.5F, 20, 90}, {-3, 2}});
    CHECK(values[y] == Approx(20 * sine_of(0.5 * t + 0.25)).margin(1e-5));
    CHECK(values[x] == Approx(values[y] + 2 * sine_of(-3 * t)).margin(1e-5));
  }
}

TEST_CASE("Changing a rate continues from the phase that was reached", "[motion]") {
  OscillatorBank bank(params, {{{x}}});
  at(0, bank, {{1, 1}});
  CHECK(at(100.1, bank, {{3, 1}})[x] == Approx(sine_of(0.1)));
  CHECK(at(100.2, bank, {{0, 1}})[x] == Approx(sine_of(0.4)));
  CHECK(at(200.0, bank, {{-1, 1}})[x] == Approx(sine_of(0.4)));
  CHECK(at(200.1, bank, {{-1, 1}})[x] == Approx(sine_of(0.3)));
}

TEST_CASE("One oscillator can move the depth of a later one", "[motion]") {
  OscillatorBank bank(params, {{{params.id("oscillator.*.depth", 1)}}, {{x}}});
  CHECK(at(0, bank, {{0, 3, 90}, {0, 2, 90}})[x] == 5);
}

}  // namespace animac
