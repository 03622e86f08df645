#pragma once

#include <algorithm>

#include "core/base/transition.hpp"
#include "load/formats/controls/map_file.hpp"
#include "load/formats/setup_file.hpp"

namespace animac {

inline constexpr std::size_t max_set_list = 128;
inline constexpr double max_fade_s = 3600;
inline constexpr double max_piece_s = 86400;

enum class PieceStart { now, bar, fader };
enum class PieceEnd { stay, next };

inline constexpr auto piece_start_words = std::to_array<std::string_view>({"now", "bar", "fader"});
inline constexpr auto piece_end_words = std::to_array<std::string_view>({"stay", "next"});

// A show: its set-up and set list. Each field matches the flag of the same name, and paths are
// resolved.
struct ShowFile {
  struct Entry {
    std::string rig;
    std::string name;               // "dancer", or "dancer-2" the second time
    std::vector<std::string> maps;  // the show's, and then its own

    Transition transition;  // `transition` and `fade`: how it arrives
    PieceStart start = PieceStart::now;
    std::optional<std::string> sound, midi_file, tape;
    std::optional<double> tempo_bpm;
    std::optional<double> length_s;  // as written
    PieceEnd then = PieceEnd::stay;
    std::string settings;  // a digest of its `set`, only to tell it from another of the same rig

    bool has_files() const noexcept { return sound || midi_file || tape; }
    bool operator==(const Entry&) const = default;
  };

  SavedSetup setup;
  std::vector<std::string> midi, serial;
  std::optional<std::string> osc, input_device, sound, midi_file, monitor;
  std::vector<Entry> set_list;
  std::vector<Diagnostic> warnings;
  // If `osc` or `vmc` named a host, which has been left out.
  std::optional<Diagnostic> osc_warning, vmc_warning;

  const std::optional<std::string>& sound_of(std::size_t entry) const noexcept {
    return set_list[entry].sound ? set_list[entry].sound : sound;
  }
  bool has_songs() const noexcept {
    return std::ranges::any_of(set_list,
                               [](const Entry& entry) { return entry.sound.has_value(); });
  }
};

inline bool is_show(TomlFile& file) { return file.root().has("rig"); }

// Throws Error.
ShowFile read_show(TomlFile& file);

// Where an entry of a set list has got to, once that has been edited or reordered.
std::optional<std::size_t> find_again(const ShowFile& before, std::size_t entry,
                                      const ShowFile& after);

// Applies one entry's values to its rig, and returns the controls and scenes written in the show
// file itself. Call `read_show` first. Throws Error.
MapFile read_show_entry(TomlFile& file, std::size_t entry, Rig& rig);

}  // namespace animac
