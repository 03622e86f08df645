#pragma once

#include "core/engine/state.hpp"
#include "load/text/toml/file.hpp"
#include "tape/file/program_request.hpp"

namespace animac {

// Everything needed to resume a show in another process.
struct SavedShow {
  std::filesystem::path folder;    // the base for its relative paths
  std::string rig;                 // as RIG would name it
  std::vector<std::string> flags;  // of `play`, one argument each
  std::string entry;               // of the set list
  std::optional<RigDraft> draft;
  std::optional<std::string> show_draft;
  FileTexts last_good;
  bool ignores_saved_setup = false;
  ProcessorState state;
  bool was_recording = false;
  std::vector<std::string> pending_messages;  // not yet shown to the performer
};

// resume.toml in the user's settings folder. Throws Error if there is no home folder.
std::filesystem::path saved_show_path();

// These throw Error.
std::string to_toml(const SavedShow& show);
SavedShow read_saved_show(TomlFile file);
void save_show(const SavedShow& show);

// Keeps the last show under its rig's name, so that starting another does not lose it.
void set_saved_show_aside();

// The last show or, if a rig is named, the last of that name. Throws Error, or UsageError if that
// rig has not played.
std::filesystem::path find_saved_show(const std::string& rig);
SavedShow load_saved_show(const std::filesystem::path& path);

}  // namespace animac
