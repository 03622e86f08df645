#include "app/tape_tools/import.hpp"

#include "core/base/message_format.hpp"
#include "media/output_guard.hpp"
#include "tape/file/recording_file.hpp"
#include "media/lane_format.hpp"
#include "app/tape_tools/import_formats.hpp"
#include "load/program/load.hpp"

namespace animac {
namespace {

LaneForm form_to_import(const std::string& name) {
  if (const auto form = lane_form_of(name)) return *form;
  const std::string ending = file_ending(name);
  if (ending == ".tsv" || ending == ".txt") return LaneForm::csv;
  if (ending == ".rmi") return LaneForm::midi;
  if (ending == ".flac" || ending == ".aiff" || ending == ".aif") return LaneForm::wav;
  throw UsageError("cannot tell what is in " + in_quotes(name),
                   "name a .csv, .mid or .wav file, or give - for CSV");
}

LaneGround ground_for_import(const LaneImportRequest& request, const LaneWatch& watch) {
  LaneGround ground;
  if (request.base) {
    ground.base = std::make_unique<LaneTape>(*request.base, request.rig, watch);
    ground.sound = ground.base->reader().sound();
  }
  LoadedAct loaded =
      request.rig
          ? load_act({.rig = *request.rig, .settings = request.settings, .maps = request.maps})
          : load_act({.settings = request.settings,
                      .maps = request.maps,
                      .tape = {request.base.value_or("")}});
  watch.warn_of(loaded.warnings);
  ground.act = std::move(loaded.act);

  const Rig& rig = ground.act.rig;
  for (const std::string_view setting : request.settings) {
    for (const ParamId id : rig.params().match(trimmed(setting.substr(0, setting.rfind('='))))) {
      if (id < lane_count(rig.params())) ground.pinned.push_back(id);
    }
  }
  const std::optional<std::string>& sound =
      !request.sound && !ground.sound && loaded.show ? loaded.show->sound : request.sound;
  if (sound) ground.add_sound(*sound);
  return ground;
}

}  // namespace

void import_lanes(const LaneImportRequest& request, const LaneWatch& watch) {
  if (!request.rig && !request.base)
    throw UsageError("RIG is required", "name the rig that the lanes are for, or give --tape");
  const LaneForm form = form_to_import(request.file);
  const LaneGround ground = ground_for_import(request, watch);
  note_input(request.file == "-" ? "/dev/stdin" : request.file);
  check_recordable(request.output, request.overwrite);

  const LaneImportJob job{request, ground, ParamTable(LaneList(ground.act.rig.params()).roster())};
  const double read = form == LaneForm::wav ? 0 : 0.2;
  const LaneWatch reading = watch.part(0, read);
  std::unique_ptr<LaneInput> input = form == LaneForm::csv   ? read_lane_csv(job, reading)
                                     : form == LaneForm::wav ? read_lane_wav(job, reading)
                                                             : read_lane_midi(job, reading);
  if (input && !request.maps.empty())
    watch.warn({request.file}, "this names its own lanes", "so --map does nothing");
  if (!input) input = read_played_midi(job, reading);
  lay_tape(ground, *input, request.output, request.overwrite, watch.part(read, 1));
}

}  // namespace animac
