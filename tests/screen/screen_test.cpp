#include "screen/screen.hpp"

#include <catch2/catch.hpp>
#include <functional>
#include <limits>
#include <numeric>

#include "base/maths.hpp"

using namespace animac;

namespace {

constexpr double turn = 2 * std::numbers::pi;

// Gives the beam at a share of the way through a frame.
using Figure = std::function<Spot(double)>;

Spot at(double x, double y, double light = 1) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(light)};
}

Spot ring(double t) { return at(0.5 * std::cos(turn * t), 0.5 * std::sin(turn * t)); }

std::vector<float> frame_of(const Figure& figure, int samples) {
  std::vector<float> frame;
  for (int i = 0; i < samples; ++i) {
    const Spot spot = figure(static_cast<double>(i) / samples);
    frame.insert(frame.end(), {spot.x, spot.y, spot.light});
  }
  return frame;
}

Screen still(const Figure& figure, int size, int samples = 1000, const Cables& cables = {}) {
  Screen screen({48.0 * samples, cables}, size);
  const std::vector<float> frame = frame_of(figure, samples);
  screen.feed(frame);
  screen.clear();
  screen.feed(frame);
  return screen;
}

double light_where(Screen& screen, const std::function<bool(double x, double y)>& inside) {
  const std::span<const float> glow = screen.glow();
  const int size = screen.size();
  double sum = 0;
  for (int row = 0, i = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column, ++i) {
      if (inside((2.0 * column + 1) / size - 1, 1 - (2.0 * row + 1) / size)) sum += glow[i];
    }
  }
  return sum;
}

double all_light(Screen& screen) {
  return light_where(screen, [](double, double) { return true; });
}

// Level lines, `gap` apart, over the middle of the screen.
Figure hatching(double gap) {
  return [gap](double t) {
    return at(0.3 * std::sin(turn * t * 0.25 / gap), 0.5 * t - 0.25, t > 0.02 && t < 0.98);
  };
}

}  // namespace

TEST_CASE("The reconstruction filter follows a sine between its samples", "[screen]") {
  const auto sine = [](double sample) { return std::sin(turn * sample / 4.3); };
  Reconstruction filter;
  for (int i = 0; i < 100; ++i) {
    const auto points = filter.process(static_cast<float>(sine(i)));
    for (std::size_t k = 0; i > 20 && k < points.size(); ++k) {
      REQUIRE(points[k] == Approx(sine(i - 10 + static_cast<double>(k) / 8)).margin(1e-3));
    }
  }
}

TEST_CASE("A circle of six samples a turn is round, not a hexagon", "[screen]") {
  Screen screen = still([](double t) { return ring(100 * t); }, 512, 600);
  // A hexagon's sides would come within 0.433 of the centre.
  CHECK(light_where(screen, [](double x, double y) {
          return std::abs(std::hypot(x, y) - 0.5) < 0.012;
        }) == Approx(1).margin(0.001));
}

TEST_CASE("The glow sums to the beam's mean light at any size and rate", "[screen]") {
  const int size = GENERATE(16, 101, 1024);
  const int samples = GENERATE(160, 4000);
  Screen screen = still([](double t) { return at(ring(t).x, ring(t).y, 0.5); }, size, samples);
  CHECK(all_light(screen) == Approx(0.5).margin(0.011));  // less the gun's cutoff
}

TEST_CASE("Light goes by time, so a slow beam is brighter", "[screen]") {
  // A sine spends a third of its time in the middle half of its swing.
  Screen screen = still([](double t) { return at(0.8 * std::sin(turn * t), 0); }, 400);
  CHECK(light_where(screen, [](double x, double) { return std::abs(x) < 0.4; }) ==
        Approx(1.0 / 3).margin(0.002));
}

TEST_CASE("A resting beam makes a Gaussian spot in the right place", "[screen]") {
  Screen screen = still([](double) { return at(0.5, 0.25); }, 2048, 100);
  const double reach = 2.0 / 1024;  // two pixels each way
  const double on_each_axis = std::erf(reach / Phosphor::spot_sigma / std::numbers::sqrt2);
  CHECK(light_where(screen, [&](double x, double y) {
          return std::max(std::abs(x - 0.5), std::abs(y - 0.25)) < reach;
        }) == Approx(on_each_axis * on_each_axis).margin(0.02));
}

