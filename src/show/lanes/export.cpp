#include "show/lanes/export.hpp"

#include "base/wording.hpp"
#include "show/lanes/export_forms.hpp"
#include "show/lanes/form.hpp"
#include "show/lanes/output.hpp"

namespace animac {
namespace {

// An earlier export may be replaced, as any render may. A performance may not.
void refuse_other_tape(const std::filesystem::path& output) {
  if (std::error_code unknown; !is_regular_file(output, unknown)) return;
  try {
    const ReelReader has_clock(open_tracks({&output, 1}), 0, 0, {});
  } catch (const Error&) {
    return;
  }
  throw Error({output.string()}, "this already exists, and is a tape",
              "choose another name, or add --overwrite");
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
  if (request.output != "-") {
    refuse_own_input(request.output, tape.files());
    if (!request.overwrite) refuse_other_tape(request.output);
  }

  if (form == LaneForm::csv) {
    if (lanes.empty()) lanes = tape.lanes();
    export_lane_csv(tape, lanes, request.output, watch);
    return "";
  }

  const double surveyed = form == LaneForm::midi ? 0.5 : 0.2;
  const LaneSurvey survey = survey_lanes(tape, watch.part(0, surveyed));
  if (lanes.empty()) lanes = survey.moving;
  if (lanes.empty())
    throw Error({request.tape}, "nothing on this tape moves", "pick some lanes with --lanes");
  if (form == LaneForm::wav)
    return export_lane_wav(tape, survey, lanes, request.output, watch.part(surveyed, 1));
  export_lane_midi(tape, survey, lanes, request.output, watch.part(surveyed, 1));
  return "";
}

}  // namespace animac
