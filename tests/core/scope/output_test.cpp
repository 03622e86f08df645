#include "core/scope/output.hpp"

#include <hwy/targets.h>

#include <catch2/catch.hpp>
#include <limits>
#include <random>

#include "core/scope/interleave.hpp"

using namespace animac;

namespace {

using Floats = std::vector<float>;
using Limits = std::numeric_limits<float>;

const Floats wild{Limits::quiet_NaN(),
                  Limits::infinity(),
                  -Limits::infinity(),
                  Limits::max(),
                  -1e30F,
                  Limits::denorm_min(),
                  0,
                  1,
                  -1,
                  3};

struct Signals {
  Floats x, y, z;
  Floats shares, aside;  // optional: each colour's fraction of Z, and the left eye's X

  explicit Signals(std::size_t size, float at_x = 0, float at_y = 0, float light = 1)
      : x(size, at_x), y(size, at_y), z(size, light) {}

  // Depth is a copy of X, and sync of Z.
  BeamBlock block(std::size_t first, std::size_t size) const {
    BeamBlock beam{&x[first], &y[first], &z[first], &x[first], &z[first], size};
    if (!shares.empty()) beam.red = beam.green = beam.blue = &shares[first];
    if (!aside.empty()) {
      beam.x_left = &aside[first];
      beam.x_right = beam.x;
    }
    return beam;
  }
};

Signals noise(std::size_t size) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> level(-1, 1);
  Signals signals(size);
  for (std::size_t i = 0; i < size; ++i) {
    signals.x[i] = level(random);
    signals.y[i] = level(random);
    signals.z[i] = std::abs(level(random));
  }
  return signals;
}

// A list of samples for each output. At 100 kHz a sample is 10 microseconds.
std::vector<Floats> run(const Signals& in, const ScopeProfile& profile,
                        std::string_view channels = "x,y,z", std::size_t block = 100000) {
  const Routing routing = parse_routing(channels);
  const std::size_t width = routing.outputs.size();
  Output output({100000, routing, profile});
  Floats woven(in.x.size() * width, 9);
  for (std::size_t i = 0; i < in.x.size(); i += block) {
    const std::size_t size = std::min(block, in.x.size() - i);
    output.process(in.block(i, size), std::span(woven).subspan(i * width, size * width));
  }
  std::vector<Floats> outputs(width);
  for (std::size_t i = 0; i < woven.size(); ++i) outputs[i % width].push_back(woven[i]);
  return outputs;
}

double centroid(const Floats& samples) {
  double sum = 0;
  double moment = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    sum += samples[i];
    moment += samples[i] * static_cast<double>(i);
  }
  return moment / sum;
}

constexpr ScopeProfile everything{.x = {0.7F, 0.1F, true, 5},
                                  .y = {0.8F, -0.1F, false, 7},
                                  .z = {0.6F, -0.4F, -33, 2.2F, 20},
                                  .rotation_deg = 12,
                                  .aspect = 1.25F,
                                  .slew_per_ms = 120};

}  // namespace

TEST_CASE("The default profile passes every signal through exactly", "[output]") {
  const Signals in = noise(1003);
  const Floats silence(1003);
  CHECK(run(in, {}, "x,y") == std::vector{in.x, in.y});
  CHECK(run(in, {}, "y,x,z") == std::vector{in.y, in.x, in.z});
  CHECK(run(in, {}, "x,y,-,z") == std::vector{in.x, in.y, silence, in.z});
  CHECK(run(in, {}, "depth,red,green,blue,sound,sync") ==
        std::vector{in.x, in.z, in.z, in.z, silence, in.z});
}

