#pragma once

#include "tape/file/tape_reader.hpp"

namespace animac {

// A take that was begun partway through a song counts from 0. If this is that song, gives it from
// that place on, and otherwise as it is.
std::shared_ptr<AudioReader> aligned_with_tape(std::shared_ptr<AudioReader> song, TapeReader& tape);

}  // namespace animac
