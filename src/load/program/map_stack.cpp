#include "load/program/map_stack.hpp"

#include "load/resources/find_files.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

// A file next to the rig or show, so that they are copied together. Empty if there is nowhere to
// store it.
fs::path sidecar_path(Resources& resources, const fs::path& rig, const std::string& ending) {
  const fs::path folder = is_shipped(resources, rig) ? resources.config_folder()
                                                     : resources.absolute(rig).parent_path();
  return folder.empty() ? folder : folder / (rig.stem().string() + ending);
}

std::string provenance_name(Resources& resources, const fs::path& path) {
  return (is_shipped(resources, path) ? path.stem() : resources.absolute(path)).string();
}

// A file that is not where the tape has it is looked for in the current folder, and failing that
// is taken to have travelled with the tape.
fs::path provenance_path(Resources& resources, const fs::path& name, const fs::path& tape) {
  const fs::path file = name.has_parent_path() ? name.filename() : fs::path(name) += ".toml";
  const auto places = name.has_parent_path()
                          ? std::vector{name, tape.parent_path() / file, file}
                          : std::vector{resources.shipped_folder() / file,
                                        resources.shipped_folder() / "controllers" / file};
  const auto found =
      std::ranges::find_if(places, [&](const fs::path& path) { return resources.is_file(path); });
  return found != places.end() ? *found : tape.parent_path() / file;
}

// An older tape has only its rig's name.
fs::path taped_rig_path(Resources& resources, const TapeOrigin& origin) {
  const fs::path& tape = origin.tape;
  if (!origin.provenance.rig.empty())
    return provenance_path(resources, origin.provenance.rig, tape);
  const fs::path name = fs::path(origin.name).filename();
  const fs::path folder =
      origin.folder.empty() ? resources.absolute(tape).parent_path() : fs::path(origin.folder);
  const fs::path own = provenance_path(resources, folder / name += ".toml", tape);
  return resources.is_file(own) ? own : provenance_path(resources, name, tape);
}

}  // namespace

MapStack::MapStack(Resources& resources, LoadedProgram& loaded, const RigFile& rig,
                   bool use_sidecars)
    : resources_(resources), loaded_(loaded), provenance_(loaded.program.provenance) {
  provenance_.use_sidecars = use_sidecars;
  MapFile own{rig.controls, rig.scenes, rig.replaces_default, rig.warnings};
  set_file(own.controls, loaded.rig_file.string(), loaded.program.source);
  add(own);
}

void MapStack::add(const MapFile& map) {
  Program& program = loaded_.program;
  program.controls = overlay(std::move(program.controls), map.controls);
  program.scenes.insert(program.scenes.end(), map.scenes.begin(), map.scenes.end());
  loaded_.warnings.insert(loaded_.warnings.end(), map.warnings.begin(), map.warnings.end());
  replaces_default_ |= map.replaces_default;
}

void MapStack::keep(Provenance::Copy copy) {
  std::erase(provenance_.copies, copy);
  provenance_.copies.push_back(std::move(copy));
}

void MapStack::add_file(const fs::path& path) {
  TomlFile file = read_toml(resources_, loaded_.files.emplace_back(path));
  add(read_map(file, loaded_.program.rig));
  loaded_.texts[path.string()] = file.text();
  keep({file.text()});
}

void MapStack::add_if_there(const fs::path& path) {
  if (resources_.exists(path))
    return is_taped_ ? add_taped([&] { add_file(path); }) : add_file(path);
  loaded_.texts[loaded_.files.emplace_back(path).string()] = "";
}

void MapStack::add_sidecars(const fs::path& rig) {
  for (const char* ending : {".learned.toml", ".scenes.toml"})
    add_if_there(sidecar_path(resources_, rig, ending));
}

void MapStack::add_entry(TomlFile& show, std::size_t entry, Rig& rig) {
  MapFile map = read_show_entry(show, entry, rig);
  set_file(map.controls, show.name(), show.text());
  add(map);
  keep({show.text(), static_cast<int>(entry) + 1});
}

// Missing targets were reported during the take, and no error may stop a tape from playing.
void MapStack::add_taped(const std::function<void()>& work) {
  const std::size_t warnings = loaded_.warnings.size();
  try {
    work();
    loaded_.warnings.resize(warnings);
  } catch (const Error& error) {
    Diagnostic& warning = loaded_.warnings.emplace_back();
    warning.what = error.what();
    warning.remedy = "and until then the tape plays without that file";
  }
}

