// assimp reads a glTF file's meshes and skins, from a simplified copy. The rest is read here, since
// assimp drops STEP and CUBICSPLINE interpolation and VRM's body parts, knows a joint only by a
// name that need not be unique, and misreads all but the first four weights and any that is not a
// float.

#include "load/import/model/gltf_scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "load/import/model/assimp_scene.hpp"
#include "load/import/model/gltf_file.hpp"
#include "load/import/model/strongest_weights.hpp"

namespace animac::gltf {
namespace {

std::string json_of(JsonResult json) { return simdjson::minify(json.value()); }

// `,"key":value`, or nothing if the object lacks it.
std::string member_of(Json object, const char* key) {
  return is_there(object[key]) ? fmt::format(R"(,"{}":{})", key, json_of(object[key])) : "";
}

// The copy for assimp. Its nodes are named by their numbers, and it has no materials or animations.
class GeometryCopy {
 public:
  explicit GeometryCopy(File& file) : file_(file) {
    for (const Json accessor : file.accessors) accessors_.push_back(simdjson::minify(accessor));
    for (const Json view : file.views) views_.push_back(simdjson::minify(view));
  }

  ModelScene read() && {
    std::vector<std::string> meshes, skins, buffers;
    for (const Json mesh : items_of(file_.root["meshes"])) {
      std::vector<std::string> primitives;
      for (const Json each : items_of(mesh["primitives"])) primitives.push_back(primitive(each));
      meshes.push_back(fmt::format(R"({{"primitives":[{}]}})", fmt::join(primitives, ",")));
    }
    for (const Json each : items_of(file_.root["skins"])) skins.push_back(skin(each));

    std::map<std::string, std::string_view> files;
    for (std::size_t i = 0; i <= file_.buffers.size(); ++i) {
      const std::string_view bytes = i < file_.buffers.size() ? file_.buffers[i] : added_;
      files[fmt::format("{}.bin", i)] = bytes;
      buffers.push_back(fmt::format(R"({{"uri":"{}.bin","byteLength":{}}})", i, bytes.size()));
    }
    const std::string text = fmt::format(
        R"({{"asset":{{"version":"2.0"}},"extensionsUsed":[{}],"scene":0,{},"meshes":[{}],)"
        R"("skins":[{}],"accessors":[{}],"bufferViews":[{}],"buffers":[{}]}})",
        has_draco_ ? R"("KHR_draco_mesh_compression")" : "", tree(), fmt::join(meshes, ","),
        fmt::join(skins, ","), fmt::join(accessors_, ","), fmt::join(views_, ","),
        fmt::join(buffers, ","));
    files["model.gltf"] = text;
    return read_assimp_scene("gltf", files, file_.name);
  }

 private:
  std::size_t accessor_in(const JsonResult& json) const {
    return file_.index(json, file_.accessors.size());
  }

  template <class Number>
  std::size_t add_accessor(const std::vector<Number>& numbers, std::size_t width) {
    const std::size_t size = std::span(numbers).size_bytes();
    views_.push_back(fmt::format(R"({{"buffer":{},"byteOffset":{},"byteLength":{}}})",
                                 file_.buffers.size(), added_.size(), size));
    added_.append(reinterpret_cast<const char*>(numbers.data()), size);
    accessors_.push_back(fmt::format(
        R"({{"bufferView":{},"componentType":{},"count":{},"type":"{}"}})", views_.size() - 1,
        std::is_floating_point_v<Number> ? 5126 : 5123, numbers.size() / width,
        width == 3   ? "VEC3"
        : width == 4 ? "VEC4"
                     : "MAT4"));
    return accessors_.size() - 1;
  }

  // The member of a primitive's attributes or of a morph target, if it has positions.
  std::string positions(const JsonResult& attributes) {
    if (!is_there(attributes["POSITION"])) return "";
    const std::size_t own = accessor_in(attributes["POSITION"]);
    return fmt::format(R"("POSITION":{})",
                       file_.is_plain(own) ? own : add_accessor(file_.numbers(own, 3), 3));
  }

  std::string weights(const JsonResult& attributes) {
    if (!is_there(attributes["POSITION"]) || !is_there(attributes["JOINTS_0"])) return "";
    const std::uint64_t points = file_.accessors[accessor_in(attributes["POSITION"])]["count"];
    std::vector<StrongestWeights> strongest(points);
    for (int set = 0; is_there(attributes[fmt::format("JOINTS_{}", set)]); ++set) {
      const auto read = [&](const char* kind) {
        return file_.numbers(accessor_in(attributes[fmt::format("{}_{}", kind, set)]), 4);
      };
      const std::vector<float> joints = read("JOINTS"), shares = read("WEIGHTS");
      if (joints.size() != 4 * points || shares.size() != 4 * points)
        throw damaged_model(file_.name, "its weights do not match its vertices");
      for (std::size_t i = 0; i < joints.size(); ++i) {
        if (joints[i] >= 0 && joints[i] <= UINT16_MAX)
          strongest[i / 4].add(static_cast<int>(joints[i]), shares[i]);
      }
    }
    std::vector<std::uint16_t> joints;
    std::vector<float> shares;
    for (const StrongestWeights& point : strongest) {
      for (const int joint : point.joints) joints.push_back(static_cast<std::uint16_t>(joint));
      shares.insert(shares.end(), point.weights.begin(), point.weights.end());
    }
    const std::size_t first = add_accessor(joints, 4);
    return fmt::format(R"(,"JOINTS_0":{},"WEIGHTS_0":{})", first, add_accessor(shares, 4));
  }

