#include "app/tape_tools/export.hpp"

#include <fmt/format.h>

#include "app/tape_tools/export_formats.hpp"
#include "core/base/message_format.hpp"
#include "media/lane_format.hpp"

namespace animac {
namespace {

Replace replace_for_export(const LaneExportRequest& request, LaneFormat form, LaneTable& tape,
                           const JobReporter& reporter) {
  std::error_code unknown;
  const bool is_remade = form == LaneFormat::csv && !request.overwrite &&
                         std::filesystem::is_regular_file(request.output, unknown) &&
                         !is_read_only(request.output) &&
                         is_csv_of(tape, request.output, reporter.part(0, 0));
  const Replace replace = unless_overwriting(Replace::render, request.overwrite || is_remade);
  check_replaceable(request.output, replace);
  return replace;
}

}  // namespace

std::string export_lanes(const LaneExportRequest& request, const JobReporter& reporter) {
  const std::optional<LaneFormat> form = lane_format_of(request.output);
  if (!form) {
    throw UsageError("cannot tell what to write to " + in_quotes(request.output),
                     "end its name in .csv, .mid or .wav, or give - for CSV");
  }
  LaneTable tape(request.tape, request.rig, reporter);
  std::vector<ParamId> lanes = tape.pick(request.lanes);
  const Replace replace =
      request.output == "-" ? Replace::nothing : replace_for_export(request, *form, tape, reporter);

  if (form == LaneFormat::csv) {
    if (lanes.empty()) lanes = tape.lanes();
    export_lane_csv(tape, lanes, request.output, replace, reporter);
    return "";
  }

  const double surveyed = form == LaneFormat::midi ? 0.5 : 0.2;
  const LaneStats stats = measure_lanes(tape, reporter.part(0, surveyed));
  if (lanes.empty()) {
    lanes = stats.moving;
    const auto faint = std::ranges::count_if(stats.lanes, [](const LaneStats::Lane& lane) {
      return !lane.moves && lane.span.width() > 0;
    });
    if (faint > 0) {
      reporter.warn(
          {request.tape},
          fmt::format("this tape has been processed, so {} of its lanes are left out, whose moves "
                      "cannot be told from noise",
                      faint),
          "name any that you want with --lanes");
    }
  }
  if (lanes.empty())
    throw Error({request.tape}, "nothing on this tape moves", "pick some lanes with --lanes");
  if (form == LaneFormat::wav)
    return export_lane_wav(tape, stats, lanes, request.output, replace, reporter.part(surveyed, 1));
  export_lane_midi(tape, stats, lanes, request.output, replace, reporter.part(surveyed, 1));
  return "";
}

}  // namespace animac