TEST_CASE("Interleaving matches its scalar twin on every instruction set", "[output]") {
  Signals in = noise(70);
  for (std::size_t i = 0; i < 70; i += 3) in.x[i] = in.z[69 - i] = wild[i % wild.size()];
  const std::vector<const float*> all{in.x.data(), in.z.data(), nullptr, in.y.data(), in.x.data()};
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (std::size_t width = 1; width <= all.size(); ++width) {
      for (std::size_t size = 0; size <= 70; ++size) {
        Floats fast(size * width + 32, 9);
        Floats plain = fast;
        interleave(std::span(all).first(width), size, fast.data());
        interleave_scalar(std::span(all).first(width), size, plain.data());
        REQUIRE(fast == plain);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("The output stage does not depend on the size of its blocks", "[output]") {
  const Signals in = noise(3000);
  const std::size_t block = GENERATE(1, 7, 64, 1000);
  for (const ScopeProfile& profile : {ScopeProfile{}, everything}) {
    CHECK(run(in, profile, "x,y,z,sync", block) == run(in, profile, "x,y,z,sync"));
  }
}

TEST_CASE("Gain, offset, inversion and Z levels follow their formulas", "[output]") {
  const auto out = run(Signals(1, 0.5F, 0.25F, 0.25F),
                       {.x = {0.5F, 0.125F}, .y = {2, 0.25F, true}, .z = {0.5F, -0.5F}});
  CHECK(out == std::vector<Floats>{{0.375F}, {-0.25F}, {0.25F}});
  CHECK(run(Signals(1, 0, 0, 0.25F), {.z = {.gamma = 2}})[2][0] == Approx(0.5));
}

TEST_CASE("Rotation is anticlockwise, and aspect shrinks the longer axis", "[output]") {
  const Signals in(1, 0.8F, 0.4F);
  CHECK(run(in, {.rotation_deg = 90})[0][0] == Approx(-0.4));
  CHECK(run(in, {.rotation_deg = 90})[1][0] == Approx(0.8));
  CHECK(run(in, {.aspect = 2}, "x,y") == std::vector<Floats>{{0.4F}, {0.4F}});
  CHECK(run(in, {.aspect = 0.5F}, "x,y") == std::vector<Floats>{{0.8F}, {0.2F}});
}

TEST_CASE("What a profile pushes past full scale is dark", "[output]") {
  const Signals in(1, 0.8F, 0.8F);
  CHECK(run(in, {.x = {.gain = 1.2F}})[2][0] == 1);
  CHECK(run(in, {.x = {.gain = 1.3F}})[2][0] == 0);
  CHECK(run(in, {.y = {.offset = 0.3F}, .z = {0.7F, 0}})[2][0] == 0.7F);
  CHECK(run(in, {.rotation_deg = 45})[2][0] == 0);
}

TEST_CASE("With no Z, a beam pushed into a corner races round the border", "[output]") {
  const auto out = run(Signals(2000, 0.5F, -0.5F), {.x = {.gain = 3}, .y = {.gain = 3}}, "x,y");
  for (std::size_t i = 102; i < 2000; ++i) {
    const float step = std::hypot(out[0][i] - out[0][i - 1], out[1][i] - out[1][i - 1]);
    REQUIRE(step == Approx(8.0 / 400).margin(1e-4));
    REQUIRE(std::max(std::abs(out[0][i]), std::abs(out[1][i])) == Approx(1));
  }
}

TEST_CASE("Z's delay is right to a fiftieth of a sample, either way", "[output]") {
  const float delay_us = GENERATE(2.5F, 10, 17.5F, 5000, -3, -20, -26, -5000);
  Signals in(1200);
  for (std::size_t i = 0; i < 1200; ++i) {
    const float from_peak = (static_cast<float>(i) - 100) / 6;
    in.x[i] = in.z[i] = std::exp(-from_peak * from_peak);
  }
  const auto out = run(in, {.z = {.delay_us = delay_us}}, "x,z,sync,depth");
  CHECK(centroid(out[1]) - centroid(out[0]) == Approx(delay_us / 10).margin(0.02));
  CHECK(out[2] == out[0]);
  CHECK(out[3] == out[0]);
  if (delay_us > 0) CHECK(out[0] == in.x);
}

TEST_CASE("Z's delay line starts dark, and a delayed edge does not ring", "[output]") {
  Signals in(8);
  std::fill(in.z.begin() + 3, in.z.end(), 0.0F);
  CHECK(run(in, {.z = {0.5F, 0, 25}})[2] == Floats{0.5F, 0.5F, 0.25F, 0, 0, 0.25F, 0.5F, 0.5F});
}

TEST_CASE("The slew limit holds the beam's speed, and darkens it while it lags", "[output]") {
  Signals in(60);
  std::fill(in.x.begin() + 20, in.x.end(), 0.95F);
  const auto out = run(in, {.slew_per_ms = 10});
  for (std::size_t i = 1; i + 1 < 60; ++i) {
    CHECK(out[0][i] - out[0][i - 1] < 0.1001F);
    if (out[0][i + 1] != out[0][i - 1]) CHECK(out[2][i] == 0);
  }
  CHECK(out[0].back() == 0.95F);
  CHECK(out[2][10] == 1);
  CHECK(out[2].back() == 1);
}

TEST_CASE("Droop compensation does not wind up on a steady level", "[output]") {
  const auto out = run(Signals(300000, 0.2F), {.x = {.droop_hz = 5}});
  CHECK(std::ranges::max(out[0]) == Approx(0.2 * (1 + 5 / std::numbers::e)).epsilon(0.01));
  CHECK(out[0].back() == Approx(0.2).margin(1e-4));
}

TEST_CASE("No profile and no input puts a NaN or more than 1 on an output", "[output]") {
  std::mt19937 random(2);
  const auto any = [&] { return wild[random() % wild.size()]; };
  Signals in = noise(300);
  for (std::size_t i = 0; i < 300; i += 2)
    std::tie(in.x[i], in.y[i], in.z[i]) = std::tuple(any(), any(), any());

  for (const char* channels : {"x,y,z,depth,sync", "x,y"}) {
    const Routing routing = parse_routing(channels);
    Output output({192000, routing, {}});
    Floats out(300 * routing.outputs.size());
    for (int trial = 0; trial < 300; ++trial) {
      output.process(in.block(0, 300), out);
      REQUIRE(std::ranges::all_of(out, [](float sample) { return std::abs(sample) <= 1; }));
      output.set_profile({{any(), any(), false, any()},
                          {any(), any(), true, any()},
                          {any(), any(), any(), any(), any()},
                          any(),
                          any(),
                          any()});
    }
    // Nor has any of that left a NaN behind in a filter.
    output.set_profile({.x = {0.5F}, .slew_per_ms = 100});
    output.process(Signals(300, 0.5F).block(0, 300), out);
    CHECK(out[out.size() - routing.outputs.size()] == 0.25F);
  }
}

TEST_CASE("Each colour is what Z would be, were it dimmed to that colour's share", "[scope]") {
  const ScopeProfile profile =
      GENERATE(ScopeProfile{},
               ScopeProfile{.x{.gain = 1.2F}, .z{0.5F, -0.3F, -13, 2.2F, 10}, .slew_per_ms = 150});
  Signals tinted = noise(1000);
  const Floats white = run(tinted, profile)[2];
  CHECK(run(tinted, profile, "red,green,blue") == std::vector{white, white, white});

  tinted.shares.assign(tinted.z.rbegin(), tinted.z.rend());
  Signals dimmed = noise(1000);
  std::ranges::transform(dimmed.z, tinted.shares, dimmed.z.begin(), std::multiplies());
  const Floats dim = run(dimmed, profile)[2];
  CHECK(dim != white);
  CHECK(run(tinted, profile, "red,z,blue", 37) == std::vector{dim, white, dim});
}

TEST_CASE("Each eye's X is corrected as X is, and is dark where it clips", "[scope]") {
  const ScopeProfile profile{.x{0.7F, 0.1F, true, 5}, .z{.delay_us = -25}, .rotation_deg = 10};
  Signals pair = noise(1000);
  pair.aside.assign(pair.x.rbegin(), pair.x.rend());
  Signals left = noise(1000);
  left.x = pair.aside;
  const auto out = run(pair, profile, "x_left,x_right,y,z", 37);
  CHECK(out[0] == run(left, profile)[0]);
  CHECK(out[1] == run(pair, profile)[0]);

  Signals edge(10, 0.4F);
  edge.aside.assign(10, 0.6F);
  CHECK(run(edge, {.x{.gain = 2}}, "x_right,y,z")[2].back() == 1);
  CHECK(run(edge, {.x{.gain = 2}}, "x_left,y,z")[2].back() == 0);
}
