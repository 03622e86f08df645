#pragma once

#include <span>
#include <string_view>

namespace animac::fuzz {

// Reads any bytes as one kind of input, and uses the result. It may reject them by throwing Error.
// Any other exception, like a crash, is a finding.
using Reader = void(std::string_view bytes);

struct Target {
  std::string_view name;
  Reader* read;
  bool is_text = true;
};

std::span<const Target> targets();

// Returns whether the target accepted the bytes.
bool run(const Target& target, std::string_view bytes);

// texts.cpp
Reader fuzz_text, fuzz_flags, fuzz_rig, fuzz_splice, fuzz_append, fuzz_map, fuzz_scenes,
    fuzz_profile, fuzz_setup, fuzz_show, fuzz_adl, fuzz_pov;
// messages.cpp
Reader fuzz_midi, fuzz_serial, fuzz_osc, fuzz_pattern;
// bodies.cpp
Reader fuzz_vmc;
// networks.cpp
Reader fuzz_network, fuzz_training;
// tapes.cpp
Reader fuzz_tape, fuzz_label, fuzz_directory, fuzz_csv, fuzz_smf, fuzz_wav;
// imports.cpp
Reader fuzz_gltf, fuzz_c3d;
Reader fuzz_bvh, fuzz_svg, fuzz_obj, fuzz_weights, fuzz_picture, fuzz_font;
Reader fuzz_gpla, fuzz_blender;

}  // namespace animac::fuzz
