// What a knob's menu and the list of mappings do, with no window.

#include <fmt/format.h>

#include <glm/geometric.hpp>

#include "app/edit/learned_map.hpp"
#include "app/edit/limb_range.hpp"
#include "app/edit/mover_edits.hpp"
#include "app/live/player.hpp"
#include "app/playback/controller_maps.hpp"

namespace animac::test {
namespace {

using Catch::Contains;

ParamId id_in(const Program& program, const std::string& path) {
  return program.rig.params().match(path).at(0);
}

PosedBone posed_in(const Program& program, const Values& values, const std::string& bone) {
  return pose(program.rig,
              values)[program.rig.params().member_of(id_in(program, "bone." + bone + ".phi"))];
}

// The least and the most that a value is, over that many frames.
Range extent_of(Player& player, const std::string& path, int frames) {
  Range extent{INFINITY, -INFINITY};
  for (int i = 0; i < frames; ++i) {
    const auto value = static_cast<float>(player.after(1, path));
    extent = {std::min(extent.min, value), std::max(extent.max, value)};
  }
  return extent;
}

TEST_CASE(
    "A new oscillator is a clean table, swings as far as its knob shows, and leaves no trace") {
  const std::string before = "# Mine\n" + one_bone + "\n[[oscillator]]\ntarget = 'navel.x'\n";
  const Program still = program_from(before);
  RigEditor text(before, "rig");
  CHECK(add_oscillator(text, still, "bone.arm.r") == "oscillator.arm_thickness");
  CHECK(text.text() == before +
                           "\n[[oscillator]]\nname = \"arm_thickness\"\ntarget = \"bone.arm.r\"\n"
                           "beats = 4\ndepth = 0.025\n");
  const ParamId r = id_in(still, "bone.arm.r");
  Player player(text.text());
  const Range moved = extent_of(player, "bone.arm.r", 96);
  const Range shown = Movers::of(player.program).swing_of(r, player.program.rig.rest());
  CHECK(moved.min == Approx(0.1 + shown.min));
  CHECK(moved.max == Approx(0.1 + shown.max));
  CHECK(std::ranges::find(player.animator.frame().unmodulated, r, &ParamValue::id)->value == 0.1F);

  set_follows_tempo(text, 1, false, 90);
  CHECK_THAT(text.text(), Contains("rate = 0.375") && !Contains("beats"));
  text.remove_member(spec::Family::oscillator, 1);
  CHECK(text.text() == before);

  // One that moves another must come first, and must not take that one's name from it.
  add_oscillator(text, still, "oscillator.oscillator1.depth");
  CHECK(text.contents().warnings.empty());
  Player nested(text.text());
  CHECK(nested.after(100, "oscillator.oscillator1.depth") > 0);
}

TEST_CASE("Whatever is added to any knob of a rig moves it at once, and can be taken off") {
  const std::string rig = one_bone + "[voice]\nnotes = 'mono'\n[[effect]]\nkind = 'ripple'\n";
  const Program still = program_from(rig);
  for (const std::string path :
       {"bone.arm.phi", "bone.arm.length", "bone.arm.brightness", "bone.arm.phase", "navel.y",
        "camera.zoom", "camera.yaw", "shade.light", "effect.effect1.strength"}) {
    CAPTURE(path);
    const Range travel = Movers::of(still).knob_spec(id_in(still, path)).travel;
    for (const bool by_notes : {false, true}) {
      RigEditor text(rig, "rig");
      by_notes ? add_follower(text, still, path, FollowerSource::envelope)
               : add_oscillator(text, still, path);
      Player player(text.text());
      const double rest = still.rig.rest()[id_in(still, path)];
      player.send(PlayNote{60, 1});
      const Range moved = extent_of(player, path, 100);
      CHECK(std::max(moved.max - rest, rest - moved.min) > 0.04 * (travel.max - travel.min));
      const Mover mover = Movers::of(text.contents()).acting_on(id_in(still, path)).at(0);
      text.remove_member(mover.family, mover.index);
      CHECK(text.text() == rig);
    }
  }
}

TEST_CASE("A follower can be given each sound or part of a note to follow") {
  RigEditor text(one_bone, "rig");
  add_follower(text, program_from(one_bone), "bone.arm.r", FollowerSource::level);
  for (std::size_t i = follower_source_words.size(); i-- > 0;) {
    set_follower_source(text, 0, static_cast<FollowerSource>(i));
    CHECK(source_of(text.contents().followers.at(0)) == static_cast<FollowerSource>(i));
  }
  CHECK_THAT(text.text(), !Contains("low =") && !Contains("high ="));
}

TEST_CASE("A spring, a reach and a clip each set a still figure moving, and go with their bone") {
  const TempDir folder;
  const std::string boxer = read_file(ANIMAC_SOURCE_DIR "/rigs/boxer.toml");
  RigDocument document(folder.write("boxer.toml", boxer), boxer);
  const std::filesystem::path pip = ANIMAC_SOURCE_DIR "/rigs/art/pip.glb";
  constexpr std::size_t arm = 2, forearm = 3;
  const auto travel_of_hand = [&](const std::function<void(RigEditor&)>& change) {
    document.edit(change);
    Player player(
        load_program({.rig = document.file().string(), .draft = document.draft()}).program);
    const auto hand = [&] {
      return posed_in(player.program, player.animator.frame().values, "hand_l").end.position;
    };
    double farthest = 0;
    for (const glm::dvec3 start = hand(); player.animator.frame().start_s < 1;
         player.animator.advance())
      farthest = std::max(farthest, distance(hand(), start));
    document.undo();
    return farthest;
  };
  CHECK(travel_of_hand([](RigEditor& text) { add_limb_spring(text, arm); }) > 0.03);
  CHECK(travel_of_hand([](RigEditor& text) { add_reach(text, arm); }) > 0.15);
  CHECK(travel_of_hand([&](RigEditor& text) { add_clip(text, document, pip, "dance"); }) > 0.15);
  CHECK(animations_in(pip) == std::vector<std::string>{"dance", "walk", "wave"});

  const std::string broken = folder.write("broken.bvh", "HIERARCHY");
  CHECK_THROWS_WITH(document.edit([&](RigEditor& text) { add_clip(text, document, broken, ""); }),
                    Contains("broken.bvh"));
  CHECK(document.text() == boxer);

  document.edit([](RigEditor& text) {
    add_limb_spring(text, arm);
    add_reach(text, arm);
    text.remove(forearm);
  });
  CHECK(document.editor().contents().motion.springs.at(0).swinging.size() == 2);
  CHECK_THAT(document.text(), !Contains("[[reach]]") && !Contains("[[oscillator]]"));
}

TEST_CASE("A limb's range stops short of the body, of a backward elbow and of its joint's limits") {
  // An arm out to the side, from a post as thick as the arm is far from it.
  const std::string post = "[[bone]]\nname = 'post'\nlength = 1\nr = 0.2\n";
  const std::string arm = "[[bone]]\nname = 'arm'\nx = 0.2\nphi = 120\nlength = 0.5\nr = 0.05\n";
  const auto range = [](const Program& program, const std::string& path) {
    return limb_range(program, id_in(program, path));
  };
  CHECK(range(program_from(post + arm), "bone.arm.phi").max == Approx(50).margin(5));
  CHECK(range(program_from(post + arm), "bone.arm.phi").min == -90);
  const std::string swinging = "[[oscillator]]\ntarget = 'bone.arm.phi'\nrate = 0.5\ndepth = 30\n";
  CHECK(range(program_from(post + arm + swinging), "bone.arm.phi").max == Approx(20).margin(5));
  CHECK(range(program_from(post + arm + "limits.phi = [100, 130]"), "bone.arm.phi").min == -20);
  CHECK(range(program_from(one_bone), "bone.arm.theta").max == 180);
  CHECK(range(load_program({"boxer"}).program, "bone.shin_r.phi").max == Approx(6.7).margin(2.5));

  // Pip's skin is a model's. However his arm is raised or lowered, the hand stays on its own side.
  const Program pip = load_program({.rig = "pip", .settings = {"clip.*.weight=0"}}).program;
  const Range room = range(pip, "bone.LeftForeArm.phi");
  CHECK(room.max - room.min > 70);
  for (const float end : {room.min, room.max}) {
    Values values = pip.rig.rest();
    values[id_in(pip, "bone.LeftForeArm.phi")] += end;
    CHECK(posed_in(pip, values, "LeftHand").end.position.x > 0.2);
  }
}

TEST_CASE("A learned key or stick leaves a limb alone while it is at rest") {
  const std::string boxer = read_file(ANIMAC_SOURCE_DIR "/rigs/boxer.toml");
  const Program program = program_from(boxer);
  const Control key{.knob = {60, any_channel, Source::note}, .knob_mode = KnobMode::hold};
  const Control wheel{.knob = {0, any_channel, Source::bend}};
  Player player(boxer, {fmt::format("[[control]]\nnote = 60\n{}[[control]]\nbend = true\n{}",
                                    target_text(program, "bone.arm_l.phi", key),
                                    target_text(program, "bone.arm_r.phi", wheel))});
  player.send(message(0x90, 60, 100));
  player.send(message(0xe0, 127, 127));
  CHECK(std::abs(player.settled("bone.arm_l.phi") - 109.196) > 30);
  CHECK(std::abs(player.now("bone.arm_r.phi") - 142.208) > 5);
  player.send(message(0x80, 60, 0));
  player.send(message(0xe0, 0, 64));
  CHECK(player.settled("bone.arm_l.phi") == Approx(109.196));
  CHECK(player.now("bone.arm_r.phi") == Approx(142.208));
}

// A rig with its learned controls, and a nanoKONTROL2 on port 2.
class MappedRig {
 public:
  explicit MappedRig(const std::string& text) : rig(folder.write("rig.toml", text)) { load(); }

