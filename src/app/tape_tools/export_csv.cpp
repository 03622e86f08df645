#include <fmt/format.h>

#include <fstream>
#include <map>
#include <utility>

#include "app/tape_tools/export_formats.hpp"
#include "load/text/text_file.hpp"
#include "media/csv.hpp"
#include "media/output_file.hpp"

namespace animac {
namespace {

// Nine places are within half a flick.
std::string csv_time(Flicks time) {
  std::string text = fmt::format("{:.9f}", to_seconds(time));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

void emit_lane_csv(LaneTable& tape, std::span<const ParamId> lanes, const JobReporter& reporter,
                   const std::function<void(std::string_view)>& emit) {
  std::string text = "time";
  const auto flush = [&] {
    emit(text);
    text.clear();
  };
  for (const ParamId lane : lanes) text += ',' + csv_text(tape.params().path(lane));
  text += '\n';

  // Most lanes are still, and formatting is most of the work.
  Values values(lanes.size(), NAN);
  std::vector<std::string> cells(lanes.size());
  tape.walk(reporter, [&](const LaneTable::Cursor& row) {
    text += csv_time(row.frame_span().start);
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
}

// Those whose paths make up the heading, in its order.
std::vector<ParamId> lanes_headed(const LaneTable& tape, std::string heading) {
  std::map<std::size_t, ParamId> places;
  heading += ',';
  for (const ParamId lane : tape.lanes())
    places[heading.find(',' + csv_text(tape.params().path(lane)) + ',')] = lane;
  places.erase(std::string::npos);
  std::vector<ParamId> lanes;
  lanes.reserve(places.size());
  for (const auto& [place, lane] : places) lanes.push_back(lane);
  return lanes;
}

}  // namespace

void export_lane_csv(LaneTable& tape, std::span<const ParamId> lanes, const std::string& output,
                     Replace replace, const JobReporter& reporter) {
  if (output == "-") return emit_lane_csv(tape, lanes, reporter, write_stdout);
  OutputFile file(output, replace);
  emit_lane_csv(tape, lanes, reporter, [&](std::string_view text) { file.write(text); });
  file.commit();
}

bool is_csv_of(LaneTable& tape, const std::string& file, const JobReporter& reporter) {
  struct Differs : std::exception {};
  std::ifstream old(std::filesystem::path(file), std::ios::binary);
  std::string bytes(max_text_bytes, '\0');
  if (!old.getline(bytes.data(), std::ssize(bytes)).seekg(0)) return false;
  bytes.resize(bytes.find('\0'));
  try {
    emit_lane_csv(tape, lanes_headed(tape, bytes), reporter, [&](std::string_view text) {
      bytes.resize(text.size());
      if (!old.read(bytes.data(), std::ssize(bytes)) || bytes != text) throw Differs();
    });
  } catch (const Differs&) {
    return false;
  }
  return old.peek() == std::ifstream::traits_type::eof();
}

}  // namespace animac
