#include "load/program/model_assets.hpp"

#include <fmt/format.h>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/import/model/model_art.hpp"
#include "load/import/model/scene_file.hpp"

namespace animac {
namespace {

struct CachedModelArt {
  std::shared_ptr<const LoadedModel> source;  // so that it stays in the cache too
  LineArt art;
};

struct CachedAnimation {
  std::shared_ptr<const LoadedModel> source;
  CaptureAnalysis analysis;
};

std::string stamps_of(Resources& resources, std::span<const std::string> files) {
  std::string stamps;
  for (const std::string& file : files) stamps.append("\n").append(resources.info(file).stamp());
  return stamps;
}

// Of an animation or a morph.
std::size_t number_of_named(const auto& all, const AssetRef& name, std::string_view kind) {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const auto& each : all) names.push_back(each.name);
  const auto found = std::ranges::find(names, name.text);
  if (found != names.end()) return found - names.begin();
  const auto meant = closest(name.text, names);
  throw Error(
      name.place, fmt::format("the model has no {} named {}", kind, in_quotes(name.text)),
      meant ? did_you_mean(*meant) : "take this table out, or run `animac import` on it again");
}

}  // namespace

// Which buffers a file has is known only once it is read. If one has changed, that makes a new key.
std::shared_ptr<const LoadedModel> load_model(Resources& resources,
                                              const std::filesystem::path& path) {
  const std::string stamp = resources.info(path).stamp();
  const auto read = [&] {
    LoadedModel loaded{read_model(resources, path), path.string(), stamp, resources.hash(path)};
    loaded.version += stamps_of(resources, loaded.model.files);
    for (const std::string& file : loaded.model.files)
      loaded.hash = 31 * loaded.hash + resources.hash(file);
    return loaded;
  };
  const auto known = resources.cached("model " + stamp, read);
  const std::string version = stamp + stamps_of(resources, known->model.files);
  return version == known->version ? known : resources.cached("model " + version, read);
}

bool deforms_as_modelled(const Rig& rig, std::size_t bone) {
  const ArtworkSpec& spec = rig.bones()[bone].artwork_spec;
  const auto has_blend = [&](AssetRef BlendShape::* kind) {
    return std::ranges::any_of(rig.blend_shapes(), [&](const BlendShape& shape) {
      return shape.bone == bone && shape.*kind;
    });
  };
  const bool has_own_weights = spec.weights.text == "own";
  if (!has_own_weights && !has_blend(&BlendShape::morph)) return false;
  if (!is_model_file(spec.art.text)) {
    throw Error(spec.art ? spec.art.place : spec.text.place,
                "this has no weights or morph targets of its own", "use a glTF, VRM or FBX file");
  }
  if ((spec.weights && !has_own_weights) || has_blend(&BlendShape::art)) {
    throw Error(spec.art.place, "a model's own weights and morph targets do not go with any others",
                "keep to weights = \"own\", and to blends with a morph");
  }
  return true;
}

WornModel wear_model(Resources& resources, std::shared_ptr<const LoadedModel> source, Rig& rig,
                     std::size_t bone, std::vector<Diagnostic>& warnings) {
  const Model& model = source->model;
  require_mesh(model, source->file);
  const bool is_skinned = rig.bones()[bone].artwork_spec.weights.text == "own";
  Character character = is_skinned ? find_character(model, rig, bone, source->file, warnings)
                                   : Character{Body(std::span<const Body::Node>())};
  const auto binds =
      is_skinned ? binds_of(model, character, rig, bone) : std::vector<LineArt::Bind>();
  if (is_skinned) rig.remove_skin(bone);
  for (const Character::Joint& joint : character.joints) {
    if (joint.carrier != Character::none) rig.remove_skin(joint.carrier);
  }

  std::string key = "model art " + source->version;
  for (std::size_t blend = 0; blend < rig.blend_shapes().size(); ++blend) {
    const BlendShape& shape = rig.blend_shapes()[blend];
    if (shape.bone != bone || !shape.morph) continue;
    character.blends.push_back({blend, number_of_named(model.morphs, shape.morph, "morph target")});
    key += fmt::format("\n{} {}", blend, character.blends.back().morph);
  }
  for (const LineArt::Bind& bind : binds) {
    key += fmt::format("\n{} {} {} ", bind.bone, bind.length, bind.r);
    key.append(reinterpret_cast<const char*>(&bind.to_bone), sizeof bind.to_bone);
  }
  const auto made = resources.cached(key, [&] {
    return CachedModelArt{source, art_of(model, source->file, binds, character.blends)};
  });
  return {bone, std::move(source), std::move(character), {made, &made->art}};
}

std::shared_ptr<const CaptureAnalysis> load_animation(
    Resources& resources, const std::shared_ptr<const LoadedModel>& source, const Clip& clip) {
  const Model& model = source->model;
  if (model.animations.empty())
    throw Error({source->file}, "this model has no animation", "export it with one");
  const std::size_t number =
      clip.animation ? number_of_named(model.animations, clip.animation, "animation") : 0;
  const auto made = resources.cached(
      fmt::format("animation {} {} {}", number, clip.up.value_or(-1), source->version), [&] {
        return CachedAnimation{
            source,
            CaptureAnalysis(std::make_shared<const Capture>(capture_of(model, number)), clip.up)};
      });
  return {made, &made->analysis};
}

Retarget fit_clip(const Rig& rig, const Clip& clip, std::shared_ptr<const CaptureAnalysis> analysis,
                  const LoadedModel* source, std::span<const WornModel> worn) {
  if (source == nullptr && clip.animation)
    throw Error(clip.animation.place, "a BVH file has only one animation", "take this line out");
  const WornModel* best = nullptr;
  const auto is_own = [&](const WornModel& each) {
    return source != nullptr && each.source->version == source->version;
  };
  for (const WornModel& each : worn) {
    const bool has_joints = !each.character.joints.empty();
    const bool can_move = has_joints || (is_own(each) && !each.character.blends.empty());
    if (each.bone - clip.first_bone >= clip.bones || !can_move) continue;
    if (best == nullptr || (is_own(each) && !is_own(*best))) best = &each;
  }
  return retarget_clip(rig, clip, std::move(analysis), best != nullptr ? &best->character : nullptr,
                       best != nullptr && is_own(*best));
}

}  // namespace animac
