// Editing a rig's text, and posing in the picture.

#include <glm/geometric.hpp>
#include <random>
#include <sstream>

#include "app/edit/keyframe_request.hpp"
#include "app/edit/posing.hpp"
#include "app/edit/rig_document.hpp"
#include "app/files/load_program.hpp"
#include "app/live/player.hpp"
#include "load/formats/rig/rig_file.hpp"
#include "media/input_file.hpp"

namespace animac::test {
namespace {

using Catch::Contains;

std::string shipped_text(const std::string& name) {
  return read_file(ANIMAC_SOURCE_DIR "/rigs/" + name + ".toml");
}

std::size_t bone_named(const Rig& rig, const std::string& name) {
  const auto found = std::ranges::find(rig.bone_names(), name);
  REQUIRE(found != rig.bone_names().end());
  return found - rig.bone_names().begin();
}

void set_value(RigEditor& text, const std::string& path, float value) {
  text.set(std::array{ParamValue{text.rig().params().match(path).at(0), value}});
}

TEST_CASE("A change touches only its own characters") {
  RigEditor text(
      "# Mine\nnavel.x = 1 # here\n\n[[bone]]\n  name = 'é'   # odd\n  length = 0.5\n  profile = "
      "[\n    1, # root\n    2,\n  ]\n\n# The end\n",
      "rig");
  set_value(text, "bone.é.length", 0.25F);
  set_value(text, "bone.é.phi", 33.333F);
  set_value(text, "navel.y", -1);
  set_value(text, "beam.hide", 1);
  text.set_profile(0, std::array{0.5F, 1.0F});
  CHECK(text.text() ==
        "# Mine\nnavel.x = 1 # here\nnavel.y = -1\n\n[[bone]]\n  name = 'é'   # odd\n  length = "
        "0.25\n# root\n  profile = [0.5, 1]\nphi = 33.3\n\n# The end\n"
        "\n[beam]\nhide = \"back\"\n");
}

TEST_CASE(
    "Renaming or removing a bone carries through to all that names it, however it is written") {
  const std::string scenes = R"([[scene]]
set = { "bone.b.phi" = 1, bone.b.r = 0.1, "camera.yaw" = 5 }
[[scene]]
[scene.set]
bone.b.theta = 3
"bone.a.phi" = 2
)";
  const std::string written = GENERATE(as<std::string>{}, R"(
bone = [{name = "a", length = 1}, {name = "b", length = 1}, {name = "c", length = 1}]
oscillator = [{name = "one", target = "bone.b.phi"}, {target = ["bone.a.r", "bone.b.r"]}]
control = [{cc = 1, target = "oscillator.one.rate"}, {cc = 2, target = "bone.#selected.phi"}]
)",
                                       R"(
[[bone]]
name = "a"
length = 1
[[bone]] # the second
name = "b"
length = 1
[[bone]]
name = "c"
length = 1
[[oscillator]]
name = "one"
target = "bone.b.phi"
[[oscillator]]
target = [
  "bone.a.r",
  "bone.b.r",
]
[[control]]
cc = 1
target = "oscillator.one.rate"
[[control]]
cc = 2
target = "bone.#selected.phi"
)");
  RigEditor text(written + scenes, "rig");
  text.rename(1, "left \"wing\"");
  const Program renamed = program_from(text.text());
  CHECK(renamed.oscillators[0].targets == renamed.rig.params().match("bone.left*.phi"));
  CHECK(renamed.scenes[0].settings.size() == 3);

  text.remove(1);
  const Program program = program_from(text.text());
  CHECK(program.rig.bones()[1].parent == 0);
  REQUIRE(program.oscillators.size() == 1);
  CHECK(program.oscillators[0].targets.size() == 1);
  CHECK(program.controls.size() == 2);
  CHECK((program.scenes[0].settings.size() == 1 && program.scenes[1].settings.size() == 1));
}

TEST_CASE("A mirrored limb is the reflection of the first, joint by joint") {
  RigEditor text(shipped_text("dancer"), "dancer");
  for (const char* name : {"hand_r", "forearm_r", "arm_r"})
    text.remove(bone_named(text.rig(), name));
  set_value(text, "bone.forearm_l.twist", 35);
  set_value(text, "bone.hand_l.phi", 50);
  set_value(text, "bone.hand_l.z", 0.05F);
  set_value(text, "bone.hand_l.joint", GENERATE(0.0F, 1.0F));
  text.mirror(bone_named(text.rig(), "arm_l"));

  const std::vector<PosedBone> posed = pose(text.rig(), text.rig().rest());
  for (const std::string name : {"arm_", "forearm_", "hand_"}) {
    const glm::dvec3 left = posed[bone_named(text.rig(), name + 'l')].end.position;
    const glm::dvec3 right = posed[bone_named(text.rig(), name + 'r')].end.position;
    CHECK(glm::distance(left * glm::dvec3(-1, 1, 1), right) < 2e-3);
  }
}

