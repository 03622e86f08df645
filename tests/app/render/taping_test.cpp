#include <sstream>

#include "app/edit/disk_rig_player.hpp"
#include "app/files/disk.hpp"
#include "app/render/offline_host.hpp"

namespace animac::test {
namespace {

// A swaying trunk with an arm and a tail.
const std::string swaying = R"(
bone = [{ name = 'trunk', length = 0.4 }, { name = 'upper', joint = 'relative', phi = 60, length = 0.3 },
        { name = 'fore', joint = 'relative', phi = 40, length = 0.3 },
        { name = 'tail', from = 'trunk', joint = 'relative', phi = -80, length = 0.4 }]
oscillator = [{ name = 'sway', target = 'bone.trunk.phi', rate = 1, depth = 25 }]
)";
const std::string solvers =
    "reach = [{ name = 'hand', bone = 'fore', x = 0.3, y = 0.5 }]\nspring = [{ name = 'tail', bone "
    "= 'tail' }]\n";

struct Session {
  std::string record(const std::string& name, std::vector<std::string> words) const {
    words.insert(words.begin(), "render");
    words.insert(words.end(), {"--seconds=2", "--record", folder / name});
    const ProcessResult outcome = run_animac(words);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return folder / name;
  }

  // Where a bone ends at 1.5 s.
  static Point end_of(const std::string& bone, std::vector<std::string> words) {
    words.insert(words.begin(), {"pose", "--time=1.5"});
    std::string table = run_animac(words).out;
    std::ranges::replace(table, ',', ' ');
    std::istringstream row(table.substr(table.find('\n' + bone + ' ') + bone.size() + 1));
    Point end;
    row >> end.x >> end.y >> end.z >> end.x >> end.y >> end.z;
    return end;
  }

