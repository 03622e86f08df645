#pragma once

#include <array>
#include <cstdint>
#include <glm/mat4x3.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <vector>

namespace animac {

struct SolidMesh;

// Lines attached to a bone, at several levels of detail. X is right, Y up and Z toward the eye. The
// whole is centred on the origin, and its greatest extent is 1.
struct LineArt {
  static constexpr std::size_t max_binds = 256;

  // A bone that moves some of the points.
  struct Bind {
    std::size_t bone;
    glm::mat4x3 to_bone;  // from the art's units to the bone's axes, in the bind pose
    float length;         // in the bind pose
    float r = 0;          // at which its skin is as thick as modelled; 0 if `r` has no effect
  };

  // How much each bind moves one point. The weights add up to 1.
  struct SkinWeights {
    std::array<std::uint8_t, 4> binds{};
    std::array<float, 4> weights{};
  };

  // Paths, in the order and direction that the beam draws them.
  struct Level {
    std::vector<glm::vec3> points;
    std::vector<std::uint32_t> ends;  // of each path in `points`. A path has two points or more.
    float length = 0;                 // of all the paths
    std::vector<std::vector<glm::vec3>> shifts;  // of each point, for each of `blends`
    std::vector<SkinWeights> skin_weights;       // for each point, if there are binds
    float error = 0;                             // how far it may lie from a mesh's faces

    // How many samples draw it cleanly, if its greatest extent is `size` on the screen.
    float samples(float size) const noexcept {
      constexpr float stride = 0.022F;  // any faster, and the DAC's filter rounds the corners
      constexpr float per_jump = 6;
      constexpr float per_point = 0.6F;
      return length * size / stride + per_jump * static_cast<float>(ends.size()) +
             per_point * static_cast<float>(points.size());
    }
  };

  glm::vec3 extent{0};
  std::vector<Level> levels;        // full detail first, then simpler and simpler
  std::vector<std::size_t> blends;  // indices of the rig's blends that move its points
  std::vector<Bind> binds;
  std::shared_ptr<const SolidMesh> solid;  // its faces, if it has any

  bool deforms() const noexcept { return !blends.empty() || !binds.empty(); }

  // The finest level that fits in `samples`, or else the simplest.
  std::size_t level_for(float samples, float size) const noexcept {
    std::size_t level = 0;
    while (level + 1 < levels.size() && levels[level].samples(size) > samples) ++level;
    return level;
  }
};

}  // namespace animac
