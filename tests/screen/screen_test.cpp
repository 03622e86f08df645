#include "screen/screen.hpp"

#include <catch2/catch.hpp>
#include <functional>
#include <limits>
#include <numeric>

#include "core/base/maths.hpp"

using namespace animac;

namespace {

constexpr double turn = 2 * std::numbers::pi;

// Gives the beam at a share of the way through a frame.
using Figure = std::function<BeamPoint(double)>;

BeamPoint at(double x, double y, double light = 1) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(light)};
}

BeamPoint ring(double t) { return at(0.5 * std::cos(turn * t), 0.5 * std::sin(turn * t)); }

std::vector<float> frame_of(const Figure& figure, int samples) {
  std::vector<float> frame;
  for (int i = 0; i < samples; ++i) {
    const BeamPoint spot = figure(static_cast<double>(i) / samples);
    frame.insert(frame.end(), {spot.x, spot.y, spot.light});
  }
  return frame;
}

Screen still(const Figure& figure, int size, int samples = 1000,
             const ChannelMap& channel_map = {}) {
  Screen screen({48.0 * samples, channel_map}, size);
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
  ReconstructionFilter filter;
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
  Screen loose = still(dark, 64, 1000, {.z = ChannelMap::none});
  CHECK(std::ranges::max(cabled.picture().rgb) == 0);
  CHECK(all_light(loose) == Approx(1).margin(0.001));
}

