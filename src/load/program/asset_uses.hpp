#pragma once

#include <vector>

#include "core/rig/rig.hpp"

namespace animac {

enum class AssetRole { thickness, paint, raster, art, text, camera, blender };

// One reference from a bone to an asset.
struct AssetUse {
  const AssetRef* ref;
  AssetRole role;
  std::size_t bone;

  bool is_file() const noexcept { return role < AssetRole::text; }
};

// Sorted by name, so that uses of the same file are adjacent.
std::vector<AssetUse> asset_uses(const Rig& rig);

}  // namespace animac
