#pragma once

#include <span>
#include <string>
#include <string_view>

#include "screen/tone_mapper.hpp"

namespace animac {

// A film's destination. The output appears atomically in `commit`. Everything throws Error.
class FilmSink {
 public:
  virtual ~FilmSink() = default;

  // [any] Converts a picture to the bytes that `add_picture` takes.
  virtual void encode(const Picture& picture, std::string& bytes) const = 0;

  virtual void add_picture(std::string_view bytes) = 0;
  virtual void add_sound(std::span<const float> /*stereo*/) {}
  virtual void commit() = 0;
};

}  // namespace animac
