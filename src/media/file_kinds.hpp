#pragma once

#include "load/resources/file_names.hpp"

namespace animac {

// Lossless sound, which can hold a tape's tracks.
inline bool has_tape_extension(const std::filesystem::path& path) {
  const std::string ending = file_extension(path);
  return ending == ".wav" || ending == ".flac" || ending == ".aiff" || ending == ".aif";
}

inline bool has_midi_extension(const std::filesystem::path& path) {
  const std::string ending = file_extension(path);
  return ending == ".mid" || ending == ".midi" || ending == ".rmi";
}

}  // namespace animac
