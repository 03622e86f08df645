#include "load/import/model/assimp_scene.hpp"

#include <assimp/BaseImporter.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <meshoptimizer.h>

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/base/utf8.hpp"

namespace animac {
namespace {

using FilesInMemory = std::map<std::string, std::string_view>;

class MemoryOnlySystem final : public Assimp::IOSystem {
 public:
  explicit MemoryOnlySystem(const FilesInMemory& files) : files_(files) {}

  bool Exists(const char* name) const override { return files_.contains(name); }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const auto found = files_.find(name);
    if (found == files_.end()) return nullptr;
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(found->second.data()),
                                      found->second.size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  const FilesInMemory& files_;
};

// Otherwise a file of any of forty formats could be read under a name that ends in one of ours.
void keep_one_importer(Assimp::Importer& importer, const std::string& format) {
  for (std::size_t i = importer.GetImporterCount(); i-- > 0;) {
    const aiImporterDesc& about = *importer.GetImporterInfo(i);
    const bool is_wanted = format == "gltf" ? std::string_view(about.mName).starts_with("glTF2")
                                            : about.mFileExtensions == format;
    if (is_wanted) continue;
    const std::unique_ptr<Assimp::BaseImporter> unwanted(importer.GetImporter(i));
    importer.UnregisterLoader(unwanted.get());
  }
}

glm::vec3 vector_of(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }
glm::vec4 key_value(const aiVector3D& vector) { return {vector_of(vector), 0}; }
glm::vec4 key_value(const aiQuaternion& turn) { return {turn.x, turn.y, turn.z, turn.w}; }

NodeTransform transform_of(const aiMatrix4x4& matrix) {
  aiVector3D scale, place;
  aiQuaternion turn;
  matrix.Decompose(scale, turn, place);
  return {vector_of(place), glm::normalize(glm::dquat(turn.w, turn.x, turn.y, turn.z)),
          vector_of(scale)};
}

// From an FBX file's axes to ours.
glm::dquat fbx_axes(const aiScene& scene) {
  const auto axis_of = [&](const std::string& key) {
    std::int32_t axis = -1, sign = 1;
    if (scene.mMetaData != nullptr) {
      scene.mMetaData->Get(key, axis);
      scene.mMetaData->Get(key + "Sign", sign);
    }
    return axis >= 0 && axis < 3 ? glm::dmat3(sign < 0 ? -1 : 1)[axis] : glm::dvec3(0);
  };
  const glm::dvec3 up = axis_of("UpAxis"), front = axis_of("FrontAxis");
  const glm::dvec3 right = glm::cross(up, front);
  return right == glm::dvec3(0) ? glm::dquat(1, 0, 0, 0)
                                : glm::conjugate(glm::quat_cast(glm::dmat3(right, up, front)));
}

// STL and FBX repeat a vertex for each face, which would make all later work several times slower.
void weld_equal_points(ModelScene::Mesh& mesh) {
  if (mesh.points.empty()) return;
  std::vector<unsigned> numbers(mesh.points.size());
  const std::size_t count =
      meshopt_generateVertexRemap(numbers.data(), nullptr, numbers.size(), mesh.points.data(),
                                  numbers.size(), sizeof(glm::vec3));
  std::vector<glm::vec3> points(count);
  for (std::size_t i = 0; i < numbers.size(); ++i) points[numbers[i]] = mesh.points[i];
  const auto renumber = [&](std::uint32_t& point) {
    if (point < numbers.size()) point = numbers[point];
  };
  for (auto& corners : mesh.triangles) std::ranges::for_each(corners, renumber);
  for (auto& ends : mesh.wires) std::ranges::for_each(ends, renumber);
  mesh.points = std::move(points);
}

class SceneConverter {
 public:
  SceneConverter(const aiScene& from, const std::string& file) : file_(file) {
    add_nodes(*from.mRootNode);
    for (const aiMesh* mesh : std::span(from.mMeshes, from.mNumMeshes)) add_mesh(*mesh);
    for (const aiAnimation* animation : std::span(from.mAnimations, from.mNumAnimations))
      add_animation(*animation);
  }

  ModelScene scene;

 private:
  // Joints are known only by name. Where a mesh's node has the same, the other is the joint.
  void add_nodes(const aiNode& root) {
    scene.nodes.emplace_back();
    for (std::vector waiting{std::pair(&root, 0)}; !waiting.empty();) {
      const auto [node, parent] = waiting.back();
      waiting.pop_back();
      const auto index = static_cast<std::uint32_t>(scene.nodes.size());
      scene.nodes.push_back({node->mName.C_Str(),
                             "",
                             parent,
                             transform_of(node->mTransformation),
                             {node->mMeshes, node->mMeshes + node->mNumMeshes}});
      std::uint32_t& known = numbers_.try_emplace(node->mName.C_Str(), index).first->second;
      if (!scene.nodes[known].meshes.empty()) known = index;
      for (unsigned i = node->mNumChildren; i-- > 0;)
        waiting.emplace_back(node->mChildren[i], static_cast<int>(index));
    }
  }

