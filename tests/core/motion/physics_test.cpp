#include <fmt/format.h>

#include <random>

#include "core/motion/rig_player.hpp"

namespace animac::test {
namespace {

TEST_CASE("A spring rings at its rate and dies away by its damping, at any refresh", "[physics]") {
  const int refresh = GENERATE(24, 48, 120);
  RigPlayer player(
      "spring = [{ target = 'navel.x', rate = 2, damping = 0.2 }]\n"
      "key = [{ time = 0, set = { 'navel.x' = 0 } }, { time = 4, set = { 'navel.x' = 4 } }]",
      {fmt::format("clock.refresh={}", refresh)});
  // The textbook answer for a ramp.
  const double natural = 4 * std::numbers::pi, zeta = 0.2,
               ringing = natural * std::sqrt(1 - zeta * zeta);
  for (; player.time_s() < 2; player.step()) {
    const double t = player.time_s();
    const double transient = 2 * zeta / natural * std::cos(ringing * t) +
                             (2 * zeta * zeta - 1) / ringing * std::sin(ringing * t);
    REQUIRE(
        player["navel.x"] ==
        Approx(t - 2 * zeta / natural + std::exp(-zeta * natural * t) * transient).margin(1e-4));
  }
}

TEST_CASE("A spring on a blend's weight or a steer's speed shows in the pose", "[physics]") {
  RigPlayer blended(
      "blend = [{ name = 'b', set = { 'navel.x' = 2 } }]\nspring = [{ target = 'blend.b.weight', "
      "rate = 0.5 }]");
  blended.set("blend.b.weight", 1);
  CHECK(blended.play_to(0.25)["blend.b.weight"] < 0.5);
  CHECK(blended["navel.x"] == Approx(2 * blended["blend.b.weight"]).margin(1e-5));

  RigPlayer steered(
      "bone = [{ name = 'a', length = 0 }]\nspring = [{ target = 'steer.s.speed', rate = 0.1 }]\n"
      "steer = [{ name = 's', bone = 'a', lag = 0.05, gait = [{ speed = 1 }] }]");
  steered.set("steer.s.speed", 1);
  CHECK(steered.play_to(1).end("a").z < 0.1);
}

TEST_CASE("An exaggerated full turn never jumps", "[physics]") {
  RigPlayer player(
      "bone = [{ name = 'a', length = 1, phi = 90 }]\nmotion.exaggerate = 1.5\n"
      "oscillator = [{ target = 'bone.a.theta', shape = 'saw', rate = 0.25, depth = 180 }]");
  for (Point last = player.end("a"); player.time_s() < 4; last = player.end("a"))
    REQUIRE(distance(player.step().end("a"), last) < 0.06);
}

TEST_CASE("A limp bone is a pendulum", "[physics]") {
  RigPlayer player(
      "bone = [{ name = 'a', length = 0.5, phi = 175 }]\nspring = [{ bone = 'a', rate = 0, damping "
      "= 0, gravity = 8 }]");
  const double swing = player.end("a").x;
  for (; player.time_s() < 3; player.step())
    REQUIRE(player.end("a").x ==
            Approx(swing * std::cos(4 * player.time_s())).margin(0.04 * swing));
}

TEST_CASE("A tail sags onto the floor, and never through it", "[physics]") {
  RigPlayer player(
      "bone = [{ name = 't1', length = 0.4, phi = 90 }, { name = 't2', length = 0.4, joint = "
      "'relative' },"
      "{ name = 't3', length = 0.4, joint = 'relative' }]\nspring = [{ bone = 't*', rate = 0, "
      "gravity = 9, floor = -0.3 }]");
  for (; player.time_s() < 6; player.step()) {
    for (const PosedBone& bone : player.posed) REQUIRE(bone.end.position.y > -0.3 - 1e-5);
  }
  const Point tip = player.end("t3");
  CHECK(tip.y == Approx(-0.3).margin(1e-3));
  CHECK(distance(player.step().end("t3"), tip) < 1e-4);
}

TEST_CASE("A ball falls as Galileo says, and comes back up by the square of its bounce",
          "[physics]") {
  const double squash = GENERATE(0.0, 0.3);
  RigPlayer player(fmt::format(
      "bone = [{{ name = 'a', y = 1, length = 0.3, r = 0.15 }}]\n"
      "spring = [{{ ball = 'a', rate = 0, gravity = 2, floor = 0, bounce = 0.8, squash = {} }}]",
      squash));
  CHECK(player.play_to(0.5)["bone.a.y"] == Approx(0.75));
  double highest = 0, flattest = 1;
  for (player.play_to(0.99); player.time_s() < 2.4; player.step()) {
    REQUIRE(player["bone.a.y"] > -1e-6);
    highest = std::max(highest, player["bone.a.y"]);
    flattest = std::min(flattest, player["bone.a.stretch"]);
  }
  CHECK(highest == Approx(0.64).margin(0.02));
  CHECK((flattest < 0.95) == (squash > 0));
  CHECK(player.play_to(20)["bone.a.y"] == Approx(0).margin(1e-4));
}

TEST_CASE("Exaggeration multiplies every swing from the rig's own pose", "[physics]") {
  RigPlayer plain("dancer"), wild("dancer", {"motion.exaggerate=1.5"}),
      still("dancer", {"oscillator.*.depth=0"});
  plain.play_to(0.7);
  wild.play_to(0.7);
  for (const std::string path : {"bone.thigh_l.phi", "navel.y"}) {
    CHECK(plain[path] != still[path]);
    CHECK(wild[path] - still[path] == Approx(1.5 * (plain[path] - still[path])).margin(1e-4));
  }
}

TEST_CASE("A flock keeps together, apart and in range, and its seed sets its flight", "[physics]") {
  const auto rig = [](int seed) {
    return fmt::format(
        "part = [{{ name = 'b' }}]\nuse = [{{ part = 'b', count = 16 }}]\nflock = [{{ name = 'f', "
        "bone = 'b*', seed = {} }}]",
        seed);
  };
  struct FlockStats {
    double order = 0, room = 0, farthest = 0;
  };
  const auto stats_of = [&](std::vector<std::string> settings) {
    RigPlayer player(rig(1), std::move(settings));
    FlockStats stats;
    for (int second = 10; second < 60; ++second) {
      Point heading(0);
      for (const PosedBone& bird : player.play_to(second).posed) {
        heading += bird.start.axes[2] / 16.0;
        stats.farthest = std::max(stats.farthest, length(bird.start.position));
        double nearest = 9;
        for (const PosedBone& other : player.posed)
          nearest = &other == &bird
                        ? nearest
                        : std::min(nearest, distance(bird.start.position, other.start.position));
        stats.room += nearest / 16 / 50;
      }
      stats.order += length(heading) / 50;
    }
    return stats;
  };
  const FlockStats usual = stats_of({});
  CHECK(usual.order > 0.7);
  CHECK(usual.farthest < 1.5 * 0.6);
  CHECK(stats_of({"flock.f.alignment=0", "flock.f.cohesion=0"}).order < 0.5);
  CHECK(stats_of({"flock.f.separation=0"}).room < 0.6 * usual.room);
  CHECK(RigPlayer(rig(1)).play_to(2).end("b3") == RigPlayer(rig(1)).play_to(2).end("b3"));
  CHECK(RigPlayer(rig(1)).play_to(2).end("b3") != RigPlayer(rig(2)).play_to(2).end("b3"));
}

TEST_CASE("A steered figure goes at its speed and heading, and a foot that is down never slides",
          "[physics]") {
  RigPlayer player("runner", {"keys.weight=0", "steer.runner.travel=1"});
  const double ground = player.end("leg_l.shin").y;
  for (const auto& [speed, heading] :
       {std::pair(0.5, 0.0), {1.05, 90}, {2.8, 30}, {1.8, -120}, {0.0, 180}}) {
    CAPTURE(speed, heading);
    player.set("steer.runner.speed", speed);
    player.set("steer.runner.heading", heading);
    int planted = 0;
    Point hips{};
    for (int frame = 0; frame < 6 * 48; ++frame) {
      const Point foot = player.end("leg_l.shin");
      hips = player.end("root");
      const Point next = player.step().end("leg_l.shin");
      REQUIRE(next.y > ground - 1e-4);
      REQUIRE(distance(next, foot) < 0.25);
      if (std::max(foot.y, next.y) > ground + 1e-5) continue;
      ++planted;
      REQUIRE(distance(next, foot) < 1e-4);
    }
    CHECK(planted > 48);
    const Point velocity = 48.0 * (player.end("root") - hips) * Point(1, 0, 1);
    CHECK(distance(velocity, speed * Point(std::sin(radians(heading)), 0,
                                           std::cos(radians(heading)))) < 0.01);
  }
  const Point foot = player.end("leg_l.shin");
  while (player.time_s() < 33) REQUIRE(distance(player.step().end("leg_l.shin"), foot) < 1e-3);
}

TEST_CASE("Starting late gives the frames that playing from the beginning does", "[physics]") {
  for (const char* rig : {"ball", "robot", "runner", "flock", "hiker"}) {
    CAPTURE(rig);
    RigPlayer player(rig);
    CHECK(frame_at(player.loaded.program, 9.3).values ==
          player.play_to(9.3).animator.frame().values);
  }
}

TEST_CASE("Whatever their parameters, the solvers give finite values", "[physics]") {
  RigPlayer player(GENERATE("ball", "robot", "runner", "flock", "hiker"));
  const ParamTable& params = player.loaded.program.rig.params();
  std::mt19937 random(3);
  for (int frame = 0; frame < 600; ++frame) {
    for (const bool is_late : {false, true}) {
      const ParamId first = is_late ? params.first_of(spec::Family::clip) : 0;
      const auto id = static_cast<ParamId>(first + random() % (params.size() - first));
      const ParamSpec& row = params.spec(id);
      const std::array choices{row.limits.min, row.limits.max, row.travel.min,
                               row.travel.max, 0.0F,           row.default_value};
      player.send(SetValue{id, choices[random() % choices.size()]});
    }
    REQUIRE(std::ranges::all_of(player.step().animator.frame().values,
                                [](float value) { return std::isfinite(value); }));
  }
}

}  // namespace
}  // namespace animac::test
