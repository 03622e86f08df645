#pragma once

#include "core/beam/samples.hpp"

namespace animac {

// In a longer frame the beam is slow enough to need no filter.
inline constexpr std::size_t most_filtered_samples = 1500;

// A corner that falls between two samples is cut short, and so it trembles as a figure moves. Given
// the same frame traced half a sample later, this rounds every corner alike, wherever it falls.
// X and Y are held to `reach` each way.
void filter_aliases(Samples& samples, const Samples& between, std::size_t count,
                    float reach) noexcept;

}  // namespace animac
