#include "load/import/model/skin.hpp"

#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>
#include <numeric>

#include "core/base/message_format.hpp"
#include "core/motion/solve/skeleton.hpp"
#include "load/import/model/strongest_weights.hpp"

namespace animac {
namespace {

glm::dmat4 matrix_of(const NodeTransform& local) {
  return glm::scale(glm::translate(glm::dmat4(1), local.place) * glm::mat4_cast(local.turn),
                    local.scale);
}

glm::dmat4 inverse_or_zero(const glm::dmat4& matrix) {
  return std::isnormal(glm::determinant(matrix)) ? glm::inverse(matrix) : glm::dmat4(0);
}

// Modellers bind a skin square to the axes, so what is left over is the pose of its top joint.
glm::dmat4 squared_to_axes(const glm::dmat4& matrix) {
  glm::dmat4 square = matrix;
  for (int column = 0; column < 3; ++column) {
    const glm::dvec4 sizes = glm::abs(matrix[column]);
    const int row = sizes.x >= std::max(sizes.y, sizes.z) ? 0 : sizes.y >= sizes.z ? 1 : 2;
    square[column] = glm::dvec4(0);
    square[column][row] = std::copysign(glm::length(sizes), matrix[column][row]);
  }
  return glm::determinant(square) * glm::determinant(matrix) > 0 ? square : matrix;
}

class SkinGatherer {
 public:
  SkinGatherer(const ModelScene& scene, std::span<const int> joint_of, Model& model)
      : scene_(scene), joint_of_(joint_of), model_(model), on_joint_(scene.nodes.size()) {
    for (std::size_t i = 0; i < on_joint_.size(); ++i) {
      const int parent = scene.nodes[i].parent;
      const glm::dmat4 above = parent >= 0 && !is_joint(parent) ? on_joint_[parent] : glm::dmat4(1);
      on_joint_[i] = above * matrix_of(model.still.nodes[i].rest);
    }
    find_bind_pose();
  }

  void add(std::uint32_t node, const ModelScene::Mesh& mesh, const MorphNumbers& morphs) {
    const glm::dmat4 rigid =
        bind_of(joint_of_[node]) * (is_joint(node) ? glm::dmat4(1) : on_joint_[node]);
    std::vector<glm::dmat4> to_bind;
    std::vector<StrongestWeights> weights(mesh.joints.empty() ? 0 : mesh.points.size());
    for (const ModelScene::Joint& joint : mesh.joints) {
      for (const auto& [point, weight] : joint.influences)
        weights[point].add(static_cast<int>(to_bind.size()), weight);
      to_bind.push_back(bind_of(joint_of_[joint.node]) * glm::dmat4(joint.inverse_bind));
    }
    const auto is_skinned = [&](std::uint32_t point) {
      return !weights.empty() && weights[point].sum() > 0;
    };
    const auto transform = [&](std::uint32_t point, const glm::dvec4& vector) {
      if (!is_skinned(point)) return glm::dvec3(rigid * vector);
      glm::dvec4 sum(0);
      for (std::size_t i = 0; i < 4; ++i)
        sum += double{weights[point].weights[i]} * (to_bind[weights[point].joints[i]] * vector);
      return glm::dvec3(sum) / double{weights[point].sum()};
    };

    constexpr std::uint32_t unseen = UINT32_MAX, bad = unseen - 1;
    std::vector<std::uint32_t> numbers(mesh.points.size(), unseen);
    const auto number_of = [&](std::uint32_t point) {
      if (numbers[point] != unseen) return numbers[point];
      const glm::dvec3 place = transform(point, {mesh.points[point], 1});
      if (!(glm::length(place) < 1e12)) return ++bad_points, numbers[point] = bad;
      StrongestWeights own{{joint_of_[node]}, {1}};
      for (std::size_t i = 0; i < 4 && is_skinned(point); ++i) {
        own.joints[i] = joint_of_[mesh.joints[weights[point].joints[i]].node];
        own.weights[i] = weights[point].weights[i] / weights[point].sum();
      }
      if (!model_.joints.empty()) weights_.push_back(own);
      points_.push_back(place);
      return numbers[point] = static_cast<std::uint32_t>(points_.size() - 1);
    };
    const auto add_all = [&](const auto& from, auto& to) {
      for (auto corners : from) {
        std::ranges::transform(corners, corners.begin(), number_of);
        if (std::ranges::count(corners, bad) == 0) to.push_back(corners);
      }
    };
    add_all(mesh.triangles, model_.mesh.triangles);
    add_all(mesh.wires, model_.mesh.wires);
    for (std::uint32_t i = 0; i < mesh.morphs.size(); ++i) {
      const auto found = morphs.find({node, i});
      if (found == morphs.end()) continue;
      for (const auto& [point, by] : mesh.morphs[i].shifts) {
        if (numbers[point] < bad)
          model_.morphs[found->second].shifts.push_back(
              {numbers[point], transform(point, {by, 0})});
      }
    }
  }