  void load() {
    program = ControllerMaps().apply_maps(load_program({.rig = rig, .use_sidecars = true}).program,
                                          {"", "", "nanoKONTROL2"});
  }
  // The first that is in force.
  Mapping mapping(const std::string& knob, const std::string& target) const {
    for (const Mapping& each : mappings_of(program)) {
      if (each.state == Mapping::State::in_force && knob_name(each.control()) == knob &&
          each.control().target == id_in(program, target))
        return each;
    }
    throw std::runtime_error(knob + " does not play " + target);
  }
  void change(const Mapping& mapping, const ControlChange& how) {
    map.change(file, program, mapping, how);
    load();
  }
  // With the knob swept from the bottom to the top.
  double top_of(int cc, const std::string& path, int port = 0) const {
    Player player(program);
    player.sweep(cc, 0, 127, port);
    return player.settled(path);
  }

  TempDir folder;
  std::string rig;
  std::filesystem::path file = folder / "rig.learned.toml";
  Program program;
  LearnedMap map;
};

TEST_CASE("A mapping of any map is changed or unlearned in the learned file alone, and undone") {
  const std::string text = "default_map = true\n" + one_bone +
                           "[[control]]\ncc = 7\ntarget = 'camera.zoom'\n"
                           "[[control]]\ncc = 7\ntarget = 'navel.x'\nrange = [0, 0.5]\n";
  MappedRig show(text);
  show.change(show.mapping("CC 7", "camera.zoom"), {.range = Range{1, 1.5F}});
  CHECK(show.top_of(7, "camera.zoom") == 1.5);
  CHECK(show.top_of(7, "navel.x") == 0.5);  // the knob's other job
  show.change(show.mapping("CC 7", "navel.x"), {.curve = 2.0F, .reverses = true});
  CHECK(show.top_of(7, "navel.x") == 0);
  CHECK(show.mapping("CC 7", "navel.x").is_reversed());
  CHECK(show.mapping("CC 7", "navel.x").control().curve == 2);

  // The default map and the controller's own share CC 16, and each keeps to its ports.
  show.change(show.mapping("CC 16 ch 1", "bone.arm.theta"),
              {.range = Range{0, 20}, .takeover = Takeover::jump});
  CHECK(show.top_of(16, "bone.arm.theta") == Approx(20));
  CHECK(show.top_of(16, "bone.arm.theta", 2) == Approx(180));
  show.map.remove(show.file, show.program, show.mapping("CC 17 ch 1", "bone.arm.phi"));
  show.load();
  CHECK(show.top_of(17, "bone.arm.phi") == 30);
  CHECK(show.top_of(18, "bone.arm.r") > 0.15);

  const std::string edited = read_file(show.file.string());
  CHECK_THROWS_WITH(show.change(show.mapping("CC 18 ch 1", "bone.arm.r"), {.curve = 99.0F}),
                    Contains("curve"));
  CHECK(read_file(show.file.string()) == edited);
  while (show.map.can_undo()) show.map.undo();
  CHECK_FALSE(exists(show.file));
  while (show.map.can_redo()) show.map.redo();
  CHECK(read_file(show.file.string()) == edited);
  CHECK(read_file(show.rig) == text);
}

TEST_CASE(
    "Unlearning keeps the rest of the user's file, and never overwrites a change made elsewhere") {
  MappedRig show(one_bone);
  const std::string mine = "# Mine\r\n[[control]]  # zoom\r\ncc = 7\r\ntarget = 'camera.zoom'\r\n";
  show.folder.write("rig.learned.toml", mine);
  show.map.add(show.file, "cc = 7\ntarget = 'navel.x'\n");
  show.load();
  CHECK(mappings_of(show.program).at(1).state == Mapping::State::replaced);
  show.map.remove(show.file, show.program, show.mapping("CC 7", "navel.x"));
  CHECK(read_file(show.file.string()) == mine);

  show.load();
  const std::string theirs = "[[control]]\ncc = 1\ntarget = 'navel.y'\n" + mine;
  show.folder.write("rig.learned.toml", theirs);
  CHECK_THROWS_WITH(show.map.undo(), Contains("another program"));
  CHECK_THROWS_WITH(show.map.remove(show.file, show.program, show.mapping("CC 7", "camera.zoom")),
                    Contains("another program"));
  CHECK(read_file(show.file.string()) == theirs);
}

TEST_CASE(
    "The dancer steps on the beat at any tempo, and at her own as her rates alone would have it") {
  const Program dancer = load_program({"dancer"}).program;
  Program untimed = dancer;
  for (Oscillator& oscillator : untimed.oscillators) oscillator.bpm = 0;
  const Program quick = load_program({.rig = "dancer", .settings = {"tempo.bpm=144"}}).program;
  const Program host = program_from("use = [{ file = 'dancer' }]");
  for (const double time_s : {1.5, 30.0, 3000.0}) {
    const Values values = frame_at(dancer, time_s).values;
    CHECK(values == frame_at(untimed, time_s).values);
    const glm::dvec3 hand = posed_in(dancer, values, "hand_l").end.position;
    CHECK(distance(hand,
                   posed_in(quick, frame_at(quick, time_s / 1.5).values, "hand_l").end.position) <
          1e-5);
    CHECK(distance(hand,
                   posed_in(host, frame_at(host, time_s).values, "dancer.hand_l").end.position) <
          1e-5);
  }
}

TEST_CASE("The beat says what it keeps to, and that a clock has gone") {
  Player player(one_bone, {"[[control]]\nnote = 1\naction = 'clock'\n"});
  const auto source_after = [&](int frames) {
    player.after(frames, "tempo.bpm");
    return player.animator.frame().beat_position.source;
  };
  CHECK(source_after(1) == SyncSource::internal);
  player.send(message(0xf8));
  CHECK(source_after(1) == SyncSource::midi_clock);
  CHECK(source_after(48) == SyncSource::internal);
  player.tap(1);
  CHECK(source_after(1) == SyncSource::pulses);
  player.send(ControlCommand{CommandType::tap});
  CHECK(source_after(480) == SyncSource::tap);
  player.send(SetValue{param_id("tempo.bpm"), 100});
  CHECK(source_after(1) == SyncSource::internal);
}

}  // namespace
}  // namespace animac::test