TEST_CASE("A mirrored limb keeps its artwork, and bends and wrings the other way") {
  RigEditor text(R"(bone = [
  {name = "trunk", length = 0.4},
  {name = "arm_l", length = 0.4, x = 0.1, theta = 20, twist = 15, bend_theta = 50, bend_phi = 70, wave = "ramp", wring = 40, wide = 2, paint = "a \"b\".png"},
  {name = "sign_l", length = 0.2, joint = "relative", phi = 60, bend_phi = 30, bend_theta = -20, phase = 50, raster = "c.png", crop = [0, 0.25, 1, 1], along = "right"},
  {name = "tip_l", length = 0.2, joint = "relative", phi = 40}])",
                 "rig");
  set_value(text, "bone.arm_l.phi", GENERATE(0.0F, 75.0F, -130.0F));
  set_value(text, "bone.arm_l.joint", GENERATE(0.0F, 1.0F));
  text.mirror(1);

  const Rig& rig = text.rig();
  const std::vector<PosedBone> posed = pose(rig, rig.rest());
  for (const std::size_t left : {1, 2, 3}) {
    CHECK(glm::distance(posed[left].end.position * glm::dvec3(-1, 1, 1),
                        posed[left + 3].end.position) < 2e-3);
    CHECK(rig.bones()[left].artwork_spec == rig.bones()[left + 3].artwork_spec);
  }
  CHECK(rig.bones()[4].artwork_spec.paint.text == "a \"b\".png");
  CHECK(rig.rest()[param_id("bone.*.wring", 4)] == -40);
  CHECK(rig.rest()[param_id("bone.*.wide", 4)] == 2);
}

TEST_CASE("Warps and modulators follow a bone that is renamed, and go with one that is removed") {
  RigEditor text(
      R"(bone = [{name = "a", length = 1}, {name = "b", length = 1}]
warp = [{bone = "a"}, {bone = "b", x = 0.25}]
modulator = [{name = "voice", target = "bone.a.r"}, {name = "all", target = ["bone.a.phi", "bone.b.phi"]}]
control = [{cc = 1, target = "warp.warp1.x"}, {cc = 2, target = "warp.warp2.x"}, {cc = 3, target = "modulator.voice.depth"}]
)",
      "rig");
  text.rename(0, "head");
  CHECK(text.rig().warped_bones() == std::vector<std::size_t>{0, 1});
  CHECK(text.rig().modulators()[0].targets == std::vector{param_id("bone.*.r", 0)});

  text.remove(0);
  const Program program = program_from(text.text());
  REQUIRE(program.rig.modulators().size() == 1);
  CHECK(program.rig.modulators()[0].targets == std::vector{param_id("bone.*.phi", 0)});
  REQUIRE(program.controls.size() == 1);
  CHECK(program.controls[0].knob.number == 2);
  CHECK(program.rig.rest()[program.controls[0].target] == 0.25F);
}

TEST_CASE("Any run of edits leaves a valid rig with every comment") {
  const std::string before = shipped_text(GENERATE("dancer", "walker", "original", "vase"));
  RigEditor text(before, "rig");
  std::mt19937 random(7);
  for (int step = 0; step < 40; ++step) {
    const std::size_t count = text.rig().bones().size();
    const std::size_t bone = random() % count;
    const auto other = static_cast<int>(random() % count);
    const auto kind = random() % 6;
    if (kind == 0) text.add_bone(other);
    if (kind == 1 && count < 30) text.mirror(bone);
    if (kind >= 2 && kind <= 3 && count > 1) text.remove(bone);
    if (kind == 4 && !text.rig().is_in_limb(other, bone)) text.set_parent(bone, other);
    if (kind == 5)
      text.set(
          std::array{ParamValue{static_cast<ParamId>(random() % text.rig().params().size()), 1}});
    REQUIRE((kind != 0 || text.rig().bones().back().parent == other));
  }
  CHECK(program_from(text.text()).rig.rest() == text.rig().rest());
  std::istringstream lines(before);
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t mark = line.find("# "); mark != std::string::npos)
      CHECK_THAT(text.text(), Contains(line.substr(mark)));
  }
}

