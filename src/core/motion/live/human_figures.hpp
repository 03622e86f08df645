#pragma once

#include "core/motion/clips/clip.hpp"

namespace animac {

// A rig's first few human figures, in the order written, each as a clip that is fitted to the
// humanoid. With none, that is the whole rig, which may be only a head or a face. `characters` has
// the one that each bone wears, or null, or is empty.
std::vector<Clip> human_figures(const Rig& rig,
                                std::span<const std::shared_ptr<const Character>> characters);

}  // namespace animac
