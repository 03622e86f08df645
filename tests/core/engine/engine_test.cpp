#include <catch2/catch.hpp>
#include <limits>
#include <thread>

#include "core/base/diagnostic.hpp"
#include "core/base/maths.hpp"
#include "core/engine/engine_fixture.hpp"

namespace animac::test {
namespace {

constexpr std::size_t frame = 1000;  // samples, at 48 kHz and the default refresh
constexpr ParamId arm_phi = param_id("bone.*.phi", 1);
constexpr ParamId refresh = param_id("clock.refresh");
constexpr MidiMessage raise_arm{0xb1, 17, 30};

Program swaying(Settings changes = {}) {
  changes.insert(changes.end(), {{"oscillator.sway.rate", 1.5}, {"oscillator.sway.depth", 40}});
  return figure(changes);
}

double swayed_phi(double time_s) { return 100 + 40 * std::sin(radians(360 * 1.5 * time_s)); }

bool same_bits(std::span<const Sample> a, std::span<const Sample> b) {
  return std::ranges::equal(std::as_bytes(a), std::as_bytes(b));
}

std::vector<std::size_t> rising_edges_of_sync(const Take& take) {
  std::vector<std::size_t> edges;
  for (std::size_t i = 0; i < take.size(); ++i) {
    if (take[i].sync == 1 && (i == 0 || take[i - 1].sync == 0)) edges.push_back(i);
  }
  return edges;
}

float brightest(std::span<const Sample> take) { return std::ranges::max(take, {}, &Sample::z).z; }

}  // namespace

TEST_CASE("The same samples come out at block sizes 1, 64 and 1,000", "[engine]") {
  ScopeProfile corrected;
  corrected.x.droop_hz = 5;
  corrected.z.delay_us = 33;
  corrected.slew_per_ms = 20;
  const DeviceSpec device = GENERATE_COPY(DeviceSpec{192000}, DeviceSpec{44100, false},
                                          DeviceSpec{96000, true, corrected});
  const bool played = GENERATE(false, true);
  CAPTURE(device.rate_hz, played);

  const auto take = [&](std::size_t block) {
    EngineFixture fixture(swaying({{"clock.refresh", 50.3}}), device);
    const std::vector<Event> events{{0, SetValue{param_id("camera.yaw"), 30}},
                                    {1234, raise_arm},
                                    {4001, SetValue{refresh, 117.7F}},
                                    {9000, Nudge{arm_phi, 20}},
                                    {15000, Release{refresh}}};
    if (played) REQUIRE(fixture.events.push(events));
    return fixture.play(30000, block);
  };
  const Take one_by_one = take(1);
  CHECK(brightest(one_by_one) > 0.5);
  CHECK(same_bits(take(64), one_by_one));
  CHECK(same_bits(take(1000), one_by_one));
}

TEST_CASE("A still figure's frames repeat bit for bit", "[engine]") {
  EngineFixture fixture(figure());
  fixture.play(2 * frame);
  const Take first = fixture.play(frame);
  fixture.play(50 * frame);
  CHECK(same_bits(fixture.play(frame), first));
}

TEST_CASE("The beam follows a knob in the very next frame, and not before", "[engine]") {
  const std::size_t moved = GENERATE(2001, 2500, 3000);
  const Take untouched = EngineFixture(figure()).play(4 * frame);
  EngineFixture fixture(figure());
  fixture.events.push({static_cast<std::int64_t>(moved), raise_arm});
  const Take played = fixture.play(4 * frame);
  CHECK(same_bits(std::span(played).first(3 * frame), std::span(untouched).first(3 * frame)));

  // The arm starts at a height of 0.3 and droops. Raised, it lifts the top of the picture.
  const auto top = [](const Take& take) {
    return std::ranges::max(std::span(take).last(frame), {}, &Sample::y).y;
  };
  CHECK(top(played) > top(untouched) + 0.1);
}

TEST_CASE("An event whose time has passed takes effect in the next frame", "[engine]") {
  EngineFixture fixture(figure());
  fixture.play(5 * frame);
  CHECK(fixture.engine.now() == 5 * frame);
  fixture.events.push({0, SetValue{arm_phi, 370}});
  fixture.play(1);
  CHECK(fixture.engine.instance()->latest_frame().values[arm_phi] == 10);
}

TEST_CASE("Of two senders' events for one parameter in one frame, the later wins", "[engine]") {
  EngineFixture fixture(figure());
  fixture.events.push({600, SetValue{arm_phi, 60}});
  fixture.engine.add_sender().push({300, SetValue{arm_phi, 30}});
  fixture.play(2 * frame);
  CHECK(fixture.engine.instance()->latest_frame().values[arm_phi] == 60);
}

TEST_CASE("Sync pulses once a frame, though a frame is not whole samples", "[engine]") {
  const double rate_hz = GENERATE(44100, 192000);
  const double refresh_hz = GENERATE(12, 47.5, 120);
  EngineFixture fixture(figure({{"clock.refresh", refresh_hz}}), {rate_hz});
  std::vector<std::size_t> starts(static_cast<std::size_t>(std::ceil(refresh_hz)));
  for (std::size_t i = 0; i < starts.size(); ++i) {
    starts[i] = static_cast<std::size_t>(std::ceil(static_cast<double>(i) * rate_hz / refresh_hz));
  }
  CHECK(rising_edges_of_sync(fixture.play(static_cast<std::size_t>(rate_hz))) == starts);
}

TEST_CASE("Turning refresh from 12 to 120 while drawing never jolts the motion", "[engine]") {
  Program program = swaying({{"clock.refresh", 12}});
  program.controls = {{{1}, refresh, 12, 120}};
  EngineFixture fixture(program);
  for (std::uint8_t position = 0; position < 128; ++position) {
    fixture.events.push({std::int64_t{500} * position, MidiMessage{0xb0, 1, position}});
  }

  Frame before;
  while (fixture.engine.now() < 96000) {
    fixture.play(100);  // less than the shortest frame
    const Frame& now = fixture.engine.instance()->latest_frame();
    if (now.number == before.number) continue;
    CHECK(now.start_s == before.end_s);
    CHECK(now.end_s - now.start_s == Approx(1 / now.values[refresh]));
    CHECK(now.values[arm_phi] == Approx(swayed_phi(now.start_s)));
    before = now;
  }
  CHECK(before.values[refresh] == 120);
}

TEST_CASE("The beam fades in over 20 ms, and only its light does", "[engine]") {
  const Take take = EngineFixture(figure()).play(2 * frame);
  CHECK(take[0].z == 0);
  float before = 0;
  for (std::size_t i = 0; i < frame; ++i) {
    const Sample& steady = take[i + frame];
    REQUIRE(std::pair(take[i].x, take[i].y) == std::pair(steady.x, steady.y));
    if (steady.z < 0.01) continue;
    const float gain = take[i].z / steady.z;
    REQUIRE(gain >= before);
    if (i < 96) REQUIRE(gain < 0.1);
    if (i >= 960) REQUIRE(gain == 1);
    before = gain;
  }
  CHECK(before > 0.95);
}

TEST_CASE("The beam fades out, and says that it is dark only once it is", "[engine]") {
  ScopeProfile late;
  late.z.delay_us = 5000;
  const ScopeProfile profile = GENERATE_COPY(ScopeProfile{}, late);
  const Program program = figure({{"clock.refresh", 120}});
  EngineFixture fixture(program, {.profile = profile});
  EngineFixture steady(program, {.profile = profile});
  fixture.play(2345);
  steady.play(2345);
  CHECK_FALSE(fixture.engine.is_dark());

  fixture.engine.fade_out();
  CHECK(brightest(fixture.play(96)) > 0.9 * brightest(steady.play(96)));
  for (int i = 0; i < 2000 && !fixture.engine.is_dark(); ++i) fixture.play(1);
  REQUIRE(fixture.engine.is_dark());
  CHECK(brightest(fixture.play(5 * frame)) < 1e-6);
}

TEST_CASE("Starting late gives the samples that playing from the start would", "[engine]") {
  Program program = swaying({{"clock.refresh", 47}, {"clock.interlace", 1}});
  if (GENERATE(false, true)) program.oscillators[0].targets.push_back(refresh);
  EngineFixture whole(program);
  EngineFixture late(program, {}, 1.2345);
  CHECK(late.engine.now() == 59256);
  whole.play(59256 + frame);
  CHECK(late.play(frame)[0].z == 0);  // it fades in
  CHECK(same_bits(late.play(5 * frame), whole.play(5 * frame)));
}

TEST_CASE("A week into a show, the picture is that of the first seconds", "[engine]") {
  // The sway repeats every two seconds.
  const auto take = [](double start_s) {
    return EngineFixture(swaying(), {}, start_s).play(10 * frame);
  };
  const Take early = take(2.25);
  const Take late = take(604800.25);
  float worst = 0;
  for (std::size_t i = 0; i < early.size(); ++i) {
    worst = std::max({worst, std::abs(early[i].x - late[i].x), std::abs(early[i].y - late[i].y)});
  }
  CHECK(worst < 1e-4);
}

TEST_CASE("The frame for a time is the one that holds it", "[engine]") {
  CHECK(frame_at(swaying(), 0).number == 0);
  CHECK(frame_at(swaying(), 0.999).number == 47);
  CHECK(frame_at(swaying({{"clock.refresh", 50}}), 0.58).number == 29);  // 0.58 * 50 < 29
  const Frame late = frame_at(swaying(), 1000.26);
  CHECK(late.start_s == Approx(1000.25).epsilon(1e-12));
  CHECK(late.values[arm_phi] == Approx(swayed_phi(1000.25)));
}

TEST_CASE("A rate or a start that is out of range is refused", "[engine]") {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  for (const double rate_hz : {44099.0, 192001.0, nan}) {
    CHECK_THROWS_AS(EngineFixture(figure(), {rate_hz}), UsageError);
  }
  for (const double start_s : {-1.0, max_time_s + 1, nan}) {
    CHECK_THROWS_AS(EngineFixture(figure(), {}, start_s), UsageError);
  }
}

TEST_CASE("A view and a sender can work while another thread draws", "[engine]") {
  EngineFixture fixture(swaying());
  std::thread audio([&] {
    while (!fixture.engine.is_dark()) fixture.play(256);
  });

  constexpr ParamId yaw = param_id("camera.yaw");
  constexpr int turns = 20000;  // more than the queue holds
  int torn = 0;
  for (int sent = 0; fixture.engine.instance()->latest_frame().values[yaw] < turns;) {
    const Event next{fixture.engine.now(), SetValue{yaw, static_cast<float>(sent + 1)}};
    if (sent < turns && fixture.events.push(next)) ++sent;
    fixture.engine.set_profile({.rotation_deg = static_cast<float>(sent % 90)});
    const Frame& seen = fixture.engine.instance()->latest_frame();
    torn += std::abs(seen.values[arm_phi] - swayed_phi(seen.start_s)) > 1e-3 ? 1 : 0;
  }
  fixture.engine.fade_out();
  audio.join();
  CHECK(torn == 0);
}

}  // namespace animac::test
