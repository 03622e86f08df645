// Controls, from the text of a map to the values of a frame.

#include <glm/geometric.hpp>
#include <random>

#include "app/files/load_program.hpp"
#include "app/files/shipped_files.hpp"
#include "app/live/player.hpp"
#include "app/playback/controller_maps.hpp"
#include "core/rig/pose.hpp"

using namespace animac;
using namespace animac::test;
using Catch::Contains;

namespace {

// A control that takes navel.x from 0 to 1.
std::string to_x(const std::string& lines) {
  return "[[control]]\ntarget = 'navel.x'\nrange = [0, 1]\n" + lines + '\n';
}

using Sent = std::vector<std::array<int, 3>>;

}  // namespace

TEST_CASE("A 14-bit pair has 8192 for its middle, and shows no half of a move") {
  Player player(one_bone + to_x("cc = 1\nbits = 14\nsmooth = 0"));
  const auto send = [&](int position) {
    const double before = player.now("navel.x");
    player.cc(1, position / 128);
    CHECK(player.after(1, "navel.x") == before);  // a frame starts between the halves
    player.cc(33, position % 128);
    return player.after(1, "navel.x");
  };
  CHECK(send(16383) == 1);
  CHECK(send(8192) == 0.5);
  CHECK(send(8191) == 8191 / 16384.0);
  CHECK(send(0) == 0);

  player.cc(33, 64);  // either half may come alone
  CHECK(player.after(1, "navel.x") == 64 / 16384.0);
  player.cc(1, 32);
  CHECK(player.after(5, "navel.x") == 0.25);
}

TEST_CASE("A 14-bit sweep never steps back and ends exactly, in either byte order") {
  const bool low_first = GENERATE(false, true);
  const bool repeats_high = GENERATE(false, true);
  const bool is_nrpn = GENERATE(false, true);
  const int step = GENERATE(7, -7, 53, -53, 180, -300);
  const double period_s = GENERATE(0, 0.01, 0.2);
  CAPTURE(low_first, repeats_high, is_nrpn, step, period_s);
  MidiDecoder decoder;
  std::vector<int> sent, got;
  const auto keep = [&](std::span<const ControlInput> inputs) {
    for (const ControlInput& input : inputs) {
      if (input.source == (is_nrpn ? Source::nrpn : Source::cc_pair)) got.push_back(input.position);
    }
  };
  double time_s = 1;
  const auto send = [&](int cc, int data) {
    keep(decoder.flush_expired(time_s));
    keep(decoder.decode(message(0xb0, cc, data), time_s += 0.001));
  };
  for (int position = 8000; sent.size() < 25; position += step, time_s += period_s) {
    if (is_nrpn) {
      send(99, 1);
      send(98, 2);
    }
    if (low_first) send(38, position % 128);
    if (repeats_high || sent.empty() || sent.back() / 128 != position / 128)
      send(6, position / 128);
    if (!low_first) send(38, position % 128);
    sent.push_back(position);
  }
  keep(decoder.flush_expired(time_s + 1));
  CHECK(got == sent);
}

TEST_CASE("CC 120, 121 and 123 release their own channel's notes, unless a map binds them") {
  const int cc = GENERATE(120, 121, 123);
  const std::string map = one_bone + to_x("note = 60") +
                          "[[control]]\nnote = 61\ntarget = 'navel.y'\nrange = [0.5, 1]\n"
                          "[[control]]\nbend = true\ntarget = 'navel.z'\n";
  Player player(map);
  player.send(message(0x90, 60, 100));
  player.send(message(0xe0, 127, 127));
  player.send(message(0xb1, cc));
  player.cc(cc, 0, 1);
  CHECK(player.settled("navel.x") == 1);
  player.cc(cc, 0);
  CHECK(player.settled("navel.x") == 0);
  CHECK(player.now("navel.y") == 0);  // its key was never down
  CHECK(player.now("navel.z") == (cc == 121 ? 0 : 1));

  Player bound(map + "[[control]]\ntarget = 'camera.zoom'\ncc = " + std::to_string(cc));
  bound.send(message(0x90, 60, 100));
  bound.cc(cc, 127);
  CHECK(bound.settled("camera.zoom") == 2);
  CHECK(bound.now("navel.x") == 1);
}

TEST_CASE("Live, the default map starts from the bone, but a MIDI file's values hold as they are") {
  Player player(ControllerMaps().apply_maps(program_from(one_bone), {}));
  player.cc(17, 10);
  CHECK(player.settled("bone.arm.phi") == 30);
  player.cc(17, 11);
  CHECK(player.settled("bone.arm.phi") == Approx(31).margin(0.5));
  player.sweep(17, 12, 127);
  CHECK(player.settled("bone.arm.phi") == 165);

  const MidiSequence song{{{0.1, message(0xb0, 17, 0)}}, 1};
  CHECK(frame_at(player.program, 1, {.sequence = &song}).values[param_id("bone.*.phi", 0)] == -105);
}

