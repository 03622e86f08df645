#include <catch2/catch.hpp>

#include "core/engine/light.hpp"

namespace animac::test {
namespace {

constexpr std::size_t one_frame = 1000;

// Far apart, so that the side of the screen tells whose light it is.
Program left_piece(Settings more = {}) {
  more.insert(more.end(), {{"camera.pan_x", -0.55}, {"camera.zoom", 0.7}});
  more.insert(more.end(), {{"oscillator.sway.depth", 30}, {"oscillator.sway.rate", 1.3}});
  return figure(more);
}

Program right_piece(Settings more = {}) {
  more.insert(more.end(), {{"camera.pan_x", 0.55}, {"camera.zoom", 0.7}, {"camera.yaw", 180}});
  return figure(more);
}

class Stage : public EngineFixture {
 public:
  using EngineFixture::EngineFixture;

  Take frames(std::size_t count, std::size_t block = 512) { return play(count * one_frame, block); }
  void change(Program program, Transition transition) {
    engine.offer(engine.make_instance(std::move(program), nullptr), ProgramChangeKind::next_figure,
                 transition);
  }
  void cue(Program program, const Cue& cue) {
    engine.cue(engine.make_instance(std::move(program), nullptr), cue);
  }
  void send(const Action& action) {
    events.push({engine.now(), action, engine.instance()->generation()});
  }
  PieceStatus piece() { return engine.instance()->latest_frame().piece; }
  PieceStatus after_fader(float position) {
    send(ControlCommand::fader(position));
    frames(16);
    return piece();
  }
};

// The share of a full beam that falls on the right of the screen, or on the left.
double light_on(int side, const Take& take) {
  double light = 0;
  for (const Sample& at : take) light += at.x * static_cast<float>(side) > 0 ? at.z : 0;
  return light / static_cast<double>(take.size());
}

}  // namespace

TEST_CASE("Every transition goes from one piece to the other with no step and no hot spot") {
  const auto kind = static_cast<TransitionKind>(GENERATE(0, 1, 2, 3));
  const DeviceSpec device{.has_z = GENERATE(true, false)};
  CAPTURE(kind, device.has_z);
  Stage fading(left_piece(), device), in_pieces(left_piece(), device), cut(left_piece(), device);
  for (Stage* stage : {&fading, &in_pieces, &cut}) stage->frames(2);
  const double alone = light_on(-1, fading.frames(1));
  in_pieces.frames(1);
  cut.frames(1);
  fading.change(right_piece(), {kind, 0.5});
  in_pieces.change(right_piece(), {kind, 0.5});
  cut.change(right_piece(), {});

  double before = alone;
  Take last;
  for (int frame = 0; frame < 24; ++frame) {
    CAPTURE(frame);
    last = fading.frames(1);
    REQUIRE(last == in_pieces.frames(1, 37));
    REQUIRE(fading.piece().progress == Approx(frame / 24.0));
    REQUIRE(worst_square(last) < 0.1);
    const double left = light_on(-1, last);
    if (frame < 2) REQUIRE(left == Approx(before).epsilon(0.05));
    if (frame == 12 && kind != TransitionKind::morph)
      REQUIRE(std::min(left, light_on(1, last)) > 0.1 * alone);
    before = left;
  }
  cut.frames(24);
  const Take arrived = cut.frames(2);
  CHECK(light_on(1, last) == Approx(light_on(1, arrived)).epsilon(0.05));
  CHECK(fading.frames(2) == arrived);
  CHECK(fading.engine.leaving() == nullptr);
}

TEST_CASE("A cued piece begins on its frame: at its time, or on the next bar") {
  Stage stage(left_piece());
  stage.cue(right_piece(), {.after_s = 0.25});
  CHECK(light_on(1, stage.frames(12)) == 0);
  CHECK(light_on(-1, stage.frames(1)) == 0);

  // A bar at 120 is 96 frames, and 13 have gone.
  stage.cue(left_piece(), {.after_s = 0, .on_bar = true});
  CHECK(light_on(-1, stage.frames(83)) == 0);
  CHECK(stage.piece().time_s == Approx(83 / 48.0));
  CHECK(light_on(1, stage.frames(1)) == 0);
}

TEST_CASE("The fader goes forth and back, and the piece that it leaves never stops moving") {
  Stage stage(left_piece()), untouched(left_piece());
  const std::shared_ptr<ProgramInstance> first = stage.engine.instance();
  stage.cue(right_piece(), {.on_fader = true});
  CHECK_FALSE(stage.after_fader(0).is_arriving);
  CHECK(stage.after_fader(0.75F).progress == Approx(0.75));
  stage.engine.cue(first, {.goes_back = true});
  CHECK(stage.after_fader(0.25F).progress == Approx(0.25));
  CHECK_FALSE(stage.after_fader(0).is_arriving);
  CHECK(stage.engine.instance() == first);
  untouched.frames(64);
  CHECK(stage.frames(1) == untouched.frames(1));

  stage.cue(right_piece(), {.on_fader = true});
  CHECK_FALSE(stage.after_fader(1).is_arriving);
  CHECK(light_on(-1, stage.frames(1)) == 0);
  stage.cue(left_piece(), {.on_fader = true});
  CHECK(stage.after_fader(0.75F).progress == Approx(0.25));
}

TEST_CASE("In mid-fade an edit changes nothing, a blackout darkens both, and a change is smooth") {
  const std::size_t into = GENERATE(6, 30);
  Stage stage(left_piece()), edited(left_piece());
  for (Stage* each : {&stage, &edited}) {
    each->frames(2);
    each->change(right_piece(), {.fade_s = 1});
    each->frames(into);
  }
  edited.engine.offer(right_piece(), ProgramChangeKind::edit);
  REQUIRE(stage.frames(2) == edited.frames(2));
  edited.send(SetValue{param_id("beam.blackout"), 1});
  const Take dark = edited.frames(1);
  CHECK(light_on(1, dark) + light_on(-1, dark) == 0);

  double left = light_on(-1, stage.frames(1));
  stage.change(right_piece({{"camera.roll", 10}}), {.fade_s = 0.5});
  for (int frame = 0; frame < 40; ++frame) {
    const double now = light_on(-1, stage.frames(1));
    REQUIRE(std::abs(now - std::exchange(left, now)) < 0.1);
  }
  CHECK(stage.engine.instance()->latest_frame().values[param_id("camera.roll")] == 10);
  CHECK_FALSE(stage.piece().is_arriving);
}

TEST_CASE("A held note passes through a transition with no click, to a voice or to none") {
  const auto kind = static_cast<TransitionKind>(GENERATE(0, 3));
  const double next_notes = GENERATE(0, 2);
  CAPTURE(kind, next_notes);
  Processor engine(left_piece({{"voice.notes", 2}}), {48000, parse_routing("x,y,audio_left")});
  engine.schedule({0, PlayNote{57, 1}});
  const auto loudness = [&] {
    std::vector<float> out(3 * one_frame);
    engine.process(out);
    double power = 0;
    for (std::size_t i = 2; i < out.size(); i += 3) power += out[i] * out[i];
    return std::sqrt(power / one_frame);
  };
  double held = 0;
  for (int frame = 0; frame < 4; ++frame) held = loudness();
  REQUIRE(held > 0.01);
  engine.offer(engine.make_instance(right_piece({{"voice.notes", next_notes}}), nullptr),
               ProgramChangeKind::next_figure, {kind, 0.5});
  double quietest = held;
  double last = held;
  for (int frame = 0; frame < 26; ++frame) {
    CAPTURE(frame);
    const double now = loudness();
    REQUIRE(std::abs(now - std::exchange(last, now)) < 0.3 * held);
    quietest = std::min(quietest, now);
  }
  CHECK((next_notes == 0 ? quietest < 0.05 * held : quietest > 0.4 * held));
}

TEST_CASE("A stored scene outlasts an edit, until the program itself writes that scene") {
  constexpr ParamId roll = param_id("camera.roll");
  Stage stage(figure({{"morph.time", 0}}));
  stage.send(SetValue{roll, 25});
  stage.send(ControlCommand{CommandType::store, 2});
  stage.frames(1);
  const auto recalled_by = [&](Program program) {
    stage.engine.offer(std::move(program), ProgramChangeKind::edit);
    stage.frames(1);
    stage.send(SetValue{roll, 0});
    stage.send(ControlCommand{CommandType::scene, 2});
    stage.frames(1);
    return stage.engine.instance()->latest_frame().values[roll];
  };
  Program program = figure({{"morph.time", 0}});
  CHECK(recalled_by(program) == 25);
  program.scenes.push_back({.number = 2, .settings = {{roll, 40}}});
  CHECK(recalled_by(program) == 40);
}

}  // namespace animac::test
