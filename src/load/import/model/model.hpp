#pragma once

#include <optional>

#include "core/motion/clips/body.hpp"
#include "load/import/model/scene.hpp"
#include "load/import/skinned_mesh.hpp"

namespace animac {

inline constexpr std::size_t max_model_triangles = 4'000'000;
inline constexpr std::size_t max_model_nodes = 100'000;
inline constexpr std::size_t max_model_joints = 2000;
inline constexpr std::size_t max_morph_points = 24'000'000;  // vertices times morph targets

// A model as one mesh on one skeleton, upright and facing the eye, in its file's units.
struct Model {
  static constexpr int none = -1;

  // A joint of a skin, or any other node that an animation moves.
  struct Joint {
    std::string name;       // fit for a bone
    std::string tip_name;   // for a bone that starts here and ends at no joint
    std::string part;       // what a `Body` knows it by
    int parent = none;      // an earlier joint
    int hangs_from = none;  // the same, but for a foot that is placed apart from its leg
    bool is_end = false;    // it only marks where its parent's bone ends
    bool slides = false;    // an animation moves it about on its parent
    bool has_skin = false;
    double area = 0;  // of that
    Capture::Placed rest{};
    glm::dvec3 bind_place{0};
    glm::dquat bind_turn{1, 0, 0, 0};
    glm::dmat4 from_bind{1};  // from the bind pose to its own axes, at its scale at rest
    glm::dvec3 tip{0};        // in those axes, the far end of its skin
  };

  struct Morph {
    std::string name;
    float weight = 0;  // at rest
    std::vector<ModelScene::Shift> shifts;
  };

  std::vector<Joint> joints;
  NodeAnimation still;  // with no keys
  // Only the channels that change something. A morph's channel numbers it as `morphs` does.
  std::vector<ModelScene::Animation> animations;

  // In the bind pose, less `centre` and divided by `size`, as are the morphs' shifts.
  SkinnedMesh mesh;
  glm::dvec3 centre{0};
  double size = 1;
  std::vector<int> bound_joints;  // for each bind that the weights name; `none` never moves
  std::vector<Morph> morphs;

  std::vector<std::string> files;  // the others that it was read from
  std::vector<Diagnostic> warnings;
};

// It has no mesh if the file holds only animations. Throws Error.
Model make_model(ModelScene scene, const std::string& file);

// One animation, or with none the rest pose.
Capture capture_of(const Model& model, std::optional<std::size_t> animation = {});

// Left and right are as they look, even if the skeleton is mirrored.
Body body_of(const Model& model);

}  // namespace animac
