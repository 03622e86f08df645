#pragma once

#include "core/base/midi_sequence.hpp"
#include "load/program/loaded_program.hpp"
#include "tape/file/program_request.hpp"

namespace animac {

// Whether the first piece follows the last.
inline bool loops(const ShowFile& show) noexcept {
  return show.set_list.back().then == PieceEnd::next;
}

// From a piece's start to that of the next one's fade: its `length`, or else so long that the fade
// ends as its files do.
std::optional<double> length_in_show(const ShowFile& show, std::size_t entry,
                                     std::optional<double> files_s);

// Where `rig`, `next_rig` or `previous_rig` leads from `entry`, which may be off the list.
int entry_asked_for(const ControlCommand& command, const ShowFile& show,
                    std::size_t entry) noexcept;

struct TimedChange {
  double time_s = 0;
  ControlCommand command;
  std::size_t entry = 0;
};

bool can_change_piece(const Program& program) noexcept;

// The first message after `after_s` that leaves this piece of a show by the controls of `program`.
// The file begins at `begin_s`.
std::optional<TimedChange> next_file_change(const Program& program, const LoadedProgram& piece,
                                            const MidiSequence& file, double begin_s,
                                            double after_s);

// When one piece plays, if nobody touches the show.
struct PieceTimes {
  std::size_t entry = 0;
  std::string name;
  double start_s = 0;
  std::optional<double> end_s;  // of its length, or else of its keys and clips
  double arrived_s = 0;
};

// `first` and the pieces that follow it by themselves up to the last, which this loads. A bar line
// is found from the tempos as they are written. Throws Error.
std::vector<PieceTimes> show_times(ProgramRequest request, const LoadedProgram& first);

}  // namespace animac
