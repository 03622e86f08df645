#pragma once

#include "app/render/show_player.hpp"

namespace animac {

// What is playing, for the views.
struct ProgramStatus {
  std::string name;
  std::size_t entry, entries;
  std::filesystem::path learned_file;
  std::string error;  // why the files on disk are not playing
  bool listens;       // uses audio or CV inputs
  bool has_joystick;
  bool is_show;
  std::filesystem::path rig_file;
  std::string rig_text;

  // Of a show. `Frame::piece` has the time into the piece, and how far it has arrived.
  std::vector<std::string> names;   // of the whole set list
  std::optional<double> length_s;   // of the piece that is playing
  std::optional<std::size_t> cued;  // the piece that will begin with no further command,
  ShowPlayer::Wait cue_wait;        // and when
  std::filesystem::path show_file;
  std::string show_text;  // or its draft
};

// `loaded` is the piece that `show` is playing.
ProgramStatus program_status(const LoadedProgram& loaded, const ShowPlayer& show,
                             std::string error);

}  // namespace animac