TEST_CASE("Unless 14 bits are asked for, every CC is a knob of its own") {
  const int cc = GENERATE(1, 6, 33, 38, 98, 99);
  Player player(one_bone + to_x("smooth = 0\ncc = " + std::to_string(cc)));
  for (const int each : {99, 98, 6, 38, 1, 33}) player.cc(each, each == cc ? 32 : 127);
  CHECK(player.after(1, "navel.x") == 0.25);
}

TEST_CASE("An NRPN receives its own data entry, and not another's or an RPN's") {
  Player player(one_bone + to_x("nrpn = 300"));
  const auto enter = [&](int choose, int number, int position) {
    player.cc(choose, number / 128);
    player.cc(choose - 1, number % 128);
    player.cc(6, position / 128);
    player.cc(38, position % 128);
    return player.settled("navel.x");
  };
  CHECK(enter(99, 300, 4097) == 4097 / 16384.0);
  player.cc(96, 0);
  CHECK(player.settled("navel.x") == 4098 / 16384.0);
  CHECK(enter(101, 300, 9000) == 4098 / 16384.0);
  CHECK(enter(99, 301, 9000) == 4098 / 16384.0);
}

TEST_CASE("Each encoding turns by its step, both ways, and stops at the range's ends") {
  const auto [word, up_3, down_1] = GENERATE(
      table<std::string, int, int>({{"twos", 3, 127}, {"offset", 67, 63}, {"sign", 3, 65}}));
  const std::string encoder = "cc = 9\nencoder = '" + word + "'\n";
  Player player(one_bone + to_x(encoder + "step = 0.125") +
                "[[control]]\ntarget = 'bone.arm.phi'\nstep = 50\n" + encoder);
  player.cc(9, up_3);
  CHECK(player.settled("navel.x") == 0.375);
  player.cc(9, down_1);
  CHECK(player.settled("navel.x") == 0.25);
  for (const int code : {up_3, up_3, up_3, down_1}) player.cc(9, code);
  CHECK(player.settled("navel.x") == 0.875);
  CHECK(player.now("bone.arm.phi") == 30 + 10 * 50 - 360);  // an angle goes round for ever
}

TEST_CASE("A note holds, toggles or gives its velocity") {
  const auto [mode, wanted] =
      GENERATE(table<std::string, std::vector<double>>({{"", {1, 0, 1, 0}},
                                                        {"mode = 'toggle'", {1, 1, 0, 0}},
                                                        {"mode = 'velocity'", {0.25, 0, 0.5, 0}}}));
  Player player(one_bone + to_x("note = 60\n" + mode));
  std::vector<double> got;
  for (const MidiMessage each : {message(0x90, 60, 32), message(0x80, 60, 64),
                                 message(0x90, 60, 64), message(0x90, 60, 0)}) {
    player.send(each);
    got.push_back(player.settled("navel.x"));
  }
  CHECK(got == wanted);
}

TEST_CASE("Bend, both kinds of pressure and a curve give their share") {
  const auto [lines, sent, wanted] = GENERATE(table<std::string, MidiMessage, double>({
      {"bend = true", message(0xe3, 0, 64), 0.5},
      {"bend = true", message(0xe3, 127, 127), 1},
      {"bend = true\nchannel = 2", message(0xe3, 127, 127), 0},
      {"pressure = true", message(0xd0, 32), 0.25},
      {"pressure = true\nnote = 7", message(0xa0, 7, 32), 0.25},
      {"pressure = true\nnote = 7", message(0x90, 7, 32), 0},
      {"cc = 1\ncurve = 3", message(0xb0, 1, 64), 0.125},
  }));
  CAPTURE(lines);
  Player player(one_bone + to_x(lines));
  player.send(sent);
  CHECK(player.settled("navel.x") == wanted);
}

