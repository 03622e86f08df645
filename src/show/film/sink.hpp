#pragma once

#include <span>

#include "screen/film.hpp"

namespace animac {

// Where a film goes. It appears whole in `commit`, or not at all. Everything throws Error.
class FilmSink {
 public:
  virtual ~FilmSink() = default;

  virtual void add_picture(const Picture& picture) = 0;
  virtual void add_sound(std::span<const float> /*stereo*/) {}
  virtual void commit() = 0;
};

}  // namespace animac
