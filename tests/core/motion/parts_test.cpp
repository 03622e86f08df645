#include <fmt/format.h>

#include "core/motion/rig_player.hpp"
#include "load/formats/rig/rig_editor.hpp"

namespace animac::test {
namespace {

const std::string busy_arm = R"(
[[part]]
name = 'arm'
bone = [{ name = 'upper', x = 0.1, z = 0.05, theta = 20, phi = 70, twist = 15, length = 0.3, bend_theta = 30, wring = 25 },
        { name = 'fore', joint = 'relative', x = 0.02, theta = 40, phi = 30, length = 0.3, limits = { theta = [10, 60] } },
        { name = 'hand', theta = 100, phi = 50, length = 0.1 }, { name = 'finger', length = 0.1, phi = 20 }]
oscillator = [{ target = ['bone.upper.theta', 'bone.fore.theta', 'bone.upper.phi'], rate = 1, depth = 40 }]
key = [{ time = 0, set = { 'bone.fore.twist' = 0, 'bone.fore.x' = 0 } }, { time = 1, set = { 'bone.fore.twist' = 80, 'bone.fore.x' = 0.2 } }]
reach = [{ bone = 'hand', chain = 1, x = 0.7, y = 0.3, z = 0.2 }]
spring = [{ bone = 'finger' }]
)";

TEST_CASE("A mirrored part is the reflection of the plain one, in all that it does", "[parts]") {
  RigPlayer player(
      "use = [{ part = 'arm', name = 'l' }, { part = 'arm', name = 'r', mirror = true },"
      "{ part = 'arm', name = 'big', scale = 2, y = 1 }]" +
      busy_arm);
  for (; player.time_s() < 1; player.step()) {
    for (const std::string bone : {"upper", "fore", "hand", "finger"}) {
      const Point own = player.end("l." + bone);
      REQUIRE(distance(player.end("r." + bone), own * Point(-1, 1, 1)) < 1e-4);
      REQUIRE(distance(player.end("big." + bone), 2.0 * own + Point(0, 1, 0)) < 1e-4);
    }
  }
}

TEST_CASE("Figures from other files share the stage, and each moves as it does alone", "[parts]") {
  const MemoryFolder folder;
  folder.write("lib/limbs.toml", busy_arm);
  folder.write("lib/crab.toml", "use = [{ file = 'limbs.toml', part = 'arm' }]\n[navel]\ny = 0.5");
  RigPlayer stage(folder.write(
      "stage.toml",
      "use = [{ file = 'dancer', x = -0.5, scale = 0.5 }, { file = 'lib/crab.toml', count = 2 }]"));
  CHECK(distance(stage.play_to(1).end("dancer.hand_l"),
                 0.5 * RigPlayer("dancer").play_to(1).end("hand_l") - Point(0.5, 0, 0)) < 1e-5);
  CHECK(distance(stage.end("crab1.arm.hand"),
                 RigPlayer(folder / "lib/crab.toml").play_to(1).end("arm.hand")) < 0.2);
  CHECK(distance(stage.end("crab1.arm.fore"),
                 RigPlayer(folder / "lib/crab.toml").play_to(1).end("arm.fore")) < 1e-5);
  CHECK(distance(stage.end("crab2.arm.fore"), stage.end("crab1.arm.fore")) > 0.01);
}

TEST_CASE("Parts that are circular, clash or expand without limit are refused", "[parts]") {
  CHECK_THAT(load_error("[[part]]\nname = 'a'\nuse = [{ part = 'a' }]"),
             Contains("rig.toml:3:") && Contains("circle"));
  CHECK_THAT(load_error("use = [{ file = 'rig.toml' }]"), Contains("circle"));
  CHECK_THAT(load_error("use = [{ part = 'arm' }, { part = 'arm' }]" + busy_arm),
             Contains("already named \"arm\""));
  CHECK_THAT(load_error("use = [{ part = 'amr' }]" + busy_arm), Contains("did you mean \"arm\""));
  CHECK_THAT(load_error("[[part]]\nname = 'unused'\nbone = [{ name = 'a', lenght = 1 }]"),
             Contains("lenght"));
  std::string bomb = "[[part]]\nname = 'p0'\n";
  for (int i = 1; i < 7; ++i)
    bomb +=
        fmt::format("[[part]]\nname = 'p{}'\nuse = [{{ part = 'p{}', count = 500 }}]\n", i, i - 1);
  CHECK_THAT(load_error(bomb), Contains("too much"));
}

TEST_CASE("The panel's edits reach keys and solvers, and leave parts alone", "[parts]") {
  RigEditor text(
      "bone = [{ name = 'a', length = 1 }, { name = 'b', length = 1 }, { name = 'upper', length = "
      "1 }]\n"
      "reach = [{ bone = 'b' }]\nspring = [{ bone = ['a', 'b'] }]\nuse = [{ part = 'arm', from = "
      "'b' }]\n"
      "key = [{ time = 0, set = { 'bone.b.phi' = 9, 'bone.upper.phi' = 8, 'bone.arm.hand.x' = 7 } "
      "}]" +
          busy_arm,
      "rig");
  text.rename(1, "c");
  text.remove(2);
  const RigPlayer player(text.text(), {"reach.*.weight=0"});
  CHECK(player["bone.c.phi"] == 9);
  CHECK(player["bone.arm.hand.x"] == 7);
  CHECK_THAT(text.text(), Contains(busy_arm));
  CHECK_THROWS_WITH(text.set_profile(4, std::vector{1.0F}), Contains("comes from a part"));
}

}  // namespace
}  // namespace animac::test