  std::string primitive(Json json) {
    std::vector<std::string> targets;
    for (Json target : items_of(json["targets"]))
      targets.push_back(fmt::format("{{{}}}", positions(JsonResult(Json(target)))));
    const std::string rest = fmt::format(R"("targets":[{}]{}{})", fmt::join(targets, ","),
                                         member_of(json, "mode"), member_of(json, "indices"));
    const JsonResult attributes = json["attributes"];
    if (const JsonResult draco = json["extensions"]["KHR_draco_mesh_compression"];
        is_there(draco)) {
      has_draco_ = true;
      return fmt::format(
          R"({{"attributes":{},"extensions":{{"KHR_draco_mesh_compression":{}}},{}}})",
          json_of(attributes), json_of(draco), rest);
    }
    if (is_there(json["indices"])) file_.is_plain(accessor_in(json["indices"]));
    const std::string points = positions(attributes);
    return fmt::format(R"({{"attributes":{{{}{}}},{}}})", points, weights(attributes), rest);
  }

  std::string skin(Json json) {
    const std::size_t size = 16 * items_of(json["joints"]).size();
    std::vector<float> matrices(size);
    for (std::size_t i = 0; i < size; ++i) matrices[i] = i % 16 % 5 == 0 ? 1 : 0;
    if (is_there(json["inverseBindMatrices"]))
      matrices = file_.numbers(accessor_in(json["inverseBindMatrices"]), 16);
    if (matrices.size() < size) throw damaged_model(file_.name, "some joints have no bind pose");
    return fmt::format(R"({{"inverseBindMatrices":{}{}}})", add_accessor(matrices, 16),
                       member_of(json, "joints"));
  }

  // The members "scenes" and "nodes".
  std::string tree() const {
    const std::vector<Json> all = items_of(file_.root["nodes"]);
    std::vector<bool> is_child(all.size());
    std::vector<std::string> nodes;
    for (const Json node : all) {
      for (Json child : items_of(node["children"])) {
        const std::size_t index = file_.index(JsonResult(Json(child)), all.size());
        if (is_child[index]) throw damaged_model(file_.name, "its nodes form no tree");
        is_child[index] = true;
      }
      nodes.push_back(fmt::format(R"({{"name":"{}"{}{}{}{}}})", nodes.size(),
                                  member_of(node, "children"), member_of(node, "mesh"),
                                  member_of(node, "skin"), member_of(node, "matrix")));
    }

    const std::vector<Json> scenes = items_of(file_.root["scenes"]);
    std::vector<bool> is_shown(all.size(), scenes.empty());
    if (!scenes.empty()) {
      const JsonResult chosen = file_.root["scene"];
      const Json scene = scenes[is_there(chosen) ? file_.index(chosen, scenes.size()) : 0];
      for (Json root : items_of(scene["nodes"]))
        is_shown[file_.index(JsonResult(Json(root)), all.size())] = true;
    }
    std::vector<std::size_t> roots;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (is_shown[i] && !is_child[i]) roots.push_back(i);
    }
    return fmt::format(R"("scenes":[{{"nodes":[{}]}}],"nodes":[{}])", fmt::join(roots, ","),
                       fmt::join(nodes, ","));
  }

  File& file_;
  std::vector<std::string> accessors_, views_;
  std::string added_;  // one more buffer
  bool has_draco_ = false;
};

glm::dvec4 vector_or(const JsonResult& json, glm::dvec4 vector) {
  const std::vector<Json> items = items_of(json);
  for (int i = 0; i < 4 && i < std::ssize(items); ++i) vector[i] = items[i];
  return vector;
}

// Fills in all that the copy lacked.
class SceneCompleter {
 public:
  SceneCompleter(File& file, ModelScene& scene) : file_(file), scene_(scene) {
    const std::vector<Json> nodes = items_of(file.root["nodes"]);
    const std::vector<Json> meshes = items_of(file.root["meshes"]);
    numbers_.resize(nodes.size());
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
      ModelScene::Node& node = scene.nodes[i];
      if (node.name.empty() || node.name == "ROOT") continue;  // assimp's own
      const std::size_t index = std::stoul(node.name);
      numbers_.at(index) = i;
      complete_node(node, nodes[index]);
      if (!node.meshes.empty())
        name_morphs(node, nodes[index], meshes[file.index(nodes[index]["mesh"], meshes.size())]);
    }
    name_body_parts();
    for (const Json animation : items_of(file.root["animations"])) add_animation(animation);
    scene.files = file.buffer_files;
  }

