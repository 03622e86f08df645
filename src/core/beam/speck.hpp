#pragma once

#include "core/beam/solid.hpp"

namespace animac {

// A short line in a frame that has under two samples for each bone is a speck. Where it is cut
// could not be seen, so it shows or is hidden as its middle is.
enum class Speck { no, visible, hidden };

// The scene must be indexed. Only its plain solids are judged, so one behind any other is no speck.
Speck judge_speck(const Solid& line, const ViewScene& scene, float frame_samples) noexcept;

}  // namespace animac
