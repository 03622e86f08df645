#pragma once

#include <functional>

#include "load/formats/controls/map_file.hpp"
#include "load/formats/rig/rig_file.hpp"
#include "load/program/loaded_program.hpp"
#include "load/resources/resources.hpp"

namespace animac {

// What a tape's label records about its rig.
struct TapeOrigin {
  std::filesystem::path tape;
  std::string name, folder;  // the rig's
  Provenance provenance;
};

// Lays controls and scenes over a rig's own, and notes in the program where they came from. Call
// one of the `begin`s, and then `finish`. Everything throws Error.
class MapStack {
 public:
  // `loaded` has its rig and its name. It outlives the stack.
  MapStack(Resources& resources, LoadedProgram& loaded, const RigFile& rig, bool use_sidecars);

  // For a rig from a file. A show also gives the rig its entry's values.
  void begin(TomlFile* show);
  // For a tape's rig: the copies in its label, and over them the files that it was made with, as
  // far as they still exist and are valid. A knob may have been learned during the take, or since.
  void begin(const TapeOrigin& origin);

  // Adds the maps, the learned controls, the stored scenes and the default map.
  void finish(std::span<const std::string> maps);

 private:
  void add(const MapFile& map);
  void add_file(const std::filesystem::path& path);
  void add_if_there(const std::filesystem::path& path);
  void add_sidecars(const std::filesystem::path& rig);
  void add_entry(TomlFile& show, std::size_t entry, Rig& rig);
  void keep(Provenance::Copy copy);
  void add_taped(const std::function<void()>& work);

  Resources& resources_;
  LoadedProgram& loaded_;
  Provenance& provenance_;
  std::filesystem::path home_;               // the rig or show that the sidecar files belong to
  std::vector<std::filesystem::path> maps_;  // still to be added, under the user's
  bool is_taped_ = false;
  bool replaces_default_ = false;
};

}  // namespace animac
