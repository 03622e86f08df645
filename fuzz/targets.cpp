#include "targets.hpp"

#include <array>
#include <string_view>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"
#include "sandbox.hpp"

namespace animac::fuzz {

std::span<const Target> targets() {
  static constexpr auto all = std::to_array<Target>({
      {"text", fuzz_text},
      {"flags", fuzz_flags},
      {"rig", fuzz_rig},
      {"splice", fuzz_splice},
      {"append", fuzz_append},
      {"map", fuzz_map},
      {"scenes", fuzz_scenes},
      {"profile", fuzz_profile},
      {"setup", fuzz_setup},
      {"show", fuzz_show},
      {"adl", fuzz_adl},
      {"pov", fuzz_pov},
      {"midi", fuzz_midi, false},
      {"serial", fuzz_serial, false},
      {"osc", fuzz_osc, false},
      {"vmc", fuzz_vmc, false},
      {"pattern", fuzz_pattern},
      {"tape", fuzz_tape, false},
      {"label", fuzz_label},
      {"directory", fuzz_directory, false},
      {"csv", fuzz_csv},
      {"smf", fuzz_smf, false},
      {"wav", fuzz_wav, false},
      {"bvh", fuzz_bvh},
      {"c3d", fuzz_c3d, false},
      {"network", fuzz_network, false},
      {"training", fuzz_training},
      {"svg", fuzz_svg},
      {"obj", fuzz_obj},
      {"weights", fuzz_weights},
      {"picture", fuzz_picture, false},
      {"font", fuzz_font},
      {"gpla", fuzz_gpla, false},
      {"blender", fuzz_blender},
      {"gltf", fuzz_gltf},
  });
  return all;
}

bool run(const Target& target, std::string_view bytes) {
  sandbox();
  try {
    target.read(bytes);
    return true;
  } catch (const Error& error) {
    std::string_view message = error.what();
    require(!message.empty(), "a refusal has no words");
    while (!message.empty()) {
      const std::string_view line = take_until(message, "\n");
      require(printable(line) == line, "a refusal could drive the terminal");
    }
    return false;
  }
}

}  // namespace animac::fuzz
