#include <catch2/catch.hpp>
#include <random>

#include "core/engine/engine_fixture.hpp"

namespace animac::test {
namespace {

OutputSetup two_channels(double rate_hz = 48000) { return {rate_hz, parse_routing("x,y")}; }

Program lively_figure() {
  return figure({{"oscillator.sway.depth", 30}, {"oscillator.sway.rate", 1.3}});
}

std::vector<float> interleaved(Processor& processor, std::size_t samples) {
  std::vector<float> out(samples * processor.channels());
  processor.process(out);
  return out;
}

float value_of(Processor& processor, std::string_view path) {
  const std::shared_ptr<ProgramInstance> instance = processor.instance();
  return instance->latest_frame().values[instance->program().rig.params().match(path).at(0)];
}

// What a DAW has on its tracks, to be cut into blocks of any size.
struct Song {
  std::vector<Event> events;
  double bpm = 93;

  std::vector<float> play(Processor& processor, std::size_t from, std::size_t to,
                          auto block_size) const {
    std::vector<float> x(to - from), y(to - from);
    for (std::size_t at = from; at < to;) {
      const std::size_t samples = std::min<std::size_t>(block_size(), to - at);
      std::vector<Event> due;
      for (Event event : events) {
        event.sample -= static_cast<std::int64_t>(at);
        if (event.sample >= 0 && std::cmp_less(event.sample, samples)) due.push_back(event);
      }
      const double time_s = static_cast<double>(at) / 48000;
      const HostTransport transport{true, bpm, time_s * bpm / 60, time_s};
      const std::array out{&x[at - from], &y[at - from]};
      processor.process_planar({{}, out, samples, due, &transport});
      at += samples;
    }
    x.insert(x.end(), y.begin(), y.end());
    return x;
  }
};

constexpr ParamId yaw_id = param_id("camera.yaw");

}  // namespace

TEST_CASE("Planar blocks of any size, with events and a transport, give the same samples") {
  const Song song{.events = {{777, MidiMessage{0xb1, 17, 20}}, {5001, SetValue{yaw_id, 40}}}};
  const Program program = figure({{"oscillator.sway.depth", 30}, {"oscillator.sway.beats", 2}});
  Processor whole(program, two_channels()), cut(program, two_channels()),
      unplayed(program, two_channels());
  std::mt19937 random(1);
  const std::vector<float> expected = song.play(whole, 0, 24000, [] { return 24000; });
  CHECK(song.play(cut, 0, 24000, [&] { return random() % 700; }) == expected);
  CHECK(Song{}.play(unplayed, 0, 24000, [] { return 512; }) != expected);
}

TEST_CASE("An event takes effect in the first frame that starts at or after its offset") {
  // A frame is 1,000 samples.
  for (const auto& [offset, yaw] : {std::pair(2000, 40), {2001, 0}}) {
    Processor processor(figure(), two_channels());
    Song{.events = {{offset, SetValue{yaw_id, 40}}}}.play(processor, 0, 3000, [] { return 1700; });
    CHECK(value_of(processor, "camera.yaw") == yaw);
  }
}

TEST_CASE("The bar follows the host's tempo and position") {
  Processor processor(figure(), two_channels());
  Song{.bpm = 90}.play(processor, 96000, 144001, [] { return 256; });
  const Frame& frame = processor.instance()->latest_frame();
  CHECK(frame.start_s == Approx(3));
  CHECK(frame.beat_position.beats == Approx(4.5));
  CHECK(frame.beat_position.bpm == Approx(90));
}

TEST_CASE("After the host jumps, the picture is what playing up to there would give") {
  Processor through(lively_figure(), two_channels()), jumped(lively_figure(), two_channels());
  const auto block = [] { return 256; };
  Song{}.play(through, 0, 30500, block);
  Song{}.play(jumped, 0, 70000, block);
  CHECK(Song{}.play(jumped, 30500, 36000, block) == Song{}.play(through, 30500, 36000, block));
}

TEST_CASE("A change of rate keeps the pose, the time and the senders") {
  Processor processor(lively_figure(), two_channels()),
      steady(lively_figure(), two_channels(96000));
  EventQueue& sender = processor.add_sender();
  sender.push({0, MidiMessage{0xb1, 17, 20}});
  steady.add_sender().push({0, MidiMessage{0xb1, 17, 20}});
  interleaved(processor, 2000);
  interleaved(steady, 4000);

  CHECK_THROWS_AS(processor.prepare(two_channels(100)), UsageError);
  processor.prepare(two_channels(96000));
  interleaved(processor, 4000);  // in which it fades in
  interleaved(steady, 4000);
  CHECK(interleaved(processor, 8000) == interleaved(steady, 8000));

  sender.push({processor.now(), SetValue{yaw_id, 40}});
  interleaved(processor, 2001);
  CHECK(value_of(processor, "camera.yaw") == 40);
}

TEST_CASE("A restored knob goes on from where it stood") {
  Processor first(figure(), two_channels());
  first.add_sender().push({0, MidiMessage{0xb1, 17, 96}});
  interleaved(first, 24000);
  const float turned = value_of(first, "bone.arm.phi");
  REQUIRE(turned > 150);

  // It adds its position to the rig's 100 degrees, so its middle must take all of that off again.
  Processor second(figure(), two_channels(), 0, {}, {.controls = first.save().controls});
  interleaved(second, 1000);
  CHECK(value_of(second, "bone.arm.phi") == turned);
  second.add_sender().push({0, MidiMessage{0xb1, 17, 64}});
  interleaved(second, 24000);
  CHECK(value_of(second, "bone.arm.phi") == Approx(100));
}

TEST_CASE("A scene that was stored while playing is part of the state") {
  Processor first(figure(), two_channels()), second(figure(), two_channels());
  EventQueue& sender = first.add_sender();
  sender.push(std::to_array<Event>({{0, SetValue{yaw_id, 40}},
                                    {0, ControlCommand{CommandType::store, 7}},
                                    {0, SetValue{yaw_id, 0}}}));
  interleaved(first, 5000);
  second.restore(first.save());
  second.add_sender().push({0, ControlCommand{CommandType::scene, 7}});
  interleaved(second, 96000);
  CHECK(value_of(second, "camera.yaw") == 40);
}

TEST_CASE("Restoring is not lost to an offer or a save that comes before the next frame") {
  Processor first(figure(), two_channels()), second(figure(), two_channels());
  first.add_sender().push({0, SetValue{yaw_id, 40}});
  interleaved(first, 1000);
  second.restore(first.save());
  CHECK(second.save() == first.save());
  second.offer(figure({{"camera.roll", 5}}), ProgramChangeKind::edit);
  interleaved(second, 1000);
  CHECK(value_of(second, "camera.yaw") == 40);
  CHECK(value_of(second, "camera.roll") == 5);
}

TEST_CASE("A state restored in the middle of a block does not leave the host's time") {
  Processor saved(lively_figure(), two_channels()), steady(lively_figure(), two_channels()),
      restored(lively_figure(), two_channels());
  const auto block = [] { return 4096; };
  Song{}.play(saved, 0, 30000, block);
  Song{}.play(steady, 0, 2500, block);
  Song{}.play(restored, 0, 2500, block);
  restored.restore(saved.save());
  CHECK(Song{}.play(restored, 2500, 9000, block) == Song{}.play(steady, 2500, 9000, block));
}

TEST_CASE("An event with a wild offset holds up no other") {
  Processor processor(figure(), two_channels());
  const auto events =
      std::to_array<Event>({{INT64_MAX, SetValue{yaw_id, 10}}, {INT64_MIN, SetValue{yaw_id, 40}}});
  processor.process_planar({.samples = 100, .events = events});
  processor.process_planar({.samples = 1000});
  CHECK(value_of(processor, "camera.yaw") == 40);
}

TEST_CASE("A high byte that waits for its low byte is let go after the time has gone back") {
  MidiDecoder decoder;
  decoder.decode({0xb0, 1, 64}, 10);
  CHECK(decoder.flush_expired(10.01).empty());
  CHECK(decoder.flush_expired(2).size() == 1);
}

TEST_CASE("A song position that is no number leaves the bar alone") {
  Processor processor(figure(), two_channels());
  processor.add_sender().push({0, ControlCommand{.type = CommandType::locate, .amount = NAN}});
  interleaved(processor, 24001);
  CHECK(processor.instance()->latest_frame().beat_position.beats == Approx(1));
}

TEST_CASE("A refused rate does not disturb the frame, even with an offer waiting") {
  Processor refused(figure(), two_channels()), steady(figure(), two_channels());
  for (Processor* processor : {&refused, &steady}) {
    interleaved(*processor, 2500);
    processor->offer(figure({{"camera.roll", 5}}), ProgramChangeKind::edit);
  }
  CHECK_THROWS_AS(refused.prepare(two_channels(100)), UsageError);
  CHECK(interleaved(refused, 2000) == interleaved(steady, 2000));
}

TEST_CASE("Any damaged state plays on, in frames of the usual length and within the screen") {
  const Program program = figure(
      {{"oscillator.sway.depth", 30}, {"oscillator.sway.rate", 2}, {"oscillator.sway.shape", 4}});
  Processor processor(program, two_channels());
  processor.add_sender().push(std::to_array<Event>({{0, MidiMessage{0xb1, 17, 96}},
                                                    {0, SetValue{yaw_id, 40}},
                                                    {0, ControlCommand{CommandType::store, 7}}}));
  interleaved(processor, 3000);
  const ProcessorState good = processor.save();
  const auto wild = std::to_array<double>({0, -1, 1, 1e-300, 1e15, -1e15, 1e300, NAN});
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    ProcessorState state = good;
    for (ProcessorState::Lists* lists : {&state.controls, &state.timeline}) {
      for (auto& [name, numbers] : *lists) {
        if (random() % 8 == 0) numbers.resize(random() % 20);
        for (double& number : numbers)
          number = random() % 3 == 0 ? wild[random() % wild.size()] : number;
      }
    }
    processor.restore(state);
    CAPTURE(trial);
    CHECK(std::ranges::all_of(interleaved(processor, 3000),
                              [](float x) { return std::abs(x) <= 1; }));
    const Frame& frame = processor.instance()->latest_frame();
    CHECK(frame.end_s - frame.start_s == Approx(1.0 / 48));
  }
}

}  // namespace animac::test