TEST_CASE(
    "The workbench undoes a gesture whole, refuses what is unsound, and keeps what is unsaved") {
  const TempDir folder;
  setenv("XDG_CONFIG_HOME", (folder / "settings").c_str(), 1);
  const std::string path =
      folder.write("mine.toml", "\xef\xbb\xbf# Mine\r\n[[bone]]\r\nname = 'a'\r\nlength = 1\r\n");
  const std::string text = read_toml(path).text();
  {
    RigDocument doc(path, text);
    for (const float phi : {10.0F, 20.0F})
      doc.edit([&](RigEditor& rig) { set_value(rig, "bone.a.phi", phi); }, 1);
    doc.edit([](RigEditor& rig) { rig.add_bone(0); }, 2);
    CHECK_THROWS_WITH(doc.edit([](RigEditor& rig) { rig.set_parent(0, 1); }),
                      Contains("its own limb"));
    CHECK_THROWS_WITH(doc.edit([](RigEditor& rig) { rig.rename(0, "navel"); }),
                      Contains("may not"));
    doc.undo();
    doc.undo();
    CHECK_FALSE(doc.is_changed());
    doc.redo();
    doc.autosave();
  }
  RigDocument doc(path, text);
  REQUIRE(doc.has_autosave());
  doc.restore_autosave();
  doc.check_file_unchanged();
  doc.save_as(path);
  CHECK(read_file(path) ==
        "\xef\xbb\xbf# Mine\r\n[[bone]]\r\nname = 'a'\r\nlength = 1\r\nphi = 20\r\n");
  CHECK_FALSE(RigDocument(path, doc.text()).has_autosave());

  folder.write("mine.toml", one_bone);
  CHECK_THROWS_WITH(doc.check_file_unchanged(), Contains("another program"));
  doc.start_new();
  CHECK_FALSE(doc.has_own_file());
}

TEST_CASE("A new creature has none of the last rig's scenes, knobs or warnings") {
  const TempDir folder;
  const std::string path = folder.write("mine.toml", one_bone);
  const std::string scene = "[[scene]]\nset = { 'bone.arm.phi' = 1, 'camera.yaw' = 9 }\n";
  const std::string knob = "control = [{ cc = 1, target = 'bone.arm.r' }]\n";
  folder.write("mine.scenes.toml", scene);
  folder.write("mine.learned.toml", knob);
  RigDocument doc(path, one_bone);
  doc.start_new();
  const LoadedProgram loaded = load_program({.rig = path,
                                             .maps = {folder.write("map.toml", knob)},
                                             .use_sidecars = true,
                                             .draft = doc.draft()});
  CHECK(loaded.warnings.empty());
  CHECK(loaded.program.scenes.empty());
  CHECK(loaded.scenes_file.empty());
}

TEST_CASE("A key press that has nothing to set says so") {
  RigEditor text(one_bone, "rig.toml");
  const KeyframeRequest press{std::make_shared<const Program>(program_from(one_bone))};
  CHECK_THROWS_WITH(press.write(text), Contains("no key was set"));
  text.set_key(0, std::array{ParamValue{param_id("camera.yaw"), 9}});
  KeyframeRequest{.program = press.program, .command = {.type = CommandType::key, .amount = 2}}
      .write(text);
  CHECK(text.key_times() == std::vector{0.0, 2.0});
}

TEST_CASE("No order of New, crash, restore, undo and save loses a rig") {
  const TempDir folder;
  setenv("XDG_CONFIG_HOME", (folder / "settings").c_str(), 1);
  const std::string path = folder.write("mine.toml", one_bone);
  {
    RigDocument doc(path, one_bone);
    doc.edit([](RigEditor& rig) { rig.add_bone(0); });
    doc.autosave();
    doc.start_new();
    doc.autosave();
  }
  const std::string edited = one_bone + "# by another hand\n";
  folder.write("mine.toml", edited);
  RigDocument doc(path, edited);
  CHECK_THROWS_WITH(doc.save_as(path), Contains("restore or discard"));
  doc.restore_autosave();
  doc.undo();
  CHECK(doc.rig().bones().size() == 2);
  CHECK_THROWS_WITH(doc.check_file_unchanged(), Contains("another program"));

  doc.redo();
  doc.save_as(folder / "egg.toml");
  CHECK_FALSE(doc.can_undo());
  CHECK(RigDocument(path, edited).has_autosave());
}

TEST_CASE("A clip's map and the ground follow a renamed bone, and a morph outlasts a removed one") {
  RigEditor text(R"(bone = [{name = "a", length = 1, art = "a.glb"}, {name = "b", length = 1},
        {name = "c", length = 1}, {name = "d", length = 1}]
clip = [{file = "walk.bvh", map = {b = "Hips", d = "Head"}}]
steer = [{network = "cmu", ground = {bone = ["b", "c"], lines = 1}}]
blend = [{bone = "a", morph = "oh"}]
)",
                 "rig");
  text.rename(1, "left leg");
  text.remove(3);
  CHECK_THAT(text.text(), Contains(R"("left leg" = "Hips")") && !Contains("Head"));
  CHECK_THAT(text.text(), Contains(R"(["left leg", "c"])"));
  CHECK_THAT(text.text(), Contains(R"({bone = "a", morph = "oh"})"));
}

