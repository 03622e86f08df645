#include "hosts/plugin/core/project_files.hpp"

#include <fmt/format.h>

#include "app/edit/import/import_rig.hpp"
#include "app/edit/rig_document.hpp"
#include "app/files/settings_files.hpp"
#include "app/files/shipped_files.hpp"
#include "core/base/text.hpp"
#include "hosts/plugin/core/built_in_files.hpp"
#include "load/program/asset_loader.hpp"
#include "load/resources/file_names.hpp"
#include "media/output_file.hpp"
#include "platform/large_stack.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

class ProjectRigSource final : public RigSource {
 public:
  ProjectRigSource(Resources& resources, LoadedProgram& loaded, const Project& project)
      : RigSource(resources, loaded, fs::path(project.folder) / "rig.toml",
                  {project.rig.text, project.rig.name + ".toml"}) {
    loaded.name = project.rig.name;
  }

 private:
  void load_artwork() override {
    try {
      RigSource::load_artwork();
    } catch (const Error& error) {
      loaded_.error = error.what();
    }
  }
};

// Into the text where it can, so that they can be edited like any others.
void take_show_values(Resources& resources, const LoadedProgram& loaded, Project& project) {
  const PartSearchPaths parts = parts_beside(resources, loaded.rig_file);
  const RigEditor own(project.rig.text, loaded.rig_file.string(), parts);
  const Rig& played = loaded.program.rig;
  for (ParamId id = 0; id < played.params().size(); ++id) {
    const ParamValue setting{id, played.rest()[id]};
    if (setting.value == own.rig().rest()[id]) continue;
    try {
      RigEditor text(project.rig.text, loaded.rig_file.string(), parts);
      text.set({&setting, 1});
      project.rig.text = text.text();
    } catch (const Error&) {
      project.settings.push_back(fmt::format("{}={}", played.params().path(id),
                                             played.params().spec(id).format(setting.value)));
    }
  }
}

}  // namespace

ProjectFiles::ProjectFiles() : GuardedResources(find_decoder()) {
  for (auto& [path, bytes] : built_in_files())
    built_in_.set(built_in_.shipped_folder() / path, std::move(bytes));
}

Resources& ProjectFiles::source_of(const Path& path) {
  const std::string folder = (path / "").generic_string();
  return folder.starts_with((shipped_folder() / "").generic_string()) ? built_in_ : disk();
}

// A shipped name wins over a file in the DAW's working folder, which the user did not choose.
LoadedProgram ProjectFiles::take_rig(Project& project, const std::string& name) {
  MemoryResources resources({}, this);
  std::vector<Diagnostic> warnings;
  Path file = name;
  if (const Path shipped = shipped_folder() / (name + ".toml");
      !file.has_parent_path() && exists(shipped)) {
    file = shipped;
  } else if (file.has_extension() && file_extension(file) != ".toml") {
    file = absolute(file).replace_extension(".toml");
    run_with_large_stack([&] { resources.set(file, imported_text(*this, name, warnings)); });
  }
  LoadedProgram loaded;
  run_with_large_stack([&] {
    loaded = load_rig(resources, file.string(), {.use_sidecars = true, .may_lack_artwork = true});
  });
  if (!warnings.empty()) loaded.warnings = std::move(warnings);  // which has the artwork's too
  project.rig = {loaded.name, loaded.program.source};
  project.settings.clear();
  if (loaded.show) take_show_values(*this, loaded, project);
  project.folder = absolute(loaded.rig_file).parent_path().lexically_normal().generic_string();
  project.maps.clear();
  for (const auto& [text, entry] : loaded.program.provenance.copies) {
    if (entry == 0) project.maps.push_back(text);
  }
  project.learned = project.scenes = "";
  project.is_edited = false;
  return loaded;
}

void ProjectFiles::take_controller(Project& project, const std::string& name) {
  project.controller = {};
  if (!name.empty())
    project.controller = {Path(name).stem().string(),
                          read_toml(*this, find_map(*this, name)).text()};
}

void ProjectFiles::take_scope(Project& project, const std::string& name) {
  project.scope = {};
  if (!name.empty())
    project.scope = {Path(name).stem().string(),
                     to_toml({load_output(*this, {.scope = name}).profile})};
}

void ProjectFiles::take_saved_setup(Project& project) {
  const Path file = config_folder() / "setup.toml";
  if (config_folder().empty() || !exists(file)) return;
  const SavedSetup setup = read_setup_file(file);
  take_scope(project, setup.scope.value_or(""));
  const OutputSetup no_z{.routing = {{Signal::x, Signal::y}}};
  project.has_z = load_output(*this, {.channels = setup.channels, .scope = setup.scope}, no_z)
                      .routing.carries(Signal::z);
}

LoadedProgram ProjectFiles::load(const Project& project) {
  MemoryResources resources({}, this);
  ProgramOptions options{.settings = project.settings};
  const auto add_map = [&](const std::string& name, const std::string& text) {
    if (!text.empty()) resources.set(options.maps.emplace_back(name + ".toml"), text);
  };
  add_map("controller", project.controller.text);
  for (std::size_t i = 0; i < project.maps.size(); ++i)
    add_map(fmt::format("map-{}", i + 1), project.maps[i]);
  add_map("learned", project.learned);
  add_map("scenes", project.scenes);
  LoadedProgram loaded;
  run_with_large_stack([&] { ProjectRigSource(resources, loaded, project).build(options); });
  return loaded;
}

fs::path ProjectFiles::export_rig(const Project& project) {
  if (config_folder().empty()) throw Error("there is no folder for settings", "set HOME");
  const Path folder = config_folder() / "exported";
  create_folder(folder);
  const std::string name = Path(project.rig.name).filename().string();
  const auto file = [&](int number, const char* ending) {
    return folder / fmt::format("{}-{}{}.toml", name, number, ending);
  };
  int number = 1;
  while (exists(file(number, ""))) ++number;

  Path from = project.folder;
  if (&source_of(from) == &built_in_)
    from = disk().shipped_folder() / from.lexically_relative(shipped_folder());
  write_file(file(number, ""), relocate_rig_paths(project.rig.text, from, folder),
             Replace::nothing);
  if (!project.learned.empty())
    write_file(file(number, ".learned"), project.learned, Replace::nothing);
  if (!project.scenes.empty())
    write_file(file(number, ".scenes"), project.scenes, Replace::nothing);
  return file(number, "");
}

ScopeProfile profile_of(const Project& project) {
  if (project.scope.text.empty()) return {};
  TomlFile file(project.scope.text, project.scope.name + ".toml");
  return read_profile(file).profile;
}

}  // namespace animac
