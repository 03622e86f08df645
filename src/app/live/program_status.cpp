#include "app/live/program_status.hpp"

#include <algorithm>
#include <utility>

namespace animac {

ProgramStatus program_status(const LoadedProgram& loaded, const ShowPlayer& show,
                             std::string error) {
  const auto uses_joystick = [](const Control& control) {
    return is_joystick(control.knob.source);
  };
  ProgramStatus status{.name = loaded.name,
                       .entry = loaded.entry,
                       .entries = loaded.entries(),
                       .learned_file = loaded.learned_file,
                       .error = std::move(error),
                       .listens = inputs_used(loaded.program) > 0 && !show.has_song(),
                       .has_joystick = std::ranges::any_of(loaded.program.controls, uses_joystick),
                       .is_show = loaded.show.has_value(),
                       .rig_file = loaded.rig_file,
                       .rig_text = loaded.rig_text,
                       .length_s = show.length_s(),
                       .cue_wait = show.wait(),
                       .show_file = loaded.show_file};
  if (!loaded.show) return status;

  for (const ShowFile::Entry& piece : loaded.show->set_list) status.names.push_back(piece.name);
  if (const LoadedProgram* next = show.cued(); next != nullptr && next->show)
    status.cued = find_again(*next->show, next->entry, *loaded.show);
  if (const auto text = loaded.texts.find(loaded.show_file.string()); text != loaded.texts.end())
    status.show_text = text->second;
  return status;
}

}  // namespace animac
