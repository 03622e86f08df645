#pragma once

#include <memory>

#include "load/program/loaded_program.hpp"

namespace animac {

class LoadedScript;
class MapStack;
struct RigFile;

// Edited text that is played instead of the rig's file.
struct RigDraft {
  std::filesystem::path file;
  std::string text;
  bool is_new = false;  // a different figure, so the file's maps and settings may not fit it

  bool operator==(const RigDraft&) const = default;
};

// Options that apply to a rig from any source.
struct ProgramOptions {
  std::vector<std::string> settings;  // PATH=VALUE; a later one wins
  std::vector<std::string> maps;      // a later one wins
  bool use_sidecars = false;          // load the rig's learned controls and stored scenes too
  bool still = false;                 // no animation; only controllers move it
  bool may_lack_artwork = false;      // go without any that cannot be read
  LoadedScript* script = nullptr;
  std::optional<double> script_end_s;  // for its last segments, if they have no end
};

// A rig's text, and where its related files are. This class is for a rig's own file, and those
// derived from it for a show's entry and a tape. Everything throws Error, and `loaded.files` then
// has the files that were tried.
class RigSource {
 public:
  // `resources` and `loaded` outlive it.
  RigSource(Resources& resources, LoadedProgram& loaded, std::filesystem::path file, TomlFile toml);
  RigSource(const RigSource&) = delete;
  RigSource& operator=(const RigSource&) = delete;
  virtual ~RigSource() = default;

  // Plays the draft instead, if it is of this file.
  void resolve_draft(const RigDraft& draft);

  // Fills in `loaded`. Throws UsageError for a bad setting.
  void build(const ProgramOptions& options);

 protected:
  virtual RigFile read();
  virtual void load_artwork();
  virtual void begin_maps(MapStack& maps);

  Resources& resources_;
  LoadedProgram& loaded_;
  const std::filesystem::path file_;
  TomlFile toml_;
  std::optional<TomlFile> draft_;
  bool is_new_figure_ = false;
};

// Which rig of a set list.
struct ShowEntry {
  std::size_t index = 0;
  std::string name;  // wins, if the list has it
};

// For the file of a rig or of a show.
std::unique_ptr<RigSource> resolve_file(Resources& resources, const std::filesystem::path& file,
                                        const ShowEntry& entry, LoadedProgram& loaded);

// `name` is a file or a shipped script.
LoadedScript resolve_script(Resources& resources, const std::string& name, LoadedProgram& loaded);

// Loads a program from a file, a shipped rig or a show's first rig.
LoadedProgram load_rig(Resources& resources, const std::string& name,
                       const ProgramOptions& options = {});

}  // namespace animac
