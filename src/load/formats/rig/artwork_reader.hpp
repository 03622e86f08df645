#pragma once

#include <vector>

#include "load/formats/rig/param_reader.hpp"

namespace animac {

inline constexpr std::size_t max_asset_ref_bytes = 4096;

// A file's name, or some words.
AssetRef read_asset_ref(const TomlValue& value);

// What a [[bone]] wears and carries. No file is opened.
ArtworkSpec read_artwork_spec(const TomlValue& bone);

// What is not a value in each [[warp]] and each [[modulator]].
void read_warps(Rig& rig, const std::vector<TomlValue>& tables);
void read_modulators(Rig& rig, const std::vector<TomlValue>& tables, TargetReader& targets);

}  // namespace animac
