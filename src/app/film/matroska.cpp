#include "app/film/matroska.hpp"

#include <bit>
#include <cmath>

#include "media/big_endian.hpp"

namespace animac::matroska {
namespace {

enum class Id : std::uint32_t {
  ebml = 0x1A45DFA3,
  doc_type = 0x4282,
  segment = 0x18538067,
  info = 0x1549A966,
  timestamp_scale = 0x2AD7B1,
  tracks = 0x1654AE6B,
  track_entry = 0xAE,
  track_number = 0xD7,
  track_type = 0x83,
  codec = 0x86,
  default_duration = 0x23E383,
  video = 0xE0,
  pixel_width = 0xB0,
  pixel_height = 0xBA,
  four_cc = 0x2EB524,
  audio = 0xE1,
  sampling_frequency = 0xB5,
  channels = 0x9F,
  bit_depth = 0x6264,
  cluster = 0x1F43B675,
  timestamp = 0xE7,
  simple_block = 0xA3,
};

constexpr std::uint64_t unknown_size = (std::uint64_t{1} << 56U) - 1;
constexpr std::uint64_t tick_ns = 1000;

std::string opening(Id id, std::uint64_t size) {
  const auto code = static_cast<std::uint32_t>(id);
  return big_endian_bytes(code, (static_cast<unsigned>(std::bit_width(code)) + 7) / 8) +
         big_endian_bytes(std::uint64_t{1} << 56U | size, 8);
}

std::string element(Id id, const std::string& body) { return opening(id, body.size()) + body; }
std::string number(Id id, std::uint64_t value) { return element(id, big_endian_bytes(value, 8)); }

std::string entry(FilmTrack track, const std::string& codec, const std::string& rest) {
  const auto code = static_cast<std::uint64_t>(track);  // also the track type's code
  return element(Id::track_entry, number(Id::track_number, code) + number(Id::track_type, code) +
                                      element(Id::codec, codec) + rest);
}

}  // namespace

std::string header(const PicturePlan& plan, std::optional<double> sound_rate_hz) {
  std::string tracks =
      entry(FilmTrack::pictures, "V_UNCOMPRESSED",
            number(Id::default_duration, std::llround(1e9 * plan.rate.interval_s())) +
                element(Id::video, number(Id::pixel_width, plan.width) +
                                       number(Id::pixel_height, plan.height) +
                                       element(Id::four_cc, "RGB\x18")));
  if (sound_rate_hz) {
    tracks += entry(FilmTrack::sound, "A_PCM/FLOAT/IEEE",
                    element(Id::audio, number(Id::sampling_frequency,
                                              std::bit_cast<std::uint64_t>(*sound_rate_hz)) +
                                           number(Id::channels, 2) + number(Id::bit_depth, 32)));
  }
  return element(Id::ebml, element(Id::doc_type, "matroska")) + opening(Id::segment, unknown_size) +
         element(Id::info, number(Id::timestamp_scale, tick_ns)) + element(Id::tracks, tracks);
}

// Each block is a key frame, in a cluster of its own.
std::string block_header(FilmTrack track, double time_s, std::size_t bytes) {
  const std::string block =
      big_endian_bytes((0x80U | static_cast<unsigned>(track)) << 24U | 0x80U, 4);
  const std::string start = number(Id::timestamp, std::llround(time_s * 1e9 / tick_ns)) +
                            opening(Id::simple_block, block.size() + bytes) + block;
  return opening(Id::cluster, start.size() + bytes) + start;
}

}  // namespace animac::matroska