 private:
  static void complete_node(ModelScene::Node& node, Json json) {
    node.name = text_of(json["name"]);
    if (is_there(json["matrix"])) return;
    const glm::dvec4 turn = vector_or(json["rotation"], {0, 0, 0, 1});
    node.transform = {vector_or(json["translation"], glm::dvec4(0)),
                      glm::normalize(glm::dquat(turn.w, turn.x, turn.y, turn.z)),
                      vector_or(json["scale"], glm::dvec4(1))};
  }

  void name_morphs(const ModelScene::Node& node, Json json, Json mesh) {
    std::vector<Json> names = items_of(mesh["extras"]["targetNames"]);
    if (names.empty()) names = items_of(mesh["primitives"].at(0)["extras"]["targetNames"]);
    const std::vector<Json> weights =
        items_of((is_there(json["weights"]) ? json : mesh)["weights"]);
    for (const std::uint32_t part : node.meshes) {
      for (std::size_t i = 0; ModelScene::Morph& morph : scene_.meshes.at(part).morphs) {
        if (i < names.size()) morph.name = std::string_view(names[i]);
        if (i < weights.size())
          morph.weight = static_cast<float>(std::clamp<double>(weights[i], -4, 4));
        ++i;
      }
    }
  }

  // 0 for a node that is not in the scene.
  std::uint32_t node_in(const JsonResult& json) const {
    const auto index = value_or<std::uint64_t>(json, numbers_.size());
    return index < numbers_.size() ? numbers_[index] : 0;
  }

  // VRM 0 lists them, and faces away. VRM 1 has an object of them.
  void name_body_parts() {
    const JsonResult extensions = file_.root["extensions"];
    for (const Json bone : items_of(extensions["VRM"]["humanoid"]["humanBones"]))
      scene_.nodes[node_in(bone["node"])].part = text_of(bone["bone"]);
    if (is_there(extensions["VRM"])) scene_.nodes[0].transform.turn = {0, 0, 1, 0};
    if (const JsonResult bones = extensions["VRMC_vrm"]["humanoid"]["humanBones"];
        is_there(bones)) {
      for (const simdjson::dom::key_value_pair bone : simdjson::dom::object(bones))
        scene_.nodes[node_in(bone.value["node"])].part = bone.key;
    }
  }

  void add_animation(Json json) {
    using Property = ModelScene::Property;
    using Interpolation = KeyCurve::Interpolation;
    constexpr auto paths =
        std::to_array<std::string_view>({"translation", "rotation", "scale", "weights"});
    ModelScene::Animation& animation = scene_.animations.emplace_back();
    animation.name = text_of(json["name"]);
    const std::vector<Json> samplers = items_of(json["samplers"]);
    for (const Json channel : items_of(json["channels"])) {
      const std::uint32_t node = node_in(channel["target"]["node"]);
      const auto path = std::ranges::find(paths, text_of(channel["target"]["path"]));
      if (node == 0 || path == paths.end()) continue;
      const auto property = static_cast<Property>(path - paths.begin());
      const Json sampler = samplers[file_.index(channel["sampler"], samplers.size())];
      const auto read = [&](const char* key, std::size_t width) {
        return file_.numbers(file_.index(sampler[key], file_.accessors.size()), width);
      };
      const std::string way = text_of(sampler["interpolation"]);
      const KeyCurve timed{way == "STEP"          ? Interpolation::step
                           : way == "CUBICSPLINE" ? Interpolation::cubic
                                                  : Interpolation::linear,
                           read("input", 1)};
      const int width = property == Property::turn ? 4 : property == Property::morph ? 1 : 3;
      const std::vector<float> numbers = read("output", width);
      const std::size_t values =
          timed.times_s.size() * (timed.interpolation == Interpolation::cubic ? 3 : 1);
      if (values == 0 || numbers.size() % (values * width) != 0)
        throw damaged_model(file_.name, "some keys have no value");
      animation.length_s = std::max<double>(animation.length_s, timed.times_s.back());

      const std::size_t curves = numbers.size() / (values * width);  // one for each morph target
      for (std::uint32_t morph = 0; morph < curves; ++morph) {
        animation.channels.push_back({node, property, morph, timed});
        for (std::size_t i = 0; i < values; ++i) {
          glm::vec4& value = animation.channels.back().curve.values.emplace_back(0);
          for (int n = 0; n < width; ++n) value[n] = numbers[(i * curves + morph) * width + n];
        }
      }
    }
  }

  File& file_;
  ModelScene& scene_;
  std::vector<std::uint32_t> numbers_;  // in the scene, of each of the file's nodes
};

}  // namespace
}  // namespace animac::gltf

namespace animac {

ModelScene read_gltf_scene(Resources& resources, const std::filesystem::path& path,
                           std::string_view bytes) {
  try {
    gltf::File file(resources, path, bytes);
    ModelScene scene = gltf::GeometryCopy(file).read();
    const gltf::SceneCompleter completed(file, scene);
    return scene;
  } catch (const simdjson::simdjson_error&) {
    throw damaged_model(path.string(), "a value is missing, or of the wrong kind");
  }
}

}  // namespace animac
