#pragma once

#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <span>
#include <string>
#include <vector>

namespace animac {

// Recorded motion, in its file's own units and axes.
struct Capture {
  enum class Channel : std::uint8_t { x, y, z, about_x, about_y, about_z };

  struct Joint {
    std::string name;
    int parent = -1;  // an earlier joint
    glm::dvec3 offset{0};
    std::size_t first = 0;  // its first column
    std::vector<Channel> channels;
  };

  struct Placed {
    glm::dvec3 place;
    glm::dquat turn;
  };

  std::vector<Joint> joints;  // depth first
  std::size_t columns = 0;
  std::size_t frames = 0;  // one at least
  double frame_s = 0;
  std::vector<float> numbers;  // frame by frame

  // Every joint in world space, at a possibly fractional frame. Clamps to the first and last
  // frames.
  void sample(double frame, std::span<Placed> placed) const noexcept;
};

}  // namespace animac
