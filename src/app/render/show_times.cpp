#include "app/render/show_times.hpp"

#include "app/files/load_program.hpp"
#include "tape/stream/piece_files.hpp"

namespace animac {
namespace {

double rounded_up_to(double value, double step) { return step * std::ceil((value - 1e-6) / step); }

}  // namespace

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
    const std::optional<double> own_s = piece_length_s(entry);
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
