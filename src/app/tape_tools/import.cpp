#include "app/tape_tools/import.hpp"

#include "app/files/load_program.hpp"
#include "app/tape_tools/import_formats.hpp"
#include "core/base/message_format.hpp"
#include "load/resources/file_names.hpp"
#include "media/file_kinds.hpp"
#include "media/lane_format.hpp"
#include "media/output_guard.hpp"
#include "tape/file/recording_file.hpp"

namespace animac {
namespace {

LaneFormat import_format_of(const std::string& name) {
  if (const auto form = lane_format_of(name)) return *form;
  const std::string ending = file_extension(name);
  if (ending == ".tsv" || ending == ".txt") return LaneFormat::csv;
  if (has_midi_extension(name)) return LaneFormat::midi;
  if (has_tape_extension(name)) return LaneFormat::wav;
  throw UsageError("cannot tell what is in " + in_quotes(name),
                   "name a .csv, .mid or .wav file, or give - for CSV");
}

TapeDefaults defaults_for_import(const LaneImportRequest& request, const JobReporter& reporter) {
  TapeDefaults defaults;
  if (request.base) {
    defaults.base = std::make_unique<LaneTable>(*request.base, request.rig, reporter);
    defaults.sound = defaults.base->reader().sound();
  }
  LoadedProgram loaded =
      request.rig
          ? load_program({.rig = *request.rig, .settings = request.settings, .maps = request.maps})
          : load_program({.settings = request.settings,
                          .maps = request.maps,
                          .tape = {request.base.value_or("")}});
  reporter.warn_all(loaded.warnings);
  defaults.program = std::move(loaded.program);

  const Rig& rig = defaults.program.rig;
  for (const std::string_view setting : request.settings) {
    for (const ParamId id : rig.params().match(trimmed(setting.substr(0, setting.rfind('='))))) {
      if (id < lane_count(rig.params())) defaults.pinned.push_back(id);
    }
  }
  const std::optional<std::string>& sound = !request.sound && !defaults.sound && loaded.show
                                                ? loaded.show->sound_of(loaded.entry)
                                                : request.sound;
  if (sound) defaults.add_sound(*sound);
  return defaults;
}

}  // namespace

void import_lanes(const LaneImportRequest& request, const JobReporter& reporter) {
  if (!request.rig && !request.base)
    throw UsageError("RIG is required", "name the rig that the lanes are for, or give --tape");
  const LaneFormat form = import_format_of(request.file);
  const TapeDefaults defaults = defaults_for_import(request, reporter);
  note_input(request.file == "-" ? "/dev/stdin" : request.file);
  check_recordable(request.output, request.overwrite);

  const LaneImportJob job{request, defaults,
                          ParamTable(LaneList(defaults.program.rig.params()).member_names())};
  const double read = form == LaneFormat::wav ? 0 : 0.2;
  const JobReporter reading = reporter.part(0, read);
  std::unique_ptr<LaneInput> input = form == LaneFormat::csv   ? read_lane_csv(job, reading)
                                     : form == LaneFormat::wav ? read_lane_wav(job, reading)
                                                               : read_lane_midi(job, reading);
  if (input && !request.maps.empty())
    reporter.warn({request.file}, "this names its own lanes", "so --map does nothing");
  if (!input) input = read_played_midi(job, reading);
  write_tape(defaults, *input, request.output, request.overwrite, reporter.part(read, 1));
}

}  // namespace animac
