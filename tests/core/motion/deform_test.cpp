#include <fmt/format.h>

#include "core/beam/beam.hpp"
#include "core/motion/rig_player.hpp"

namespace animac::test {
namespace {

// Where the beam is lit, in the rig's first frame.
std::vector<Point> drawn(const std::string& rig, std::vector<std::string> settings = {}) {
  const RigPlayer player(rig, std::move(settings));
  Beam beam(player.loaded.program.rig, 192000, true);
  beam.draw(player.animator.frame().values, {.length = 4000, .samples = 4000});
  const Samples& samples = beam.samples();
  std::vector<Point> points;
  for (std::size_t i = 0; i < 4000; ++i) {
    if (samples.z[i] > 0.7F) points.emplace_back(samples.x[i], samples.y[i], samples.depth[i]);
  }
  return points;
}

double gap_to(const std::vector<Point>& points, const Point& place) {
  double nearest = 9;
  for (const Point& point : points) nearest = std::min(nearest, distance(point, place));
  return nearest;
}

double radius_at(const std::vector<Point>& points, double y) {
  const Point& nearest = *std::ranges::min_element(
      points, {}, [y](const Point& point) { return std::abs(point.y - y); });
  return std::hypot(nearest.x, nearest.z);
}

// An upright bone from -0.5 to 0.5, which carries a file.
std::string carrying(const std::string& file, const std::string& more = "") {
  return fmt::format("[[bone]]\nname = 'art'\ny = -0.5\nlength = 1\nart = '{}'\n{}\n", file, more);
}

TEST_CASE("Squash and stretch keep the volume, and move the children", "[deform]") {
  const double stretch = GENERATE(0.5, 1.5);
  const std::string rig =
      fmt::format("bone = [{{ name = 'a', length = 0.6, r = 0.2, stretch = {} }}]", stretch);
  const double length = RigPlayer(rig).end("a").y;
  CHECK(length == Approx(0.6 * stretch));
  CHECK(std::pow(radius_at(drawn(rig), length / 2), 2) * length ==
        Approx(0.2 * 0.2 * 0.6).epsilon(1e-3));
}

TEST_CASE("Blends of poses and of profiles add up by their weights", "[deform]") {
  const std::string rig = R"(
bone = [{ name = 'a', length = 0.9, r = 0.2, theta = 350 }]
blend = [{ name = 'belly', weight = 0.5, bone = 'a', profile = [1, 2, 1], set = { 'bone.a.theta' = 30 } },
         { name = 'waist', weight = 0.25, bone = 'a', profile = [1, 0, 0, 1], set = { 'bone.a.theta' = 310 } }])";
  CHECK(RigPlayer(rig)["bone.a.theta"] == Approx(0).margin(1e-4));
  CHECK(radius_at(drawn(rig), 0.45) == Approx(0.2 * (1 + 0.5 - 0.25)).epsilon(0.01));
  CHECK(radius_at(drawn(rig), 0.15) == Approx(0.2 * (1 + 0.5 / 3 - 0.25 / 2)).epsilon(0.01));
}

TEST_CASE("A triangle morphs into two squares, and each end has all its corners", "[deform]") {
  const MemoryFolder folder;
  folder.write("a.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nl 1 2 3 1\n");
  folder.write("b.obj",
               "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 3 3 0\nv 4 3 0\nv 4 4 0\nv 3 4 0\nl 1 2 3 4 "
               "1\nl 5 6 7 8 5\n");
  const std::string rig = folder.write(
      "r.toml", carrying("a.obj", "[[blend]]\nname = 'm'\nbone = 'art'\nart = 'b.obj'"));
  const std::vector<Point> first = drawn(rig), last = drawn(rig, {"blend.m.weight=1"});
  for (const Point corner : {Point(-0.5, -0.5, 0), Point(0.5, -0.5, 0), Point(0, 0.5, 0)})
    CHECK(gap_to(first, corner) < 0.005);
  for (const double x : {0.25, 0.5}) {
    for (const double y : {0.25, 0.5})
      CHECK(std::max(gap_to(last, {x, y, 0}), gap_to(last, {-x, -y, 0})) < 0.005);
  }
  CHECK(gap_to(last, Point(0)) > 0.35);
  const auto is_seed = [](const Point& point) {
    return distance(point, Point{0.375, 0.375, 0}) < 0.03;
  };
  std::vector<Point> early = drawn(rig, {"blend.m.weight=0.02"});
  std::erase_if(early, [&](const Point& point) { return is_seed(point) || is_seed(-point); });
  for (const Point& point : early) REQUIRE(gap_to(first, point) < 0.03);
}

TEST_CASE("A mesh blends vertex by vertex, even along a straight edge", "[deform]") {
  const MemoryFolder folder;
  folder.write("a.obj", "v 0 0 0\nv 0 1 0\nv 0 2 0\nl 1 2 3\n");
  folder.write("b.obj", "v 0 0 0\nv 1 1 0\nv 0 2 0\nl 1 2 3\n");
  CHECK(gap_to(drawn(folder.write(
                   "r.toml",
                   carrying("a.obj", "[[blend]]\nbone = 'art'\nart = 'b.obj'\nweight = 0.6"))),
               {0.3, 0, 0}) < 0.002);
}

TEST_CASE("A skinned vertex goes to the weighted sum of where its bones would carry it",
          "[deform]") {
  const MemoryFolder folder;
  folder.write("a.obj", "v 0 0 0\nv 0 1 0\nv 0 2 0\nv 0 3 0\nv 0 4 0\nl 1 2 3 4 5\n");
  folder.write("w.csv",
               "\xef\xbb\xbfVertex;Bone;Weight\r\n1;low;1\r\n2;low;1\r\n3;low;1\r\n4;low;0,5\r\n4;"
               "high;1,5\r\n5;high;1\r\n");
  const auto bent = [&](const std::string& weights) {
    return drawn(folder.write("r.toml",
                              "[[bone]]\nname = 'low'\ny = -0.5\nlength = 0.5\nbrightness = "
                              "0\n[[bone]]\nname = 'high'\nlength = 0.5\nbrightness = 0\n" +
                                  carrying("a.obj", "from = 'navel'\nweights = '" + weights + "'")),
                 {"bone.high.phi=90"});
  };
  CHECK(gap_to(bent("w.csv"), 0.25 * Point(0, 0.25, 0) + 0.75 * Point(0.25, 0, 0)) < 0.002);
  for (const Point place : {Point(0, -0.49, 0), Point(0.25, 0, 0), Point(0.49, 0, 0)})
    CHECK(gap_to(bent("auto"), place) < 0.003);

  folder.write("w.csv", "vertex,bone,weight\n1,lwo,1\n");
  CHECK_THROWS_WITH(bent("w.csv"), Contains("w.csv:2:3: no bone is named \"lwo\""));
}

}  // namespace
}  // namespace animac::test
