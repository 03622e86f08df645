#include "load/program/map_stack.hpp"

#include "load/program/shipped_files.hpp"
#include "platform/folders.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

bool is_plain_file(const fs::path& path) {
  std::error_code unreachable;
  return is_regular_file(path, unreachable);
}

// A file next to the rig or show, so that they are copied together. Empty if there is nowhere to
// store it.
fs::path sidecar_path(const fs::path& rig, const std::string& ending) {
  const fs::path folder = is_shipped(rig) ? config_folder() : absolute(rig).parent_path();
  return folder.empty() ? folder : folder / (rig.stem().string() + ending);
}

std::string provenance_name(const fs::path& path) {
  return (is_shipped(path) ? path.stem() : absolute(path)).string();
}

// A file that is not where the tape has it is looked for in the current folder, and failing that
// is taken to have travelled with the tape.
fs::path provenance_path(const fs::path& name, const fs::path& tape) {
  const fs::path file = name.has_parent_path() ? name.filename() : fs::path(name) += ".toml";
  const auto places = name.has_parent_path() ? std::vector{name, tape.parent_path() / file, file}
                                             : std::vector{shipped_folder() / file,
                                                           shipped_folder() / "controllers" / file};
  const auto found = std::ranges::find_if(places, is_plain_file);
  return found != places.end() ? *found : tape.parent_path() / file;
}

// An older tape has only its rig's name.
fs::path taped_rig_path(const TapeLabel& label, const fs::path& tape) {
  if (!label.provenance.rig.empty()) return provenance_path(label.provenance.rig, tape);
  const fs::path name = fs::path(label.name).filename();
  const fs::path folder =
      label.folder.empty() ? absolute(tape).parent_path() : fs::path(label.folder);
  const fs::path own = provenance_path(folder / name += ".toml", tape);
  return is_plain_file(own) ? own : provenance_path(name, tape);
}

}  // namespace

MapStack::MapStack(LoadedProgram& loaded, const ProgramRequest& request,
                   const FileTexts& substitutes, const RigFile& rig)
    : loaded_(loaded),
      request_(request),
      substitutes_(substitutes),
      provenance_(loaded.program.provenance) {
  provenance_.use_sidecars = request.use_sidecars;
  add({rig.controls, rig.scenes, rig.replaces_default, rig.warnings});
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
  TomlFile file = read_toml(loaded_.files.emplace_back(path), substitutes_);
  add(read_map(file, loaded_.program.rig));
  loaded_.texts[path.string()] = file.text();
  keep({file.text()});
}

void MapStack::add_if_there(const fs::path& path) {
  const auto substitute = substitutes_.find(path.string());
  std::error_code unreachable;
  if (substitute != substitutes_.end() ? !substitute->second.empty() : exists(path, unreachable))
    return is_taped_ ? add_taped([&] { add_file(path); }) : add_file(path);
  loaded_.texts[loaded_.files.emplace_back(path).string()] = "";
}

void MapStack::add_memories(const fs::path& rig) {
  for (const char* ending : {".learned.toml", ".scenes.toml"})
    add_if_there(sidecar_path(rig, ending));
}

void MapStack::add_entry(TomlFile& show, std::size_t entry, Rig& rig) {
  add(read_show_entry(show, entry, rig));
  keep({show.text(), static_cast<int>(entry) + 1});
}

// The targets that the rig lacks were told of at the take, and no fault keeps a tape from playing.
void MapStack::add_taped(const std::function<void()>& work) {
  const std::size_t warnings = loaded_.warnings.size();
  try {
    work();
    loaded_.warnings.resize(warnings);
  } catch (const Error& error) {
    loaded_.warnings.push_back(
        {{}, error.what(), "and until then the tape plays without that file"});
  }
}

void MapStack::begin(TomlFile* show) {
  provenance_.rig = provenance_name(home_ = loaded_.rig_file);
  if (show == nullptr || !loaded_.show) return;
  provenance_.show = provenance_name(home_ = show->name());
  if (provenance_.use_sidecars)
    add_memories(loaded_.rig_file);  // saved while playing that rig outside the show
  add_entry(*show, loaded_.entry, loaded_.program.rig);
  std::ranges::transform(loaded_.show->set_list[loaded_.entry].maps, std::back_inserter(maps_),
                         find_map);
}

void MapStack::begin(const TapeLabel& label, const fs::path& tape) {
  const Provenance& taped = label.provenance;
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
  if (request_.use_sidecars) add_memories(tape);  // where earlier releases kept them

  provenance_.rig = provenance_name(home_ = taped_rig_path(label, tape));
  if (!taped.show.empty()) {
    if (provenance_.use_sidecars) add_memories(home_);
    provenance_.show = provenance_name(home_ = provenance_path(taped.show, tape));
    add_taped([&] {
      if (!is_plain_file(home_)) return;
      TomlFile file = TomlFile::read(loaded_.files.emplace_back(home_));
      const std::vector<ShowFile::Entry> list = read_show(file).set_list;
      const auto entry = std::ranges::find(list, label.name, &ShowFile::Entry::name);
      if (entry == list.end()) return;
      add_entry(file, entry - list.begin(), unused);
      std::ranges::transform(entry->maps, std::back_inserter(maps_), find_map);
    });
  }
  for (const std::string& map : taped.maps)
    provenance_.maps.push_back(provenance_name(maps_.emplace_back(provenance_path(map, tape))));
  std::erase_if(maps_, std::not_fn(is_plain_file));
}

void MapStack::finish() {
  const std::size_t taped_maps = is_taped_ ? maps_.size() : 0;
  for (const std::string& map : request_.maps) {
    const std::string name = provenance_name(maps_.emplace_back(find_map(map)));
    std::erase(provenance_.maps, name);
    provenance_.maps.push_back(name);
  }
  const auto add_map = [&](std::size_t i) {
    i < taped_maps ? add_if_there(maps_[i]) : add_file(maps_[i]);
  };

  // Learned controls must have top priority, so they go in the user's last map, or else in a file
  // of their own.
  const bool ends_with_user_map = !maps_.empty() && !is_shipped(maps_.back());
  const bool is_show = !provenance_.show.empty();
  for (std::size_t i = 0; i + (ends_with_user_map ? 1 : 0) < maps_.size(); ++i) add_map(i);
  if (provenance_.use_sidecars) {
    const std::size_t warnings = loaded_.warnings.size();
    add_if_there(loaded_.learned_file = sidecar_path(home_, ".learned.toml"));
    if (loaded_.show) loaded_.warnings.resize(warnings);  // some were learned for its other rigs
  }
  if (ends_with_user_map) {
    loaded_.learned_file = maps_.back();
    add_map(maps_.size() - 1);
  }
  if (provenance_.use_sidecars) {
    const std::string entry = is_show ? '.' + fs::path(loaded_.name).filename().string() : "";
    add_if_there(loaded_.scenes_file = sidecar_path(home_, entry + ".scenes.toml"));
  }

  std::vector<Control>& controls = loaded_.program.controls;
  for (Control& control : controls) control.layer += controller_layer + 1;
  if (replaces_default_) return;
  const std::vector<Control> usual = default_controls(loaded_.program.rig);
  controls.insert(controls.begin(), usual.begin(), usual.end());
}

}  // namespace animac
