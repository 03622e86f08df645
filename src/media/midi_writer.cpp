#include "media/midi_writer.hpp"

#include <array>
#include <utility>

#include "media/big_endian.hpp"
#include "media/output_mark.hpp"

namespace animac {
namespace {

// A variable-length quantity: seven bits per byte, with the top bit set if more follow.
std::string variable_length_bytes(std::uint64_t number) {
  std::string bytes(1, static_cast<char>(number & 0x7fU));
  for (number >>= 7U; number != 0; number >>= 7U)
    bytes.insert(bytes.begin(), static_cast<char>(number | 0x80U));
  return bytes;
}

}  // namespace

MidiWriter::MidiWriter(const std::filesystem::path& path, std::size_t tracks, Replace replace)
    : file_(path, replace), scratch_(tracks), track_states_(tracks) {
  add(0, MidiMeta::tempo, big_endian_bytes(1'000'000 * ticks_per_beat / ticks_per_s, 3));
}

// A delta time has at most four bytes, so a longer one is split with empty text events.
void MidiWriter::write_delta_time(std::size_t track, std::int64_t tick) {
  constexpr std::int64_t longest = 0x0fffffff;
  TrackState& state = track_states_[track];
  while (tick - state.tick > longest) add(track, state.tick + longest, MidiMeta::text, "");
  scratch_.append(track, variable_length_bytes(tick - std::exchange(state.tick, tick)));
}

void MidiWriter::add(std::size_t track, MidiMeta kind, std::string_view bytes) {
  add(track, track_states_[track].tick, kind, bytes);
}

void MidiWriter::add(std::size_t track, std::int64_t tick, MidiMeta kind, std::string_view bytes) {
  write_delta_time(track, tick);
  scratch_.append(track, big_endian_bytes(0xff00U | static_cast<unsigned>(kind), 2));
  scratch_.append(track, variable_length_bytes(bytes.size()));
  scratch_.append(track, bytes);
  track_states_[track].running_status = 0;
}

void MidiWriter::add(std::size_t track, std::int64_t tick, const MidiMessage& message) {
  write_delta_time(track, tick);
  if (std::exchange(track_states_[track].running_status, message.status) != message.status)
    scratch_.append(track, big_endian_bytes(message.status, 1));
  scratch_.append(track, big_endian_bytes(256U * message.data1 + message.data2, 2));
}

void MidiWriter::commit(std::int64_t end_tick) {
  file_.write("MThd" + big_endian_bytes(6, 4) + big_endian_bytes(1, 2) +
              big_endian_bytes(track_states_.size(), 2) + big_endian_bytes(ticks_per_beat, 2));
  std::array<char, 16384> block{};
  for (std::size_t track = 0; track < track_states_.size(); ++track) {
    add(track, end_tick, MidiMeta::end, "");
    file_.write("MTrk" + big_endian_bytes(scratch_.size(track), 4));
    while (const std::size_t count = scratch_.read(track, block))
      file_.write({block.data(), count});
  }
  // The standard has readers pass over a chunk that they do not know.
  file_.write("anim" + big_endian_bytes(output_mark.size(), 4) + std::string(output_mark));
  file_.commit();
}

}  // namespace animac
