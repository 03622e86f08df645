#include "app/files/load_program.hpp"
#include "app/tape_tools/lane_table.hpp"
#include "core/base/maths.hpp"
#include "media/wav_file.hpp"
#include "tape/deck_fixture.hpp"

namespace animac::test {
namespace {

const std::string thinned_bone = "[[bone]]\nname = 'a'\nlength = 0.5\nr = 0.1\n";

std::string swing_of(const std::string& targets, double depth, double rate_hz = 0.25) {
  return "[[oscillator]]\ntarget = [" + targets + "]\nrate = " + std::to_string(rate_hz) +
         "\ndepth = " + std::to_string(depth) + '\n';
}

// Every value of every frame, against the tape's.
void check_thinning(const std::string& rig,
                    const std::vector<std::string>& flags = {"--seconds=4"}) {
  const TempDir folder;
  const std::string take = folder / "take.wav";
  const std::string keyed = folder / "keyed.toml";
  std::vector<std::string> words{"render", folder.write("rig.toml", rig), "--rate=44100",
                                 "--record", take};
  words.insert(words.end(), flags.begin(), flags.end());
  run_ok(words);
  const ProcessResult outcome = run_animac({"tape", "thin", take, "-o", keyed});
  REQUIRE_THAT(outcome.err, Catch::Contains("wrote"));

  const Program program = load_program({.rig = keyed}).program;
  Animator animator(program, {});
  LaneTable tape(take, std::nullopt, {});
  std::string strays;
  tape.walk({}, [&](const LaneTable::Cursor& row) {
    animator.advance();
    for (const ParamId lane : tape.lanes()) {
      const ParamSpec& spec = tape.params().spec(lane);
      if (spec.group() == "keys") continue;
      const std::string path = tape.params().path(lane);
      const double played = animator.frame().values[program.rig.params().match(path).at(0)];
      const double error = played - row.lanes()[lane];
      const double share = std::abs(spec.wrap == Wrap::none ? error : centred_deg(error)) /
                           (spec.travel.max - spec.travel.min);
      if (share > 0.002501 || (!spec.words.empty() && (played == 0) != (row.lanes()[lane] == 0)))
        strays += path + " at " + std::to_string(to_seconds(row.frame_span().start)) + " s, ";
    }
  });
  INFO(strays.substr(0, 200));
  CHECK(strays.empty());
}

TEST_CASE("Thinning keeps the values of the beam, the clock and the tempo") {
  check_thinning(thinned_bone +
                     swing_of("'beam.brightness', 'beam.flyback', 'clock.interlace'", 0.9) +
                     swing_of("'clock.turns'", 60) + swing_of("'beam.hide'", 2, 1.3),
                 {"--seconds=4", "--set=clock.refresh=70", "--set=tempo.bpm=90"});
}

TEST_CASE("Thinning keeps the time of a take that starts late") {
  const TempDir folder;
  const std::string take = folder / "take.wav";
  run_ok({"render", folder.write("rig.toml", limbs + arm_swing), "--start=3", "--seconds=1",
          "--record", take});
  run_animac({"tape", "thin", take, "-o", folder / "keyed.toml"});
  const Program program = load_program({.rig = folder / "keyed.toml"}).program;
  Animator animator(program, {});
  animator.seek(3.5);
  CHECK(animator.frame().values[param_id("bone.*.phi", 0)] == Approx(swung_phi(3.5)).margin(2));
}

TEST_CASE("An export says that it leaves out moves as small as a processed tape's noise") {
  const TempDir folder;
  const std::string rig = folder.write(
      "rig.toml", thinned_bone + swing_of("'bone.a.phi'", 40) + swing_of("'navel.x'", 0.001));
  const std::string take = folder / "take.wav";
  run_ok({"render", rig, "--seconds=0.5", "--record", take});
  run_ok({"tape", "export", take, "-o", folder / "a.mid"});
  const auto tracks = resampled(open_audio_files(std::array{std::filesystem::path(take)}), 96000);
  std::vector<float> samples(tracks->frames() * tracks->channels());
  tracks->read(0, samples);
  WavWriter wav(folder / "edited.wav", {96000, tracks->channels()});
  wav.write(samples);
  wav.commit();
  CHECK_THAT(run_animac({"tape", "export", folder / "edited.wav", rig, "-o", folder / "b.mid"}).err,
             Catch::Contains("left out") && Catch::Contains("--lanes"));
}

TEST_CASE("Thinning keeps the angles of a bone that takes the shortest arc") {
  const std::string targets = GENERATE(as<std::string>(), "'bone.a.phi', 'bone.a.theta'",
                                       "'bone.a.phi'", "'bone.a.twist', 'bone.a.theta'");
  check_thinning(thinned_bone + "tween = 'arc'\n" + swing_of(targets, 170));
}

TEST_CASE("Thinning does not do a part's blends or keys twice") {
  check_thinning(R"(
[[part]]
name = 'limb'
bone = [{ name = 'a', length = 0.5, r = 0.1 }]
blend = [{ name = 'bend', set = { 'bone.a.phi' = 90 } }]
key = [{ time = 0, set = { 'bone.a.x' = 0 } }, { time = 1, set = { 'bone.a.x' = 1 } }]
[[use]]
part = 'limb'
name = 'left'
)" + swing_of("'blend.left.bend.weight'", 1),
                 {"--seconds=4", "--set=keys.weight=0"});
}

}  // namespace
}  // namespace animac::test
