#pragma once

#include <span>
#include <string>
#include <string_view>

#include "screen/tone_mapper.hpp"

namespace animac {

// Where a film goes. It appears whole in `commit`, or not at all. Everything throws Error.
class FilmSink {
 public:
  virtual ~FilmSink() = default;

  // [any] Into the form that `add_picture` takes.
  virtual void encode(const Picture& picture, std::string& bytes) const = 0;

  virtual void add_picture(std::string_view bytes) = 0;
  virtual void add_sound(std::span<const float> /*stereo*/) {}
  virtual void commit() = 0;
};

}  // namespace animac
