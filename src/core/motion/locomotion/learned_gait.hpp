#pragma once

#include "core/motion/clips/clip.hpp"
#include "core/motion/locomotion/gait_network.hpp"

namespace animac {

inline constexpr std::size_t max_ground_bones = 256;

// What a steer walks on, in the rig's units.
struct Ground {
  double height = 0, size = 4;
  std::uint32_t seed = 1;

  // Bones that draw it, as a grid on a disc round the figure.
  std::vector<std::size_t> bones;
  double radius = 1;
  std::size_t lines = 3;  // each way
};

// A network that moves a steer's figure, in place of written gaits.
struct LearnedGait {
  // A foot's or its toes' bone, and its axes when it lies flat and points along +Z.
  struct FlatBone {
    std::size_t bone;
    glm::dquat flat;
  };

  struct Leg {
    std::vector<std::size_t> bones;  // from the thigh to the ankle
    std::optional<FlatBone> foot, toes;
    glm::dvec3 foot_start{0};  // from the ankle, when it lies flat
  };

  Clip figure;  // whose file is the network's
  Ground ground;
  bool locks_feet = true;
  float arm_swing = 1;  // times the network's

  // The rest is there once the file has been read.
  std::shared_ptr<const locomotion::GaitNetwork> network;
  std::vector<std::size_t> roots;  // the bones that all of the figure hangs from
  std::array<Leg, 2> legs;
  double scale = 1;    // the rig's units in a metre
  glm::dvec3 home{0};  // the floor under its hips at rest, from the first root's joint
  locomotion::FootShape foot_shape;
  double half_hips_m = 0;
};

// A bare name, like "cmu", is not a file of the rig's own.
inline bool is_shipped_network(const AssetRef& name) {
  return name.text.find_first_of("./\\") == std::string::npos;
}

// Finds and measures the figure's legs, once `figure` has been fitted to the humanoid. Throws
// Error.
void measure_figure(const Rig& rig, LearnedGait& gait);

// Every parameter that it sets before controllers do.
std::vector<ParamId> posed_ids(const Rig& rig, const LearnedGait& gait);

}  // namespace animac
