#pragma once

#include "load/program/load.hpp"
#include "load/program/output_setup.hpp"

namespace animac {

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
  bool still = false;                     // no animation; only controllers move it
  std::optional<std::string> script;      // with no `rig` or `tape`, it names the rig
  std::optional<double> script_end_s;     // for its last segments, if they have no end
  FileTexts last_good;                    // for `load_last_good`
  std::optional<std::string> show_draft;  // edited text, in place of the file that `rig` names
  std::vector<RigDraft> other_drafts;     // for the other pieces of that show

  void remember(const FileTexts& good) {
    for (const auto& [path, text] : good) last_good[path] = text;
  }
};

}  // namespace animac
