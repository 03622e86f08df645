#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "core/engine/program.hpp"
#include "core/scope/output.hpp"
#include "load/formats/show_file.hpp"

namespace animac {

// Layers of controls, lowest first. The user's own come above these.
inline constexpr int default_layer = 0;
inline constexpr int controller_layer = 1;

// Edited text that is played instead of the rig's file.
struct RigDraft {
  std::filesystem::path file;
  std::string text;
  bool is_new = false;  // another figure, which nothing that was written for the file is meant for

  bool operator==(const RigDraft&) const = default;
};

// The texts of files, by their paths. An empty one stands for a file that was not there.
using FileTexts = std::map<std::string, std::string>;

// The file or, if it has one, its substitute. Throws Error.
TomlFile read_toml(const std::filesystem::path& path, const FileTexts& substitutes);

// What the user asked to play, as they typed it.
struct ProgramRequest {
  std::string rig;                    // a file, the name of a shipped rig, or a show
  std::vector<std::string> settings;  // PATH=VALUE; a later one wins
  std::vector<std::string> maps;      // map files; a later one wins
  std::size_t entry = 0;              // index in a show's set list
  std::string entry_name;             // wins over `entry`; left out, a tape's own does
  bool use_sidecars = false;          // load the rig's learned controls and stored scenes too
  std::vector<std::string> tape;      // to match the rig to; with no `rig`, the tape's own is used
  std::vector<std::string> arm;
  double time_s = 0;  // on the tape, which may have several rigs
  std::optional<RigDraft> draft;
  bool still = false;                  // no animation; only controllers move it
  std::optional<std::string> script;   // with no `rig` or `tape`, it names the rig
  std::optional<double> script_end_s;  // for its last segments, if they have no end
  FileTexts last_good;                 // for `load_last_good`

  void remember(const FileTexts& good) {
    for (const auto& [path, text] : good) last_good[path] = text;
  }
};

struct LoadedProgram {
  Program program;
  std::vector<Diagnostic> warnings;
  std::string name;
  std::optional<ShowFile> show;
  std::size_t entry = 0;
  std::vector<std::filesystem::path>
      files;  // every source file, including optional ones that are missing
  std::filesystem::path learned_file;  // where a learned control goes
  std::filesystem::path scenes_file;
  std::filesystem::path rig_file;
  std::string rig_text;  // the file's text, ignoring any draft
  double begin_s = 0;    // where the tape begins
  FileTexts texts;       // of the show, the script, the maps, and the rig with its parts
  std::string error;     // why it is not made from its files as they stand

  std::size_t entries() const noexcept { return show ? show->set_list.size() : 1; }
};

// Throws Error for a bad file, and UsageError for a bad setting.
LoadedProgram load_program(const ProgramRequest& request);

// The same, but a file that has become faulty gives way to its text in `request.last_good`. If that
// is not enough and `may_lack_artwork`, a rig that once was good goes without the artwork that
// cannot be read. If it throws, `loaded.files` has those that it got to.
void load_last_good(const ProgramRequest& request, bool may_lack_artwork, LoadedProgram& loaded);

inline std::string with_last_good(const std::string& error) {
  return error + "; until then, what was last good plays";
}

// What signal the user asked for, as they typed it.
struct SignalRequest {
  std::optional<int> rate_hz;
  std::optional<std::string> channels;
  std::optional<std::string> scope;  // a file, or the name of a shipped profile
  double start_s = 0;
  std::optional<double> seconds;
  int slow = 1;

  std::optional<double> end_s() const {
    return seconds ? std::optional(start_s + *seconds) : std::nullopt;
  }
};

// Returns `setup` with the request applied; --channels wins over a profile's routing. Throws Error
// for a bad profile, and UsageError for the rest.
OutputSetup load_output(const SignalRequest& request, OutputSetup setup = {},
                        const FileTexts& substitutes = {});

// Throws UsageError unless each parameter that the routing outputs exists in the rig.
void check_sent_values(const Routing& routing, const Rig& rig);

}  // namespace animac
