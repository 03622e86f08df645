#pragma once

#include <vector>

#include "load/formats/rig/param_reader.hpp"

namespace animac {

inline constexpr std::size_t max_asset_ref_bytes = 4096;

// Reads a file name or literal text, with its source location.
AssetRef read_asset_ref(const TomlValue& value);

// Reads a [[bone]]'s artwork references. Opens no file.
ArtworkSpec read_artwork_spec(const TomlValue& bone);

// Read the fields of each [[warp]] and [[modulator]] that are not parameters.
void read_warps(Rig& rig, const std::vector<TomlValue>& tables);
void read_modulators(Rig& rig, const std::vector<TomlValue>& tables, TargetReader& targets);

}  // namespace animac
