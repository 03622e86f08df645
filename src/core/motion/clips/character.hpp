#pragma once

#include "core/motion/clips/clip.hpp"
#include "core/rig/pose.hpp"

namespace animac {

// How a rig's bones stand for the joints of a model that it wears.
//
// A bone is named after the joint at its end. So a joint's skin is moved by the bone that starts
// there, its carrier, which ends at one of its children or else at a tip. Its other children are
// bones of no length, offset from the carrier's end, and so the whole limb turns with it.
struct Character {
  static constexpr int none = -1;

  struct Joint {
    std::string name;
    int parent = none;             // the nearest joint above it that has a bone
    int bone = none;               // the bone that ends here
    int carrier = none;            // `bone` itself, if that has no length and there is no other
    int aim = none;                // the joint at the carrier's end
    glm::dquat basis{1, 0, 0, 0};  // from the carrier's axes to the joint's
    glm::dvec3 bind_place{0};
    glm::dquat bind_turn{1, 0, 0, 0};
    glm::mat3 stretch{1};  // at rest
  };

  struct Blend {
    std::size_t blend, morph;
  };

  Body body;
  std::vector<Joint> joints;  // as the model numbers them
  std::vector<Blend> blends;
  double scale = 1;    // of the model's units
  glm::dvec3 home{0};  // the point on the ground that travel is measured from, in those units
};

// For one of the model's own animations, which is followed exactly.
Retarget fit_own_animation(const Rig& rig, const Character& character,
                           std::shared_ptr<const CaptureAnalysis> analysis);

// For any other motion: joint by joint if it has the same skeleton, and else by body part. `rest`
// is the rig's pose. The result has no bone maps if nothing matches.
Retarget fit_to_character(const Character& character, std::span<const PosedBone> rest,
                          std::shared_ptr<const CaptureAnalysis> analysis);

}  // namespace animac