TEST_CASE("A mirrored control keeps a figure symmetric, however its twins are written") {
  const std::string twin = GENERATE("theta = -20\nphi = -50\n", "theta = 160\nphi = 50\n");
  const std::string field = GENERATE("theta", "phi", "x", "y", "z", "length");
  const std::string blend = GENERATE("", "add = true\n");
  CAPTURE(twin, field, blend);
  const std::string limb = "from = 'navel'\nlength = 0.3\n";
  Player player("[[bone]]\nname = 'Arm.L'\ntheta = 20\nphi = 50\n" + limb +
                "[[bone]]\nname = 'Arm.R'\n" + twin + limb +
                "[[control]]\ncc = 1\nmirror = true\ntarget = 'bone.Arm.L." + field + "'\n" +
                blend);
  player.cc(1, 100);
  player.settled("navel.x");
  const std::vector<PosedBone> posed = pose(player.program.rig, player.animator.frame().values);
  const glm::dvec3 left = posed[0].end.position;
  CHECK(glm::distance(left, pose(player.program.rig, player.program.rig.rest())[0].end.position) >
        0.05);
  CHECK(glm::distance(left * glm::dvec3(-1, 1, 1), posed[1].end.position) < 1e-5);
}

TEST_CASE(
    "Pickup waits for the knob to pass the value, and again once another source has moved it") {
  Player player("navel.x = 0.5\n" + one_bone + to_x("cc = 1\ntakeover = 'pickup'"));
  player.sweep(1, 10, 50);
  CHECK(player.settled("navel.x") == 0.5);
  player.cc(1, 127);  // in one leap
  CHECK(player.settled("navel.x") == 1);
  player.send(SetValue{param_id("navel.x"), 0.25});
  player.sweep(1, 126, 60);
  CHECK(player.settled("navel.x") == 0.25);
  player.sweep(1, 60, 16);
  CHECK(player.settled("navel.x") == 0.125);
}

TEST_CASE("Scale moves at once, by what is left, and meets the knob at the end") {
  Player player("navel.x = 0.25\n" + one_bone + to_x("cc = 1\ntakeover = 'scale'"));
  player.cc(1, 64);
  CHECK(player.settled("navel.x") == 0.25);
  player.cc(1, 32);
  CHECK(player.settled("navel.x") == 0.125);
  player.cc(1, 0);
  player.cc(1, 64);
  CHECK(player.settled("navel.x") == 0.5);
}

TEST_CASE("Eight strips play thirty bones, and no move or change of bank makes one jump") {
  PortNames ports;
  ports[2] = "nanoKONTROL2:nanoKONTROL2 MIDI 1";
  Player player(ControllerMaps().apply_maps(program_from(bones(30)), ports));
  std::mt19937 random(7);
  std::array<int, 8> faders{0, 127, 3, 90, 64, 20, 110, 50};
  std::vector<bool> moved(30);
  for (int step = 0; step < 3000; ++step) {
    if (step % 100 == 0) player.cc(59, 127, 2);
    const std::size_t fader = random() % 8;
    const int way = random() % 2 == 0 ? 1 : -1;
    for (int tick = 0; tick < 20; ++tick) {
      const Values before = player.animator.frame().values;
      faders[fader] = std::clamp(faders[fader] + way, 0, 127);
      player.cc(static_cast<int>(fader), faders[fader], 2);
      player.animator.advance();
      for (std::size_t bone = 0; bone < 30; ++bone) {
        const ParamId phi = param_id("bone.*.phi", bone);
        const float move = std::abs(player.animator.frame().values[phi] - before[phi]);
        if (move > 0) moved[bone] = true;
        if (move > 4 * 270.0 / 127)
          FAIL("bone " << bone << " leapt by " << move << " at step " << step);
      }
    }
  }
  CHECK(std::ranges::count(moved, true) >= 24);
  CHECK(player.animator.frame().selection.banks == 4);
}

TEST_CASE("A knob can play the selected bone, and another select it") {
  Player player(
      bones(4) +
      "[[control]]\ncc = 1\naction = 'bone'\n[[control]]\nnote = 2\naction = 'next_bone'\n"
      "[[control]]\ncc = 3\nencoder = 'twos'\nstep = 10\ntarget = 'bone.#selected.phi'\n");
  player.cc(1, 127);
  player.cc(3, 2);
  player.tap(2);  // round the end
  player.cc(3, 1);
  CHECK(player.settled("bone.b4.phi") == 20);
  CHECK(player.now("bone.b1.phi") == 10);
  CHECK(player.now("bone.b2.phi") == 0);
}

TEST_CASE("Two controllers that send the same CC each keep their own map") {
  PortNames ports{"animac:in", "", "nanoKONTROL2 MIDI 1", "MIDI_Mix:out", "Keystep"};
  const std::string own = "default_map = true\n" + bones(2) + to_x("cc = 70\nport = 'keystep'");
  Player player(ControllerMaps().apply_maps(program_from(own), ports));
  player.sweep(17, 64, 0, 2);
  CHECK(player.settled("bone.b2.theta") == 180);
  CHECK(player.now("bone.b1.phi") == 0);
  player.sweep(17, 64, 0, 3);
  CHECK(player.settled("bone.b1.phi") == -135);
  player.cc(70, 127, 0);
  player.sweep(18, 64, 127, 4);
  CHECK(player.settled("navel.x") == 0);
  CHECK(player.now("bone.b1.r") == 0.02F);
  player.cc(70, 127, 4);
  CHECK(player.settled("navel.x") == 1);
}

