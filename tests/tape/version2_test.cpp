// Tapes of version 2: the rows that they hold only when in use, and the sidechain audio.

#include "app/files/load_program.hpp"
#include "media/wav_file.hpp"
#include "tape/deck_fixture.hpp"
#include "tape/stream/program_label.hpp"

namespace animac::test {
namespace {

using Catch::Contains;

const std::string shaded_limbs = limbs + R"(bend_phi = 40
[shade]
light = 0.6
[[warp]]
name = "lips"
bone = "arm"
[[warp]]
name = "eye"
bone = "arm"
move_x = 0.03
[[tone]]
red = 0.25
[[oscillator]]
target = ["warp.lips.stretch_y", "bone.hand.wide"]
rate = 1
depth = 0.5
)";

const std::string modulated_limbs = limbs + R"(
[[modulator]]
target = "bone.arm.r"
depth = 0.05
[[modulator]]
target = "navel.x"
input = 3
depth = 0.2
)";

int version_of(const std::string& tape) {
  return TapeReader(find_reels(std::vector{tape})).reels().back().reader.word().version;
}

std::string heading_of(const std::string& tape) {
  const std::string csv = run_ok({"tape", "export", tape, "-o", "-"});
  return csv.substr(0, csv.find('\n'));
}

double taped_param(std::vector<std::string> words, const std::string& path) {
  words.insert(words.begin(), {"params", "--time", "0.26"});
  const std::string csv = run_animac(words).out;
  REQUIRE_THAT(csv, Contains(path + ','));
  return std::stod(csv.substr(csv.find(path + ',') + path.size() + 1));
}

// An engine that is recorded as in `play`, and may have a card's three inputs.
struct LiveTake {
  explicit LiveTake(const std::string& text, bool has_inputs = false)
      : program(load_program({.rig = folder.write("rig.toml", text)}).program),
        machine({.record = tape}, program,
                {.live = true,
                 .inputs = 3,
                 .input_rate_hz = 44100,
                 .sound_inputs = has_inputs ? std::max(inputs_used(program), 2) : 0},
                messages),
        engine(program, {48000}, 0, machine.add_ports({.sound = has_inputs ? &device : nullptr})) {}

  void play(int frames) {
    for (int n = 0; n < frames; ++n) {
      for (int i = 0; i < 919; ++i, ++heard)  // slightly more than a frame's worth
        device.queue().push(std::array{std::sin(0.1F * heard) / 2, 0.0F, std::sin(0.03F * heard)});
      beam.resize(beam.size() + 3000);
      engine.process(std::span(beam).last(3000));
      machine.record(engine);
    }
  }

  bool plays_back_the_same() {
    REQUIRE(machine.finish(engine).empty());
    return run_ok({"render", "--tape", tape, "--rate", "48000", "-o", "-"}) ==
           std::string_view(reinterpret_cast<const char*>(beam.data()),
                            beam.size() * sizeof(float));
  }

  TempDir folder;
  const std::string tape = folder / "take.wav";
  Program program;
  MessageQueue messages;
  AudioFeed device{AudioFeed::Pace::device, 44100, 3};
  TapeMachine machine;
  Processor engine;
  float heard = 0;
  std::vector<float> beam;
};

TEST_CASE("A tape holds the later rows that are in use, and leaves the rest to the rig") {
  const TempDir folder;
  const std::string rig = folder.write("rig.toml", shaded_limbs);
  const std::string tape = folder / "a.wav";
  const std::string plain = folder / "plain.wav";
  const std::string beam = run_ok({"render", rig, "--seconds", "0.5", "--record", tape, "-o", "-"});
  CHECK((run_ok({"render", "--tape", tape, "-o", "-"}) == beam));
  CHECK(version_of(tape) == 2);
  CHECK(lane_of(tape, "warp.lips.stretch_y").at(12) == 1.5F);
  CHECK(std::ranges::count(heading_of(tape), ',') == 21 + 30 + 1 + 2 * 3 + 2 * 2 + 1);
  CHECK_THAT(run_animac({"tape", "export", tape, "-o", "-", "--lanes", "shade.fog"}).err,
             Contains("no lane for"));
  CHECK_THAT(run_ok({"tape", "export", tape, "-o", "-", "--lanes", "bone.#2.*"}),
             Contains("joint,bone.hand.wide,bone.hand.bend_phi\n"));

  // By name: the warps have changed places, and there is fog.
  const std::string other = folder.write(
      "other.toml",
      "shade.fog = 0.5\nwarp = [{name = 'eye', bone = 'arm'}, {name = 'lips', bone = 'arm'}]\n" +
          limbs);
  CHECK(taped_param({other, "--tape", tape}, "warp.lips.stretch_y") == 1.5);
  CHECK(taped_param({other, "--tape", tape}, "warp.eye.move_x") == Approx(0.03));
  CHECK(taped_param({other, "--tape", tape}, "shade.fog") == 0.5);
  CHECK(taped_param({other, "--tape", tape, "--arm", "hand"}, "bone.hand.wide") == 1);
  CHECK(taped_param({"--tape", tape, "--set", "shade.light=0.25"}, "shade.light") == 0.25);

  run_ok({"render", folder.write("plain.toml", limbs), "--seconds", "0.5", "--record", plain});
  CHECK(version_of(plain) == 1);
  CHECK(std::ranges::count(heading_of(plain), ',') == 21 + 30);
  CHECK(taped_param({rig, "--tape", plain}, "bone.hand.wide") == 1.5);
}

