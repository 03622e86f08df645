#include "core/control/control_engine.hpp"

#include <catch2/catch.hpp>
#include <limits>

#include "core/base/maths.hpp"

namespace animac {
namespace {

constexpr double frame_s = 1.0 / 48;
constexpr ParamId theta = param_id("bone.*.theta", 1);
constexpr ParamId phi = param_id("bone.*.phi", 1);
constexpr ParamId r = param_id("bone.*.r", 1);

const Rig rig = [] {
  Rig two({{"torso"}, {"arm", 0}});
  two.set_rest(theta, 350);
  two.set_rest(phi, 30);
  two.set_rest(r, 0.125);
  return two;
}();

// A control engine with a clock.
class Player {
 public:
  explicit Player(const std::vector<Control>& controls = {}) : control_engine_(rig, controls) {}

  void send(const Action& action) { control_engine_.receive(action, time_s_); }
  void turn(int cc, int position, int channel = 2) {
    send(MidiMessage{static_cast<std::uint8_t>(0xaf + channel), static_cast<std::uint8_t>(cc),
                     static_cast<std::uint8_t>(position)});
  }

  Values after(int frames) {
    Values values;
    for (int i = 0; i < frames; ++i) {
      values = rig.rest();
      control_engine_.apply(values, time_s_, frame_s);
      time_s_ += frame_s;
    }
    return values;
  }
  Values settled() { return after(200); }

 private:
  ControlEngine control_engine_;
  double time_s_ = 0;
};

}  // namespace

TEST_CASE("0, 64 and 127 give exactly the first, the middle and the last of a range", "[control]") {
  const auto [first, last] = GENERATE(std::pair{10.0F, 170.0F}, std::pair{90.0F, -30.0F});
  Player player({{{7}, phi, first, last}});
  std::vector<float> outputs;
  for (int position = 0; position < 128; ++position) {
    player.turn(7, position);
    outputs.push_back(player.settled()[phi]);
  }
  // An angle may have come round by a whole turn.
  CHECK(centred_deg(outputs[0]) == first);
  CHECK(centred_deg(outputs[64]) == (first + last) / 2);
  CHECK(centred_deg(outputs[127]) == last);
  for (int i = 1; i < 128; ++i) {
    CHECK(outputs[i] - outputs[i - 1] == Approx((last - first) / 127).epsilon(0.01));
  }
}

TEST_CASE("By default channel n controls bone n, and 64 gives the bone's rest values",
          "[control]") {
  Player player(default_controls(rig));
  const auto with_knobs_at = [&](int position) {
    for (const int cc : {16, 17, 18}) player.turn(cc, position);
    return player.settled();
  };
  const auto rest_with = [](float new_theta, float new_phi, float new_r) {
    Values values = rig.rest();
    values[theta] = new_theta;
    values[phi] = new_phi;
    values[r] = new_r;
    return values;
  };
  CHECK(with_knobs_at(0) == rest_with(350 - 180, 30 - 135, 0));
  CHECK(with_knobs_at(127) == rest_with(350 + 180, 30 + 135, 0.25F));
  CHECK(with_knobs_at(64) == rig.rest());
}

TEST_CASE("A control acts only once its own knob has moved", "[control]") {
  Player player({{{7, only_channel(2)}, phi, 100, 120}});
  CHECK(player.settled() == rig.rest());

  player.turn(8, 0);
  player.turn(7, 0, 3);
  player.turn(7, 200);
  player.turn(200, 0);
  player.send(MidiMessage{0x91, 7, 0});  // a note
  player.send(SetValue{phi, std::numeric_limits<float>::quiet_NaN()});
  player.send(Nudge{phi, std::numeric_limits<float>::infinity()});
  for (const Action& stray : std::vector<Action>{SetValue{999, 1}, Nudge{999, 1}, Release{999}}) {
    player.send(stray);
  }
  CHECK(player.settled() == rig.rest());

  player.turn(7, 0);
  CHECK(player.settled()[phi] == 100);
}

TEST_CASE("A first touch glides from the rig's value, with `smooth` as time constant",
          "[control]") {
  Player player({{.knob = {7}, .target = phi, .first = 130, .smooth_s = 0.25F}});
  player.turn(7, 0);
  CHECK(player.after(12)[phi] == Approx(130 - 100 / std::numbers::e));
}

TEST_CASE("A slowly turned knob gives a slope, not a staircase", "[control]") {
  const int frames_per_tick = GENERATE(2, 4, 8);
  // The greatest and least movements in a frame, as fractions of the mean.
  const auto movements = [&](float smooth_s) {
    Player player({{{7}, r, 0, 128, Blend::replace, smooth_s}});
    std::vector<float> moves;
    float before = 0;
    for (int frame = 0; frame < 40 * frames_per_tick; ++frame) {
      if (frame % frames_per_tick == 0) player.turn(7, frame / frames_per_tick);
      const float now = player.after(1)[r];
      if (frame > 10 * frames_per_tick) {
        moves.push_back((now - before) * static_cast<float>(frames_per_tick));
      }
      before = now;
    }
    return std::ranges::minmax(moves);
  };
  CHECK(movements(Control::default_smooth_s).max < 1.7);
  CHECK(movements(Control::default_smooth_s).min > 0.5);
  CHECK(movements(0).max == frames_per_tick);
  CHECK(movements(0).min == 0);
}

TEST_CASE("An angle glides the short way round", "[control]") {
  Player player({{.knob = {7}, .target = theta, .first = 10, .smooth_s = 0.1F}});
  player.turn(7, 0);
  double before = -10;
  for (int frame = 0; frame < 20; ++frame) {
    const double now = centred_deg(player.after(1)[theta]);
    CHECK(now > before);
    CHECK(now < 10);
    before = now;
  }
}

TEST_CASE("A choice never passes through the ones between", "[control]") {
  constexpr ParamId hide = param_id("beam.hide");
  Player player({{{7}, hide, 0, 2, Blend::replace, 1}});
  player.turn(7, 127);
  CHECK(player.after(1)[hide] == 2);
}

TEST_CASE("Knobs that add, keys and a set value all count, until released", "[control]") {
  Player player({{{1}, phi, 0, 10, Blend::add}, {{2}, phi, 0, 4, Blend::add}});
  player.send(SetValue{phi, 100});
  CHECK(player.after(1)[phi] == 100);

  player.turn(1, 64);
  player.turn(2, 127);
  player.turn(1, 127);
  player.send(Nudge{phi, 1});
  CHECK(player.settled()[phi] == 115);

  player.send(Release{phi});
  const float returning = player.after(1)[phi];
  CHECK(returning > 30);
  CHECK(returning < 115);
  CHECK(player.settled() == rig.rest());

  player.turn(1, 64);
  CHECK(player.settled()[phi] == 35);
}

TEST_CASE("A key held against a limit turns back at once", "[control]") {
  Player player;
  for (int i = 0; i < 50; ++i) player.send(Nudge{r, -0.0625F});
  CHECK(player.settled()[r] == 0);
  player.send(Nudge{r, 0.0625F});
  CHECK(player.settled()[r] == 0.0625F);
}

TEST_CASE("A map wins over the rig only on the channels that it names", "[control]") {
  Player player(overlay({{{7}, phi, 0, 100}}, {{{7, only_channel(2)}, r, 0, 1}}));
  player.turn(7, 127, 2);
  CHECK(player.settled()[r] == 1);
  CHECK(player.settled()[phi] == 30);
  player.turn(7, 127, 3);
  CHECK(player.settled()[phi] == 100);
}

}  // namespace animac
