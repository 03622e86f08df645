#include "app/tape_tools/legend.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "load/text/parse_number.hpp"

namespace animac {

std::optional<LaneLegend> LaneLegend::parse(std::string_view line) {
  constexpr std::string_view mark = "animac:";
  constexpr std::string_view lane_key = "lane=";
  if (!line.starts_with(mark)) return std::nullopt;
  line = trimmed(line.substr(mark.size()));
  LaneLegend legend;
  while (!line.empty() && !line.starts_with(lane_key)) {
    const std::string_view word = line.substr(0, line.find(' '));
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos) return std::nullopt;
    if (const auto number = parse_number(word.substr(equals + 1)))
      legend.numbers.emplace(word.substr(0, equals), *number);
    line = trimmed(line.substr(word.size()));
  }
  if (!line.empty()) legend.lane = line.substr(lane_key.size());
  return legend;
}

std::optional<double> LaneLegend::number(std::string_view key, double min, double max) const {
  const auto found = numbers.find(key);
  if (found == numbers.end() || found->second < min || found->second > max) return std::nullopt;
  return found->second;
}

std::string file_legend(const LaneTable& tape, const LaneStats& stats) {
  const LaneStats::Lane& refresh = stats.lanes[param_id("clock.refresh")];
  const float middle_hz = (refresh.span.least + refresh.span.greatest) / 2;
  return fmt::format("animac: start={}{}", to_seconds(tape.first()),
                     refresh.moves ? "" : fmt::format(" refresh={}", middle_hz));
}

}  // namespace animac