TEST_CASE("The later rows go out to each form of file, and come back") {
  const TempDir folder;
  const std::string rig = folder.write("rig.toml", shaded_limbs);
  const std::string still =
      folder.write("still.toml", "warp = [{name = 'lips', bone = 'arm'}]\n" + limbs);
  const std::string file = folder / GENERATE("lanes.csv", "lanes.mid", "lanes.wav");
  run_ok({"render", rig, "--seconds", "0.5", "--record", folder / "a.wav"});
  run_animac({"tape", "export", folder / "a.wav", "-o", file, "--lanes", "warp.lips.*", "--lanes",
              "*.wide"});
  run_ok({"tape", "import", file, still, "-o", folder / "b.wav"});
  for (const char* path : {"warp.lips.stretch_y", "bone.hand.wide"})
    CHECK_THAT(lane_of(folder / "b.wav", path),
               Catch::Matchers::Approx(lane_of(folder / "a.wav", path)).margin(3e-4));
}

TEST_CASE("A parameter that moves and has no lane starts a wider reel, and nothing is lost") {
  LiveTake take(limbs);
  take.play(10);
  take.engine.add_sender().push({take.engine.now(), SetValue{param_id("bone.*.bend_phi", 1), 50}});
  take.play(30);
  CHECK(take.plays_back_the_same());
  const std::vector<float> bend = lane_of(take.tape, "bone.hand.bend_phi");
  REQUIRE(bend.size() == 40);
  CHECK(std::isnan(bend[9]));
  CHECK(bend[10] > 0);
  CHECK(bend[39] == Approx(50));
  run_ok({"render", "--tape", take.tape, "--record", take.folder / "one.wav"});
  CHECK(find_reels(std::vector{take.folder / "one.wav"}).size() == 1);
}

TEST_CASE("An overdub widens for a parameter that is moved, and keeps its layers") {
  DeckFixture fixture([](TapeRequest& request) { request.program.arm = {"hand"}; });
  fixture.send(SetValue{param_id("bone.*.phi", 1), 70});
  fixture.play(48);
  CHECK(version_of(fixture.b) == 1);
  fixture.send(CommandType::rewind);
  fixture.play(24);
  fixture.send(SetValue{param_id("shade.fog"), 0.5F});
  CHECK(fixture.value("shade.fog", 48) == Approx(0.5));
  const bool undoes = GENERATE(false, true);
  if (undoes) fixture.send(CommandType::undo);
  fixture.play(2);

  const std::vector<float> fog = fixture.finish("shade.fog");
  REQUIRE(fog.size() == 192);
  CHECK(fog[23] == 0);
  CHECK((fog[24] > 0) == !undoes);
  CHECK(fog[60] == Approx(undoes ? 0 : 0.5));
  CHECK(fog[100] == 0);
  CHECK(lane_of(fixture.b, "bone.hand.phi")[40] == Approx(70));
  CHECK(lane_of(fixture.b, "bone.arm.phi") == lane_of(fixture.a, "bone.arm.phi"));
  CHECK(fixture.folder.names() ==
        std::vector<std::string>{"a.wav", "b.wav", "still.toml", "swing.toml"});
}

