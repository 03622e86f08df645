#pragma once

#include <catch2/catch.hpp>

#include "app/files/load_program.hpp"
#include "app/live/player.hpp"
#include "core/engine/processor.hpp"
#include "tape/stream/tape_machine.hpp"

namespace animac::test {

// A rig whose every value is known at every time. The hand is the arm's child, and the leg is not.
inline const std::string limbs = R"(
[[bone]]
name = "arm"
length = 0.3
r = 0.05
phi = 30
[[bone]]
name = "hand"
length = 0.1
r = 0.03
[[bone]]
name = "leg"
from = "navel"
length = 0.4
r = 0.06
phi = 170
)";

// navel.x is a tenth of the time, for the first five seconds.
inline const std::string clock_ramp =
    "[[oscillator]]\ntarget = 'navel.x'\nshape = 'saw'\nrate = 0.1\ndepth = 0.5\n";

inline const std::string arm_swing =
    "[[oscillator]]\ntarget = 'bone.arm.phi'\nrate = 0.25\ndepth = 40\n";
inline double swung_phi(double time_s) { return 30 + 40 * std::sin(std::numbers::pi / 2 * time_s); }

// The output of a command that must succeed with no warning.
inline std::string run_ok(const std::vector<std::string>& arguments) {
  const ProcessResult outcome = run_animac(arguments);
  REQUIRE(outcome.err.empty());
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

// Every frame's value of one lane, or NaN where its reel has none.
inline std::vector<float> lane_of(const std::string& tape, const std::string& path) {
  TapeReader reader(find_reels(std::vector{tape}));
  std::vector<float> values;
  for (const TapeFrame& frame : reader.frames_within(-flicks_per_s, reader.end())) {
    const LaneList& lanes = reader.reels()[frame.reel].lanes;
    const ParamTable params(lanes.member_names());
    Values all(params.size());
    LaneMap(lanes, LaneList(params)).copy(frame.lanes, all, NAN);
    values.push_back(all[params.match(path).at(0)]);
  }
  return values;
}

// The tape machine as in `play`, with this thread acting as the audio and disk threads in turn. It
// has a.wav loaded: four seconds of the limbs with the arm swinging, on a rig that is still.
class DeckFixture {
 public:
  static constexpr int frame_samples = 1000;

  explicit DeckFixture(const std::function<void(TapeRequest&)>& set = {}, double start_s = 0,
                       const std::string& more_rig = "") {
    run_ok({"render", folder.write("swing.toml", limbs + clock_ramp + arm_swing), "--seconds", "4",
            "--record", a});
    TapeRequest request{
        .program = {.rig = folder.write("still.toml", more_rig + limbs), .tape = {a}},
        .record = b,
        .count_in = 0};
    if (set) set(request);
    const Program program = load_program(request.program).program;
    machine = std::make_unique<TapeMachine>(
        request, program,
        TapeMachine::Setup{.start_s = start_s, .playback_rate_hz = 48000, .live = true}, messages);
    engine = std::make_unique<Processor>(program, OutputSetup{48000, parse_routing("x,y,z,sound")},
                                         start_s, machine->add_ports({}));
    events = &engine->add_sender();
  }

  void send(const Action& action) {
    events->push({engine->now(), action, engine->instance()->generation()});
  }
  void send(CommandType type, float amount = 0) {
    send(ControlCommand{.type = type, .amount = amount});
  }
  // The default map's phi, of the arm unless told otherwise: 64 is the rig's own.
  void turn(int position, int bone = 1) { send(message(0xaf + bone, 17, position)); }

  const Frame& play(int frames = 1) {
    std::vector<float> block(std::size_t{4} * frame_samples);
    for (int i = 0; i < frames; ++i) {
      if (disk_works) {
        machine->record(*engine);
        machine->feed_deck();
      }
      engine->process(block);
      for (std::size_t sample = 3; sample < block.size(); sample += 4)
        sound.push_back(block[sample]);
    }
    return engine->instance()->latest_frame();
  }
  double value(const std::string& path, int frames = 1) {
    return play(frames).values[engine->instance()->program().rig.params().match(path).at(0)];
  }
  // The tape's time, as the picture shows it, in frames.
  double frame(int frames = 1) { return value("navel.x", frames) * 480; }

  std::vector<float> finish(const std::string& path) {
    REQUIRE(machine->finish(*engine).empty());
    return lane_of(b, path);
  }

  TempDir folder;
  const std::string a = folder / "a.wav";
  const std::string b = folder / "b.wav";
  MessageQueue messages;
  std::unique_ptr<TapeMachine> machine;
  std::unique_ptr<Processor> engine;
  EventQueue* events = nullptr;
  bool disk_works = true;
  std::vector<float> sound;
};

}  // namespace animac::test
