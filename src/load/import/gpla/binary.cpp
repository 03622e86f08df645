// The binary form, version 2. Every word is 8 bytes: a tag, or a little-endian integer (i) or
// double (d).
//
//   file   = GPLA i i i  FILE fCount i fRate i DONE  frame*  "END GPLA"
//   frame  = FRAME focalLen d  OBJECTS object* DONE  DONE
//   object = OBJECT  MATRIX d*16 DONE  STROKES stroke* DONE  DONE
//   stroke = STROKE vertexCt i  VERTICES (d d d)* DONE  DONE
//
// The counts are ignored. They may be wrong, and DONE as a double is 6e-154, which no point has.

#include <fmt/format.h>

#include <bit>

#include "load/import/gpla/footage.hpp"

namespace animac::gpla {
namespace {

class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : rest_(bytes) {}

  void read(Footage& footage) {
    constexpr std::int64_t newest_version = 2;
    take("GPLA    ");
    if (const std::int64_t version = take_integer(); version > newest_version) {
      return footage.stop({footage.file()},
                          fmt::format("this is version {} of the format, and only {} is known",
                                      version, newest_version));
    }
    while (!is_between_frames()) {
      if (take("fRate   ")) {
        footage.rate_hz = take_integer();
      } else {
        take_integer();
      }
    }
    while (take("FRAME   ")) {
      Frame frame;
      const bool is_whole = read_frame(frame);
      const bool has_excess = !is_between_frames();
      while (!is_between_frames()) take_integer();
      if (is_whole) footage.add(frame);
      if (!is_whole && !at_end()) footage.add_damaged("is damaged");
      if (is_whole && has_excess) footage.add_damaged("is damaged");  // it has lost its tag
    }
    if (at_end()) footage.stop({footage.file()}, "the data is cut short");
  }

 private:
  static constexpr std::size_t word_bytes = 8;
  static constexpr std::string_view done = "DONE    ";

  bool at_end() const { return rest_.size() < word_bytes; }
  bool is_between_frames() const {
    return at_end() || rest_.starts_with("FRAME   ") || rest_.starts_with("END GPLA");
  }
  bool has_number() const { return !is_between_frames() && !rest_.starts_with(done); }

  bool take(std::string_view tag) {
    if (!rest_.starts_with(tag)) return false;
    rest_.remove_prefix(word_bytes);
    return true;
  }

  std::int64_t take_integer() {
    if (at_end()) return 0;
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < word_bytes; ++i)
      word |= std::uint64_t{static_cast<unsigned char>(rest_[i])} << (8 * i);
    rest_.remove_prefix(word_bytes);
    return static_cast<std::int64_t>(word);
  }
  double take_double() { return std::bit_cast<double>(take_integer()); }

  // These return false at the first word that is out of place.
  bool read_frame(Frame& frame) {
    if (!take("focalLen")) return false;
    frame.focal_length = take_double();
    if (!take("OBJECTS ")) return false;
    while (take("OBJECT  ")) {
      if (!read_object(frame.objects.emplace_back())) return false;
    }
    return take(done) && take(done);
  }

  bool read_object(Frame::Object& object) {
    if (!take("MATRIX  ")) return false;
    while (has_number()) object.matrix.push_back(take_double());
    if (!take(done) || !take("STROKES ")) return false;
    while (take("STROKE  ")) {
      if (!read_stroke(object.strokes.emplace_back())) return false;
    }
    return take(done) && take(done);
  }

  bool read_stroke(std::vector<glm::dvec3>& stroke) {
    if (!take("vertexCt")) return false;
    take_integer();
    if (!take("VERTICES")) return false;
    while (has_number()) {
      glm::dvec3& point = stroke.emplace_back();
      for (int axis = 0; axis < 3; ++axis) {
        if (!has_number()) return false;
        point[axis] = take_double();
      }
    }
    return take(done) && take(done);
  }

  std::string_view rest_;
};

}  // namespace

bool is_binary(std::string_view bytes) { return bytes.starts_with("GPLA    "); }

void read_binary(std::string_view bytes, Footage& footage) { BinaryReader(bytes).read(footage); }

}  // namespace animac::gpla
