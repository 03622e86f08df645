// The tape machine under a performer's control, a frame at a time.

#include "app/live/input/osc_dispatcher.hpp"
#include "core/base/drift_resampler.hpp"
#include "devices/midi/bytes.hpp"
#include "tape/deck_fixture.hpp"

namespace animac::test {
namespace {

Approx about(double value, double margin = 1e-3) { return Approx(value).epsilon(0).margin(margin); }

void only_plays(TapeRequest& request) { request.record.reset(); }
void arms_the_arm(TapeRequest& request) { request.program.arm = {"arm"}; }

// What the default map adds to phi.
double added_deg(int position) { return 135.0 * (position - 64) / (position > 64 ? 63 : 64); }

// Sends running MIDI time code at 25 frames a second.
void send_time_code(DeckFixture& fixture, int frames, int hours = 0) {
  const std::array bytes{frames % 25, frames / 25, 0, 32 + hours};
  for (int piece = 0; piece < 8; ++piece)
    fixture.send(message(
        0xf1, 16 * piece + (piece % 2 == 0 ? bytes[piece / 2] % 16 : bytes[piece / 2] / 16)));
}

TEST_CASE("A take keeps each version of a formula that is edited as it plays") {
  const auto formula = [](const std::string& x) {
    return "effect = [{ kind = 'formula', x = '" + x + "' }]\n";
  };
  DeckFixture fixture([](TapeRequest& request) { request.program.tape.clear(); }, 0, formula("x"));
  for (const char* x : {"x + 0.5", "x  +  0.5"}) {
    fixture.play(3);
    const std::string rig = fixture.folder.write("still.toml", formula(x) + limbs);
    fixture.engine->offer(load_program({.rig = rig}).program, ProgramChangeKind::edit);
  }
  fixture.play(3);
  fixture.finish("navel.x");
  CHECK(find_reels(std::vector{fixture.b}).size() == 2);
  const auto x_of = [](std::vector<std::string> words) {
    words.insert(words.begin(), {"render", "--rate=48000", "--channels=x", "-o", "-"});
    return run_ok(words).substr(sizeof(float) * 4000, sizeof(float) * 1000);
  };
  CHECK((x_of({"--tape", fixture.b}) == x_of({fixture.folder / "still.toml", "--seconds=0.2"})));
}

TEST_CASE("The transport pauses, steps, scrubs, slows and reverses, and stops at the ends") {
  DeckFixture fixture(only_plays);
  CHECK(fixture.frame(11) == about(10));
  fixture.send(CommandType::play);
  CHECK(fixture.frame(5) == about(11));
  fixture.send(CommandType::next_frame);
  CHECK(fixture.frame() == about(12));
  for (int i = 0; i < 3; ++i) fixture.send(CommandType::previous_frame);
  CHECK(fixture.frame(3) == about(9));
  fixture.send(CommandType::scrub, 0.75F);
  CHECK(fixture.frame(2) == about(144));

  fixture.send(CommandType::slower);
  fixture.send(CommandType::slower);
  fixture.send(CommandType::play);
  CHECK(fixture.frame(4) == about(144.75));
  fixture.send(CommandType::speed, -2);
  CHECK(fixture.frame(11) == about(125));
  CHECK(fixture.frame(100) == about(0));
  CHECK_FALSE(fixture.play().tape.rolling);

  fixture.send(CommandType::speed, 8);
  fixture.send(CommandType::play);
  CHECK(fixture.frame(40) == about(191));
  fixture.send(CommandType::speed, 1);
  fixture.send(CommandType::play);
  CHECK(fixture.frame(4) < 4);
}

TEST_CASE("A loop goes round for ever, and never drops or repeats a frame") {
  DeckFixture fixture([](TapeRequest& request) { request.loop = "0.5:3.5"; });
  for (int i = 0; i < 400; ++i) REQUIRE(fixture.frame() == about(24 + i % 144));
}

TEST_CASE("While the disk stalls the pose is held, and the tape keeps time") {
  DeckFixture fixture(only_plays);
  fixture.play(5);
  fixture.disk_works = false;
  const double held = fixture.frame(150);
  CHECK(held > 96);
  CHECK(fixture.frame(5) == held);
  fixture.disk_works = true;
  CHECK(fixture.frame(2) == about(161));
}

TEST_CASE("Buttons, knobs and OSC work the transport") {
  DeckFixture fixture(only_plays, 0, R"(
control = [{note = 1, action = "play"}, {cc = 2, action = "scrub"}, {cc = 3, action = "scrub", encoder = "twos"},
           {cc = 4, action = "speed"}, {note = 5, action = "arm", number = 3}]
)");
  fixture.send(message(0x90, 1, 127));
  fixture.send(message(0xb0, 2, 32));
  CHECK(fixture.frame(3) == about(48));
  fixture.send(message(0xb0, 3, 125));
  CHECK(fixture.frame(3) == about(45));
  fixture.send(message(0xb0, 4, 0));
  CHECK(fixture.play().tape.speed == -2);
  fixture.send(message(0xb0, 4, 97));
  fixture.send(message(0x90, 5, 127));
  CHECK(fixture.play().tape.speed == 1);
  CHECK(fixture.play().armed == std::vector<std::uint8_t>{0, 0, 1});

  SharedProcessor shared(*fixture.engine);
  OscDispatcher osc(shared);
  const auto receive = [&](const char* address, const std::vector<OscArgument>& arguments) {
    return osc.receive({address, arguments});
  };
  CHECK(receive("/tape/seek", {2.0}));
  CHECK(receive("/tape/step", {4.0}));
  CHECK(fixture.frame(3) == about(100));
  CHECK(receive("/tape/loop", {2.0, 2.25}));
  CHECK(receive("/tape/play", {}));
  CHECK(fixture.frame(10) == about(97));
  CHECK(receive("/tape/disarm", {}));
  CHECK(receive("/tape/arm", {std::string_view("arm")}));
  CHECK(fixture.play().armed == std::vector<std::uint8_t>{1, 1, 0});
  CHECK_FALSE(receive("/tape/record", {1.0}));
  CHECK_FALSE(receive("/tape/seek", {double{NAN}}));
}

TEST_CASE("The tape follows song position, start, stop and continue") {
  DeckFixture fixture(only_plays);
  fixture.send(message(0xfc));
  fixture.send(message(0xf2, 12, 0));  // three beats, at 120 to the minute
  CHECK(fixture.frame(4) == about(72));
  fixture.send(message(0xfb));
  CHECK(fixture.frame(4) == about(75));
  fixture.send(message(0xfa));
  CHECK(fixture.frame(2) == about(1));
}

TEST_CASE("MMC stops, locates, steps, plays, winds and punches in") {
  DeckFixture fixture([](TapeRequest& request) { request.standby = true; });
  const auto send = [&](std::vector<std::uint8_t> bytes) {
    bytes.insert(bytes.begin(), {0xf0, 0x7f, 0x7f, 6});
    bytes.push_back(0xf7);
    read_sysex(bytes, [&](MidiMessage part) { fixture.send(part); });
  };
  send({0x44, 6, 1, 0, 0, 2, 12, 0});  // 2.5 s, at 24 frames a second
  CHECK(fixture.frame(5) == about(120));
  send({0x48, 1, 64 + 3});
  CHECK(fixture.frame(3) == about(117));
  send({0x44, 6, 1, 32, 0, 1, 0, 0, 3});  // two commands in one message
  CHECK(fixture.frame(4) == about(51));
  send({1});
  CHECK(fixture.frame(4) == about(52));
  send({0x44, 6, 1, 0, 0});  // cut short
  CHECK(fixture.frame(4) == about(52));
  send({4});
  CHECK(fixture.frame(4) == about(191));
  send({5});
  CHECK(fixture.frame(4) == about(0));

  send({6});
  CHECK(fixture.play(2).recording);
  send({7});
  CHECK_FALSE(fixture.play(2).recording);
  CHECK(fixture.play().tape.rolling);
  send({6, 1});
  CHECK_FALSE(fixture.play(2).recording);
  fixture.send(CommandType::record);
  send({1});
  CHECK(fixture.play(2).recording);  // MMC did not start this take
}

TEST_CASE("The tape chases time code that runs fast, and stops when it does") {
  const int hours = GENERATE(0, 1);
  DeckFixture fixture(only_plays);
  // Two frames of code in each 1/12 s and a little less: 4% fast.
  for (int code = 25; code < 85; code += 2) {
    send_time_code(fixture, code, hours);
    const double shown = fixture.frame();
    if (code > 25) CHECK(shown == about((code + 1.75) / 25 * 48, 2.5));
    fixture.play(code % 6 == 1 ? 2 : 3);
  }
  CHECK_FALSE(fixture.play(20).tape.rolling);

  const std::array<std::uint8_t, 10> parked{0xf0, 0x7f, 0x7f, 1, 1, 0, 0, 2, 12, 0xf7};  // 2.5 s
  read_sysex(parked, [&](MidiMessage piece) { fixture.send(piece); });
  CHECK(fixture.frame(5) == about(120));
}

TEST_CASE("Drop-frame time code keeps to the clock on the wall") {
  MtcDecoder code;
  std::optional<double> time_s;
  for (const int data : {0x00, 0x10, 0x20, 0x30, 0x40, 0x50, 0x61, 0x74})
    time_s = code.receive(data, false);
  CHECK(time_s.value_or(0) == about(3600, 0.004));
}

TEST_CASE("A knob that is not armed moves nothing, and the blackout always works") {
  DeckFixture fixture(only_plays);
  for (int position = 0; position < 128; position += 8) {
    fixture.turn(position);
    REQUIRE(fixture.value("bone.arm.phi") == about(swung_phi(position / 8.0 / 48)));
  }
  fixture.send(CommandType::blackout);
  CHECK(fixture.value("beam.blackout") == 1);
  fixture.send(CommandType::blackout);
  CHECK(fixture.value("beam.blackout") == 0);
}

TEST_CASE("Arming a limb holds its taped pose, and a knob picks up from there with no jump") {
  DeckFixture fixture;
  fixture.play(48);
  fixture.send(ControlCommand{CommandType::arm, 1});
  CHECK(fixture.value("bone.arm.phi", 24) == about(70));
  CHECK(fixture.play().armed == std::vector<std::uint8_t>{1, 1, 0});

  double before = 70;
  for (int position = 30; position <= 100; ++position) {
    fixture.turn(position);
    const double now = fixture.value("bone.arm.phi");
    if (added_deg(position) < 30) REQUIRE(now == about(70));
    REQUIRE(std::abs(now - before) < 5);
    before = now;
  }
  CHECK(fixture.value("bone.arm.phi", 20) == about(30 + added_deg(100)));

  fixture.send(ControlCommand{CommandType::arm, 1});
  const double time_s = fixture.frame(8) / 48;
  CHECK(fixture.value("bone.arm.phi", 0) == about(swung_phi(time_s)));
  CHECK(fixture.finish("navel.x") == lane_of(fixture.a, "navel.x"));
}

TEST_CASE("In touch mode a knob arms its own parameter and no other") {
  DeckFixture fixture([](TapeRequest& request) { request.touch = true; });
  fixture.play(24);
  for (const int position : {64, 60, 50}) fixture.turn(position, 3);
  fixture.play(200);
  const std::vector<float> leg = fixture.finish("bone.leg.phi");
  CHECK(leg[23] == 170);
  CHECK(leg[100] == about(170 + added_deg(50)));
  CHECK(lane_of(fixture.b, "bone.arm.phi") == lane_of(fixture.a, "bone.arm.phi"));
}

TEST_CASE("A move lands on the tape as much earlier as the latency") {
  const int late_frames = GENERATE(0, 3);
  DeckFixture fixture([&](TapeRequest& request) {
    request.program.arm = {"camera.yaw"};
    request.latency_ms = late_frames * 1000.0 / 48;
  });
  fixture.play(48 + late_frames);  // the performer is hearing frame 48
  fixture.send(SetValue{param_id("camera.yaw"), 90});
  fixture.play(200);
  const std::vector<float> yaw = fixture.finish("camera.yaw");
  CHECK(yaw[47] == 0);
  CHECK(yaw[48] == 90);
  CHECK(yaw.back() == 90);
}

TEST_CASE("A pass that begins after a count-in leaves the rest of the tape whole") {
  DeckFixture fixture(
      [](TapeRequest& request) {
        arms_the_arm(request);
        request.count_in = 2;
      },
      2);
  CHECK(fixture.play(0).tape.beats_left == 2);
  CHECK(fixture.frame(0) == about(48));
  fixture.send(SetValue{param_id("bone.*.phi", 0), -90});
  fixture.play(48 + 24);
  const auto is_loud = [&](int first) {
    return std::ranges::any_of(std::span(fixture.sound).subspan(first, 200),
                               [](float level) { return level > 0.2F; });
  };
  CHECK((is_loud(0) && !is_loud(12000) && is_loud(24000) && !is_loud(48000)));

  const std::vector<float> phi = fixture.finish("bone.arm.phi");
  const std::vector<float> old = lane_of(fixture.a, "bone.arm.phi");
  REQUIRE(phi.size() == old.size());
  CHECK(std::equal(old.begin(), old.begin() + 97, phi.begin()));
  CHECK((phi[98] < old[98] && phi[98] > -90));
  CHECK(phi[102] == -90);
  CHECK(phi[119] == -90);
  CHECK(std::equal(old.begin() + 125, old.end(), phi.begin() + 125));
}

TEST_CASE("Each time round a loop adds a layer that plays under the next, and undo takes one off") {
  DeckFixture fixture(
      [](TapeRequest& request) {
        request.loop = "1:2";
        request.touch = true;
      },
      1);
  const auto round_with = [&](const std::vector<Action>& moves) {
    fixture.play(11);
    for (const Action& move : moves) fixture.send(move);
    const Values middle = fixture.play(19).values;
    fixture.play(18);
    return std::pair(middle[param_id("camera.yaw")], middle[param_id("camera.roll")]);
  };
  CHECK(round_with({SetValue{param_id("camera.yaw"), 20}}) == std::pair(20.0F, 0.0F));
  CHECK(round_with({SetValue{param_id("camera.roll"), 5}}) == std::pair(20.0F, 5.0F));
  CHECK(round_with({}) == std::pair(20.0F, 5.0F));
  CHECK(round_with({SetValue{param_id("camera.yaw"), 60}}) == std::pair(60.0F, 5.0F));
  CHECK(round_with({ControlCommand{CommandType::undo}}) == std::pair(20.0F, 5.0F));
  CHECK(round_with({ControlCommand{CommandType::undo}}) == std::pair(20.0F, 0.0F));

  const std::vector<float> yaw = fixture.finish("camera.yaw");
  CHECK((yaw[50] == 0 && yaw[80] == 20 && yaw[110] == 0));
  CHECK(lane_of(fixture.b, "camera.roll") == std::vector<float>(192));
}

TEST_CASE("Listening back does not wipe the pass that was just recorded") {
  const std::vector<CommandType> way_back =
      GENERATE(std::vector{CommandType::play},
               std::vector{CommandType::stop, CommandType::rewind, CommandType::play},
               std::vector{CommandType::record, CommandType::rewind, CommandType::record,
                           CommandType::resume});
  DeckFixture fixture([](TapeRequest& request) { request.program.arm = {"camera.roll"}; });
  fixture.play(48);
  fixture.send(SetValue{param_id("camera.roll"), 10});
  fixture.play(160);
  for (const CommandType type : way_back) {
    fixture.send(type);
    fixture.play(2);
  }
  CHECK(fixture.value("camera.roll", 20) == 0);
  fixture.play(80);
  const std::vector<float> roll = fixture.finish("camera.roll");
  CHECK((roll[20] == 0 && roll[60] == 10));
}

TEST_CASE("An armed parameter follows the tape through the count-in, and holds from the start") {
  DeckFixture fixture(
      [](TapeRequest& request) {
        arms_the_arm(request);
        request.count_in = 2;
        request.latency_ms = 1000.0 / 24;
      },
      2.5);
  fixture.play(100);
  CHECK(fixture.finish("bone.arm.phi")[140] == about(swung_phi(2.5), 3));
}

TEST_CASE(
    "What is disarmed stays so through a change of rig, and touch takes no blackout or reset") {
  DeckFixture fixture([](TapeRequest& request) {
    arms_the_arm(request);
    request.touch = true;
  });
  fixture.send(CommandType::disarm);
  fixture.play();
  fixture.engine->offer(fixture.engine->instance()->program(), ProgramChangeKind::next_figure);
  fixture.send(CommandType::neutral);
  fixture.send(CommandType::blackout);
  CHECK(fixture.play(60).armed == std::vector<std::uint8_t>{0, 0, 0});
  CHECK(fixture.finish("beam.blackout") == std::vector<float>(192));
}

TEST_CASE("An older take is not replaced by quitting in the count-in") {
  DeckFixture fixture([](TapeRequest& request) {
    request.count_in = 4;
    request.overwrite = true;
  });
  fixture.folder.write("b.wav", "precious");
  fixture.play(48);
  CHECK(fixture.machine->finish(*fixture.engine).empty());
  CHECK(read_file(fixture.b) == "precious");
}

TEST_CASE("An overdub at half speed is twice as quick on the tape") {
  DeckFixture fixture([](TapeRequest& request) {
    request.program.arm = {"camera.roll"};
    request.speed = 0.5;
  });
  for (int i = 0; i < 100; ++i) {
    fixture.send(SetValue{param_id("camera.roll"), static_cast<float>(i)});
    fixture.play();
  }
  const std::vector<float> roll = fixture.finish("camera.roll");
  for (int i = 0; i < 50; ++i) REQUIRE(roll[i] == about(2 * i));
}

TEST_CASE("What follows the tempo keeps to the tape when that is slowed or paused") {
  DeckFixture fixture([](TapeRequest& request) { request.program.arm = {"camera.roll"}; }, 0,
                      "[[oscillator]]\ntarget = 'camera.roll'\nbeats = 8\ndepth = 40\n");
  for (const CommandType command : {CommandType::slower, CommandType::play}) {
    fixture.send(command);
    const Frame& frame = fixture.play(30);
    CHECK(frame.values[param_id("camera.roll")] == about(swung_phi(frame.tape.time_s) - 30, 0.01));
  }
}

TEST_CASE("Recording stops and starts while playing, and runs on through a change of rig") {
  const TempDir folder;
  const Program first =
      program_from(limbs + clock_ramp + "[clock]\nrefresh = 47.3\ninterlace = true");
  MessageQueue messages;
  TapeMachine machine({.record = folder / "take.wav", .standby = true}, first, {.live = true},
                      messages);
  Processor engine(first, {44100}, 0, machine.add_ports({}));
  EventQueue& events = engine.add_sender();
  std::vector<float> live;
  const auto play = [&](int samples) {
    live.resize(live.size() + std::size_t{3} * samples);
    engine.process(std::span(live).last(std::size_t{3} * samples));
    machine.record(engine);
  };
  const auto press = [&] { events.push({engine.now(), ControlCommand{CommandType::record}}); };
  play(30011);
  CHECK(folder.names().empty());
  press();
  play(20000);
  engine.offer(first, ProgramChangeKind::edit);
  play(5000);
  engine.offer(program_from(one_bone + arm_swing), ProgramChangeKind::next_figure);
  play(20000);
  press();
  play(5000);
  press();
  play(5000);
  CHECK(machine.finish(engine).empty());
  CHECK(folder.names() == std::vector<std::string>{"take-2.wav", "take-3.wav", "take.wav"});

  const std::string bytes =
      run_ok({"render", "--tape", folder / "take.wav", "--rate", "44100", "-o", "-"});
  const std::size_t faded_in = std::size_t{12} * 1000;
  CHECK(static_cast<double>(bytes.size()) / 12 == about(45000, 1000));
  const std::string_view heard(reinterpret_cast<const char*>(live.data()), 4 * live.size());
  CHECK(heard.find(bytes.substr(faded_in)) != std::string_view::npos);
}

TEST_CASE("Live sound stays in step with the frames, though its input starts late") {
  InputSoundBuffer sound({.sound_tracks = 1, .sound_rate_hz = 96000}, flicks_per_s);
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

TEST_CASE("The drift resampler keeps a tone smooth between cards whose clocks differ") {
  const double error = GENERATE(-0.001, 0.001);
  DriftResampler resampler(192000, 44100);
  std::vector<float> in(2048), out(512);
  std::int64_t sent = 0;
  float last = 0;
  double steepest = 0;
  for (int block = 0; block < 10000; ++block) {
    for (; static_cast<double>(sent) < block * 256 * (1 + error) * 192000 / 44100;
         resampler.push(in)) {
      for (std::size_t i = 0; i < in.size(); i += 2)
        in[i] = std::sin(two_pi * static_cast<float>(sent++ % 1920) / 1920);
    }
    resampler.pull(out);
    for (std::size_t i = 0; i < out.size(); i += 2)
      steepest = std::max<double>(steepest, std::abs(out[i] - std::exchange(last, out[i])));
  }
  CHECK(steepest == Approx(two_pi * 100 / 44100).epsilon(0.03));
}

}  // namespace
}  // namespace animac::test
