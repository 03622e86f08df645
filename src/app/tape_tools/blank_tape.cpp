#include "app/tape_tools/blank_tape.hpp"

#include "app/files/load_program.hpp"
#include "app/render/render.hpp"
#include "app/tape_tools/write_tape.hpp"
#include "tape/file/recording_file.hpp"

namespace animac {

void make_blank_tape(const BlankTapeRequest& request, const JobReporter& reporter) {
  if (request.seconds == 0.0) throw UsageError("--seconds cannot be 0", "give the tape a length");
  LoadedProgram loaded = load_program({.rig = request.rig, .settings = request.settings});
  reporter.warn_all(loaded.warnings);
  TapeDefaults defaults{.program = std::move(loaded.program), .end = to_flicks(default_render_s)};
  const std::optional<std::string>& sound =
      !request.sound && loaded.show ? loaded.show->sound_of(loaded.entry) : request.sound;
  if (sound) defaults.add_sound(*sound);
  if (request.seconds) defaults.end = to_flicks(*request.seconds);
  check_recordable(request.output, request.overwrite);

  LaneInput nothing;
  write_tape(defaults, nothing, request.output, request.overwrite, reporter);
}

}  // namespace animac
