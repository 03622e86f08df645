#include <catch2/catch.hpp>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/base/maths.hpp"
#include "load/import/detail_levels.hpp"
#include "load/import/join_lines.hpp"
#include "load/import/line_order.hpp"

namespace animac::test {
namespace {

Polyline ring_at(const glm::vec3& centre, float radius, int sides) {
  Polyline ring;
  for (int i = 0; i <= sides; ++i) {
    const float angle = two_pi * static_cast<float>(i % sides) / static_cast<float>(sides);
    ring.push_back(centre + radius * glm::vec3(std::cos(angle), std::sin(angle), 0));
  }
  return ring;
}

float jumps_of(const Polylines& lines) {
  float length = 0;
  for (std::size_t i = 0; i < lines.size(); ++i)
    length += glm::distance(lines[i].back(), lines[(i + 1) % lines.size()].front());
  return length;
}

TEST_CASE("Shuffled dashes round a circle are taken in order", "[route]") {
  const Polyline ring = ring_at({0, 0, 0}, 1, 100);
  Polylines dashes;
  for (std::size_t i = 0; i < 50; ++i) {
    const std::size_t at = 2 * (i * 21 % 50);
    dashes.push_back({ring[at + i % 2], ring[at + 1 - i % 2]});
  }
  CHECK(jumps_of(dashes) > 50);
  CHECK(jumps_of(order_lines(dashes)) == Approx(pi).epsilon(0.001));
  CHECK(length_of(order_lines(dashes)) == Approx(length_of(dashes)));
}

TEST_CASE("Two loops are entered where they are nearest", "[route]") {
  CHECK(jumps_of(order_lines({ring_at({0, 0, 0}, 1, 40), ring_at({0, 3, 0}, 1, 40)})) == Approx(2));
}

TEST_CASE("A stretch that two lines share is drawn once, but a crossing is kept", "[trails]") {
  const Polyline across{{0, 0, 0}, {2, 0, 0}};
  CHECK(length_of(remove_overlaps({across, {{3, 0, 0}, {1, 0, 0}}}, 0.005F, 0.05F)) ==
        Approx(3).margin(0.02));
  CHECK(length_of(remove_overlaps({across, {{1, -1, 0}, {1, 1, 0}}}, 0.005F, 0.05F)) == Approx(4));
}

TEST_CASE("Cropping keeps only what is in the box, wherever a line begins", "[polyline]") {
  const Polylines parts =
      cropped({{{-3, 1, 0}, {-2, 1, 0}, {1, 1, 0}, {1, 9, 0}}}, {{0, 0, 0}, {2, 2, 0}});
  REQUIRE(parts.size() == 1);
  CHECK(length_of(parts) == Approx(2));
}

TEST_CASE("A dense drawing is simplified in steps to fit a short frame, and keeps its main line",
          "[levels]") {
  Polylines lines{ring_at({0, 0, 0}, 30, 200)};
  for (int x = -10; x < 10; ++x) {
    for (int y = -10; y < 10; ++y) lines.push_back(ring_at({2 * x + 1, 2 * y + 1, 0}, 0.5F, 24));
  }
  const LineArt art = build_detail_levels(lines);
  CHECK(art.levels.at(0).length == Approx(pi * (1 + 400.0 / 60)).epsilon(0.02));
  for (std::size_t i = 1; i < art.levels.size(); ++i) {
    CHECK(art.levels[i].samples(1.5F) < art.levels[i - 1].samples(1.5F));
    CHECK(bounds_of(art.levels[i].points).greatest() > 0.95);
  }
  CHECK(art.levels.back().samples(1.5F) < 900);
}

}  // namespace
}  // namespace animac::test
