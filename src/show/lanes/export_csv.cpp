#include <fmt/core.h>

#include <utility>

#include "formats/csv.hpp"
#include "formats/output_file.hpp"
#include "show/lanes/export_forms.hpp"

namespace animac {
namespace {

// Nine places are within half a flick.
std::string csv_time(Flicks time) {
  std::string text = fmt::format("{:.9f}", to_seconds(time));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace

void export_lane_csv(LaneTape& tape, std::span<const ParamId> lanes, const std::string& output,
                     const LaneWatch& watch) {
  std::optional<OutputFile> file;
  if (output != "-") file.emplace(output);
  std::string text = "time";
  const auto flush = [&] {
    file ? file->write(text) : write_stdout(text);
    text.clear();
  };
  for (const ParamId lane : lanes) text += ',' + csv_text(tape.params().path(lane));
  text += '\n';

  // Most lanes are still, and formatting is most of the work.
  Values values(lanes.size(), NAN);
  std::vector<std::string> cells(lanes.size());
  tape.walk(watch, [&](const LaneTape::Cursor& row) {
    text += csv_time(row.tile().start);
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      const float value = row.lanes()[lanes[i]];
      if (std::exchange(values[i], value) != value)
        cells[i] = std::isnan(value) ? "" : csv_number(value);
      text += ',';
      text += cells[i];
    }
    text += '\n';
    if (text.size() > 65536) flush();
  });
  flush();
  if (file) file->commit();
}

}  // namespace animac
