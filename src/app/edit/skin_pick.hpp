#pragma once

#include <glm/vec2.hpp>
#include <optional>

#include "core/rig/rig.hpp"

namespace animac {

struct SkinHit {
  std::size_t bone;  // that moves the skin most, there
  float depth;
};

// Whether the bone carries a mesh that other bones move.
bool wears_skin(const Rig& rig, std::size_t bone) noexcept;
// The bone that wears a skin which this one moves, if any.
std::optional<std::size_t> skin_moved_by(const Rig& rig, std::size_t bone) noexcept;

// The nearest face of any such mesh under a point of the screen.
std::optional<SkinHit> skin_at(const Rig& rig, const Values& values, glm::vec2 point);

}  // namespace animac
