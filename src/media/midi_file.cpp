#include "media/midi_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "load/text/text_file.hpp"
#include "media/input_file.hpp"
#include "media/midi_byte_reader.hpp"

namespace animac {
namespace {

constexpr int max_hours = 1000;  // so that any time can be counted in samples
constexpr std::size_t max_track_bytes = std::size_t{64} << 20U;

constexpr std::uint8_t system_exclusive = 0xf0;
constexpr std::uint8_t escape = 0xf7;
constexpr std::uint8_t meta = 0xff;
constexpr std::uint8_t meta_text = 0x01;
constexpr std::uint8_t meta_name = 0x03;
constexpr std::uint8_t meta_end_of_track = 0x2f;
constexpr std::uint8_t meta_tempo = 0x51;

constexpr bool is_status(std::uint8_t byte) { return byte >= 0x80; }
constexpr bool is_channel_status(std::uint8_t byte) { return byte >= 0x80 && byte < 0xf0; }

constexpr bool is_transport(std::uint8_t status) {
  return status == midi::song_position || status == midi::clock || status == midi::start ||
         status == midi::resume || status == midi::stop;
}

constexpr int data_bytes(std::uint8_t status) {
  if (is_channel_status(status))
    return status >= midi::program_change && status < midi::bend ? 1 : 2;
  if (status == midi::song_position) return 2;
  return status == 0xf1 || status == 0xf3 ? 1 : 0;  // time code, song select
}

// Consumes and returns the next chunk with this tag, skipping unknown chunks before it.
MidiByteReader next_chunk(MidiByteReader& in, std::string_view tag, std::string_view name,
                          std::endian order = std::endian::big) {
  for (;;) {
    const bool wanted = in.take(4).rest() == tag;
    const MidiByteReader chunk = in.take(in.number(4, order), name);
    if (wanted) return chunk;
    if (order == std::endian::little) in.take(chunk.rest().size() % 2);  // RIFF pads to even
  }
}

MidiByteReader unwrap_rmid(MidiByteReader file) {
  const std::string_view bytes = file.rest();
  if (bytes.size() < 12 || !bytes.starts_with("RIFF") || bytes.substr(8, 4) != "RMID") return file;
  file.take(12);
  return next_chunk(file, "data", "MIDI data", std::endian::little);
}

struct MidiFileHeader {
  bool sequential_tracks = false;
  std::uint32_t tracks = 0;
  double ticks_per_beat = 0;  // 0 for SMPTE timing, which has no tempo
  double first_tick_s = 0;
};

MidiFileHeader read_header(MidiByteReader& file) {
  if (!file.rest().starts_with("MThd")) {
    file.fail("there is no MIDI header", "name a Standard MIDI File (.mid or .rmi)");
  }
  MidiByteReader in = next_chunk(file, "MThd", "header");
  const std::uint32_t format = MidiByteReader(in).number(2);
  if (format > 2) in.fail(fmt::format("the format is {}", format), "export it as format 0 or 1");
  in.take(2);
  MidiFileHeader header{.sequential_tracks = format == 2, .tracks = in.number(2)};

  const std::uint32_t division = MidiByteReader(in).number(2);
  const bool time_code = division >= 0x8000;
  const std::uint32_t ticks = time_code ? division & 0xffU : division;
  if (ticks == 0) in.fail("the header gives time no ticks");
  if (time_code) {
    const std::uint32_t frames = 256 - (division >> 8U);
    header.first_tick_s = 1 / ((frames == 29 ? 30000.0 / 1001 : frames) * ticks);
  } else {
    header.ticks_per_beat = ticks;
    header.first_tick_s = 0.5 / ticks;  // 120 beats a minute
  }
  return header;
}

// Whether there are no more tracks from `rest` on, once `done` have been read. Headers miscount, so
// the count decides only whether a broken chunk is damage or just what trails the file.
bool ends_tracks(std::string_view rest, std::size_t done, const MidiFileHeader& header) {
  constexpr std::string_view tag = "MTrk";
  const bool is_whole =
      rest.size() >= 8 && MidiByteReader(rest.substr(4), "").number(4) <= rest.size() - 8;
  if (done >= header.tracks) return !is_whole || rest.starts_with("MThd");
  if (is_whole || done == 0) return false;
  return rest.empty() || (!tag.starts_with(rest) && rest.find(tag) == std::string_view::npos);
}

// A message, a tempo change or, with neither, the end of a track.
struct MidiFileEvent {
  std::int64_t tick = 0;
  MidiMessage message{};
  std::uint32_t beat_us = 0;
  std::size_t order = 0;  // breaks ties, since Clang 22 warns inside libstdc++ 12's stable_sort
};

MidiMessage read_message(MidiByteReader& in, std::uint8_t status) {
  const auto data = [&](int nth) -> std::uint8_t {
    if (nth > data_bytes(status)) return 0;
    if (is_status(in.peek())) in.fail("a message holds a number over 127");
    return in.byte();
  };
  return {status, data(1), data(2)};
}

// An escape event holds raw MIDI bytes, so it may be a fragment of any message.
void read_escape(MidiByteReader in, std::int64_t tick, const auto& take) {
  while (!in.done()) {
    const std::uint8_t status = in.byte();
    const std::string_view data = in.rest().substr(0, data_bytes(status));
    const bool whole =
        std::ssize(data) == data_bytes(status) && std::ranges::none_of(data, is_status);
    if (is_transport(status) && whole) take(MidiFileEvent{tick, read_message(in, status)});
  }
}

// Like other players, this accepts common violations of the standard: running status across a meta
// event, system messages outside an escape, and a missing End of Track.
void read_track(MidiByteReader in, const auto& take, MidiTrack* words = nullptr) {
  std::int64_t tick = 0;
  std::uint8_t running_status = 0;
  while (!in.done()) {
    tick += in.variable_length();
    const std::uint8_t status = is_status(in.peek()) ? in.byte() : running_status;
    if (status == 0) in.fail("a message has no status");

    if (status == meta) {
      const std::uint8_t type = in.byte();
      if (type == meta_end_of_track) break;
      MidiByteReader body = in.take(in.variable_length());
      if (words != nullptr && type == meta_name) words->name = body.rest();
      if (words != nullptr && type == meta_text) words->texts.emplace_back(body.rest());
      if (type == meta_tempo) take(MidiFileEvent{.tick = tick, .beat_us = body.number(3)});
    } else if (status == system_exclusive) {
      in.take(in.variable_length());
    } else if (status == escape) {
      read_escape(in.take(in.variable_length()), tick, take);
    } else {
      const MidiMessage message = read_message(in, status);
      if (is_channel_status(status)) running_status = status;
      if (is_channel_status(status) || is_transport(status)) take(MidiFileEvent{tick, message});
    }
  }
  take(MidiFileEvent{tick});
}

// Converts events' ticks to seconds, in order, and appends them to a sequence.
class TickConverter {
 public:
  TickConverter(MidiSequence& sequence, const MidiFileHeader& header)
      : score_(sequence),
        ticks_per_beat_(header.ticks_per_beat),
        since_s_(sequence.length_s),
        tick_s_(header.first_tick_s) {}

