#pragma once

#include <cstddef>

namespace animac {

// The channels of a signal that the audience hears. They may be the same one.
struct SoundtrackChannels {
  std::size_t left = 0;
  std::size_t right = 0;
};

}  // namespace animac
