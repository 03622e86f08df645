// Control tapes, and the files that they are made from.

#include <zlib.h>

#include <array>
#include <bit>
#include <cmath>

#include "app/render/offline_host.hpp"
#include "app/tape_tools/import.hpp"
#include "app/tape_tools/lane_stats.hpp"
#include "media/midi_file.hpp"
#include "media/wav_file.hpp"
#include "sandbox.hpp"
#include "tape/codec/clock_track.hpp"
#include "tape/codec/crc.hpp"
#include "tape/codec/directory.hpp"
#include "tape/codec/levels.hpp"
#include "tape/file/tape_reader.hpp"
#include "targets.hpp"

namespace animac::fuzz {
namespace {

// A few bytes may ask for a day of tape, so the work is stopped part of the way.
struct StepLimitReached {};

void run_bounded(const std::function<void(const JobReporter&)>& work) {
  try {
    work({.progress = [steps = 0](double) mutable {
      if (++steps > 40) throw StepLimitReached{};
    }});
  } catch (const StepLimitReached&) {
    return;
  }
}

void require_valid_lanes(LaneTable& tape) {
  LaneTable::Cursor cursor(tape);
  for (int row = 0; row < 8; ++row, cursor.advance()) {
    require(cursor.frame_span().end > cursor.frame_span().start, "a frame takes no time");
    for (const ParamId lane : tape.lanes()) {
      require(tape.params().spec(lane).limits.holds(cursor.lanes()[lane]),
              "a lane is beyond its limits");
    }
  }
}

void import_as(const char* name, std::string_view bytes) {
  const LaneImportRequest request{.file = sandbox().write(name, bytes),
                                  .rig = sandbox() / "puppet.toml",
                                  .output = sandbox() / "made.wav",
                                  .overwrite = true};
  run_bounded([&](const JobReporter& watch) {
    import_lanes(request, watch);
    try {
      LaneTable made(request.output, std::nullopt, {});
      require_valid_lanes(made);
    } catch (const Error& error) {
      require(false, error.what());
    }
  });
}

struct RawTape {
  unsigned rate_hz = tape_rate_hz;
  std::size_t width = 0;
  std::vector<float> samples;
  std::string label;  // deflated

