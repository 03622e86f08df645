#pragma once

#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace animac {

struct NodeAnimation;

// Recorded motion, in its file's own units and axes: rows of frames, or a model's keys.
struct Capture {
  enum class Channel : std::uint8_t { x, y, z, about_x, about_y, about_z };

  struct Joint {
    std::string name;
    int parent = -1;  // an earlier joint
    glm::dvec3 offset{0};
    std::size_t first = 0;  // its first column
    std::vector<Channel> channels;
    std::optional<std::string> part;  // what a `Body` knows it by, if not its name
  };

  struct Placed {
    glm::dvec3 place;
    glm::dquat turn;
    glm::mat3 stretch{1};  // its scale, which applies before `turn`
  };

  std::vector<Joint> joints;  // depth first
  std::size_t columns = 0;
  std::size_t frames = 0;  // one at least
  double frame_s = 0;
  std::vector<float> numbers;                 // frame by frame
  std::shared_ptr<const NodeAnimation> keys;  // in place of those

  // Every joint in world space, at a possibly fractional frame. Clamps to the first and last
  // frames.
  void sample(double frame, std::span<Placed> placed) const noexcept;
};

}  // namespace animac
