#include <catch2/catch.hpp>

#include "core/beam/artwork_fixture.hpp"
#include "core/beam/sample_budget.hpp"

namespace animac::test {
namespace {

// Level lines across a unit square, the first as wide as it and each next half as wide.
LineArt::Level rungs(std::uint32_t count) {
  LineArt::Level level;
  for (std::uint32_t i = 0; i < count; ++i) {
    const float y = static_cast<float>(i) / static_cast<float>(count - 1) - 0.5F;
    const float half = i % 2 == 0 ? 0.5F : 0.25F;
    level.points.insert(level.points.end(), {{-half, y, 0}, {half, y, 0}});
    level.ends.push_back(2 * i + 2);
    level.length += 2 * half;
  }
  return level;
}

Artwork drawing_of(std::vector<LineArt::Level> levels) {
  return {.lines = std::make_shared<LineArt>(LineArt{{1, 1, 0}, std::move(levels)})};
}

}  // namespace

TEST_CASE("Line art is as tall as its bone, and long and short lines are equally bright",
          "[sheet]") {
  const Trace trace = BeamFixture(pillar({{"bone.a.r", 0}}, drawing_of({rungs(3)}))).trace();
  const double usual = light_near(trace, 0, 0);
  CHECK(usual > 0.01);
  for (const double x : {-0.4, 0.0, 0.4}) {
    for (const double y : {-0.6, 0.6})
      CHECK(light_near(trace, x, y) == Approx(usual).epsilon(0.03));
  }
  CHECK(light_near(trace, 0.5, 0) < 0.01 * usual);
}

TEST_CASE("Solids hide line art, and a backdrop ignores the camera", "[sheet]") {
  Rig rig({{"a"}, {"b"}});
  rig.set_artwork(0, drawing_of({rungs(3)}));
  rig = with(rig, {{"navel.y", -0.6},
                   {"bone.*.length", 1.2},
                   {"bone.b.r", 0.1},
                   {"bone.b.z", 0.3},
                   {"bone.b.brightness", 0}});
  const auto middle_rung = [&](const Settings& settings) {
    std::pair<float, float> reach(1, 0);
    for (const BeamPoint& spot : lit_spots(with(rig, settings))) {
      if (std::abs(spot.y) > 0.01) continue;
      reach = {std::min(reach.first, std::abs(spot.x)), std::max(reach.second, std::abs(spot.x))};
    }
    return reach;
  };
  CHECK(middle_rung({}).first == Approx(0.1).margin(0.005));
  CHECK(middle_rung({{"bone.b.z", -0.3}}).first < 0.005);

  const auto [inner, outer] = middle_rung(
      {{"bone.a.backdrop", 1}, {"camera.yaw", 180}, {"camera.zoom", 1.5}, {"bone.b.z", 0.3}});
  CHECK(inner == Approx(0.15).margin(0.005));
  CHECK(outer == Approx(0.3).margin(0.005));
}

TEST_CASE("Line art that a frame cannot hold is drawn simpler, and named", "[sheet]") {
  const Rig rig = pillar({{"bone.a.r", 0}}, drawing_of({rungs(41), rungs(3)}));
  CHECK(simplified_bones(rig, 192000).empty());
  CHECK(light_near(BeamFixture(rig).trace(), 0, 0.3) > 1e-3);
  CHECK(simplified_bones(rig, 44100) == std::vector<std::size_t>{0});
  CHECK(light_near(BeamFixture(rig, 44100).trace(), 0, 0.3) < 1e-4);
}

TEST_CASE("A raster shows its picture the right way round, and sections join with no seam",
          "[sheet]") {
  const auto picture = painted(Texture::Use::light, [](double x, double y) {
    return glm::dvec3(x < 0.3 && y > 0.7 ? 0 : 1);
  });
  std::vector<Bone> bones(5);
  for (std::size_t i = 0; i < bones.size(); ++i) {
    bones[i].name = std::to_string(i);
    const float left = 0.2F * static_cast<float>(i);
    bones[i].artwork_spec.crop = {{left, 0}, {left + 0.2F, 1}};
  }
  Rig rig = with(Rig(bones), {{"navel.y", -0.75}, {"bone.*.length", 1.5}});
  for (std::size_t i = 0; i < bones.size(); ++i) {
    rig.set_artwork(i, {.raster = picture});
    rig.set_rest(param_id("bone.*.x", i), 0.3 * static_cast<double>(i) - 0.6);
  }
  const Trace trace = BeamFixture(rig).trace();
  const double white = light_near(trace, 0, -0.3, 0.04);
  CHECK(light_near(trace, -0.55, 0.55, 0.04) < 0.01 * white);
  CHECK(light_near(trace, 0.55, 0.55, 0.04) == Approx(white).epsilon(0.1));
  for (const double seam : {-0.45, -0.15, 0.15, 0.45})
    CHECK(light_near(trace, seam, -0.3, 0.04) == Approx(white).epsilon(0.1));
}

}  // namespace animac::test
