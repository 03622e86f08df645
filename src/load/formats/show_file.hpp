#pragma once

#include "load/formats/controls/map_file.hpp"
#include "load/formats/setup_file.hpp"

namespace animac {

inline constexpr std::size_t max_set_list = 128;

// A show: its set-up and set list. Each field matches the flag of the same name, and paths are
// resolved.
struct ShowFile {
  struct Entry {
    std::string rig;
    std::string name;               // "dancer", or "dancer-2" the second time
    std::vector<std::string> maps;  // the show's, and then its own
  };

  SavedSetup setup;
  std::vector<std::string> midi, serial;
  std::optional<std::string> osc, input_device, sound, midi_file, monitor;
  std::vector<Entry> set_list;
};

inline bool is_show(TomlFile& file) { return file.root().has("rig"); }

// Throws Error.
ShowFile read_show(TomlFile& file);

// Applies one entry's values to its rig, and returns the controls and scenes written in the show
// file itself. Call `read_show` first. Throws Error.
MapFile read_show_entry(TomlFile& file, std::size_t entry, Rig& rig);

}  // namespace animac
