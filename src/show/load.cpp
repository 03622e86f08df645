#include "show/load.hpp"

#include <utility>

#include "base/wording.hpp"
#include "devices/system/folders.hpp"
#include "formats/profile_file.hpp"
#include "formats/rig/rig_file.hpp"
#include "formats/rig/setting.hpp"
#include "show/art/dress.hpp"
#include "show/script/staging.hpp"
#include "show/shipped.hpp"
#include "show/tape/fitting.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

// Beside the rig or show, so that it travels with it. Empty if there is nowhere to keep it.
fs::path memory_of(const fs::path& rig, const std::string& ending) {
  const fs::path folder = is_shipped(rig) ? config_folder() : absolute(rig).parent_path();
  return folder.empty() ? folder : folder / (rig.stem().string() + ending);
}

// Lays maps over an act, one by one.
class Stack {
 public:
  explicit Stack(LoadedAct& loaded) : loaded_(loaded) {}

  void add(const MapFile& map) {
    Act& act = loaded_.act;
    act.controls = overlay(std::move(act.controls), map.controls);
    act.scenes.insert(act.scenes.end(), map.scenes.begin(), map.scenes.end());
    loaded_.warnings.insert(loaded_.warnings.end(), map.warnings.begin(), map.warnings.end());
    replaces_default_ |= map.replaces_default;
  }

  void add(const fs::path& path) {
    loaded_.files.push_back(path);
    TomlFile file = TomlFile::read(path);
    add(read_map(file, loaded_.act.rig));
  }

  void add_if_there(const fs::path& path) {
    if (std::error_code unreachable; exists(path, unreachable)) return add(path);
    loaded_.files.push_back(path);
  }

  void finish() {
    std::vector<Control>& controls = loaded_.act.controls;
    for (Control& control : controls) control.layer += controller_layer + 1;
    if (replaces_default_) return;
    const std::vector<Control> usual = default_controls(loaded_.act.rig);
    controls.insert(controls.begin(), usual.begin(), usual.end());
  }

 private:
  LoadedAct& loaded_;
  bool replaces_default_ = false;
};

std::size_t entry_in(const ShowFile& show, const ActRequest& request) {
  const auto named = std::ranges::find(show.set_list, request.entry_name, &ShowFile::Entry::name);
  return named != show.set_list.end() ? named - show.set_list.begin()
                                      : std::min(request.entry, show.set_list.size() - 1);
}

// A tape's artwork is where it was, or has travelled with it, or came with the program.
void dress_from_tape(LoadedAct& loaded, const TapeLabel& label, const fs::path& tape) {
  if (label.folder.empty() && label.cited.empty()) return dress(loaded, {tape.parent_path()}, true);
  dress(loaded, {label.folder, tape.parent_path(), shipped_folder()}, true);
  compare_artwork(loaded, label.cited, {tape.string()});
}

// A file, a shipped name, or a card's and a display's names joined by a plus.
ProfileFile load_profile(const std::string& name) {
  const auto read = [](const std::string& one) { return read_profile_file(find_scope(one)); };
  const std::size_t plus = name.find('+');
  std::error_code unreachable;
  if (plus == std::string::npos || fs::path(name).stem() != name || fs::exists(name, unreachable))
    return read(name);
  return paired(read(name.substr(0, plus)), read(name.substr(plus + 1)));
}

}  // namespace

