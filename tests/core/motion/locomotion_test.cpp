#include <fmt/format.h>

#include "core/engine/state_migration.hpp"
#include "core/motion/live/live_body.hpp"
#include "core/motion/locomotion/terrain.hpp"
#include "core/motion/rig_player.hpp"

namespace animac::test {
namespace {

std::string steered(const std::string& figure, const std::string& keys = "", double scale = 1) {
  return fmt::format(
      "use = [{{ file = '{}', name = 'f', scale = {} }}]\n"
      "[[steer]]\nname = 's'\nnetwork = 'cmu'\n{}",
      figure, scale, keys);
}

Point level(const Point& point) { return point * Point(1, 0, 1); }

TEST_CASE("A network walks, runs, turns and stops any figure, with its feet planted", "[learned]") {
  struct Case {
    const char *rig, *thigh, *foot;
    double scale, leg, refresh_hz;
  };
  const auto [rig, thigh, foot, scale, leg, refresh_hz] =
      GENERATE(Case{"dancer", "f.thigh_l", "f.foot_l", 1, 0.84, 60},
               Case{"dancer", "f.thigh_l", "f.foot_l", 20, 16.8, 24},
               Case{"pip", "f.LeftLeg", "f.LeftToes", 1, 0.46, 48});
  CAPTURE(rig, scale);
  RigPlayer player(steered(rig, "", scale),
                   {rig == std::string("pip") ? "clip.*.speed=1" : "oscillator.*.depth=0",
                    fmt::format("clock.refresh={}", refresh_hz)});
  const double metre = leg / 0.84;
  const double floor = player.end(foot).y;
  for (const auto& [speed, heading] : {std::pair(1.2, 60.0), {3.2, -100}, {0.0, 170}}) {
    CAPTURE(speed);
    player.set("steer.s.speed", speed * metre);
    player.set("steer.s.heading", heading);
    const Point from = player.play_to(player.time_s() + 1.5).bone(thigh).start.position;
    int still = 0, raised = 0;
    for (int frame = 0; frame < 2 * refresh_hz; ++frame) {
      const Point ball = player.end(foot), next = player.step().end(foot);
      REQUIRE(next.y > floor - 0.02 * metre);
      still += length(level(next - ball)) * refresh_hz < 0.3 * metre ? 1 : 0;
      raised += next.y > floor + 0.03 * metre ? 1 : 0;
    }
    const Point velocity = level(player.bone(thigh).start.position - from) / (2 * metre);
    const Point asked = speed * Point(std::sin(radians(heading)), 0, std::cos(radians(heading)));
    CHECK(distance(velocity, asked) < 0.04 + 0.05 * speed);
    // A foot is down for over half of a walk's cycle, and under half of a run's.
    const double share = still / (2 * refresh_hz);
    CAPTURE(share);
    CHECK((speed == 0  ? share > 0.85
           : speed < 2 ? share > 0.4 && share < 0.7
                       : share > 0.08 && share < 0.4));
    CHECK((raised > 0) == (speed > 0));
  }
}

TEST_CASE("Running over hills, no knee snaps straight and a planted foot stays put", "[learned]") {
  RigPlayer player("hiker", {"keys.weight=0", "clock.refresh=60", "steer.hiker.speed=4",
                             "steer.hiker.travel=1"});
  const locomotion::Terrain hills(0.7, 5, 1);
  const auto above = [&](const Point& point) { return point.y - hills.height_at(point); };
  const double planted = above(player.step().end("leg_l.foot")) + 0.002;
  int planted_frames = 0;
  while (player.time_s() < 8) {
    const auto knee = [&] {
      return std::acos(
          dot(player.bone("leg_l.thigh").start.axes[1], player.bone("leg_l.shin").start.axes[1]));
    };
    const double bend = knee();
    const Point ball = player.end("leg_l.foot"), next = player.step().end("leg_l.foot");
    REQUIRE(knee() > bend / 2 - radians(2));
    if (std::max(above(ball), above(next)) > planted) continue;
    REQUIRE(length(level(next - ball)) < 0.003);
    ++planted_frames;
  }
  CHECK(planted_frames > 20);
}

TEST_CASE("arm_swing scales how far the arms swing against each other", "[learned]") {
  const auto swing = [](const std::string& times) {
    RigPlayer player(steered("dancer", "speed = 1.3\narm_swing = " + times),
                     {"oscillator.*.depth=0"});
    double most = 0;
    for (player.play_to(1); player.step().time_s() < 2.2;) {
      const Point apart =
          player.bone("f.forearm_l").start.axes[1] - player.bone("f.forearm_r").start.axes[1];
      most = std::max(most, apart.z);
    }
    return most;
  };
  const double own = swing("1");
  CHECK(swing("0") < own / 5);
  CHECK(swing("2") == Approx(2 * own).epsilon(0.15));
}

TEST_CASE("A learned walk is the same at any refresh, and goes on through an edit", "[learned]") {
  const std::string rig = steered("dancer", "speed = 2\nheading = 30\nground = { height = 0.5 }");
  RigPlayer slow(rig, {"clock.refresh=12"}), fast(rig, {"clock.refresh=120"});
  CHECK(distance(slow.play_to(1.5).end("f.foot_l"), fast.play_to(1.5).end("f.foot_l")) < 1e-3);

  RigPlayer edited(rig + "\n[camera]\nzoom = 0.5", {"clock.refresh=12"});
  edited.animator.take_state_from(
      slow.animator, {slow.loaded.program, edited.loaded.program, ProgramChangeKind::edit});
  CHECK(distance(edited.play_to(2).end("f.foot_r"), fast.play_to(2).end("f.foot_r")) < 1e-3);
}

TEST_CASE("The ground is drawn where the feet stand, and stays put under them", "[learned]") {
  RigPlayer player("hiker", {"keys.weight=0", "steer.hiker.travel=1", "steer.hiker.speed=1.2"});
  const locomotion::Terrain hills(0.7, 5, 1);
  const auto above = [&](const Point& point) { return point.y - hills.height_at(point); };
  const double ground = above(player.end("ground1.line"));
  double lowest = HUGE_VAL, highest = -HUGE_VAL;
  while (player.step().time_s() < 4) {
    const Point line = player.end("ground2.line");  // which runs along Z, every 1.8 units
    REQUIRE(above(line) == Approx(ground).margin(1e-3));
    REQUIRE(std::remainder(line.x + 0.6, 1.8) == Approx(0).margin(1e-3));
    const double toes = std::min(above(player.end("leg_l.foot")), above(player.end("leg_r.foot")));
    REQUIRE(toes - ground == Approx(0.035).margin(0.02));
    lowest = std::min(lowest, player.end("root").y);
    highest = std::max(highest, player.end("root").y);
  }
  CHECK(highest - lowest > 0.15);
}

TEST_CASE("A learned walk keeps to its range, and leaves alone what a tape holds", "[learned]") {
  RigPlayer player(steered("dancer", "speed = 3\nrange = 1"), {"oscillator.*.depth=0"});
  while (player.step().time_s() < 3) REQUIRE(length(level(player.end("f.hips"))) < 1.15);
  CHECK(player.end("f.hips").z > 0.8);

  const Program& program = player.loaded.program;
  MotionStack stack(program.rig, program.motion);
  Values values = program.rig.rest();
  stack.animate({0, 0.02}, values);
  const Values taped = values;
  const std::vector<float> unarmed(values.size(), 0);
  stack.solve(0.02, {unarmed, taped}, values);
  CHECK((values == taped));
  stack.solve(0.02, {}, values);
  CHECK((values != taped));
}

TEST_CASE("A live body that has the legs stops a learned walk, and one with the arms does not",
          "[learned]") {
  const bool has_legs = GENERATE(true, false);
  const RigPlayer player(steered("dancer", "speed = 1"), {"oscillator.*.depth=0"});
  const auto bodies = std::make_unique<LiveBodies>();
  if (!has_legs) bodies->front().configure({.parts = 1U << left_arm_part | 1U << right_arm_part});
  Animator animator(player.loaded.program, {.bodies = bodies.get()});
  TrackedPose t_pose;
  for (unsigned frame = 1; frame <= 96; ++frame) {
    t_pose.updates.fill(frame);
    bodies->front().send(t_pose);
    animator.advance();
  }
  const Rig& rig = player.loaded.program.rig;
  const std::vector<PosedBone> posed = pose(rig, animator.frame().values);
  const auto bone = [&](const std::string& name) {
    return posed[rig.params().member_of(player.id("bone.f." + name + ".phi"))];
  };
  CHECK(bone("forearm_l").start.axes[1].x > 0.95);
  CHECK(bone("hips").start.position.z == Approx(has_legs ? 0 : 1.6).margin(0.15));
  if (has_legs) CHECK(bone("shin_l").start.axes[1].y < -0.999);
}

TEST_CASE("A steer that cannot use its network says why", "[learned]") {
  const auto [rig, message] = GENERATE(table<std::string, std::string>({
      {steered("serpent"), "rig.toml:4:11: a network needs a figure with two thighs"},
      {"bone = [{ name = 'a', length = 1 }]\nsteer = [{ network = 'cnu' }]",
       "no shipped network is named \"cnu\""},
      {"bone = [{ name = 'a', length = 1 }]\nsteer = [{ network = 'rig.toml' }]",
       "this is not a network"},
      {steered("dancer", "gait = [{ speed = 1 }]"), "takes the place of written gaits"},
      {steered("dancer", "ground = { height = 1, size = 2 }"), "too steep"},
      {steered("dancer", "ground = { bone = 'f.ponytail' }"), "1 bone cannot draw 3 lines"},
      {steered("runner"), "another steer moves this figure"},
      {steered("dancer", "[[steer]]\nnetwork = 'cmu'"), "rig.toml:6:11: another steer"},
      {"use = [{ file = 'hiker', mirror = true }]", "cannot be mirrored"},
  }));
  CHECK_THAT(load_error(rig), Contains(message));
}

}  // namespace
}  // namespace animac::test
