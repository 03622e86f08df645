#include "load/import/model/scene_codec.hpp"

#include <algorithm>
#include <concepts>
#include <cstring>
#include <glm/gtc/type_ptr.hpp>
#include <type_traits>
#include <utility>

namespace animac {
namespace {

// Visits the fields of a part of a scene, for both directions.
template <class Part>
void visit_fields(Part& part, auto& visit) {
  using Type = std::remove_const_t<Part>;
  if constexpr (std::same_as<Type, ModelScene>) {
    visit(part.nodes, part.meshes, part.animations, part.files, part.error);
  } else if constexpr (std::same_as<Type, ModelScene::Node>) {
    visit(part.name, part.part, part.parent, part.transform, part.meshes);
  } else if constexpr (std::same_as<Type, ModelScene::Mesh>) {
    visit(part.points, part.triangles, part.wires, part.joints, part.morphs);
  } else if constexpr (std::same_as<Type, ModelScene::Joint>) {
    visit(part.node, part.inverse_bind, part.influences);
  } else if constexpr (std::same_as<Type, ModelScene::Morph>) {
    visit(part.name, part.weight, part.shifts);
  } else if constexpr (std::same_as<Type, ModelScene::Animation>) {
    visit(part.name, part.length_s, part.channels);
  } else {
    visit(part.node, part.property, part.morph, part.curve.interpolation, part.curve.times_s,
          part.curve.values);
  }
}

template <class Type>
constexpr bool is_plain_data = std::is_trivially_copyable_v<Type>;

struct SceneWriter {
  std::string bytes;

  void operator()(const auto&... fields) { (put(fields), ...); }

  template <class Type>
  void put(const Type& field) {
    if constexpr (is_plain_data<Type>) {
      bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
    } else if constexpr (!std::ranges::range<Type>) {
      visit_fields(field, *this);
    } else if constexpr (put(field.size()); is_plain_data<typename Type::value_type>) {
      bytes.append(reinterpret_cast<const char*>(field.data()), std::span(field).size_bytes());
    } else {
      for (const auto& item : field) put(item);
    }
  }
};

struct SceneReader {
  std::string_view bytes;
  const std::string& file;

  void operator()(auto&... fields) { (get(fields), ...); }

  void need(std::size_t count, std::size_t each) const {
    if (count > bytes.size() / each) throw damaged_model(file, "it was read only in part");
  }

  void copy_to(void* place, std::size_t size) {
    need(size, 1);
    if (size > 0) std::memcpy(place, bytes.data(), size);
    bytes.remove_prefix(size);
  }

  template <class Type>
  void get(Type& field) {
    if constexpr (is_plain_data<Type>) {
      copy_to(&field, sizeof field);
    } else if constexpr (!std::ranges::range<Type>) {
      visit_fields(field, *this);
    } else {
      using Item = typename Type::value_type;
      std::size_t count = 0;
      get(count);
      if constexpr (is_plain_data<Item>) {
        need(count, sizeof(Item));
        field.resize(count);
        copy_to(field.data(), count * sizeof(Item));
      } else {
        while (field.size() < count) get(field.emplace_back());
      }
    }
  }
};

class SceneChecker {
 public:
  SceneChecker(const ModelScene& scene, const std::string& file) : scene_(scene), file_(file) {
    require(!scene.nodes.empty(), "it has no scene");
    for (int i = 0; const ModelScene::Node& node : scene.nodes) check(node, i++);
    for (const ModelScene::Mesh& mesh : scene.meshes) check(mesh);
    for (const ModelScene::Animation& animation : scene.animations) {
      require(animation.length_s >= 0 && animation.length_s <= 1e6, "an animation has no end");
      for (const ModelScene::Channel& channel : animation.channels) check(channel);
    }
  }

 private:
  void require(bool holds, const char* otherwise) const {
    if (!holds) throw damaged_model(file_, otherwise);
  }

  template <class Number>
  void require_finite(const Number* numbers, std::size_t count) const {
    require(std::all_of(numbers, numbers + count, [](Number n) { return std::abs(n) < 1e12F; }),
            "a number is out of range");
  }

  void check(const ModelScene::Node& node, int index) const {
    require(node.parent < index && node.parent >= (index > 0 ? 0 : -1), "its nodes form no tree");
    for (const std::uint32_t mesh : node.meshes)
      require(mesh < scene_.meshes.size(), "a mesh is missing");
    require_finite(glm::value_ptr(node.transform.place), 3);
    require_finite(glm::value_ptr(node.transform.turn), 4);
    require_finite(glm::value_ptr(node.transform.scale), 3);
  }

  void check(const ModelScene::Mesh& mesh) const {
    const auto require_point = [&](std::uint32_t point) {
      require(point < mesh.points.size(), "a vertex is missing");
    };
    for (const auto& corners : mesh.triangles) std::ranges::for_each(corners, require_point);
    for (const auto& ends : mesh.wires) std::ranges::for_each(ends, require_point);
    for (const ModelScene::Joint& joint : mesh.joints) {
      require(joint.node < scene_.nodes.size(), "a joint is missing");
      require_finite(glm::value_ptr(joint.inverse_bind), 16);
      for (const ModelScene::Influence& influence : joint.influences) {
        require_point(influence.point);
        require_finite(&influence.weight, 1);
      }
    }
    for (const ModelScene::Morph& morph : mesh.morphs) {
      require_finite(&morph.weight, 1);
      for (const ModelScene::Shift& shift : morph.shifts) {
        require_point(shift.point);
        require_finite(glm::value_ptr(shift.by), 3);
      }
    }
  }

  void check(const ModelScene::Channel& channel) const {
    const KeyCurve& curve = channel.curve;
    const std::size_t per_key = curve.interpolation == KeyCurve::Interpolation::cubic ? 3 : 1;
    require(channel.node < scene_.nodes.size() && channel.property <= ModelScene::Property::morph,
            "an animated node is missing");
    require(!curve.empty() && curve.values.size() == per_key * curve.times_s.size(),
            "some keys have no value");
    require_finite(curve.times_s.data(), curve.times_s.size());
    require(std::ranges::is_sorted(curve.times_s), "some keys are out of order");
    for (const glm::vec4& value : curve.values) require_finite(glm::value_ptr(value), 4);
  }

  const ModelScene& scene_;
  const std::string& file_;
};

}  // namespace

std::string encode_scene(const ModelScene& scene) {
  SceneWriter writer;
  writer.put(scene);
  return std::move(writer.bytes);
}

ModelScene decode_scene(std::string_view bytes, const std::string& file) {
  ModelScene scene;
  SceneReader{bytes, file}.get(scene);
  if (!scene.error.empty()) throw Error(scene.error, "");
  const SceneChecker checked(scene, file);
  return scene;
}

}  // namespace animac