TEST_CASE("With no Z cable the beam is always on", "[screen]") {
  const Figure dark = [](double t) { return at(ring(t).x, ring(t).y, 0); };
  Screen cabled = still(dark, 64);
  Screen loose = still(dark, 64, 1000, {.z = Cables::none});
  CHECK(std::ranges::max(cabled.picture().rgb) == 0);
  CHECK(all_light(loose) == Approx(1).margin(0.001));
}

TEST_CASE("Afterglow fades by 1/e in its time, however long the screen has run", "[screen]") {
  Screen screen({48000}, 64, 0.02);
  const std::vector<float> lit = frame_of(ring, 960);
  for (int i = 0; i < GENERATE(10, 200); ++i) screen.feed(lit);
  CHECK(all_light(screen) == Approx(1).margin(0.002));
  screen.feed(std::vector<float>(3 * (960 + screen.latency_samples())));
  CHECK(all_light(screen) == Approx(std::exp(-1)).margin(0.005));
}

TEST_CASE("Lines 0.01 apart stay distinct at 1024 pixels", "[screen]") {
  Screen screen = still(hatching(0.01), 1024, 4000);
  const Picture& picture = screen.picture();
  std::vector<int> green;
  for (std::size_t row = 480; row < 540; ++row)
    green.push_back(picture.rgb[3 * (row * 1024 + 512) + 1]);
  CHECK(std::ranges::max(green) > 180);
  CHECK(std::ranges::min(green) < 100);
}

TEST_CASE("Exposure suits sparse and dense figures at any size and rate", "[screen]") {
  const int size = GENERATE(100, 1024);
  const int samples = GENERATE(1000, 4000);
  for (const Figure& figure : {Figure(ring), hatching(0.01)}) {
    Screen screen = still(figure, size, samples);
    const auto column = screen.brightness().subspan(static_cast<std::size_t>(size) / 2);
    float peak = 0;
    for (std::size_t i = 0; i < column.size(); i += size) peak = std::max(peak, column[i]);
    CHECK(peak > 0.6F);
    CHECK(peak < 0.95F);
  }
}

TEST_CASE("Exposure does not undo a fade", "[screen]") {
  Screen full = still(ring, 256);
  Screen faint = still([](double t) { return at(ring(t).x, ring(t).y, 0.05); }, 256);
  CHECK(std::ranges::max(faint.brightness()) < std::ranges::max(full.brightness()) / 3);
}

TEST_CASE("A line is green with a halo, and a hot spot is pale", "[screen]") {
  Screen line = still(ring, 512);
  const std::vector<std::uint8_t> rgb = line.picture().rgb;
  const auto pixel = [&](std::size_t column) {
    return &rgb[3 * (std::size_t{256} * 512 + column)];
  };
  CHECK(pixel(384)[1] > pixel(384)[0] + 60);
  CHECK(pixel(390)[1] > 3);
  CHECK(pixel(390)[1] < 60);
  CHECK(pixel(256)[1] == 0);

  Screen spot = still([](double) { return at(0, 0); }, 512);
  CHECK(spot.picture().rgb[3 * (std::size_t{256} * 512 + 256)] > 200);
}

TEST_CASE("Wild samples, and a beam far off the screen, leave a finite picture", "[screen]") {
  const float infinity = std::numeric_limits<float>::infinity();
  const std::array wild{std::nanf(""), infinity, -infinity, 1e38F, -1.0F, 0.3F, 1.0F};
  std::vector<float> samples(3000);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = wild[i * i / 5 % wild.size()];
  for (const float gain : {1.0F, 400.0F}) {
    Screen screen({48000, {}, {.x_coupling_hz = 5, .matrix = {gain, 0, 0, gain}}}, 97, 0.03);
    screen.feed(samples);
    CHECK(all_light(screen) > 0);
    CHECK(all_light(screen) <= 1);
    CHECK(screen.picture().rgb.size() == std::size_t{3} * 97 * 97);
  }
}