TEST_CASE("Every shipped map fits every shipped rig") {
  REQUIRE(shipped_maps().size() == 5);
  for (const auto& map : shipped_maps()) {
    for (const std::string rig : {"dancer", "vase", "walker"}) {
      if (map.stem() == "harness" && rig != "dancer") continue;  // it names her bones
      CHECK(load_program({.rig = rig, .maps = {map.stem().string()}}).warnings.empty());
    }
  }
}

TEST_CASE("Feedback tells a controller of every change but its own") {
  Player player(
      "strips = 1\n" + bones(2) +
      "[[control]]\ncc = 5\nchannel = 3\nfeedback = true\nadd = true\ntarget = 'bone.#strip1.phi'\n"
      "[[control]]\nnote = 9\naction = 'bank'\nnumber = 2\nfeedback = true\n" +
      to_x("cc = 1\nbits = 14\nfeedback = true"));
  CHECK_THAT(player.feedback(), Catch::UnorderedEquals(Sent{
                                    {0xb2, 5, 64}, {0x90, 9, 0}, {0xb0, 1, 0}, {0xb0, 33, 0}}));
  for (const int position : {65, 100}) player.send(message(0xb2, 5, position));
  CHECK(player.feedback().empty());
  player.tap(9);
  CHECK(player.feedback() == Sent{{0xb2, 5, 64}, {0x90, 9, 127}});
  player.send(ControlCommand{CommandType::previous_bank});
  CHECK(player.feedback() == Sent{{0xb2, 5, 100}, {0x90, 9, 0}});
  player.send(SetValue{param_id("navel.x"), 1000 / 16384.0F});
  CHECK(player.feedback() == Sent{{0xb0, 1, 7}, {0xb0, 33, 104}});
}

TEST_CASE("A scene arrives in its time, the short way round, by note or by program change") {
  Player player(one_bone + R"(
    [[scene]]
    time = 2
    set = { "bone.arm.theta" = 300, camera.zoom = 2 }
    [[scene]]
    set = { "bone.*.r" = 0, "bone.arm.r" = 0.3, "bone.arm.joint" = "relative" }
    [[control]]
    program = true
    action = "scene"
    [[control]]
    note = 1
    action = "scene"
    number = 2)");
  player.send(message(0xc0, 0));
  CHECK(player.after(1, "camera.zoom") < 1.001);
  CHECK(player.after(47, "bone.arm.theta") == Approx(330));
  CHECK(player.after(49, "camera.zoom") == 2);
  player.tap(1);
  CHECK(player.after(24, "bone.arm.r") == Approx(0.2));
  CHECK(player.settled("camera.zoom") == 2);
  player.send(message(0xc0, 100));
  CHECK(player.settled("bone.arm.r") == 0.3F);
}

TEST_CASE(
    "A stored scene brings back the whole pose, a fader morphs between two, and neutral ends it") {
  Player player(one_bone,
                {"default_map = true\n[[control]]\ncc = 1\naction = 'morph'\nscenes = [1, 2]\n"});
  player.cc(17, 0);
  player.send(ControlCommand{CommandType::store, 1});
  player.cc(17, 64);
  player.cc(18, 127);
  player.send(ControlCommand{CommandType::store, 2});
  player.send(ControlCommand{CommandType::blackout});
  player.send(ControlCommand{CommandType::scene, 1});
  CHECK(player.settled("bone.arm.phi") == -105);
  CHECK(player.now("bone.arm.r") == 0.1F);

  player.cc(1, 64);
  CHECK(player.settled("bone.arm.phi") == Approx(-37.5));
  CHECK(player.now("bone.arm.r") == Approx(0.15));

  player.send(ControlCommand{CommandType::neutral});
  CHECK(player.settled("beam.blackout") == 1);
  player.send(ControlCommand{CommandType::blackout});
  player.animator.advance();
  CHECK(player.animator.frame().values == player.program.rig.rest());
}

