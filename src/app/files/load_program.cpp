#include "app/files/load_program.hpp"

#include <ranges>
#include <utility>

#include "app/files/disk.hpp"
#include "load/program/loaded_script.hpp"
#include "load/resources/find_files.hpp"
#include "media/input_file.hpp"
#include "tape/file/match_to_tape.hpp"
#include "tape/file/resolve_tape.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

bool has_text(const fs::path& path, const std::string& text) {
  if (!disk().is_file(path)) return text.empty();
  try {
    return !text.empty() && decode_text(read_text_bytes(path), path.string()) == text;
  } catch (const Error&) {
    return false;
  }
}

FileTexts unsaved_files(const ProgramRequest& request) {
  if (!request.show_draft || request.rig.empty()) return {};
  return {{request.rig, *request.show_draft}};
}

ShowEntry wanted_entry(const ProgramRequest& request, std::span<const ReelFiles> reels) {
  if (!request.entry_name.empty() || reels.empty()) return {request.entry, request.entry_name};
  const std::optional<TapeLabel>& label = reel_at(reels, request.time_s).label;
  return {request.entry, label ? label->name : ""};
}

void load_into(Resources& resources, const ProgramRequest& request, bool may_lack_artwork,
               LoadedProgram& loaded) {
  const auto reels = request.tape.empty() ? std::vector<ReelFiles>{} : find_reels(request.tape);
  std::optional<LoadedScript> script;
  if (request.script) script.emplace(resolve_script(resources, *request.script, loaded));
  std::unique_ptr<RigSource> source;
  if (request.rig.empty() && !reels.empty()) {
    source = resolve_tape(resources, reels, request.time_s, loaded);
  } else {
    const fs::path file =
        request.rig.empty() && script ? script->first_rig() : find_rig(resources, request.rig);
    source = resolve_file(resources, file, wanted_entry(request, reels), loaded);
  }
  for (const RigDraft& draft : request.other_drafts) source->resolve_draft(draft);
  if (request.draft) source->resolve_draft(*request.draft);
  source->build({.settings = request.settings,
                 .maps = request.maps,
                 .use_sidecars = request.use_sidecars,
                 .still = request.still,
                 .may_lack_artwork = may_lack_artwork,
                 .script = script ? &*script : nullptr,
                 .script_end_s = request.script_end_s});
  match_to_tape(loaded, request, reels);
  try {
    if (reels.empty()) match_to_own_tape(loaded, request);
  } catch (const Error&) {
    if (!may_lack_artwork) throw;
  }
}

}  // namespace

LoadedProgram load_program(const ProgramRequest& request) {
  MemoryResources resources(unsaved_files(request), &disk());
  return load_program(resources, request);
}

LoadedProgram load_program(Resources& resources, const ProgramRequest& request) {
  LoadedProgram loaded;
  load_into(resources, request, false, loaded);
  return loaded;
}

// One file gives way at a time, the last to be read first, so that the others' edits still play.
void load_last_good(const ProgramRequest& request, bool may_lack_artwork, LoadedProgram& loaded) {
  MemoryResources resources(unsaved_files(request), &disk());
  ProgramRequest current = request;
  std::exception_ptr first_error;
  const auto has_changed = [&](const fs::path& path) {
    const auto good = request.last_good.find(path.string());
    return good != request.last_good.end() && !resources.holds(path) &&
           !has_text(path, good->second);
  };
  for (bool lacks_artwork = false;;) {
    // The files are kept, since the error may be in one that the last good rig does not name.
    loaded = {.files = std::move(loaded.files), .error = std::move(loaded.error)};
    try {
      return load_into(resources, current, lacks_artwork, loaded);
    } catch (const Error& error) {
      if (!first_error) {
        first_error = std::current_exception();
        loaded.error = error.what();
      }
    }
    const auto files = std::views::reverse(loaded.files);
    if (const auto suspect = std::ranges::find_if(files, has_changed); suspect != files.end()) {
      resources.set(*suspect, request.last_good.at(suspect->string()));
      if (current.draft && current.draft->file == *suspect) current.draft.reset();
    } else if (!may_lack_artwork || !request.last_good.contains(loaded.rig_file.string()) ||
               std::exchange(lacks_artwork, true)) {
      std::rethrow_exception(first_error);
    }
  }
}

OutputSetup load_output(const SignalRequest& request, OutputSetup setup,
                        const FileTexts& substitutes) {
  MemoryResources resources(substitutes, &disk());
  return load_output(resources, request, std::move(setup));
}

TomlFile read_toml(const fs::path& path, const FileTexts& substitutes) {
  MemoryResources resources(substitutes, &disk());
  return read_toml(resources, path);
}

}  // namespace animac