TEST_CASE("A renamed bone keeps its oscillators, and a twin never hides behind its limb") {
  RigEditor text(one_bone + "[[oscillator]]\ntarget = 'bone.a*.phi'\n", "rig");
  text.rename(0, "back");
  CHECK(program_from(text.text()).oscillators[0].targets == std::vector{param_id("bone.*.phi", 0)});
  set_value(text, "bone.back.phi", 90);
  text.add_bone(0);
  text.mirror(1);
  const std::vector<PosedBone> posed = pose(text.rig(), text.rig().rest());
  CHECK(posed[1].end.position.z > 0.05);
  CHECK(posed[2].end.position.z == Approx(-posed[1].end.position.z).margin(1e-3));
}

TEST_CASE("An effect keeps its comments and targets when it moves, and takes them when it goes") {
  const std::string sway = "[[oscillator]]\ntarget = 'effect.effect1.radius'\n\n";
  RigEditor text("# Mine\n[[effect]]\nkind = 'swirl'\n\n" + sway +
                     "# Last\n[[effect]]  # soft\nkind = 'smooth'\n",
                 "rig");
  text.swap_effects(1, 0);
  const std::string smooth =
      "# Mine\n# Last\n[[effect]]  # soft\nkind = 'smooth'\nname = \"effect2\"\n";
  CHECK(text.text() == smooth + '\n' + sway + "[[effect]]\nkind = 'swirl'\nname = \"effect1\"\n");
  text.remove_effect(1);
  CHECK(text.text() == smooth);

  RigEditor listed("effect = [{name = 'echo', kind = 'dash'}]", "rig");
  listed.add_effect(EffectKind::echo);
  listed.swap_effects(0, 1);
  CHECK(listed.rig().params().names(spec::Family::effect) ==
        std::vector<std::string>{"echo2", "echo"});
  CHECK(listed.rig().effects().front().kind == EffectKind::echo);
}

TEST_CASE("A formula's texts come back as they were typed, and a mistake is placed in its own") {
  RigEditor text("[[effect]]\nkind = 'formula'\nz = 0.5\n", "rig");
  CHECK(text.formula(0)[3] == "0.5");
  const FormulaTexts good{"p = 1;\nq = 2", "x * p", "", "", "q / 4"};
  text.set_formula(0, good);
  CHECK(text.formula(0) == good);
  for (const auto& [key, wrong, character] : {std::tuple(0U, "p = 1;\nq = oops", 11U),
                                              {2U, "y\t* oops", 4U},
                                              {4U, "q +", 3U},
                                              {1U, "x \"\n[[bone]]", 2U}}) {
    FormulaTexts texts = good;
    texts[key] = wrong;
    try {
      RigEditor(text).set_formula(0, texts);
      FAIL(wrong);
    } catch (const FormulaError& error) {
      CHECK((error.key == key && error.character == character));
    }
  }
}

TEST_CASE("A dragged bone points at the pointer, from any view, and the nearest is picked") {
  Rig rig = program_from(shipped_text("dancer")).rig;
  rig.set_rest(param_id("camera.perspective"), 0);
  rig.set_rest(param_id("camera.yaw"), GENERATE(0, 35, 160));
  const std::size_t bone = bone_named(rig, GENERATE("arm_l", "forearm_r", "shin_l", "head"));
  Values values = rig.rest();
  const BoneOutline before(rig, values, bone);
  const glm::vec2 way = glm::normalize(glm::vec2(0.3F, -1));
  BoneDrag drag(rig, values, bone, before.end());
  for (const auto [id, change] : drag.changes(before.start() + way, false)) values[id] += change;

  const BoneOutline after(rig, values, bone);
  CHECK(glm::distance(after.end(),
                      before.start() + way * glm::distance(before.start(), before.end())) < 1e-4);

  const Rig pair = program_from(
                       "bone = [{name = 'a', length = 1, r = 0.1, z = 0.5}, {name = 'b', from = "
                       "'navel', length = 1, r = 0.2}]")
                       .rig;
  CHECK(bone_at(pair, pair.rest(), {0, 0.5F}, 0) == 0);
  CHECK(bone_at(pair, pair.rest(), {0.15F, 0.5F}, 0.1F) == 1);
  CHECK_FALSE(bone_at(pair, pair.rest(), {0.5F, 0.5F}, 0.1F));
}

}  // namespace
}  // namespace animac::test
