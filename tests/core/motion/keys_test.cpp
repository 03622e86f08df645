#include <fmt/core.h>

#include <random>

#include "load/formats/rig/rig_editor.hpp"
#include "core/motion/keys/thinning.hpp"
#include "core/motion/rig_player.hpp"
#include "app/edit/keyframe_request.hpp"

namespace animac::test {
namespace {

std::string key(double time, const std::string& set, const std::string& ease = "'linear'") {
  return fmt::format("[[key]]\ntime = {}\nease = {}\nset = {{ {} }}\n", time, ease, set);
}
std::string x_key(double time, double x, const std::string& ease = "'linear'") {
  return key(time, fmt::format("'navel.x' = {}", x), ease);
}

const std::string one_bone = "bone = [{ name = 'a', length = 1 }]\n";

TEST_CASE("Each ease has its own curve, and a value waits before its first key and after its last",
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
  Puppet puppet(one_bone + x_key(2, 3, ease) + x_key(1, 2));
  CHECK(puppet["navel.x"] == 2);
  CHECK(puppet.play_to(1.25)["navel.x"] == Approx(2 + quarter).margin(1e-5));
  CHECK(puppet.play_to(1.75)["navel.x"] == Approx(2 + three_quarters).margin(1e-5));
  CHECK(puppet.play_to(2)["navel.x"] == 3);
  CHECK(puppet.play_to(3)["navel.x"] == 3);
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
  CHECK(Puppet(one_bone + keys).play_to(0.5)["bone.a.theta"] == Approx(180));
  Puppet arcing("bone = [{ name = 'a', length = 1, tween = 'arc' }]\n" + keys);
  CHECK(distance(arcing.play_to(0.5).end("a"), Point(1, 0, 0)) < 1e-6);
}

TEST_CASE("An arc goes straight through the vertical at a steady speed", "[keys]") {
  Puppet puppet("bone = [{ name = 'a', length = 1, tween = 'arc' }]\n" +
                key(0, "'bone.a.theta' = 0, 'bone.a.phi' = 60, 'bone.a.twist' = 0") +
                key(1, "'bone.a.theta' = 180, 'bone.a.phi' = 60, 'bone.a.twist' = 180"));
  for (; puppet.time_s() <= 1; puppet.step()) {
    const double angle = radians(60 - 120 * puppet.time_s());
    CHECK(distance(puppet.end("a"), Point(std::sin(angle), std::cos(angle), 0)) < 1e-5);
  }
}

TEST_CASE("Keys loop, follow the tempo, and change speed without a jump", "[keys]") {
  const std::string rig = one_bone + x_key(0, 0) + x_key(2, 2);
  CHECK(Puppet(rig, {"keys.loop=on"}).play_to(4.5)["navel.x"] == Approx(0.5));
  CHECK(Puppet(rig, {"keys.loop=on", "keys.length=3"}).play_to(2.25)["navel.x"] == Approx(1.5));
  CHECK(Puppet(rig, {"keys.tempo=on", "tempo.bpm=90"}).play_to(1)["navel.x"] == Approx(1.5));

  Puppet puppet(rig);
  puppet.play_to(1).set("keys.speed", -0.5);
  CHECK(puppet.play_to(2)["navel.x"] == Approx(0.5).margin(3.1 / 48));
}

TEST_CASE("A knob adds to the keys, or takes over from where they are", "[keys]") {
  Puppet puppet(one_bone + x_key(0, 5) + x_key(2, 7) +
                "[[control]]\ncc = 1\ntarget = 'navel.x'\nrange = [0, 6]\nsmooth = 1\n");
  puppet.send(Nudge{puppet.id("navel.x"), 10});
  CHECK(puppet.play_to(1)["navel.x"] == Approx(16));
  Puppet taken(one_bone + x_key(0, 5) +
               "[[control]]\ncc = 1\ntarget = 'navel.x'\nrange = [0, 6]\nsmooth = 1\n");
  taken.send(MidiMessage{0xb0, 1, 127});
  CHECK(taken.step()["navel.x"] == Approx(5).margin(0.05));
  CHECK(taken.play_to(20)["navel.x"] == Approx(6));
}

TEST_CASE("A value may be written at its very limit", "[keys]") {
  CHECK(Puppet("depth.gap = 0.1", {"depth.distance=0.1"})["depth.gap"] == 0.1F);
}

TEST_CASE("Keys that clash are refused, with both lines", "[keys]") {
  const std::string fault = fault_in(one_bone + x_key(1, 2) + x_key(1, 3));
  CHECK_THAT(fault, Contains("rig.toml:9:") && Contains("line 5"));
  CHECK(fault_in(one_bone + x_key(1, 2) + x_key(1, 2)).empty());
  CHECK_THAT(fault_in(one_bone + x_key(1, 2, "[2, 0, 0, 1]")), Contains("rig.toml:4:"));
}

TEST_CASE("Turn a knob, press a key, move on: and the rig plays it back", "[keys]") {
  const TempDir folder;
  RigText text("# mine\n" + one_bone, "rig");
  for (int press = 0; press < 3; ++press) {
    Queue<Notice> notices(64);
    const auto act =
        std::make_shared<const Act>(load_act({folder.write("r.toml", text.text())}).act);
    Animator animator(*act, {.notices = &notices});
    animator.receive(Order{.verb = Verb::key_seek, .amount = 0.5F * static_cast<float>(press)}, 0);
    animator.seek(1);
    animator.receive(Nudge{press < 2 ? param_id("bone.*.phi", 0) : param_id("navel.y"), 20}, 1);
    animator.receive(Order{Verb::key}, 1);

    KeyPress pressed{act};
    for (Notice notice; notices.pop({&notice, 1}) == 1;) {
      if (const auto* setting = std::get_if<Setting>(&notice.news))
        pressed.settings.push_back(*setting);
      if (const auto* order = std::get_if<Order>(&notice.news)) pressed.order = *order;
    }
    pressed.write(text);
    for (const Action& action : pressed.sequel()) animator.receive(action, 1);
    animator.seek(1.1);
    CHECK(animator.frame().key_time == 0.5 * (press + 1));
  }

  CHECK(text.text().starts_with("# mine"));
  Puppet puppet(text.text());
  CHECK(puppet["bone.a.phi"] == 20);
  CHECK(puppet.play_to(0.5)["bone.a.phi"] == 40);
  CHECK(puppet["navel.y"] == 0);
  CHECK(puppet.play_to(1)["navel.y"] == 20);

  text.move_keys(1, 2);
  text.ease_keys(2, "linear");
  text.remove_keys(0);
  CHECK(text.key_times() == std::vector{0.5, 2.0});
  CHECK(Puppet(text.text()).play_to(1.25)["navel.y"] == Approx(10));
}

TEST_CASE("A key whose values stand under a heading is changed whole", "[keys]") {
  RigText text(one_bone + "[[key]]\ntime = 1\n[key.set]\n'navel.x' = 1\n\n[camera]\nyaw = 5\n",
               "rig");
  text.set_key(2, std::array{Setting{param_id("navel.x"), 3}});
  text.set_key(1, std::array{Setting{param_id("navel.x"), 2}});
  Puppet puppet(text.text());
  CHECK(puppet.play_to(1.5)["navel.x"] == Approx(2.5));
  CHECK(puppet["camera.yaw"] == 5);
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
