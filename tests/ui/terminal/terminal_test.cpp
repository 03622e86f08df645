#include <bit>
#include <catch2/catch.hpp>
#include <set>

#include "app/edit/bone_outline.hpp"
#include "app/live/input/keyboard.hpp"
#include "core/engine/animator.hpp"
#include "ui/terminal/braille.hpp"

using namespace animac;

namespace {

BrailleCell cell_of(const std::vector<float>& dots) { return to_braille(dots, 2, 4).cells.at(0); }

Program two_bones() {
  Program program{.rig = Rig({{.name = "arm"}, {.name = "hand", .parent = 0}})};
  program.rig.set_rest(param_id("bone.*.length", 0), 0.4);
  program.rig.set_rest(param_id("bone.*.length", 1), 0.3);
  program.rig.set_rest(param_id("bone.*.phi", 1), 90);
  program.rig.set_rest(param_id("bone.*.r", 1), 0.05);
  program.controls = default_controls(program.rig);
  return program;
}

// The values once every glide is over.
const Values& settled(Animator& animator, const std::vector<Action>& actions) {
  for (const Action& action : actions) animator.receive(action, animator.frame().end_s);
  for (int frame = 0; frame < 100; ++frame) animator.advance();
  return animator.frame().values;
}

}  // namespace

TEST_CASE("Each dot is the braille dot that Unicode puts in its place") {
  const auto [place, glyph] = GENERATE(table<int, wchar_t>(
      {{0, L'⠁'}, {1, L'⠈'}, {2, L'⠂'}, {3, L'⠐'}, {4, L'⠄'}, {5, L'⠠'}, {6, L'⡀'}, {7, L'⢀'}}));
  std::vector<float> dots(8);
  dots[place] = 0.5F;
  CHECK(cell_of(dots).glyph() == glyph);
  CHECK(cell_of(dots).brightness == 0.5F);
}

TEST_CASE("A dim line stays whole and thin, and an area gains dots as it brightens") {
  CHECK(cell_of({0.3F, 0.1F, 0.3F, 0.1F, 0.3F, 0.1F, 0.3F, 0.1F}).glyph() == L'⡇');

  const auto dots_at = [](float level) {
    return std::popcount(cell_of(std::vector(8, level)).dots);
  };
  CHECK(dots_at(0.05F) == 0);
  CHECK(dots_at(0.3F) > 0);
  CHECK(dots_at(0.7F) > dots_at(0.3F));
  CHECK(dots_at(0.7F) < 8);
  CHECK(dots_at(1) == 8);
}

TEST_CASE("A picture that ends within a character is padded with darkness") {
  const BraillePicture picture = to_braille(std::vector<float>(15, 1), 3, 5);
  std::wstring glyphs;
  for (const BrailleCell& cell : picture.cells) glyphs += cell.glyph();
  CHECK(picture.columns == 2);
  CHECK(glyphs == L"⣿⡇⠉⠁");
}

TEST_CASE("No key adjusts two parameters") {
  std::multiset<int> keys;
  for (const ParamKeys& key_param : param_keys) keys.insert({key_param.less, key_param.more});
  for (const int key : keys) CHECK((key == 0 || keys.count(key) == 1));
}

TEST_CASE("Keys turn the selected bone alone, and a reset releases keys and knobs") {
  const Program program = two_bones();
  Animator animator(program);
  KeyControls key_controls(program.rig);
  const KeyParam phi{BoneParam("bone.*.phi"), 5};
  settled(animator, {MidiMessage{0xb0, 17, 127}});
  const Values& values = animator.frame().values;

  key_controls.step(-1);  // round the end
  settled(animator, key_controls.turn(phi, 2, values));
  CHECK(values[param_id("bone.*.phi", 0)] == Approx(135));
  CHECK(values[param_id("bone.*.phi", 1)] == Approx(100));

  settled(animator, key_controls.release_bone());
  CHECK(values[param_id("bone.*.phi", 0)] == Approx(135));
  CHECK(values[param_id("bone.*.phi", 1)] == Approx(90));

  for (const Hide next : {Hide::back, Hide::none, Hide::all, Hide::back}) {
    settled(animator, key_controls.turn({RigParam("beam.hide")}, 1, values));
    CHECK(as_choice<Hide>(values[param_id("beam.hide")]) == next);
  }
  CHECK(settled(animator, key_controls.release_all()) == program.rig.rest());
}

TEST_CASE("With no bones, a bone's keys do nothing") {
  const Program program;
  KeyControls key_controls(program.rig);
  key_controls.step(1);
  key_controls.choose(3);
  CHECK(key_controls.turn({BoneParam("bone.*.r")}, 1, program.rig.rest()).empty());
  CHECK(key_controls.release_bone().empty());
}

TEST_CASE("The highlighted bone is where the camera puts it") {
  Program program = two_bones();
  program.rig.set_rest(param_id("camera.zoom"), 2);
  // It runs from (0, 0.8) to (0.6, 0.8), and is 0.1 to each side.
  const BoneOutline hand(program.rig, program.rig.rest(), 1);
  CHECK(hand.covers({0.55F, 0.88F}, 0));
  CHECK_FALSE(hand.covers({0.3F, 0.65F}, 0));
  CHECK(hand.covers({0.3F, 0.65F}, 0.1F));
  CHECK_FALSE(hand.covers({0.65F, 0.8F}, 0));
}
