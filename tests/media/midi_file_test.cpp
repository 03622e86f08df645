#include "media/midi_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>
#include <sstream>

#include "core/base/diagnostic.hpp"
#include "load/text/text_file.hpp"
#include "support/temp_dir.hpp"

namespace animac {
namespace {

using Catch::Contains;
using Lines = std::vector<std::string>;

std::string hex(const std::string& digits) {
  std::istringstream in(digits);
  std::string bytes;
  for (int byte = 0; in >> std::hex >> byte;) bytes += static_cast<char>(byte);
  return bytes;
}

// These two hold fewer than 256 bytes.
std::string chunk(const std::string& tag, const std::string& body) {
  return tag + hex("0 0 0") + static_cast<char>(body.size()) + body;
}

std::string riff_chunk(const std::string& tag, const std::string& body) {
  return tag + static_cast<char>(body.size()) + hex("0 0 0") + body;
}

// At the first tempo, the usual division makes a tick 0.05 s.
std::string midi(int format, const Lines& tracks, const std::string& division = "00 0a") {
  std::string bytes =
      chunk("MThd", hex(fmt::format("0 {} 0 {} {}", format, tracks.size(), division)));
  for (const std::string& track : tracks) bytes += chunk("MTrk", hex(track));
  return bytes;
}

std::string rmid(const std::string& file) {
  return riff_chunk("RIFF", "RMID" + riff_chunk("DISP", "odd") + '\0' + riff_chunk("data", file));
}

MidiSequence score_of(std::string_view bytes) {
  const test::TempDir folder;
  return read_midi_file(folder.write("song.mid", bytes));
}

// Each message, and then the length.
Lines played(std::string_view bytes) {
  const MidiSequence sequence = score_of(bytes);
  Lines lines;
  for (const auto& [time_s, message] : sequence.messages) {
    lines.push_back(fmt::format("{:g}: {:02x} {:02x} {:02x}", time_s, message.status, message.data1,
                                message.data2));
  }
  lines.push_back(fmt::format("{:g}", sequence.length_s));
  return lines;
}

const std::string medley =
    midi(1, {"00 ff 51 03 0f 42 40  0a ff 51 03 03 d0 90  81 00 ff 2f 00",
             "00 b0 07 40  05 08 41  00 f0 02 7e f7  05 c1 05  00 f7 04 f2 10 00 fb  00 ff 2f 00"});

TEST_CASE("Channel messages keep their running status, even across other events", "[midi]") {
  CHECK(played(midi(0, {"00 90 3c 40  0a 3c 00  00 ff 01 02 68 69  00 f0 02 7e f7  0a 3e 01"
                        "  00 c5 07  00 08  00 d0 09  00 e0 00 40  81 00 ff 2f 00"})) ==
        Lines{"0: 90 3c 40", "0.5: 90 3c 00", "1: 90 3e 01", "1: c5 07 00", "1: c5 08 00",
              "1: d0 09 00", "1: e0 00 40", "7.4"});
}

TEST_CASE("A tempo in any track times them all, and ties go by track", "[midi]") {
  CHECK(played(midi(1, {"0a b0 01 09  00 01 08  0a 01 07  0a 01 06",
                        "0a b1 01 01  00 ff 51 03 0f 42 40  0a ff 51 03 03 d0 90"})) ==
        Lines{"0.5: b0 01 09", "0.5: b0 01 08", "0.5: b1 01 01", "1.5: b0 01 07", "1.75: b0 01 06",
              "1.75"});
}

TEST_CASE("The tracks of format 2 play in turn, each at its own tempo", "[midi]") {
  CHECK(played(midi(2, {"00 ff 51 03 0f 42 40  0a c0 01  0a ff 2f 00", "0a c0 02"})) ==
        Lines{"1: c0 01 00", "2.5: c0 02 00", "2.5"});
}

TEST_CASE("SMPTE timing ignores tempo", "[midi]") {
  const std::string track = "00 ff 51 03 0f 42 40  87 68 ff 2f 00";  // 1,000 ticks
  CHECK(score_of(midi(0, {track}, "e7 28")).length_s == Approx(1000.0 / (25 * 40)));
  CHECK(score_of(midi(0, {track}, "e3 04")).length_s == Approx(1000 * 1.001 / (30 * 4)));
}

TEST_CASE("Of system messages, only clock and transport are kept", "[midi]") {
  CHECK(
      played(midi(0, {"00 f7 05 f2 10 01 fb f8  0a f7 05 f3 01 fe fa fc"})) ==
      Lines{"0: f2 10 01", "0: fb 00 00", "0: f8 00 00", "0.5: fa 00 00", "0.5: fc 00 00", "0.5"});
  CHECK(played(midi(0, {"00 f1 01  00 f8  00 fe"})) == Lines{"0: f8 00 00", "0"});
  // A system exclusive in two packets, and song positions that are not whole.
  CHECK(played(midi(0, {"00 f0 01 43  00 f7 02 12 f7  00 f7 05 f2 01 f7 f2 01"})) == Lines{"0"});
}

TEST_CASE("Wrappers, unknown chunks and padding change nothing", "[midi]") {
  CHECK(played(rmid(medley)) == played(medley));
  CHECK(played(medley + "\x1a\x1a") == played(medley));
  CHECK(played(chunk("MThd", hex("0 0 0 1 0 0a 55 55")) + chunk("XFIH", "odd") +
               chunk("MTrk", hex("0a c0 01  00 ff 2f 00  55 55"))) ==
        Lines{"0.5: c0 01 00", "0.5"});
}

TEST_CASE("Every track plays, however the header counts them", "[midi]") {
  std::string bytes = medley + GENERATE(as<std::string>(), "", "\x1a\x1a", "trailing rubbish");
  bytes[11] = static_cast<char>(GENERATE(0, 1, 2, 3, 100));
  CHECK(played(bytes) == played(medley));
  CHECK(played(rmid(bytes)) == played(medley));

  const test::TempDir folder;
  int tracks = 0;
  read_midi_tracks(folder.write("song.mid", bytes), [&](const MidiTrack&, double) { ++tracks; });
  CHECK(tracks == 2);
}

TEST_CASE("An invalid MIDI file is rejected with its name, the byte offset and a remedy",
          "[midi]") {
  const auto [bytes, place, word] = GENERATE(table<std::string, std::string, std::string>({
      {"", "byte 0 ", "header"},
      {riff_chunk("RIFF", "WAVEfmt "), "byte 0 ", "header"},
      {medley.substr(0, 30), "byte 30 ", "short"},
      {midi(3, {}), "byte 8 ", "format"},
      {midi(0, {}, "00 00"), "byte 12 ", "ticks"},
      {midi(0, {}, "e7 00"), "byte 12 ", "ticks"},
      {midi(0, {"00 90 3c", "00"}), "byte 25 ", "short"},
      {midi(0, {"00 3c 40"}), "byte 23 ", "status"},
      {midi(0, {"00 90 3c 80"}), "byte 25 ", "127"},
      {midi(0, {"80 80 80 80 00"}), "byte 22 ", "four bytes"},
      {midi(0, {"ff ff ff 7f c0 01"}), "song.mid", "1000 hours"},
  }));
  CHECK_THROWS_WITH(score_of(bytes), Contains("song.mid: ") && Contains(place) && Contains(word));
}

TEST_CASE("A MIDI file that is too large, or cut short within a chunk, is refused", "[midi]") {
  CHECK_THROWS_WITH(score_of(medley + std::string(max_text_bytes, 0)), Contains("limit of 8 MB"));
  const std::string whole = GENERATE(false, true) ? rmid(medley) : medley;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    CAPTURE(size);
    if (whole == medley && size == medley.rfind("MTrk")) continue;  // just like a miscount
    CHECK_THROWS_AS(score_of(whole.substr(0, size)), Error);
  }
}

TEST_CASE("A damaged MIDI file is either rejected or safe to play", "[midi]") {
  const test::TempDir folder;
  constexpr unsigned tries = 3000;
  unsigned refused = 0;
  for (unsigned seed = 0; seed < tries; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    std::string bytes = seed % 2 == 0 ? medley : rmid(medley);
    for (unsigned i = 0; i <= seed % 3; ++i) {
      char& byte = bytes[random() % bytes.size()];
      byte = static_cast<char>(random());
    }
    try {
      const MidiSequence sequence = read_midi_file(folder.write("song.mid", bytes));
      REQUIRE(std::ranges::is_sorted(sequence.messages, {}, &TimedMidiMessage::time_s));
      REQUIRE(std::ranges::all_of(sequence.messages, [&](const TimedMidiMessage& cue) {
        const auto [status, data1, data2, port] = cue.message;
        return cue.time_s >= 0 && cue.time_s <= sequence.length_s && status >= 0x80 &&
               data1 < 0x80 && data2 < 0x80;
      }));
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > tries / 10);
  CHECK(refused < tries - tries / 10);
}

TEST_CASE("Every MIDI file in the corpus matches facts.csv", "[midi]") {
  const std::filesystem::path corpus = ANIMAC_SOURCE_DIR "/../shared/corpus/midi";
  if (!exists(corpus)) {
    std::cout << "SKIPPED: there is no corpus\n";
    return;
  }
  std::ifstream facts(corpus / "facts.csv");
  std::string row;
  REQUIRE(std::getline(facts, row));  // the heading
  while (std::getline(facts, row)) {
    CAPTURE(row);
    std::ranges::replace(row, ',', ' ');
    std::istringstream fields(row);
    std::string name;
    fields >> name;
    const std::vector<double> expected(std::istream_iterator<double>(fields), {});

    MidiSequence sequence = read_midi_file(corpus / name);
    std::erase_if(sequence.messages, [](const TimedMidiMessage& cue) {
      return cue.message.kind() != midi::control_change;
    });
    std::vector<double> found{sequence.length_s, static_cast<double>(sequence.messages.size())};
    if (!sequence.messages.empty()) {
      const auto [time_s, last] = sequence.messages.back();
      found.insert(found.end(), {time_s, 1.0 * last.channel(), 1.0 * last.data1, 1.0 * last.data2});
    }
    CHECK_THAT(found, Catch::Matchers::Approx(expected).epsilon(0).margin(1e-6));
  }
}

}  // namespace
}  // namespace animac