TEST_CASE("An overdub of an older tape gains what is armed, and what the rig moves") {
  const TempDir folder;
  const std::string a = folder / "a.wav";
  const std::string b = folder / "b.wav";
  run_ok(
      {"render", folder.write("plain.toml", limbs + arm_swing), "--seconds", "0.5", "--record", a});
  const std::string beam = run_ok({"render", folder.write("rig.toml", shaded_limbs), "--tape", a,
                                   "--record", b, "--arm", "shade.fog", "-o", "-"});
  CHECK((run_ok({"render", "--tape", b, "-o", "-"}) == beam));
  CHECK(lane_of(b, "shade.fog") == std::vector<float>(24, 0));
  CHECK(lane_of(b, "bone.hand.wide").at(12) == 1.5F);
  CHECK(lane_of(b, "bone.arm.phi") == lane_of(a, "bone.arm.phi"));
}

TEST_CASE("A sound file modulates the beam just as its tape does") {
  const TempDir folder;
  const auto [rate_hz, start] =
      GENERATE(table<int, std::string>({{48000, "0"}, {44100, "3.8765"}, {96000, "0.5"}}));
  WavWriter wav(folder / "s.wav", {rate_hz, 3});
  std::vector<float> sound(std::size_t{14} * rate_hz);
  for (std::size_t i = 0; i < sound.size(); ++i) sound[i] = i % 601 < 300 ? 1.0F : -0.5F;
  wav.write(std::span(sound).first(sound.size() / 3 * 3));
  wav.commit();
  const std::string rig = folder.write("rig.toml", "clock.refresh = 47.3\n" + modulated_limbs);
  const std::string tape = folder / "a.wav";
  const auto beam = [](std::vector<std::string> words) {
    words.insert(words.begin(), {"render", "--rate", "44100", "-o", "-"});
    return run_ok(words);
  };
  const std::string heard = beam(
      {rig, "--sound", folder / "s.wav", "--start", start, "--seconds", "0.4", "--record", tape});
  CHECK((beam({"--tape", tape, "--seconds", "0.4"}) == heard));
  CHECK((beam({rig, "--start", start, "--seconds", "0.4"}) != heard));
  if (rate_hz != 96000) return;
  const std::string whole = beam({rig, "--sound", folder / "s.wav", "--seconds", "0.9"});
  CHECK(whole.ends_with(heard.substr(heard.size() / 4)));
}

TEST_CASE("A live take gives back the beam that the card's inputs moved, through a reload") {
  const bool starts_unmodulated = GENERATE(false, true);
  LiveTake take(starts_unmodulated ? limbs : modulated_limbs, true);
  take.play(12);
  take.engine.offer(load_program({.rig = take.folder.write("rig.toml", modulated_limbs)}).program,
                    ProgramChangeKind::edit);
  take.play(12);
  CHECK(take.plays_back_the_same());

  TapeReader reader(find_reels(std::vector{take.tape}));
  REQUIRE(reader.sound_tracks() == 3);
  std::vector<float> last(3000);
  reader.sound()->read(starts_unmodulated ? 23000 : 12000, last);
  CHECK(std::ranges::max(last) == Approx(1).margin(0.001));
}

TEST_CASE("A label finds the artwork's folder after both have been moved") {
  const TempDir folder;
  Program program = load_program({.rig = folder.write("old/rigs/rig.toml", limbs)}).program;
  program.folder = folder / "old/rigs";
  const auto record = [&](const std::string& name) {
    const LaneList lanes(program.rig.params().member_names());
    ReelWriter(folder / name, make_label(program), {lanes}, false).file()->close();
    return read_label(folder / name).value_or(TapeLabel{});
  };
  CHECK(record("old/bare.wav").folder.empty());
  program.asset_digests = {{"art/\"é\".png", 0xfedcba98}, {"b.obj", 0}};
  CHECK(record("old/take.wav").asset_digests == program.asset_digests);
  rename(folder.path() / "old", folder.path() / "new");
  CHECK(equivalent(folder.path() / "new/rigs",
                   read_label(folder / "new/take.wav").value_or(TapeLabel{}).folder));
}

TEST_CASE("A * for a field means the rows that it meant before there were more") {
  const ParamTable params({"arm"}, {});
  CHECK(params.match("bone.arm.*").size() == 10);
  CHECK(params.match("bone.arm.r*") == std::vector{param_id("bone.*.r", 0)});
  CHECK(params.match("bone.arm.bend_*").size() == 2);
  CHECK(params.match("shade.*").size() > 10);
}

}  // namespace
}  // namespace animac::test