void load_act(const ActRequest& request, LoadedAct& loaded) {
  const auto reels = request.tape.empty() ? std::vector<ReelFiles>{} : find_reels(request.tape);
  const ReelFiles* reel =
      request.rig.empty() && !reels.empty() ? &labelled_reel(reels, request.time_s) : nullptr;
  const TapeLabel* label = reel != nullptr && reel->label ? &*reel->label : nullptr;
  std::optional<Staging> staging;
  if (request.script) staging.emplace(loaded.files.emplace_back(find_script(*request.script)));
  const fs::path path = label != nullptr ? reel->files.front()
                                         : loaded.files.emplace_back(request.rig.empty() && staging
                                                                         ? staging->first_rig()
                                                                         : find_rig(request.rig));
  TomlFile named =
      label != nullptr ? TomlFile(label->rig, "the rig in " + path.string()) : TomlFile::read(path);
  std::optional<TomlFile> listed;
  std::vector<std::string> maps;
  loaded.name = label != nullptr ? label->name : path.stem().string();
  if (label == nullptr && is_show(named)) {
    const ShowFile& show = loaded.show.emplace(read_show(named));
    const ShowFile::Entry& entry = show.set_list[loaded.entry = entry_in(show, request)];
    listed.emplace(TomlFile::read(loaded.files.emplace_back(find_rig(entry.rig))));
    loaded.name = entry.name;
    maps = entry.maps;
  }
  const fs::path rig_path = listed ? loaded.files.back() : path;
  const RigDraft* draft =
      request.draft && request.draft->file == rig_path ? &*request.draft : nullptr;
  std::optional<TomlFile> drafted;
  if (draft != nullptr) drafted.emplace(draft->text, rig_path.string());
  TomlFile& source = drafted ? *drafted : listed ? *listed : named;
  RigFile rig = label != nullptr && !drafted
                    ? rig_of(*label, path)
                    : read_rig(source, {rig_path.parent_path(), shipped_folder()});
  loaded.files.insert(loaded.files.end(), rig.files.begin(), rig.files.end());
  loaded.rig_file = rig_path;
  loaded.rig_text = (listed ? *listed : named).text();
  loaded.act.name = loaded.name;
  loaded.act.source = enclosing(source.text(), rig.enclosures);
  loaded.act.rig = std::move(rig.rig);
  loaded.act.oscillators = std::move(rig.oscillators);
  loaded.act.followers = std::move(rig.followers);
  loaded.act.moves = std::move(rig.moves);

  if (label != nullptr) dress_from_tape(loaded, *label, path);
  if (label == nullptr) dress(loaded, {rig_path.parent_path()});

  Stack stack(loaded);
  stack.add(MapFile{rig.controls, rig.scenes, rig.replaces_default, rig.warnings});
  if (listed && request.remembers) {  // from rehearsing that rig by itself
    for (const char* ending : {".learned.toml", ".scenes.toml"})
      stack.add_if_there(memory_of(rig_path, ending));
  }
  if (listed) stack.add(read_show_entry(named, loaded.entry, loaded.act.rig));
  for (const std::string& setting : request.settings) {
    try {
      apply_setting(loaded.act.rig, setting);
    } catch (const UsageError&) {
      if (!drafted) throw;  // or else its bone may have been removed
    }
  }
  if (staging) staging->direct(loaded, request.script_end_s);
  if (request.still) hold_still(loaded.act);

  // What is learned must end up on top: in the user's own last map, or else in a file of its own.
  std::vector<fs::path> paths;
  maps.insert(maps.end(), request.maps.begin(), request.maps.end());
  std::ranges::transform(maps, std::back_inserter(paths), find_map);
  const bool ends_with_own = !paths.empty() && !is_shipped(paths.back());
  for (const fs::path& map : std::span(paths).first(paths.size() - (ends_with_own ? 1 : 0)))
    stack.add(map);
  if (request.remembers) {
    const std::size_t warnings = loaded.warnings.size();
    stack.add_if_there(loaded.learned_file = memory_of(path, ".learned.toml"));
    if (listed) loaded.warnings.resize(warnings);  // some were learned for the show's other rigs
  }
  if (ends_with_own) stack.add(loaded.learned_file = paths.back());
  if (request.remembers)
    stack.add_if_there(loaded.scenes_file =
                           memory_of(path, (listed ? '.' + loaded.name : "") + ".scenes.toml"));
  stack.finish();
  fit_to_tape(loaded, request, reels);
}

LoadedAct load_act(const ActRequest& request) {
  LoadedAct loaded;
  load_act(request, loaded);
  return loaded;
}

OutputSetup load_output(const SignalRequest& request, OutputSetup setup) {
  if (request.rate_hz) setup.rate_hz = *request.rate_hz;
  setup.slow = request.slow;
  if (request.scope) {
    const ProfileFile file = load_profile(*request.scope);
    setup.profile = file.profile;
    if (file.routing) setup.routing = *file.routing;
  }
  if (request.channels) setup.routing = parse_routing(*request.channels);
  return setup;
}

void check_sent_values(const Routing& routing, const Rig& rig) {
  for (const std::string& path : routing.values) {
    const std::size_t count = rig.params().match(path).size();
    if (count == 0) throw UsageError(std::vector{no_match(rig.params(), path, {"--channels"})});
    if (count > 1)
      throw UsageError({"--channels"}, in_quotes(path) + " names several values",
                       "send one on each channel");
  }
}

}  // namespace animac