  // Centred while still in doubles, since survey coordinates may be far from the origin.
  void finish(const std::string& file) {
    glm::dvec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (const glm::dvec3& point : points_) {
      low = glm::min(low, point);
      high = glm::max(high, point);
    }
    const double size = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
    if (size > 1e-9) {
      model_.centre = (low + high) / 2.0;
      model_.size = size;
      for (const glm::dvec3& point : points_)
        model_.mesh.points.emplace_back((point - model_.centre) / size);
    } else {
      model_.mesh = {};
    }
    for (Model::Morph& morph : model_.morphs) {
      for (ModelScene::Shift& shift : morph.shifts)
        shift.by = glm::clamp(glm::dvec3(shift.by) / model_.size, -1e3, 1e3);
    }
    if (model_.joints.empty()) return;
    choose_binds(file);
    place_tips();
  }

  std::size_t bad_points = 0;

 private:
  bool is_joint(std::size_t node) const {
    return joint_of_[node] != Model::none && model_.still.paths[joint_of_[node]].back() == node;
  }
  glm::dmat4 bind_of(int joint) const {
    return joint != Model::none ? binds_[joint] : glm::dmat4(1);
  }

  // Each skin has axes of its own. The largest sets the bind pose, and the others are moved into
  // it.
  void find_bind_pose() {
    const std::size_t count = model_.joints.size();
    const auto local = [&](std::size_t joint) {
      return on_joint_[model_.still.paths[joint].back()];
    };
    binds_.resize(count);
    for (std::size_t i = 0; i < count; ++i) binds_[i] = bind_of(model_.joints[i].parent) * local(i);

    std::vector<const ModelScene::Mesh*> skins;
    for (const ModelScene::Mesh& mesh : scene_.meshes) {
      if (!mesh.joints.empty()) skins.push_back(&mesh);
    }
    std::ranges::sort(skins, {},
                      [](const auto* mesh) { return std::pair(-std::ssize(mesh->points), mesh); });
    std::vector<bool> is_bound(count);
    for (const ModelScene::Mesh* mesh : skins) {
      const auto is_known = [&](const ModelScene::Joint& joint) {
        return joint_of_[joint.node] != Model::none && is_bound[joint_of_[joint.node]];
      };
      const ModelScene::Joint& anchor =
          *std::ranges::min_element(mesh->joints, {}, [&](const auto& joint) {
            return std::tuple(!is_known(joint), joint.influences.empty(), joint.node);
          });
      glm::dmat4 from_mesh = bind_of(joint_of_[anchor.node]) * glm::dmat4(anchor.inverse_bind);
      if (!is_known(anchor)) from_mesh = squared_to_axes(from_mesh);
      for (const ModelScene::Joint& joint : mesh->joints) {
        const int index = joint_of_[joint.node];
        const glm::dmat4 bind = from_mesh * inverse_or_zero(glm::dmat4(joint.inverse_bind));
        if (index == Model::none || is_bound[index] || bind[3][3] == 0) continue;
        binds_[index] = bind;
        is_bound[index] = true;
      }
    }

    for (std::size_t i = 0; i < count; ++i) {
      Model::Joint& joint = model_.joints[i];
      if (!is_bound[i]) binds_[i] = bind_of(joint.parent) * local(i);
      const glm::dmat4 stretch(glm::dmat3(joint.rest.stretch));
      joint.from_bind = stretch * inverse_or_zero(binds_[i]);
      joint.bind_place = binds_[i][3];
      const glm::dmat4 axes = binds_[i] * inverse_or_zero(stretch);
      const glm::dvec3 y = unit_or_zero(axes[1]), z = unit_or_zero(perpendicular_part(axes[2], y));
      joint.bind_turn = glm::length(glm::cross(y, z)) > 0.5
                            ? glm::quat_cast(glm::dmat3(glm::cross(y, z), y, z))
                            : joint.rest.turn;
    }
  }

