#include <fmt/format.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "load/import/reading.hpp"

namespace animac::test {
namespace {

using Catch::Contains;

std::string cube_with(std::string_view faces) {
  return "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 0 0 2\nv 2 0 2\nv 2 2 2\nv 0 2 2\n" +
         std::string(faces);
}

TEST_CASE("A cube's twelve edges are each drawn once, in the four strokes that Euler allows",
          "[obj]") {
  const LineFile file(
      "a.obj", cube_with("f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"));
  CHECK(file.finest().length == Approx(12).epsilon(0.002));
  CHECK(file.finest().ends.size() == 4);
  CHECK(file.art.extent == glm::vec3(1));
}

TEST_CASE("A mesh's first simplification drops the diagonal of a flat face", "[obj]") {
  const LineFile file("a.obj", cube_with("f 1 2 3\nf 1 3 4\n"));
  CHECK(file.finest().length == Approx(4 + std::numbers::sqrt2).epsilon(0.002));
  CHECK(file.art.levels.at(1).length == Approx(4).epsilon(0.002));
}

TEST_CASE("A triangle of 3, 4 and 5 reads alike however it is written", "[obj]") {
  const std::string text = GENERATE(
      "\xef\xbb\xbfv 0 0 0\r\nv 4 0 0\r\nv 0 3 0\r\nf 1 2 3\r\n",
      "v 0 0 0\rv\t4e0  0 0 1\rv 0 +3. 0 .5 .5 .5\rf -3 -2 -1",
      "mtllib none.mtl\nv 0 0 0 # here\nv 4 0 0\nv 0 3 0\nvn 0 0 1\nf 1//1 2/1/1 \\\n3/1\n",
      "v 0 0 0\nv 4 0 0\nv 0 3 0\nv 99 99 99\nl 1 2 3 1\n",
      "v 5000000000 0 0\nv 5000000004 0 0\nv 5000000000 3 0\nf 1 2 3\n");
  CAPTURE(text);
  const LineFile file("A.OBJ", text);
  CHECK(file.finest().length == Approx(12.0 / 4).epsilon(0.002));
  CHECK(file.warnings.empty());
}

TEST_CASE("A broken mesh is refused at its line", "[obj]") {
  const auto [line, words] = GENERATE(table<std::string, std::string>({
      {"f 1 2 9", "not among the file's 8"},
      {"f 0 1 2", "count them from 1"},
      {"f 1 2 99999999999999", "not a vertex's number"},
      {"f 1", "incomplete"},
  }));
  CHECK_THROWS_WITH(LineFile("a.obj", cube_with(line)), Contains("a.obj:9:1") && Contains(words));
}

TEST_CASE("A bad vertex costs a mesh only the edges that meet it", "[obj]") {
  const std::string bad =
      GENERATE("v 1 2", "v 0,5 0 0", "v nan nan nan", "v 0 1e999 0", "v 0 0 -1.#IND");
  const auto [faces, sides] = GENERATE(table<std::string, double>(
      {{"f 2 3 4 5", 4}, {"f 2 3 4 5\nf 1 2 3", 4}, {"f 3 4 5 1 2", 3}, {"l 1 2 3 4 1 5", 2}}));
  CAPTURE(bad, faces);
  const LineFile file("a.obj", bad + "\nv 7 7 0\nv 8 7 0\nv 8 8 0\nv 7 8 0\n" + faces);
  CHECK(file.finest().length == Approx(sides).epsilon(0.002));
  REQUIRE(file.warnings.size() == 1);
  CHECK_THAT(to_string(file.warnings[0]), Contains("a.obj:1:1") && Contains("left out"));
}

TEST_CASE("A mesh whose vertices are mostly bad is refused at the first", "[obj]") {
  CHECK_THROWS_WITH(LineFile("a.obj", "v 0 0 0\nv 1 0 0\nv 0,5 0 0\nv 0 0,5 0\nv 0 0 0,5\nl 1 2 3"),
                    Contains("a.obj:3:1") && Contains("not a coordinate"));
}

TEST_CASE("Points are left out with a warning, and are not enough alone", "[obj]") {
  CHECK(LineFile("a.obj", cube_with("l 1 2\np 3\np 4")).warnings.size() == 1);
  CHECK_THROWS_WITH(LineFile("a.obj", cube_with("p 3")), Contains("nothing to draw"));
}

TEST_CASE("A fine ball simplifies to its three great circles, and never leaves its surface",
          "[obj]") {
  constexpr int steps = 32;
  std::string text;
  for (int i = 0; i <= steps; ++i) {
    for (int j = 0; j < 2 * steps; ++j) {
      const double phi = std::numbers::pi * i / steps;
      const double theta = std::numbers::pi * j / steps;
      text += fmt::format("v {} {} {}\n", std::sin(phi) * std::cos(theta), std::cos(phi),
                          std::sin(phi) * std::sin(theta));
      const int here = 2 * steps * i + j + 1;
      const int next = 2 * steps * i + (j + 1) % (2 * steps) + 1;
      if (i > 0)
        text += fmt::format("f {} {} {} {}\n", here, next, next - 2 * steps, here - 2 * steps);
    }
  }
  const LineArt art = LineFile("a.obj", text).art;
  CHECK(art.levels.at(art.level_for(900, 1.5F)).length ==
        Approx(3 * std::numbers::pi).epsilon(0.01));
  float worst = 0;
  for (const LineArt::Level& level : art.levels) {
    for (const glm::vec3& point : level.points)
      worst = std::max(worst, std::abs(glm::length(point) - 0.5F));
  }
  CHECK(worst < 0.003);
}

}  // namespace
}  // namespace animac::test
