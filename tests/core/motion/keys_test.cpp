#include <fmt/format.h>

#include <random>

#include "core/motion/keys/thinning.hpp"
#include "core/motion/rig_player.hpp"
#include "load/formats/rig/rig_editor.hpp"

namespace animac::test {
namespace {

std::string key(double time, const std::string& set, const std::string& ease = "'linear'") {
  return fmt::format("[[key]]\ntime = {}\nease = {}\nset = {{ {} }}\n", time, ease, set);
}
std::string x_key(double time, double x, const std::string& ease = "'linear'") {
  return key(time, fmt::format("'navel.x' = {}", x), ease);
}

const std::string one_bone = "bone = [{ name = 'a', length = 1 }]\n";

TEST_CASE("Each ease has its own curve, and a value holds before its first key and after its last",
          "[keys]") {
  const auto [ease, quarter, three_quarters] = GENERATE(table<std::string, double, double>({
      {"'hold'", 0, 0},
      {"'linear'", 0.25, 0.75},
      {"'in'", 1.0 / 16, 9.0 / 16},
      {"'out'", 7.0 / 16, 15.0 / 16},
      {"'in_out'", 0.125, 0.875},
      {"'sine'", 0.146447, 0.853553},
      {"'spline'", 0.15625, 0.84375},
      {"'anticipate'", -0.064137, 0.182590},
      {"'overshoot'", 0.817410, 1.064137},
      {"[0.25, 0.1, 0.25, 1]", 0.408511, 0.960459},  // CSS's "ease"
  }));
  CAPTURE(ease);
  RigPlayer player(one_bone + x_key(2, 3, ease) + x_key(1, 2));
  CHECK(player["navel.x"] == 2);
  CHECK(player.play_to(1.25)["navel.x"] == Approx(2 + quarter).margin(1e-5));
  CHECK(player.play_to(1.75)["navel.x"] == Approx(2 + three_quarters).margin(1e-5));
  CHECK(player.play_to(2)["navel.x"] == 3);
  CHECK(player.play_to(3)["navel.x"] == 3);
}

TEST_CASE("A spline goes through its keys with no overshoot and no corner", "[keys]") {
  std::mt19937 random(GENERATE(range(0U, 20U)));
  std::uniform_real_distribution<double> share(0.02, 1);
  Track track{};
  for (int i = 0; i < 8; ++i)
    track.keys.push_back({i == 0 ? 0 : track.keys.back().time + share(random),
                          std::round(4 * share(random)),
                          {Ease::Kind::spline}});
  for (std::size_t i = 1; i < track.keys.size(); ++i) {
    const Key& from = track.keys[i - 1];
    const Key& to = track.keys[i];
    CHECK(track.value_at(to.time) == Approx(to.value).margin(1e-9));
    const double bend =
        track.value_at(to.time + 1e-6) - 2 * to.value + track.value_at(to.time - 1e-6);
    CHECK(std::abs(bend) < 1e-7);
    double beyond = 0;
    for (int n = 0; n < 50; ++n) {
      const double value = track.value_at(std::lerp(from.time, to.time, n / 50.0));
      beyond = std::max(
          {beyond, value - std::max(from.value, to.value), std::min(from.value, to.value) - value});
    }
    CHECK(beyond < 1e-12);
  }
}

TEST_CASE("Angles go the way that they are written, unless the bone takes the arc", "[keys]") {
  const std::string keys =
      key(0, "'bone.a.theta' = 10, 'bone.a.phi' = 90") + key(1, "'bone.a.theta' = 350");
  CHECK(RigPlayer(one_bone + keys).play_to(0.5)["bone.a.theta"] == Approx(180));
  RigPlayer arcing("bone = [{ name = 'a', length = 1, tween = 'arc' }]\n" + keys);
  CHECK(distance(arcing.play_to(0.5).end("a"), Point(1, 0, 0)) < 1e-6);
}

TEST_CASE("An arc goes straight through the vertical at a steady speed", "[keys]") {
  RigPlayer player("bone = [{ name = 'a', length = 1, tween = 'arc' }]\n" +
                   key(0, "'bone.a.theta' = 0, 'bone.a.phi' = 60, 'bone.a.twist' = 0") +
                   key(1, "'bone.a.theta' = 180, 'bone.a.phi' = 60, 'bone.a.twist' = 180"));
  for (; player.time_s() <= 1; player.step()) {
    const double angle = radians(60 - 120 * player.time_s());
    CHECK(distance(player.end("a"), Point(std::sin(angle), std::cos(angle), 0)) < 1e-5);
  }
}

TEST_CASE("Keys loop, follow the tempo, and change speed without a jump", "[keys]") {
  const std::string rig = one_bone + x_key(0, 0) + x_key(2, 2);
  CHECK(RigPlayer(rig, {"keys.loop=on"}).play_to(4.5)["navel.x"] == Approx(0.5));
  CHECK(RigPlayer(rig, {"keys.loop=on", "keys.length=3"}).play_to(2.25)["navel.x"] == Approx(1.5));
  CHECK(RigPlayer(rig, {"keys.tempo=on", "tempo.bpm=90"}).play_to(1)["navel.x"] == Approx(1.5));

  RigPlayer player(rig);
  player.play_to(1).set("keys.speed", -0.5);
  CHECK(player.play_to(2)["navel.x"] == Approx(0.5).margin(3.1 / 48));
}

TEST_CASE("A knob adds to the keys, or takes over from where they are", "[keys]") {
  RigPlayer player(one_bone + x_key(0, 5) + x_key(2, 7) +
                   "[[control]]\ncc = 1\ntarget = 'navel.x'\nrange = [0, 6]\nsmooth = 1\n");
  player.send(Nudge{player.id("navel.x"), 10});
  CHECK(player.play_to(1)["navel.x"] == Approx(16));
  RigPlayer taken(one_bone + x_key(0, 5) +
                  "[[control]]\ncc = 1\ntarget = 'navel.x'\nrange = [0, 6]\nsmooth = 1\n");
  taken.send(MidiMessage{0xb0, 1, 127});
  CHECK(taken.step()["navel.x"] == Approx(5).margin(0.05));
  CHECK(taken.play_to(20)["navel.x"] == Approx(6));
}

TEST_CASE("A value may be written at its very limit", "[keys]") {
  CHECK(RigPlayer("depth.gap = 0.1", {"depth.distance=0.1"})["depth.gap"] == 0.1F);
}

TEST_CASE("Keys that clash are refused, with both lines", "[keys]") {
  const std::string error = load_error(one_bone + x_key(1, 2) + x_key(1, 3));
  CHECK_THAT(error, Contains("rig.toml:9:") && Contains("line 5"));
  CHECK(load_error(one_bone + x_key(1, 2) + x_key(1, 2)).empty());
  CHECK_THAT(load_error(one_bone + x_key(1, 2, "[2, 0, 0, 1]")), Contains("rig.toml:4:"));
}

TEST_CASE("A first key with nothing moved changes no value", "[keys]") {
  RigPlayer player(one_bone);
  const Values before = player.play_to(1).animator.frame().values;
  player.send(ControlCommand{CommandType::key});
  CHECK(player.play_to(1.1).animator.frame().values == before);
}

TEST_CASE("A key whose values stand under a heading is changed whole", "[keys]") {
  RigEditor text(one_bone + "[[key]]\ntime = 1\n[key.set]\n'navel.x' = 1\n\n[camera]\nyaw = 5\n",
                 "rig");
  text.set_key(2, std::array{ParamValue{param_id("navel.x"), 3}});
  text.set_key(1, std::array{ParamValue{param_id("navel.x"), 2}});
  RigPlayer player(text.text());
  CHECK(player.play_to(1.5)["navel.x"] == Approx(2.5));
  CHECK(player["camera.yaw"] == 5);
}

TEST_CASE("Thinning keeps within its tolerance, and a straight line needs two keys", "[keys]") {
  std::vector<double> times(2000), wave(2000);
  for (std::size_t i = 0; i < times.size(); ++i)
    wave[i] = std::sin(times[i] = static_cast<double>(i) / 100);
  CHECK(thinned(times, times, 1e-9).size() == 2);

  Track track{};
  for (const std::size_t i : thinned(times, wave, 0.01)) track.keys.push_back({times[i], wave[i]});
  CHECK(track.keys.size() <
        65);  // the integral of the root of |sin| over the root of 8 tolerances is 54
  double worst = 0;
  for (std::size_t i = 0; i < times.size(); ++i)
    worst = std::max(worst, std::abs(track.value_at(times[i]) - wave[i]));
  CHECK(worst <= 0.01);
}

}  // namespace
}  // namespace animac::test
