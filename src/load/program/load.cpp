#include "load/program/load.hpp"

#include <ranges>
#include <utility>

#include "core/base/message_format.hpp"
#include "load/formats/profile_file.hpp"
#include "load/formats/rig/rig_file.hpp"
#include "load/formats/rig/setting.hpp"
#include "load/program/asset_loader.hpp"
#include "load/program/loaded_script.hpp"
#include "load/program/map_stack.hpp"
#include "load/program/shipped_files.hpp"
#include "load/text/text_file.hpp"
#include "tape/file/match_to_tape.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

std::string text_of(const fs::path& path, const FileTexts& substitutes) {
  const auto found = substitutes.find(path.string());
  return found != substitutes.end() ? found->second
                                    : decode_text(read_text_bytes(path), path.string());
}

bool has_text(const fs::path& path, const std::string& text) {
  if (std::error_code unreachable; !is_regular_file(path, unreachable)) return text.empty();
  try {
    return !text.empty() && text_of(path, {}) == text;
  } catch (const Error&) {
    return false;
  }
}

std::size_t entry_in(const ShowFile& show, const ProgramRequest& request,
                     std::span<const ReelFiles> reels) {
  const ReelFiles* reel = reels.empty() ? nullptr : &reel_at(reels, request.time_s);
  const std::string& name = request.entry_name.empty() && reel != nullptr && reel->label
                                ? reel->label->name
                                : request.entry_name;
  const auto named = std::ranges::find(show.set_list, name, &ShowFile::Entry::name);
  return named != show.set_list.end() ? named - show.set_list.begin()
                                      : std::min(request.entry, show.set_list.size() - 1);
}

// Looks for a tape's artwork in its original folder, next to the tape, and among the shipped files.
void load_tape_assets(LoadedProgram& loaded, const TapeLabel& label, const fs::path& tape) {
  if (label.folder.empty() && label.asset_digests.empty())
    return load_assets(loaded, {tape.parent_path()}, true);
  load_assets(loaded, {label.folder, tape.parent_path(), shipped_folder()}, true);
  compare_artwork(loaded, label.asset_digests, {tape.string()});
}

// If it throws, `loaded.files` has those that it got to.
void load_into(const ProgramRequest& request, const FileTexts& substitutes, bool may_lack_artwork,
               LoadedProgram& loaded) {
  const auto reels = request.tape.empty() ? std::vector<ReelFiles>{} : find_reels(request.tape);
  const ReelFiles* reel =
      request.rig.empty() && !reels.empty() ? &labelled_reel(reels, request.time_s) : nullptr;
  const TapeLabel* label = reel != nullptr && reel->label ? &*reel->label : nullptr;
  std::optional<LoadedScript> loaded_script;
  if (request.script) {
    const fs::path script = loaded.files.emplace_back(find_script(*request.script));
    loaded_script.emplace(script, loaded.texts[script.string()] = text_of(script, substitutes));
  }
  const fs::path path = label != nullptr
                            ? reel->files.front()
                            : loaded.files.emplace_back(request.rig.empty() && loaded_script
                                                            ? loaded_script->first_rig()
                                                            : find_rig(request.rig));
  TomlFile named = label != nullptr ? TomlFile(label->rig, "the rig in " + path.string())
                                    : read_toml(path, substitutes);
  std::optional<TomlFile> listed;
  loaded.name = label != nullptr ? label->name : path.stem().string();
  if (label == nullptr && is_show(named)) {
    const ShowFile& show = loaded.show.emplace(read_show(named));
    const ShowFile::Entry& entry = show.set_list[loaded.entry = entry_in(show, request, reels)];
    listed.emplace(read_toml(loaded.files.emplace_back(find_rig(entry.rig)), substitutes));
    loaded.name = entry.name;
    loaded.texts[path.string()] = named.text();
  }
  const fs::path rig_path = listed ? loaded.files.back() : path;
  const RigDraft* draft =
      request.draft && request.draft->file == rig_path && !substitutes.contains(rig_path.string())
          ? &*request.draft
          : nullptr;
  const bool is_new = draft != nullptr && draft->is_new;
  std::optional<TomlFile> drafted;
  if (draft != nullptr) drafted.emplace(draft->text, rig_path.string());
  TomlFile& source = drafted ? *drafted : listed ? *listed : named;
  RigFile rig = label != nullptr && !drafted
                    ? rig_of(*label, path)
                    : read_rig(source, {rig_path.parent_path(), shipped_folder()});
  loaded.files.insert(loaded.files.end(), rig.files.begin(), rig.files.end());
  loaded.rig_file = rig_path;
  loaded.rig_text = (listed ? *listed : named).text();
  loaded.program.name = loaded.name;
  loaded.program.source = embed_files(source.text(), rig.embedded_files);
  loaded.program.rig = std::move(rig.rig);
  loaded.program.oscillators = std::move(rig.oscillators);
  loaded.program.followers = std::move(rig.followers);
  loaded.program.motion = std::move(rig.motion);
  if (label == nullptr) loaded.texts[rig_path.string()] = loaded.program.source;

  try {
    label != nullptr ? load_tape_assets(loaded, *label, path)
                     : load_assets(loaded, {rig_path.parent_path()});
  } catch (const Error&) {
    if (!may_lack_artwork) throw;
  }

  ProgramRequest own = request;
  own.use_sidecars &= !is_new;
  MapStack maps(loaded, own, substitutes, rig);
  label != nullptr ? maps.begin(*label, path) : maps.begin(listed && !is_new ? &named : nullptr);
  for (const std::string& setting : request.settings) {
    try {
      apply_setting(loaded.program.rig, setting);
    } catch (const UsageError&) {
      if (!drafted) throw;  // a draft may have removed the setting's bone
    }
  }
  if (loaded_script && !is_new) loaded_script->apply_to(loaded, request.script_end_s);
  if (request.still) remove_animation(loaded.program);
  maps.finish();
  if (is_new) loaded.warnings = rig.warnings;  // maps may name any bones
  match_to_tape(loaded, request, reels);
}

}  // namespace

