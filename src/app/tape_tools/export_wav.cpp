#include <fmt/format.h>

#include "app/tape_tools/export_formats.hpp"
#include "app/tape_tools/legend.hpp"
#include "core/base/text.hpp"
#include "tape/file/safe_output.hpp"

namespace animac {
namespace {

constexpr std::size_t max_voltage_lanes = 1024;  // libsndfile's limit

struct VoltageLane {
  ParamId id;
  const ParamSpec* row;
  double full_scale;
};

// Ramps between frames; a frame's own value is on its first sample. A choice steps instead, for use
// as a gate.
void ramp_voltage(const VoltageLane& lane, float from, float to, std::span<float> out,
                  std::size_t width, std::size_t samples) {
  const ParamSpec& row = *lane.row;
  if (std::isnan(from)) from = to = 0;
  if (std::isnan(to) || row.kind == Kind::choice) to = from;
  for (std::size_t i = 0; i < samples; ++i) {
    const double value =
        between(row, from, to, static_cast<double>(i) / static_cast<double>(samples));
    out[i * width] = static_cast<float>(std::clamp(value / lane.full_scale, -1.0, 1.0));
  }
}

void record_voltages(LaneTable& tape, std::span<const VoltageLane> lanes, RecordingFile& file,
                     const JobReporter& reporter) {
  Values earlier;
  std::vector<float> block;
  const auto ramp_to = [&](Flicks time, const Values& later) {
    const std::size_t samples = ceil_div(time - tape.first(), tape_sample) - file.frames();
    if (samples == 0) return;
    block.resize(samples * lanes.size());
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      ramp_voltage(lanes[i], earlier[lanes[i].id], later[lanes[i].id], std::span(block).subspan(i),
                   lanes.size(), samples);
    }
    file.append(block);
  };
  Flicks end = 0;
  tape.walk(reporter, [&](const LaneTable::Cursor& row) {
    ramp_to(row.frame_span().start, row.lanes());
    earlier = row.lanes();
    end = row.frame_span().end;
  });
  ramp_to(end, earlier);
}

}  // namespace

std::string export_lane_wav(LaneTable& tape, const LaneStats& stats, std::span<const ParamId> lanes,
                            const std::string& output, Replace replace,
                            const JobReporter& reporter) {
  if (lanes.size() > max_voltage_lanes) {
    throw UsageError(fmt::format("{} lanes are too many for a WAV file", lanes.size()),
                     fmt::format("pick at most {} with --lanes", max_voltage_lanes));
  }
  RecordingFormat format{.rate_hz = tape_rate_hz,
                         .channels = static_cast<int>(lanes.size()),
                         .stamp_s = std::max(to_seconds(tape.reader().stamp() + tape.first()), 0.0),
                         .description = "animac lanes"};
  std::string& legend = format.chunks[legend_chunk] = file_legend(tape, stats) + '\n';
  std::vector<VoltageLane> voltages;
  std::string told;
  for (const ParamId id : lanes) {
    const double usual = live_full_scale(tape.params().spec(id));
    const double reach = stats.lanes[id].span.magnitude();
    double full = usual;
    while (reach > 1.005 * full) full *= 2;  // the margin allows for a noisy tape
    voltages.push_back({id, &tape.params().spec(id), full});
    const std::string path = tape.params().path(id);
    legend += fmt::format("animac: channel={} full={} lane={}\n", voltages.size(), full, path);
    told += fmt::format(
        "channel {}: {}, full scale is {:.7g}{}\n", voltages.size(), printable(path), full,
        full == usual ? "" : fmt::format(" (it goes past the usual {:.7g})", usual));
  }
  if (legend.size() > max_chunk_bytes) {
    format.chunks.clear();
    reporter.warn({output}, "the list of lanes is too long to go in this file",
                  "give --lanes again to import it");
  }

  const double bytes = to_seconds(stats.end - tape.first()) * tape_rate_hz * format.channels * 4;
  record_atomically(output, replace, bytes, [&](const std::filesystem::path& draft) {
    RecordingFile file(draft, format, false);
    record_voltages(tape, voltages, file, reporter);
    file.close();
  });
  return told;
}

}  // namespace animac
