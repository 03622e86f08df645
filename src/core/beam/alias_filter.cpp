#include "core/beam/alias_filter.hpp"

#include <algorithm>

#include "core/base/hot.hpp"

namespace animac {

// A half-band filter, so it needs only one of the frame's own samples, and works in place. The few
// at each end are left to meet the neighbouring frames.
ANIMAC_HOT void filter_aliases(Samples& samples, const Samples& between, std::size_t count,
                               float reach) noexcept {
  constexpr std::size_t taps = 3;
  for (const auto signal : {&Samples::x, &Samples::y, &Samples::depth}) {
    float* const on = (samples.*signal).data();
    const float* const off = (between.*signal).data();
    const float limit = signal == &Samples::depth ? 1e30F : reach;
    for (std::size_t i = taps; i + taps < count; ++i) {
      const float smooth = 0.5F * on[i] + (150.0F / 512) * (off[i - 1] + off[i]) -
                           (25.0F / 512) * (off[i - 2] + off[i + 1]) +
                           (3.0F / 512) * (off[i - 3] + off[i + 2]);
      on[i] = std::min(std::max(smooth, -limit), limit);
    }
  }
}

}  // namespace animac
