// Among a great many bones, every one may hide every other. A few rays from each plain line keep
// the work linear. Bones with rings need none, since a frame has the samples for only so many.
#pragma once

#include "core/beam/solid.hpp"

namespace animac {

// A short line in a frame that has under five samples for each bone is a speck. Where it is cut
// could not be seen, so it shows or is hidden as its middle is.
enum class Speck { no, visible, hidden };

// The scene must be indexed. Only its plain solids are judged, so one behind any other is no speck.
Speck judge_speck(const Solid& line, const ViewScene& scene, float frame_samples) noexcept;

// As `ViewScene::before`, with room for every bone. If there are too many, it gives only enough of
// them to hide the line wherever its rays find it hidden. A straight bone that `is_outlined` has
// lines down its edges too.
std::span<const std::uint32_t> solids_before_line(const Solid& line, bool is_outlined,
                                                  const ViewScene& scene,
                                                  std::span<std::uint32_t> room) noexcept;

// How many times farther apart than usual the probes on a line may be. Where the bones are very
// long in all, the slivers that this misses would take more time in jumps than in lines.
float probe_widening(const ViewScene& scene) noexcept;

}  // namespace animac
