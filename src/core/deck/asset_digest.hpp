#pragma once

#include <cstdint>
#include <string>

namespace animac {

// Identifies a picture, mesh, font or video that a rig names. A tape stores this instead of the
// file.
struct AssetDigest {
  std::string path;        // as the rig writes it
  std::uint32_t hash = 0;  // of its contents

  bool operator==(const AssetDigest&) const = default;
};

}  // namespace animac