void MapStack::begin(TomlFile* show) {
  provenance_.rig = provenance_name(resources_, home_ = loaded_.rig_file);
  if (show == nullptr || !loaded_.show) return;
  provenance_.show = provenance_name(resources_, home_ = show->name());
  if (provenance_.use_sidecars)
    add_sidecars(loaded_.rig_file);  // saved while playing that rig outside the show
  add_entry(*show, loaded_.entry, loaded_.program.rig);
  for (const std::string& map : loaded_.show->set_list[loaded_.entry].maps)
    maps_.push_back(find_map(resources_, map));
}

void MapStack::begin(const TapeOrigin& origin) {
  const Provenance& taped = origin.provenance;
  const fs::path& tape = origin.tape;
  const bool asks_for_sidecars = provenance_.use_sidecars;
  is_taped_ = true;
  provenance_.use_sidecars |= taped.use_sidecars;
  Rig unused = loaded_.program.rig;  // the label has the values that the show gave it
  for (const Provenance::Copy& copy : taped.copies) {
    add_taped([&] {
      TomlFile file(copy.text, "a map in " + tape.string());
      if (copy.entry == 0) {
        add(read_map(file, loaded_.program.rig));
        keep(copy);
      } else if (std::cmp_less_equal(copy.entry, read_show(file).set_list.size())) {
        add_entry(file, copy.entry - 1, unused);
      }
    });
  }
  if (asks_for_sidecars) add_sidecars(tape);  // where earlier releases kept them

  provenance_.rig = provenance_name(resources_, home_ = taped_rig_path(resources_, origin));
  if (!taped.show.empty()) {
    if (provenance_.use_sidecars) add_sidecars(home_);
    provenance_.show =
        provenance_name(resources_, home_ = provenance_path(resources_, taped.show, tape));
    add_taped([&] {
      if (!resources_.is_file(home_)) return;
      TomlFile file = read_toml(resources_, loaded_.files.emplace_back(home_));
      const std::vector<ShowFile::Entry> list = read_show(file).set_list;
      const auto entry = std::ranges::find(list, origin.name, &ShowFile::Entry::name);
      if (entry == list.end()) return;
      add_entry(file, entry - list.begin(), unused);
      for (const std::string& map : entry->maps) maps_.push_back(find_map(resources_, map));
    });
  }
  for (const std::string& map : taped.maps)
    provenance_.maps.push_back(
        provenance_name(resources_, maps_.emplace_back(provenance_path(resources_, map, tape))));
  std::erase_if(maps_, [&](const fs::path& map) { return !resources_.is_file(map); });
}

void MapStack::finish(std::span<const std::string> maps) {
  const std::size_t taped_maps = is_taped_ ? maps_.size() : 0;
  for (const std::string& map : maps) {
    const std::string name =
        provenance_name(resources_, maps_.emplace_back(find_map(resources_, map)));
    std::erase(provenance_.maps, name);
    provenance_.maps.push_back(name);
  }
  const auto add_map = [&](std::size_t i) {
    i < taped_maps ? add_if_there(maps_[i]) : add_file(maps_[i]);
  };

  // Learned controls must have top priority, so they go in the user's last map, or else in a file
  // of their own.
  const bool ends_with_user_map = !maps_.empty() && !is_shipped(resources_, maps_.back());
  const bool is_show = !provenance_.show.empty();
  for (std::size_t i = 0; i + (ends_with_user_map ? 1 : 0) < maps_.size(); ++i) add_map(i);
  if (provenance_.use_sidecars) {
    const std::size_t warnings = loaded_.warnings.size();
    add_if_there(loaded_.learned_file = sidecar_path(resources_, home_, ".learned.toml"));
    if (loaded_.show) loaded_.warnings.resize(warnings);  // some were learned for its other rigs
  }
  if (ends_with_user_map) {
    loaded_.learned_file = maps_.back();
    add_map(maps_.size() - 1);
  }
  if (provenance_.use_sidecars) {
    const std::string entry = is_show ? '.' + fs::path(loaded_.name).filename().string() : "";
    add_if_there(loaded_.scenes_file = sidecar_path(resources_, home_, entry + ".scenes.toml"));
  }

  std::vector<Control>& controls = loaded_.program.controls;
  for (Control& control : controls) control.layer += controller_layer + 1;
  if (replaces_default_) return;
  const std::vector<Control> usual = default_controls(loaded_.program.rig);
  controls.insert(controls.begin(), usual.begin(), usual.end());
}

}  // namespace animac
