#include <fmt/format.h>

#include <utility>

#include "app/tape_tools/export_formats.hpp"
#include "app/tape_tools/legend.hpp"
#include "app/tape_tools/tape_notes.hpp"
#include "core/control/control_input.hpp"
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

// Writes the tape's notes and its pitch wheel as a track that the voice can play again.
class NoteTrack {
 public:
  NoteTrack(const LaneTable& tape, MidiWriter& file, std::size_t track)
      : notes_(tape), first_(tape.first()), file_(file), track_(track) {
    file.add(track, MidiMeta::name, "notes");
  }

  void add(const LaneTable::Cursor& row) {
    const float channel = row.lanes()[param_id("voice.channel")];
    if (!has_sent_ && channel >= 1) channel_ = static_cast<int>(std::lround(channel)) - 1;
    const float wheel = row.lanes()[param_id("voice.wheel")];
    const int bend = std::isnan(wheel) ? bend_ : position_at((wheel + 1) / 2.0, Source::bend);
    if (std::exchange(bend_, bend) != bend)
      send(row.frame_span().start, midi::bend, bend % 128, bend / 128);
    notes_.read(row, [this](Flicks time, const NoteEvent& event) { play(time, event); });
  }

  void finish(Flicks end) {
    notes_.finish(end, [this](Flicks time, const NoteEvent& event) { play(time, event); });
  }

 private:
  void play(Flicks time, const NoteEvent& event) {
    if (event.ended_key != NoteEvent::no_key) send(time, midi::note_off, event.ended_key, 0);
    if (event.key != NoteEvent::no_key)
      send(time, midi::note_on, event.key,
           std::max(static_cast<int>(std::lround(127 * event.velocity)), 1));
  }

  void send(Flicks time, int kind, int first, int second) {
    constexpr Flicks tick = flicks_per_s / MidiWriter::ticks_per_s;
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    file_.add(track_, (time - first_) / tick, {byte(kind + channel_), byte(first), byte(second)});
    has_sent_ = true;
  }

  TapeNotes notes_;
  Flicks first_;
  MidiWriter& file_;
  std::size_t track_;
  int channel_ = 0;  // from 0
  int bend_ = 8192;
  bool has_sent_ = false;
};

}  // namespace

void export_lane_midi(LaneTable& tape, const LaneStats& stats, std::span<const ParamId> lanes,
                      const std::string& output, Replace replace, const JobReporter& reporter) {
  std::vector<ParamId> knobs(lanes.begin(), lanes.end());
  const bool has_notes =
      std::erase_if(knobs, [&](ParamId id) { return tape.params().spec(id).is_note(); }) > 0;
  if (constexpr int most = max_midi_ports * lanes_per_port; std::ssize(knobs) > most) {
    throw UsageError(fmt::format("{} lanes are too many for a MIDI file", knobs.size()),
                     fmt::format("pick at most {} with --lanes", most));
  }
  MidiWriter file(output, knobs.size() + (has_notes ? 2 : 1), replace);
  const std::optional<TapeLabel>& label = tape.label();
  file.add(0, MidiMeta::name, label ? label->name : "animac");
  file.add(0, MidiMeta::text, file_legend(tape, stats));

  std::vector<MidiLane> tracks;
  for (const ParamId id : knobs) {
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
    if (std::ssize(knobs) <= lanes_per_port) continue;
    file.add(tracks.size(), MidiMeta::port,
             std::string(1, static_cast<char>(number / lanes_per_port)));
  }

  std::optional<NoteTrack> notes;
  if (has_notes) notes.emplace(tape, file, knobs.size() + 1);

  const auto tick_at = [&](Flicks time) {
    return (time - tape.first()) / (flicks_per_s / MidiWriter::ticks_per_s);
  };
  tape.walk(reporter, [&](const LaneTable::Cursor& row) {
    if (notes) notes->add(row);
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
  if (notes) notes->finish(stats.end);
  file.commit(tick_at(stats.end));
}

}  // namespace animac
