#include "core/rig/rig.hpp"

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <random>

#include "core/base/diagnostic.hpp"
#include "core/base/maths.hpp"
#include "core/rig/camera.hpp"
#include "core/rig/pose.hpp"

namespace animac {
namespace {

using Settings = std::vector<std::pair<std::string, double>>;
using Paths = std::vector<std::string>;

Rig with(Rig rig, const Settings& settings) {
  for (const auto& [path, value] : settings) rig.set_rest(rig.params().match(path).at(0), value);
  return rig;
}

std::vector<PosedBone> posed(const std::vector<Bone>& bones, const Settings& settings) {
  const Rig rig = with(Rig(bones), settings);
  return pose(rig, rig.rest());
}

bool near(const glm::dvec3& a, const glm::dvec3& b) { return glm::distance(a, b) < 1e-6; }

// Where the camera puts a point: x, y and depth.
glm::dvec3 seen(const glm::dvec3& point, const Settings& settings) {
  const Camera camera(with(Rig(), settings).rest());
  const glm::dvec3 view = camera.to_view(point);
  return {camera.lens.project(view), view.z};
}

const ParamTable table({"arm.left", "arm.right", "leg 1"}, {"sway"});

Paths matched(std::string_view target) {
  Paths paths;
  for (const ParamId id : table.match(target)) paths.push_back(table.path(id));
  return paths;
}

const ParamSpec& row(std::string_view path) { return table.spec(table.match(path).at(0)); }

}  // namespace

TEST_CASE("Phi is the angle from +Y, and theta turns from +X toward +Z", "[rig]") {
  std::mt19937 random(1);
  for (int i = 0; i < 100; ++i) {
    const double theta = static_cast<double>(random() % 1440) - 720;
    const double phi = static_cast<double>(random() % 1440) - 720;
    CAPTURE(theta, phi);
    const Settings settings{
        {"bone.a.theta", theta}, {"bone.a.phi", phi}, {"bone.a.twist", i}, {"bone.a.length", 2}};
    const double out = 2 * std::sin(radians(phi));
    CHECK(near(posed({{"a"}}, settings)[0].end.position,
               {out * std::cos(radians(theta)), 2 * std::cos(radians(phi)),
                out * std::sin(radians(theta))}));
  }
}

TEST_CASE("Twist turns u toward v about the bone", "[rig]") {
  const glm::dmat3 axes = posed({{"a"}}, {{"bone.a.phi", 90}, {"bone.a.twist", 90}})[0].end.axes;
  CHECK(near(axes[0], {0, 0, 1}));
  CHECK(near(axes[1], {1, 0, 0}));
  CHECK(near(axes[2], {0, 1, 0}));
}

TEST_CASE("A relative joint takes its angles and offset in its parent's axes", "[rig]") {
  const std::vector<Bone> bones{{"hand", 1}, {"arm"}};  // a parent may be written later
  Settings settings{{"navel.z", 5},        {"bone.arm.phi", 90},    {"bone.arm.length", 1},
                    {"bone.hand.phi", 90}, {"bone.hand.length", 2}, {"bone.hand.y", 0.5}};
  const PosedBone absolute = posed(bones, settings)[0];
  CHECK(near(absolute.start.position, {1, 0.5, 5}));
  CHECK(near(absolute.end.position, {3, 0.5, 5}));

  settings.emplace_back("bone.hand.joint", 1);
  const PosedBone relative = posed(bones, settings)[0];
  CHECK(near(relative.start.position, {1.5, 0, 5}));
  CHECK(near(relative.end.position, {1.5, -2, 5}));
}

TEST_CASE("Bones come depth first, and each must lead back to the navel", "[rig]") {
  const Rig rig({{"a"}, {"b"}, {"a1", 0}, {"a11", 4}, {"a2", 0}});
  CHECK(rig.parents_first() == std::vector<std::size_t>{0, 2, 4, 3, 1});
  CHECK_THROWS_AS(Rig({{"a", 1}, {"b", 0}}), Error);
  CHECK_THROWS_AS(Rig({{"a", 0}}), Error);
  CHECK_THROWS_AS(Rig({{"a", 7}}), Error);
}

TEST_CASE("The camera yaws, then pitches, then rolls, all right-handed", "[rig]") {
  CHECK(near(seen({0, 0, 1}, {{"camera.yaw", 90}}), {1, 0, 0}));
  CHECK(near(seen({0, 1, 0}, {{"camera.pitch", 90}}), {0, 0, 1}));
  CHECK(near(seen({1, 0, 0}, {{"camera.roll", 90}}), {0, 1, 0}));
  // (1, 2, 3) yaws to (3, 2, -1), pitches to (3, 1, 2) and rolls to (-1, 3, 2).
  CHECK(near(seen({1, 2, 3}, {{"camera.yaw", 90}, {"camera.pitch", 90}, {"camera.roll", 90}}),
             {-1, 3, 2}));
}

TEST_CASE("Perspective divides by a distance that zoom does not change", "[rig]") {
  const Settings lens{{"camera.zoom", 2},
                      {"camera.perspective", 0.5},
                      {"camera.pan_x", 0.25},
                      {"camera.pan_y", -0.5}};
  CHECK(near(seen({0.1, 0.2, 1}, lens), {2 * 0.1 / 0.5 + 0.25, 2 * 0.2 / 0.5 - 0.5, 2}));
  CHECK(near(seen({0.1, 0.2, -2}, lens), {2 * 0.1 / 2 + 0.25, 2 * 0.2 / 2 - 0.5, -4}));
}

TEST_CASE("Every parameter's path names that parameter alone", "[rig]") {
  for (ParamId id = 0; id < table.size(); ++id) {
    CAPTURE(table.path(id));
    CHECK(table.match(table.path(id)) == std::vector{id});
    CHECK(table.spec(id).constrain(table.defaults()[id]) == table.defaults()[id]);
  }
}

TEST_CASE("A target may hold stars, or count bones from 1", "[rig]") {
  CHECK(matched("bone.arm.*.phi") == Paths{"bone.arm.left.phi", "bone.arm.right.phi"});
  CHECK(matched("camera.pan_*") == Paths{"camera.pan_x", "camera.pan_y"});
  CHECK(matched("bone.#3.t*") == Paths{"bone.leg 1.theta", "bone.leg 1.twist"});
  for (const char* target : {"", ".", "..", "bone", "bone.phi", "bone.#0.r", "bone.#4.r",
                             "bone.#.r", "bone.#1x.r", "bone.#99999999999999999999.r"}) {
    CAPTURE(target);
    CHECK(matched(target).empty());
  }
}

TEST_CASE("A misspelt target is corrected in whichever part is wrong", "[rig]") {
  CHECK(table.suggest("camera.yow") == "camera.yaw");
  CHECK(table.suggest("bones.arm.lfet.thet") == "bone.arm.left.theta");
  CHECK(table.suggest("leg 1.phi") == "bone.leg 1.phi");
  CHECK_FALSE(table.suggest("bone.tail.phi"));
}

TEST_CASE("Any number is constrained to a valid value of the parameter", "[rig]") {
  CHECK(row("bone.#1.theta").constrain(-90) == 270);
  CHECK(row("bone.#1.theta").constrain(-1e-9) == 0);
  CHECK(row("bone.#1.phi").constrain(190) == -170);
  CHECK(row("bone.#1.phi").constrain(-179.9999999999) == 180);
  CHECK(row("bone.#1.r").constrain(-1) == 0);
  CHECK(row("beam.hide").constrain(1.4) == 1);
  CHECK(row("clock.refresh").constrain(std::numeric_limits<double>::infinity()) == 120);
  CHECK(row("clock.refresh").constrain(std::numeric_limits<double>::quiet_NaN()) == 48);
}

TEST_CASE("Values are written and read as words where they have them", "[rig]") {
  CHECK(row("beam.hide").value_of(" Back ") == 1.0F);
  CHECK_FALSE(row("beam.hide").value_of("front"));
  CHECK(row("clock.turns").format(0) == "auto");
  CHECK(row("clock.turns").format(512) == "512");
  CHECK(row("camera.zoom").format(0.1F) == "0.100000001");
}

}  // namespace animac