  void add_event(const MidiFileEvent& event) {
    const double time_s = since_s_ + static_cast<double>(event.tick - since_tick_) * tick_s_;
    if (event.message.status != 0) score_.messages.push_back({time_s, event.message});
    if (event.beat_us > 0 && ticks_per_beat_ > 0) {
      since_tick_ = event.tick;
      since_s_ = time_s;
      tick_s_ = event.beat_us / (1e6 * ticks_per_beat_);
    }
    score_.length_s = time_s;
  }

 private:
  MidiSequence& score_;
  double ticks_per_beat_;
  // Times count from the last tempo change, so that rounding errors do not accumulate.
  std::int64_t since_tick_ = 0;
  double since_s_;
  double tick_s_;
};

// Merges simultaneous tracks and appends them.
void append(MidiSequence& sequence, std::vector<MidiFileEvent> events,
            const MidiFileHeader& header) {
  for (std::size_t i = 0; i < events.size(); ++i) events[i].order = i;
  std::ranges::sort(events, {},
                    [](const MidiFileEvent& event) { return std::pair(event.tick, event.order); });
  TickConverter converter(sequence, header);
  for (const MidiFileEvent& event : events) converter.add_event(event);
}

// Times a track by another's tempos, without building an event list, which could be huge. Its own
// tempo changes go into `found`, if given.
MidiTrack read_timed_track(MidiByteReader in, const MidiFileHeader& header,
                           std::span<const MidiFileEvent> tempos,
                           std::vector<MidiFileEvent>* found) {
  MidiTrack track;
  TickConverter converter(track.sequence, header);
  const auto take = [&](const MidiFileEvent& event) {
    for (; !tempos.empty() && tempos.front().tick <= event.tick; tempos = tempos.subspan(1))
      converter.add_event(tempos.front());
    converter.add_event(event);
    if (found != nullptr && event.beat_us > 0) found->push_back(event);
  };
  read_track(in, take, &track);
  for (const MidiFileEvent& tempo : tempos) converter.add_event(tempo);
  return track;
}

void check_duration(const MidiSequence& sequence, const std::string& name) {
  if (sequence.length_s <= max_hours * 3600.0) return;
  throw Error({name}, fmt::format("it lasts over the limit of {} hours", max_hours),
              "check its tempo and export it again");
}

// The next chunk, including its tag and length, or as much of it as the file has.
std::string load_chunk(std::istream& file, const std::string& name) {
  constexpr std::size_t lead = 8;
  std::string bytes;
  const auto load = [&](std::size_t count) {
    const std::size_t had = bytes.size();
    bytes.resize(had + count);
    file.read(&bytes[had], static_cast<std::streamsize>(count));
    bytes.resize(had + file.gcount());
  };
  load(lead);
  if (bytes.size() < lead) return bytes;
  const std::size_t size = MidiByteReader(std::string_view(bytes).substr(4), name).number(4);
  load(std::min(size, max_track_bytes));
  if (size <= max_track_bytes || !file) return bytes;
  throw Error({name}, fmt::format("a track is over the limit of {} MB", max_track_bytes >> 20U),
              "make it shorter");
}

}  // namespace

MidiSequence read_midi_file(const std::filesystem::path& path) {
  const std::string name = path.string();
  const std::string bytes = read_text_bytes(path);
  MidiByteReader file = unwrap_rmid({bytes, name});
  const MidiFileHeader header = read_header(file);

  MidiSequence sequence;
  std::vector<MidiFileEvent> events;
  for (std::size_t done = 0; !ends_tracks(file.rest(), done, header);) {
    const bool is_track = file.take(4).rest() == "MTrk";
    const MidiByteReader chunk = file.take(file.number(4), "track");
    if (!is_track) continue;
    read_track(chunk, [&](const MidiFileEvent& event) { events.push_back(event); });
    if (header.sequential_tracks) append(sequence, std::exchange(events, {}), header);
    ++done;
  }
  append(sequence, std::move(events), header);
  check_duration(sequence, name);
  return sequence;
}

bool read_midi_tracks(const std::filesystem::path& path,
                      const std::function<void(const MidiTrack&, double)>& take) {
  const std::string name = path.string();
  std::ifstream file(path, std::ios::binary);
  std::string bytes(4, '\0');
  if (!file.read(bytes.data(), 4).seekg(0) || bytes != "MThd") return false;
  bytes = load_chunk(file, name);
  MidiByteReader top(bytes, name);
  const MidiFileHeader header = read_header(top);
  if (header.sequential_tracks) return false;

  std::vector<MidiFileEvent> tempos;
  for (std::size_t done = 0, offset = 0;;) {
    offset += bytes.size();
    bytes = load_chunk(file, name);
    if (ends_tracks(bytes, done, header)) return true;
    if (file && !bytes.starts_with("MTrk")) continue;
    MidiByteReader chunk(bytes, name, offset);
    const MidiTrack track = read_timed_track(next_chunk(chunk, "MTrk", "track"), header, tempos,
                                             done++ == 0 ? &tempos : nullptr);
    check_duration(track.sequence, name);
    take(track, std::min(static_cast<double>(done) / std::max(header.tracks, 1U), 1.0));
  }
}

}  // namespace animac
