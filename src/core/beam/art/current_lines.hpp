#pragma once

#include "core/beam/live_inputs.hpp"
#include "core/rig/artwork.hpp"
#include "core/rig/line_film.hpp"

namespace animac {

// The lines that a bone with line art shows in this frame.
inline const LineArt& current_lines(const Artwork& artwork, const LiveInputs& live) noexcept {
  if (artwork.film) return artwork.film->at(live.time_s);
  const auto video = static_cast<std::size_t>(artwork.video);
  return video < live.lines.size() && live.lines[video] != nullptr ? *live.lines[video]
                                                                   : *artwork.lines;
}

}  // namespace animac
