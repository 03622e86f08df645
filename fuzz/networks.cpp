// A trained network's file, and the clips that one is trained on.

#include <cmath>

#include "core/base/text.hpp"
#include "core/engine/animator.hpp"
#include "load/formats/network_file.hpp"
#include "load/resources/memory_resources.hpp"
#include "load/training/training_set.hpp"
#include "sandbox.hpp"
#include "targets.hpp"

namespace animac::fuzz {
namespace {

constexpr std::string_view steered_rig = R"(
bone = [
  { name = "torso", length = 0.4 },
  { name = "thigh_l", from = "navel", length = 0.4, x = 0.1, phi = 180 },
  { name = "shin_l", length = 0.4, joint = "relative" },
  { name = "foot_l", length = 0.1, joint = "relative", theta = 90, phi = 90 },
  { name = "thigh_r", from = "navel", length = 0.4, x = -0.1, phi = 180 },
  { name = "shin_r", length = 0.4, joint = "relative" },
]
steer = [{ network = "fuzzed.pfnn", speed = 2, heading = 100, ground = { height = 0.5 } }]
)";

}  // namespace

// The checksum is put right first, or no change would get past it.
void fuzz_network(std::string_view bytes) {
  std::string file(bytes.substr(0, bytes.size() - std::min<std::size_t>(bytes.size(), 4)));
  const std::uint32_t sum = hash_of(file);
  for (unsigned i = 0; i < 4; ++i) file += static_cast<char>(sum >> (8 * i) & 0xFFU);
  parse_network(file, "fuzzed.pfnn");

  sandbox().write("fuzzed.pfnn", file);
  const Program program = load_program_text(steered_rig);
  Animator animator(program);
  for (int frame = 0; frame < 24; ++frame) {
    animator.advance();
    for (const PosedBone& bone : pose(program.rig, animator.frame().values))
      require(std::isfinite(glm::length(bone.end.position)), "a network's pose is not finite");
  }
}

void fuzz_training(std::string_view bytes) {
  const auto quietly = [](double) {};
  MemoryResources resources({{"/clips/a.bvh", std::string(bytes)}});
  const auto set = locomotion::read_training_set(resources, "/clips", 0, quietly);
  const std::string file = network_bytes(locomotion::learn(set.learned, 8, 1, quietly));
  try {
    parse_network(file, "trained.pfnn");
  } catch (const Error&) {
    require(false, "training made a network that cannot be read");
  }
}

}  // namespace animac::fuzz
