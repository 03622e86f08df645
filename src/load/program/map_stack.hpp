#pragma once

#include <functional>

#include "load/program/load.hpp"
#include "tape/file/tape_label.hpp"

namespace animac {

// Lays controls and scenes over a rig's own, and notes in the act where they came from. Call one of
// the `begin`s, and then `finish`. Everything throws Error.
class MapStack {
 public:
  // `loaded` has its rig and its name. All three outlive the stack.
  MapStack(LoadedProgram& loaded, const ProgramRequest& request, const FileTexts& substitutes,
           const RigFile& rig);

  // For a rig from a file. A show also gives the rig its entry's values.
  void begin(TomlFile* show);
  // For a tape's rig: the copies in its label, and over them the files that it was made with, as
  // far as they are still there and sound. A knob may have been learned during the take, or since.
  void begin(const TapeLabel& label, const std::filesystem::path& tape);

  // Adds the maps, what was learned and stored, and the default map.
  void finish();

 private:
  void add(const MapFile& map);
  void add_file(const std::filesystem::path& path);
  void add_if_there(const std::filesystem::path& path);
  void add_memories(const std::filesystem::path& rig);
  void add_entry(TomlFile& show, std::size_t entry, Rig& rig);
  void keep(Provenance::Copy copy);
  void add_taped(const std::function<void()>& work);

  LoadedProgram& loaded_;
  const ProgramRequest& request_;
  const FileTexts& substitutes_;
  Provenance& provenance_;
  std::filesystem::path home_;  // the rig or show that keeps what is learned and stored
  std::vector<std::filesystem::path> maps_;  // still to be added, under the request's
  bool is_taped_ = false;
  bool replaces_default_ = false;
};

}  // namespace animac
