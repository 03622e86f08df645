#pragma once

#include <memory>
#include <set>

#include "core/rig/rig.hpp"

namespace animac {

inline constexpr std::size_t max_artworks = 256;  // files and texts in one rig
inline constexpr std::size_t max_artwork_bytes = std::size_t{512} << 20U;

// Roughly, in memory.
std::size_t bytes_in(const Texture& texture);
std::size_t bytes_in(const LineArt& art);

// Holds one rig's artwork to those limits.
class ArtworkBudget {
 public:
  // Returns whether the asset is new to this rig. Throws Error if it passes a limit.
  bool count(std::shared_ptr<const void> asset, std::size_t bytes);
  bool is_exceeded() const noexcept {
    return assets_.size() > max_artworks || bytes_ > max_artwork_bytes;
  }

 private:
  std::set<std::shared_ptr<const void>> assets_;
  std::size_t bytes_ = 0;
};

}  // namespace animac
