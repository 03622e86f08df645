#include <fmt/format.h>

#include <utility>

#include "app/tape_tools/export_formats.hpp"
#include "app/tape_tools/legend.hpp"
#include "media/midi_writer.hpp"

namespace animac {
namespace {

// The standard gives controllers 20 to 31 no meaning, and the default map does not use them.
constexpr int first_lane_cc = 20;
constexpr int lanes_per_channel = 12;
constexpr int lanes_per_port = 16 * lanes_per_channel;

struct MidiLane {
  ParamId id;
  int channel;  // from 0
  int cc;
  LaneRange range;
  int position = -1;
};

MidiMessage lane_byte(const MidiLane& lane, int cc, int byte) {
  return {static_cast<std::uint8_t>(midi::control_change + lane.channel),
          static_cast<std::uint8_t>(cc), static_cast<std::uint8_t>(byte)};
}

}  // namespace

void export_lane_midi(LaneTable& tape, const LaneStats& stats, std::span<const ParamId> lanes,
                      const std::string& output, Replace replace, const JobReporter& reporter) {
  if (constexpr int most = max_midi_ports * lanes_per_port; std::ssize(lanes) > most) {
    throw UsageError(fmt::format("{} lanes are too many for a MIDI file", lanes.size()),
                     fmt::format("pick at most {} with --lanes", most));
  }
  MidiWriter file(output, lanes.size() + 1, replace);
  const std::optional<TapeLabel>& label = tape.label();
  file.add(0, MidiMeta::name, label ? label->name : "animac");
  file.add(0, MidiMeta::text, file_legend(tape, stats));

  std::vector<MidiLane> tracks;
  for (const ParamId id : lanes) {
    const auto number = static_cast<int>(tracks.size());
    MidiLane lane{id, number % lanes_per_port / lanes_per_channel,
                  first_lane_cc + number % lanes_per_channel, stats.lanes[id].span};
    lane.range.add(tape.params().spec(id).travel.min);
    lane.range.add(tape.params().spec(id).travel.max);
    tracks.push_back(lane);
    const std::string path = tape.params().path(id);
    file.add(tracks.size(), MidiMeta::name, path);
    file.add(tracks.size(), MidiMeta::text,
             fmt::format("animac: channel={} cc={} low={} high={} lane={}", lane.channel + 1,
                         lane.cc, lane.range.least, lane.range.greatest, path));
    if (std::ssize(lanes) <= lanes_per_port) continue;
    file.add(tracks.size(), MidiMeta::port,
             std::string(1, static_cast<char>(number / lanes_per_port)));
  }

  const auto tick_at = [&](Flicks time) {
    return (time - tape.first()) / (flicks_per_s / MidiWriter::ticks_per_s);
  };
  tape.walk(reporter, [&](const LaneTable::Cursor& row) {
    const std::int64_t tick = tick_at(row.frame_span().start);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      MidiLane& lane = tracks[i];
      const double value = row.lanes()[lane.id];
      if (std::isnan(value)) continue;
      const auto position = static_cast<int>(
          std::lround((value - lane.range.least) / lane.range.width() * legend_steps));
      if (std::exchange(lane.position, position) == position) continue;
      file.add(i + 1, tick, lane_byte(lane, lane.cc, position / 128));
      file.add(i + 1, tick, lane_byte(lane, lane.cc + legend_low_byte, position % 128));
    }
  });
  file.commit(tick_at(stats.end));
}

}  // namespace animac
