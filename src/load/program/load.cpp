#include "load/program/load.hpp"

#include <algorithm>
#include <utility>

#include "load/formats/rig/rig_file.hpp"
#include "load/formats/rig/setting.hpp"
#include "load/program/asset_loader.hpp"
#include "load/program/loaded_script.hpp"
#include "load/program/map_stack.hpp"
#include "load/resources/find_files.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

class ShowRigSource final : public RigSource {
 public:
  ShowRigSource(Resources& resources, LoadedProgram& loaded, const fs::path& file, TomlFile rig,
                TomlFile show)
      : RigSource(resources, loaded, file, std::move(rig)), show_(std::move(show)) {}

 private:
  void begin_maps(MapStack& maps) override { maps.begin(is_new_figure_ ? nullptr : &show_); }

  TomlFile show_;
};

std::unique_ptr<RigSource> resolve_show(Resources& resources, TomlFile toml,
                                        const ShowEntry& wanted, LoadedProgram& loaded) {
  const std::vector<ShowFile::Entry>& list = loaded.show.emplace(read_show(toml)).set_list;
  const auto named = std::ranges::find(list, wanted.name, &ShowFile::Entry::name);
  loaded.entry =
      named != list.end() ? named - list.begin() : std::min(wanted.index, list.size() - 1);
  const fs::path file = loaded.files.emplace_back(find_rig(resources, list[loaded.entry].rig));
  TomlFile rig = read_toml(resources, file);
  loaded.name = list[loaded.entry].name;
  loaded.show_file = toml.name();
  loaded.texts[toml.name()] = toml.text();
  return std::make_unique<ShowRigSource>(resources, loaded, file, std::move(rig), std::move(toml));
}

}  // namespace

RigSource::RigSource(Resources& resources, LoadedProgram& loaded, fs::path file, TomlFile toml)
    : resources_(resources), loaded_(loaded), file_(std::move(file)), toml_(std::move(toml)) {}

void RigSource::resolve_draft(const RigDraft& draft) {
  if (draft.file != file_) return;
  draft_.emplace(draft.text, file_.string());
  is_new_figure_ = draft.is_new;
}

RigFile RigSource::read() {
  return read_rig(draft_ ? *draft_ : toml_, parts_beside(resources_, file_));
}

void RigSource::load_artwork() {
  loaded_.texts[file_.string()] = loaded_.program.source;
  load_assets(resources_, loaded_, {file_.parent_path()});
}

void RigSource::begin_maps(MapStack& maps) { maps.begin(nullptr); }

void RigSource::build(const ProgramOptions& options) {
  RigFile rig = read();
  loaded_.files.insert(loaded_.files.end(), rig.files.begin(), rig.files.end());
  loaded_.rig_file = file_;
  loaded_.rig_text = toml_.text();
  Program& program = loaded_.program;
  program.name = loaded_.name;
  program.source = embed_files((draft_ ? *draft_ : toml_).text(), rig.embedded_files);
  program.rig = std::move(rig.rig);
  program.oscillators = std::move(rig.oscillators);
  program.followers = std::move(rig.followers);
  program.motion = std::move(rig.motion);

  try {
    load_artwork();
  } catch (const Error&) {
    if (!options.may_lack_artwork) throw;
  }

  MapStack maps(resources_, loaded_, rig, options.use_sidecars && !is_new_figure_);
  begin_maps(maps);
  for (const std::string& setting : options.settings) {
    try {
      apply_setting(program.rig, setting);
    } catch (const UsageError&) {
      if (!draft_) throw;  // a draft may have removed the setting's bone
    }
  }
  if (options.script != nullptr && !is_new_figure_)
    options.script->apply_to(loaded_, options.script_end_s);
  if (options.still) remove_animation(program);
  maps.finish(options.maps);
  if (is_new_figure_) loaded_.warnings = rig.warnings;  // maps may name any bones
}

std::unique_ptr<RigSource> resolve_file(Resources& resources, const fs::path& file,
                                        const ShowEntry& entry, LoadedProgram& loaded) {
  TomlFile toml = read_toml(resources, loaded.files.emplace_back(file));
  loaded.name = file.stem().string();
  if (is_show(toml)) return resolve_show(resources, std::move(toml), entry, loaded);
  return std::make_unique<RigSource>(resources, loaded, file, std::move(toml));
}

LoadedScript resolve_script(Resources& resources, const std::string& name, LoadedProgram& loaded) {
  const fs::path file = loaded.files.emplace_back(find_script(resources, name));
  LoadedScript script(resources, file);
  loaded.texts[file.string()] = script.text();
  return script;
}

LoadedProgram load_rig(Resources& resources, const std::string& name,
                       const ProgramOptions& options) {
  LoadedProgram loaded;
  resolve_file(resources, find_rig(resources, name), {}, loaded)->build(options);
  return loaded;
}

}  // namespace animac