  TempDir folder;
};

TEST_CASE("A tape reproduces the effect of keys and solvers, sample for sample", "[taping]") {
  const std::string rig = GENERATE("ball", "robot", "runner", "flock", "hiker");
  const Session session;
  const std::string tape = session.record("t.wav", {rig});
  const std::string live =
      run_animac({"render", rig, "--seconds=2", "--rate=48000", "-o", "-"}).out;
  CHECK(live.size() == std::size_t{96000} * 3 * 4);
  CHECK((run_animac({"render", "--tape", tape, "--rate=48000", "-o", "-"}).out == live));
}

TEST_CASE("A tape reproduces notes and effects, and so does an overdub of either", "[taping]") {
  const Session session;
  const auto played = [](std::vector<std::string> words) {
    words.insert(words.begin(), "render");
    words.insert(words.end(), {"--seconds=2", "--rate=48000", "--channels=x,y,audio_left", "-o-"});
    return run_animac(words).out;
  };
  const std::string rose = ANIMAC_SOURCE_DIR "/rigs/music/rose.toml";
  const std::string tune = "--midi-file=" ANIMAC_SOURCE_DIR "/rigs/music/rose.mid";
  const std::string bass = "--midi-file=" ANIMAC_SOURCE_DIR "/rigs/music/choir.mid";
  const std::string live = played({rose, tune, "--set=effect.echo.amount=1"});
  REQUIRE(live.size() == std::size_t{96000} * 3 * 4);
  const std::string tape = session.record("t.wav", {rose, tune, "--set=effect.echo.amount=1"});
  CHECK((played({"--tape", tape}) == live));

  for (std::vector<std::string> change :
       {std::vector<std::string>{"--arm=notes", bass}, {"--set=effect.rose.b=1"}}) {
    change.insert(change.end(), {"--tape", tape});
    const std::string heard = played(change);
    change.emplace_back("--overwrite");
    CHECK((heard.size() == live.size() && heard != live));
    CHECK((played({"--tape", session.record("dub.wav", change)}) == heard));
  }
}

TEST_CASE("Arming a reach or a spring solves it again over the taped motion", "[taping]") {
  const Session session;
  const std::string rig = session.folder.write("r.toml", swaying + solvers);
  const std::string tape = session.record("t.wav", {rig});
  // The tape has the sway, and the rig that is played over it does not.
  std::string changed = swaying +
                        "reach = [{ name = 'hand', bone = 'fore', x = -0.2, y = 0.7 }]\nspring = "
                        "[{ name = 'tail', bone = 'tail', rate = 1.2 }]\n";
  const Point tail = DiskRigPlayer(changed).play_to(1.5).end("tail");
  const std::string over = session.folder.write(
      "over.toml", changed.replace(changed.find("depth = 25"), 10, "depth = 0"));

  CHECK(distance(Session::end_of("fore", {over, "--tape", tape}), Point(0.3, 0.5, 0)) < 1e-4);
  CHECK(distance(Session::end_of("tail", {over, "--tape", tape}), tail) > 0.05);
  const std::string overdub = session.record(
      "dub.wav", {over, "--tape", tape, "--arm", "reach.hand", "--arm", "spring.tail"});
  CHECK(distance(Session::end_of("fore", {"--tape", overdub}), Point(-0.2, 0.7, 0)) < 1e-4);
  CHECK(distance(Session::end_of("tail", {"--tape", overdub}), tail) < 1e-4);
}

TEST_CASE("Solvers that a take lacked work on it at once", "[taping]") {
  const Session session;
  const std::string tape = session.record("t.wav", {session.folder.write("plain.toml", swaying)});
  const std::string rig = session.folder.write("r.toml", swaying + solvers);
  const std::string copy = session.record("copy.wav", {rig, "--tape", tape});
  for (const char* bone : {"fore", "tail"})
    CHECK(distance(Session::end_of(bone, {"--tape", copy}),
                   DiskRigPlayer(rig).play_to(1.5).end(bone)) < 1e-4);
}

TEST_CASE("A tape carries the files of its parts", "[taping]") {
  const TempDir folder;
  folder.write("limbs.toml",
               "[[part]]\nname = 'arm'\nbone = [{ name = 'upper', length = 0.3 }]\n"
               "oscillator = [{ target = 'bone.upper.phi', rate = 1, depth = 40 }]");
  const std::string rig = folder.write("r.toml", "use = [{ file = 'limbs.toml', part = 'arm' }]");
  REQUIRE(run_animac({"render", rig, "--seconds=1", "--record", folder / "t.wav"}).status == 0);
  const std::string live = run_animac({"pose", rig, "--time=0.7"}).out;
  std::filesystem::remove(folder / "limbs.toml");
  CHECK(run_animac({"pose", "--tape", folder / "t.wav", "--time=0.7"}).out == live);
  CHECK_THAT(load_error(rig, disk()), Contains("r.toml:1:17: there is no file \"limbs.toml\""));
}

TEST_CASE("A thinned tape plays as the tape does, and for as long", "[taping]") {
  const std::string name = GENERATE(as<std::string>(), "dancer", "runner", "ball", "inline");
  CAPTURE(name);
  const Session session;
  const std::string rig =
      name != "inline" ? name
                       : session.folder.write(
                             "r.toml", swaying + "key = [{ time = 0, set = { 'navel.x' = 1 } }]");
  const std::string keyed = session.folder / "keyed.toml";
  const ProcessResult outcome =
      run_animac({"tape", "thin", session.record("t.wav", {rig}), "-o", keyed, "--tolerance=0.05"});
  REQUIRE_THAT(outcome.err, Contains("wrote"));
  DiskRigPlayer own(rig), thin(keyed);
  double worst = 0;
  for (; own.time_s() < 1.97; own.step(), thin.step()) {
    for (std::size_t bone = 0; bone < own.posed.size(); ++bone)
      worst =
          std::max(worst, distance(own.posed[bone].end.position, thin.posed[bone].end.position));
  }
  CHECK(worst < 0.012);
  CHECK(run_animac({"render", keyed, "--rate=48000", "--channels=x", "-o", "-"}).out.size() ==
        std::size_t{95000} * 4);
}

}  // namespace
}  // namespace animac::test
