#include "app/render/show_times.hpp"

#include <utility>

#include "app/files/load_program.hpp"
#include "core/control/control_engine.hpp"
#include "tape/stream/piece_files.hpp"

namespace animac {
namespace {

double rounded_up_to(double value, double step) { return step * std::ceil((value - 1e-6) / step); }

}  // namespace

std::optional<double> length_in_show(const ShowFile& show, std::size_t entry,
                                     std::optional<double> files_s) {
  const std::vector<ShowFile::Entry>& list = show.set_list;
  if (list[entry].length_s) return list[entry].length_s;
  if (!files_s || list[entry].then != PieceEnd::next) return files_s;
  return *files_s - std::min(list[(entry + 1) % list.size()].transition.fade_s, *files_s / 2);
}

int entry_asked_for(const ControlCommand& command, const ShowFile& show,
                    std::size_t entry) noexcept {
  if (command.type == CommandType::rig) return command.number - 1;
  if (command.type == CommandType::previous_rig) return static_cast<int>(entry) - 1;
  return entry + 1 == show.set_list.size() && loops(show) ? 0 : static_cast<int>(entry) + 1;
}

bool can_change_piece(const Program& program) noexcept {
  return std::ranges::any_of(program.controls, [](const Control& control) {
    return control.command && changes_rig(control.command->type);
  });
}

// It is played from its start, since a bank or a toggle may decide what a message does.
std::optional<TimedChange> next_file_change(const Program& program, const LoadedProgram& piece,
                                            const MidiSequence& file, double begin_s,
                                            double after_s) {
  if (!piece.show || !can_change_piece(program)) return std::nullopt;
  Queue<Notification> notifications(4096);
  ControlEngine controls(program.rig, program.controls, program.scenes, {&notifications});
  for (const auto& [time_s, message] : file.messages) {
    controls.receive(message, time_s);
    controls.transport().clear();
    for (Notification note; notifications.pop({&note, 1}) == 1;) {
      const auto* command = std::get_if<ControlCommand>(&note.payload);
      if (command == nullptr || !changes_rig(command->type) || begin_s + time_s <= after_s)
        continue;
      const int entry = entry_asked_for(*command, *piece.show, piece.entry);
      if (entry >= 0 && std::cmp_less(entry, piece.entries()) &&
          std::cmp_not_equal(entry, piece.entry))
        return TimedChange{begin_s + time_s, *command, static_cast<std::size_t>(entry)};
    }
  }
  return std::nullopt;
}

std::vector<PieceTimes> show_times(ProgramRequest request, const LoadedProgram& first) {
  constexpr double beats_per_bar = 4;
  std::vector<PieceTimes> times;
  LoadedProgram later;
  double start_s = 0;
  double beats = 0;
  for (const LoadedProgram* loaded = &first; loaded->show; loaded = &later) {
    const std::vector<ShowFile::Entry>& list = loaded->show->set_list;
    const ShowFile::Entry& entry = list[loaded->entry];
    const Program& program = loaded->program;
    const std::optional<double> own_s =
        length_in_show(*loaded->show, loaded->entry, piece_length_s(entry));
    const std::optional<double> played_s = own_s ? own_s : length_s(program.rig, program.motion);
    times.push_back({loaded->entry, loaded->name, start_s,
                     played_s ? std::optional(start_s + *played_s) : std::nullopt,
                     times.empty() ? 0 : start_s + entry.transition.fade_s});
    if (entry.then != PieceEnd::next || !own_s || loaded->entry + 1 == list.size()) break;

    const double frame_s = 1 / double{program.rig.rest()[param_id("clock.refresh")]};
    const double beat_s = 60 / double{program.rig.rest()[param_id("tempo.bpm")]};
    if (entry.has_files() || entry.tempo_bpm) beats = 0;
    double lasts_s = std::max(rounded_up_to(*own_s, frame_s), frame_s);
    if (list[loaded->entry + 1].start == PieceStart::bar) {
      const double bar = rounded_up_to(beats + (lasts_s - frame_s) / beat_s + 1e-5, beats_per_bar);
      lasts_s = rounded_up_to((bar - beats) * beat_s, frame_s);
    }
    start_s += lasts_s;
    beats += lasts_s / beat_s;
    request.entry = loaded->entry + 1;
    request.entry_name.clear();
    later = load_program(request);
  }
  return times;
}

}  // namespace animac