TomlFile read_toml(const fs::path& path, const FileTexts& substitutes) {
  return {text_of(path, substitutes), path.string()};
}

LoadedProgram load_program(const ProgramRequest& request) {
  LoadedProgram loaded;
  load_into(request, {}, false, loaded);
  return loaded;
}

// One file gives way at a time, the last to be read first, so that the others' edits still play.
void load_last_good(const ProgramRequest& request, bool may_lack_artwork, LoadedProgram& loaded) {
  FileTexts substitutes;
  std::exception_ptr first_error;
  const auto has_changed = [&](const fs::path& path) {
    const auto good = request.last_good.find(path.string());
    return good != request.last_good.end() && !substitutes.contains(good->first) &&
           !has_text(path, good->second);
  };
  for (bool lacks_artwork = false;;) {
    // The files are kept, since the fault may lie in one that the last good rig does not name.
    loaded = {.files = std::move(loaded.files), .error = std::move(loaded.error)};
    try {
      return load_into(request, substitutes, lacks_artwork, loaded);
    } catch (const Error& error) {
      if (!first_error) {
        first_error = std::current_exception();
        loaded.error = error.what();
      }
    }
    const auto files = std::views::reverse(loaded.files);
    if (const auto suspect = std::ranges::find_if(files, has_changed); suspect != files.end()) {
      substitutes.insert(*request.last_good.find(suspect->string()));
    } else if (!may_lack_artwork || !request.last_good.contains(loaded.rig_file.string()) ||
               std::exchange(lacks_artwork, true)) {
      std::rethrow_exception(first_error);
    }
  }
}

OutputSetup load_output(const SignalRequest& request, OutputSetup setup,
                        const FileTexts& substitutes) {
  if (request.rate_hz) setup.rate_hz = *request.rate_hz;
  setup.slow = request.slow;
  if (request.scope) {
    const auto read = [&](const fs::path& path) {
      TomlFile toml = read_toml(path, substitutes);
      return read_profile(toml);
    };
    const std::vector<fs::path> paths = find_scopes(*request.scope);
    const ProfileFile file =
        paths.size() > 1 ? paired(read(paths[0]), read(paths[1])) : read(paths[0]);
    setup.profile = file.profile;
    if (file.routing) setup.routing = *file.routing;
  }
  if (request.channels) setup.routing = parse_routing(*request.channels);
  return setup;
}

void check_sent_values(const Routing& routing, const Rig& rig) {
  for (const std::string& path : routing.values) {
    const std::size_t count = rig.params().match(path).size();
    if (count == 0)
      throw UsageError(std::vector{no_match_error(rig.params(), path, {"--channels"})});
    if (count > 1)
      throw UsageError({"--channels"}, in_quotes(path) + " names several values",
                       "send one on each channel");
  }
}

}  // namespace animac
