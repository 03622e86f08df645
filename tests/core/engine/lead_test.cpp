#include <catch2/catch.hpp>
#include <cstdio>
#include <random>
#include <thread>

#include "core/engine/delayed_processor.hpp"
#include "core/engine/engine_fixture.hpp"
#include "core/engine/render_ahead.hpp"
#include "support/yield_counter.hpp"

namespace animac::test {
namespace {

using Signals = std::vector<float>;

// Each reading is later by anything from nothing to a long stall.
Pacer::Clock erratic_clock(unsigned seed) {
  return [random = std::minstd_rand(seed), now_s = 0.0]() mutable {
    return now_s += random() % 16 == 0 ? 1e-2 : 1e-6 * static_cast<double>(random() % 40);
  };
}

// So fast that every share is used up at once.
Pacer::Clock racing_clock() {
  return [now_s = 1.0]() mutable { return now_s *= now_s < 1e200 ? 1.5 : 1e-200; };
}

OutputSetup outputs(std::string_view channels, double rate_hz = 48000) {
  return {rate_hz, parse_routing(channels)};
}

Program on_the_beat(Settings more = {}) {
  more.insert(more.end(), {{"oscillator.sway.depth", 30}, {"oscillator.sway.beats", 1}});
  return figure(more);
}

// A chain of bones, which with `listens` has a modulator and a follower on the first input.
Program chain(int bones, bool listens = false) {
  MemberNames names;
  if (listens) names[spec::Family::modulator] = names[spec::Family::follower] = {"ear"};
  std::vector<Bone> all;
  all.reserve(static_cast<std::size_t>(bones));
  for (int i = 0; i < bones; ++i) all.push_back({"b" + std::to_string(i), i - 1});
  Program program{Rig(names, all)};
  for (const ParamId id : program.rig.params().match("bone.*.length"))
    program.rig.set_rest(id, 0.8 / bones);
  if (!listens) return program;
  program.rig.set_modulator(0, {1, {}});
  program.followers.push_back({.targets = {param_id("camera.roll")}});
  program.rig.set_rest(program.rig.params().match("follower.ear.depth").at(0), 90);
  return program;
}

Program flock(std::size_t birds) {
  MemberNames names;
  names[spec::Family::flock] = {"birds"};
  std::vector<Bone> all(birds);
  Flock members;
  for (std::size_t i = 0; i < birds; ++i) {
    all[i].name = "b" + std::to_string(i);
    members.bones.push_back(i);
  }
  Program program{Rig(names, all)};
  for (const ParamId id : program.rig.params().match("bone.*.length"))
    program.rig.set_rest(id, 0.05);
  program.motion.flocks.push_back(members);
  return program;
}

Signals pull(AudioSource& source, std::size_t samples, std::size_t block) {
  const auto width = static_cast<std::size_t>(source.channels());
  Signals out(samples * width);
  for (std::size_t i = 0; i < samples; i += block)
    source.process(std::span(out).subspan(i * width, std::min(block, samples - i) * width));
  return out;
}

// A DAW that loops, with notes, a knob and a side-chain that comes in the memory of X.
std::array<Signals, 3> bounce(auto& player, std::size_t samples, unsigned seed) {
  constexpr std::size_t loop = 5300;
  const auto song = std::to_array<Event>({{700, PlayNote{57, 1}},
                                          {2000, SetValue{param_id("camera.yaw"), 40}},
                                          {2003, PlayNote{69, 0.5F}},
                                          {4100, PlayNote{57, 0}}});
  std::array<Signals, 3> out;
  out.fill(Signals(samples));
  std::minstd_rand random(seed);
  for (std::size_t at = 0, size = 0; at < samples; at += size) {
    const std::size_t place = at % loop;
    size = std::min(
        {std::size_t{random() % (random() % 8 == 0 ? 3000 : 90)}, loop - place, samples - at});
    std::vector<Event> due;
    for (Event event : song) {
      event.sample -= static_cast<std::int64_t>(place);
      if (event.sample >= 0 && std::cmp_less(event.sample, size)) due.push_back(event);
    }
    for (std::size_t i = at; i < at + size; ++i)
      out[0][i] = i % 3000 < 1000 ? std::sin(0.1F * static_cast<float>(i)) : 0;
    const double time_s = 1 + static_cast<double>(place) / 48000;
    const HostTransport transport{true, 93, time_s * 93 / 60, time_s};
    if (place == 0) player.locate(time_s, true);
    const std::array channels{&out[0][at], &out[1][at], &out[2][at]};
    const std::array<const float*, 1> in{channels[0]};
    player.process_planar({in, channels, size, due, &transport});
  }
  return out;
}

// The most that any callback takes, in microseconds, where a frame takes these to draw.
double slowest_callback(const std::vector<int>& frames_us, std::size_t counted_from,
                        std::size_t lead) {
  Processor processor(figure(), outputs("x,y,z"));
  double now_us = 0;
  std::size_t frame = 0;
  std::optional<Pacer> pacer;
  const auto step = [&](std::span<float> out) {
    const int cost_us = processor.samples_left() == 0 ? frames_us.at(frame++) : 0;
    for (int i = 0; i < cost_us; ++i, ++now_us) pacer->yield();
    processor.process(out);
    return out.size() / 3;
  };
  Pacer& paced = pacer.emplace(processor, [&] { return 1e-6 * now_us; }, step);
  Signals out(std::size_t{3} * 50);
  double slowest = 0;
  while (frame < frames_us.size() || processor.samples_left() < 100) {
    const double before = now_us;
    paced.fill(out, lead);
    if (frame > counted_from) slowest = std::max(slowest, now_us - before);
  }
  return slowest;
}

}  // namespace

TEST_CASE("With a lead, a host gets the same samples later, whatever the clock and the blocks") {
  constexpr std::size_t samples = 12000;
  const OutputSetup setup = outputs("x,y,audio_left");
  for (const Program& program :
       {on_the_beat(), on_the_beat({{"voice.notes", 2}}), chain(2, true), flock(12)}) {
    Processor plain(program, setup, 0, {.host_inputs = 1});
    const std::array<Signals, 3> expected = bounce(plain, samples, 1);
    for (const unsigned lead : {0U, 7U, 900U}) {
      CAPTURE(lead, program.followers.size());
      Processor processor(program, setup, 0, {.host_inputs = 1});
      DelayedProcessor delayed(processor, lead, erratic_clock(lead + 1));
      const std::array<Signals, 3> out = bounce(delayed, samples + lead, lead + 2);
      float most = 0;
      for (std::size_t i = 0; i < 3 * samples; ++i)
        most = std::max(most, std::abs(out[i % 3][i / 3 + lead] - expected[i % 3][i / 3]));
      CHECK(most == 0);
    }
  }
}

TEST_CASE("Before a host's first sample the beam is dark, and moves with no step") {
  constexpr std::size_t lead = 800;
  OutputSetup setup = outputs("x,y,z,audio_left");
  setup.profile.z = {.dark = 1, .full = 0};
  Processor processor(figure(), setup);
  DelayedProcessor delayed(processor, lead, erratic_clock(1));
  Signals out(4 * (lead + 1));
  delayed.process(out);

  std::array<float, 2> last{};
  int faults = 0;
  for (std::size_t i = 0; i < lead; ++i) {
    const float step = std::hypot(out[4 * i] - last[0], out[4 * i + 1] - last[1]);
    // At this speed it crosses a square of 0.02 in a fortieth of a frame.
    faults += i > 0 && !(step > 0.0008F && step < 0.002F) ? 1 : 0;
    faults += out[4 * i + 2] != 1 || out[4 * i + 3] != 0 ? 1 : 0;
    last = {out[4 * i], out[4 * i + 1]};
  }
  CHECK(faults == 0);
  CHECK(std::hypot(last[0], last[1]) < 0.002F);
}

TEST_CASE("Live, the lead grows for a coming fade and shrinks after it, and no sample changes") {
  DriftResampler plain_speakers(48000, 48000), speakers(48000, 48000);
  const OutputSetup setup = outputs("x,y,audio_left");
  Processor plain(chain(1), setup, 0, {.monitor_output = &plain_speakers});
  Processor processor(chain(1), setup, 0, {.monitor_output = &speakers});
  RenderAhead ahead(processor, [clock = erratic_clock(1)] { return clock() / 100; });
  int differences = 0;
  const auto play = [&](int callbacks) {
    for (int i = 0; i < callbacks; ++i) {
      differences += pull(ahead, 32, 32) != pull(plain, 32, 32) ? 1 : 0;
      differences += ahead.now() != plain.now() || processor.now() > ahead.horizon() ? 1 : 0;
      Signals heard(64), plainly_heard(64);
      speakers.pull(heard);
      plain_speakers.pull(plainly_heard);
      differences += heard != plainly_heard ? 1 : 0;
    }
  };
  const auto cue = [&](const Program& next, const Cue& when) {
    for (Processor* each : {&plain, &processor})
      each->cue(each->make_instance(next, nullptr), when);
  };
  play(40);
  CHECK(ahead.horizon() == ahead.now());
  cue(chain(30), {.transition = {.fade_s = 0.05}, .after_s = 0.08});
  play(1);
  const std::int64_t lead = ahead.horizon() - ahead.now();
  CHECK((lead > 100 && lead < 1000));
  std::thread(play, 250).join();  // a host may change its thread
  cue(chain(1), {.after_s = 0.15});
  play(400);
  CHECK(ahead.lead_s() == 0);
  CHECK(ahead.horizon() - ahead.now() < lead - 50);
  CHECK(differences == 0);
}

TEST_CASE("On a machine that is far slower than the model, a small rig gets a lead too") {
  for (const double tick_s : {1e-6, 2e-3}) {
    Processor processor(chain(1), outputs("x,y"));
    RenderAhead ahead(processor, [now_s = 0.0, tick_s]() mutable { return now_s += tick_s; });
    pull(ahead, 12000, 100);
    CHECK((ahead.lead_s() > 0.004) == (tick_s > 1e-3));
  }
}

TEST_CASE("A dearer program that is offered late begins in a frame that has its lead") {
  Processor processor(chain(1), outputs("x,y"));
  RenderAhead ahead(processor, [] { return 0.0; });
  pull(ahead, 950, 50);
  const auto offered = processor.offer(chain(100), ProgramChangeKind::next_figure);
  while (processor.instance() != offered) pull(ahead, 50, 50);
  CHECK(offered->latest_frame().number == 2);
  CHECK(ahead.now() < 1900);
}

TEST_CASE("A busy machine with buffers of varying size still takes an offer") {
  Processor processor(chain(30), outputs("x,y", 192000));
  RenderAhead ahead(processor, racing_clock());
  const auto play = [&](int pairs) {
    for (int i = 0; i < pairs; ++i) pull(ahead, 500, 300);
  };
  play(10);
  const auto offered = processor.offer(chain(100), ProgramChangeKind::next_figure);
  play(24);
  CHECK(processor.instance() == offered);
}

TEST_CASE("With a lead, the beat that goes out is still a MIDI clock's") {
  constexpr std::size_t pulse = 1000, buffer = 50;  // 120 bpm
  for (const std::size_t first : {100U, 400U, 900U}) {
    Processor processor(chain(1), outputs("x,y"));
    EventQueue& port = processor.add_sender();
    RenderAhead ahead(processor, [] { return 0.0; });
    ahead.set_lead(0.015);
    pull(ahead, first, buffer);
    port.push({ahead.now(), MidiMessage{midi::start}});
    for (int i = 0; i < 24; ++i) {
      port.push({ahead.now(), MidiMessage{midi::clock}});
      pull(ahead, pulse, buffer);
    }
    const Frame& frame = processor.instance()->latest_frame();
    const double since_s = frame.start_s - static_cast<double>(first) / 48000;
    CHECK(frame.beat_position.beats == Approx(2 * since_s).margin(1e-3));
  }
}

TEST_CASE("A frame's work is spread evenly over the lead, and so is most of an overrun") {
  if (!Fiber::suspends_anywhere) return void(std::puts("SKIPPED: this sanitizer forbids it"));
  // A lead of 450 gives each frame ten callbacks of 50.
  std::vector<int> frames_us(26, 1000);
  CHECK(slowest_callback(frames_us, 20, 0) == 1000);
  CHECK(slowest_callback(frames_us, 20, 450) < 140);
  CHECK(slowest_callback(frames_us, 3, 450) < 140);  // it soon knows better than the model
  frames_us[21] = 1400;
  CHECK(slowest_callback(frames_us, 20, 450) < 280);
  frames_us[21] = 50000;  // the system's doing, which is no reason to hurry the next
  CHECK(slowest_callback(frames_us, 22, 450) < 140);
  std::fill(frames_us.begin() + 21, frames_us.end(), 3000);
  CHECK(slowest_callback(frames_us, 23, 450) < 420);
}

TEST_CASE("A stream's first callback finds its samples ready, and they are the same") {
  for (const std::size_t buffer : {64U, 2000U}) {
    Processor plain(chain(30), outputs("x,y")), processor(chain(30), outputs("x,y"));
    RenderAhead ahead(processor, erratic_clock(1));
    ahead.prime();
    CHECK((ahead.now() == 0 && processor.now() > 128 && processor.now() < 1000));
    CHECK(ahead.horizon() == processor.now());
    CHECK(pull(ahead, 4000, buffer) == pull(plain, 4000, buffer));
  }
}

TEST_CASE("A wide chord that is struck just before a frame is under twice the work of holding it") {
  Program program = chain(30);
  program.rig.set_rest(param_id("voice.notes"), 2);
  Processor processor(program, outputs("x,y,z"));
  YieldCounter counter;
  processor.set_pacing({Yield(counter)});
  for (int note = 0; note < 8; ++note) processor.schedule({900, PlayNote{40 + 6 * note, 1}});
  pull(processor, 500, 500);
  counter.yields = 0;
  std::array<int, 8> work{};  // each from the middle of a frame to that of the next
  for (int& each : work) {
    pull(processor, 1000, 500);
    each = std::exchange(counter.yields, 0);
  }
  CHECK(std::ranges::max(work) < 2 * work.back());
}

TEST_CASE("A flock can be suspended every few birds") {
  YieldCounter counter;
  const Program program = flock(60);
  Animator(program).advance(nullptr, 1, Yield(counter));
  CHECK((counter.yields >= 15 && counter.yields <= 60));
}

TEST_CASE("A processor with a lead is dark only once a whole dark frame has gone out") {
  Processor processor(figure(), outputs("x,y,z"));
  DelayedProcessor delayed(processor, 900, erratic_clock(1));
  std::size_t dark_for = 0;
  bool was_early = false;
  for (int block = 0; block < 1000 && !delayed.is_dark(); ++block) {
    if (block == 200) processor.fade_out();
    Signals out(30);
    delayed.process(out);
    for (std::size_t i = 2; i < out.size(); i += 3) dark_for = out[i] == 0 ? dark_for + 1 : 0;
    was_early = was_early || (processor.is_dark() && !delayed.is_dark());
  }
  CHECK((was_early && delayed.is_dark() && dark_for > 1000));
}

TEST_CASE("A stream may end at any point of a frame, and another start") {
  Processor fresh(on_the_beat(), outputs("x,y,z", 96000));
  const Signals expected = pull(fresh, 2500, 100);
  int half_drawn = 0;
  for (std::size_t end = 400; end < 1100; end += 100) {
    Processor processor(figure(), outputs("x,y")), dropped(figure(), outputs("x,y"));
    RenderAhead ahead(processor, racing_clock()), never_settled(dropped, racing_clock());
    for (RenderAhead* each : {&ahead, &never_settled}) {
      each->set_lead(0.012);
      pull(*each, end, 100);
    }
    half_drawn += processor.now() == 1000 && !ahead.is_level() ? 1 : 0;
    ahead.settle();
    processor.prepare(outputs("x,y,z", 96000));
    processor.restart(on_the_beat(), 0, {});
    ahead.reset();
    CHECK(pull(ahead, 2500, 100) == expected);
  }
  CHECK((half_drawn > 0 || !Fiber::suspends_anywhere));
}

TEST_CASE("A live input is heard and recorded with no gap while the lead grows to its longest") {
  AudioFeed input(AudioFeed::Pace::device, 48000, 1);
  DriftResampler audience(48000, 48000);
  RecordFeed take({.lanes = 1000, .on = true, .sound_tracks = 1, .sound_rate_hz = 48000});
  Processor processor(chain(1, true), outputs("x,y,z,sound_left"), 0,
                      {.sound = &input, .record = &take, .live_sound = &audience});
  RenderAhead ahead(processor, erratic_clock(1));
  ahead.set_lead(0);
  Signals heard, recorded, lanes, sound;
  for (int block = 0; block < 500; ++block) {
    if (block == 150) ahead.set_lead(max_lead_s);
    for (int i = 64 * block; i < 64 * (block + 1); ++i) {
      const auto tone = static_cast<float>(0.5 * std::sin(i * std::numbers::pi / 50));
      input.queue().push(tone);
      audience.push(std::array{tone, tone});
    }
    const Signals out = pull(ahead, 64, 64);
    for (std::size_t i = 3; i < out.size(); i += 4) heard.push_back(out[i]);
    while (take.front() != nullptr) {
      take.pop(lanes, sound);
      recorded.insert(recorded.end(), sound.begin(), sound.end());
    }
  }
  CHECK(ahead.horizon() - ahead.now() > 250);
  // A quarter of a period apart, the squares of a steady tone have a steady sum.
  for (const Signals* tone : {&heard, &recorded}) {
    REQUIRE(tone->size() > 30000);
    float worst = 0;
    for (std::size_t i = 8000; i + 25 < tone->size(); ++i)
      worst = std::max(worst, std::abs(std::hypot((*tone)[i], (*tone)[i + 25]) - 0.5F));
    CHECK(worst < 0.01F);
  }
}

TEST_CASE("Bends, profiles, and tones with no Z, each count toward the lead") {
  const auto cost_s = [](const Rig& rig, std::string_view channels = "x,y") {
    return FrameCost(rig, outputs(channels)).seconds(rig.rest());
  };
  Rig plain = chain(8).rig;
  for (const ParamId id : plain.params().match("bone.*.r")) plain.set_rest(id, 0.1);
  Rig lit = plain, bent = plain;
  lit.set_rest(param_id("shade.light"), 1);
  for (const ParamId id : bent.params().match("bone.*.bend_phi")) bent.set_rest(id, 40);
  CHECK(lead_for(plain, outputs("x,y")) == 0);
  CHECK(lead_for(bent, outputs("x,y")) >= 384);
  CHECK(cost_s(lit) - cost_s(plain) > 3 * (cost_s(lit, "x,y,z") - cost_s(plain, "x,y,z")));

  Bone turned{"vase"};
  const double cylinder_s = cost_s(Rig({}, {turned}));
  turned.profile.assign(25, 0.5F);
  Rig vase({}, {turned});
  vase.set_rest(param_id("bone.*.r", 0), 0.5);
  CHECK(cost_s(vase) > 3 * cylinder_s);
}

TEST_CASE("A small rig or a long buffer has no lead, and no rig has a whole frame") {
  const OutputSetup setup = outputs("x,y", 192000);
  CHECK(lead_for(chain(1).rig, setup) == 0);
  const std::size_t few = lead_for(chain(16).rig, setup);
  CHECK((few > 0 && few < lead_for(chain(256).rig, setup)));
  CHECK(lead_for({.playing_s = 200e-6, .refresh_hz = 48}, setup, 1024) == 0);
  for (const double refresh_hz : {12, 48, 120}) {
    const std::size_t most = lead_for({.playing_s = 1, .refresh_hz = refresh_hz}, setup, 256);
    CHECK((most > 1000 &&
           static_cast<double>(most + 256) / 192000 <= std::min(1 / refresh_hz, max_lead_s)));
  }
}

}  // namespace animac::test