  // Past the limit, the joints with the least skin give it to their parents.
  void choose_binds(const std::string& file) {
    std::vector<Model::Joint>& joints = model_.joints;
    const auto each_joint = [&](std::uint32_t point, const auto& visit) {
      for (std::size_t i = 0; i < 4; ++i) {
        if (weights_[point].weights[i] > 0 && weights_[point].joints[i] != Model::none)
          visit(joints[weights_[point].joints[i]], weights_[point].weights[i]);
      }
    };
    for (std::uint32_t point = 0; point < points_.size(); ++point)
      each_joint(point, [](Model::Joint& joint, float /*weight*/) { joint.has_skin = true; });
    for (const auto& [a, b, c] : model_.mesh.triangles) {
      const double area =
          glm::length(glm::cross(points_[b] - points_[a], points_[c] - points_[a])) / 2;
      each_joint(a, [&](Model::Joint& joint, float weight) { joint.area += weight * area; });
    }
    std::vector<int> order(joints.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](int joint) { return !joints[joint].has_skin; });
    if (constexpr std::size_t most = LineArt::max_binds - 1; order.size() > most) {
      std::ranges::sort(order, {},
                        [&](int joint) { return std::pair(-joints[joint].area, joint); });
      for (const int joint : std::span(order).subspan(most)) joints[joint].has_skin = false;
      model_.warnings.push_back(
          {SourceLocation{file},
           fmt::format("only {} joints can move a skin, so the {} smallest move with their parents",
                       most, order.size() - most),
           "join or remove some"});
    }

    std::map<int, std::uint8_t> binds;
    for (const StrongestWeights& point : weights_) {
      LineArt::SkinWeights& skin = model_.mesh.skin_weights.emplace_back();
      for (std::size_t i = 0; i < 4; ++i) {
        if (point.weights[i] == 0) continue;
        int joint = point.joints[i];
        while (joint != Model::none && !joints[joint].has_skin) joint = joints[joint].parent;
        const auto [bind, is_new] =
            binds.try_emplace(joint, static_cast<std::uint8_t>(binds.size()));
        if (is_new) model_.bound_joints.push_back(joint);
        skin.binds[i] = bind->second;
        skin.weights[i] = point.weights[i];
      }
    }
  }

  // A tip lies along one of its joint's own axes, so that it stays put when the mesh is edited: the
  // axis that most bones lie along, if there is one, and else the one with the most skin.
  void place_tips() {
    std::vector<Model::Joint>& joints = model_.joints;
    glm::dvec3 votes(0);
    double bones = 0;
    for (const Model::Joint& joint : joints) {
      if (joint.parent == Model::none) continue;
      const Capture::Placed& parent = joints[joint.parent].rest;
      const glm::dvec3 way =
          unit_or_zero(conjugate(parent.turn) * (joint.rest.place - parent.place));
      votes += glm::step(0.98, glm::abs(way));
      bones += glm::length(way);
    }
    std::vector<glm::dvec3> lows(joints.size(), glm::dvec3(0)), highs = lows;
    for (std::size_t point = 0; point < points_.size(); ++point) {
      const auto& [indices, shares] = weights_[point];
      const int joint = indices[std::ranges::max_element(shares) - shares.begin()];
      if (joint == Model::none) continue;
      const glm::dvec3 own = joints[joint].from_bind * glm::dvec4(points_[point], 1);
      lows[joint] = glm::min(lows[joint], own);
      highs[joint] = glm::max(highs[joint], own);
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
      const glm::dvec3 lean = highs[i] + lows[i];
      const double plain = 0.02 * model_.size;
      int axis = 1;
      for (const int other : {0, 2}) {
        if (std::abs(lean[other]) > std::abs(lean[axis]) + plain) axis = other;
      }
      for (const int usual : {0, 1, 2}) {
        if (votes[usual] > std::max(0.6 * bones, 0.85 * (votes.x + votes.y + votes.z)))
          axis = usual;
      }
      const double length =
          std::clamp(std::max(highs[i][axis], -lows[i][axis]), plain, 1e3 * plain);
      joints[i].tip[axis] = lean[axis] < -plain ? -length : length;
    }
  }

  const ModelScene& scene_;
  std::span<const int> joint_of_;
  Model& model_;
  std::vector<glm::dmat4> on_joint_;  // of each node, in the axes of the next joint above it
  std::vector<glm::dmat4> binds_;     // of each joint, in the world
  std::vector<glm::dvec3> points_;
  std::vector<StrongestWeights> weights_;
};

}  // namespace

void gather_skin(const ModelScene& scene, std::span<const int> joint_of, const MorphNumbers& morphs,
                 Model& model, const std::string& file) {
  SkinGatherer gatherer(scene, joint_of, model);
  for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
    for (const std::uint32_t mesh : scene.nodes[node].meshes)
      gatherer.add(node, scene.meshes[mesh], morphs);
  }
  gatherer.finish(file);
  if (gatherer.bad_points > 0) {
    model.warnings.push_back({SourceLocation{file},
                              "faces at vertices that have no finite place are left out",
                              "check the model"});
  }
}

}  // namespace animac