TEST_CASE("Afterglow fades by 1/e in its time, however long the screen has run", "[screen]") {
  Screen screen({48000}, 64, 0.02);
  const std::vector<float> lit = frame_of(ring, 960);
  for (int i = 0; i < GENERATE(10, 200); ++i) screen.feed(lit);
  CHECK(all_light(screen) == Approx(1).margin(0.002));
  // It is averaged over one period, which here is as long as the afterglow.
  screen.set_period(0.02);
  screen.feed(std::vector<float>(3 * (960 + screen.latency_samples())));
  const double before = all_light(screen);
  CHECK(before == Approx(1 - std::exp(-1)).margin(0.005));
  screen.feed(std::vector<float>(std::size_t{3} * 960));
  CHECK(all_light(screen) / before == Approx(std::exp(-1)).margin(0.005));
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

namespace {

constexpr int live_rate_hz = 48000;

// Feeds the next 1/60 s of a figure that is drawn so many times a second.
void feed_sixtieth(Screen& screen, int number, double refresh_hz, const Figure& figure) {
  const auto part = [&](double share) { return figure((number + share) / 60 * refresh_hz); };
  screen.feed(frame_of(part, live_rate_hz / 60));
}

std::array<int, 3> colour_at(Screen& screen, double x, double y) {
  const double half = screen.size() / 2.0;
  const auto pixel = static_cast<std::size_t>(half * (1 - y)) * screen.size() +
                     static_cast<std::size_t>(half * (1 + x));
  const std::uint8_t* rgb = &screen.picture().rgb[3 * pixel];
  return {rgb[0], rgb[1], rgb[2]};
}

// How much the light of a quarter of a still ring changes from picture to picture.
double flicker(double refresh_hz, PhosphorType phosphor_type, std::optional<double> told_s) {
  Screen screen({live_rate_hz}, 64, live_afterglow_s);
  screen.set_look({.phosphor_type = phosphor_type});
  screen.set_period(told_s);
  std::vector<double> lights;
  for (int i = 0; i < 45; ++i) {
    feed_sixtieth(screen, i, refresh_hz, ring);
    if (i >= 25)
      lights.push_back(light_where(screen, [](double x, double y) { return x > 0 && y > 0; }));
  }
  return std::ranges::max(lights) / std::ranges::min(lights) - 1;
}

}  // namespace

TEST_CASE("A still figure does not flicker at 60 pictures a second, whatever its refresh",
          "[screen]") {
  const double refresh_hz = GENERATE(12.5, 25.0, 48.0, 50.3, 110.0);
  CHECK(flicker(refresh_hz, PhosphorType::p31, std::nullopt) < 0.01);
  CHECK(flicker(refresh_hz, PhosphorType::p11, std::nullopt) < 0.01);
  CHECK(flicker(refresh_hz, PhosphorType::p31, 0.5 / refresh_hz) > 0.1);
}

TEST_CASE("The exposure follows a change of figure gently", "[screen]") {
  Screen screen({live_rate_hz}, 128, live_afterglow_s);
  std::vector<double> gains;
  for (int i = 0; i < 300; ++i) {
    const double radius = i < 90 ? 0.2 : 1.8;
    feed_sixtieth(screen, i, 48,
                  [&](double t) { return at(radius * ring(t).x, radius * ring(t).y); });
    const double seen = std::ranges::max(screen.brightness());
    gains.push_back(seen / (1 - seen) / std::ranges::max(screen.glow()));
  }
  for (std::size_t i = 60; i < gains.size(); ++i)
    REQUIRE(gains[i] == Approx(gains[i - 1]).epsilon(0.03));
  CHECK(gains.back() > 3 * gains[89]);
}

TEST_CASE("Each phosphor type has its own colour", "[screen]") {
  Screen screen = still(ring, 255);
  const auto colour_of = [&](PhosphorType phosphor_type) {
    screen.set_look({.phosphor_type = phosphor_type});
    return colour_at(screen, 0.5, 0);
  };
  const auto p1 = colour_of(PhosphorType::p1);
  const auto p11 = colour_of(PhosphorType::p11);
  const auto p4 = colour_of(PhosphorType::p4);
  const auto p3 = colour_of(PhosphorType::p3);
  CHECK(p1[1] > std::max(p1[0], p1[2]) + 60);
  CHECK(p1[2] < colour_of(PhosphorType::p31)[2] - 40);
  CHECK((p11[2] > p11[1] + 40 && p11[1] > p11[0] + 40));
  CHECK(std::ranges::min(p4) > std::ranges::max(p4) - 30);
  CHECK((p3[0] > p3[1] + 30 && p3[1] > p3[2] + 60));
}

TEST_CASE("P7 is blue where the beam is and yellow where it was", "[screen]") {
  const auto colours = [](const ScreenLook& look) {
    Screen screen({live_rate_hz}, 101, live_afterglow_s);
    screen.set_look(look);
    for (int i = 0; i < 48; ++i) {
      feed_sixtieth(screen, i, 48,
                    [i](double t) { return at(i < 36 ? -0.495 : 0.495, ring(t).y); });
    }
    return std::pair(colour_at(screen, 0.495, 0), colour_at(screen, -0.495, 0));
  };
  const auto [now, before] = colours({.phosphor_type = PhosphorType::p7});
  CHECK(now[2] > now[0] + 40);
  CHECK(std::min(before[0], before[1]) > before[2] + 60);
  CHECK(colours({.phosphor_type = PhosphorType::p7, .afterglow = 0}).second[1] == 0);
  CHECK(colours({}).second[1] == 0);
}

TEST_CASE("The graticule has ten divisions, and the knobs change halo and trace", "[screen]") {
  Screen screen = still(ring, 401);
  const auto lines = [&] {
    const auto row = std::span(screen.picture().rgb).subspan(std::size_t{3} * 401 * 4);
    int count = 0;
    for (std::size_t x = 0; x < 401; ++x) count += row[3 * x + 1] > 30 ? 1 : 0;
    return count;
  };
  const int halo = colour_at(screen, 0.53, 0)[1];
  const int trace = colour_at(screen, 0.5, 0)[1];
  CHECK(lines() == 0);
  screen.set_look({.graticule = true});
  CHECK(lines() == 11);
  screen.set_look({.bloom = 0});
  CHECK(colour_at(screen, 0.53, 0)[1] == 0);
  screen.set_look({.bloom = 3});
  CHECK(colour_at(screen, 0.53, 0)[1] > halo);
  screen.set_look({.intensity = 0.25F});
  CHECK(colour_at(screen, 0.5, 0)[1] < trace - 40);
}

TEST_CASE("Painting gives the picture, and a moving figure leaves nothing behind", "[screen]") {
  const int size = GENERATE(16, 131);
  Screen screen({live_rate_hz}, 50, live_afterglow_s);
  screen.set_look({.phosphor_type = GENERATE(PhosphorType::p31, PhosphorType::p7),
                   .graticule = GENERATE(false, true),
                   .afterglow = 0.05F});
  screen.resize(size);
  const std::vector<std::uint8_t> blank = screen.picture().rgb;
  std::vector<std::uint32_t> pixels(static_cast<std::size_t>(size) * size, 0x12345678);
  for (int i = 0; i < 50; ++i) {
    feed_sixtieth(screen, i, 48, [i](double t) {
      return at(ring(t).x + 0.07 * i - 0.7, ring(t).y + 0.07 * i - 0.7, i < 20 ? 1 : 0);
    });
    screen.paint(pixels);
    std::vector<std::uint8_t> painted;
    for (const std::uint32_t pixel : pixels) {
      for (const unsigned shift : {16U, 8U, 0U})
        painted.push_back(static_cast<std::uint8_t>(pixel >> shift));
    }
    REQUIRE(std::ranges::min(pixels) >= 0xFF000000);
    REQUIRE((painted == screen.picture().rgb));
    if (i == 10 || i == 49) CHECK((painted == blank) == (i == 49));
  }
}

TEST_CASE("A monitor shows each connected colour, and white is neutral", "[screen]") {
  // The ring's right half is white, and its left half has red alone.
  std::vector<float> frame;
  for (int i = 0; i < 1000; ++i) {
    const BeamPoint spot = ring(i / 1000.0);
    const float others = spot.x > 0 ? 1 : 0;
    frame.insert(frame.end(), {spot.x, spot.y, 1, others, others});
  }
  const double afterglow_s = GENERATE(0.0, live_afterglow_s);
  const auto sides = [&](const std::array<int, 3>& colours) {
    Screen screen({48000, {.channels = 5, .colours = colours}}, 32, afterglow_s);
    screen.resize(62);
    screen.set_look({.phosphor_type = PhosphorType::p7, .bloom = 0});
    for (int i = 0; i < 4; ++i) screen.feed(frame);
    const std::uint8_t* row = &screen.picture().rgb[std::size_t{3} * 62 * 31];
    return std::array{std::vector<int>(row + 45, row + 48), std::vector<int>(row + 138, row + 141)};
  };
  const auto [left, right] = sides({2, 3, 4});
  const int full = right[0];
  CHECK(full > 150);
  CHECK(right == std::vector{full, full, full});
  CHECK(left[0] == Approx(full).margin(3));
  CHECK(left[1] + left[2] == 0);
  CHECK(sides({2, ChannelMap::none, 4})[1] == std::vector{full, 0, full});
}

TEST_CASE("An eye sees the screen through a slit, or in a mirror, that follows its drive late",
          "[screen]") {
  // The drive steps from 0 to 0.5, and the beam crosses the screen in each half of the time.
  std::vector<float> samples;
  for (int i = 0; i < 4000; ++i) {
    samples.insert(samples.end(), {static_cast<float>(-0.8 * std::cos(turn * i / 4000)), 0.2F, 1,
                                   i < 1000 ? 0 : 0.5F});
  }
  const auto seen = [&](Eye::Optics optics) {
    const Eye eye{optics, 2, 10, 0.8F, 2, 1000 / 48000.0};
    return Screen({48000, {.channels = 4, .drive = 3}, {}, eye}, 200);
  };
  const auto share_near = [](Screen& screen, double x, double y, double wide, double high) {
    return light_where(screen,
                       [=](double u, double v) {
                         return std::abs(u - x) < wide && std::abs(v - y) < high;
                       }) /
           all_light(screen);
  };

  // From 2 aside and 10 away, slits at 0 and 0.4 lie before -0.5 and 0.
  Screen slit = seen(Eye::Optics::slit);
  slit.feed(samples);
  CHECK(share_near(slit, -0.5, 0.2, 0.1, 0.02) > 0.4);
  CHECK(share_near(slit, -0.5, 0.2, 0.1, 0.02) + share_near(slit, 0, 0.2, 0.1, 0.02) > 0.99);
  CHECK(share_near(slit, 0, 0.2, 0.1, 0.02) > 0.4);

  // An image 0.4 nearer is larger by 10 / 9.6, so that -0.8 is seen at -0.917.
  Screen mirror = seen(Eye::Optics::mirror);
  mirror.feed(samples);
  CHECK(share_near(mirror, -0.9, 0.21, 0.03, 0.02) > 0.05);
  CHECK(share_near(mirror, -1, 0.21, 0.07, 0.02) == 0);
}