TEST_CASE("After a scene, a knob that adds or multiplies still gives what its position says") {
  const std::string takeover = GENERATE("jump", "pickup", "scale");
  const std::string knob = "[[control]]\ntakeover = '" + takeover + "'\n";
  Player player(one_bone + knob +
                "cc = 1\nadd = true\nrange = [-64, 64]\ntarget = 'bone.arm.phi'\n" + knob +
                "cc = 1\nmultiply = true\ntarget = 'bone.arm.r'\n");
  player.sweep(1, 64, 33);
  player.send(ControlCommand{CommandType::store, 1});
  player.send(ControlCommand{CommandType::scene, 1});
  CHECK(player.settled("bone.arm.phi") == -1);
  player.cc(1, 32);
  CHECK(player.after(1, "bone.arm.phi") == Approx(-1.5).margin(0.5));
  CHECK(player.settled("bone.arm.phi") == -2);
  CHECK(player.now("bone.arm.r") == Approx(0.05));
}

TEST_CASE("A held note lets go of its bone, though another has been selected") {
  Player player(bones(2) +
                "[[control]]\nnote = 1\ntarget = 'bone.#selected.phi'\nrange = [0, 90]\n");
  player.send(message(0x90, 1, 100));
  player.send(ControlCommand{CommandType::next_bone});
  CHECK(player.settled("bone.b1.phi") == 90);
  player.send(message(0x80, 1));
  CHECK(player.settled("bone.b1.phi") == 0);
}

TEST_CASE("Neither a scaling knob at its end nor a morph fader that picks up makes a value jump") {
  Player player(one_bone + to_x("cc = 1\ntakeover = 'scale'") +
                "[[scene]]\n[[scene]]\nset.navel.y = 1\n"
                "[[control]]\ncc = 2\naction = 'morph'\nscenes = [1, 2]\ntakeover = 'pickup'\n");
  player.sweep(1, 126, 127);
  CHECK(player.settled("navel.x") < 0.1);
  player.send(ControlCommand{CommandType::scene, 1});
  player.sweep(2, 127, 64);
  CHECK(player.settled("navel.y") == 0);
  for (const int position : {0, 64}) player.cc(2, position);
  CHECK(player.settled("navel.y") == 0.5);
}

TEST_CASE("No stream of bytes makes a value that is not finite") {
  std::string map =
      "[[control]]\nprogram = true\naction = 'store'\n[[control]]\ncc = 2\naction = "
      "'scene'\n[[control]]\ncc = 3\naction = 'tap'\n";
  for (const char* knob :
       {"cc = 1\nbits = 14", "nrpn = 0", "bend = true\ntakeover = 'scale'",
        "cc = 4\nencoder = 'twos'\nstep = 1e30", "note = 5\nmultiply = true\nrange = [-1e30, 1e30]",
        "cc = 6\nadd = true\ncurve = 0.1\ntakeover = 'scale'"}) {
    map += std::string(
               "[[control]]\nfeedback = true\ntarget = ['bone.*.*', 'camera.*', 'tempo.bpm', "
               "'morph.time']\n") +
           knob + '\n';
  }
  Player player(one_bone + map);
  std::mt19937 random(3);
  const auto byte = [&] {
    return static_cast<int>(random() % 2 == 0 ? random() % 8 : random() % 256);
  };
  for (int frame = 0; frame < 3000; ++frame) {
    for (int i = 0; i < 20; ++i)
      player.send(message(static_cast<int>(random() % 256), byte(), byte(), byte()));
    player.feedback();
    REQUIRE(std::ranges::all_of(player.animator.frame().values,
                                [](float value) { return std::isfinite(value); }));
    REQUIRE(std::isfinite(player.animator.frame().beat_position.beats));
  }
}

TEST_CASE("A control that cannot work is refused, with the remedy") {
  const auto [lines, said] = GENERATE(table<std::string, std::string>({
      {"cc = 1\nnote = 2\ntarget = 'navel.x'", "both cc and note"},
      {"cc = 40\nbits = 14\ntarget = 'navel.x'", "only cc 0 to 31 and nrpn"},
      {"cc = 1\nstep = 2\ntarget = 'navel.x'", "add encoder"},
      {"note = 1\nencoder = 'twos'\ntarget = 'navel.x'", "an encoder sends a cc"},
      {"cc = 1\ntarget = 'bone.#strip9.phi'", "count from #strip1 to #strip8"},
      {"note = 1\naction = 'scene'", "has no number"},
      {"note = 1\naction = 'blakout'", "did you mean \"blackout\""},
      {"cc = 1\naction = 'morph'\nscenes = [1]", "between two scenes"},
      {"input = 1\nspan = [0.5, 0.5]\ntarget = 'navel.x'", "two different ends"},
      {"target = 'navel.x'", "has no cc"},
  }));
  CHECK_THROWS_WITH(program_from(one_bone + "[[control]]\n" + lines), Contains(said));
}
