#include "app/edit/keyframe_request.hpp"
#include "app/edit/posing.hpp"
#include "core/motion/rig_player.hpp"
#include "load/formats/rig/rig_editor.hpp"

namespace animac::test {
namespace {

TEST_CASE("Turn a knob, press a key, move on: and the rig plays it back", "[keys]") {
  RigEditor text("# mine\nbone = [{ name = 'a', length = 1 }]\n", "rig");
  for (int press = 0; press < 3; ++press) {
    Queue<Notification> notifications(64);
    const auto program = std::make_shared<const Program>(RigPlayer(text.text()).loaded.program);
    Animator animator(*program, {.notifications = &notifications});
    animator.receive(
        ControlCommand{.type = CommandType::key_seek, .amount = 0.5F * static_cast<float>(press)},
        0);
    animator.seek(1);
    animator.receive(Nudge{press < 2 ? param_id("bone.*.phi", 0) : param_id("navel.y"), 20}, 1);
    animator.receive(ControlCommand{CommandType::key}, 1);

    KeyframeRequest pressed{program};
    for (Notification notification; notifications.pop({&notification, 1}) == 1;) {
      if (const auto* setting = std::get_if<ParamValue>(&notification.payload))
        pressed.settings.push_back(*setting);
      if (const auto* command = std::get_if<ControlCommand>(&notification.payload))
        pressed.command = *command;
    }
    pressed.write(text);
    for (const Action& action : pressed.follow_up_actions()) animator.receive(action, 1);
    animator.seek(1.1);
    CHECK(animator.frame().key_time == 0.5 * (press + 1));
  }

  CHECK(text.text().starts_with("# mine"));
  RigPlayer player(text.text());
  CHECK(player["bone.a.phi"] == 20);
  CHECK(player.play_to(0.5)["bone.a.phi"] == 40);
  CHECK(player["navel.y"] == 0);
  CHECK(player.play_to(1)["navel.y"] == 20);

  text.move_keys(1, 2);
  text.ease_keys(2, "linear");
  text.remove_keys(0);
  CHECK(text.key_times() == std::vector{0.5, 2.0});
  CHECK(RigPlayer(text.text()).play_to(1.25)["navel.y"] == Approx(10));
}

TEST_CASE("Dragging a hand takes its wrist where the pointer goes", "[reach]") {
  RigPlayer player("dancer", {"oscillator.*.depth=0", "camera.yaw=0", "camera.pitch=0",
                              "camera.zoom=1", "camera.perspective=0"});
  const Point before = player.end("forearm_l");
  const std::size_t hand =
      player.loaded.program.rig.params().member_of(player.id("bone.hand_l.phi"));
  const auto drag =
      LimbDrag::of(player.loaded.program, player.animator.frame().values, hand, {0, 0});
  for (const auto [id, change] :
       drag ? drag->changes({-0.15, -0.2}, false) : std::vector<ParamValue>())
    player.send(Nudge{id, change});
  CHECK(distance(player.play_to(2).end("forearm_l"), before + Point(-0.15, -0.2, 0)) < 1e-4);
}

}  // namespace
}  // namespace animac::test
