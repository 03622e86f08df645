#include "app/tape_tools/export.hpp"

#include "core/base/message_format.hpp"
#include "app/tape_tools/export_formats.hpp"
#include "media/lane_format.hpp"

namespace animac {
namespace {

Replace replace_for_export(const LaneExportRequest& request, LaneForm form, LaneTape& tape,
                           const LaneWatch& watch) {
  std::error_code unknown;
  const bool is_remade = form == LaneForm::csv && !request.overwrite &&
                         std::filesystem::is_regular_file(request.output, unknown) &&
                         !is_read_only(request.output) &&
                         is_csv_of(tape, request.output, watch.part(0, 0));
  const Replace replace = unless_overwriting(Replace::render, request.overwrite || is_remade);
  check_replaceable(request.output, replace);
  return replace;
}

}  // namespace

std::string export_lanes(const LaneExportRequest& request, const LaneWatch& watch) {
  const std::optional<LaneForm> form = lane_form_of(request.output);
  if (!form) {
    throw UsageError("cannot tell what to write to " + in_quotes(request.output),
                     "end its name in .csv, .mid or .wav, or give - for CSV");
  }
  LaneTape tape(request.tape, request.rig, watch);
  std::vector<ParamId> lanes = tape.pick(request.lanes);
  const Replace replace =
      request.output == "-" ? Replace::nothing : replace_for_export(request, *form, tape, watch);

  if (form == LaneForm::csv) {
    if (lanes.empty()) lanes = tape.lanes();
    export_lane_csv(tape, lanes, request.output, replace, watch);
    return "";
  }

  const double surveyed = form == LaneForm::midi ? 0.5 : 0.2;
  const LaneSurvey survey = survey_lanes(tape, watch.part(0, surveyed));
  if (lanes.empty()) lanes = survey.moving;
  if (lanes.empty())
    throw Error({request.tape}, "nothing on this tape moves", "pick some lanes with --lanes");
  if (form == LaneForm::wav)
    return export_lane_wav(tape, survey, lanes, request.output, replace, watch.part(surveyed, 1));
  export_lane_midi(tape, survey, lanes, request.output, replace, watch.part(surveyed, 1));
  return "";
}

}  // namespace animac