  void add_mesh(const aiMesh& from) {
    ModelScene::Mesh& mesh = scene.meshes.emplace_back();
    if (from.mVertices == nullptr) return;
    mesh.points.resize(from.mNumVertices);
    std::ranges::transform(std::span(from.mVertices, from.mNumVertices), mesh.points.begin(),
                           vector_of);
    for (const aiFace& face : std::span(from.mFaces, from.mNumFaces)) {
      const unsigned* corners = face.mIndices;
      if (face.mNumIndices == 2) mesh.wires.push_back({corners[0], corners[1]});
      if (face.mNumIndices == 3) mesh.triangles.push_back({corners[0], corners[1], corners[2]});
    }
    for (const aiBone* bone : std::span(from.mBones, from.mNumBones)) add_joint(*bone, mesh);
    for (const aiAnimMesh* shape : std::span(from.mAnimMeshes, from.mNumAnimMeshes)) {
      ModelScene::Morph& morph = mesh.morphs.emplace_back();
      morph.name = shape->mName.C_Str();
      if (shape->mVertices == nullptr || shape->mNumVertices != from.mNumVertices) continue;
      for (std::uint32_t i = 0; i < from.mNumVertices; ++i) {
        const glm::vec3 by = vector_of(shape->mVertices[i]) - mesh.points[i];
        if (glm::length(by) > 0) morph.shifts.push_back({i, by});
      }
    }
    if (mesh.joints.empty() && mesh.morphs.empty()) weld_equal_points(mesh);
  }

  void add_joint(const aiBone& bone, ModelScene::Mesh& mesh) const {
    ModelScene::Joint joint;
    for (const aiVertexWeight& each : std::span(bone.mWeights, bone.mNumWeights)) {
      if (each.mWeight > 0) joint.influences.push_back({each.mVertexId, each.mWeight});
    }
    const auto found = numbers_.find(bone.mName.C_Str());
    if (found == numbers_.end()) {
      if (joint.influences.empty()) return;
      throw damaged_model(file_, "a joint of its skin is not in its scene");
    }
    joint.node = found->second;
    for (int row = 0; row < 4; ++row) {
      for (int column = 0; column < 4; ++column)
        joint.inverse_bind[column][row] = bone.mOffsetMatrix[row][column];
    }
    mesh.joints.push_back(std::move(joint));
  }

  void add_animation(const aiAnimation& from) {
    using Property = ModelScene::Property;
    const double tick_s = 1 / (from.mTicksPerSecond > 0 ? from.mTicksPerSecond : 25);
    ModelScene::Animation animation{from.mName.C_Str(), std::max(from.mDuration, 0.0) * tick_s};
    const auto add_key = [&](KeyCurve& curve, double ticks, const glm::vec4& value) {
      curve.times_s.push_back(static_cast<float>(std::clamp(ticks * tick_s, -1e9, 1e9)));
      curve.values.push_back(value);
    };
    for (const aiNodeAnim* keys : std::span(from.mChannels, from.mNumChannels)) {
      const auto node = numbers_.find(keys->mNodeName.C_Str());
      if (node == numbers_.end()) continue;
      const auto add = [&](Property property, const auto* first, unsigned count) {
        ModelScene::Channel channel{node->second, property};
        for (const auto& key : std::span(first, count))
          add_key(channel.curve, key.mTime, key_value(key.mValue));
        if (count > 0) animation.channels.push_back(std::move(channel));
      };
      add(Property::place, keys->mPositionKeys, keys->mNumPositionKeys);
      add(Property::turn, keys->mRotationKeys, keys->mNumRotationKeys);
      add(Property::scale, keys->mScalingKeys, keys->mNumScalingKeys);
    }
    for (const aiMeshMorphAnim* keys :
         std::span(from.mMorphMeshChannels, from.mNumMorphMeshChannels)) {
      const std::string name = keys->mName.C_Str();  // NODE*MESH
      const auto node = numbers_.find(name.substr(0, name.rfind('*')));
      if (node == numbers_.end()) continue;
      std::map<unsigned, KeyCurve> curves;
      for (const aiMeshMorphKey& key : std::span(keys->mKeys, keys->mNumKeys)) {
        for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i)
          add_key(curves[key.mValues[i]], key.mTime, glm::dvec4(key.mWeights[i], 0, 0, 0));
      }
      for (auto& [morph, curve] : curves)
        animation.channels.push_back({node->second, Property::morph, morph, std::move(curve)});
    }
    scene.animations.push_back(std::move(animation));
  }

  const std::string& file_;
  std::map<std::string, std::uint32_t> numbers_;  // of the nodes
};

}  // namespace

ModelScene read_assimp_scene(const std::string& format, const FilesInMemory& files,
                             const std::string& file) {
  Assimp::Importer importer;
  keep_one_importer(importer, format);
  importer.SetIOHandler(new MemoryOnlySystem(files));  // which it then owns
  for (const char* unused :
       {AI_CONFIG_IMPORT_FBX_READ_MATERIALS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES,
        AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS})
    importer.SetPropertyBool(unused, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);

  const aiScene* read = importer.ReadFile("model." + format, 0);
  const auto has_polygons = [](const aiMesh* mesh) {
    return std::ranges::any_of(std::span(mesh->mFaces, mesh->mNumFaces),
                               [](const aiFace& face) { return face.mNumIndices > 3; });
  };
  if (read != nullptr &&
      std::ranges::any_of(std::span(read->mMeshes, read->mNumMeshes), has_polygons))
    read = importer.ApplyPostProcessing(aiProcess_Triangulate);
  if (read == nullptr || read->mRootNode == nullptr) {
    const std::string_view why = trimmed(importer.GetErrorString());
    throw damaged_model(file, why.empty() || why.starts_with("No suitable reader")
                                  ? "it is not what its name says"
                                  : std::string(first_characters(why, 160)));
  }
  ModelScene scene = SceneConverter(*read, file).scene;
  if (format == "fbx") {
    scene.nodes[0].transform.turn = fbx_axes(*read);
    scene.nodes[1].transform = {};  // where later versions of assimp put the same
  }
  return scene;
}

}  // namespace animac
