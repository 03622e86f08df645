#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "core/motion/rig_player.hpp"

namespace animac::test {
namespace {

void aim(RigPlayer& player, const Point& target) {
  for (int i = 0; i < 3; ++i) player.set(fmt::format("reach.r.{}", "xyz"[i]), target[i]);
  player.step();
}

std::string arm_of(int bones, const std::string& keys, const std::string& reach = "") {
  std::string text;
  for (int i = 1; i <= bones; ++i)
    text += fmt::format("[[bone]]\nname = 'b{}'\nlength = {}\n{}\n", i, 0.6 - 0.05 * i, keys);
  return text +
         fmt::format("[[reach]]\nname = 'r'\nbone = 'b{0}'\nchain = {0}\n{1}\n", bones, reach);
}

TEST_CASE("The two-link arm agrees with the lecture's formula, elbow up and elbow down",
          "[reach]") {
  const double pole = GENERATE(1, -1);
  RigPlayer player(
      fmt::format("[[chain]]\nname = 'arm'\nlinks = [{{ a = 0.5 }}, {{ a = 0.3 }}]\n"
                  "[[reach]]\nname = 'r'\nbone = 'arm.tip'\npole_z = {}\n",
                  pole));
  for (const Point target : {Point(0.6, 0.2, 0), Point(0.3, -0.25, 0), Point(0.79, 0, 0)}) {
    aim(player, target);
    const double first = radians(player["bone.arm.1.theta"]);
    const double second = radians(player["bone.arm.2.theta"]);
    CHECK(0.5 * std::cos(first) + 0.3 * std::cos(first + second) == Approx(target.x).margin(1e-5));
    CHECK(0.5 * std::sin(first) + 0.3 * std::sin(first + second) == Approx(target.y).margin(1e-5));
    CHECK(std::cos(second) == Approx((dot(target, target) - 0.34) / 0.3).margin(1e-5));
    CHECK(pole * std::sin(second) < 0);
  }
}

TEST_CASE("Every target that some pose reaches is met, within the limits", "[reach]") {
  const int bones = GENERATE(2, 3, 6);
  const std::string keys =
      GENERATE(as<std::string>(), "", "joint = 'relative'", "joint = 'relative'\nx = 0.05",
               "z = 0.03", "joint = 'relative'\nlimits = { phi = [0, 70], theta = [-60, 60] }",
               "joint = 'relative'\ntheta = 50\ntype = 'revolute'\nlimits = [-20, 110]");
  CAPTURE(bones, keys);
  RigPlayer model(arm_of(bones, keys, "weight = 0"));
  RigPlayer player(arm_of(bones, keys));
  std::mt19937 random(7);
  std::uniform_real_distribution<double> angle(-180, 180);
  const std::string tip = fmt::format("b{}", bones);
  for (int trial = 0; trial < 60; ++trial) {
    for (int i = 1; i <= bones; ++i) {
      for (const char* field : {"theta", "phi", "twist"})
        model.set(fmt::format("bone.b{}.{}", i, field), angle(random));
    }
    aim(player, model.step().end(tip));
    CHECK(distance(player.end(tip), model.end(tip)) < 1e-4);
    for (std::size_t bone = 0; const Bone& each : player.loaded.program.rig.bones()) {
      for (const Limit& limit : each.constraints.limits)
        CHECK(limit.excess(player.animator.frame().values[row_id(bone, limit.row)]) < 1e-4);
      ++bone;
    }
  }
}

TEST_CASE("The knee points to the pole", "[reach]") {
  const std::string shin = GENERATE(as<std::string>(), "", "joint = 'relative'",
                                    "joint = 'relative'\ntype = 'revolute'\nlimits = [0, 150]");
  RigPlayer player(
      "[[bone]]\nname = 'thigh'\nlength = 0.5\n[[bone]]\nname = 'shin'\nlength = 0.5\n" + shin +
      "\n[[reach]]\nname = 'r'\nbone = 'shin'\ny = -0.6\npole_x = -3\npole_z = 4\n");
  CHECK(distance(player.end("thigh"), Point(-0.24, -0.3, 0.32)) < 1e-5);
}

TEST_CASE("A chain straightens toward a target out of reach, and never jitters on the way",
          "[reach]") {
  const int bones = GENERATE(2, 5);
  const std::string keys = GENERATE(as<std::string>(), "joint = 'relative'\nphi = 20",
                                    "joint = 'relative'\nphi = 20\ntype = 'revolute'");
  CAPTURE(bones, keys);
  RigPlayer player(arm_of(bones, keys));
  const double length = bones == 2 ? 1.05 : 2.25;
  const Point way(0.8, 0.6, 0);
  aim(player, 0.7 * length * way);
  for (int i = 700; i < 1500; ++i) {
    const std::vector<PosedBone> before = player.posed;
    aim(player, length * i / 1000 * way);
    double moved = 0;
    for (std::size_t bone = 0; bone < before.size(); ++bone)
      moved = std::max(moved, distance(before[bone].end.position, player.posed[bone].end.position));
    REQUIRE(moved < (i > 1001 ? 1e-3 : i > 980 ? 0.03 : 0.008) * length);
  }
  CHECK(distance(player.posed.back().end.position, length * way) < 1e-4);
}

TEST_CASE("A straight chain folds one way as its target passes under it", "[reach]") {
  const std::string keys = GENERATE(as<std::string>(), "", "joint = 'relative'",
                                    "joint = 'relative'\ntype = 'revolute'");
  const std::string pole = GENERATE("", "pole_x = 1");
  CAPTURE(keys, pole);
  RigPlayer player(arm_of(3, keys, pole));
  aim(player, {-0.5, 0.9, 0});
  for (int i = -100; i <= 100; ++i) {
    const Point elbow = player.end("b1");
    aim(player, {0.005 * i, 0.9, 0});
    REQUIRE(distance(player.end("b1"), elbow) < 0.02);
  }
  if (!pole.empty()) CHECK(player.end("b1").x > 0.4);
}

TEST_CASE("A pin holds the end where the reach had it", "[reach]") {
  RigPlayer player(arm_of(2, "", "x = 0.5"));
  player.set("reach.r.pin", 1);
  aim(player, {0, 0.3, 0});
  CHECK(distance(player.end("b2"), Point(0.5, 0, 0)) < 1e-5);
}

TEST_CASE("A reach makes up for a spring that it hangs from", "[reach]") {
  RigPlayer player(
      "[[bone]]\nname = 'trunk'\nlength = 0.3\nphi = 80\n[[spring]]\nbone = 'trunk'\ngravity = "
      "20\n" +
      arm_of(2, "", "x = 0.5\ny = 0.4"));
  CHECK(player.play_to(2).end("trunk").y < -0.03);
  CHECK(distance(player.end("b2"), Point(0.5, 0.4, 0)) < 1e-5);
}

TEST_CASE("Weight blends a reach with the plain pose", "[reach]") {
  RigPlayer player(arm_of(1, "", "x = 9\nweight = 0.5"));
  CHECK(player["bone.b1.phi"] == Approx(45));
}

TEST_CASE("A pinned foot stays put, and level, while the body moves", "[reach]") {
  RigPlayer player(R"(
bone = [{ name = 'thigh', phi = 160, length = 0.5 }, { name = 'shin', joint = 'relative', phi = 40, length = 0.5 },
        { name = 'foot', joint = 'relative', phi = -110, length = 0.2 }]
reach = [{ bone = 'shin', pin = true }]
oscillator = [{ target = 'navel.x', rate = 1, depth = 0.2 }, { target = 'navel.y', rate = 0.7, depth = 0.03 }])");
  const Point toe = player.end("foot");
  while (player.time_s() < 2) REQUIRE(distance(player.step().end("foot"), toe) < 1e-5);
}

TEST_CASE("A Denavit-Hartenberg table gives the product of its matrices, in either convention",
          "[reach]") {
  const bool is_modified = GENERATE(false, true);
  std::mt19937 random(GENERATE(range(0U, 8U)));
  std::uniform_real_distribution<double> unit(-1, 1);
  const Point x(1, 0, 0), z(0, 0, 1);
  glm::dmat4 frame(1);
  std::string links;
  std::vector<std::string> settings;
  for (int i = 1; i <= 5; ++i) {
    const bool slides = i == 3;
    const double a = i == 2 ? 0 : unit(random), alpha = 180 * unit(random),
                 theta = 180 * unit(random);
    const double d = slides ? 0.7 : unit(random);
    links += fmt::format("{{ a = {}, alpha = {}, d = {}, theta = {}, type = '{}' }},", a, alpha,
                         slides ? 0 : d, slides ? theta : 0, slides ? "prismatic" : "revolute");
    settings.push_back(slides ? fmt::format("bone.arm.{}.length={}", i, d)
                              : fmt::format("bone.arm.{}.theta={}", i, theta));
    const glm::dmat4 joint = translate(rotate(glm::dmat4(1), radians(theta), z), d * z);
    const glm::dmat4 link = translate(rotate(glm::dmat4(1), radians(alpha), x), a * x);
    frame *= is_modified ? link * joint : joint * link;
  }
  const RigPlayer player(fmt::format("[[chain]]\nname = 'arm'\nconvention = '{}'\nlinks = [{}]",
                                     is_modified ? "modified" : "standard", links),
                         settings);
  CHECK(distance(player.end("arm.tip"), Point(frame[3])) < 1e-5);
  CHECK(distance(player.bone("arm.tip").end.axes[1], Point(frame[2])) < 1e-5);
}

TEST_CASE("Limits hold against knobs, and a hinge has one way to move", "[reach]") {
  RigPlayer player(
      "bone = [{ name = 'a', length = 1, theta = 30, type = 'revolute', limits = [100, 200] },"
      "{ name = 'b', length = 1, type = 'prismatic', limits = [0.5, 2] }]",
      {"bone.a.phi=-120", "bone.a.theta=70", "bone.b.length=9"});
  CHECK(player["bone.a.phi"] == -160);
  CHECK(player["bone.a.theta"] == 30);
  CHECK(player["bone.b.length"] == 2);
}

TEST_CASE("A face looks at its target without tilting", "[reach]") {
  const RigPlayer player(
      "bone = [{ name = 'head', length = 0 }]\nlook = [{ bone = 'head', x = 3, y = 4, z = -12 }]");
  CHECK(distance(player.bone("head").start.axes[2], Point(3, 4, -12) / 13.0) < 1e-5);
  CHECK(player.bone("head").start.axes[0].y == Approx(0).margin(1e-5));
}

TEST_CASE("A reach through an unknown bone, or too few, is refused at its line", "[reach]") {
  const std::string bone = "bone = [{ name = 'shin', length = 1 }]\n[[reach]]\n";
  CHECK_THAT(load_error(bone + "bone = 'shim'"), Contains("rig.toml:3:8:") && Contains("\"shin\""));
  CHECK_THAT(load_error(bone + "bone = 'shin'\nchain = 3"), Contains("rig.toml:4:"));
}

}  // namespace
}  // namespace animac::test
