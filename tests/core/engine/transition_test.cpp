#include <catch2/catch.hpp>
#include <complex>

#include "core/beam/morpher.hpp"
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

TEST_CASE(
    "A morph lays two outlines on each other, wherever they start and whichever way they go") {
  constexpr std::size_t count = 400;
  // A circle, and a smaller one with three lobes that lies beside it.
  const auto outline = [](bool has_lobes, float start, float way) {
    Samples samples(count);
    for (std::size_t i = 0; i < count; ++i) {
      const float angle = way * two_pi * (start + static_cast<float>(i)) / count;
      const float radius = has_lobes ? 0.4F + 0.08F * std::cos(3 * angle) : 0.6F;
      samples.x[i] = radius * std::cos(angle) + (has_lobes ? 0.3F : -0.3F);
      samples.y[i] = radius * std::sin(angle);
      samples.z[i] = 1;
    }
    return samples;
  };
  const auto farthest = [](const Samples& from, const Samples& to) {
    float worst = 0;
    for (std::size_t i = 0; i < count; ++i) {
      float nearest = 2;
      for (std::size_t j = 0; j < count; ++j)
        nearest = std::min(nearest, std::hypot(from.x[i] - to.x[j], from.y[i] - to.y[j]));
      worst = std::max(worst, nearest);
    }
    return worst;
  };
  const auto bent = [&](float share, float start, float way) {
    std::array both{outline(false, 0, 1), outline(true, start, way)};
    bend_together({&both.front(), count}, {&both.back(), count}, share);
    return both;
  };
  const auto [circle, lobes] = bent(0.5F, 0, 1);
  CHECK(farthest(circle, lobes) < 0.02);
  CHECK(circle.x[0] == Approx((0.3 + 0.78) / 2).margin(0.02));  // half way to a lobe's tip
  CHECK(farthest(bent(0.5F, 123, -1)[0], circle) < 1e-4);
  CHECK(bent(0, 0, 1)[0].x == outline(false, 0, 1).x);
  CHECK(bent(1, 0, 1)[1].x == outline(true, 0, 1).x);
}

TEST_CASE("Pieces that cannot be one picture are both seen through their fade, and safely") {
  const bool has_voice = GENERATE(true, false);
  const DeviceSpec device{.has_z = GENERATE(true, false)};
  const bool leaves = GENERATE(true, false);
  CAPTURE(has_voice, device.has_z, leaves);
  const Settings odd = has_voice ? Settings{{"voice.pitch", 220}} : Settings{{"depth.display", 2}};
  const Program first = left_piece(leaves ? odd : Settings{});
  Stage stage(first, device), in_pieces(first, device);
  for (Stage* each : {&stage, &in_pieces}) {
    each->frames(4);
    each->change(right_piece(leaves ? Settings{} : odd), {.fade_s = 0.25});
  }
  std::vector<Take> frames;
  for (int frame = 0; frame < 14; ++frame) {
    frames.push_back(stage.frames(1));
    REQUIRE(frames.back() == in_pieces.frames(1, 37));
    REQUIRE(worst_square(frames.back()) < 0.1);
  }
  CHECK(light_on(-1, frames[6]) == Approx(light_on(-1, frames[0]) / 2).epsilon(0.25));
  CHECK(light_on(1, frames[6]) == Approx(light_on(1, frames[13]) / 2).epsilon(0.25));
}

TEST_CASE("Pieces with notes of their own sound together through their fade") {
  const auto held = [](std::uint8_t key) { return MidiSequence{{{0, {0x90, key, 127}}}}; };
  const MidiSequence low = held(57), high = held(64);
  const auto piece = [](const MidiSequence& file) {
    return std::make_shared<Piece>(EnginePorts{.sequence = &file}, false, 48000);
  };
  const Settings voice{{"voice.notes", 2}, {"voice.sustain", 1}, {"camera.pan_x", 0}};
  const Program program = figure(voice);
  Processor engine(program, {48000, parse_routing("x,y")}, 0, {}, {}, piece(low));
  // The amplitudes of A and E in Y, over a tenth of a second.
  const auto tones = [&] {
    constexpr std::size_t samples = 4800;
    std::vector<float> out(2 * samples);
    engine.process(out);
    std::array<double, 2> levels{};
    for (const std::size_t tone : {0, 1}) {
      std::complex<double> sum;
      const double step = two_pi * (tone == 0 ? 220 : 329.63) / 48000;
      for (std::size_t i = 0; i < samples; ++i)
        sum += double{out[2 * i + 1]} * std::polar(1.0, step * static_cast<double>(i));
      levels[tone] = 2 * std::abs(sum) / samples;
    }
    return levels;
  };
  tones();
  const double alone = tones()[0];
  REQUIRE(alone > 0.05);
  engine.offer(engine.make_instance(program, piece(high)), ProgramChangeKind::next_figure,
               {.fade_s = 0.9});
  std::vector<std::array<double, 2>> heard(11);
  std::ranges::generate(heard, tones);
  CHECK(heard[0][0] == Approx(alone).epsilon(0.1));
  CHECK(heard[4][0] == Approx(alone / 2).epsilon(0.2));
  CHECK(heard[4][1] == Approx(heard[10][1] / 2).epsilon(0.25));
  CHECK(heard[10][0] < 0.05 * alone);
}

TEST_CASE("A host's leap ends a transition") {
  Stage stage(left_piece()), plain(right_piece());
  stage.frames(2);
  plain.frames(2);
  stage.change(right_piece(), {.fade_s = 1});
  stage.frames(4);
  for (Stage* each : {&stage, &plain}) {
    each->engine.locate(3, true);
    each->frames(1);
  }
  CHECK(stage.frames(1) == plain.frames(1));
  CHECK(stage.piece().time_s == plain.piece().time_s);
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

TEST_CASE("Edits move no cue, though they come while the cue's own frame is being latched") {
  struct Editor final : Yield::Scheduler {
    void yield() noexcept override {
      if (edit) std::exchange(edit, nullptr)();
    }
    std::function<void()> edit;
  } editor;
  // A bar at 120 is 96 frames.
  const Cue cue = GENERATE(Cue{.after_s = 4}, Cue{.after_s = 2.1, .on_bar = true});
  Stage stage(left_piece());
  Processor& engine = stage.engine;
  engine.set_pacing({Yield(editor)});
  const auto next = engine.make_instance(right_piece(), nullptr);
  const auto edit = [&] {
    return engine.cue(next, cue, next.get(), engine.make_instance(left_piece(), nullptr));
  };
  engine.cue(next, cue);
  stage.frames(150);
  CHECK(edit());
  CHECK(light_on(1, stage.frames(42)) == 0);

  bool was_in_time = false;
  editor.edit = [&] {
    edit();
    was_in_time = edit();
  };
  stage.send(SetValue{param_id("camera.roll"), 1});  // after which it yields
  engine.begin_frame();
  CHECK((was_in_time && engine.instance() == next));
  CHECK_FALSE(edit());
  CHECK(light_on(-1, stage.frames(1)) == 0);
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
  CHECK(quietest > 0.4 * held);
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
