#pragma once

#include "beam/samples.hpp"

namespace animac {

// The tube's last defence. The beam dims a figure that it expects to be tiny; this looks at the
// samples themselves, and darkens any eighth of a frame that stays on one spot. Returns whether
// there was one.
bool kill_spots(Samples& samples, std::size_t count) noexcept;

}  // namespace animac
