#include "app/tape_tools/import_formats.hpp"

#include "core/base/text.hpp"
#include "core/engine/animator.hpp"

namespace animac {
namespace {

// Lower-cases the fixed words and, if exactly one bone matches, spells its name as the rig does.
std::string normalise_case(const ParamTable& params, std::string_view path) {
  std::string mended = lower_case(path);
  const std::size_t first = path.find('.') + 1;
  const std::size_t last = path.rfind('.');
  if (first == 0 || last < first) return mended;
  const std::string_view name = path.substr(first, last - first);
  const auto fits = [lower = lower_case(name)](const std::string& bone) {
    return lower_case(bone) == lower;
  };
  const std::vector<std::string>& bones = params.bone_names();
  const bool is_plain = std::ranges::count_if(bones, fits) == 1;
  return mended.replace(first, name.size(),
                        is_plain ? std::string_view(*std::ranges::find_if(bones, fits)) : name);
}

}  // namespace

std::vector<bool> LaneImportJob::wanted() const {
  std::vector<bool> picked(params.size(), request.lanes.empty());
  for (const ParamId lane : pick_lanes(params, request.lanes, match_every_lane))
    picked[lane] = true;
  return picked;
}

std::vector<ParamId> LaneImportJob::lanes_named(std::string_view path,
                                                const std::vector<bool>& wanted,
                                                const SourceLocation& place) const {
  std::vector<ParamId> lanes = match_lanes(params, path);
  if (lanes.empty()) lanes = match_lanes(params, normalise_case(params, path));
  if (lanes.empty() && request.lanes.empty()) {
    Diagnostic error = no_lane(params, path, place);
    if (!error.remedy.ends_with('?')) error.remedy += "; or pick the others with --lanes";
    if (printable(path) != path) error.remedy = "save the file as UTF-8 text";
    throw Error(std::vector{error});
  }
  std::erase_if(lanes, [&](ParamId lane) { return !wanted[lane]; });
  return lanes;
}

void apply_file_legend(const LaneLegend& legend, LaneInput& input) {
  const Range limits = rig_row("clock.refresh").limits;
  if (const auto start_s = legend.number("start", earliest_lane_s, max_time_s))
    input.begin = to_flicks(*start_s);
  if (const auto refresh_hz = legend.number("refresh", limits.min, limits.max))
    input.steady_hz = static_cast<float>(*refresh_hz);
}

}  // namespace animac
