// The tape machine under a performer's hands, a frame at a time.

#include "core/base/drift_resampler.hpp"
#include "devices/midi/bytes.hpp"
#include "app/live/input/osc_dispatcher.hpp"
#include "tape/deck_fixture.hpp"

namespace animac::test {
namespace {

Approx about(double value, double margin = 1e-3) { return Approx(value).epsilon(0).margin(margin); }

void only_plays(TapeRequest& request) { request.record.reset(); }
void arms_the_arm(TapeRequest& request) { request.act.arm = {"arm"}; }

// What the default map adds to phi.
double added_deg(int position) { return 135.0 * (position - 64) / (position > 64 ? 63 : 64); }

// Of running code at 25 frames a second.
void send_time_code(Booth& booth, int frames, int hours = 0) {
  const std::array bytes{frames % 25, frames / 25, 0, 32 + hours};
  for (int piece = 0; piece < 8; ++piece)
    booth.send(message(
        0xf1, 16 * piece + (piece % 2 == 0 ? bytes[piece / 2] % 16 : bytes[piece / 2] / 16)));
}

TEST_CASE("The transport pauses, steps, scrubs, slows and reverses, and stops at the ends") {
  Booth booth(only_plays);
  CHECK(booth.frame(11) == about(10));
  booth.send(Verb::play);
  CHECK(booth.frame(5) == about(11));
  booth.send(Verb::next_frame);
  CHECK(booth.frame() == about(12));
  for (int i = 0; i < 3; ++i) booth.send(Verb::previous_frame);
  CHECK(booth.frame(3) == about(9));
  booth.send(Verb::scrub, 0.75F);
  CHECK(booth.frame(2) == about(144));

  booth.send(Verb::slower);
  booth.send(Verb::slower);
  booth.send(Verb::play);
  CHECK(booth.frame(4) == about(144.75));
  booth.send(Verb::speed, -2);
  CHECK(booth.frame(11) == about(125));
  CHECK(booth.frame(100) == about(0));
  CHECK_FALSE(booth.play().tape.rolling);

  booth.send(Verb::speed, 8);
  booth.send(Verb::play);
  CHECK(booth.frame(40) == about(191));
  booth.send(Verb::speed, 1);
  booth.send(Verb::play);
  CHECK(booth.frame(4) < 4);
}

TEST_CASE("A loop goes round for ever, and never drops or repeats a frame") {
  Booth booth([](TapeRequest& request) { request.loop = "0.5:3.5"; });
  for (int i = 0; i < 400; ++i) REQUIRE(booth.frame() == about(24 + i % 144));
}

TEST_CASE("While the disk stalls the pose is held, and the tape keeps time") {
  Booth booth(only_plays);
  booth.play(5);
  booth.disk_works = false;
  const double held = booth.frame(150);
  CHECK(held > 96);
  CHECK(booth.frame(5) == held);
  booth.disk_works = true;
  CHECK(booth.frame(2) == about(161));
}

TEST_CASE("Buttons, knobs and OSC work the transport") {
  Booth booth(only_plays, 0, R"(
control = [{note = 1, action = "play"}, {cc = 2, action = "scrub"}, {cc = 3, action = "scrub", encoder = "twos"},
           {cc = 4, action = "speed"}, {note = 5, action = "arm", number = 3}]
)");
  booth.send(message(0x90, 1, 127));
  booth.send(message(0xb0, 2, 32));
  CHECK(booth.frame(3) == about(48));
  booth.send(message(0xb0, 3, 125));
  CHECK(booth.frame(3) == about(45));
  booth.send(message(0xb0, 4, 0));
  CHECK(booth.play().tape.speed == -2);
  booth.send(message(0xb0, 4, 97));
  booth.send(message(0x90, 5, 127));
  CHECK(booth.play().tape.speed == 1);
  CHECK(booth.play().armed == std::vector<std::uint8_t>{0, 0, 1});

  OscDesk osc(*booth.engine);
  const auto hear = [&](const char* address, const std::vector<OscArgument>& arguments) {
    return osc.hear({address, arguments});
  };
  CHECK(hear("/tape/seek", {2.0}));
  CHECK(hear("/tape/step", {4.0}));
  CHECK(booth.frame(3) == about(100));
  CHECK(hear("/tape/loop", {2.0, 2.25}));
  CHECK(hear("/tape/play", {}));
  CHECK(booth.frame(10) == about(97));
  CHECK(hear("/tape/disarm", {}));
  CHECK(hear("/tape/arm", {std::string_view("arm")}));
  CHECK(booth.play().armed == std::vector<std::uint8_t>{1, 1, 0});
  CHECK_FALSE(hear("/tape/record", {1.0}));
  CHECK_FALSE(hear("/tape/seek", {double{NAN}}));
}

TEST_CASE("The tape follows song position, start, stop and continue") {
  Booth booth(only_plays);
  booth.send(message(0xfc));
  booth.send(message(0xf2, 12, 0));  // three beats, at 120 to the minute
  CHECK(booth.frame(4) == about(72));
  booth.send(message(0xfb));
  CHECK(booth.frame(4) == about(75));
  booth.send(message(0xfa));
  CHECK(booth.frame(2) == about(1));
}

TEST_CASE("The tape chases time code that runs fast, and stops when it does") {
  const int hours = GENERATE(0, 1);
  Booth booth(only_plays);
  // Two frames of code in each 1/12 s and a little less: 4% fast.
  for (int code = 25; code < 85; code += 2) {
    send_time_code(booth, code, hours);
    const double shown = booth.frame();
    if (code > 25) CHECK(shown == about((code + 1.75) / 25 * 48, 2.5));
    booth.play(code % 6 == 1 ? 2 : 3);
  }
  CHECK_FALSE(booth.play(20).tape.rolling);

  const std::array<std::uint8_t, 10> parked{0xf0, 0x7f, 0x7f, 1, 1, 0, 0, 2, 12, 0xf7};  // 2.5 s
  for (const MidiMessage& piece : read_full_frame(parked).value_or(std::array<MidiMessage, 8>{}))
    booth.send(piece);
  CHECK(booth.frame(5) == about(120));
}

TEST_CASE("Drop-frame time code keeps to the clock on the wall") {
  TimeCode code;
  std::optional<double> time_s;
  for (const int data : {0x00, 0x10, 0x20, 0x30, 0x40, 0x50, 0x61, 0x74})
    time_s = code.hear(data, false);
  CHECK(time_s.value_or(0) == about(3600, 0.004));
}

TEST_CASE("A knob that is not armed moves nothing, and the blackout always works") {
  Booth booth(only_plays);
  for (int position = 0; position < 128; position += 8) {
    booth.turn(position);
    REQUIRE(booth.value("bone.arm.phi") == about(swung_phi(position / 8.0 / 48)));
  }
  booth.send(Verb::blackout);
  CHECK(booth.value("beam.blackout") == 1);
  booth.send(Verb::blackout);
  CHECK(booth.value("beam.blackout") == 0);
}

TEST_CASE("Arming a limb holds its taped pose, and a knob picks up from there with no jump") {
  Booth booth;
  booth.play(48);
  booth.send(Order{Verb::arm, 1});
  CHECK(booth.value("bone.arm.phi", 24) == about(70));
  CHECK(booth.play().armed == std::vector<std::uint8_t>{1, 1, 0});

  double before = 70;
  for (int position = 30; position <= 100; ++position) {
    booth.turn(position);
    const double now = booth.value("bone.arm.phi");
    if (added_deg(position) < 30) REQUIRE(now == about(70));
    REQUIRE(std::abs(now - before) < 5);
    before = now;
  }
  CHECK(booth.value("bone.arm.phi", 20) == about(30 + added_deg(100)));

  booth.send(Order{Verb::arm, 1});
  const double time_s = booth.frame(8) / 48;
  CHECK(booth.value("bone.arm.phi", 0) == about(swung_phi(time_s)));
  CHECK(booth.finish("navel.x") == lane_of(booth.a, "navel.x"));
}

TEST_CASE("In touch mode a knob arms its own value and no other") {
  Booth booth([](TapeRequest& request) { request.touch = true; });
  booth.play(24);
  for (const int position : {64, 60, 50}) booth.turn(position, 3);
  booth.play(200);
  const std::vector<float> leg = booth.finish("bone.leg.phi");
  CHECK(leg[23] == 170);
  CHECK(leg[100] == about(170 + added_deg(50)));
  CHECK(lane_of(booth.b, "bone.arm.phi") == lane_of(booth.a, "bone.arm.phi"));
}

TEST_CASE("A move lands on the tape as much earlier as the latency") {
  const int late_frames = GENERATE(0, 3);
  Booth booth([&](TapeRequest& request) {
    request.act.arm = {"camera.yaw"};
    request.latency_ms = late_frames * 1000.0 / 48;
  });
  booth.play(48 + late_frames);  // the performer is hearing frame 48
  booth.send(SetValue{param_id("camera.yaw"), 90});
  booth.play(200);
  const std::vector<float> yaw = booth.finish("camera.yaw");
  CHECK(yaw[47] == 0);
  CHECK(yaw[48] == 90);
  CHECK(yaw.back() == 90);
}

TEST_CASE("A pass that begins after a count-in leaves the rest of the tape whole") {
  Booth booth(
      [](TapeRequest& request) {
        arms_the_arm(request);
        request.count_in = 2;
      },
      2);
  CHECK(booth.play(0).tape.beats_left == 2);
  CHECK(booth.frame(0) == about(48));
  booth.send(SetValue{param_id("bone.*.phi", 0), -90});
  booth.play(48 + 24);
  const auto is_loud = [&](int first) {
    return std::ranges::any_of(std::span(booth.sound).subspan(first, 200),
                               [](float level) { return level > 0.2F; });
  };
  CHECK((is_loud(0) && !is_loud(12000) && is_loud(24000) && !is_loud(48000)));

  const std::vector<float> phi = booth.finish("bone.arm.phi");
  const std::vector<float> old = lane_of(booth.a, "bone.arm.phi");
  REQUIRE(phi.size() == old.size());
  CHECK(std::equal(old.begin(), old.begin() + 97, phi.begin()));
  CHECK((phi[98] < old[98] && phi[98] > -90));
  CHECK(phi[102] == -90);
  CHECK(phi[119] == -90);
  CHECK(std::equal(old.begin() + 125, old.end(), phi.begin() + 125));
}

TEST_CASE("Each time round a loop adds a layer that plays under the next, and undo takes one off") {
  Booth booth(
      [](TapeRequest& request) {
        request.loop = "1:2";
        request.touch = true;
      },
      1);
  const auto round_with = [&](const std::vector<Action>& moves) {
    booth.play(11);
    for (const Action& move : moves) booth.send(move);
    const Values middle = booth.play(19).values;
    booth.play(18);
    return std::pair(middle[param_id("camera.yaw")], middle[param_id("camera.roll")]);
  };
  CHECK(round_with({SetValue{param_id("camera.yaw"), 20}}) == std::pair(20.0F, 0.0F));
  CHECK(round_with({SetValue{param_id("camera.roll"), 5}}) == std::pair(20.0F, 5.0F));
  CHECK(round_with({}) == std::pair(20.0F, 5.0F));
  CHECK(round_with({SetValue{param_id("camera.yaw"), 60}}) == std::pair(60.0F, 5.0F));
  CHECK(round_with({Order{Verb::undo}}) == std::pair(20.0F, 5.0F));
  CHECK(round_with({Order{Verb::undo}}) == std::pair(20.0F, 0.0F));

  const std::vector<float> yaw = booth.finish("camera.yaw");
  CHECK((yaw[50] == 0 && yaw[80] == 20 && yaw[110] == 0));
  CHECK(lane_of(booth.b, "camera.roll") == std::vector<float>(192));
}

TEST_CASE("Listening back does not wipe the pass that was just recorded") {
  const std::vector<Verb> way_back =
      GENERATE(std::vector{Verb::play}, std::vector{Verb::stop, Verb::rewind, Verb::play},
               std::vector{Verb::record, Verb::rewind, Verb::record, Verb::resume});
  Booth booth([](TapeRequest& request) { request.act.arm = {"camera.roll"}; });
  booth.play(48);
  booth.send(SetValue{param_id("camera.roll"), 10});
  booth.play(160);
  for (const Verb verb : way_back) {
    booth.send(verb);
    booth.play(2);
  }
  CHECK(booth.value("camera.roll", 20) == 0);
  booth.play(80);
  const std::vector<float> roll = booth.finish("camera.roll");
  CHECK((roll[20] == 0 && roll[60] == 10));
}

TEST_CASE("An armed value follows the tape through the count-in, and holds from the start") {
  Booth booth(
      [](TapeRequest& request) {
        arms_the_arm(request);
        request.count_in = 2;
        request.latency_ms = 1000.0 / 24;
      },
      2.5);
  booth.play(100);
  CHECK(booth.finish("bone.arm.phi")[140] == about(swung_phi(2.5), 3));
}

TEST_CASE(
    "What is disarmed stays so through a change of rig, and touch takes no blackout or reset") {
  Booth booth([](TapeRequest& request) {
    arms_the_arm(request);
    request.touch = true;
  });
  booth.send(Verb::disarm);
  booth.play();
  booth.engine->offer(booth.engine->cast()->act(), Change::next_figure);
  booth.send(Verb::neutral);
  booth.send(Verb::blackout);
  CHECK(booth.play(60).armed == std::vector<std::uint8_t>{0, 0, 0});
  CHECK(booth.finish("beam.blackout") == std::vector<float>(192));
}

TEST_CASE("An older take is not replaced by quitting in the count-in") {
  Booth booth([](TapeRequest& request) {
    request.count_in = 4;
    request.overwrite = true;
  });
  booth.folder.write("b.wav", "precious");
  booth.play(48);
  CHECK(booth.machine->finish(*booth.engine).empty());
  CHECK(read_file(booth.b) == "precious");
}

TEST_CASE("An overdub at half speed is twice as quick on the tape") {
  Booth booth([](TapeRequest& request) {
    request.act.arm = {"camera.roll"};
    request.speed = 0.5;
  });
  for (int i = 0; i < 100; ++i) {
    booth.send(SetValue{param_id("camera.roll"), static_cast<float>(i)});
    booth.play();
  }
  const std::vector<float> roll = booth.finish("camera.roll");
  for (int i = 0; i < 50; ++i) REQUIRE(roll[i] == about(2 * i));
}

TEST_CASE("Recording stops and starts while playing, and runs on through a change of rig") {
  const TempDir folder;
  const Act first = act_from(limbs + timekeeper + "[clock]\nrefresh = 47.3\ninterlace = true");
  Bulletin bulletin;
  TapeMachine machine({.record = folder / "take.wav", .standby = true}, first, {.live = true},
                      bulletin);
  Engine engine(first, {44100}, 0, machine.joined({}));
  EventQueue& events = engine.add_sender();
  std::vector<float> live;
  const auto play = [&](int samples) {
    live.resize(live.size() + std::size_t{3} * samples);
    engine.process(std::span(live).last(std::size_t{3} * samples));
    machine.record(engine);
  };
  const auto press = [&] { events.push({engine.now(), Order{Verb::record}}); };
  play(30011);
  CHECK(folder.names().empty());
  press();
  play(20000);
  engine.offer(first, Change::edit);
  play(5000);
  engine.offer(act_from(one_bone + arm_swing), Change::next_figure);
  play(20000);
  press();
  play(5000);
  press();
  play(5000);
  CHECK(machine.finish(engine).empty());
  CHECK(folder.names() == std::vector<std::string>{"take-2.wav", "take-3.wav", "take.wav"});

  const std::string bytes =
      ran({"render", "--tape", folder / "take.wav", "--rate", "44100", "-o", "-"});
  const std::size_t faded_in = std::size_t{12} * 1000;
  CHECK(static_cast<double>(bytes.size()) / 12 == about(45000, 1000));
  const std::string_view heard(reinterpret_cast<const char*>(live.data()), 4 * live.size());
  CHECK(heard.find(bytes.substr(faded_in)) != std::string_view::npos);
}

TEST_CASE("Live sound stays in step with the frames, though its input starts late") {
  LiveSound sound({.sound_tracks = 1, .sound_rate_hz = 96000}, flicks_per_s);
  for (int frame = 49; frame <= 144; ++frame) {
    std::vector<float> block(frame > 72 ? 2000 : 0);
    if (frame == 100) block[500] = 1;
    sound.add(block, frame * flicks_per_s / 48);
  }
  REQUIRE(sound.reaches(5 * flicks_per_s / 2));
  std::vector<float> taped(72000);
  sound.read(48000, taped);
  CHECK(std::ranges::max_element(taped) - taped.begin() + 48000 == about(99250, 1500));
}

TEST_CASE("A bridge keeps a tone smooth between cards whose clocks differ") {
  const double error = GENERATE(-0.001, 0.001);
  Bridge bridge(192000, 44100);
  std::vector<float> in(2048), out(512);
  std::int64_t sent = 0;
  float last = 0;
  double steepest = 0;
  for (int block = 0; block < 10000; ++block) {
    for (; static_cast<double>(sent) < block * 256 * (1 + error) * 192000 / 44100;
         bridge.push(in)) {
      for (std::size_t i = 0; i < in.size(); i += 2)
        in[i] = std::sin(two_pi * static_cast<float>(sent++ % 1920) / 1920);
    }
    bridge.pull(out);
    for (std::size_t i = 0; i < out.size(); i += 2)
      steepest = std::max<double>(steepest, std::abs(out[i] - std::exchange(last, out[i])));
  }
  CHECK(steepest == Approx(two_pi * 100 / 44100).epsilon(0.03));
}

}  // namespace
}  // namespace animac::test
