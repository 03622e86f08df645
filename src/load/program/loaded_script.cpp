#include "load/program/loaded_script.hpp"

#include "core/base/message_format.hpp"
#include "load/adl/solve/solver.hpp"
#include "load/formats/rig/rig_file.hpp"
#include "load/text/text_file.hpp"

namespace animac {

LoadedScript::LoadedScript(Resources& resources, const std::filesystem::path& path)
    : resources_(resources),
      path_(path),
      text_(decode_text(read_text_bytes(resources.open(path, 0)), path.string())),
      script_(adl::read_script(text_, path.string())) {}

std::filesystem::path LoadedScript::file_of(std::size_t scene) const {
  std::string name = script_.scenes[scene].filename;
  std::ranges::replace(name, '\\', '/');
  std::filesystem::path beside = path_.parent_path() / name;
  if (!script_.scenes[scene].is_rig) return beside;
  for (std::filesystem::path path : {beside, resources_.shipped_folder() / name}) {
    if (!path.has_extension()) path += ".toml";
    if (resources_.exists(path)) return path;
  }
  return beside;
}

void LoadedScript::check_exists(std::size_t scene) const {
  if (resources_.exists(file_of(scene))) return;
  script_.scenes[scene].location.fail("there is no file " + in_quotes(file_of(scene).string()),
                                      "give its path from the script's folder");
}

std::size_t LoadedScript::first_rig_scene() const {
  const auto found = std::ranges::find_if(script_.scenes, &adl::Scene::is_rig);
  if (found == script_.scenes.end())
    throw Error({path_.string()}, "this script has no rigscene",
                "for POV-Ray, use \"animac script\"");
  return found - script_.scenes.begin();
}

std::filesystem::path LoadedScript::first_rig() const {
  check_exists(first_rig_scene());
  return file_of(first_rig_scene());
}

Rig LoadedScript::rig_of(std::size_t scene) const {
  const std::filesystem::path path = file_of(scene);
  TomlFile file = read_toml(resources_, path);
  return read_rig(file, parts_beside(resources_, path)).rig;
}

void LoadedScript::apply_to(LoadedProgram& loaded, std::optional<double> end_s) {
  std::optional<std::size_t> own;
  for (std::size_t scene = script_.scenes.size(); scene-- > 0;) {
    const std::filesystem::path stem = file_of(scene).stem();
    if (script_.scenes[scene].is_rig && (stem == loaded.rig_file.stem() || stem == loaded.name))
      own = scene;
  }
  const std::size_t first = first_rig_scene();
  if (!own && loaded.show) return;  // the script is for other rigs in the show
  if (!own && std::ranges::count_if(script_.scenes, &adl::Scene::is_rig) > 1) {
    throw Error({path_.string()}, "none of its scenes is for the rig " + in_quotes(loaded.name),
                "name that in a scene's filename");
  }
  const adl::RigScene scene(script_, own.value_or(first), loaded.program.rig);
  // Other scenes may be referred to, so they need their rigs' defaults too.
  for (std::size_t other = 0; other < script_.scenes.size(); ++other) {
    if (other != own.value_or(first) && script_.scenes[other].is_rig &&
        resources_.exists(file_of(other)))
      const adl::RigScene defaults(script_, other, rig_of(other));
  }
  adl::solve(script_, end_s);
  loaded.program.motion.script_player = scene.script_player(script_);
}

std::vector<Diagnostic> LoadedScript::solve(std::optional<double> end_s) {
  std::vector<Diagnostic> warnings;
  for (std::size_t scene = 0; scene < script_.scenes.size(); ++scene) {
    if (!resources_.exists(file_of(scene))) {
      warnings.push_back({script_.scenes[scene].location.place(),
                          "there is no file " + in_quotes(file_of(scene).string()),
                          "so the names in this scene are not checked"});
    } else if (script_.scenes[scene].is_rig) {
      const adl::RigScene defaults(script_, scene, rig_of(scene));
    }
  }
  adl::solve(script_, end_s);
  return warnings;
}

adl::PovScene LoadedScript::pov_scene(std::size_t scene) const {
  check_exists(scene);
  return {script_, scene, read_text_bytes(resources_.open(file_of(scene), 0)),
          file_of(scene).string()};
}

}  // namespace animac
