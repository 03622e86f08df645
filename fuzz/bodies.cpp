// Live bodies: VMC packets, and the flag that says where they come from.

#include <cmath>

#include "app/live/input/vmc_decoder.hpp"
#include "core/base/diagnostic.hpp"
#include "core/motion/live/live_body.hpp"
#include "load/formats/tracker_setup.hpp"
#include "sandbox.hpp"
#include "targets.hpp"

namespace animac::fuzz {
namespace {

constexpr std::string_view tracked_rig = R"(
bone = [
  { name = "torso", length = 0.4 },
  { name = "head", length = 0.2, joint = "relative" },
  { name = "arm_l", from = "torso", length = 0.3, x = 0.1, phi = 90 },
  { name = "arm_r", from = "torso", length = 0.3, x = -0.1, phi = -90 },
  { name = "thigh_l", from = "navel", length = 0.4, x = 0.1, phi = 180 },
  { name = "shin_l", length = 0.4, joint = "relative" },
  { name = "thigh_r", from = "navel", length = 0.4, x = -0.1, phi = 180 },
  { name = "shin_r", length = 0.4, joint = "relative" },
]
blend = [{ name = "oh", set = { "bone.head.length" = 0.3 } }]
)";

}  // namespace

// A flag and a new line. Then packets, each after two bytes of size and one of frames to play.
void fuzz_vmc(std::string_view bytes) {
  static const Program program = load_program_text(tracked_rig);
  const TrackerSetup setup = parse_tracker(take_until(bytes, "\n"), 0);
  require(parse_tracker(tracker_flag(setup, 1), 1).body == setup.body, "a flag was saved wrongly");
  const auto bodies = std::make_unique<LiveBodies>();
  bodies->front().configure(setup.body);
  Animator animator(program, {.bodies = bodies.get()});
  VmcDecoder decoder;
  for (int packets = 0; packets < 16 && !bytes.empty(); ++packets) {
    const std::size_t size = take_bytes(bytes, 2);
    const unsigned frames = take_bytes(bytes, 1) % 16;
    const std::string_view sent = bytes.substr(0, size);
    bytes.remove_prefix(sent.size());
    std::vector<char> packet(sent.begin(), sent.end());
    read_osc_packet(packet, [&](const OscMessage& message) { decoder.receive(message); });
    bodies->front().send(decoder.pose());
    for (unsigned frame = 0; frame < frames; ++frame) animator.advance();
    for (const PosedBone& bone : pose(program.rig, animator.frame().values))
      require(glm::length(bone.end.position) < 5, "a tracker threw the figure off the screen");
  }
}

}  // namespace animac::fuzz
