#pragma once

#include <glm/mat4x4.hpp>
#include <string>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "core/motion/clips/node_animation.hpp"

namespace animac {

// What a model's file holds, whatever its format.
struct ModelScene {
  struct Node {
    std::string name;
    std::string part;  // what the file says it is in a human body, like "leftHand"
    int parent = -1;   // an earlier node; only the first has none
    NodeTransform transform;
    std::vector<std::uint32_t> meshes;
  };

  struct Influence {
    std::uint32_t point;
    float weight;
  };

  // A node that moves some of a mesh's points.
  struct Joint {
    std::uint32_t node = 0;
    glm::mat4 inverse_bind{1};  // from the mesh's axes to the node's, in the bind pose
    std::vector<Influence> influences;
  };

  struct Shift {
    std::uint32_t point;
    glm::vec3 by;
  };

  struct Morph {
    std::string name;
    float weight = 0;
    std::vector<Shift> shifts;
  };

  struct Mesh {
    std::vector<glm::vec3> points;  // these alone may be infinite or NaN
    std::vector<std::array<std::uint32_t, 3>> triangles;
    std::vector<std::array<std::uint32_t, 2>> wires;
    std::vector<Joint> joints;
    std::vector<Morph> morphs;
  };

  enum class Property : std::uint8_t { place, turn, scale, morph };

  struct Channel {
    std::uint32_t node = 0;
    Property property = Property::place;
    std::uint32_t morph = 0;  // of each of the node's meshes
    KeyCurve curve;
  };

  struct Animation {
    std::string name;
    double length_s = 0;
    std::vector<Channel> channels;
  };

  std::vector<Node> nodes;  // depth first; the first turns the file's axes to ours
  std::vector<Mesh> meshes;
  std::vector<Animation> animations;
  std::vector<std::string> files;  // the others that it was read from
  std::string error;               // in place of all else
};

inline Error damaged_model(const std::string& file, const std::string& why) {
  return {SourceLocation{file}, "this model is damaged or cut short (" + why + ")",
          "export or copy it again"};
}

}  // namespace animac