  std::string write() const {
    const auto number = [](std::size_t value, std::size_t size) {
      std::string bytes;
      for (; bytes.size() < size; value >>= 8U) bytes += static_cast<char>(value);
      return bytes;
    };
    const auto chunk = [&](const char* id, const std::string& body) {
      return id + number(body.size(), 4) + body + std::string(body.size() % 2, '\0');
    };
    const std::string floats = number(3, 2) + number(width, 2) + number(rate_hz, 4) +
                               number(4 * width * rate_hz, 4) + number(4 * width, 2) +
                               number(32, 2);
    const std::string data(reinterpret_cast<const char*>(samples.data()), 4 * samples.size());
    return sandbox().write(
        "tape.wav",
        chunk("RIFF", "WAVE" + chunk("fmt ", floats) + (label.empty() ? "" : chunk("anim", label)) +
                          chunk("data", data)));
  }
};

constexpr std::size_t frame_samples = tape_rate_hz / 120;

// A few frames of the puppet, with a row that needs a directory.
const RawTape& short_take() {
  static const RawTape take = [] {
    const std::string lanes = "time,camera.yaw,bone.arm_l.wide\n0,0,1\n0.04,30,2\n";
    const std::string path = sandbox() / "short.wav";
    import_lanes({.file = sandbox().write("short.csv", lanes),
                  .rig = sandbox() / "puppet.toml",
                  .output = path},
                 {});
    WavReader file(path);
    RawTape raw{.width = static_cast<std::size_t>(file.channels()),
                .label = file.chunk("anim", 40000).value_or("")};
    raw.samples.resize(file.frames() * file.channels());
    file.read(raw.samples);
    return raw;
  }();
  return take;
}

// Random samples would never pass a tape's checks, so the bytes describe how to corrupt a valid
// one.
void corrupt(RawTape& tape, std::string_view& bytes) {
  std::vector<float>& samples = tape.samples;
  const std::size_t width = tape.width;
  const std::size_t length = samples.size() / width;
  const unsigned kind = take_bytes(bytes, 1) % 9;
  const std::size_t track = take_bytes(bytes, 1) % width;
  const std::size_t from = take_bytes(bytes, 2) % length;
  const std::size_t to = std::min<std::size_t>(from + take_bytes(bytes, 2), length);
  const unsigned word = take_bytes(bytes, 4);
  const auto level = std::bit_cast<float>(word);
  const auto at = [&](std::size_t sample) {
    return samples.begin() + std::ptrdiff_t(sample * width);
  };

  if (kind == 0) tape.rate_hz = word % 400000;
  if (kind == 1) tape.label.clear();
  if (kind == 2 && to - from < length) samples.erase(at(from), at(to));
  if (kind == 3 && length < 20 * frame_samples) {
    const std::vector<float> copy(at(from), at(to));
    samples.insert(at(word % length), copy.begin(), copy.end());
  }
  for (std::size_t i = from; i < to; ++i) {
    if (kind == 4) samples[i * width + track] = level;
    if (kind == 5) samples[i * width + track] += level;
    if (kind == 6) std::transform(at(i), at(i + 1), at(i), [&](float x) { return x * level; });
  }
  if (kind == 7) {  // tracks are lost or gained
    tape.width = 1 + word % 12;
    std::vector<float> other(length * tape.width);
    for (std::size_t i = 0; i < length; ++i)
      std::copy_n(at(i), std::min(width, tape.width), &other[i * tape.width]);
    samples = std::move(other);
  }
  if (kind == 8) {  // a wrong clock word, with a valid CRC
    const auto pulse =
        find_pulse({samples, width}, static_cast<std::ptrdiff_t>(from) - 2,
                   static_cast<std::ptrdiff_t>(length) - std::ptrdiff_t{frame_samples});
    if (!pulse) return;
    constexpr std::array fields{&ClockWord::version, &ClockWord::early, &ClockWord::count,
                                &ClockWord::gates,   &ClockWord::bones, &ClockWord::sound_tracks};
    ClockWord forged = pulse->word;
    forged.*fields[(word >> 16U) % fields.size()] = static_cast<int>(word & 0xffffU);
    write_clock(forged, {at(std::max(std::lround(pulse->place), 0L)), samples.end()}, width);
  }
}

// Lists it, and plays it on the puppet.
void use_tape(const RawTape& raw) {
  const std::string path = raw.write();
  LaneTable tape(path, std::nullopt, {});
  require_valid_lanes(tape);
  run_bounded([&](const JobReporter& watch) { measure_lanes(tape, watch); });
  MessageQueue messages;
  const TapeRequest request{.program = {.rig = sandbox() / "puppet.toml", .tape = {path}}};
  OfflineHost host(puppet(), low_rate_output(), {}, request, 0, std::nullopt, messages);
  host.run(
      1500, [](double) {},
      [](std::span<const float> samples) {
        for (const float sample : samples)
          require(std::abs(sample) <= 1, "a sample is not within ±1");
      });
}

}  // namespace

// Ten bytes for each corruption.
void fuzz_tape(std::string_view bytes) {
  RawTape tape = short_take();
  for (bytes = bytes.substr(0, 80); !bytes.empty();) corrupt(tape, bytes);
  use_tape(tape);
}

// The label's own keys, a line with %% in place of its zero byte, and the rig.
void fuzz_label(std::string_view bytes) {
  std::string text(take_until(bytes, "%%\n"));
  text += '\0' + std::string(bytes);
  check_sandboxed(bytes);
  RawTape tape = short_take();
  uLongf size = compressBound(text.size());
  tape.label.resize(size);
  compress(reinterpret_cast<Bytef*>(tape.label.data()), &size,
           reinterpret_cast<const Bytef*>(text.data()), text.size());
  tape.label.resize(size);
  read_label(tape.write());
  use_tape(tape);
}

// Bones, gates, and then the digits of the entries and the names. The count and the CRC are made
// valid.
void fuzz_directory(std::string_view bytes) {
  const std::size_t bones = take_bytes(bytes, 2) % (max_bones + 1);
  const int gates = std::clamp(static_cast<int>(take_bytes(bytes, 2)), min_gates, max_gates);
  const int entries = static_cast<int>(std::min<std::size_t>(bytes.size() / 9, 255));
  std::vector<int> digits{entries / 16, entries % 16};
  while (digits.size() + 4 < TapeDirectory::length(digits))
    digits.push_back(static_cast<int>(take_bytes(bytes, 1) % 16));
  TapeCrc crc;
  for (const int digit : digits) crc.add_bits(digit, 4);
  for (const unsigned shift : {12, 8, 4, 0})
    digits.push_back(static_cast<int>(crc.value >> shift & 15U));

  const std::optional<TapeDirectory> directory = TapeDirectory::parse(digits);
  require(directory.has_value(), "a sound directory was refused");
  const std::optional<LaneList> lanes = directory ? directory->lanes(bones) : std::nullopt;
  if (!directory || !lanes) throw Error("its entries disagree", "");
  require(entries == 0 || directory->digits() == digits, "a directory does not read back");

  const TapeLayout layout(*lanes, *directory, gates);
  const auto width = static_cast<std::size_t>(layout.tracks());
  if (width > 32) return;
  std::vector<float> samples(layout.samples() * width);
  write_clock({.gates = gates}, samples, width);
  write_levels(layout, Values(lanes->size(), 0.5F), samples, width);
  Values read;
  read_levels(layout, {{samples, width}, 0}, read);
}

void fuzz_csv(std::string_view bytes) { import_as("lanes.csv", bytes); }

void fuzz_smf(std::string_view bytes) {
  import_as("lanes.mid", bytes);
  const MidiSequence sequence = read_midi_file(sandbox() / "lanes.mid");
  require(std::ranges::is_sorted(sequence.messages, {}, &TimedMidiMessage::time_s),
          "cues are out of order");
  require(sequence.messages.empty() || sequence.messages.back().time_s <= sequence.length_s,
          "a cue is past the end");
}

void fuzz_wav(std::string_view bytes) {
  const std::shared_ptr<AudioReader> sound =
      deterministically_resampled(open_sound(sandbox().write("lanes.wav", bytes)), tape_rate_hz);
  std::vector<float> samples(std::size_t{64} * sound->channels());
  sound->read(0, samples);
  import_as("lanes.wav", bytes);
}

}  // namespace animac::fuzz
