#include "app/tape_tools/blank_tape.hpp"

#include "tape/file/recording_file.hpp"
#include "app/tape_tools/write_tape.hpp"
#include "app/render/render.hpp"

namespace animac {

void make_blank_tape(const BlankTapeRequest& request, const LaneWatch& watch) {
  if (request.seconds == 0.0) throw UsageError("--seconds cannot be 0", "give the tape a length");
  LoadedAct loaded = load_act({.rig = request.rig, .settings = request.settings});
  watch.warn_of(loaded.warnings);
  LaneGround ground{.act = std::move(loaded.act), .end = to_flicks(default_render_s)};
  const std::optional<std::string>& sound =
      !request.sound && loaded.show ? loaded.show->sound : request.sound;
  if (sound) ground.add_sound(*sound);
  if (request.seconds) ground.end = to_flicks(*request.seconds);
  check_recordable(request.output, request.overwrite);

  LaneInput nothing;
  lay_tape(ground, nothing, request.output, request.overwrite, watch);
}

}  // namespace animac
